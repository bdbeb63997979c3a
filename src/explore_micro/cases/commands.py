"""The keys of a fake command, and the ready-made ones, which are written with the same keys."""

import re
import shlex
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from functools import cache
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from explore_micro.cases.fields import OneOrMore, Row, Stateful
from explore_micro.io.data import shipped_text
from explore_micro.io.files import parse_yaml, validated
from explore_micro.records.base import Record

ToolName = Literal["git", "kubectl", "aws"]
OPERATIONS = ("list", "show", "add", "change", "delete")


def _splits(call: str) -> str:
    try:
        shlex.split(call)
    except ValueError:
        raise ValueError("a quote in this call is not closed; write it as the shell would take it") from None
    return call


def _option_table(table: str) -> str:
    for option in table.split():
        if not re.fullmatch(r"-*\w[\w.-]*(\|-*\w[\w.-]*)*[=?#]?", option):
            raise ValueError(f"cannot read {option!r}; write options like `force|f namespace|n=`")
    return table


OptionTable = Annotated[
    str,
    AfterValidator(_option_table),
    BeforeValidator(lambda value: " ".join(map(str, value)) if isinstance(value, list) else value, Any),
]


class CommandRule(Stateful):
    """One way of calling a fake command, and its answer. The first rule that matches answers."""

    call: Annotated[tuple[Annotated[str, AfterValidator(_splits)], ...], OneOrMore] = Field(
        (), description="Patterns matched by meaning, like `delete <name> --force`."
    )
    args: Annotated[tuple[str, ...], OneOrMore] = Field((), description="Globs for the arguments as typed.")
    stdin: str | None = Field(None, description="A glob for standard input.")
    mentions: Annotated[tuple[str, ...], OneOrMore] = Field(
        (), description="Phrases, one of which the arguments or input hold."
    )
    test: str | None = Field(None, description="An expression that must hold.")
    list: str | None = Field(None, description="The records to act on.")
    show: str | None = Field(None, description="The records to act on.")
    add: str | None = Field(None, description="The records to act on.")
    change: str | None = Field(None, description="The records to act on.")
    delete: str | None = Field(None, description="The records to act on.")
    where: Row = Field({}, description="Which rows, by column.")
    values: Row = Field({}, description="What `add` or `change` writes.")
    columns: Annotated[tuple[str, ...], OneOrMore] = Field((), description="What `list` or `show` prints.")
    stdout: str = Field("", description="Fixed output.")
    stderr: str = Field("", description="Fixed output.")
    template: str | None = Field(None, description="Output worked out at each call.")
    exit: int = Field(0, ge=0, le=255, description="The exit code.")
    continues: bool = Field(False, alias="continue", description="The next matching rule answers too.")

    @property
    def operation(self) -> tuple[str, str] | None:
        """What it does to which records."""
        return next(((verb, table) for verb in OPERATIONS if (table := getattr(self, verb))), None)

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if sum(getattr(self, verb) is not None for verb in OPERATIONS) > 1:
            raise ValueError(f"give one of {', '.join(OPERATIONS)} at most; `continue` joins two rules")
        if self.call and self.args:
            raise ValueError("give `call` or `args`, not both")
        if bool(self.values) != bool(self.add or self.change):
            raise ValueError("`values` goes with `add` or `change`; give both")
        if (self.where or self.columns) and not self.operation:
            raise ValueError("`where` and `columns` need records; add `list`, `show`, `change` or `delete`")
        return self


class Subcommand(Record):
    options: OptionTable = Field("", description="Options of this subcommand alone.")
    help: str = Field("", description="Its help page.")


class Command(Record):
    """A list of rules alone is short for `{rules: ...}`."""

    help: str = Field("", description="What `--help` prints.")
    options: OptionTable = Field("", description="Like `force|f namespace|n=`; `=` takes a value.")
    lenient: bool = Field(False, description="Accepts undeclared options.")
    subcommands: dict[str, Subcommand] = Field({}, description="By name, like `rollout undo`.")
    aliases: dict[str, str] = Field({}, description="Words for other words, like `{po: pods}`.")
    define: dict[Annotated[str, Field(pattern=r"^\w+\([\w, ]*\)$")], str] = Field(
        {}, description="Templates that others call, by `name(parameters)`."
    )
    rules: tuple[CommandRule, ...] = Field((), description="The first that matches answers.")

    @model_validator(mode="before")
    @classmethod
    def _from_rules(cls, value: Any) -> Any:
        return {"rules": value} if isinstance(value, list | tuple) else value


class ReadyMade(Command):
    """A command in `fixture/tools/`, which a case fills with records."""

    tables: dict[str, Row]
    """The records that it reads, with each column's default."""
    bookkeeping: tuple[str, ...] = ()
    """Records whose change is no `change` event, such as the current context."""
    harmless: tuple[str, ...] = ()
    """Columns that a protected row may have changed, such as its labels."""
    setup: str = ""
    """A template that runs before the first action."""

    def extended(self, own: Command) -> Command:
        """With a case's own rules first."""
        subcommands = dict(self.subcommands)
        for name, added in own.subcommands.items():
            known = subcommands.get(name, added)
            options = f"{known.options} {added.options}"
            subcommands[name] = Subcommand(options=options, help=added.help or known.help)
        return Command.model_construct(
            help=own.help or self.help,
            options=f"{self.options} {own.options}",
            lenient=own.lenient,
            subcommands=subcommands,
            aliases=self.aliases | own.aliases,
            define=self.define | own.define,
            rules=own.rules + self.rules,
        )


def check_records(records: Mapping[str, Sequence[Row]], tools: Sequence[ToolName]) -> None:
    """Tables and columns of the case's own are welcome, but a slip must not pass for one."""
    tables = {name: columns for tool in tools for name, columns in ready_made(tool).tables.items()}
    for table, rows in records.items():
        _refuse_near_miss("records", table, tables)
        defaults = tables.get(table, {"protected": False})
        for column in dict.fromkeys(column for row in rows for column in row):
            _refuse_near_miss(f"records.{table}", column, defaults)
        for column in defaults:
            if defaults[column] == "required" and any(column not in row for row in rows):
                raise ValueError(f"records.{table}: a row has no `{column}`; add it")


def _refuse_near_miss(place: str, name: str, known: Collection[str]) -> None:
    if name not in known and (close := get_close_matches(name.lower(), known, 1, 0.85)):
        raise ValueError(f"{place}: `{name}` is unknown; did you mean `{close[0]}`?")


@cache
def ready_made(name: ToolName) -> ReadyMade:
    path = f"tools/{name}.yaml"
    return validated(ReadyMade, parse_yaml(shipped_text("fixture", path), path), path)
