"""Applies today's scorer, or another judge, to a stored run. No agent is called."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass
from itertools import islice

from explore_micro.models.spending import Wallet
from explore_micro.records.episode import Result
from explore_micro.records.errors import InputError
from explore_micro.records.options import Options
from explore_micro.runs.judging import Judging
from explore_micro.runs.redaction import redacted
from explore_micro.runs.store import RunStore
from explore_micro.tasks.case import SCORER, StoredVotes


@dataclass(frozen=True, slots=True)
class Changed:
    case: str
    seed: int
    arm: str
    repeat: int
    axis: str
    before: float | None
    after: float | None
    reason: str


async def rescore(store: RunStore, options: Options) -> list[Changed]:
    """Without `--judge` the stored votes stand, and nothing is spent."""
    judging = Judging(
        Options(judge=options.judge, judge_base_url=options.judge_base_url),
        wallet := Wallet(options.max_dollars),
    )
    changes: list[Changed] = []
    scoring: dict[str, object] = {"scorer": SCORER, "judge": judging.name or store.manifest.judge}
    players = {side.arm.player for side in store.manifest.sides.values() if side.arm.kind == "bare"}
    scoring["self_judged"] = scoring["judge"] in players
    try:
        with store.locked(), store.rescoring(scoring) as put_score:
            judging.keep_votes_in(store.votes())
            async for before, after in _rescored(store, judging, options.jobs or 8):
                if wallet.spent_out:
                    raise InputError(
                        f"the judge reached --max-dollars {options.max_dollars:g}, so the old scores stand; "
                        "run this again to go on from the votes that were bought"
                    )
                if judging.judge and judging.judge.fault and after.score.undecided:
                    raise InputError(f"the judge failed, so the old scores stand: {judging.judge.fault}")
                put_score(after)
                changes += _changes(before, redacted(after) if after.sealed else after)
    finally:
        await judging.close()
    return changes


async def _rescored(store: RunStore, judging: Judging, at_once: int) -> AsyncIterator[tuple[Result, Result]]:
    entries = {entry.info.hash: entry for entry in store.entries()}

    async def again(result: Result) -> tuple[Result, Result]:
        task = entries[result.key.case_hash].task(result.key.seed)
        votes = result.score.votes
        stand_in = StoredVotes(votes) if votes else None
        score, usage = await judging.score(task, result.episode, result.voided, stand_in)
        return result, result.model_copy(update={"score": score, "judge_usage": result.judge_usage + usage})

    results = store.results(opened=True)
    while batch := list(islice(results, at_once)):
        for pair in await asyncio.gather(*map(again, batch)):
            yield pair


def _changes(before: Result, after: Result) -> list[Changed]:
    key, old = after.key, {name: part.point for name, part in before.score.axes.items()}
    return [
        Changed(after.case, key.seed, key.arm, key.repeat, name, old.get(name), part.point, part.reason)
        for name, part in after.score.axes.items()
        if part.point != old.get(name)
    ]
