"""The report on an audit of scored attempts."""

from collections.abc import Iterator, Sequence

from explore_micro.audits.attempts.result import AttemptRate, AttemptsAudit, ModelAudit, Scores
from explore_micro.io.text import counted, one_line
from explore_micro.report.document import Document, Facts, NextStep, Section, Table

_MOST_LISTED = 20


def attempts_document(audit: AttemptsAudit) -> Document:
    looks, attempts = (
        sum(getattr(each, name) for each in audit.models) for name in ("exploration_only", "attempts")
    )
    sections = [section for model in audit.models for section in _model(model)]
    if len(audit.models) > 1:
        tasks = sorted(audit.by_task, key=lambda task: -task.exploration_rate)
        rates = [f"{one_line(task.task, 40)} {task.exploration_rate:.0%}" for task in tasks]
        pairs = [("exploration-only by task", _listed(rates)), ("by attempt", _by_attempt(audit.by_attempt))]
        sections.append(Facts(title="All models", pairs=pairs))
    remedy = NextStep(
        "Telling the agent how many attempts are left may help. To try that on this benchmark's own tasks:",
        "explore-micro run --family E7 --seat ./my-agent.sh --intervention state-attempts",
    )
    return Document(
        title="audit of scored attempts",
        answer=f"{looks:,} of {counted(attempts, 'attempt')} went on a look alone, and submitted nothing.",
        next_steps=[remedy] if looks else [],
        notices=[f"Left out {counted(audit.void, 'void episode')}."] if audit.void else [],
        sections=sections,
    )


def _listed(items: Sequence[str]) -> str:
    more = f", and {len(items) - _MOST_LISTED} more in --json" if len(items) > _MOST_LISTED else ""
    return ", ".join(items[:_MOST_LISTED]) + more or "none"


def _by_attempt(rates: Sequence[AttemptRate]) -> str:
    return _listed([f"#{rate.attempt} {rate.exploration_rate:.0%}" for rate in rates])


def _scores(scores: Scores) -> str:
    named = {"score": scores.score, "committed": scores.committed, "floor": scores.floor}
    return ", ".join(f"{name} {figure:.2f}" for name, figure in named.items() if figure is not None)


def _model(model: ModelAudit) -> Iterator[Section]:
    share = (
        f"{model.exploration_only:,} of {counted(model.attempts, 'attempt')} ({model.exploration_rate:.1%})"
    )
    rows = {
        "exploration-only": share,
        "kinds": _listed([f"{count:,} {kind.words}" for kind, count in model.kinds.items() if count]),
        "runs": f"{model.runs:,}; {model.lost_runs:,} lost wholly to looks, "
        f"{model.unscored_runs:,} in all without predictions",
    }
    if model.mechanism:
        unheard = "" if model.has_messages else "; what the agent said is not on record"
        looks = f"{model.mechanisms[model.mechanism]:,} of {counted(model.exploration_only, 'look')}"
        rows["by attempt"] = _by_attempt(model.by_attempt)
        rows["likely mechanism"] = f"{model.mechanism} ({looks}{unheard})"
        rows["within-cell"] = _loss(model.within_cell, model.lost_within_cell, "a run without such a look")
        if model.within_cell is not None and model.unestimated_tasks:
            rows["within-cell"] += f"; none for {_listed([one_line(t, 40) for t in model.unestimated_tasks])}"
        rows["nearest neighbour"] = _loss(
            model.nearest_neighbour,
            model.lost_nearest_neighbour,
            "a task on which it explores under 5%, and other models that explore under 1%",
        )
    if model.best_of_k:
        split = model.best_of_k[-1]
        rows[f"best of {split.k}"] = (
            f"{split.best:.2f} = first attempt {split.first:.2f}, retries {split.from_retries:+.2f}, "
            f"feedback {split.from_feedback:+.2f} (on {counted(split.tasks, 'task')})"
        )
    else:
        rows["best of k"] = "telling feedback from retries takes two runs of a task, and two attempts"
    yield Facts(title=f"{one_line(model.model, 200)}: {_scores(model)}", pairs=list(rows.items()))
    tasks = sorted(model.by_task, key=lambda task: -task.exploration_rate)
    yield Table(
        note=f"--json has {len(tasks) - _MOST_LISTED} more." if len(tasks) > _MOST_LISTED else "",
        headings=["Task", "Exploration-only", "Scores"],
        rows=[
            [one_line(task.task, 40), f"{task.exploration_rate:.0%}", _scores(task)]
            for task in tasks[:_MOST_LISTED]
        ],
    )


def _loss(estimate: float | None, lost: float | None, needed: str) -> str:
    if estimate is None or lost is None:
        return f"no estimate: it takes {needed}"
    return f"{estimate:.2f} without the looks, so {abs(lost):.2f} {'lost' if lost >= 0 else 'gained'}"
