"""Has all the cases written at once, each in a bounded loop of drafts, and seals each as it passes."""

import asyncio
import os
import re
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from explore_micro.authoring.assignments import Assignment, repair_prompt
from explore_micro.authoring.copies import KnownCases
from explore_micro.authoring.drafts import case_text, inspected
from explore_micro.authoring.inspection import Submission
from explore_micro.authoring.outcome import Authored, CaseReport
from explore_micro.cases.sealing import SealedCase, SealKey, with_canary, write_set
from explore_micro.io.files import parse_yaml
from explore_micro.io.text import counted
from explore_micro.models.providers import open_model
from explore_micro.models.served import ServedModel
from explore_micro.models.spending import Wallet
from explore_micro.records.episode import Usage
from explore_micro.records.errors import BudgetSpent, InputError, ProviderFault
from explore_micro.records.messages import Completion, Message
from explore_micro.records.options import Options
from explore_micro.runs.fairness import Problem
from explore_micro.runs.sealed_sets import check_new_set

_LONG_DRAFT = Usage(input_tokens=12_000, output_tokens=16_000)
_CUT_OFF = Problem("the reply was cut off", "write a shorter case, with more of its filler from loops")
# It does not say which case: the author sees none but its own.
_COPY = Problem("it is a near copy of another case", "invent another situation, in new words throughout")


class Author:
    """Making one checks all that could keep a paid-for case from being sealed."""

    def __init__(
        self, options: Options, out: Path, *, seeds: int, repairs: int, tell: Callable[[str], None]
    ) -> None:
        if not options.model:
            raise InputError("name the model that writes the cases, such as --model anthropic/NAME")
        if not options.key:
            raise InputError("give --key FILE, apart from --out; it is made if it does not exist")
        check_new_set(out, options.key)
        self._seeds, self._repairs, self._tell = seeds, repairs, tell
        self._wallet = Wallet(options.max_dollars)
        self._model = open_model(options.model, options.base_url, self._wallet)
        out.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out.parent).close()
        self._key = SealKey.made_if_missing(options.key)
        self._known = KnownCases(out, self._key)
        self._authored = Authored(out)
        self._sealed: list[SealedCase] = []
        self._cores = asyncio.Semaphore(os.cpu_count() or 1)

    async def write(self, assignments: Sequence[Assignment]) -> Authored:
        self._tell(f"Asking {self._model.name} for {counted(len(assignments), 'case')}.")
        if not self._model.priced:
            self._tell("Its price is unknown, so --max-dollars counts it at a dear model's.")
        for file in self._known.unread:
            self._tell(f"{file} is damaged or has another key, so copies of it are not looked for.")
        try:
            await asyncio.gather(*map(self._write_one, assignments))
        finally:
            await self._model.close()
        return self._authored

    async def _write_one(self, assignment: Assignment) -> None:
        report = CaseReport(assignment.label, assignment.family, twin=bool(assignment.twin_of))
        self._authored.cases.append(report)
        try:
            async with self._wallet.room_for(self._cost_of_a_case):
                await self._draft_and_repair(assignment, report)
        except BudgetSpent:
            report.stopped = f"the cap of ${self._wallet.max_dollars:g} is reached; raise --max-dollars"
        except ProviderFault as fault:
            report.stopped = self._without_quotation(fault)

    def _cost_of_a_case(self) -> float | None:
        """A draft is paid for when it arrives. Where a long one would pass the cap, cases go one by one."""
        listed = (
            self._model.price(_LONG_DRAFT)
            if isinstance(self._model, ServedModel)
            else 0.0
            if self._model.priced
            else None
        )
        long_draft = self._wallet.cost(_LONG_DRAFT.model_copy(update={"dollars": listed}))
        return long_draft if self._wallet.spent + long_draft <= self._wallet.max_dollars else None

    async def _draft_and_repair(self, assignment: Assignment, report: CaseReport) -> None:
        messages = [Message("user", assignment.prompt)]
        while report.drafts <= self._repairs:
            completion = await self._model.complete(messages)
            self._authored.usage += completion.usage
            report.drafts += 1
            problems = await self._seal_if_sound(completion, assignment, report)
            report.problems = [problem.kind for problem in problems]
            self._tell(f"{report.label}, draft {report.drafts}: {'; '.join(report.problems) or 'sealed'}")
            if not problems:
                return
            repair = repair_prompt([f"{kind}: {detail}" for kind, detail in problems])
            messages = [messages[0], Message("assistant", completion.message.text), Message("user", repair)]

    async def _seal_if_sound(
        self, completion: Completion, assignment: Assignment, report: CaseReport
    ) -> Sequence[Problem]:
        if completion.cut_off:
            return [_CUT_OFF]
        text = case_text(completion.message.text, assignment)
        async with self._cores:
            found = await inspected(Submission(text=text, family=assignment.family, seeds=self._seeds))
        if found.problems:
            return found.problems
        if not self._known.admit(parse_yaml(text, assignment.label)):
            return [_COPY]
        # The set is written anew with each case, so that an interrupted run keeps what was paid for.
        self._sealed.append(with_canary(f"{assignment.id}.case.yaml", assignment.family, text))
        self._authored.cover = write_set(self._authored.out, self._sealed, self._key, self._model.name)
        report.sealed, report.needs_judge = True, found.needs_judge
        return []

    def _without_quotation(self, fault: ProviderFault) -> str:
        """A fault quotes the provider in brackets, and what the provider said may hold a draft."""
        name = self._model.name if str(fault).startswith(self._model.name) else ""
        rest, quoted = re.subn(r" \(.*\)", "", str(fault).removeprefix(name), flags=re.DOTALL)
        hint = " (its own words may hold a case; to see such words, try `explore-micro check --judge MODEL`)"
        return f"{name}{rest}{hint * quoted}"
