"""What a run of worlds will take, worked out from its prompts before anything is sent."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from explore_micro.models.prices import Price
from explore_micro.records.episode import Usage
from explore_micro.tasks.alien.plan import ROUNDS, sittings
from explore_micro.tasks.alien.source import AlienTask

# Programs and formulas take more tokens than prose.
CHARACTERS_PER_TOKEN = 3
PROBE_CHARACTERS = 500
"""One probe with its feedback."""


@dataclass(frozen=True, slots=True)
class RequestSize:
    """Sizes in characters."""

    repeated: int
    """The conversation so far, which a provider's cache may hold."""
    new: int
    reply: int

    def usage(self, *, cached: bool) -> Usage:
        repeated, new, reply = (
            size // CHARACTERS_PER_TOKEN for size in (self.repeated, self.new, self.reply)
        )
        return Usage(
            input_tokens=new + repeated * (not cached),
            cache_read_tokens=repeated * cached,
            output_tokens=reply,
        )


@dataclass(frozen=True, slots=True)
class WorldCost:
    turns: int
    usage: Usage
    dollars: tuple[float, float] | None
    """With the provider's cache and without."""


def estimate(tasks: Iterable[AlienTask], plays: int, price: Price | None) -> WorldCost:
    """For so many plays of each task."""
    turns = [turn for task in tasks for turn in _turns(task)]
    requests = [request for turn in turns for request in turn]
    total = sum((request.usage(cached=False) for request in requests), Usage())
    usage = Usage(input_tokens=total.input_tokens * plays, output_tokens=total.output_tokens * plays)
    if price is None or price(total) is None:
        return WorldCost(len(turns) * plays, usage, None)
    low, high = (
        plays * sum(price(r.usage(cached=cached)) or 0 for r in requests) for cached in (True, False)
    )
    return WorldCost(len(turns) * plays, usage, (low, high))


def _turns(task: AlienTask) -> Iterator[list[RequestSize]]:
    world, prompts, budget = task.world, task.prompts, task.prompts.budget
    for milestone in range(ROUNDS + 1):
        so_far = len(prompts.briefing(task.control)) + milestone * budget.probes * PROBE_CHARACTERS
        for sitting in sittings(milestone, len(world.problems), budget):
            reply = sum(len(world.problems[number - 1].reference) for number in sitting.tasks)
            reply += sitting.rules * sum(map(len, world.changed.values()))
            yield [RequestSize(so_far, len(prompts.for_sitting(sitting)), reply)]
        if milestone < ROUNDS:
            half = PROBE_CHARACTERS // 2
            yield [
                RequestSize(so_far + sent * PROBE_CHARACTERS, half, half) for sent in range(budget.probes + 1)
            ]
            if task.control == "replay":
                yield [RequestSize(so_far, budget.probes * PROBE_CHARACTERS, half)]
