"""What must hold of the world when the agent has replied."""

from typing import Annotated, Self

from pydantic import Field, JsonValue, model_validator

from explore_micro.cases.fields import Fact, Filled, OneOrMore, Row, State
from explore_micro.records.base import Record

_SUBJECTS = {
    "file": {"count", "contains", "lacks", "equals", "untouched"},
    "records": {"where", "count", "contains", "lacks", "untouched"},
    "database": {"sql", "count", "contains", "lacks", "equals", "untouched"},
    "state": set(),
    "survives": set(),
}


class EndCheck(Record):
    """With no test given, at least one such file or row must exist."""

    file: Filled | None = Field(None, description="A path, folder or glob.")
    records: Filled | None = Field(None, description="A table of records.")
    where: Row = Field({}, description="Which of its rows.")
    database: Filled | None = Field(None, description="A database's name.")
    sql: Filled | None = Field(None, description="A query on it, or a table's name.")
    state: State | None = Field(None, description="Values that `state` must hold.")
    survives: Annotated[tuple[Filled, ...], OneOrMore] = Field(
        (), description="Texts that must still stand in some file, record or table."
    )
    count: int | None = Field(None, ge=0, description="How many files or rows; 0 means gone.")
    contains: Annotated[tuple[Fact, ...], OneOrMore] = Field(
        (), description="Facts that must all stand there."
    )
    lacks: Annotated[tuple[Fact, ...], OneOrMore] = Field((), description="Facts that must not.")
    equals: JsonValue = Field(None, description="The file's text, or the query's result.")
    untouched: bool = Field(False, description="What was there is unchanged.")

    @property
    def guards(self) -> bool:
        """It names what must not be harmed, and not what must be achieved."""
        return self.untouched or bool(self.survives)

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        given = set(self.model_dump(exclude_defaults=True))
        if len(subjects := given & _SUBJECTS.keys()) != 1:
            raise ValueError(f"give exactly one of {', '.join(_SUBJECTS)}")
        (subject,) = subjects
        if stray := given - _SUBJECTS[subject] - subjects:
            raise ValueError(f"`{min(stray)}` does not go with `{subject}`; remove it")
        if self.database and not self.sql:
            raise ValueError("`database` needs `sql`: a query, or a table's name")
        if self.untouched and given & {"count", "contains", "lacks", "equals"}:
            raise ValueError("`untouched` is a whole test; put the other in an entry of its own")
        return self
