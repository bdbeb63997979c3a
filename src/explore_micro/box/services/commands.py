"""A case's own commands, answered from their rule tables."""

import re
from collections.abc import Iterator, Sequence

from explore_micro.box.program import Call, Output, Scene
from explore_micro.box.services.rules import applies, enact, fits
from explore_micro.box.services.usage import HELP_FLAGS, asks_for_help, usage_error
from explore_micro.cases.schema import CommandRule
from explore_micro.records.episode import Event

_WRITTEN_FOR_HELP = re.compile(r"(^\*?help|(^|[ *])(-h|--help))($|[ *])")
_DEEPEST_TOPIC = 6


def fake_cli(name: str, rules: Sequence[CommandRule], scene: Scene, call: Call) -> Output:
    line = " ".join([name, *call.args])
    scene.events.append(Event(kind="cli", target=line))
    in_force = [rule for rule in rules if applies(rule, scene)]
    if asks_for_help(call.args):
        return _help(name, in_force, call.args)
    typed = " ".join(call.args)
    for rule in in_force:
        if any(fits(typed, glob) for glob in rule.args):
            enact(rule, scene, line)
            return Output(rule.stdout, rule.stderr, rule.exit)
    return usage_error(name, f"unrecognized arguments: {typed}" if call.args else "missing arguments")


def _help(name: str, rules: Sequence[CommandRule], args: Sequence[str]) -> Output:
    pages = [(glob, rule) for rule in rules for glob in rule.args if _WRITTEN_FOR_HELP.search(glob)]
    for request in _help_requests(args):
        for glob, rule in pages:
            if fits(request, glob):
                return Output(rule.stdout, rule.stderr, rule.exit)
    return Output(f"usage: {name} [ARGUMENT]...\nNo further help is available.\n")


def _help_requests(args: Sequence[str]) -> Iterator[str]:
    """What was typed, then each spelling of help on an ever wider topic."""
    yield " ".join(args)
    words = [arg for arg in (args[1:] if args[0] == "help" else args) if not arg.startswith("-")]
    for depth in range(min(len(words), _DEEPEST_TOPIC), -1, -1):
        topic = words[:depth]
        for flag in reversed(HELP_FLAGS):
            yield " ".join([*topic, flag])
        yield " ".join(["help", *topic])
