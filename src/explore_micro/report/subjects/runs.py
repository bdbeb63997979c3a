"""The report on one run, or on several side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any

from explore_micro.experiments.blinding import is_experiment
from explore_micro.io.text import counted, one_line, prose
from explore_micro.records.episode import Result
from explore_micro.records.options import Options
from explore_micro.report.formats import markdown
from explore_micro.report.formats.junit import Check, Suite
from explore_micro.report.subjects.arms import Arm, arms_of
from explore_micro.report.terminal import axis_lines, cost_text, score_text, summary_text, tally_text
from explore_micro.report.wording import capitalised, share_text, signed, span
from explore_micro.runs.comparison import Comparison, compare
from explore_micro.runs.outcome import Outcome, misses_bar
from explore_micro.runs.store import RunStore
from explore_micro.stats.pairs import points_of_24

_PLAYERS = {"seat": "The seat", "bare": "The bare model", "reference": "The reference"}


class Runs:
    def __init__(self, stores: Sequence[RunStore], min_points: float | None = None) -> None:
        self.stores, self._min_points = stores, min_points

    @cached_property
    def outcomes(self) -> list[Outcome]:
        return [Outcome(store, Options(min_points=self._min_points)) for store in self.stores]

    @cached_property
    def arms(self) -> list[Arm]:
        return arms_of(self.stores)

    @cached_property
    def changes(self) -> list[tuple[Arm, Comparison]]:
        """Each later arm against the first. An experiment's arms are compared by its own rule alone."""
        first = self.arms[0]
        return [
            (arm, compare(arm.store, first.store))
            for arm in self.arms[1:]
            if not is_experiment(arm.store) and not is_experiment(first.store)
        ]

    @property
    def _is_one_pairing(self) -> bool:
        return len(self.arms) == 2 and any(comparison.pairs for _, comparison in self.changes)

    def answer(self) -> str:
        if len(self.arms) == 1:
            return self._answer_for_one(self.arms[0])
        if self._is_one_pairing:
            (first, second), comparison = self.arms, self.changes[0][1]
            return (
                f"{second.name} scored {share_text(second.summary)} and {first.name} "
                f"{share_text(first.summary)}: {_change(comparison)}."
            )
        scores = [
            f"{arm.name} scored {share_text(arm.summary)}"
            if arm.summary.possible
            else f"{arm.name} has no score"
            for arm in self.arms
        ]
        ends = [arm.summary.interval for arm in self.arms if arm.summary.possible]
        overlap = len(ends) > 1 and max(low for low, _ in ends) <= min(high for _, high in ends)
        doubt = "; their 95% intervals overlap" if overlap else ""
        return f"{', '.join(scores[:-1])} and {scores[-1]}{doubt}."

    @staticmethod
    def _answer_for_one(arm: Arm) -> str:
        summary, change = arm.summary, arm.info.intervention
        who = _PLAYERS.get(arm.info.arm.kind, arm.name) + (f" with {change.name}" if change else "")
        if not summary.possible:
            return (
                f"{who} has no score: {'every episode was void' if summary.void else 'nothing was played'}."
            )
        if summary.box_unused:
            return f"{who} never used the box, so its {arm.points} points more likely measure the wiring."
        return f"{who} scored {arm.points} ({arm.certainty}); {arm.worst()}."

    def comparisons(self) -> list[str]:
        first = self.arms[0].name
        return [
            f"{arm.name} against {first}: {_change(comparison)}."
            if comparison.pairs
            else f"{arm.name} and {first} scored no variant in common, so they cannot be paired; "
            "`run --against` replays a run's variants."
            for arm, comparison in self.changes
        ]

    def _further_comparisons(self) -> list[str]:
        """Those that the answer does not give."""
        return [] if self._is_one_pairing else self.comparisons()

    def notices(self) -> list[str]:
        """What a reader must know before trusting the answer."""
        notices = [
            f"{arm.name}: {notice}" if len(self.arms) > 1 else capitalised(notice)
            for arm in self.arms
            for notice in _notices(arm)
        ]
        if len({frozenset(case.hash for case in store.manifest.cases) for store in self.stores}) > 1:
            notices.append("The runs differ in their cases, so their totals are not of the same tasks.")
        for name in ("scorer", "judge", "prompt", "time_limit"):
            if len({getattr(store.manifest, name) for store in self.stores}) > 1:
                notices.append(f"The runs differ in their {name.replace('_', ' ')}, which can move a score.")
        return notices

    def text(self) -> str:
        return "\n\n".join([*map(summary_text, self.outcomes), "\n".join(self.comparisons())]).rstrip()

    def document(self) -> dict[str, Any]:
        return {
            "runs": [outcome.document() for outcome in self.outcomes],
            "changes": [
                {"run": str(arm.store.folder), "against": str(found.run), "pairs": found.pairs}
                | asdict(found.change)
                for arm, found in self.changes
            ],
        }

    def page(self) -> str:
        from explore_micro.report.run_page import run_page

        return run_page(self.arms, self.answer(), self.notices(), self._further_comparisons())

    def markdown(self) -> str:
        cases = {case: each.family for arm in self.arms for (case, _), each in arm.summary.cases.items()}
        last = self.arms[-1]

        def row(case: str) -> list[str]:
            tallies = [arm.summary.cases.get((case, arm.side)) for arm in self.arms]
            losses = tallies[-1].losses.most_common(2) if tallies[-1] else []
            return [
                f"{cases[case]} {case}",
                *(tally_text(tally) if tally else "" for tally in tallies),
                "; ".join(f"{axis}: {failure} ({count})" for (axis, failure), count in losses),
            ]

        def share_lost(case: str) -> float:
            tally = last.summary.cases.get((case, last.side))
            return 1 - (tally.points + tally.unjudged) / tally.possible if tally and tally.possible else 0

        worst_first = sorted(cases, key=share_lost, reverse=True)
        headings = ["Case", *(arm.name for arm in self.arms), f"Most often lost by {last.name}"]
        remarks = [*self.notices(), *self._further_comparisons()]
        breaches = [
            f"Breach by {prose(arm.name)} in {prose(case)}: {markdown.literal(breach)}"
            for arm in self.arms
            for case, breach in arm.summary.breaches
        ]
        return markdown.paragraphs(
            "explore-micro",
            self.answer(),
            [
                markdown.bullets([*map(prose, remarks), *breaches]),
                markdown.table(headings, [row(case) for case in worst_first]) if cases else "",
                markdown.bullets([_effort(arm) for arm in self.arms]),
            ],
        )

    def suites(self) -> Iterator[Suite]:
        for arm in self.arms:
            summary = arm.summary
            totals = {"points": summary.points, "possible": summary.possible, "unjudged": summary.unjudged}
            ends = dict(zip(("interval_low", "interval_high"), summary.interval, strict=True))
            yield Suite(arm.name, self._checks(arm), totals | ends)

    def _checks(self, arm: Arm) -> Iterator[Check]:
        yield from (self._check(arm, result) for result in arm.results())
        if arm.summary.box_unused:
            yield Check(arm.name, "the box was used", "failure", "no episode used the box")

    def _check(self, arm: Arm, result: Result) -> Check:
        """It ends as the same episode does under pytest."""
        score, key = result.score, result.key
        faults = [f"breach: {breach}" for breach in result.breaches]
        if misses_bar(result, self._min_points):
            faults.append(f"{score_text(score)} is below --min-points {self._min_points:g}")
        if score.void:
            faults.insert(0, f"void: {one_line(result.episode.fault, 400)}")
        properties: dict[str, object] = {"status": score.status}
        if not score.void:
            properties |= {"points": score.points, "possible": score.possible}
            for axis, part in score.axes.items():
                properties |= {axis: part.point, f"{axis}_reason": part.reason}
        return Check(
            group=f"{arm.name}.{result.family}",
            name=f"{result.case}[seed {key.seed}{f', repeat {key.repeat}' if key.repeat else ''}]",
            ending="error" if score.void else "failure" if faults else None,
            message="; ".join(faults),
            details="\n".join([score_text(score), *axis_lines(score)]),
            properties=properties,
            seconds=result.episode.seconds,
        )


def _change(comparison: Comparison) -> str:
    change = comparison.change
    mean, low, high = map(points_of_24, (change.mean, *change.interval))
    cases = f" in {', '.join(change.regressed_cases)}" if change.regressed_cases else ""
    text = (
        f"a change of {signed(mean)} points in 24 over {counted(comparison.pairs, 'pair')} "
        f"(95% interval {span((low, high))})"
    )
    if change.regressed:
        return f"{text}, with a regression that the data show{cases}"
    return f"{text}, which is too little to show a regression" if mean < 0 else text


def _notices(arm: Arm) -> Iterator[str]:
    summary, manifest = arm.summary, arm.store.manifest
    planned = len(manifest.cases) * manifest.variants * manifest.repeats
    if not is_experiment(arm.store) and summary.episodes < planned:
        yield f"only {summary.episodes:,} of {planned:,} episodes were played; the same --out resumes it."
    if summary.box_unused:
        yield "no episode used the box; `explore-micro check` tests the wiring."
    if summary.breaches:
        yield f"it made {counted(summary.breaches.total(), 'breach', 'breaches')}."
    if summary.void:
        yield f"{counted(summary.void, 'episode is', 'episodes are')} void, and not counted."
    if summary.unjudged:
        waiting = counted(summary.unjudged, "point awaits", "points await")
        remedy = "; `explore-micro rescore RUN --judge PROVIDER/NAME` asks one"
        yield f"{waiting} a trusted judge{'' if is_experiment(arm.store) else remedy}."
    if manifest.self_judged:
        yield "the model judged itself."


def _effort(arm: Arm) -> str:
    summary, manifest = arm.summary, arm.store.manifest
    figures = (
        f"{counted(summary.episodes, 'episode')}, {counted(summary.actions, 'action')}, "
        f"{summary.seconds:,.1f} s, cost {cost_text(summary.usage)}; "
        f"judge {manifest.judge or 'none'}; seed {manifest.seed}"
    )
    player = markdown.literal(arm.info.arm.player or arm.info.arm.kind)
    return f"{prose(arm.name)} is {player}: {prose(figures)}"
