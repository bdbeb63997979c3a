"""Whether one run did better than another, in words. Every figure is a percentage of the points."""

from collections.abc import Iterator

from explore_micro.io.text import counted
from explore_micro.report.wording import listed, percent, span
from explore_micro.runs.comparison import Comparison


def change_answer(comparison: Comparison, later: str, earlier: str) -> str:
    within = "this run" if later == "This run" else later
    unknown = f"It is unknown whether {within} did better or worse than {earlier}"
    if not comparison.pairs:
        return f"{unknown}: they scored no variant in common."
    after = percent(comparison.before + comparison.change.mean)
    scores = f"it earned {after} of the points, against {percent(comparison.before)}"
    if comparison.answer == "unknown":
        return f"{unknown}: {scores}."
    return f"{later} did {comparison.answer} than {earlier} on these cases: {scores}."


def change_details(comparison: Comparison) -> Iterator[str]:
    change = comparison.change
    if not comparison.pairs:
        return
    yield (
        f"A pair is one variant of a case, played by both. Of {counted(comparison.pairs, 'pair')}, it was "
        f"better in {comparison.better:,}, worse in {comparison.worse:,} and equal in {comparison.equal:,}. "
        + _strength(comparison)
    )
    for word, cases in (("worse", change.regressed_cases), ("better", change.improved_cases)):
        if cases:
            yield f"It is clearly {word} on {listed(cases)}."
    reach = span(change.interval, lambda share: f"{100 * share:+.0f}%")
    wide = comparison.answer != "unknown" and change.interval[0] < 0 < change.interval[1]
    why = f" That range holds zero, because {counted(comparison.cases, 'case')} can say little of others."
    yield f"On other cases like these, expect a change of {reach} of the points (a 95% interval).{why * wide}"


def _strength(comparison: Comparison) -> str:
    if not comparison.same_rules:
        return "Different scorers gave the points, so the difference may be theirs."
    if comparison.answer != "unknown":
        return "An unchanged agent would do that at most one time in twenty."
    if comparison.change.improved:
        return "It gained on some cases and lost on others."
    return "Chance alone could do that." if comparison.better or comparison.worse else "No pair differs."
