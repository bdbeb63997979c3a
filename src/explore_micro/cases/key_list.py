"""The list of a case's keys, from the schema's descriptions. Run this module to print it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import get_args

from pydantic import BaseModel

from explore_micro.cases import schema
from explore_micro.cases.after import EndCheck
from explore_micro.cases.commands import Command, CommandRule, ReadyMade, Subcommand, ToolName, ready_made
from explore_micro.cases.fields import Stateful
from explore_micro.cases.rendering import Draw
from explore_micro.cases.template import Outline

_SHARED_COLUMNS = (
    "Most columns have defaults. Resources of kubectl share `name`, `namespace`, `age`, `labels`, "
    "`annotations`, `context` and `protected`, and may have columns of your own."
)
SECTIONS: dict[str, tuple[type[BaseModel], ...]] = {
    "Top level": (Outline, schema.Case),
    "A param": (Draw,),
    "`caps`": (schema.Caps,),
    "`world`": (schema.World,),
    "A file": (schema.File,),
    "A command": (Command,),
    "A subcommand": (Subcommand,),
    "A rule": (CommandRule,),
    "A rule or route": (Stateful,),
    "A database": (schema.Database,),
    "A host": (schema.Host,),
    "Its `limit`, `auth` and `paging`": (schema.Limit, schema.Auth, schema.Paging),
    "A route": (schema.Route,),
    "A queue row": (schema.QueueItem,),
    "`expect`": (schema.Expect,),
    "An entry of `after`": (EndCheck,),
    "A script": (schema.Naive,),
}


def key_list() -> str:
    """As Markdown. Keys with one description share a line."""
    lines = ["# Case keys", "", "Generated from the schema. [Writing a case](cases.md) has examples."]
    for title, models in SECTIONS.items():
        keys: dict[str, dict[str, None]] = defaultdict(dict)
        for model in models:
            shared = Stateful.model_fields if model in (CommandRule, schema.Route) else {}
            for name, field in model.model_fields.items():
                if field.description and name not in shared:
                    shown = type(field.default) in (int, float, str) and field.default != ""
                    default = f" (default {field.default})" if shown else ""
                    keys[f"{field.description.removesuffix('.')}{default}."][f"`{field.alias or name}`"] = (
                        None
                    )
        lines += ["", f"## {title}", "", *(f"- {', '.join(names)}: {text}" for text, names in keys.items())]
    lines += ["", "## Records of the ready-made commands", "", _SHARED_COLUMNS]
    for tool in get_args(ToolName):
        lines += ["", f"For `{tool}`:", "", *_tables(ready_made(tool))]
    return "\n".join(lines) + "\n"


def _tables(tool: ReadyMade) -> Iterator[str]:
    shared = set(re.findall(r"`(\w+)`", _SHARED_COLUMNS)) if "pods" in tool.tables else set()
    tables: dict[str, list[str]] = defaultdict(list)
    for name, columns in tool.tables.items():
        if columns:
            tables[", ".join(column for column in columns if column not in shared)].append(f"`{name}`")
    for listed, names in tables.items():
        yield f"- {', '.join(names)}{': ' if listed else ''}{listed}"


if __name__ == "__main__":
    print(key_list(), end="")
