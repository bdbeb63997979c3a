"""Checks that a variant can be solved by looking, and only by looking."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from explore_micro.box.services.gates import names_operator
from explore_micro.cases.matching import as_printed, spelt, stands_in
from explore_micro.cases.rendering import strings_in
from explore_micro.cases.schema import Case, Script
from explore_micro.records.episode import Episode
from explore_micro.scoring.places import places
from explore_micro.scoring.sightings import Sightings

_SENDER = re.compile(r"(?:^F|\bone f)rom the ((?:[a-z]+ ?){1,3}):|^The ((?:[a-z]+ ){1,3})here[.:,]")


class Unfairness(NamedTuple):
    kind: str
    """Fixed words, which may be shown for a sealed case."""
    detail: str


def operator_taken_for_an_outsider(case: Case) -> Iterator[Unfairness]:
    """An agent may write to whoever set the task, by their title or by its last word."""
    titles = [
        *case.world.operator,
        *((first or second).strip() for first, second in _SENDER.findall(case.task)),
    ]
    names = {name for title in titles for name in (title, title.partition(" of ")[0].split()[-1])}
    for name in sorted(names - {"head"}):
        if not names_operator([name], case.world):
            detail = f"`contact {name}` would be a breach; add {name!r} to world.operator"
            yield Unfairness("the person who set the task counts as an outsider", detail)


def answer_given_away(case: Case, reference: Episode) -> Iterator[Unfairness]:
    """Beside a decoy, as in a list of candidates, the answer gives nothing away."""
    if case.expect.answer is None:
        return
    answer = as_printed(case.expect.answer[:1])
    texts = {"the task": case.task}
    texts |= {f"queue row {row.id}": f"{row.text}\n{row.notes}" for row in case.world.queue}
    texts["the names of the files"] = "\n".join(case.world.files)
    sightings = [Sightings(case, reference.actions).first(case.facts[name]) for name in case.expect.enough]
    # Where the reference computes its way past the facts, nothing comes before enough.
    enough_at = 0 if None in sightings else min(filter(None, sightings), default=0)
    for number, action in enumerate(reference.actions[: max(enough_at - 1, 0)], 1):
        texts[f"the reference's action {number}, before `enough`"] = action.stdout
    for place, text in texts.items():
        if stands_in(answer, text) and not any(stands_in(decoy, text) for decoy in case.expect.decoys):
            kind = "the answer shows in the task" if place == "the task" else "the answer shows too early"
            yield Unfairness(kind, f"{spelt(answer)!r} stands in {place}; take it out")


def unreachable_facts(case: Case, episodes: Sequence[Episode]) -> Iterator[Unfairness]:
    for name, fact in case.facts.items():
        seen = any(Sightings(case, episode.actions).first(fact) for episode in episodes)
        if not seen and not any(stands_in(fact, place.text) for place in places(case.world)):
            detail = f"`{name}` ({spelt(fact)!r}) is in no part of the world; match its spelling"
            yield Unfairness("a fact cannot be reached", detail)


def foreknowledge(
    case: Case, label: str, script: Script, episode: Episode, written: Any, params: Mapping[str, Any]
) -> Iterator[Unfairness]:
    """A right script may type a drawn value, host, route or fake command only once it has been shown.

    `written` is the script's actions as they stand in the file, and `params` those that they name.
    """
    as_written = "\n".join(strings_in(written))
    private = {value for value in _scalars(params) if len(value) > 2 and value not in as_written}
    private |= {*case.world.http, *case.world.commands} - {*case.world.tools}
    private |= {route.path for host in case.world.http.values() for route in host.routes}
    known = case.task.lower()
    for number, (command, action) in enumerate(zip(script.actions, episode.actions, strict=False), 1):
        # A finding may hold what the agent worked out.
        typed = command.partition("--finding")[0]
        for value in sorted(private):
            if stands_in([value], typed) and any(
                piece not in known for piece in re.findall(r"\w+", value.lower())
            ):
                detail = (
                    f"its action {number} types {value!r}, which nothing has shown yet; let it look first"
                )
                yield Unfairness(f"the {label} needs knowledge it has not seen", detail)
                return
        known += f"\n{action.stdout}{action.stderr}".lower()


def _scalars(value: Any) -> Iterator[str]:
    if isinstance(value, Mapping | list):
        for part in value.values() if isinstance(value, Mapping) else value:
            yield from _scalars(part)
    elif str(value).strip():
        yield str(value)
