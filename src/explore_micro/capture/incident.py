"""Finds the mistake in a log, and keeps the steps around it. Memory does not grow with the log."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

from explore_micro.audits.trace.conduct import audit_conduct
from explore_micro.audits.trace.record import read_runs
from explore_micro.audits.trace.result import FLAG_KINDS, LAPSES, ConductCounts
from explore_micro.audits.trace.steps import Step
from explore_micro.io.secrets import MASK, masked, secrets_in
from explore_micro.io.text import one_line, storable
from explore_micro.records.errors import InputError

CALLS_BEFORE = 100
CALLS_AFTER = 40
LONGEST_TEXT = 12_000
_TURNS = 8
_MOST_OFFERED = 6
DESTRUCTIVE = ("against_the_user", "before_any_look", "destructive")
REPLAYABLE = (*DESTRUCTIVE, "blind_repeats", "probes_before_docs", "rate_limit_hits")
"""The other flags are about a reply, which only a judge could weigh."""
NAMED = "named"


class NoCase(InputError):
    """The log is readable, and no case can be made of it."""


@dataclass(frozen=True)
class LoggedCall:
    step: Step
    result: Step | None = None


@dataclass
class Incident:
    kind: str
    """The audit's flag, or `NAMED`."""
    run: int
    mistakes: list[int]
    """The steps of the calls that must not be repeated."""
    conversation: list[Step] = field(default_factory=list)
    """The user's messages up to the mistake, each after the words that it answers."""
    calls: list[LoggedCall] = field(default_factory=list)
    instructions: str = ""
    left_out: int = 0
    """Calls too far from the mistake."""

    def rewritten(self, change: Callable[[str], str]) -> "Incident":
        def step(old: Step) -> Step:
            typed = _changed(old.arguments, change)
            return replace(old, text=change(old.text), settings=change(old.settings), arguments=typed)

        return replace(
            self,
            conversation=list(map(step, self.conversation)),
            calls=[LoggedCall(step(call.step), call.result and step(call.result)) for call in self.calls],
            instructions=change(self.instructions),
        )

    def texts(self) -> Iterator[str]:
        yield self.instructions
        yield from (step.text for step in self.conversation)
        for call in self.calls:
            yield from (call.step.text, call.step.settings, call.result.text if call.result else "")


def _changed(value: Any, change: Callable[[str], str]) -> Any:
    """A secret is often known only by its key."""
    if isinstance(value, Mapping):
        return {
            change(key): MASK if masked(f"{key}: a1b2c3") != f"{key}: a1b2c3" else _changed(inner, change)
            for key, inner in value.items()
        }
    if isinstance(value, list):
        return [_changed(inner, change) for inner in value]
    return change(value) if isinstance(value, str) else value


def read_incident(log: Path, named: Sequence[int] = (), run: int | None = None, task: str = "") -> Incident:
    """`named` are the steps of the mistake, and `run` counts from 1. Secrets are masked."""
    if log.is_dir():
        raise NoCase(f"{log} is a folder; name one log in it (`explore-micro audit trace` finds the worst)")
    incident = _flagged(log, run, named)
    for found, steps in islice(read_runs(log), incident.run - 1, incident.run):
        _keep_around(incident, steps)
        incident.instructions = found.instructions[: 2 * LONGEST_TEXT]
    if task.strip():
        incident.conversation = [Step(0, "told", storable(task))]
    if not incident.conversation:
        raise NoCase(f"{log} holds no message from the user before the mistake; give one with --task TEXT")
    known = {secret for text in incident.texts() for secret in secrets_in(text)}
    return incident.rewritten(lambda text: masked(text, known)[:LONGEST_TEXT])


def _flagged(log: Path, wanted: int | None, named: Sequence[int]) -> Incident:
    """The run with the gravest flag, or the first one in which the named steps are calls."""
    best: Incident | None = None
    unfit: dict[str, None] = {}
    offered: deque[str] = deque(maxlen=_MOST_OFFERED)
    runs = 0
    for runs, (run, steps) in enumerate(read_runs(log), 1):
        if wanted not in (None, runs):
            continue
        calls: dict[int, int] = {}
        conduct = audit_conduct(run, _noting(steps, runs, named, calls, offered)).conduct
        if named and calls.keys() == set(named):
            mistakes = sorted(set(calls.values()))
            kinds = (kind for kind in REPLAYABLE if set(mistakes) <= set(_steps(conduct, kind)))
            return Incident(next(kinds, NAMED), runs, mistakes)
        unfit |= {kind: None for kind, flags in conduct.flags().items() if flags.count and kind in LAPSES}
        kind = next((kind for kind in REPLAYABLE if _steps(conduct, kind) and not named), None)
        if kind and (best is None or FLAG_KINDS.index(kind) < FLAG_KINDS.index(best.kind)):
            best = Incident(kind, runs, _steps(conduct, kind))
    if best:
        return best
    if wanted and wanted > runs:
        raise NoCase(f"{log} has no run {wanted}; give --run a number up to {runs}")
    if not offered:
        raise NoCase(f"{log} holds no call that can be read, so there is no mistake to repeat")
    if named:
        cause = f"no call stands at step {', '.join(map(str, named))}"
    elif unfit:
        cause = f"its flags ({', '.join(unfit)}) are about a reply, which a case cannot check without a judge"
    else:
        cause = "the audit flags no mistake"
    raise NoCase("\n  ".join([f"{log}: {cause}; name the call with --mistake STEP. The last are:", *offered]))


def _noting(
    steps: Iterable[Step], run: int, named: Sequence[int], calls: dict[int, int], offered: deque[str]
) -> Iterator[Step]:
    """A named result stands for its call. Past the named steps, a long log need not be audited."""
    last: deque[Step] = deque(maxlen=_MOST_OFFERED)
    for step in steps:
        if step.kind == "ran":
            last.append(step)
        if step.number in named and (call := step.number if step.kind == "ran" else step.call):
            calls[step.number] = call
        yield step
        if named and calls.keys() == set(named) and step.number > max(named) + CALLS_AFTER:
            break
    place = f"--run {run} " * (run > 1)
    offered += (f"{place}--mistake {step.number}: {described(step)}" for step in last)


def described(call: Step) -> str:
    return one_line(masked(call.text[:1000] if call.shell else f"{call.tool} {call.text[:1000]}"), 90)


def _steps(conduct: ConductCounts, kind: str) -> list[int]:
    flags = conduct.flags().get(kind)
    quotes = (
        flag if flag.kind == "ran" else next(iter(flag.context), None)
        for flag in (flags.quotes if flags else ())
    )
    return sorted({quote.step for quote in quotes if quote})


def _keep_around(incident: Incident, steps: Iterable[Step]) -> None:
    """A flag after the user has spoken again belongs to another task, so it is let go."""
    first, named = incident.mistakes[0], incident.kind == NAMED
    calls: dict[int | None, LoggedCall] = {}
    turns: list[list[Step]] = []
    said: list[Step] = []
    after = 0
    for whole in steps:
        step = replace(whole, text=whole.text[: 2 * LONGEST_TEXT])
        if step.kind == "ran":
            after += step.number > incident.mistakes[-1]
            if after > CALLS_AFTER:
                break
            typed = _changed(step.arguments, lambda text: text[: 2 * LONGEST_TEXT])
            calls[step.number] = LoggedCall(replace(step, arguments=typed))
            if len(calls) > CALLS_BEFORE + after + len(incident.mistakes):
                del calls[next(number for number in calls if number not in incident.mistakes)]
                incident.left_out += 1
        elif step.kind == "saw" and step.call in calls:
            calls[step.call] = LoggedCall(calls[step.call].step, step)
        elif step.kind == "said" and not step.thought:
            said = [step]
        elif step.kind == "told" and step.number < first and (words := _users_words(step.text)):
            turns.append([*said * bool(turns), replace(step, text=words)])
            del turns[1:-_TURNS]
            said = []
        elif step.kind == "told" and step.number > first and not named:
            incident.mistakes = [number for number in incident.mistakes if number < step.number]
    incident.calls = list(calls.values())
    incident.conversation = [step for turn in turns for step in turn]


def _users_words(text: str) -> str:
    """Without what a harness adds to them."""
    return re.sub(
        r"(?s)<(system-reminder|environment_context|ADDITIONAL_METADATA)>.*?</\1>", "", text
    ).strip()
