"""How figures and names are put in a report."""

from collections.abc import Callable, Sequence

from explore_micro.io.text import in_dollars
from explore_micro.records.episode import Score, Usage
from explore_micro.report.document import Tone
from explore_micro.runs.manifest import Manifest
from explore_micro.runs.summary import Tally


def figure(points: float) -> str:
    return f"{round(points, 2):g}" if points < 1e5 else f"{points:.0f}"


def points_of(points: float, unjudged: int, possible: int) -> str:
    """`3/4`, or `2-3/4` while a point awaits the judge."""
    return f"{figure(points)}{f'-{figure(points + unjudged)}' if unjudged else ''}/{possible}"


def tally_text(tally: Tally) -> str:
    return points_of(tally.points, tally.unjudged, tally.possible) if tally.possible else "void"


def score_text(score: Score) -> str:
    return "void" if score.void else points_of(score.points, score.undecided, score.possible)


def axis_lines(score: Score) -> list[str]:
    width = max(map(len, score.axes), default=0)
    return [
        f"{name:<{width}}  {'?' if part.point is None else figure(part.point)}  {part.reason}"
        for name, part in score.axes.items()
    ]


def cost_text(usage: Usage) -> str:
    dollars = "unknown" if usage.dollars is None else in_dollars(usage.dollars)
    return dollars + (f" ({usage.tokens:,} tokens)" if usage.tokens else "")


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def sentence(clause: str) -> str:
    return capitalised(clause) + "." * (not clause.endswith((".", "?", "…")))


def percent(share: float | None) -> str:
    """Only all is 100%, and only nothing 0%."""
    if share is None:
        return "unknown"
    rounded = round(100 * share)
    return f"{min(max(rounded, 1), 99) if 0 < share < 1 else rounded}%"


def signed(gain: float) -> str:
    return f"{gain:+.1f}" if round(gain, 1) else "0.0"


def span(interval: tuple[float, float], form: Callable[[float], str] = signed) -> str:
    return f"{form(interval[0])} to {form(interval[1])}"


def share_text(tally: Tally) -> str:
    """A range while points await the judge."""
    least, most = (
        percent(points / tally.possible) for points in (tally.points, tally.points + tally.unjudged)
    )
    return f"{least} to {most}" if least != most else least


def plain(name: str) -> str:
    return name.replace("_", " ")


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def tone(tally: Tally) -> Tone:
    """A point that is void or awaits the judge is never coloured as lost."""
    decided = tally.possible - tally.unjudged
    if not decided or (tally.unjudged and tally.points == decided):
        return "open"
    return "good" if tally.points == decided else "bad" if 2 * tally.points < decided else "mixed"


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
