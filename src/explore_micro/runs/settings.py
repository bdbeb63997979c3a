"""Turns what a user typed, on top of pyproject.toml, into checked Options."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError

from explore_micro.io.config import CONFIG_FILE, project_settings
from explore_micro.io.files import explain
from explore_micro.records.errors import InputError
from explore_micro.records.options import FLAGS, Options, spelt

_AT_LEAST_ONE = ("variants", "repeats", "jobs", "max_episodes")
_NOT_NEGATIVE = ("min_points", "max_dollars", "dollars_per_episode")
MAX_JOBS = 1000


def resolve(given: Mapping[str, Any], origin: object = "options") -> Options:
    """A value that is None or empty counts as not given."""
    # Nested tables, such as the audit's, belong to other commands.
    configured = {name: value for name, value in project_settings().items() if not isinstance(value, dict)}
    layers = ((configured, f"{CONFIG_FILE}, [tool.explore-micro]"), (given, origin))
    options = Options()
    for values, place in layers:
        options = replace(options, **checked(values, place))
    return options


def checked(values: Mapping[str, Any], origin: object) -> dict[str, Any]:
    """The options among `values` that are set, under their Python names and with their types."""
    named = {name.replace("-", "_"): value for name, value in values.items() if value not in (None, (), [])}
    for name, value in named.items():
        if name in FLAGS and FLAGS[name].repeatable:
            items = value if isinstance(value, list | tuple) else [value]
            named[name] = [part.strip() for item in items for part in str(item).split(",") if part.strip()]
    if not named:
        return {}
    try:
        strict = ConfigDict(extra="forbid", allow_inf_nan=False)
        (options,) = TypeAdapter(tuple[Options], config=strict).validate_python([named])
    except ValidationError as error:
        raise InputError(explain(error, origin, set(FLAGS)).replace(f"{origin}: 0.", f"{origin}: ")) from None
    typed = {name: getattr(options, name) for name in named}
    for name, value in typed.items():
        if problem := _out_of_range(name, value):
            raise InputError(f"{origin}: {spelt(name)} is {value:g}; {problem}")
    return {
        name: _at_home(value, origin) if isinstance(value, Path) else value for name, value in typed.items()
    }


def _at_home(path: Path, origin: object) -> Path:
    try:
        return path.expanduser()
    except RuntimeError:
        raise InputError(f"{origin}: {path} names no user's home; give the whole path") from None


def _out_of_range(name: str, value: Any) -> str:
    if name in _AT_LEAST_ONE and value < 1:
        return "give at least 1"
    if name in _NOT_NEGATIVE and value < 0:
        return "give 0 or more"
    if name == "time_limit" and value <= 0:
        return "give more than 0"
    return f"give at most {MAX_JOBS}" if name == "jobs" and value > MAX_JOBS else ""
