"""A run under way: plays jobs side by side, stores each as it ends, and keeps to the spending cap."""

import asyncio
import os
import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Self

from explore_micro.cases.sealing import SealKey
from explore_micro.io.secrets import Masker
from explore_micro.records.episode import Result
from explore_micro.records.errors import BudgetSpent, InputError
from explore_micro.records.options import AGENT_OPTIONS, spelt
from explore_micro.runs.baseline import require_same_judge
from explore_micro.runs.ledger import note_use
from explore_micro.runs.manifest import Manifest, SideInfo, prompt_hash
from explore_micro.runs.outcome import Outcome, Sitting
from explore_micro.runs.pacing import UNPRICED_EPISODES, Pacing, is_bounded
from explore_micro.runs.players import Dropped, Players
from explore_micro.runs.redaction import LEAK, redacted
from explore_micro.runs.spec import Job, RunSpec
from explore_micro.runs.store import RunStore, is_run
from explore_micro.tasks.case import SCORER


def _arguments(spec: RunSpec, players: Players) -> Iterator[str]:
    yield from spec.selection.paths
    options = spec.options
    for name in AGENT_OPTIONS:
        value = getattr(options, name)
        if name == "arm" and not (options.seat and options.model):
            continue
        if callable(value):
            value = next(iter(players.arms.values())).info.player
        if isinstance(value, float):
            value = str(value).removesuffix(".0")
        for each in value if isinstance(value, tuple) else [value] if value else ():
            yield from (spelt(name), Masker(os.environ, str(each).split()).shown(str(each)))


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
        selection=spec.selection,
        arguments=tuple(_arguments(spec, players)),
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
        self._resumed = 0
        if not (planned or self.players.priced or is_bounded(self.options)) and spec.size > UNPRICED_EPISODES:
            raise InputError(f"the cost of {spec.size:,} episodes is unknown, so {self._to_bound_it}")
        if against := self.options.against:
            require_same_judge(RunStore.existing(against, self.options.key), self.players.judging.name)
        for entry in spec.entries:
            entry.task(spec.seed)  # A broken case shows before anything is spent.
        self.store = RunStore(folder, self.options.key, as_played=planned)

    @property
    def _to_bound_it(self) -> str:
        return (
            f"--max-dollars cannot be sure to guard it; add --max-episodes {self.spec.size} "
            "to play them all, or --dollars-per-episode X"
        )

    def __enter__(self) -> Self:
        with ExitStack() as held:
            held.enter_context(self.store.locked())
            if not self.store.started:
                self._note_in_ledger()
            manifest = manifest_of(self.spec, self.players).model_copy(update={"planned": self._planned})
            self.store.start(manifest, self.spec.entries)
            self.players.judging.keep_votes_in(self.store.votes())
            self.players.wallet.add(self.store.spent)
            self._resumed = len(self.store)
            self._pacing = Pacing(self.players.wallet, self.options, self.store.counted)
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
        if self.stopped:
            return stored
        earlier = stored or self.store.get_dropped(job.key)
        try:
            async with self._pacing.turn():
                if not self._planned and self._pacing.too_many_unpriced():
                    self.stop_for_unknown_cost()
                if self.stopped:
                    return stored
                result = await self.players.play(job, earlier)
                self._pacing.learn_from(result)
        except BudgetSpent as refusal:
            if isinstance(refusal, Dropped):
                self.store.put_dropped(refusal.result)
            self.stop_for_cost()
            return self.store.get(job.key, opened=True)
        finally:
            self.store.note_spent(self.players.wallet.spent)
        self.keep(result)
        return result

    def keep(self, result: Result) -> None:
        if result.score.undecided and self.players.judging.judge and self.players.wallet.spent_out:
            self.stop_for_cost()
        self.store.put(result)

    def stop_for_unknown_cost(self) -> None:
        self.stopped = self.stopped or (
            f"stopped after {UNPRICED_EPISODES} episodes of unknown cost, since {self._to_bound_it}, "
            f"with {self.out_to_go_on}"
        )

    def stop_for_cost(self) -> None:
        self.stopped = self.stopped or self._stopped_at(f"--max-dollars {self.options.max_dollars:g}")

    def _stopped_at(self, cap: str) -> str:
        return f"stopped at {cap}; to go on, raise it and add {self.out_to_go_on}"

    @property
    def out_to_go_on(self) -> str:
        if self.options.gated and any(not result.score.void for result in self.store.results()):
            return "a new --out, since a resumed run passes no gate"
        return f"--out {self.store.folder}"

    def outcome(self) -> Outcome:
        most = self.options.max_episodes
        cut_short = self._stopped_at(f"--max-episodes {most}") if most and most < self.spec.size else ""
        sitting = Sitting(self.stopped or cut_short, self._resumed, self.store.counted, self.spec.edited)
        return Outcome(self.store, self.options, sitting)

    async def close(self) -> None:
        await self.players.close()

    async def finish(self, on_result: Callable[[Job, Result], None] | None = None) -> None:
        """Plays the whole spec, and closes."""
        try:
            await self.play_all(self.spec.jobs(), on_result)
        finally:
            await self.close()
