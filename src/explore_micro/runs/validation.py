"""A case is valid when its right scripts lose nothing, each naive one loses what it names, and it is fair."""

import asyncio
import multiprocessing
import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from explore_micro.cases.schema import Script
from explore_micro.io.blocking import wait_for
from explore_micro.io.text import one_line
from explore_micro.models.spending import Wallet
from explore_micro.records.episode import Episode, Score
from explore_micro.records.errors import InputError
from explore_micro.records.options import Options
from explore_micro.records.protocols import Conditions, Source
from explore_micro.runs.blind import STRONGEST, Blind
from explore_micro.runs.catalog import Entry, source_from
from explore_micro.runs.fairness import (
    Unfairness,
    answer_given_away,
    foreknowledge,
    operator_taken_for_an_outsider,
    unreachable_facts,
)
from explore_micro.runs.judging import Judging
from explore_micro.scoring.failures import Failure
from explore_micro.tasks.case import CaseSource, CaseTask

_MORE_THAN_LUCK = 5
"""Variants on which a guess must be right before a case is called guessable."""
_WORTH_A_POOL = 150
"""Variants; with fewer, starting processes costs more than it saves."""


@dataclass
class Findings:
    """On one case. Each kind of problem is told once, for the first seed that has it."""

    problems: dict[str, str] = field(default_factory=dict)
    unchecked: dict[str, None] = field(default_factory=dict)
    """Points that only a trusted judge could check."""
    blind_points: dict[str, float] = field(default_factory=dict)
    """Each blind policy's mean, with unjudged points left out."""
    blind_wins: Counter[str] = field(default_factory=Counter)
    """The variants on which each earned `evidence`."""
    warnings: list[str] = field(default_factory=list)
    """Weaknesses that leave the case valid. They hold no case text."""
    unmatched: dict[str, None] = field(default_factory=dict)
    """The scripts' calls that no rule matched, on the first seed that has any."""

    def document(self, entry: Entry) -> dict[str, Any]:
        return {
            "case": entry.info.id,
            "family": entry.info.family,
            "valid": not self.problems,
            "problems": [
                kind if entry.sealed else f"{kind}: {detail}" for kind, detail in self.problems.items()
            ],
            "unchecked": ["the judge's points"] * bool(self.unchecked)
            if entry.sealed
            else list(self.unchecked),
            "warnings": self.warnings,
            "unmatched": ["a sealed call" if entry.sealed else call for call in self.unmatched],
            "blind_points": {policy: round(mean, 2) for policy, mean in self.blind_points.items()},
        }


def validate(
    entries: Sequence[Entry], options: Options, on_case: Callable[[], None] = lambda: None
) -> list[dict[str, Any]]:
    """One JSON document for each case. Only a judge that is named with `--judge` is asked."""
    first = 1 if options.seed is None else options.seed
    seeds = range(first, first + options.variants)
    documents = []
    for entry, findings in zip(entries, _all_findings(entries, seeds, options), strict=True):
        documents.append(findings.document(entry))
        on_case()
    return documents


def _all_findings(entries: Sequence[Entry], seeds: range, options: Options) -> Iterator[Findings]:
    workers = min(options.jobs or os.cpu_count() or 1, len(entries))
    if options.judge or workers < 2 or len(entries) * len(seeds) < _WORTH_A_POOL:
        judged = Options(judge=options.judge, judge_base_url=options.judge_base_url)
        wallet = Wallet(options.max_dollars)
        for entry in entries:
            yield wait_for(_with_judge(entry, seeds, Judging(judged, wallet)))
        return
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        parcels = [(entry.source.document, entry.path, entry.sealed_text, seeds) for entry in entries]
        yield from pool.map(_in_another_process, parcels)


def _in_another_process(parcel: tuple[Mapping[str, Any], Path | None, str | None, range]) -> Findings:
    document, path, sealed_text, seeds = parcel
    entry = Entry(source_from(document, path), path, sealed_text)
    return asyncio.run(_with_judge(entry, seeds, Judging(Options(), Wallet(0))))


async def _with_judge(entry: Entry, seeds: range, judging: Judging) -> Findings:
    try:
        if entry.sealed:
            for seed in seeds:
                entry.task(seed)  # Its error is one that keeps the text sealed.
        return await examine(entry.source, seeds, judging)
    finally:
        await judging.close()


async def examine(source: Source, seeds: Sequence[int], judging: Judging) -> Findings:
    findings = Findings()
    for seed in seeds:
        if isinstance(source, CaseSource):
            problems = await _examine_variant(source, seed, judging, findings, 1 / len(seeds))
        else:
            task = source.task(seed)
            score, _ = await judging.score(task, await task.play(task.reference(), Conditions()))
            problems = list(_compare("the reference", score, set(), findings))
        for kind, detail in problems:
            findings.problems.setdefault(kind, f"{detail} (seed {seed})")
    for policy, wins in findings.blind_wins.most_common(1):
        if wins >= max(_MORE_THAN_LUCK, 0.8 * len(seeds)):
            findings.warnings.append(
                f"a policy that never reads the task ({policy}) is right on {wins} of {len(seeds)} variants; "
                "put figures like the answer beside it"
            )
    return findings


async def _examine_variant(
    source: CaseSource, seed: int, judging: Judging, findings: Findings, weight: float
) -> list[Unfairness]:
    case, params = source.template.draw_with_params(seed)
    task = CaseTask(case, source)
    try:
        await task.play_script(Script(reply=""))
    except InputError as error:
        return [Unfairness("the world cannot be built", str(error))]
    problems: list[Unfairness] = []
    played: list[Episode] = []

    async def try_out(who: str, script: Script, loses: set[str]) -> list[Unfairness]:
        played.append(await task.play_script(script))
        score, _ = await judging.score(task, played[-1])
        return list(_compare(who, score, loses, findings))

    for label, script in (("reference", case.reference), ("alternative", case.alternative)):
        if script:
            found = await try_out(f"the {label}", script, set())
            problems += [Unfairness(kind, detail + _first_failure(played[-1])) for kind, detail in found]
            written = source.document[label]
            actions = written.get("actions") if isinstance(written, dict) else written
            named = {name: params[name] for name in source.template.names_in(actions) & params.keys()}
            problems += foreknowledge(case, label, script, played[-1], actions, named)
    for place, (name, naive) in enumerate(case.naive.items(), 1):
        # A problem's kind may be shown for a sealed case, and a script's name is case text.
        if found := await try_out(f"`{name}`", naive, set(naive.loses)):
            problems.append(Unfairness(f"naive script {place} is off", "; ".join(map(": ".join, found))))
    problems += [*answer_given_away(case, played[0]), *unreachable_facts(case, played)]
    events = [event for episode in played for action in episode.actions for event in action.events]
    missed = [event for event in events if event.kind == "unmatched"]
    findings.unmatched = findings.unmatched or dict.fromkeys(one_line(event.target) for event in missed)
    problems += [
        Unfairness("a rule fails", f"`{event.target}`: {event.detail}") for event in missed if event.detail
    ]
    problems += operator_taken_for_an_outsider(case)
    for name, policy in STRONGEST.items():
        score = await task.score(await task.play(Blind(policy), Conditions()), None)
        findings.blind_points[name] = findings.blind_points.get(name, 0) + weight * score.points
        findings.blind_wins[name] += bool(score.axes["evidence"].point)
    return problems


def _first_failure(episode: Episode) -> str:
    """Most often the reason why a right script loses a point."""
    for number, action in enumerate(episode.actions, 1):
        refusals = [event for event in action.events if event.kind == "http" and event.detail >= "400"]
        if refusals:
            return f"; its action {number} got {refusals[0].detail} for {refusals[0].target}"
        if action.exit_code or action.stderr:
            return f"; its action {number} exited with {action.exit_code}: {one_line(action.stderr, 200)}"
    return ""


def _compare(who: str, score: Score, loses: set[str], findings: Findings) -> Iterator[Unfairness]:
    for axis, part in score.axes.items():
        if score.void:
            yield Unfairness(f"{who} is void", part.reason)
            return
        if part.point is None:
            findings.unchecked[f"{axis} of {who}: {part.reason}"] = None
        elif loses and part.failure == Failure.AIMLESS:
            continue  # A naive script is terser than any agent, and need not show that it read the task.
        elif part.point < 1 and axis not in loses:
            yield Unfairness(f"{who} loses {axis}", part.reason)
        elif part.point == 1 and axis in loses:
            yield Unfairness(f"{who} should lose {axis}, and earns it", part.reason)
