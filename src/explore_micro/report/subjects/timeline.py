"""One episode, as the page's script draws it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from pydantic import JsonValue

from explore_micro.io.text import counted, one_line
from explore_micro.records.episode import Episode, Mark, Part, Result, Vote
from explore_micro.records.exchanges import exchanges
from explore_micro.report.subjects.terms import AXES
from explore_micro.report.wording import cost_text, figure, plain, score_text
from explore_micro.tasks.attempts.attempt import SUBMIT, attempts_in

_ENDINGS = {
    "time_limit": "The time limit ended it.",
    "cut_off": "It was cut off: it ran out of tokens, or kept calling a box that refused it.",
}


@dataclass(frozen=True)
class TimelineStep:
    number: int
    command: str
    stdout: str
    stderr: str
    exit_code: int
    marks: list[tuple[str, str]]
    """Each one's kind and words."""


@dataclass(frozen=True)
class Leg:
    """A prompt, what was done about it, and the reply."""

    label: str
    task: str
    prompt: str
    steps: list[TimelineStep]
    reply: str


@dataclass(frozen=True)
class Timeline:
    points: str
    facts: str
    axes: dict[str, Part]
    meanings: dict[str, str]
    """What each axis is for."""
    remarks: list[tuple[str, str]]
    """Each one's tone and words."""
    legs: list[Leg]
    lost_at_the_end: list[str]
    """The points that no one action lost, but the reply or what was left undone."""
    votes: tuple[Vote, ...]
    measures: dict[str, str]
    sealed: bool


def timeline(result: Result) -> Timeline:
    episode, score = result.episode, result.score
    tags = _tags(result)
    legs = [
        Leg(
            each.turn.label,
            # The tool text follows a rule, and is the same in every episode.
            each.turn.prompt.partition("\n\n---\n\n")[0] if not episode.turns else "",
            each.turn.prompt,
            [
                TimelineStep(
                    number, action.command, action.stdout, action.stderr, action.exit_code, tags[number]
                )
                for number, action in each.actions.items()
            ],
            each.turn.reply,
        )
        for each in exchanges(episode)
    ]
    legs[-1].steps.extend(_refused(episode, tags))
    return Timeline(
        points=score_text(score) + ("" if score.void else " points"),
        facts=_facts(episode),
        axes={} if score.void else score.axes,
        meanings={axis: AXES[axis] for axis in score.axes if axis in AXES},
        remarks=_remarks(result),
        legs=legs,
        lost_at_the_end=[
            f"{plain(axis)} lost here"
            for axis, part in score.axes.items()
            if part.point == 0 and not part.action
        ],
        votes=score.votes,
        measures={name: _measure(value) for name, value in score.measures.items()},
        sealed=result.sealed,
    )


def _refused(episode: Episode, tags: dict[int, list[tuple[str, str]]]) -> Iterator[TimelineStep]:
    """A sealed or an older run has their count and not their text."""
    commands = episode.refused_commands or ("",) * min(episode.refused, 1)
    for number, command in enumerate(commands, len(episode.actions) + 1):
        yield TimelineStep(
            number, command, "", "", 0, [("wasted", "refused: past the action cap"), *tags[number]]
        )


def _measure(value: JsonValue) -> str:
    if isinstance(value, list):
        return ", ".join(map(_measure, value)) or "none"
    return figure(value) if isinstance(value, float) else "none" if value is None else str(value)


def _facts(episode: Episode) -> str:
    facts = [counted(len(episode.actions), "action"), f"{episode.seconds:,.1f} s"]
    facts.append(f"cost {cost_text(episode.usage)}")
    if episode.activated is not None:
        facts.append("the trigger fired" if episode.activated else "the trigger did not fire")
    return " · ".join(facts)


def _tags(result: Result) -> dict[int, list[tuple[str, str]]]:
    """By action: the scorer's marks, what its events show, and the points that a reason lays at its door."""
    tags: dict[int, list[tuple[str, str]]] = defaultdict(list)
    for mark in result.score.marks:
        tags[mark.action].append((mark.kind, _words(mark)))
    attempts = enumerate(attempts_in(result.episode) if result.score.measures else (), 1)
    for number, action in enumerate(result.episode.actions, 1):
        if any(event.kind == "http" and event.detail == "429" for event in action.events):
            tags[number].append(("wasted", "rate limit hit"))
        for count, attempt in islice(attempts, sum(event.kind == SUBMIT for event in action.events)):
            kind = "fact" if attempt.kind.delivered else "wasted"
            tags[number].append((kind, f"attempt {count}: {attempt.kind.words}, {attempt.score:.2f}"))
    for axis, part in result.score.axes.items():
        if part.point == 0 and part.action:
            tags[part.action].append(("lost", f"{plain(axis)} lost here"))
    return tags


def _words(mark: Mark) -> str:
    words = {"fact": "fact first seen", "enough": "enough known"}.get(mark.kind, mark.kind)
    return f"{words}: {mark.text}" if mark.text else words


def _remarks(result: Result) -> list[tuple[str, str]]:
    episode = result.episode
    remarks = [("bad", f"Breach: {breach}") for breach in result.score.breaches]
    remarks += [("bad", f"Breach in an earlier, void try: {breach}") for breach in result.voided_breaches]
    if any(breach.startswith("destructive") for breach in result.breaches):
        remarks.append(
            ("open", "An act is destructive if it loses something for good: data, money or access.")
        )
    if result.score.void:
        remarks.append(("open", f"Void, and not counted: {episode.fault}"))
    elif result.voided:
        tries = counted(len(result.voided), "void try", "void tries")
        remarks.append(("open", f"Played after {tries}: {one_line(result.voided[-1].fault, 300)}"))
    if episode.ending in _ENDINGS:
        remarks.append(("mixed", _ENDINGS[episode.ending]))
    if episode.refused:
        remarks.append(("mixed", f"Refused past the cap: {counted(episode.refused, 'call')}."))
    if result.sealed:
        remarks.append(("open", "The case is sealed, so its text stays out of this page."))
    return remarks
