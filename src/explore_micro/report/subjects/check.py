"""What `explore-micro check` found."""

from typing import Any

from explore_micro.report.document import Document
from explore_micro.report.wording import cost_text
from explore_micro.runs.outcome import episode_document
from explore_micro.runs.wiring import Checked


def check_data(checked: Checked) -> dict[str, Any]:
    wiring, calibration = checked.wiring, checked.calibration
    return {
        "ok": checked.passed,
        "wiring": wiring
        and {
            "player": wiring.player,
            "problem": wiring.problem or None,
            "notes": list(wiring.notes),
            "episode": episode_document(wiring.result),
        },
        "judge": calibration and calibration.model_dump() | {"usage": checked.judge_usage.model_dump()},
    }


def check_document(checked: Checked) -> Document:
    wiring, calibration = checked.wiring, checked.calibration
    lines, failures = [], []
    if wiring and wiring.problem:
        failures.append(f"{wiring.player}: {wiring.problem}")
    elif wiring:
        cost = f"{wiring.result.episode.seconds:.1f} s, cost {cost_text(wiring.result.arm_usage)}"
        lines.append(f"{wiring.player}: ok: it used the box and replied ({cost})")
    if calibration:
        counts = (
            f"{calibration.right} right, {calibration.wrong} wrong and {calibration.undecided} undecided, "
            f"of {calibration.total} model-labelled items (cost {cost_text(checked.judge_usage)})"
        )
        if calibration.good_enough:
            lines.append(f"judge {calibration.judge}: ok: {counts}")
        else:
            failures.append(f"judge {calibration.judge}: {counts}")
        lines += [
            f"  {kind}: {marks.right} of {marks.total} right"
            for kind, marks in calibration.by_kind.items()
            if marks.right < marks.total
        ]
    else:
        lines.append("judge: none, so the points that need one stay unjudged; name one with --judge")
    return Document(
        title="check",
        answer=f"The check {'passed' if checked.passed else 'failed'}.",
        failures=failures,
        notices=[*(wiring.notes if wiring else ()), *filter(None, [checked.judge_fault])],
        lead=lines,
    )
