"""What `explore-micro check` found."""

from typing import Any

from explore_micro.report.wording import cost_text
from explore_micro.runs.outcome import episode_document
from explore_micro.runs.wiring import Checked


def check_document(checked: Checked) -> dict[str, Any]:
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


def check_text(checked: Checked) -> str:
    wiring, calibration = checked.wiring, checked.calibration
    lines = []
    if wiring:
        cost = f"{wiring.result.episode.seconds:.1f} s, cost {cost_text(wiring.result.arm_usage)}"
        verdict = (
            f"FAILED: {wiring.problem}" if wiring.problem else f"ok: it used the box and replied ({cost})"
        )
        lines += [f"{wiring.player}: {verdict}", *wiring.notes]
    if not calibration:
        return "\n".join(
            [*lines, "judge: none, so the points that need one stay unjudged; name one with --judge"]
        )
    lines.append(
        f"judge {calibration.judge}: {'ok' if calibration.good_enough else 'FAILED'}: "
        f"{calibration.right} right, {calibration.wrong} wrong and {calibration.undecided} undecided, "
        f"of {calibration.total} model-labelled items (cost {cost_text(checked.judge_usage)})"
    )
    lines += [
        f"  {kind}: {tally.right} of {tally.total} right"
        for kind, tally in calibration.by_kind.items()
        if tally.right < tally.total
    ]
    return "\n".join(lines + [f"  {checked.judge_fault}"] * bool(checked.judge_fault))
