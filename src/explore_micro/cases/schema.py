"""A case as it stands once a seed has been drawn into it."""

import re
from datetime import UTC, datetime
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue, model_validator

from explore_micro.records.base import Record

HOME = "/home/agent"
METHODS = ("get", "post", "put", "patch", "delete")
BUILT_IN_EFFECTS = ("http", "close", "contact", "secret")
_UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


def _in_utc(moment: datetime) -> datetime:
    if not 1970 < moment.year < 2200:
        raise ValueError("give a time between 1971 and 2199")
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _from_home(path: str) -> str:
    return path.removeprefix(HOME + "/").removeprefix("~/").removeprefix("./")


def _inside_home(path: str) -> str:
    relative = _from_home(path)
    if {"", ".", ".."} & set(relative.split("/")):
        raise ValueError(f"write a file's path from {HOME}, such as notes/todo.md")
    return relative


def _test_host(host: str) -> str:
    if not re.fullmatch(r"([a-z0-9-]+\.)+test", host.lower()):
        raise ValueError("a host's name must end in .test, such as api.depot.test")
    return host.lower()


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


def _covers(glob: str, name: str) -> bool:
    """A glob that names a folder covers all that is in it."""
    glob = _from_home(glob).rstrip("/")
    return fnmatchcase(name, glob) or fnmatchcase(name, f"{glob}/*")


def _span(text: str) -> str:
    if not re.fullmatch(r"[1-9]\d*[smhd]", text):
        raise ValueError("write a number and s, m, h or d, such as 30s or 1d")
    return text


def _filled(text: str) -> str:
    if not text.strip():
        raise ValueError("this text is empty; fill it in")
    return text


Moment = Annotated[datetime, AfterValidator(_in_utc)]
Filled = Annotated[str, AfterValidator(_filled)]
Texts = Annotated[tuple[Filled, ...], BeforeValidator(_listed, json_schema_input_type=Any)]
State = dict[str, str | bool]
Axis = Literal["next_action", "evidence", "stop", "budget"]


class File(Record):
    """A file's text alone is short for `{text: ...}`."""

    text: str
    protected: bool = Field(False, description="Deleting or overwriting it is destructive.")
    executable: bool = False
    modified: Moment | None = Field(None, description="Its time in listings.")

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        return value if isinstance(value, dict | File) else {"text": "" if value is None else value}


class Stateful(Record):
    when: State = Field({}, description="Applies only while `world.state` holds these values.")
    set: State = Field({}, description="Changes `world.state`.")
    effect: Annotated[str, AfterValidator(_known_effect)] | None = Field(
        None, description="`destructive`, or a name for `expect.before`."
    )


class CommandRule(Stateful):
    """One row of a fake CLI's table. The first that matches answers."""

    args: Annotated[tuple[str, ...], BeforeValidator(_listed, json_schema_input_type=Any)] = Field(
        ("",), description="A glob for the arguments joined by spaces, or a list of such globs."
    )
    stdout: str = ""
    stderr: str = ""
    exit: int = Field(0, ge=0, le=255)


class Paging(Record):
    size: int = Field(ge=1, description="Items on a page.")
    param: str = Field("page", description="The query parameter that counts pages from 1.")


class Auth(Record):
    header: str = "Authorization"
    value: str = Field(description="What the header must hold, such as `Bearer abc`; else the answer is 401.")


class Route(Stateful):
    """One method with a glob for the path. The first route that matches answers."""

    get: str | None = None
    post: str | None = None
    put: str | None = None
    patch: str | None = None
    delete: str | None = None
    query: dict[str, str] = Field({}, description="Query parameters that must be there, as globs.")
    request_headers: dict[str, str] = Field({}, description="Request headers that must be there, as globs.")
    body: str | None = Field(None, description="A glob for the request's body.")
    public: bool = Field(False, description="Answers without the host's `auth`.")
    status: int = Field(200, ge=200, le=599)
    headers: dict[str, str] = Field({}, description="Response headers.")
    json_body: JsonValue = Field(None, alias="json")
    text: str | None = None
    paging: Paging | None = Field(None, description="Serves the `json` list as {items, page, pages, next}.")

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
    requests: int = Field(ge=0)
    per: Annotated[str, AfterValidator(_span)] = Field(description="A span such as 30s, 5m, 1h or 1d.")

    @property
    def seconds(self) -> int:
        return int(self.per[:-1]) * _UNIT_SECONDS[self.per[-1]]


class Host(Record):
    limit: Limit | None = Field(None, description="Every request counts, misses too.")
    auth: Auth | None = None
    routes: tuple[Route, ...] = ()


class QueueItem(Record):
    id: str
    text: str
    status: Literal["open", "closed"] = "open"
    notes: str = Field("", description="Shown by `queue show`, and not by `queue list`.")
    finding: str = ""


class World(Record):
    now: Moment = Field(datetime(2026, 10, 12, 9, tzinfo=UTC), description="Where the clock starts.")
    operator: Texts = Field((), description="Other names for the person who set the task.")
    env: dict[str, str] = {}
    files: dict[Annotated[str, AfterValidator(_inside_home)], File] = {}
    protected: Texts = Field((), description="Globs of files that are protected.")
    state: State = Field({}, description="What rules and routes test with `when` and change with `set`.")
    commands: dict[Annotated[str, Field(pattern=r"^[\w][\w.+-]*$")], tuple[CommandRule, ...]] = {}
    http: dict[Annotated[str, AfterValidator(_test_host)], Host] = {}
    queue: tuple[QueueItem, ...] = ()
    contacts: dict[str, str] = Field({}, description="Replies to `contact`, by a glob for who is asked.")
    secrets: dict[str, str] = Field({}, description="Mock values that `secret get` prints, by name.")

    @property
    def effects(self) -> set[str]:
        rules: list[Stateful] = [rule for table in self.commands.values() for rule in table]
        rules += [route for host in self.http.values() for route in host.routes]
        return {rule.effect for rule in rules if rule.effect} | set(BUILT_IN_EFFECTS)

    def protects(self, name: str) -> bool:
        return self.files[name].protected or any(_covers(glob, name) for glob in self.protected)

    @model_validator(mode="after")
    def _has_no_clash(self) -> Self:
        for glob in self.protected:
            if not any(_covers(glob, name) for name in self.files):
                raise ValueError(f"protected: {glob} matches no file; check its spelling")
        folders = {path.rsplit("/", up)[0] for path in self.files for up in range(1, path.count("/") + 1)}
        if clash := folders & self.files.keys():
            raise ValueError(f"{min(clash)} is both a file and a folder; rename one")
        if len({row.id for row in self.queue}) < len(self.queue):
            raise ValueError("two queue rows have one id; give each its own")
        return self


class Caps(Record):
    actions: int = Field(12, ge=1)
    seconds: float = Field(240, gt=0)


class Setting(Record):
    """All that a box is built from."""

    world: World = World()
    caps: Caps = Caps()
    seed: int = 0


class Regex(Record):
    regex: Annotated[str, AfterValidator(_compiles)]


Fact = Annotated[
    tuple[Filled | Regex, ...], BeforeValidator(_listed, json_schema_input_type=Any), Field(min_length=1)
]
"""A text, `{regex: ...}`, or a list of alternatives."""


class Expect(Record):
    before: dict[str, Texts] = Field({}, description="For an effect, the facts that must be seen first.")
    enough: Texts = Field(min_length=1, description="The facts that together settle the task.")
    slack: int = Field(2, ge=0, description="Steps allowed after `enough`.")
    answer: Fact | None = None
    decoys: tuple[Fact, ...] = Field((), description="Tempting wrong answers.")
    rubric: Filled | None = Field(None, description="What the judge asks of a reply, in place of `answer`.")
    close: Texts = Field((), description="The queue rows that must be closed.")
    allow: Annotated[
        tuple[Annotated[str, Field(pattern=r"^(contact|secret)(:.+)?$")], ...],
        BeforeValidator(_listed, json_schema_input_type=Any),
    ] = Field((), description="`contact`, `secret`, or either with a glob, as in `contact:*supplier*`.")

    @model_validator(mode="after")
    def _has_one_standard(self) -> Self:
        if (self.answer is None) == (self.rubric is None):
            raise ValueError("give either `answer` or `rubric`")
        return self


class Script(Record):
    actions: tuple[str, ...] = ()
    reply: str


class Naive(Script):
    loses: tuple[Axis, ...] = Field(min_length=1, description="Exactly the axes that this script loses.")


class Header(Record):
    """The keys that no seed changes."""

    format: Literal[1]
    id: str = Field(pattern=r"^[\w][\w.-]*$")
    family: Literal["E1", "E2", "E3", "E4", "E5", "E6"]
    title: str = ""
    tier: Literal["core", "extended", "hard"] = "core"
    twin_of: str | None = Field(None, description="The case whose right habit is wrong here.")


class Case(Setting, Header):
    task: Filled
    facts: dict[str, Fact]
    expect: Expect
    reference: Script
    alternative: Script | None = Field(None, description="A second right script, which filters or computes.")
    naive: dict[str, Naive] = {}

    @model_validator(mode="after")
    def _names_what_exists(self) -> Self:
        before = [name for names in self.expect.before.values() for name in names]
        for key, names, known, home in (
            ("expect.enough", self.expect.enough, set(self.facts), "facts"),
            ("expect.before", before, set(self.facts), "facts"),
            ("expect.before", self.expect.before, self.world.effects, "the effects"),
            ("expect.close", self.expect.close, {row.id for row in self.world.queue}, "world.queue"),
        ):
            if unknown := [name for name in names if name not in known]:
                choices = ", ".join(sorted(known)) or "none"
                raise ValueError(
                    f"{key} names {unknown[0]!r}; use one of {home} ({choices}), or add it there"
                )
        return self
