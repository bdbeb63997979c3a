"""The report on a study: the verdict, what it covers, and what to run next."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from explore_micro.experiments.attempts import ATTEMPTS
from explore_micro.experiments.study import budget
from explore_micro.experiments.study.record import StudyRecord, StudyRow
from explore_micro.io.text import counted
from explore_micro.report.document import (
    Cell,
    Code,
    Document,
    Facts,
    IntervalChart,
    NextStep,
    PlottedInterval,
    Section,
    Table,
    command_line,
    quoted,
)
from explore_micro.report.formats.terminal import terminal
from explore_micro.report.subjects.episodes import EpisodeViews, verdict_suites
from explore_micro.report.subjects.runs import notices
from explore_micro.report.subjects.terms import mistake
from explore_micro.report.subjects.unfinished import pause_text
from explore_micro.report.wording import cost_text, figure, listed, percent, signed, span
from explore_micro.runs.outcome import Outcome
from explore_micro.runs.store import RunStore
from explore_micro.stats.adaptive import Why
from explore_micro.stats.pairs import points_of_24

_MOST_NAMED = 4
_REASONS: dict[Why, str] = {
    "gain": "it helps where the agent is weak",
    "saving": "it takes {saved}, and loses no more than {margin}",
    "harm": "the agent loses {too_much} with it",
    "harm elsewhere": "with it the agent loses points again and again on {cases}",
    "breaches": "with it the agent makes more breaches than the plan allows",
    "futile": "it wins back too few of the lost points to be worth more episodes",
    "no saving": "it takes {saved}, short of the saving that the plan asks for",
    "no weak spot": "no weak spot was found in {covered}, so no change was tested",
    "no intervention": "the agent has a weak spot, but {no_change}",
    "scouting": "the study stopped while scouting, after {covered}",
    "unwired": "the agent never used the box, so nothing was put to a test",
    "faults": "too many episodes got no score",
    "crashes": "with it the agent crashed {crashes}",
    "unproved": "{pairs} did not show {claim}",
    "unguarded": "it helps, but too few other cases were checked for harm",
    "doubt": "it helps, but may do harm on {cases}",
}


@dataclass(frozen=True)
class StudyReport:
    """`study(...)` returns this."""

    record: StudyRecord
    store: RunStore | None = None
    """With the run, a page shows its episodes."""

    def __getattr__(self, name: str) -> Any:
        """The record's fields, such as `decision`, `gain` and `weak_cases`."""
        if name not in StudyRecord.model_fields:
            raise AttributeError(name)
        return getattr(self.record, name)

    def __str__(self) -> str:
        return terminal(self.document())

    def data(self) -> dict[str, Any]:
        """What `study --json` prints."""
        record, step = self.record, next(self._next_steps())
        told = {"reason": self._answer(), "covers": self._covers(), "next": step.command or step.advice}
        return {"decision": record.decision, **told, **record.model_dump(mode="json")}

    def document(self) -> Document:
        record, answer = self.record, self._answer()
        played = EpisodeViews([Outcome(self.store)]) if self.store else None
        episodes = [replace(each, page_only=True) for each in played.sections()] if played else []
        name = record.experiment_id
        return Document(
            title=f"study {name}",
            answer=answer,
            lead=list(self._lead()),
            next_steps=list(self._next_steps()),
            notices=[*self._notices(), *(notices(played.arms) if played else ())],
            sections=[*self._card(), self._facts(), *self._pairs(), *episodes],
            suites=lambda: verdict_suites(name, record.decision, record.pairs, record.gain, answer, played),
            details=played.details if played else tuple,
        )

    def _answer(self) -> str:
        record, change, saving = self.record, self.record.intervention, self.record.saving
        sightings = record.scouting.sightings if record.scouting else ()
        margin = f"{figure(round(points_of_24(record.keep.margin), 1))} points in 24" if record.keep else ""
        nothing_yet = record.why == "scouting" and sightings and not record.weak_cases
        reason = _REASONS["no weak spot" if nothing_yet else record.why].format(
            saved=saving
            and f"{abs(saving.share):.0%} {'more' if saving.share < 0 else 'fewer'} {saving.measure}",
            margin=margin,
            too_much=f"more than {margin}" if saving else "points",
            cases=_some(record.in_question) or "other cases",
            covered=f"{len({each.case for each in sightings})} of {counted(record.cases, 'case')}",
            no_change=f"{change} does not fire there" if change else "no known intervention addresses it",
            crashes=counted(record.crashes, "time"),
            pairs=counted(record.pairs, "pair"),
            claim="both the saving and equal care" if saving else "a gain",
        )
        verdict = {"keep": f"Keep {change}", "reject": f"Reject {change}"}.get(record.decision)
        verdict = verdict or (f"Inconclusive on {change}" if record.traces else "Inconclusive")
        return f"{verdict}: {reason}. {self._what_remains()}".strip()

    def _what_remains(self) -> str:
        record, before, after = self.record, self.record.baseline, self.record.treated
        if not (record.pairs and record.failure and before and after):
            return ""
        counts = f"{after.failed} of {counted(record.pairs, 'episode')} ({before.failed} without it)"
        others = after.lost_points - after.failed
        rest = f", and loses other points in {others}{' more' * bool(after.failed)}" * (others > 0)
        return (
            f"With it, the agent {'still ' * bool(after.failed)}{mistake(record.failure)} in {counts}{rest}."
        )

    def _lead(self) -> Iterator[str]:
        record, example = self.record, self.record.example
        if record.gain is not None and record.interval and record.alpha:
            yield (
                f"The gain is {signed(record.gain)} points in 24 ({1 - 2 * record.alpha:.0%} interval "
                f"{span(record.interval)}), which is {signed(record.gain / 6)} of an episode's four. "
                f"It comes from {counted(record.pairs, 'pair')} of episodes, with the change and without."
            )
            if record.decision == "keep":
                wrong = "a change that loses more" if record.saving else "a useless change"
                yield f"This test keeps {wrong} at most 1 time in {1 / record.alpha:.0f}."
        if example and record.failure and not record.saving:
            yield f"The agent is weak on {_some(record.weak_cases)}: it {mistake(record.failure)}."
            yield f"For example, on {example.case}, seed {example.seed}: {quoted(example.reason)}."
        yield from filter(None, [self._covers(), self._guard()])

    def _covers(self) -> str:
        record, tested = self.record, self.record.tested_cases
        if not tested:
            return ""
        same = record.unvaried_cases
        varied = [case for case in tested if case not in same]
        parts = [f"fresh variants of {_some(varied)}"] * bool(varied)
        parts += [f"replays of {_some(same)}, with nothing varied"] * bool(same)
        return f"The verdict covers {' and '.join(parts)}, not all tasks."

    def _guard(self) -> str:
        record, guard = self.record, self.record.guard
        if not record.pairs or record.saving or (record.decision != "keep" and not guard.cases):
            return ""
        if not guard.cases:
            return "No other case was checked, so harm elsewhere is not ruled out."
        twins = f" ({counted(len(guard.twins), 'twin')})" * bool(guard.twins)
        checked = f"On {counted(len(guard.cases), 'other case')}{twins} it lost "
        lost = f"points on {_some(guard.losing)}" if guard.losing else "nothing"
        if guard.losing and record.decision == "keep":
            lost += ", too few to count as harm"
        share = percent(guard.losing_share_up_to)
        return f"{checked}{lost}. That is a sample, so harm on up to {share} of such cases is not ruled out."

    def _notices(self) -> Iterator[str]:
        record = self.record
        if record.paused:
            yield (
                f"The study stopped early: {pause_text(record.paused, record.caps)}. "
                "The verdict holds for what was played."
            )
        if record.tuned_on:
            yield (
                f"The change had met {_some(record.tuned_on)} before, "
                "so its gain may not carry over to new cases."
            )
        if earlier := record.earlier_attempts:
            tries = _some([f"{each.experiment_id} ({each.decision})" for each in earlier])
            yield (
                f"This change was tested before, in {tries}. "
                "Each further try is another chance of a false keep."
            )
        if record.undecided_points and not (record.judge or self.store):
            yield (
                f"With no judge, {counted(record.undecided_points, 'point')} went undecided. "
                "None counts as a gain."
            )
        if record.unscored:
            yield (
                f"{counted(record.unscored, 'episode')} got no score, "
                f"the last because of {quoted(record.fault)}."
            )
        if record.activation is not None and record.activation < 1:
            yield f"The trigger fired in {percent(record.activation)} of the episodes with the change."

    def _next_steps(self) -> Iterator[NextStep]:
        record = self.record
        if record.decision == "keep":
            yield self._go_live()
        if record.why in ("unwired", "faults") or (record.paused and record.paused.cause == "faults"):
            yield NextStep("Test the wiring, with the same options for the agent:", "explore-micro check")
        if record.paused:
            advice = "To check more cases for harm:" if record.decision == "keep" else "To go on:"
            yield NextStep(advice, self._go_on())
        elif record.why == "no weak spot":
            yield NextStep(
                "Turn a failure of your own into a case, and study that:", "explore-micro capture --help"
            )
        elif record.why == "no intervention":
            addresses = f"`addresses: [{record.failure}]`"
            yield NextStep(f"Write a change in `interventions/NAME.yaml` with {addresses}, and study again.")
        elif record.decision != "keep" and record.traces:
            advice = "Read the episodes, revise the change, and study again:"
            yield NextStep(advice, command_line("report", record.run, "--out", "study.html"))

    def _go_live(self) -> NextStep:
        record = self.record
        if not record.is_card:
            return NextStep("A verdict installs nothing. Make the change in your agent, behind a switch.")
        agent = "pi" if record.player.partition(" ")[0] == "pi" else "claude"
        return NextStep(
            f"A verdict installs nothing. Put the card in your agent's instructions or, for {agent}:",
            command_line("card", "install", agent, "--intervention", record.source)
            + " && explore-micro card on",
        )

    def _go_on(self) -> str:
        """With twice the budget, if it was the budget that ran out."""
        record, caps = self.record, self.record.caps
        usual = (budget.DEFAULT_EPISODES, budget.DEFAULT_DOLLARS, budget.DEFAULT_MINUTES)
        words = ["study", "--out", record.run] if record.scouting else ["prereg", "run", self._plan]
        for (name, cap), default in zip(caps.model_dump().items(), usual, strict=True):
            flag = name.replace("_", "-")
            if cap is not None and record.paused and record.paused.cause == flag:
                cap = max(2 * cap, default)
            if cap is not None and not (record.scouting and math.isclose(cap, default)):
                words += [f"--{flag}", f"{cap:g}"]
        sealed = record.traces is not None and record.traces.sealed
        return command_line(*words, *["--key", "FILE"] * sealed)

    @property
    def _plan(self) -> str:
        return str(Path(ATTEMPTS.parent, self.record.traces.plan)) if self.record.traces else ""

    def _card(self) -> Iterator[Code]:
        for side in self.store.manifest.sides.values() if self.store else ():
            if side.intervention and side.intervention.card:
                yield Code(title="What the card says", text=side.intervention.card.text, page_only=True)

    def _facts(self) -> Facts:
        record, scouting = self.record, self.record.scouting
        forms = {"actions": "{:,.1f}", "tokens": "{:,.0f}", "dollars": "${:,.4f}"}
        changes = [
            f"{name} from {forms[name].format(before)} to {forms[name].format(after)}"
            for name, (before, after) in record.per_episode.items()
            if before or after
        ]
        scouted = f" ({scouting.spent.episodes} scouting)" if scouting and scouting.spent.episodes else ""
        time = f"{record.seconds / 60:.0f} min" if record.seconds > 120 else f"{record.seconds:.0f} s"
        cost = (
            f"{counted(record.episodes_played, 'episode')}{scouted}, {time}, cost {cost_text(record.usage)}"
        )
        verify = f"; `explore-micro prereg verify {self._plan}` checks it" if record.traces else ""
        return Facts(
            title="What it took",
            note="Scouting looks for weak cases. A twin is a case in which the opposite habit is right.",
            pairs=[
                ("Agent", quoted(record.player)),
                ("Per episode", "; ".join(changes)),
                ("Spent", cost),
                ("Scouted from", (scouting and scouting.earlier_run) or ""),
                ("Record", f"{record.run}{verify}"),
            ],
        )

    def _pairs(self) -> Iterator[Section]:
        record = self.record
        if record.gain is not None and record.interval and record.keep:
            yield IntervalChart(
                title="The gain against the least that is worth keeping",
                rows=[PlottedInterval("Tested cases", record.gain, record.interval)],
                unit="gain, in points of 24",
                bar=points_of_24(-record.keep.margin if record.saving else record.keep.bar),
            )
        if record.rows:
            yield Table(
                title="The pairs, in the order drawn",
                note="In the guard, the agent plays without the change only if it lost a point with it. "
                "A point that awaits a judge is left out.",
                headings=["Step", "Case", "Without", "With"],
                rows=list(map(_row, record.rows)),
                page_only=True,
            )


def _row(row: StudyRow) -> list[str | Cell]:
    before, after = ("none" if points is None else figure(points) for points in (row.baseline, row.treated))
    change = 0 if row.baseline is None or row.treated is None else row.treated - row.baseline
    return [row.stage, row.case, before, Cell(after, "good" if change > 0 else "bad" if change else "")]


def _some(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return listed([*names[:_MOST_NAMED], f"{more} more"] if more > 1 else names)
