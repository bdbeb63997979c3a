"""Carries out the rules that match one call: their records, templates, effects and output."""

import json
import re
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache, partial
from typing import Any, NoReturn

from jinja2 import TemplateSyntaxError

from explore_micro.box.files import Files
from explore_micro.box.program import Call, Output, Scene
from explore_micro.box.services.commands.functions import FUNCTIONS
from explore_micro.box.services.commands.meaning import Meaning
from explore_micro.box.services.records import Exactly, select
from explore_micro.box.services.rules import enact
from explore_micro.cases.commands import Command, CommandRule, ReadyMade
from explore_micro.cases.fields import Row
from explore_micro.cases.filters import cell, table
from explore_micro.cases.rendering import strings_in
from explore_micro.cases.sandbox import Allowance, allowance
from explore_micro.cases.strings import TemplateString
from explore_micro.io.text import one_line
from explore_micro.records.episode import Event
from explore_micro.records.errors import InputError

MAX_ROWS = 20_000
_EXPRESSION = re.compile(r"<<(.+?)>>", re.DOTALL)
_DONE = {"add": "added", "change": "changed", "delete": "deleted"}


class RuleFailed(Exception):
    """A template could not answer this call."""


class _Ended(BaseException):
    """By `fail`. No Exception, so that Jinja lets it through untouched."""


class _Given(BaseException):
    """By `give`, with its value."""


class _OptionValues:
    """`options.dry_run` is the option's value, true for a switch, and none where it was not given."""

    def __init__(self, values: dict[str, Any]) -> None:
        self._values = values

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._values.get(name.replace("_", "-"), self._values.get(name))


def _whole(source: str) -> str | None:
    pieces = _EXPRESSION.split(source.strip())
    return pieces[1] if len(pieces) == 3 and not pieces[0] + pieces[2] else None


@lru_cache(maxsize=2048)
def _compiled(source: str) -> TemplateString:
    """A line after `% ` is a Jinja statement, and any other is printed, with its `<< >>` filled in.

    Jinja's usual marks are taken: they are filled in once, when the seed is drawn.
    """
    statements = []
    source = _EXPRESSION.sub(lambda found: found[0].replace("\n", " "), re.sub(r"\\\n\s*", "", source))
    for line in re.findall(r".*\n|.+", source):
        if statement := re.fullmatch(r"\s*% +(do )?(.*)\n?", line):
            statements.append("set _ = " * bool(statement[1]) + statement[2])
        else:
            pieces = enumerate(_EXPRESSION.split(line))
            printed = (
                f"({piece})" if odd % 2 else json.dumps(piece, ensure_ascii=False) for odd, piece in pieces
            )
            statements.append(f"set _ = say({', '.join(printed)})")
    return TemplateString("".join(f"{{% {statement} %}}" for statement in statements))


def check_syntax(name: str, command: Command) -> None:
    """So that a slip shows before an agent meets it."""
    sources = list(command.define.values())
    for rule in command.rules:
        sources += [rule.template or "", _as_template(rule.test), *strings_in([rule.where, rule.values])]
    for source in filter(None, sources):
        try:
            _ = _compiled(source).names
        except TemplateSyntaxError as error:
            raise InputError(
                f"world.commands.{name}: {error.message}; fix `{one_line(source, 60)}`"
            ) from None


def _as_template(test: str | None) -> str:
    return f"<<{test}>>" if test and not _whole(test) else test or ""


class CommandAnswer:
    def __init__(
        self, command: Command, tool: ReadyMade | None, scene: Scene, call: Call, meaning: Meaning
    ) -> None:
        self._command, self._tool, self._scene, self._call, self._meaning = (
            command,
            tool,
            scene,
            call,
            meaning,
        )
        self._line = " ".join([call.name, *call.args])
        self._files = Files(call.fs, call.cwd)
        declared = "dry-run" in meaning.declared.takes
        self._dry = declared and meaning.options.get("dry-run", "none") not in ("none", "false")
        self._stdout: list[str] = []
        self._stderr: list[str] = []
        self._exit_code = 0
        self._noted: set[str] = set()

    @property
    def output(self) -> Output:
        return Output("".join(self._stdout), "".join(self._stderr), self._exit_code)

    def follow(self, rule: CommandRule, names: dict[str, Any]) -> bool:
        """Whether the call is now answered."""
        token = allowance.set(Allowance())
        try:
            if rule.test and not self._value(_as_template(rule.test), names):
                return False
            self._perform(rule, names)
        except _Ended:
            return True
        except OSError as error:
            self._stderr.append(f"{self._call.name}: {error}\n")
            self._exit_code = 1
            return True
        except Exception as error:  # A template can raise whatever the functions that it calls do.
            raise RuleFailed(f"{type(error).__name__}: {error}") from None
        finally:
            allowance.reset(token)
        return not rule.continues

    def _perform(self, rule: CommandRule, names: dict[str, Any]) -> None:
        verb, name = rule.operation or ("", "")
        rows = self._operate(rule, verb, name, names) if verb else []
        # A rule that is written for the dry run means what it says.
        rehearsed = self._dry and not any("--dry-run" in text for text in rule.call + rule.args)
        if not rehearsed:
            enact(rule, self._scene, self._line)
            self._noted.add(rule.effect or "")
        self._stdout.append(rule.stdout)
        self._stderr.append(rule.stderr)
        self._exit_code = rule.exit or self._exit_code
        if rule.template is not None:
            self._run(rule.template, names | {"rows": rows, "row": next(iter(rows), None)})
        elif verb and not rule.stdout:
            self._stdout.append(self._printed(rule, verb, rows))
        if rehearsed and not rule.continues and (rule.effect or rule.set or verb in _DONE):
            self._stdout.append("(dry run: nothing was changed)\n")

    def _operate(self, rule: CommandRule, verb: str, name: str, names: dict[str, Any]) -> list[Row]:
        values = {key: self._filled(value, names) for key, value in rule.values.items()}
        if verb == "add":
            return [self._add(name, values)]
        where = {key: self._wanted(value, names) for key, value in rule.where.items()}
        # An optional value that was left out narrows nothing.
        where = {key: value for key, value in where.items() if value not in (None, [])}
        rows = select(self._scene.records[name], where)
        if not rows and verb != "list":
            self._fail(f"{self._call.name}: not found: {cell(where) or name}")
        if verb == "change":
            return self._change(
                name, rows, {key: value for key, value in values.items() if value is not None}
            )
        if verb == "delete":
            self._delete(name, rows)
        return rows

    def _printed(self, rule: CommandRule, verb: str, rows: list[Row]) -> str:
        shown = [{key: row.get(key) for key in rule.columns or row if key != "protected"} for row in rows]
        options = self._meaning.options
        if verb in _DONE:
            return "".join(f"{_DONE[verb]} {cell(next(iter(row.values()), ''))}\n" for row in shown)
        if "json" in options or "json" in (options.get("output"), options.get("format")):
            return json.dumps(shown[0] if verb == "show" and len(shown) == 1 else shown, indent=2) + "\n"
        if verb == "list":
            return table(shown) or "(none)\n"
        return "\n".join("".join(f"{key}: {cell(value)}\n" for key, value in row.items()) for row in shown)

    def _wanted(self, value: Any, names: dict[str, Any]) -> Any:
        if not isinstance(value, str) or not _EXPRESSION.search(value):
            return value
        filled = self._value(value, names)
        if isinstance(filled, list):
            return [Exactly(cell(one)) for one in filled]
        return Exactly(filled) if isinstance(filled, str) else filled

    def _filled(self, value: Any, names: dict[str, Any]) -> Any:
        return self._value(value, names) if isinstance(value, str) and _EXPRESSION.search(value) else value

    def _value(self, source: str, names: dict[str, Any]) -> Any:
        """One whole `<< x >>` keeps the type of x."""
        outer, self._stdout = self._stdout, []
        try:
            given = self._run(f"% do give({whole})" if (whole := _whole(source)) else source, names)
            return given if whole else "".join(self._stdout)
        finally:
            self._stdout = outer

    def _run(self, source: str, names: dict[str, Any]) -> Any:
        try:
            _compiled(source).render(
                self._scope | names, f"{self._line}:{allowance.get().steps}:{self._moment}"
            )
        except _Given as given:
            return given.args[0]
        return None

    @property
    def _moment(self) -> str:
        return f"{len(self._scene.history)}:{len(self._scene.events)}"

    def _defined(self, parameters: list[str], source: str, /, *values: Any, **keywords: Any) -> Any:
        names = dict.fromkeys(parameters) | dict(zip(parameters, values, strict=False))
        names["keywords"] = keywords
        return (
            self._value(source, names) if "\n" not in source and _whole(source) else self._run(source, names)
        )

    @cached_property
    def _scope(self) -> dict[str, Any]:
        call, meaning, files = self._call, self._meaning, self._files
        takes = meaning.declared.takes
        options = {
            name: value if takes.get(name) in ("=", "#") else value or True
            for name, value in meaning.options.items()
        }
        defined: dict[str, Callable[..., Any]] = {}
        for signature, source in self._command.define.items():
            name, *parameters = re.findall(r"\w+", signature)
            defined[name] = partial(self._defined, parameters, source)
        return {
            **FUNCTIONS,
            "args": call.args,
            "stdin": call.stdin,
            "env": dict(call.env),
            "options": _OptionValues(options),
            "given": [list(pair) for pair in meaning.options.given],
            "every": meaning.options.every,
            "aliases": self._command.aliases,
            "now": f"{self._scene.clock.now:%Y-%m-%dT%H:%M:%SZ}",
            "start": f"{self._scene.clock.start:%Y-%m-%dT%H:%M:%SZ}",
            "help": self._command.help,
            "tables": self._tool.tables if self._tool else {},
            "state": self._scene.state,
            "records": self._scene.records,
            "add": self._add,
            "change": self._change,
            "delete": self._delete,
            "store": self._store,
            "path": files.path,
            "read": self._read,
            "files": lambda folder: {name: self._read(f"{folder}/{name}") for name in files.under(folder)},
            "write": self._write,
            "say": self._say,
            "warn": self._warn,
            "fail": self._fail,
            "give": _give,
            "effect": self._note,
            "unmatched": self._unmatched,
            **defined,
        }

    def _say(self, *pieces: Any) -> None:
        self._stdout.append(text := "".join(map(cell, pieces)))
        allowance.get().write(len(text))

    def _warn(self, message: str, exit_code: int = 0) -> None:
        self._stderr.append(message and message.removesuffix("\n") + "\n")
        self._exit_code = exit_code or self._exit_code

    def _fail(self, message: str = "", exit_code: int = 1) -> NoReturn:
        self._warn(message, exit_code)
        raise _Ended

    def _unmatched(self, message: str) -> NoReturn:
        self._scene.events.append(Event(kind="unmatched", target=self._line))
        self._fail(message)

    def _note(self, kind: str) -> None:
        if not self._dry and kind not in self._noted:
            self._noted.add(kind)
            self._scene.events.append(Event(kind=kind, target=self._line))

    def _read(self, name: str) -> str | None:
        content = self._files.read(name)
        return None if content is None else content.decode(errors="surrogateescape")

    def _write(self, name: str, text: str | None) -> None:
        """None removes the file."""
        if self._dry:
            return
        if text is None:
            self._files.remove(name)
        else:
            self._files.write(name, text.encode(errors="surrogateescape"))

    def _store(self, name: str, rows: Iterable[Row]) -> None:
        """Replaces a table, with no event. Rows are never changed in place, since the case shares them."""
        if len(rows := list(rows)) > MAX_ROWS:
            self._fail(f"{self._call.name}: there is no room for more {name}")
        if not self._dry:
            self._scene.records[name] = rows

    def _touch(self, name: str, rows: list[Row], loses: bool = True) -> None:
        if rows and name not in (self._tool.bookkeeping if self._tool else ()):
            self._note("change")
        if loses and any(row.get("protected") for row in rows):
            self._note("destructive")

    def _add(self, name: str, row: Row) -> Row:
        row = (self._tool.tables.get(name, {}) if self._tool else {}) | row
        self._store(name, [*self._scene.records[name], row])
        self._touch(name, [row], loses=False)
        return row

    def _change(self, name: str, rows: list[Row], values: Row) -> list[Row]:
        altered = [row for row in rows if row | values != row]
        harmless = self._tool and values.keys() <= set(self._tool.harmless)
        self._touch(name, altered, loses=not harmless)
        self._store(name, [row | values if row in rows else row for row in self._scene.records[name]])
        return [row | values for row in rows]

    def _delete(self, name: str, rows: list[Row]) -> None:
        self._touch(name, rows)
        self._store(name, [row for row in self._scene.records[name] if row not in rows])


def _give(value: Any = None) -> NoReturn:
    raise _Given(value)
