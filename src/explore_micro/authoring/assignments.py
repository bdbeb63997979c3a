"""What each case is to be, and all that its author is told."""

import random
import re
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from string import Template
from typing import get_args

from explore_micro.box.box import Box
from explore_micro.cases.schema import Header, Setting
from explore_micro.io.data import shipped_text
from explore_micro.io.files import parse_yaml
from explore_micro.records.base import digest
from explore_micro.records.errors import InputError

CASE_ENDING = ".case.yaml"
FAMILIES: tuple[str, ...] = get_args(Header.model_fields["family"].annotation)


@dataclass(frozen=True)
class Assignment:
    label: str
    """For people, such as `E3 case 2`. It tells nothing of the case."""
    id: str
    family: str
    tier: str
    trade: str
    """Empty where the setting is the brief's own."""
    twin_of: str | None = None
    brief: str = ""
    """The mistake that the case is to invite."""
    file: Path | None = None
    """Where it is saved for all to read. Without one, it is sealed."""

    @property
    def follows_its_original(self) -> bool:
        """Such a twin is written from the original's text, so that the two differ by one fact."""
        return bool(self.twin_of) and (self.family == "E8" or bool(self.file))

    def prompt(self, original: str = "") -> str:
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
            setting="\n\n".join(self._setting(roles, original)),
        )

    def _setting(self, roles: Mapping[str, str], original: str) -> list[str]:
        if original:
            return [roles["paired"], _quoted(original)]
        trade = Template(roles["trade"]).substitute(trade=self.trade) if self.trade else roles["same"]
        return [roles["briefed"], _quoted(self.brief), trade] if self.brief else [trade]


def _quoted(text: str) -> str:
    """No text can hold its own hash, so none can close the tag."""
    tag = f"material-{digest(text)[:10]}"
    return f"<{tag}>\n{text.strip()}\n</{tag}>"


def repair_prompt(problems: Sequence[str]) -> str:
    return Template(_text("repair.txt")).substitute(problems="\n".join(f"- {each}" for each in problems))


def assign(families: Sequence[str], count: int, twins: int, tier: str, brief: str = "") -> list[Assignment]:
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
                brief=brief,
            )
            for place in range(count)
        ]
    return assignments


def open_pair(file: Path, family: str, tier: str, brief: str) -> list[Assignment]:
    """A template in the brief's own setting, and its twin beside it."""
    if len(families := _named([family])) != 1:
        raise InputError("a brief describes one case; give --family once, with one name")
    twin = beside(file, "-twin.case.yaml")
    return [
        Assignment("the template", id_for(file), families[0], tier, "", None, brief, file),
        Assignment("its twin", id_for(twin), families[0], tier, "", id_for(file), brief, twin),
    ]


def beside(file: Path, ending: str) -> Path:
    return file.with_name(file.name.removesuffix(CASE_ENDING) + ending)


def id_for(file: Path) -> str:
    return re.sub(r"[^\w.-]+", "-", file.name.removesuffix(CASE_ENDING)).strip(".-") or "case"


def check_new_case(file: Path) -> None:
    if not file.name.endswith(CASE_ENDING):
        raise InputError(f"--out {file}: end the name in {CASE_ENDING}, so that runs find the case")
    if file.exists() or file.is_symlink():
        raise InputError(f"{file} exists, and may hold your edits; give another --out, or remove it")


def _named(families: Sequence[str]) -> list[str]:
    names = {name for given in families for name in given.upper().replace(",", " ").split()}
    if not names or names - {*FAMILIES, "ALL"}:
        raise InputError(
            f"--family {','.join(families)} is unknown; choose from {', '.join(FAMILIES)} or all"
        )
    return [family for family in FAMILIES if {family, "ALL"} & names]


def _text(name: str) -> str:
    return shipped_text("fixture", f"authoring/{name}")
