"""The list of a case's keys, from the schema's descriptions. Run this module to print it."""

from collections import defaultdict

from pydantic import BaseModel

from explore_micro.cases import schema
from explore_micro.cases.after import EndCheck
from explore_micro.cases.commands import Command, CommandRule, Subcommand
from explore_micro.cases.fields import Stateful
from explore_micro.cases.rendering import Draw
from explore_micro.cases.template import Outline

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
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    print(key_list(), end="")
