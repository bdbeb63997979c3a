"""What the doors print of a run."""

from explore_micro.report.formats.terminal import terminal
from explore_micro.report.subjects.runs import run_document
from explore_micro.report.wording import axis_lines, score_text
from explore_micro.runs.manifest import Manifest
from explore_micro.runs.outcome import Outcome

__all__ = ["axis_lines", "players_line", "score_text", "summary_text"]


def players_line(manifest: Manifest) -> str:
    """Names the seat, the model and the judge in use."""
    arms = [side.arm for side in manifest.sides.values()]
    named = {
        kind: " and ".join(dict.fromkeys(arm.player for arm in arms if arm.kind == kind))
        for kind in ("seat", "bare")
    }
    parts = [
        f"arm: {', '.join(manifest.sides)}",
        f"seat: {named['seat'] or 'none'}",
        f"model: {named['bare'] or ('chosen by the seat' if named['seat'] else 'none')}",
        f"judge: {manifest.judge or 'none'}{' (the model judged itself)' if manifest.self_judged else ''}",
        f"seed: {manifest.seed}",
    ]
    if manifest.key_id and named["seat"]:
        parts.append(f"seat kept from the cases by: {', '.join(arms[0].protections) or 'nothing'}")
    return " | ".join(parts)


def summary_text(outcome: Outcome) -> str:
    return terminal(run_document(outcome))
