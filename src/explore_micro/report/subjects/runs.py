"""The report on one run: what the agent does wrong, and what to do about it."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress

from explore_micro.experiments.blinding import is_experiment
from explore_micro.io.text import counted, one_line
from explore_micro.records.errors import InputError
from explore_micro.records.options import spelt
from explore_micro.report.document import Document, Facts, NextStep, command_line, quoted
from explore_micro.report.subjects.arms import ArmResults
from explore_micro.report.subjects.changes import change_answer, change_details
from explore_micro.report.subjects.episodes import EpisodeViews
from explore_micro.report.subjects.terms import PLAYERS, mistake
from explore_micro.report.wording import figure, percent, sentence, share_text, span
from explore_micro.runs.intervention import intervention_files, load_intervention
from explore_micro.runs.outcome import Outcome

_WHO = {"seat": "The agent", "bare": "The model", "reference": "The reference"}


def run_document(outcome: Outcome) -> Document:
    played = EpisodeViews([outcome])
    arm = played.arms[-1]
    answer, *lead = _findings(arm)
    if comparison := outcome.comparison:
        lead = [*change_details(comparison), answer, *lead]
        answer = change_answer(comparison, "This run", str(comparison.run))
    if outcome.crashes:
        crashed = f"crashed {counted(outcome.crashes, 'time')} after acting"
        hidden = ", and the score counts only the attempts that did not" if outcome.possible else ""
        answer = f"The agent {crashed}{hidden}. {answer}"
    return Document(
        title=str(outcome.folder),
        answer=answer,
        lead=lead,
        next_steps=list(next_steps(arm)),
        failures=outcome.failures,
        notices=notices([arm]),
        sections=[*played.sections(), about(arm, "This run")],
        suites=played.suites,
        details=played.details,
    )


def _findings(arm: ArmResults) -> Iterator[str]:
    """The answer, and the sentences that follow it."""
    summary, change = arm.summary, arm.info.intervention
    who = _WHO.get(arm.info.arm.kind, arm.name) + (f" with {change.name}" if change else "")
    if not summary.possible:
        yield f"{who} has no score: {_why_unscored(arm)}."
        return
    most = f" to {figure(summary.points + summary.unjudged)}" if summary.unjudged else ""
    points = f"{figure(summary.points)}{most} of {summary.possible:,} points"
    if summary.box_unused:
        yield f"{who} never used the box, so its {points} more likely measure the wiring."
        return
    scored = f"scored {points} ({share_text(summary)})"
    if worst := costliest_failure(arm):
        often = f"{summary.root_failures[worst]:,} of {counted(summary.counted, 'episode')}"
        yield f"{who} {scored}. Its costliest mistake, in {often}, is that it {mistake(worst)}."
        if (example := summary.examples[worst]).reason not in ("", worst):
            yield sentence(f"in {example.case}, for example, {one_line(example.reason, 400)}")
    else:
        flawless = summary.points + summary.unjudged == summary.possible
        decided = " that is decided" if summary.unjudged else ""
        yield f"{who} {scored}{f', and lost none{decided}' if flawless else ''}."
    yield f"On other cases like these, expect a score of {span(summary.interval, percent)} (a 95% interval)."


def _why_unscored(arm: ArmResults) -> str:
    if arm.summary.void:
        return "every episode was void"
    if dropped := arm.outcome.dropped:
        return f"the spending cap ended {counted(dropped, 'episode')}, and none finished"
    return "it stopped before its first episode" if arm.outcome.stopped else "nothing was played"


def costliest_failure(arm: ArmResults) -> str | None:
    return next((kind for kind, _ in arm.summary.root_points.most_common(1)), None)


def next_steps(arm: ArmResults) -> Iterator[NextStep]:
    summary, run = arm.summary, str(arm.store.folder)
    agent = _arguments(arm)
    if summary.box_unused or (summary.void and not summary.possible):
        wiring = agent[_first_option(agent) :]
        yield NextStep("Find out why the agent cannot play:", command_line("check", *wiring))
    elif not summary.possible:
        if arm.outcome.dropped and not is_experiment(arm.store):
            advice = "To go on, repeat your command with a higher cap and the same folder:"
            cap = str(math.ceil(3 * arm.store.spent))
            yield NextStep(advice, command_line("run", *_same_run(arm), "--max-dollars", cap, "--out", run))
    elif arm.outcome.crashes:
        advice = "Mend the crash, or have the seat report `cut_off` at its own limit. This logs each attempt:"
        yield NextStep(advice, command_line("run", *_same_run(arm), "--verbose"))
    elif arm.info.arm.kind == "reference":
        yield NextStep("Play your own agent on the same cases:", "explore-micro run --seat ./my-agent.sh")
    elif change := arm.info.intervention:
        advice = (
            f"One run cannot show that {change.name} helps. A study tests it against the agent without it:"
        )
        yield NextStep(advice, command_line("study", *agent, "--intervention", change.name))
    elif (worst := costliest_failure(arm)) is None:
        advice = "A study looks for weak spots among the harder cases, and stops if it finds none:"
        yield NextStep(advice, command_line("study", *agent[_first_option(agent) :]))
    elif remedy := _remedy(worst):
        advice = f"A ready-made change, {remedy}, aims at that mistake. A study tests whether it helps:"
        yield NextStep(advice, command_line("study", *agent, "--intervention", remedy))
    else:
        advice = "A study finds the agent's weak spots, picks a change that aims at them, and tests it:"
        yield NextStep(advice, command_line("study", *agent))
    if summary.unjudged and not is_experiment(arm.store):
        rescore = command_line("rescore", run, "--judge", "PROVIDER/NAME")
        yield NextStep("Have a model decide the points that a script cannot:", rescore)


def _arguments(arm: ArmResults) -> Sequence[str]:
    """The case paths and options that name this agent again. An older run stored only the player."""
    player = arm.info.arm
    return arm.store.manifest.arguments or ("--model" if player.kind == "bare" else "--seat", player.player)


def _same_run(arm: ArmResults) -> Iterator[str]:
    manifest = arm.store.manifest
    yield from _arguments(arm)
    chosen = manifest.selection.model_dump(exclude={"paths"}) if manifest.selection else {}
    for name, values in chosen.items():
        for value in values:
            yield from (spelt(name), value)
    for name in ("variants", "repeats"):
        if (count := getattr(manifest, name)) > 1:
            yield from (spelt(name), str(count))
    if change := arm.info.intervention:
        yield from ("--intervention", change.name)
    yield from ("--seed", str(manifest.seed))


def _first_option(words: Sequence[str]) -> int:
    return next((at for at, word in enumerate(words) if word.startswith("--")), len(words))


def _remedy(failure: str) -> str | None:
    """A file that does not load is passed over: `run --intervention` says what is wrong with it."""
    for name in intervention_files():
        with suppress(InputError):
            if failure in load_intervention(name).addresses:
                return name
    return None


def notices(arms: Sequence[ArmResults]) -> list[str]:
    """What a reader must know before trusting the figures."""
    found = []
    for outcome in {id(arm.outcome): arm.outcome for arm in arms}.values():
        several = any(arm.outcome is not outcome for arm in arms)
        found += [f"{outcome.folder}: {each}" if several else each for each in _notices(outcome)]
    return found


def _notices(outcome: Outcome) -> Iterator[str]:
    summary = outcome.summary
    yield from outcome.notices
    if summary.unjudged:
        why = "; ".join(one_line(doubt, 200) for doubt, _ in summary.doubts.most_common(3))
        waiting = counted(summary.unjudged, "point awaits", "points await")
        yield f"{waiting} a trusted judge, so the score is a range ({why})."
    if outcome.store.manifest.self_judged:
        yield "The model judged itself."


def about(arm: ArmResults, title: str) -> Facts:
    manifest, player = arm.store.manifest, arm.info.arm
    return Facts(
        title=title,
        note=PLAYERS.get(player.kind, ""),
        pairs=[
            (
                {"seat": "Seat", "bare": "Model"}.get(player.kind, "Player"),
                quoted(player.player or player.kind, 400),
            ),
            ("It plays with", " ".join(map(sentence, player.notes))),
            ("Kept from the cases by", ", ".join(player.protections)),
            ("Judge", quoted(manifest.judge, 400) if manifest.judge else "none"),
            ("Cases", f"{len(manifest.cases):,}, from seed {manifest.seed}, on {manifest.started.date()}"),
            ("Stored in", quoted(str(arm.store.folder), 4000)),
        ],
    )
