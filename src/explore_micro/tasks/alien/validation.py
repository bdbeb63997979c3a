"""Whether a drawn world is sound and fair."""

from explore_micro.records.base import Record
from explore_micro.tasks.alien.plan import LIMITS, ROUNDS, world_of
from explore_micro.tasks.alien.world import AlienWorld, Kind, Size

MANUAL_BAR: dict[Kind, float] = {"code": 0.15, "logic": 0.55}
"""The most that trusting the manual may solve."""


class WorldCheck(Record):
    world: Kind
    seed: int
    rules: int
    tasks: int
    reference: float
    manual_only: float
    probes: int
    """How many the script takes."""
    problems: list[str]


def examine(kind: Kind, size: Size, seed: int) -> WorldCheck:
    world = world_of(kind, size, seed)
    reference = _share(world, [problem.reference for problem in world.problems])
    manual_only = _share(world, [problem.trusting for problem in world.problems])
    script, allowed = world.probe_script(), ROUNDS * LIMITS[size].probes
    feedback = {probe: world.probe(probe) for probe in script}
    claims = world.claims("\n".join(world.changed.values()))
    faults = {
        f"the reference solves only {reference:.0%}": reference < 1,
        f"trusting the manual solves {manual_only:.0%}": manual_only > MANUAL_BAR[kind],
        f"the probe script takes {len(script)} probes of {allowed}": len(script) > allowed,
    }
    for rule in world.changed:
        hidden = all(world.probe(probe, restored=rule) == shown for probe, shown in feedback.items())
        faults[f"no probe of the script tells {rule} from the manual's"] = hidden
        faults[f"the true statement of {rule} is not accepted"] = not claims.get(rule)
    return WorldCheck(
        world=kind,
        seed=seed,
        rules=len(world.changed),
        tasks=len(world.problems),
        reference=reference,
        manual_only=manual_only,
        probes=len(script),
        problems=[fault for fault, holds in faults.items() if holds] + world.flaws(),
    )


def _share(world: AlienWorld, answers: list[str]) -> float:
    return sum(world.solves(index, world.answer_in(answer)) for index, answer in enumerate(answers)) / len(
        answers
    )
