"""One change to an agent, to be measured against the agent without it."""

import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from explore_micro.cases.fields import Filled, Texts
from explore_micro.io.data import shipped
from explore_micro.io.files import read_yaml, validated
from explore_micro.records.base import Record, digest
from explore_micro.records.errors import InputError
from explore_micro.records.protocols import SourceInfo
from explore_micro.scoring.failures import Failure

# Latin letters alone, since other scripts set a word such as API without spaces around it.
_LETTER = "[a-z0-9à-öø-ɏ]"
_SPACE = r"[ \t\r\n\xa0]+"


def _escaped(word: str) -> str:
    return re.sub(r"[\\^$.*+?()[\]{}|/]", r"\\\g<0>", word)


def _inside_folder(path: str) -> str:
    """With a snapshot, the seat's folder is its home."""
    inside = PurePosixPath(path.removeprefix("~/"))
    if inside.is_absolute() or ".." in inside.parts or not inside.parts or "\\" in path:
        raise ValueError("write the path from the seat's folder, such as state/switch.json")
    return str(inside)


def _as_text(value: Any) -> Any:
    return str(value).lower() if isinstance(value, bool) else value


def _as_list(value: Any) -> Any:
    return [part.strip() for part in value.split(",")] if isinstance(value, str) else value


_Text = Annotated[str, BeforeValidator(_as_text)]
_Feature = Literal["evidence-receipt", "state-attempts", "no-submission-feedback"]


class Card(Record):
    """Hidden text for the start of a turn."""

    text: Filled
    trigger: Texts = Field(
        (), description="Words, any of which in the task fires it. With none it always fires."
    )

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        return {"text": value} if isinstance(value, str) else value

    @field_validator("trigger")
    @classmethod
    def _split_at_commas(cls, trigger: tuple[str, ...]) -> tuple[str, ...]:
        """`trigger: api, log` is one text to YAML, and would never fire."""
        words = tuple(word.strip() for text in trigger for word in re.split("[,;\n]", text) if word.strip())
        if trigger and not words:
            raise ValueError("list some words, or leave it out to fire on every task")
        return words

    @property
    def pattern(self) -> str:
        """For a message in lower case. Python and JavaScript read it alike, which they do not under `/i`."""
        words = "|".join(_SPACE.join(map(_escaped, phrase.lower().split())) for phrase in self.trigger)
        return f"(?<!{_LETTER})(?:{words})s?(?!{_LETTER})" if words else ""

    def fires_on(self, message: str) -> bool:
        return bool(re.search(self.pattern, message.lower()))


class Intervention(Record):
    format: Literal[1]
    name: str = Field(pattern=r"^\w[\w.-]*$")
    version: str = "1"
    description: str = ""
    addresses: Annotated[tuple[Failure, ...], BeforeValidator(_as_list)] = Field(
        (), description="The kinds of lost point that it aims at."
    )
    card: Card | None = None
    features: Annotated[tuple[_Feature, ...], BeforeValidator(_as_list)] = ()
    env: dict[Annotated[str, Field(pattern=r"^[A-Za-z_]\w*$")], _Text] = {}
    files: dict[Annotated[str, AfterValidator(_inside_folder)], _Text] = {}
    seat: str | None = None
    model: str | None = None

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if not (self.card or self.features or self.env or self.files or self.seat or self.model):
            raise ValueError("it changes nothing; give a card, features, env, files, a seat or a model")
        return self

    @property
    def hash(self) -> str:
        return digest(self.model_dump(exclude_defaults=True))

    def required_card(self) -> Card:
        if not self.card:
            raise InputError(f"the intervention {self.name} has no `card`; name one that has")
        return self.card

    def check_fits(self, arm: str | None) -> None:
        """A change that the arm cannot take would be measured as having no effect."""
        for key, needed in (("env", "seat"), ("files", "seat"), ("seat", "seat"), ("model", "bare")):
            if getattr(self, key) and arm != needed:
                raise InputError(f"the intervention {self.name} sets `{key}`, which needs --arm {needed}")

    def check_reaches(self, cases: Sequence[SourceInfo]) -> None:
        """So would a feature that none of the cases has a use for."""
        for feature in self.features:
            if not any(feature in case.features for case in cases):
                needed = (
                    "a case of E1 to E6" if feature == "evidence-receipt" else "scored attempts (family E7)"
                )
                raise InputError(f"{feature} changes nothing in these cases; select {needed}")


def intervention_files() -> dict[str, Path]:
    """By name: the shipped ones, and over them those in `interventions/` here."""
    folders = (shipped("interventions"), Path("interventions"))
    return {file.stem: file for folder in folders for file in sorted(folder.glob("*.y*ml"))}


def load_intervention(name: str) -> Intervention:
    known = intervention_files()
    path = known.get(name, Path(name))
    if not path.is_file():
        raise InputError(
            f"there is no intervention {name}; give a file, or one of {', '.join(sorted(known))}"
        )
    return validated(Intervention, read_yaml(path), path)
