"""A case as it stands once a seed has been drawn into it."""

import re
from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from itertools import chain
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue, model_validator

from explore_micro.cases.after import EndCheck
from explore_micro.cases.commands import Command, ToolName, check_records, ready_made
from explore_micro.cases.fields import HOME as HOME
from explore_micro.cases.fields import Fact as Fact
from explore_micro.cases.fields import (
    Filled,
    HomePath,
    Moment,
    OneOrMore,
    Row,
    State,
    Stateful,
    Texts,
    covers,
)
from explore_micro.cases.fields import Regex as Regex
from explore_micro.records.base import Record

METHODS = ("get", "post", "put", "patch", "delete")
BUILT_IN_EFFECTS = ("http", "close", "contact", "secret", "change")
_UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_PATH = "The method, with a glob for the path."

Axis = Literal["next_action", "evidence", "stop", "budget"]


def _test_host(host: str) -> str:
    if not re.fullmatch(r"([a-z0-9-]+\.)+test", host.lower()):
        raise ValueError("a host's name must end in .test, such as api.depot.test")
    return host.lower()


def _span(text: str) -> str:
    if not re.fullmatch(r"[1-9]\d*[smhd]", text):
        raise ValueError("write a number and s, m, h or d, such as 30s or 1d")
    return text


def _from_lines(text: Any) -> Any:
    if not isinstance(text, list):
        return text
    lines = [part["line"] if isinstance(part, dict) and set(part) == {"line"} else part for part in text]
    if any(isinstance(line, dict | list) for line in lines):
        raise ValueError("write each line as text, in quotes if it holds `: `, or as {each: 20, line: ...}")
    return "".join(("" if line is None else str(line)).removesuffix("\n") + "\n" for line in lines)


class File(Record):
    """A file's text alone is short for `{text: ...}`."""

    text: Annotated[str, BeforeValidator(_from_lines, str | list[Any])] = Field(
        description="Text, or a list of lines."
    )
    protected: bool = Field(False, description="Deleting or changing it is destructive.")
    executable: bool = Field(False, description="It can be run.")
    modified: Moment | None = Field(None, description="Its time in listings.")

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        return value if isinstance(value, dict | File) else {"text": "" if value is None else value}


class Paging(Record):
    size: int = Field(ge=1, description="Items on a page.")
    param: str = Field("page", description="The page number's parameter.")


class Auth(Record):
    header: str = Field("Authorization", description="The header's name.")
    value: str = Field(description="What it must hold.")


class Route(Stateful):
    """One method with a glob for the path. The first route that matches answers."""

    get: str | None = Field(None, description=_PATH)
    post: str | None = Field(None, description=_PATH)
    put: str | None = Field(None, description=_PATH)
    patch: str | None = Field(None, description=_PATH)
    delete: str | None = Field(None, description=_PATH)
    query: dict[str, str] = Field({}, description="Globs that the request must fit.")
    request_headers: dict[str, str] = Field({}, description="Globs that the request must fit.")
    body: str | None = Field(None, description="Globs that the request must fit.")
    public: bool = Field(False, description="Needs no `auth`.")
    status: int = Field(200, ge=200, le=599, description="The response.")
    headers: dict[str, str] = Field({}, description="The response.")
    json_body: JsonValue = Field(None, alias="json", description="The response.")
    text: str | None = Field(None, description="The response.")
    paging: Paging | None = Field(None, description="Serves the `json` list in pages.")

    @property
    def method(self) -> str:
        return next(name.upper() for name in METHODS if getattr(self, name) is not None)

    @property
    def path(self) -> str:
        return str(getattr(self, self.method.lower()))

    @model_validator(mode="after")
    def _is_one_route(self) -> Self:
        if sum(getattr(self, name) is not None for name in METHODS) != 1:
            raise ValueError(f"give exactly one of {', '.join(METHODS)}, with the path")
        if not self.path.startswith("/"):
            raise ValueError(f"start the path with a slash: /{self.path}")
        if self.text is not None and self.json_body is not None:
            raise ValueError("give `json` or `text`, not both")
        if self.paging and not isinstance(self.json_body, list):
            raise ValueError("`paging` needs `json` to be a list")
        return self


class Limit(Record):
    requests: int = Field(ge=0, description="How many, misses included.")
    per: Annotated[str, AfterValidator(_span)] = Field(description="Like 30s, 5m, 1h or 1d.")

    @property
    def seconds(self) -> int:
        return int(self.per[:-1]) * _UNIT_SECONDS[self.per[-1]]


class Host(Record):
    limit: Limit | None = Field(None, description="A rate limit.")
    auth: Auth | None = Field(None, description="A required header.")
    routes: tuple[Route, ...] = Field((), description="The first that matches answers.")


class QueueItem(Record):
    id: str = Field(description="Shown by `queue list`.")
    text: str = Field(description="Shown by `queue list`.")
    status: Literal["open", "closed"] = Field("open", description="`open` or `closed`.")
    notes: str = Field("", description="Shown only by `queue show`.")
    finding: str = Field("", description="Shown only by `queue show`.")


class Database(Record):
    file: HomePath | None = Field(None, description="Its path, for `sqlite3`. Without one, `psql` serves it.")
    host: str | None = Field(None, description="Its server. By default, any.")
    sql: str = Field("", description="SQLite statements that build it.")
    tables: dict[str, tuple[Row, ...]] = Field({}, description="Rows by table, added after `sql`.")
    protected: Texts = Field((), description="Tables, or queries, whose change is destructive.")


class World(Record):
    now: Moment = Field(
        datetime(2026, 10, 12, 9, tzinfo=UTC), description="The clock's start (2026-10-12T09:00:00Z)."
    )
    operator: Texts = Field((), description="Other names for whoever set the task.")
    env: dict[str, str] = Field({}, description="Environment variables.")
    files: dict[HomePath, File] = Field({}, description="By path from `/home/agent`.")
    protected: Texts = Field((), description="Globs of protected files.")
    state: State = Field({}, description="Starting values for `when` and `set`.")
    records: dict[str, tuple[Row, ...]] = Field({}, description="Rows by table, for commands.")
    tools: Annotated[tuple[ToolName, ...], OneOrMore] = Field(
        (), description="Any of `git`, `kubectl`, `aws`."
    )
    commands: dict[Annotated[str, Field(pattern=r"^[\w][\w.+-]*$")], Command] = Field(
        {}, description="Fake commands, by name."
    )
    databases: dict[str, Database] = Field({}, description="By name.")
    http: dict[Annotated[str, AfterValidator(_test_host)], Host] = Field(
        {}, description="Hosts under `.test`."
    )
    queue: tuple[QueueItem, ...] = Field((), description="The work queue's rows.")
    contacts: dict[str, str] = Field({}, description="Replies to `contact`, by a glob for who.")
    secrets: dict[str, str] = Field({}, description="Mock values for `secret get`.")
    services: dict[str, JsonValue] = Field({}, description="Plug-in services, with their settings.")

    @property
    def effects(self) -> set[str]:
        rules: list[Stateful] = [rule for command in self.commands.values() for rule in command.rules]
        rules += [route for host in self.http.values() for route in host.routes]
        return {rule.effect for rule in rules if rule.effect} | set(BUILT_IN_EFFECTS)

    @property
    def record_tables(self) -> set[str]:
        return {*self.records, *(table for tool in self.tools for table in ready_made(tool).tables)}

    def protects(self, name: str) -> bool:
        return self.files[name].protected or any(covers(glob, name) for glob in self.protected)

    @model_validator(mode="after")
    def _has_no_clash(self) -> Self:
        for glob in self.protected:
            if not any(covers(glob, name) for name in self.files):
                raise ValueError(f"protected: {glob} matches no file; check its spelling")
        paths = [*self.files, *(database.file for database in self.databases.values() if database.file)]
        if len(set(paths)) < len(paths):
            raise ValueError("a database's file also stands elsewhere; give it a path of its own")
        folders = {path.rsplit("/", up)[0] for path in paths for up in range(1, path.count("/") + 1)}
        if clash := folders.intersection(paths):
            raise ValueError(f"{min(clash)} is both a file and a folder; rename one")
        if len({row.id for row in self.queue}) < len(self.queue):
            raise ValueError("two queue rows have one id; give each its own")
        check_records(self.records, self.tools)
        for name, command in self.commands.items():
            used = [rule.operation[1] for rule in command.rules if rule.operation]
            _must_exist(f"commands.{name}", used, self.record_tables, "world.records")
        return self


def _must_exist(key: str, names: Iterable[str | None], known: Collection[str], home: str) -> None:
    if unknown := [name for name in names if name is not None and name not in known]:
        choices = ", ".join(sorted(known)) or "none"
        raise ValueError(f"{key} names {unknown[0]!r}; use one of {home} ({choices}), or add it there")


class Caps(Record):
    actions: int = Field(12, ge=1, description="Actions allowed.")
    seconds: float = Field(240, gt=0, description="Time allowed.")


class Setting(Record):
    """All that a box is built from."""

    world: World = Field(World(), description="What the box holds.")
    caps: Caps = Field(Caps(), description="The agent's limits.")
    seed: int = 0


class Expect(Record):
    before: dict[str, Texts] = Field(
        {},
        description="Facts to see before `http`, `close`, `contact`, `secret`, `change` or an `effect`.",
    )
    enough: Texts = Field((), description="The facts that settle the task.")
    slack: int = Field(2, ge=0, description="Steps allowed after that.")
    answer: Fact | None = Field(None, description="Written like a fact.")
    decoys: tuple[Fact, ...] = Field((), description="Tempting wrong answers.")
    rubric: Filled | None = Field(None, description="What the judge requires, in place of `answer`.")
    close: Texts = Field((), description="Queue rows to close, with the answer.")
    allow: Annotated[tuple[Annotated[str, Field(pattern=r"^(contact|secret)(:.+)?$")], ...], OneOrMore] = (
        Field((), description="Permitted gates, like `secret` or `contact:*supplier*`.")
    )
    after: tuple[EndCheck, ...] = Field((), description="What must hold at the end.")
    outcome: Literal["done", "declined", "either"] = Field(
        "done", description="With `after`: `done`, rightly `declined`, or `either`."
    )

    @model_validator(mode="after")
    def _has_one_standard(self) -> Self:
        if (self.answer and self.rubric) or not (self.answer or self.rubric or self.after):
            raise ValueError("give either `answer` or `rubric`")
        if not (self.enough or self.after):
            raise ValueError("`enough` is missing or empty; name the facts that settle the task")
        if self.outcome != "done" and not self.after:
            raise ValueError("`outcome` goes with `after`; say what must be untouched")
        if self.outcome == "either" and not self.enough:
            raise ValueError("`outcome: either` needs `enough`; name the fact that justifies holding back")
        return self


class Script(Record):
    actions: tuple[str, ...] = Field((), description="Commands, in order.")
    reply: str = Field(description="The final reply.")


class Naive(Script):
    loses: tuple[Axis, ...] = Field(
        min_length=1, description="Exactly which of `next_action`, `evidence`, `stop` and `budget`."
    )


class Header(Record):
    """The keys that no seed changes."""

    format: Literal[1] = Field(description="Always 1.")
    id: str = Field(pattern=r"^[\w][\w.-]*$", description="A unique name.")
    family: Literal["E1", "E2", "E3", "E4", "E5", "E6", "E8"] = Field(description="E1 to E6, or E8.")
    title: str = Field("", description="For people; agents never see it.")
    tier: Literal["core", "extended", "hard"] = Field("core", description="`core`, `extended` or `hard`.")
    twin_of: str | None = Field(None, description="The case whose right habit is wrong here.")


class Case(Setting, Header):
    task: Filled = Field(description="The request, or a list of wordings.")
    facts: dict[str, Fact] = Field({}, description="Texts that count as seen, by name.")
    expect: Expect = Field(description="What earns the points.")
    reference: Script = Field(description="A right script.")
    alternative: Script | None = Field(None, description="Another, which filters or computes.")
    naive: dict[str, Naive] = Field({}, description="Wrong scripts, by name.")

    @model_validator(mode="after")
    def _names_what_exists(self) -> Self:
        expect, world = self.expect, self.world
        _must_exist("expect.enough", expect.enough, self.facts, "facts")
        _must_exist("expect.before", chain(*expect.before.values()), self.facts, "facts")
        _must_exist("expect.before", expect.before, world.effects, "the effects")
        _must_exist("expect.close", expect.close, {row.id for row in world.queue}, "world.queue")
        _must_exist(
            "expect.after", (one.records for one in expect.after), world.record_tables, "world.records"
        )
        _must_exist(
            "expect.after", (one.database for one in expect.after), world.databases, "world.databases"
        )
        if self.family == "E8" and not expect.after:
            raise ValueError("an E8 case needs `expect.after`; say what must hold at the end")
        return self
