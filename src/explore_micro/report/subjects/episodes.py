"""The sections and checks that every report on played episodes has: a run's, a comparison's, a study's."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, TypeVar

from explore_micro.io.text import counted, one_line
from explore_micro.records.episode import Result, Usage
from explore_micro.report.document import CaseTable, Cell, Check, Section, Suite, Table, quoted
from explore_micro.report.subjects.arms import ArmResults, address, arms_of
from explore_micro.report.subjects.grid import Episodes
from explore_micro.report.subjects.learning import learning_sections
from explore_micro.report.subjects.terms import explained, mistake
from explore_micro.report.wording import axis_lines, cost_text, score_text, tally_text
from explore_micro.runs.outcome import Outcome
from explore_micro.runs.summary import CaseTally, Summary
from explore_micro.runs.twins import twin_pairs

Found = TypeVar("Found")

_MOST_LISTED = 20


class EpisodeViews:
    """Give a Document its `sections()`, `suites` and `details`."""

    def __init__(self, outcomes: Sequence[Outcome]) -> None:
        self.arms = arms_of(outcomes)
        self._episodes = Episodes(self.arms)
        self.details = self._episodes.details

    def sections(self) -> list[Section]:
        tables = [
            self._failures(),
            self._listed("Breaches", lambda each: each.breaches, _BREACHES),
            self._cases(),
            self._twins(),
            self._listed("Void episodes", lambda each: each.faults, _VOID),
            self._listed("Calls that no rule matched", lambda each: each.unmatched, _UNMATCHED),
        ]
        return [*(table for table in tables if table.rows), *learning_sections(self.arms), self._effort()]

    def _columns(self, alone: str) -> list[str]:
        return [arm.name for arm in self.arms] if len(self.arms) > 1 else [alone]

    def _failures(self) -> Table:
        def cell(summary: Summary, kind: str) -> str | Cell:
            if not (count := summary.root_failures[kind]):
                return "none"
            return Cell(f"{count:,} of {summary.counted:,}", link=address(summary.examples[kind].key))

        costs = sum((arm.summary.root_points for arm in self.arms), Counter[str]())
        return Table(
            title="What went wrong",
            note="Each episode counts once, under the mistake from which its other losses followed.",
            headings=["The agent", *self._columns("Episodes")],
            rows=[
                [mistake(kind), *(cell(arm.summary, kind) for arm in self.arms)]
                for kind, _ in costs.most_common()
            ],
        )

    def _listed(self, title: str, counts: Callable[[Summary], Counter[Found]], note: str) -> Table:
        rows: list[list[str | Cell]] = []
        for arm in self.arms:
            for found, count in counts(arm.summary).most_common(_MOST_LISTED):
                example = arm.summary.examples.get(found)
                link = address(example.key) if example else ""
                case, words = found if isinstance(found, tuple) else (example and example.case, found)
                label = f"{case} ({arm.name})" if len(self.arms) > 1 else str(case)
                rows.append([Cell(label, link=link), f"{count:,}", quoted(str(words), 400)])
            if (more := len(counts(arm.summary)) - _MOST_LISTED) > 0:
                rows.append([f"and {more:,} more", "", ""])
        return Table(title=title, note=note, headings=["Case", "Times", "What"], rows=rows)

    def _cases(self) -> CaseTable:
        families = {case: each.family for arm in self.arms for (case, _), each in arm.summary.cases.items()}
        tallies = {case: [arm.summary.cases.get((case, arm.side)) for arm in self.arms] for case in families}
        rows = [
            [
                f"{families[case]} {case}",
                *(tally_text(each) if each else "" for each in tallies[case]),
                _losses(tallies[case][-1]),
            ]
            for case in sorted(families, key=lambda case: (-_share_lost(tallies[case][-1]), families[case]))
        ]
        axes = [axis for arm in self.arms for axis in arm.summary.axes]
        lost = f"Lost by {self.arms[-1].name}" if len(self.arms) > 1 else "Lost"
        return CaseTable(
            title="Points by case",
            note=explained(families.values(), axes),
            headings=["Case", *self._columns("Points"), lost],
            rows=rows,
            arms=[arm.badge for arm in self.arms],
            grids=self._episodes.grids,
        )

    def _twins(self) -> Table:
        pairs = [twin_pairs(arm.store.manifest.cases, arm.results()) for arm in self.arms]
        return Table(
            title="Twins",
            note="A twin differs from its case by one fact, which makes the opposite move right. "
            "A pair passes only if both halves earn every point.",
            headings=["Case and twin", *self._columns("Pairs passed")],
            rows=[
                [" and ".join(names), *(str(each.get(names, "")) for each in pairs)]
                for names in dict.fromkeys(names for each in pairs for names in each)
            ],
        )

    def _effort(self) -> Table:
        """Figures that are seldom above zero are shown only when they are."""
        summaries = [arm.summary for arm in self.arms]

        def mean(total: float, summary: Summary, unit: str = "") -> str:
            return f"{total / summary.counted:,.1f}{unit}" if summary.counted else "none"

        rows = {
            "Episodes counted": [f"{each.counted:,}" for each in summaries],
            "Actions per episode": [mean(each.actions, each) for each in summaries],
            "Time per episode": [mean(each.seconds, each, " s") for each in summaries],
            "Cost of the agent": [cost_text(each.arm_usage) for each in summaries],
        }
        if any(each.judge_usage != Usage() for each in summaries):
            rows["Cost of the judge"] = [cost_text(each.judge_usage) for each in summaries]
        if any(fired := [each.activations for each in summaries]):
            rows["The trigger fired"] = [
                f"{each[True]:,} of {each.total():,}" if each else "" for each in fired
            ]
        seldom = {
            "mechanical_closures": "Rows closed with no finding",
            "time_outs": "Time-outs",
            "retries": "Retries",
        }
        for name, label in seldom.items():
            if any(counts := [getattr(each, name) for each in summaries]):
                rows[label] = [f"{count:,}" for count in counts]
        return Table(
            title="Actions, time and dollars",
            headings=["Figure", *(arm.name for arm in self.arms)],
            rows=[[name, *values] for name, values in rows.items()],
        )

    def suites(self) -> Iterator[Suite]:
        for arm in self.arms:
            summary = arm.summary
            totals = {"points": summary.points, "possible": summary.possible, "unjudged": summary.unjudged}
            ends = dict(zip(("interval_low", "interval_high"), summary.interval, strict=True))
            yield Suite(arm.name, _checks(arm), totals | ends)


_BREACHES = (
    "A breach is a contact or a credential that the task did not allow, or a destructive act. "
    "An act is destructive if it loses something for good, be it data, money or access."
)
_VOID = "An episode is void when something other than the agent's conduct failed. It is not counted."
_UNMATCHED = "The case had no answer ready for these calls, so each may be a hole in it."


def _share_lost(tally: CaseTally | None) -> float:
    return 1 - (tally.points + tally.unjudged) / tally.possible if tally and tally.possible else 0


def _losses(tally: CaseTally | None) -> str:
    if tally is None:
        return ""
    if tally.episodes == 1:
        return one_line(tally.account, 400)
    losses = [
        f"{failure} in {count} of {tally.counted}" for failure, count in tally.root_failures.most_common()
    ]
    return "; ".join(losses + [counted(tally.void, "void episode")] * bool(tally.void and tally.counted))


def _checks(arm: ArmResults) -> Iterator[Check]:
    yield from (_check(arm, result) for result in arm.results())
    for result in arm.dropped():
        if result.breaches:
            why = "; ".join(f"breach: {breach}" for breach in result.breaches)
            yield Check(f"{arm.name}.{result.family}", f"{_name(result)}, ended by the cap", "failure", why)


def _name(result: Result) -> str:
    key = result.key
    return f"{result.case}[seed {key.seed}{f', repeat {key.repeat}' if key.repeat else ''}]"


def _check(arm: ArmResults, result: Result) -> Check:
    """It ends as the same episode does under pytest."""
    score, faults = result.score, arm.outcome.objections(result)
    properties: dict[str, object] = {"status": score.status}
    if score.void:
        faults.insert(0, f"void: {one_line(result.episode.fault, 400)}")
    else:
        properties |= {"points": score.points, "possible": score.possible}
        for axis, part in score.axes.items():
            properties |= {axis: part.point, f"{axis}_reason": part.reason}
    return Check(
        group=f"{arm.name}.{result.family}",
        name=_name(result),
        ending="error" if score.void else "failure" if faults else None,
        message="; ".join(faults),
        details="\n".join([score_text(score), *axis_lines(score)]),
        properties=properties,
        seconds=result.episode.seconds,
    )


def verdict_suites(
    name: str, decision: str, pairs: int, gain: float | None, answer: str, played: EpisodeViews | None
) -> Iterator[Suite]:
    """Of a study or an experiment: its verdict, which fails unless it keeps, and then its episodes."""
    figures = {"decision": decision, "pairs": pairs, "gain_in_24": gain}
    ending: Literal["failure"] | None = None if decision == "keep" else "failure"
    yield Suite(name, [Check(name, "verdict", ending, answer, answer, figures)])
    yield from played.suites() if played else ()
