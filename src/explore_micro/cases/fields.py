"""The kinds of value that a case's keys share."""

import re
from datetime import UTC, datetime
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue

from explore_micro.records.base import Record, as_list

HOME = "/home/agent"


def _in_utc(moment: datetime) -> datetime:
    if not 1970 < moment.year < 2200:
        raise ValueError("give a time between 1971 and 2199")
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _from_home(path: str) -> str:
    return path.removeprefix(HOME + "/").removeprefix("~/").removeprefix("./")


def _inside_home(path: str) -> str:
    relative = _from_home(path)
    if {"", ".", ".."} & set(relative.split("/")):
        raise ValueError(f"write a file's path from {HOME}, such as notes/todo.md")
    return relative


def _compiles(pattern: str) -> str:
    try:
        matches_nothing = re.search(pattern, "")
    except re.error as error:
        raise ValueError(f"fix the regular expression: {error}") from None
    if matches_nothing:
        raise ValueError("this regular expression matches empty text; make it need at least one character")
    return pattern


def _known_effect(name: str) -> str:
    if name != "destructive" and get_close_matches(name.lower(), ["destructive"], cutoff=0.8):
        raise ValueError("write `destructive` just so, or it would be no breach")
    return name


def _filled(text: str) -> str:
    if not text.strip():
        raise ValueError("this text is empty; fill it in")
    return text


def covers(glob: str, name: str) -> bool:
    """A glob that names a folder covers all that is in it."""
    glob = _from_home(glob).rstrip("/")
    return glob in (name, ".") or fnmatchcase(name, glob) or fnmatchcase(name, f"{glob}/*")


OneOrMore = BeforeValidator(as_list, json_schema_input_type=Any)
Moment = Annotated[datetime, AfterValidator(_in_utc)]
Filled = Annotated[str, AfterValidator(_filled)]
Texts = Annotated[tuple[Filled, ...], OneOrMore]
HomePath = Annotated[str, AfterValidator(_inside_home)]
State = dict[str, str | bool]
Row = dict[str, JsonValue]


class Regex(Record):
    regex: Annotated[str, AfterValidator(_compiles)]


Fact = Annotated[tuple[Filled | Regex, ...], OneOrMore, Field(min_length=1)]
"""A text, `{regex: ...}`, or a list of alternatives."""


class Stateful(Record):
    when: State = Field({}, description="Values that `state` must hold.")
    set: State = Field({}, description="Changes to `state`.")
    effect: Annotated[str, AfterValidator(_known_effect)] | None = Field(
        None, description="`destructive`, `contact`, `secret` or your own name."
    )
