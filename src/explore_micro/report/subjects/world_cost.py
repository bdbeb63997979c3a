"""What a run of worlds will take, said before anything is sent."""

from explore_micro.io.text import in_dollars
from explore_micro.tasks.alien.cost import WorldCost


def cost_line(cost: WorldCost) -> str:
    price = "the price is unknown"
    if cost.dollars == (0, 0):
        price = "nothing is charged"
    elif cost.dollars:
        price = f"{' to '.join(map(in_dollars, cost.dollars))} at list price, with caching or without"
    return (
        f"cost: {cost.turns:,} turns, about {round(cost.usage.input_tokens, -3):,} input and "
        f"{round(cost.usage.output_tokens, -3):,} output tokens; {price}. Any reasoning comes on top."
    )
