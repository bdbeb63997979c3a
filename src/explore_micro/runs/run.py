"""A run under way: plays jobs side by side, stores each as it ends, and keeps to the spending cap."""

import asyncio
import secrets
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Self

from explore_micro.cases.sealing import SealKey
from explore_micro.records.episode import Result
from explore_micro.records.errors import InputError
from explore_micro.runs.ledger import note_use
from explore_micro.runs.manifest import Manifest, SideInfo, prompt_hash
from explore_micro.runs.outcome import Outcome
from explore_micro.runs.players import Dropped, Players
from explore_micro.runs.redaction import LEAK, redacted
from explore_micro.runs.spec import Job, RunSpec
from explore_micro.runs.store import RunStore, is_run
from explore_micro.tasks.case import SCORER

UNPRICED_EPISODES = 50
"""The most that a run of unknown cost plays without being told to."""


def manifest_of(spec: RunSpec, players: Players) -> Manifest:
    options = spec.options
    sealed = any(entry.sealed for entry in spec.entries)
    return Manifest(
        started=datetime.now(UTC),
        version=version("explore-micro"),
        seed=spec.seed,
        variants=options.variants,
        repeats=options.repeats,
        time_limit=options.time_limit,
        cases=tuple(entry.info for entry in spec.entries),
        sides={
            label: SideInfo(arm=players.arms[label].info, intervention=change)
            for label, change in spec.sides.items()
        },
        judge=players.judging.name,
        self_judged=players.judging.self_judged,
        prompt=prompt_hash(),
        scorer=SCORER,
        key_id=SealKey(options.key).id if sealed and options.key else None,
    )


class Run:
    """`with Run(spec) as run:` holds the folder. Await `play_all`, then `close`, on one loop.

    A `planned` run is a locked experiment's: its size was agreed to, and its void episodes stay void.
    """

    def __init__(self, spec: RunSpec, *, planned: bool = False) -> None:
        name = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{spec.options.arm}-{secrets.token_hex(2)}"
        folder = spec.options.out or Path("runs", name)
        if folder.is_file() and not is_run(folder):
            raise InputError(f"{folder} is a file; give --out a folder")
        self.spec = replace(spec, options=replace(spec.options, out=folder))
        self.options = self.spec.options
        self.players = Players(self.spec)
        self.stopped = ""
        """Why it starts no more episodes, once it does not."""
        self._planned = planned
        self._under_way = self._finished = self._resumed = 0
        self._one_ended = asyncio.Event()
        if not planned:
            self._require_a_bound()
        for entry in spec.entries:
            entry.task(spec.seed)  # A broken case shows before anything is spent.
        self.store = RunStore(folder, self.options.key, as_played=planned)

    def _require_a_bound(self) -> None:
        options, players = self.options, self.players
        bounded = options.max_episodes is not None or options.dollars_per_episode is not None
        priced = players.judging.priced and all(arm.priced for arm in players.arms.values())
        if self.spec.size > UNPRICED_EPISODES and not (bounded or priced):
            raise InputError(
                f"the cost of {self.spec.size:,} episodes is unknown, so --max-dollars cannot guard it; "
                f"add --max-episodes {self.spec.size} to play them all, or --dollars-per-episode X"
            )

    def __enter__(self) -> Self:
        with ExitStack() as held:
            held.enter_context(self.store.locked())
            if not self.store.started:
                self._note_in_ledger()
            self.store.start(manifest_of(self.spec, self.players), self.spec.entries)
            self.players.judging.keep_votes_in(self.store.votes())
            self.players.wallet.add(self.store.spent)
            self._resumed = self._finished = len(self.store)
            self._held = held.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        with self._held:
            self.store.note_spent(self.players.wallet.spent)

    def _note_in_ledger(self) -> None:
        for change in self.spec.sides.values():
            cases = [entry.info for entry in self.spec.entries if change or entry.sealed]
            if cases and self.options.arm != "reference":
                note_use("ran", cases, self.store.folder, change.name if change else None)

    @property
    def jobs_at_once(self) -> int:
        return self.options.jobs or min(arm.default_jobs for arm in self.players.arms.values())

    def is_settled(self, stored: Result) -> bool:
        """Whether a resumed run leaves this result as it is."""
        if stored.score.void:
            return self._planned or stored.episode.fault == LEAK
        return stored.score.status == "scored" or self.players.judging.judge is None

    async def play_all(
        self, jobs: Iterable[Job], on_result: Callable[[Job, Result], None] | None = None
    ) -> None:
        """Stored results are handed on without being played again. Sealed ones come redacted."""
        waiting = iter(jobs)

        async def work() -> None:
            for job in waiting:
                if (result := await self._play(job)) and on_result:
                    on_result(job, redacted(result) if result.sealed else result)

        workers = [asyncio.create_task(work()) for _ in range(self.jobs_at_once)]
        try:
            await asyncio.gather(*workers)
        finally:
            for worker in workers:
                if not worker.cancelling():
                    worker.cancel()
            await asyncio.wait(workers)

    async def _play(self, job: Job) -> Result | None:
        stored = self.store.get(job.key, opened=True)
        if stored and self.is_settled(stored):
            return stored
        if not await self._can_afford_another():
            return stored
        self._under_way += 1
        try:
            result = await self.players.play(job, stored)
            self._finished += 1
        except Dropped as dropped:
            self.store.put_dropped(dropped.result)
            self.stop_for_cost()
            return stored
        finally:
            self._under_way -= 1
            self._one_ended.set()
        self.store.note_spent(self.players.wallet.spent)
        self.store.put(result)
        return result

    async def _can_afford_another(self) -> bool:
        """Near the cap, episodes go one at a time, so that those under way do not overrun it."""
        while not self.stopped:
            if self.players.can_afford(self._under_way + 1, self._finished):
                return True
            if self._under_way:
                self._one_ended.clear()
                await self._one_ended.wait()
            else:
                self.stop_for_cost()
        return False

    def stop_for_cost(self) -> None:
        self.stopped = self._stopped_at(f"--max-dollars {self.options.max_dollars:g}")

    def _stopped_at(self, cap: str) -> str:
        return f"stopped at {cap}; to go on, raise it and add --out {self.store.folder}"

    def outcome(self) -> Outcome:
        most = self.options.max_episodes
        cut_short = self._stopped_at(f"--max-episodes {most}") if most and most < self.spec.size else ""
        return Outcome(self.store, self.options, self.stopped or cut_short, self._resumed)

    async def close(self) -> None:
        await self.players.close()

    async def finish(self, on_result: Callable[[Job, Result], None] | None = None) -> None:
        """Plays the whole spec, and closes."""
        try:
            await self.play_all(self.spec.jobs(), on_result)
        finally:
            await self.close()
