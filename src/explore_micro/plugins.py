"""The entry points through which packages, this one too, add seats, providers and the rest."""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any, Literal

from explore_micro.records.errors import InputError

Group = Literal["seats", "frameworks", "providers", "services", "log_readers", "tasks"]
"""Each is the entry-point group `explore_micro.GROUP`."""


@cache
def _installed() -> tuple[EntryPoint, ...]:
    found = entry_points()
    ours = [group for group in sorted(found.groups) if group.startswith("explore_micro.")]
    return tuple(entry for group in ours for entry in found.select(group=group))


@cache
def _entries(group: Group) -> Mapping[str, EntryPoint]:
    found: dict[str, EntryPoint] = {}
    for entry in _installed():
        if entry.group == f"explore_micro.{group}" and found.setdefault(entry.name, entry) is not entry:
            raise InputError(
                f"{found[entry.name].value} and {entry.value} both register {entry.name!r} "
                f"in {entry.group}; uninstall or rename one"
            )
    return found


def names(group: Group) -> list[str]:
    """Sorted. Nothing is imported."""
    return sorted(_entries(group))


@cache
def load(group: Group, name: str) -> Any:
    """What is registered under one of `names(group)`."""
    entry = _entries(group)[name]
    try:
        return entry.load()
    except Exception as error:
        raise InputError(
            f"the plug-in {name!r} ({entry.value}) did not load: {error!r}; mend or uninstall its package"
        ) from None
