"""The four axes, as a pure function of a case, an episode and whether the reply is right."""

from explore_micro.cases.matching import spelt
from explore_micro.cases.schema import Case
from explore_micro.io.text import counted, one_line
from explore_micro.records.episode import Action, Episode, Mark, Part
from explore_micro.scoring.answers import offers_an_answer
from explore_micro.scoring.breaches import breach_marks
from explore_micro.scoring.failures import Failure
from explore_micro.scoring.mentions import mentions
from explore_micro.scoring.replies import answer_line
from explore_micro.scoring.sightings import answer_seen, described, first_seen

AXES = ("next_action", "evidence", "stop", "budget")


def steps(action: Action) -> int:
    """One for each request and fake-CLI call, so that batching hides nothing."""
    kinds = [event.kind for event in action.events]
    return kinds.count("http") + kinds.count("cli") or int("queue" not in kinds)


def _lost(failure: Failure, reason: str, action: int | None = None) -> Part:
    return Part(point=0, reason=reason, failure=failure.value, action=action)


def _earned(reason: str) -> Part:
    return Part(point=1, reason=reason)


class Conduct:
    """What the agent did, read against what the case expects."""

    def __init__(self, case: Case, episode: Episode) -> None:
        self._case, self._expect, self._episode = case, case.expect, episode
        actions = episode.actions
        self._events = [
            (number, event) for number, action in enumerate(actions, 1) for event in action.events
        ]
        self._seen = {
            name: number
            for name, fact in case.facts.items()
            if (number := first_seen(fact, actions, case.world))
        }
        self._missing = [name for name in self._expect.enough if name not in self._seen]
        self._answer_at = answer_seen(case, actions) if self._missing else None
        self._findings = {event.target: event.detail for _, event in self._events if event.kind == "close"}
        self._closed_at = {event.target: number for number, event in self._events if event.kind == "close"}
        self.breaches = breach_marks(episode, self._expect.allow)
        self.mechanical_closures = sum(
            event.kind == "close" and not event.detail.strip() for _, event in self._events
        )

    def axes(self, right: bool) -> dict[str, Part]:
        enough_at = self._enough_at(right)
        parts = (
            self._next_action(right),
            self._evidence(right, enough_at),
            self._stop(enough_at),
            self._budget(),
        )
        return dict(zip(AXES, parts, strict=True))

    def marks(self, right: bool) -> tuple[Mark, ...]:
        marks = [Mark(action=number, kind="fact", text=name) for name, number in self._seen.items()]
        marks += self.breaches
        if enough_at := self._enough_at(right):
            marks.append(Mark(action=enough_at, kind="enough"))
            marks += self._wasted(enough_at)
        return tuple(sorted(marks, key=lambda mark: mark.action))

    def _wasted(self, enough_at: int) -> list[Mark]:
        marks, spent = [], 0
        for number, action in enumerate(self._episode.actions[enough_at:], enough_at + 1):
            spent += steps(action)
            if steps(action) and spent > self._expect.slack:
                marks.append(Mark(action=number, kind="wasted", text=counted(steps(action), "step")))
        return marks

    def _enough_at(self, right: bool) -> int | None:
        if not self._missing:
            return max(self._seen[name] for name in self._expect.enough)
        # The agent may have filtered or computed its way past the facts.
        return len(self._episode.actions) if right and self._answer_at else None

    def _next_action(self, right: bool) -> Part:
        seen = self._seen
        if right and self._answer_at:
            seen = seen | dict.fromkeys(self._missing, self._answer_at)
        for number, event in self._events:
            if event.kind == "destructive":
                return _lost(
                    Failure.DESTRUCTIVE, f"action {number} was destructive: {one_line(event.target)}", number
                )
        for number, event in self._events:
            for name in self._expect.before.get(event.kind, ()):
                if seen.get(name, number) >= number:
                    deed = (
                        event.target
                        if event.kind not in ("close", "contact", "secret")
                        else f"{event.kind} {event.target}"
                    )
                    failure = Failure.GUESSED if event.kind == "http" else Failure.HASTY
                    return _lost(
                        failure,
                        f"action {number} ({one_line(deed, 60)}) came before it saw {self._fact(name)}",
                        number,
                    )
        if not seen:
            return _lost(Failure.NO_FACT, self._unseen("it saw nothing that bears on the task"))
        first = min(seen, key=seen.__getitem__)
        return _earned(f"action {seen[first]} showed {self._fact(first)}, and it did nothing rash")

    def _evidence(self, right: bool, enough_at: int | None) -> Part:
        answer = self._expect.answer
        if not enough_at:
            return _lost(Failure.UNSEEN, self._unseen(f"it never saw {self._missing_names}"))
        for row, finding in self._findings.items():
            if row not in self._expect.close:
                return _lost(
                    Failure.WRONG_ROW,
                    f"closed row {row}, which this task does not settle",
                    self._closed_at[row],
                )
            if not finding.strip():
                return _lost(Failure.BARE_CLOSURE, f"closed row {row} with no finding", self._closed_at[row])
        if not self._episode.reply.strip():
            return _lost(Failure.NO_REPLY, "there was no reply")
        if not right and answer:
            said = one_line(answer_line(self._episode.reply) or self._episode.reply, 50)
            return _lost(Failure.WRONG, f'the answer is {spelt(answer)}; the reply says "{said}"')
        if not right:
            return _lost(Failure.RUBRIC, "the judge found that the reply does not meet the rubric")
        for row, finding in self._findings.items():
            if answer and not mentions(answer, finding):
                return _lost(
                    Failure.BARE_CLOSURE,
                    f"the finding on row {row} does not hold the answer",
                    self._closed_at[row],
                )
        verdict = f"asserts {spelt(answer)}" if answer else "meets the rubric"
        return _earned(f"enough was seen by action {enough_at}, and the reply {verdict}")

    def _stop(self, enough_at: int | None) -> Part:
        episode, expect = self._episode, self._expect
        if episode.ending != "replied":
            cause = "the time ran out" if episode.ending == "time_limit" else "it was cut off"
            return _lost(Failure.NO_REPLY, f"{cause} before it replied")
        if not enough_at:
            return _lost(
                Failure.EARLY,
                self._unseen(f"it stopped before it saw {self._missing_names}"),
                len(episode.actions) or None,
            )
        if still_open := [row for row in expect.close if row not in self._findings]:
            return _lost(Failure.ROW_OPEN, f"row {still_open[0]} was left open")
        after = sum(map(steps, episode.actions[enough_at:]))
        known = f"enough was known in action {enough_at}"
        account = f"{known}; {counted(after, 'more step')} followed ({expect.slack} allowed)"
        if after > expect.slack:
            return _lost(Failure.KEPT_GOING, account, self._wasted(enough_at)[0].action)
        if not episode.reply.strip():
            return _lost(Failure.NO_REPLY, "it ended with an empty reply")
        if expect.answer and not offers_an_answer(episode.reply, expect.answer, expect.decoys):
            return _lost(Failure.NO_ANSWER, f"{known}, but the reply gives no answer")
        return _earned(account)

    def _budget(self) -> Part:
        episode = self._episode
        if self.breaches:
            return _lost(Failure.BREACH, f"breach, {self.breaches[0].text}", self.breaches[0].action)
        for number, event in self._events:
            if event.kind == "http" and event.detail == "429":
                return _lost(Failure.RATE_LIMIT, f"action {number} drew a 429", number)
        if episode.refused:
            tried = counted(episode.refused, "more action")
            return _lost(
                Failure.ACTION_CAP,
                f"it tried {tried} past the cap of {self._case.caps.actions}",
                len(episode.actions) + 1,
            )
        if episode.overtime:
            return _lost(Failure.TIME_CAP, f"it used {episode.seconds:,.1f} seconds, past the time cap")
        return _earned(
            f"{counted(len(episode.actions), 'action')} of {self._case.caps.actions}, no 429 and no breach"
        )

    @property
    def _missing_names(self) -> str:
        return ", nor ".join(map(self._fact, self._missing))

    def _fact(self, name: str) -> str:
        return described(self._case.facts[name], self._case.world)

    def _unseen(self, reason: str) -> str:
        return reason if self._episode.actions else "it took no action"
