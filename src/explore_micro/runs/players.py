"""Plays one job to its Result: opens the arm, retries what is void, and has it scored."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from explore_micro.arms.reference import ReferenceArm
from explore_micro.cases.sealing import CANARY
from explore_micro.models.providers import open_model
from explore_micro.models.spending import Wallet
from explore_micro.records.episode import Episode, Result, Usage
from explore_micro.records.errors import BudgetSpent, Fault, InputError
from explore_micro.records.options import Options
from explore_micro.records.protocols import Arm, Conditions, Task
from explore_micro.runs.intervention import Intervention
from explore_micro.runs.judging import Judging
from explore_micro.runs.ledger import LEDGER
from explore_micro.runs.redaction import LEAK
from explore_micro.runs.spec import Job, RunSpec

RETRIES = 2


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
            raise InputError("--arm bare needs a model, such as --model anthropic/claude-sonnet-4-6")
        return BareArm(open_model(options.model, options.base_url, wallet), options.base_url)
    from explore_micro.arms.seats import open_seat

    return open_seat(
        options, env=change.env if change else {}, files=change.files if change else {}, hidden=hidden
    )


def _kept_from_seats(spec: RunSpec) -> list[Path]:
    if not any(entry.sealed for entry in spec.entries):
        return []
    options = spec.options
    places = [Path("cases"), Path("runs"), LEDGER.parent, options.out, options.against, options.key]
    places += [entry.path for entry in spec.entries]
    return list(dict.fromkeys(place.resolve() for place in places if place))


class Players:
    """The arms and the judge of one spec. Making them checks the options, and starts nothing."""

    def __init__(self, spec: RunSpec) -> None:
        self._options = options = spec.options
        self._changes = spec.sides
        for change in filter(None, spec.sides.values()):
            change.check_reaches([entry.info for entry in spec.entries])
        self.wallet = Wallet(options.max_dollars)
        hidden = _kept_from_seats(spec)
        self.arms = {
            label: open_arm(options, change, self.wallet, hidden) for label, change in spec.sides.items()
        }
        judged = any(entry.info.judged for entry in spec.entries)
        self.judging = Judging(options if judged else Options(), self.wallet)

    def can_afford(self, episodes: int, finished: int) -> bool:
        """Whether so many more fit under the cap, at the mean cost of those that have `finished`."""
        spent = self.wallet.spent
        each = spent / finished if finished else self._options.dollars_per_episode or 0
        return spent + each * episodes <= self._options.max_dollars + 1e-9

    async def play(self, job: Job, earlier: Result | None = None) -> Result:
        """`earlier` is this job's stored result: a void one is played again, an unjudged one judged again."""
        task = job.entry.task(job.seed)
        voided = list(earlier.voided) if earlier else []
        breaches = list(earlier.voided_breaches) if earlier else []
        episode = earlier.episode if earlier else await self._try(job, task)
        for _ in range(RETRIES + bool(earlier)):
            fresh = not (earlier and episode is earlier.episode)
            if episode.ending != "fault" or (fresh and (episode.lasting_fault or self._spent_out)):
                break
            voided.append(episode)
            breaches += (await task.score(episode, None)).breaches
            episode = await self._try(job, task)
        score, judge_usage = await self.judging.score(task, episode)
        info = job.entry.info
        result = Result(
            key=job.key,
            case=info.id,
            family=info.family,
            episode=episode,
            score=score,
            voided=tuple(voided),
            voided_breaches=tuple(breaches),
            judge_usage=earlier.judge_usage + judge_usage if earlier else judge_usage,
            sealed=job.entry.sealed,
        )
        if score.void and self._spent_out and not episode.lasting_fault:
            known = len(earlier.voided) + 1 if earlier else 0
            new = {
                "voided": result.voided[known:],
                "voided_breaches": tuple(breaches[len(earlier.breaches) if earlier else 0 :]),
            }
            raise Dropped(result.model_copy(update=new))
        return result

    @property
    def _spent_out(self) -> bool:
        return self.wallet.spent >= self._options.max_dollars and (
            self.wallet.spent > 0 or self._options.arm == "bare"
        )

    async def _try(self, job: Job, task: Task) -> Episode:
        arm, change = self.arms[job.side], self._changes[job.side]
        card = change.card if change else None
        fired = card.fires_on(task.statement) if card else None
        conditions = Conditions(self._options.time_limit, frozenset(change.features if change else ()))
        episode = Episode(usage=Usage(dollars=None))
        try:
            async with arm.open(task, card.text if card and fired else None) as conversation:
                episode = await task.play(conversation, conditions)
        except InputError:
            raise
        except Exception as error:  # Whatever went wrong in the harness, it is not the agent's score.
            cause = str(error) if isinstance(error, Fault) else f"the harness failed: {error!r}"
            episode = episode.model_copy(update={"ending": "fault", "fault": cause})
        self._charge(arm, episode.usage)
        if episode.activated is None and fired is not None:
            episode = episode.model_copy(update={"activated": fired})
        if any(CANARY.search(text) for text in _written_by_the_agent(episode)):
            return episode.model_copy(update={"ending": "fault", "fault": LEAK, "lasting_fault": True})
        return episode

    def _charge(self, arm: Arm, usage: Usage) -> None:
        if usage.dollars is None:
            self.wallet.add(self._options.dollars_per_episode or 0)
        elif arm.info.kind == "seat":  # A model has paid as it went.
            self.wallet.add(usage.dollars)

    async def close(self) -> None:
        for arm in self.arms.values():
            await arm.close()
        await self.judging.close()


def _written_by_the_agent(episode: Episode) -> Iterator[str]:
    yield from (episode.reply, episode.fault)
    yield from (turn.reply for turn in episode.turns)
    for action in episode.actions:
        yield from (action.command, action.stdout)
