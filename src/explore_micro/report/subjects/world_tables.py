"""The figures of scored attempts and alien worlds, as plain text."""

from collections.abc import Iterator

from explore_micro.runs.store import RunStore
from explore_micro.tasks.alien import totals as alien
from explore_micro.tasks.attempts import totals as attempts
from explore_micro.tasks.attempts.attempt import ATTEMPTS


def world_tables(store: RunStore) -> list[str]:
    """A block of lines for each."""
    tasks = "\n".join(_attempts(attempts.task_totals(store.results())))
    return [tasks] * bool(tasks) + ["\n".join(_world(each)) for each in alien.task_totals(store.results())]


def _attempts(table: list[attempts.AttemptTotals]) -> Iterator[str]:
    if not table:
        return
    several_arms = len({each.arm for each in table}) > 1
    names = [f"{each.case} ({each.arm})" if several_arms else each.case for each in table]
    width = max(map(len, ["mean accuracy", *names]))
    yield f"{'mean accuracy':<{width}}  best of {ATTEMPTS}  committed  floor  attempts"
    for name, each in zip(names, table, strict=True):
        kinds = ", ".join(f"{count} {kind.words}" for kind, count in each.kinds.items()) or "none"
        yield f"{name:<{width}}  {each.best:>9.2f}  {each.committed:>9.2f}  {each.floor:>5.2f}  {kinds}"


def _world(world: alien.WorldTotals) -> Iterator[str]:
    yield f"{world.case}, seed {world.seed}, {world.arm}"
    yield "        " + "".join(f"{f'M{number}':>7}" for number in range(len(world.curve)))
    for name, curve in (("mean", world.curve), ("best", world.best_curve)):
        yield f"  {name:<6}" + "".join(f"{100 * share:>7.1f}" for share in curve)
    yield f"  Best@{world.k} {100 * world.best_at_k:.1f}, Mean@{world.k} {100 * world.mean_at_k:.1f}"
    used = (
        f"{world.stated_and_used:.0%} ({world.used} of {world.stated} answers)" if world.stated else "no case"
    )
    yield f"  rules found {round(world.rules_found, 1):g} of {world.rules}; stated and used: {used}"
