"""Has all the cases written at once, each in a bounded loop of drafts, and keeps each as it passes."""

import asyncio
import os
import re
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from explore_micro.authoring.assignments import Assignment, check_new_case, repair_prompt
from explore_micro.authoring.copies import KnownCases
from explore_micro.authoring.drafts import case_text, inspected
from explore_micro.authoring.inspection import Submission
from explore_micro.authoring.outcome import Authored, CaseReport
from explore_micro.cases.sealing import SealedCase, SealKey, with_canary, write_set
from explore_micro.io.files import parse_yaml, write_new
from explore_micro.io.text import counted
from explore_micro.models.providers import open_model
from explore_micro.models.served import ServedModel
from explore_micro.models.spending import Wallet
from explore_micro.records.episode import Usage
from explore_micro.records.errors import BudgetSpent, InputError, ProviderFault
from explore_micro.records.messages import Completion, Message
from explore_micro.records.options import Options
from explore_micro.runs.fairness import Unfairness
from explore_micro.runs.sealed_sets import check_new_set

_LONG_DRAFT = Usage(input_tokens=12_000, output_tokens=16_000)
_CUT_OFF = Unfairness("the reply was cut off", "write a shorter case, with more of its filler from loops")
# It does not say which case: the author sees none but its own.
_COPY = Unfairness("it is a near copy of another case", "invent another situation, in new words throughout")


class _Set:
    def __init__(self, out: Path, key: SealKey) -> None:
        self.key, self.known = key, KnownCases(out, key)
        self.cases: list[SealedCase] = []


class Author:
    """Making one checks all that could keep a paid-for case from being saved."""

    def __init__(
        self,
        options: Options,
        assignments: Sequence[Assignment],
        out: Path,
        *,
        seeds: int,
        repairs: int,
        tell: Callable[[str], None],
    ) -> None:
        """`out` is the set for those assignments that have no file of their own."""
        if not options.model:
            raise InputError("name the model that writes the cases, such as --model anthropic/NAME")
        files = [assignment.file for assignment in assignments if assignment.file]
        key = options.key if len(files) < len(assignments) else None
        if len(files) < len(assignments) and not key:
            raise InputError("give --key FILE, apart from --out; it is made if it does not exist")
        if key:
            check_new_set(out, key)
        for file in files:
            check_new_case(file)
        self._assignments, self._seeds, self._repairs, self._tell = assignments, seeds, repairs, tell
        self._wallet = Wallet(options.max_dollars)
        self._model = open_model(options.model, options.base_url, self._wallet)
        out.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out.parent).close()
        self._set = _Set(out, SealKey.made_if_missing(key)) if key else None
        self._authored = Authored(out)
        self._texts: dict[str, str] = {}
        self._over = {assignment.id: asyncio.Event() for assignment in assignments}
        self._cores = asyncio.Semaphore(os.cpu_count() or 1)

    def knows(self, text: str) -> None:
        """No sealed case may be a near copy of this one."""
        if self._set:
            self._set.known.add(parse_yaml(text, "a case"))

    async def write(self) -> Authored:
        assignments = self._assignments
        self._tell(f"Asking {self._model.name} for {counted(len(assignments), 'case')}.")
        if not self._model.priced:
            self._tell("Its price is unknown, so --max-dollars counts it at a dear model's.")
        for file in self._set.known.unread if self._set else ():
            self._tell(f"{file} is damaged or has another key, so copies of it are not looked for.")
        try:
            await asyncio.gather(*map(self._write_one, assignments))
        finally:
            await self._model.close()
        return self._authored

    async def _write_one(self, assignment: Assignment) -> None:
        report = CaseReport(assignment.label, assignment.family, twin=bool(assignment.twin_of))
        self._authored.cases.append(report)
        original = ""
        try:
            if assignment.twin_of and assignment.follows_its_original:
                await self._over[assignment.twin_of].wait()
                if not (original := self._texts.get(assignment.twin_of, "")):
                    report.stopped = "its original was not written"
                    return
            async with self._wallet.room_for(self._cost_of_a_case):
                await self._draft_and_repair(assignment, original, report)
        except BudgetSpent:
            report.stopped = f"the cap of ${self._wallet.max_dollars:g} is reached; raise --max-dollars"
        except ProviderFault as fault:
            report.stopped = self._without_quotation(fault)
        finally:
            self._over[assignment.id].set()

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

    async def _draft_and_repair(self, assignment: Assignment, original: str, report: CaseReport) -> None:
        messages = [Message("user", assignment.prompt(original))]
        while report.drafts <= self._repairs:
            completion = await self._model.complete(messages)
            self._authored.usage += completion.usage
            report.drafts += 1
            problems = await self._keep_if_sound(completion, assignment, report)
            report.problems = [problem.kind for problem in problems]
            result = "; ".join(report.problems) or ("sealed" if report.sealed else "saved")
            self._tell(f"{report.label}, draft {report.drafts}: {result}")
            if not problems:
                return
            repair = repair_prompt([f"{kind}: {detail}" for kind, detail in problems])
            messages = [messages[0], Message("assistant", completion.message.text), Message("user", repair)]

    async def _keep_if_sound(
        self, completion: Completion, assignment: Assignment, report: CaseReport
    ) -> Sequence[Unfairness]:
        if completion.cut_off:
            return [_CUT_OFF]
        text = case_text(completion.message.text, assignment)
        family, is_twin = assignment.family, bool(assignment.twin_of)
        async with self._cores:
            found = await inspected(Submission(text=text, family=family, seeds=self._seeds, is_twin=is_twin))
        if found.problems:
            return found.problems
        if assignment.file:
            write_new(assignment.file, text)
            self.knows(text)
            report.file = assignment.file
        elif self._set:
            if not (assignment.follows_its_original or self._set.known.admit(parse_yaml(text, "a case"))):
                return [_COPY]
            # The set is written anew with each case, so that an interrupted run keeps what was paid for.
            self._set.cases.append(with_canary(f"{assignment.id}.case.yaml", family, text))
            self._authored.cover = write_set(
                self._authored.out, self._set.cases, self._set.key, self._model.name
            )
            report.sealed = True
        self._texts[assignment.id], report.needs_judge = text, found.needs_judge
        return []

    def _without_quotation(self, fault: ProviderFault) -> str:
        """A fault quotes the provider in brackets, and what the provider said may hold a draft."""
        name = self._model.name if str(fault).startswith(self._model.name) else ""
        rest, quoted = re.subn(r" \(.*\)", "", str(fault).removeprefix(name), flags=re.DOTALL)
        hint = " (its own words may hold a case; to see such words, try `explore-micro check --judge MODEL`)"
        return f"{name}{rest}{hint * quoted}"
