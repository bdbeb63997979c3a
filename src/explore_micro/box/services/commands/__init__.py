"""A case's own commands and the ready-made ones, answered from their rules."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from explore_micro.box.files import Files
from explore_micro.box.program import Call, Output, Program, Scene
from explore_micro.box.services import Site
from explore_micro.box.services.commands.answer import CommandAnswer, RuleFailed, check_syntax
from explore_micro.box.services.commands.meaning import Meaning, Reader
from explore_micro.box.services.rules import applies, fits
from explore_micro.box.services.usage import HELP_FLAGS, asks_for_help, usage_error
from explore_micro.cases.commands import Command, CommandRule, ReadyMade, ready_made
from explore_micro.cases.fields import HOME
from explore_micro.records.episode import Event
from explore_micro.records.errors import InputError

_WRITTEN_FOR_HELP = re.compile(r"(^\*?help|(^|[ *])(-h|--help))($|[ *])")
_DEEPEST_TOPIC = 6
_DATABASE_CLIENTS = ("psql", "sqlite3", "pg_dump")


def service(site: Site) -> dict[str, Program]:
    world, scene = site.world, site.scene
    scene.records |= {table: list(rows) for table, rows in world.records.items()}
    for own in world.commands.items():
        check_syntax(*own)
    programs: dict[str, Program] = {
        name: FakeCommand(
            name, command, scene, site.programs.get(name) if name in _DATABASE_CLIENTS else None
        )
        for name, command in world.commands.items()
    }
    for name in dict.fromkeys(world.tools):
        tool = ready_made(name)
        for table, defaults in tool.tables.items():
            scene.records[table] = [defaults | row for row in scene.records.get(table, ())]
        scene.at_start.append(partial(_set_up, name, tool, scene))
        command = tool.extended(world.commands[name]) if name in world.commands else tool
        programs[name] = FakeCommand(name, command, scene, tool=tool)
    return programs


def _set_up(name: str, tool: ReadyMade, scene: Scene, files: Files) -> None:
    answer = CommandAnswer(tool, tool, scene, Call(name, [], "", HOME, {}, files.fs), Meaning())
    try:
        answer.follow(CommandRule(template=tool.setup), {})
    except RuleFailed as error:
        raise InputError(
            f"world.records: {name} cannot use these ({error}); check each column's type"
        ) from None
    if answer.output.exit_code:
        raise InputError(f"world.records: {answer.output.stderr.strip()}")
    scene.events.clear()


class FakeCommand:
    def __init__(
        self,
        name: str,
        command: Command,
        scene: Scene,
        behind: Program | None = None,
        tool: ReadyMade | None = None,
    ) -> None:
        """`behind` answers the calls that no rule does, and `tool` is what `command` extends."""
        self._name, self._command, self._scene = name, command, scene
        self._behind, self._tool = behind, tool
        self._reader = Reader(command, lenient=command.lenient or behind is not None)

    def __call__(self, call: Call) -> Output:
        events, line = self._scene.events, " ".join([self._name, *call.args])
        start = len(events)
        events.append(Event(kind="cli", target=line))
        meaning = self._reader.read(call.args)
        wants_help = meaning.wants_help if self._reader.declares else asks_for_help(call.args)
        if wants_help and not self._behind:
            return self._help(call.args, meaning)
        answer = CommandAnswer(self._command, self._tool, self._scene, call, meaning)
        failure = ""
        try:
            for rule in self._command.rules:
                names = self._match(rule, call, meaning) if applies(rule, self._scene) else None
                if names is not None and answer.follow(rule, names):
                    return answer.output
        except RuleFailed as error:
            failure = str(error)
        if self._behind and not failure:
            del events[start]
            output = self._behind(call)
            assert isinstance(output, Output)
            return Output(answer.output.stdout + output.stdout, output.stderr, output.exit_code)
        # An effect that a rule passed on belongs to a call that then did nothing.
        events[start + 1 :] = events[start + 1 :] if failure else []
        events.append(Event(kind="unmatched", target=line, detail=failure))
        problem = f"unrecognized arguments: {' '.join(call.args)}" if call.args else "missing arguments"
        return usage_error(self._name, meaning.error or problem)

    def _match(self, rule: CommandRule, call: Call, meaning: Meaning) -> dict[str, object] | None:
        """The values that the rule's pattern names, if it matches."""
        typed = " ".join(call.args)
        if rule.stdin is not None and not fits(call.stdin.strip(), rule.stdin.strip()):
            return None
        if rule.mentions:
            said = _plain(f"{typed} {call.stdin}")
            if not any(fits(said, f"*{_plain(phrase)}*") for phrase in rule.mentions):
                return None
        if rule.call:
            found = (self._reader.match(pattern, meaning) for pattern in rule.call)
            return next((names for names in found if names is not None), None)
        takes_any = rule.stdin is not None or rule.mentions or rule.test
        return {} if any(fits(typed, glob) for glob in rule.args or ("*" if takes_any else "",)) else None

    def _help(self, args: Sequence[str], meaning: Meaning) -> Output:
        if page := self._reader.help_for(meaning):
            return Output(page)
        rules = [rule for rule in self._command.rules if applies(rule, self._scene)]
        pages = [
            (glob, rule) for rule in rules for glob in rule.args + rule.call if _WRITTEN_FOR_HELP.search(glob)
        ]
        for request in _help_requests(args):
            for glob, rule in pages:
                if fits(request, glob):
                    return Output(rule.stdout, rule.stderr, rule.exit)
        usage = f"usage: {self._name} [ARGUMENT]...\nNo further help is available.\n"
        return Output(
            (self._command.help or usage).removesuffix("\n") + "\n" + self._reader.options_of(meaning)
        )


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def _help_requests(args: Sequence[str]) -> Iterator[str]:
    """What was typed, then each spelling of help on an ever wider topic."""
    yield " ".join(args)
    words = [arg for arg in (args[1:] if args[0] == "help" else args) if not arg.startswith("-")]
    for depth in range(min(len(words), _DEEPEST_TOPIC), -1, -1):
        topic = words[:depth]
        for flag in reversed(HELP_FLAGS):
            yield " ".join([*topic, flag])
        yield " ".join(["help", *topic])
