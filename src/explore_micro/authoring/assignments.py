"""What each case is to be, and all that its author is told."""

import random
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from string import Template
from typing import get_args

from explore_micro.box.box import Box
from explore_micro.cases.schema import Header, Setting
from explore_micro.io.data import shipped_text
from explore_micro.io.files import parse_yaml
from explore_micro.records.errors import InputError

FAMILIES: tuple[str, ...] = get_args(Header.model_fields["family"].annotation)


@dataclass(frozen=True)
class Assignment:
    label: str
    """For people, such as `E3 case 2`. It tells nothing of the case."""
    id: str
    family: str
    tier: str
    trade: str
    twin_of: str | None = None

    @property
    def prompt(self) -> str:
        roles = parse_yaml(_text("roles.yaml"), "roles.yaml")
        with Box(Setting()) as box:
            tool = box.description
        return Template(_text("write.txt")).substitute(
            format="\n".join(shipped_text("docs", page) for page in ("cases.md", "case-keys.md")).strip(),
            scoring=shipped_text("docs", "scoring.md").partition("\n## Status")[0].strip(),
            tool=tool,
            family=self.family,
            brief=_text(f"{self.family}.txt"),
            role=roles["twin" if self.twin_of else "plain"],
            tier=roles[self.tier],
            trade=self.trade,
        )


def repair_prompt(problems: Sequence[str]) -> str:
    return Template(_text("repair.txt")).substitute(problems="\n".join(f"- {each}" for each in problems))


def assign(families: Sequence[str], count: int, twins: int, tier: str) -> list[Assignment]:
    """`count` for each family, of which the last `twins` are twins of those before them."""
    if twins >= count:
        raise InputError("a twin needs a plain case beside it; give --twins a number below --count")
    listed = _text("trades.txt").splitlines()
    trades = cycle(random.sample(listed, len(listed)))
    assignments = []
    for family in _named(families):
        ids = [f"{family.lower()}-{secrets.token_hex(5)}" for _ in range(count)]
        plain = count - twins
        assignments += [
            Assignment(
                f"{family} case {place + 1}",
                ids[place],
                family,
                tier,
                next(trades),
                twin_of=ids[place % plain] if place >= plain else None,
            )
            for place in range(count)
        ]
    return assignments


def _named(families: Sequence[str]) -> list[str]:
    names = {name for given in families for name in given.upper().replace(",", " ").split()}
    if not names or names - {*FAMILIES, "ALL"}:
        raise InputError(
            f"--family {','.join(families)} is unknown; choose from {', '.join(FAMILIES)} or all"
        )
    return [family for family in FAMILIES if {family, "ALL"} & names]


def _text(name: str) -> str:
    return shipped_text("fixture", f"authoring/{name}")
