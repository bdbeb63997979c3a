"""What the user says about a queue, on the command line or under `[tool.explore-micro.audit]`."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from explore_micro.io.config import CONFIG_FILE, project_settings
from explore_micro.io.files import validated
from explore_micro.records.base import Record, as_list

Names = Annotated[tuple[str, ...], BeforeValidator(as_list)]
UserPath = Annotated[Path, AfterValidator(Path.expanduser)]
Paths = Annotated[tuple[UserPath, ...], BeforeValidator(as_list)]


class _Table(Record):
    @model_validator(mode="before")
    @classmethod
    def _take_dashes(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {key.replace("-", "_"): value for key, value in given.items()}


class Choices(_Table):
    """Settles what the usual names leave open."""

    table: str | None = None
    id_column: str | None = None
    question_column: str | None = None
    status_column: str | None = None
    created_column: str | None = None
    closed_column: str | None = None
    finding_column: Names = ()
    closed_status: Names = ()


class NamedCount(_Table):
    sql: str
    of: str | None = None
    """A second query, for the whole of which the first is a part."""
    unit: str = ""
    claimed: float | None = None
    claimed_of: float | None = None
    claimed_by: str = "the claim"
    store: UserPath | None = None

    @model_validator(mode="after")
    def _needs_a_whole(self) -> "NamedCount":
        if self.claimed_of is not None and self.of is None:
            raise ValueError("`claimed-of` is checked against the query `of`; add it")
        return self


def _query_alone(value: Any) -> Any:
    return {"sql": value} if isinstance(value, str) else value


class Settings(Choices):
    evidence: Paths = ()
    no_evidence: bool = False
    """Says that no finding is kept outside the store."""
    prefix: int = Field(60, ge=1)
    counts: dict[str, Annotated[NamedCount, BeforeValidator(_query_alone)]] = Field(default_factory=dict)
    live_stores: Paths = ()

    @property
    def arguments(self) -> tuple[str, ...]:
        """Those that bear on a verdict, as the command line spells them."""
        chosen = {
            name: as_list(value)
            for name in ("evidence", *Choices.model_fields)
            if (value := getattr(self, name))
        }
        words = (
            word
            for name, each in chosen.items()
            for one in each
            for word in (f"--{name.replace('_', '-')}", str(one))
        )
        return (*words, *["--no-evidence"] * self.no_evidence)


def audit_settings(**given: Any) -> Settings:
    """The project's settings, and over them the options that were given."""
    origin = f"{CONFIG_FILE}, [tool.explore-micro.audit]"
    configured = validated(Settings, project_settings().get("audit", {}), origin)
    options = {name: value for name, value in given.items() if value is not False and value not in (None, ())}
    return validated(Settings, {**dict(configured), **options}, "options")
