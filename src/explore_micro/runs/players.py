"""Plays one job to its Result: opens the arm, retries what is void, and has it scored."""

import time
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TextIO

from explore_micro.arms.reference import ReferenceArm
from explore_micro.cases.sealing import CANARY
from explore_micro.io.data import shipped
from explore_micro.io.log import log, logging_to
from explore_micro.models.providers import open_model
from explore_micro.models.spending import Wallet
from explore_micro.records.episode import Episode, Result
from explore_micro.records.errors import BudgetSpent, Fault, InputError
from explore_micro.records.options import Options
from explore_micro.records.protocols import Arm, Conditions, Task
from explore_micro.runs.intervention import Intervention
from explore_micro.runs.judging import Judging
from explore_micro.runs.ledger import LEDGER
from explore_micro.runs.redaction import LEAK
from explore_micro.runs.retries import RETRIES
from explore_micro.runs.spec import Job, RunSpec
from explore_micro.runs.store import RUN_FILE
from explore_micro.runs.watching import Meter, watched


class Dropped(BudgetSpent):
    """The cap ended an episode. Its result is never counted, but its breaches and cost stand."""

    def __init__(self, result: Result) -> None:
        super().__init__("the spending cap was reached")
        self.result = result


def open_arm(
    options: Options, change: Intervention | None, wallet: Wallet, hidden: Sequence[Path] = ()
) -> Arm:
    if change:
        change.check_fits(options.arm)
        options = replace(options, seat=change.seat or options.seat, model=change.model or options.model)
    if options.arm == "reference":
        return ReferenceArm()
    if options.arm == "bare":
        from explore_micro.arms.bare import BareArm

        if not options.model:
            raise InputError("--arm bare needs a model, such as --model anthropic/claude-sonnet-5-6")
        return BareArm(open_model(options.model, options.base_url, wallet), options.base_url)
    from explore_micro.arms.seats import open_seat

    return open_seat(
        options, env=change.env if change else {}, files=change.files if change else {}, hidden=hidden
    )


def _kept_from_seats(spec: RunSpec) -> list[Path]:
    """Wherever a case, a seed or a key lies. The working folder stays, since the agent may live there."""
    options, here = spec.options, Path.cwd().resolve()
    named = [Path("cases"), shipped("cases"), Path("runs"), LEDGER.parent, options.key]
    named += [entry.path for entry in spec.entries]
    for run in filter(None, (options.out, options.against)):
        named.append(run / RUN_FILE if here.is_relative_to(run.resolve()) else run)
    places = {place.resolve() for place in named if place and not here.is_relative_to(place.resolve())}
    return sorted(place for place in places if places.isdisjoint(place.parents))


class Players:
    """The arms and the judge of one spec. Making them checks the options, and starts nothing."""

    def __init__(self, spec: RunSpec) -> None:
        self._options = options = spec.options
        self._changes = spec.sides
        for change in filter(None, spec.sides.values()):
            change.check_reaches([entry.info for entry in spec.entries])
        self.wallet = Wallet(options.max_dollars, per_episode=options.dollars_per_episode)
        hidden = _kept_from_seats(spec)
        self.arms = {
            label: open_arm(options, change, self.wallet, hidden) for label, change in spec.sides.items()
        }
        judged = any(entry.info.judged for entry in spec.entries)
        self.judging = Judging(options if judged else Options(), self.wallet)
        self.log_stream: TextIO | None = None
        """Where `--verbose` writes, if not to stderr."""

    @property
    def priced(self) -> bool:
        return self.judging.priced and all(arm.priced for arm in self.arms.values())

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(note for arm in self.arms.values() for note in arm.info.notes))

    async def play(self, job: Job, earlier: Result | None = None) -> Result:
        """`earlier` is this job's stored result: a void one is played again, an unjudged one judged again.

        Raises Dropped if the spending cap leaves it void.
        """
        bound = {"case": job.entry.info.id, "seed": job.seed, "arm": job.side}
        verbose = self._options.verbose
        with logging_to(self.log_stream, sealed=job.entry.sealed, **bound) if verbose else nullcontext():
            task = job.entry.task(job.seed)
            attempts = [*earlier.voided, earlier.episode] if earlier else []
            if not earlier or earlier.score.void:
                attempts += await self._attempts(job, task)
            result = await self._scored(job, task, attempts)
        if earlier:
            result = result.model_copy(update={"judge_usage": earlier.judge_usage + result.judge_usage})
        if result.score.void and self._spent_out and not result.episode.lasting_fault:
            raise Dropped(result)
        return result

    @property
    def _spent_out(self) -> bool:
        return self.wallet.spent_out or (self.wallet.max_dollars == 0 and self._options.arm == "bare")

    async def _attempts(self, job: Job, task: Task) -> list[Episode]:
        attempts: list[Episode] = []
        while True:
            log("started", attempt=len(attempts) + 1)
            started = time.monotonic()
            attempts.append(last := await self._attempt(job, task))
            log(
                "void" if last.ending == "fault" else last.ending,
                seconds=time.monotonic() - started,
                actions=len(last.actions),
                dollars=last.usage.dollars,
                fault=last.fault,
            )
            if last.ending != "fault" or last.lasting_fault or self._spent_out or len(attempts) > RETRIES:
                return attempts

    async def _attempt(self, job: Job, task: Task) -> Episode:
        arm, change = self.arms[job.side], self._changes[job.side]
        card = change.card if change else None
        fired = card.fires_on(task.statement) if card else None
        conditions = Conditions(self._options.time_limit, frozenset(change.features if change else ()))
        episode, conversation, meter = Episode(), None, None
        try:
            async with arm.open(task, card.text if card and fired else None) as conversation:
                # A model pays for each request itself.
                meter = Meter(conversation, self.wallet) if arm.info.kind == "seat" else None
                player = watched(conversation, meter) if meter or self._options.verbose else conversation
                episode = await task.play(player, conditions)
        except InputError:
            raise
        except Exception as error:  # Whatever went wrong in the harness, it is not the agent's score.
            cause = str(error) if isinstance(error, Fault) else f"the harness failed: {error!r}"
            episode = episode.model_copy(update={"ending": "fault", "fault": cause})
        finally:
            if meter:
                meter.read()
        usage = conversation.usage if conversation else episode.usage
        if usage.dollars is None:
            self.wallet.add(self._options.dollars_per_episode)
        activated = fired if episode.activated is None else episode.activated
        episode = episode.model_copy(update={"usage": usage, "activated": activated})
        if any(CANARY.search(text) for text in _written_by_the_agent(episode)):
            return episode.model_copy(update={"ending": "fault", "fault": LEAK, "lasting_fault": True})
        return episode

    async def _scored(self, job: Job, task: Task, attempts: Sequence[Episode]) -> Result:
        *voided, episode = attempts
        started = time.monotonic()
        score, judge_usage = await self.judging.score(task, episode, voided)
        if judge_usage.dollars is None and episode.usage.dollars is not None:
            self.wallet.add(self._options.dollars_per_episode)
        if not score.void:
            log(score.status, seconds=time.monotonic() - started, votes=len(score.votes))
        breaches = [(await task.score(attempt, None)).breaches for attempt in voided]
        return Result(
            key=job.key,
            case=job.entry.info.id,
            family=job.entry.info.family,
            episode=episode,
            score=score,
            voided=tuple(voided),
            voided_breaches=sum(breaches, ()),
            judge_usage=judge_usage,
            sealed=job.entry.sealed,
        )

    async def close(self) -> None:
        for arm in self.arms.values():
            await arm.close()
        await self.judging.close()


def _written_by_the_agent(episode: Episode) -> Iterator[str]:
    yield from (episode.reply, episode.fault)
    yield from (turn.reply for turn in episode.turns)
    for action in episode.actions:
        yield from (action.command, action.stdout)
