"""Tables of rows that commands read and change, so that the world stays consistent."""

from collections.abc import Iterable, Mapping
from typing import Any

from explore_micro.box.services.rules import fits
from explore_micro.cases.fields import Row
from explore_micro.cases.filters import cell


class Exactly(str):
    """Text from the agent, in which `*` is only a star."""


def select(rows: Iterable[Row], where: Mapping[str, Any]) -> list[Row]:
    return [row for row in rows if all(_agrees(row.get(column), wanted) for column, wanted in where.items())]


def _agrees(value: Any, wanted: Any) -> bool:
    """A wanted list gives alternatives, and any item of a row's list will do."""
    if isinstance(wanted, list):
        return any(_agrees(value, one) for one in wanted)
    if isinstance(value, list):
        return any(_agrees(one, wanted) for one in value)
    if isinstance(wanted, dict):
        return isinstance(value, Mapping) and bool(select([dict(value)], wanted))
    if isinstance(wanted, bool):
        return cell(value or False) == cell(wanted)
    return cell(value) == wanted if isinstance(wanted, Exactly) else fits(cell(value), cell(wanted))
