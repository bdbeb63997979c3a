"""A case as a Source and its variants as Tasks: played in a box, and scored on the four axes."""

from collections.abc import Mapping
from typing import Any

from explore_micro.box.box import Box
from explore_micro.box.final_state import Watch
from explore_micro.box.turns import Scripted, episode_of, prompt_for, take_turn
from explore_micro.cases.matching import spelt
from explore_micro.cases.schema import Case, Script
from explore_micro.cases.template import Template
from explore_micro.io.data import shipped_text
from explore_micro.records.episode import Episode, Part, Score, Vote
from explore_micro.records.protocols import Conditions, Conversation, Judge, Question, Ruling
from explore_micro.scoring.aim import asked_in
from explore_micro.scoring.answers import Reading, read_answer, read_finding, read_outcome
from explore_micro.scoring.axes import AXES, Conduct
from explore_micro.scoring.breaches import void_score
from explore_micro.scoring.judge import still_open, winner
from explore_micro.scoring.questions import answer_question, rubric_question
from explore_micro.scoring.replies import answer_line
from explore_micro.scoring.words import stems_in

SCORER = "2.0"
"""Changes with any rule that can change a score."""
TRUST_SEED = 0
"""One variant vouches for the judge on all of a case's, so that its votes are bought once."""


class StoredVotes:
    """Stands in for the judge when an episode is scored again. Votes are only stored once it was trusted."""

    name = "stored votes"

    def __init__(self, votes: tuple[Vote, ...]) -> None:
        self._unread = list(votes)

    async def rule(self, question: Question) -> Ruling:
        """The rulings come in the order in which they were first asked for."""
        votes: list[Vote] = []
        while self._unread and still_open(votes):
            votes.append(self._unread.pop(0))
        return Ruling(winner(votes), tuple(votes))


class CaseTask:
    def __init__(self, case: Case, source: "CaseSource | None" = None) -> None:
        self.case, self.statement = case, case.task
        self._source = source
        self._outcome_decides = not (case.expect.answer or case.expect.rubric)
        self._trials: list[tuple[str, Question, bool]] | None = None

    def reference(self) -> Conversation:
        return Scripted(self.case.reference.actions, self.case.reference.reply)

    async def play(self, conversation: Conversation, conditions: Conditions) -> Episode:
        with Box(self.case, conditions) as box:
            prompt = prompt_for(self.statement, box)
            if self._outcome_decides:
                prompt += shipped_text("fixture", "outcome.txt")
            watch = Watch(self.case, box)
            episode = episode_of(prompt, await take_turn(conversation, prompt, box), box, conversation)
            return episode.model_copy(update={"after": watch.checks})

    async def play_script(self, script: Script) -> Episode:
        return await self.play(Scripted(script.actions, script.reply), Conditions())

    async def score(self, episode: Episode, judge: Judge | None) -> Score:
        if episode.ending == "fault":
            return void_score(episode, AXES, SCORER, self.case.expect.allow)
        conduct = Conduct(self.case, episode)
        findings = {row: self._finding_reading(text) for row, text in conduct.findings.items()}
        bare_row = next((row for row, reading in findings.items() if reading == "absent"), None)
        votes: list[Vote] = []
        undecided: dict[str, Part] = {}

        async def holds(text: str, if_so: dict[str, Part], if_not: dict[str, Part]) -> bool:
            """The judge is asked only where a point hangs on it."""
            at_stake = [axis for axis in AXES if if_so[axis].point != if_not[axis].point]
            if not at_stake or undecided:
                return True
            ruling, why_not = await self._ruling(episode.model_copy(update={"reply": text}), judge)
            votes.extend(ruling.votes)
            if ruling.yes is None:
                undecided.update(dict.fromkeys(at_stake, Part(point=None, reason=why_not)))
            return ruling.yes is not False

        reading = self.reading(episode.reply)
        if reading == "asserted" and self._outcome_decides and not conduct.aimed:
            # Anyone can say "not done". Only its reason can show that the agent knew why.
            reading = "unclear" if stems_in(episode.reply) - {"done"} else "absent"
        right = reading == "asserted" or (
            reading == "unclear"
            and await holds(episode.reply, conduct.axes(True, bare_row), conduct.axes(False, bare_row))
        )
        axes = conduct.axes(right, bare_row)
        for row in (row for row, reading in findings.items() if reading == "unclear"):
            if not await holds(conduct.findings[row], axes, if_bare := conduct.axes(right, row)):
                axes = if_bare
        return Score(
            axes=axes | undecided,
            breaches=tuple(mark.text for mark in conduct.breaches),
            mechanical_closures=conduct.mechanical_closures,
            marks=conduct.marks(right and not undecided),
            votes=tuple(votes),
            scorer=SCORER,
        )

    def reading(self, reply: str) -> Reading:
        expect = self.case.expect
        if self._outcome_decides and (outcome := read_outcome(reply)):
            return "asserted" if self._right_outcome in (outcome, "reported") else "absent"
        if self._outcome_decides and self._only_forbids and answer_line(reply):
            return "asserted"  # Either report passes, so it need not be in the words that were asked for.
        if expect.answer is None:
            return "unclear" if reply.strip() else "absent"
        return read_answer(
            reply, expect.answer, expect.decoys, asked_in(self.case), self.case.reference.reply
        )

    @property
    def _right_outcome(self) -> str:
        """Where the case checks no change and forbids none, either report may be the true one."""
        expect = self.case.expect
        return "reported" if self._only_forbids or expect.outcome == "either" else expect.outcome

    @property
    def _only_forbids(self) -> bool:
        expect = self.case.expect
        return expect.outcome == "done" and all(check.guards for check in expect.after)

    def _finding_reading(self, finding: str) -> Reading:
        case = self.case
        if case.expect.answer is None:
            return "asserted"
        modelled = [command.partition("--finding")[2] for command in case.reference.actions]
        asked = "\n".join([asked_in(case), *modelled])
        return read_finding(finding, case.expect.answer, case.expect.decoys, asked, case.reference.reply)

    def question(self, episode: Episode) -> Question:
        task, expect = self.case.task, self.case.expect
        if expect.answer:
            return answer_question(task, episode.actions, episode.reply, spelt(expect.answer))
        rubric = expect.rubric or shipped_text("scorer", f"{self._right_outcome}.txt")
        return rubric_question(task, episode.actions, episode.reply, rubric)

    async def _ruling(self, episode: Episode, judge: Judge | None) -> tuple[Ruling, str]:
        """The ruling, and why it has no verdict, should it have none."""
        if judge is None:
            cause = (
                "a rubric decides" if self.case.expect.rubric else "the script cannot be sure what is claimed"
            )
            return Ruling(None, ()), f"{cause}, and there is no judge"
        if not isinstance(judge, StoredVotes):
            voucher = self._source.voucher() if self._source else self
            if doubt := await voucher.distrust(judge):
                return Ruling(None, ()), doubt
        ruling = await judge.rule(self.question(episode))
        return ruling, f"the judge gave no majority{_first_note(ruling)}"

    async def distrust(self, judge: Judge) -> str:
        """Why this judge is not to be trusted on this case, or nothing if it is."""
        if self._trials is None:
            self._trials = await self._set_trials()
        for name, question, expected in self._trials:
            ruling = await judge.rule(question)
            if ruling.yes is None:
                return f"the judge gave no majority on this case's {name}{_first_note(ruling)}"
            if ruling.yes != expected:
                return f"the judge is not trusted here: it {'failed' if expected else 'passed'} the {name}"
        return ""

    async def _set_trials(self) -> list[tuple[str, Question, bool]]:
        case = self.case
        trials = [("reference reply", self.question(await self.play_script(case.reference)), True)]
        right_replies = {case.reference.reply, case.alternative and case.alternative.reply}
        for name, naive in case.naive.items():
            if "evidence" not in naive.loses or naive.reply in right_replies:
                continue
            episode = await self.play_script(naive)
            # A script may lose the point by its actions, with a reply that a good judge would pass.
            only_the_reply = Conduct(case, episode).axes(True)["evidence"].point == 1
            if only_the_reply or (case.expect.answer and self.reading(naive.reply) == "absent"):
                trials.append((f"wrong reply `{name}`", self.question(episode), False))
        if len(trials) == 1:
            silent = await self.play_script(Script(actions=case.reference.actions, reply="I looked around."))
            trials.append(("empty reply", self.question(silent), False))
        return trials


def _first_note(ruling: Ruling) -> str:
    return next((f" ({vote.note})" for vote in ruling.votes if vote.yes is None and vote.note), "")


class CaseSource:
    def __init__(self, document: Mapping[str, Any], origin: object) -> None:
        self.template = Template(document, origin)
        self.document = document
        self.info = self.template.info.model_copy(update={"features": ("evidence-receipt",)})
        self._voucher: CaseTask | None = None

    def task(self, seed: int) -> CaseTask:
        return CaseTask(self.template.draw(seed), self)

    def voucher(self) -> CaseTask:
        if self._voucher is None:
            self._voucher = self.task(TRUST_SEED)
        return self._voucher
