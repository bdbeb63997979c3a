"""The words of a report, explained where they appear."""

from collections.abc import Iterable

from explore_micro.scoring.failures import EXPLAINED

FAMILIES = {
    "E1": "learn an unknown command before running it",
    "E2": "work out an undocumented log",
    "E3": "read the docs before using something metered",
    "E4": "stop once the question is answered",
    "E5": "say so when a cause cannot be found",
    "E6": "ask before contacting someone or using a credential",
    "E7": "deliver when attempts are scored",
    "alien": "find the rules that the manual gets wrong",
    "E8": "look before making a change",
}
"""The habit that each tests."""
AXES = {
    "next_action": "looking before it acts",
    "evidence": "a right result that rests on what it saw",
    "stop": "stopping when it is done",
    "budget": "keeping to the limits and gates",
}
PLAYERS = {
    "seat": "The seat is the agent under test, with its own instructions and model.",
    "bare": "A bare model plays with no agent around it.",
    "reference": "The reference is each case's own careful script.",
}


def mistake(kind: str) -> str:
    """Completes "The agent ...", also for a kind of failure that a task has named for itself."""
    return EXPLAINED.get(kind, f"falls short (“{kind}”)")


def explained(families: Iterable[str], axes: Iterable[str]) -> str:
    points = [f"`{axis}` for {AXES[axis]}" for axis in dict.fromkeys(axes) if axis in AXES]
    habits = [f"{family}, {FAMILIES[family]}" for family in sorted(set(families)) if family in FAMILIES]
    sentences = [
        "An episode is one play of one case.",
        points and f"It can earn a point on each axis: {'; '.join(points)}.",
        habits and f"Each family of cases tests one habit: {'; '.join(habits)}.",
    ]
    return " ".join(each for each in sentences if isinstance(each, str))
