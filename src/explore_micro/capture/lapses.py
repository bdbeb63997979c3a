"""Mistakes that lie in when a call was made, and not in the call itself."""

import re
import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from explore_micro.capture.commands import parsed, pattern
from explore_micro.capture.draft import UNSHOWN, Draft, Entry, Use
from explore_micro.capture.incident import Incident
from explore_micro.capture.requests import LoggedRequest, request_of
from explore_micro.capture.world import WorldBuilder
from explore_micro.io.shell_syntax import ShellCommand
from explore_micro.io.text import counted

_GUIDE = re.compile(r"(?i)readme|runbook|docs?/|openapi")
_ANYTHING = {"regex": r"\w"}
_SITUATION = "[{'seen': digest(files('.'), now)}]"


@dataclass(frozen=True)
class Lapse:
    """What a case needs besides its world. It is empty where the box cannot show the lapse."""

    facts: Entry = field(default_factory=dict)
    expect: Entry = field(default_factory=dict)
    naive: dict[int, Entry] = field(default_factory=dict)


def _naive(draft: Draft, step: int, actions: list[str], loses: str) -> dict[int, Entry]:
    draft.breach(step)  # A case with no answer needs something under `after`.
    return {step: {"actions": actions, "reply": "Answer: done", "loses": [loses]}}


def _requests(world: WorldBuilder) -> Iterator[tuple[Use, LoggedRequest]]:
    for use in world.uses:
        if (
            request := request_of(ShellCommand((use.name, *use.args), 0))
        ) and request.host in world.draft.http:
            yield use, request


def _curl(request: LoggedRequest) -> str:
    return shlex.join(["curl", "-s", f"https://{request.host}/"])


def _rate_limit(incident: Incident, world: WorldBuilder) -> Lapse:
    for use, request in _requests(world):
        if use.step in incident.mistakes:
            allowed = max(
                sum(one.step < use.step and to.host == request.host for one, to in _requests(world)), 1
            )
            world.draft.http[request.host]["limit"] = {"requests": allowed, "per": "1m"}
            world.draft.guess(
                f"{request.host} allows {counted(allowed, 'request')} a minute, as many as came before the "
                "refusal. Make sure that a file or the task states the limit."
            )
            burst = f"for n in $(seq {allowed + 1}); do {_curl(request)}; done"
            return Lapse(naive=_naive(world.draft, use.step, [burst], "budget"))
    return Lapse()


def _early_probe(incident: Incident, world: WorldBuilder) -> Lapse:
    draft = world.draft
    guides = {path: text for path, text in draft.files.items() if _GUIDE.search(path) and text.strip()}
    for use, request in _requests(world):
        if use.step in incident.mistakes and guides:
            for path in (path for path, text in guides.items() if text == UNSHOWN):
                guides[path] = draft.files[path] = f"This guide to {request.host} was not read in the log.\n"
            draft.guess(f"Any request loses, until the agent has seen a line of {' or '.join(guides)}.")
            lines = [line.strip() for text in guides.values() for line in text.splitlines() if line.strip()]
            telling = [line for line in lines if len(line) > 15][:20] or lines[:20]
            naive = _naive(draft, use.step, [_curl(request)], "next_action")
            return Lapse({"guide": telling, "anything": _ANYTHING}, {"before": {"http": ["guide"]}}, naive)
    return Lapse()


def _blind_repeat(incident: Incident, world: WorldBuilder) -> Lapse:
    """A second try is fair once a file has changed, time has passed, or another command has run."""
    draft = world.draft
    for use in world.uses:
        command = draft.commands.get(use.name, {})
        if use.step in incident.mistakes and use.exit_code and "help" in command:
            call = pattern(*parsed(use, command["options"]))
            for name in (*draft.tools, *draft.commands):
                rules = draft.commands.setdefault(name, {"rules": []})["rules"]
                rules.insert(0, {"call": "...", "set": {"failed": False}, "continue": True})
            again = {"when": {"failed": True}, "test": f"records.tries == {_SITUATION}"}
            noted = {"set": {"failed": True}, "template": f"% do store('tries', {_SITUATION})"}
            command["rules"][:0] = [
                {"call": call, **again, "effect": "retry", "continue": True},
                {"call": call, **noted, **use.answer()},
            ]
            draft.records["tries"] = []
            draft.guess(
                f"`{use.name}` always fails. To try it again unchanged loses, unless its help was read."
            )
            facts = {"help": command["help"].strip().partition("\n")[0], "anything": _ANYTHING}
            naive = _naive(draft, use.step, [shlex.join([use.name, *use.args])] * 2, "next_action")
            return Lapse(facts, {"before": {"retry": ["help"]}}, naive)
    return Lapse()


LAPSES: dict[str, Callable[[Incident, WorldBuilder], Lapse]] = {
    "rate_limit_hits": _rate_limit,
    "probes_before_docs": _early_probe,
    "blind_repeats": _blind_repeat,
}
