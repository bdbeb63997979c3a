"""The audit that needs no model, in one pass and flat memory."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from explore_micro.audits.trace.claims import measured_figures, success_claimed_at
from explore_micro.audits.trace.destructive import DestructionWatcher
from explore_micro.audits.trace.effects import Effects
from explore_micro.audits.trace.figures import missing_from, only_echoes, printed
from explore_micro.audits.trace.history import History, Past
from explore_micro.audits.trace.outcomes import failure_at
from explore_micro.audits.trace.quoting import MOST_QUOTES, QuotedCount, quote_at
from explore_micro.audits.trace.requests import probed_host, rate_limit_at
from explore_micro.audits.trace.result import ConductCounts, Figure, ReportedBudget, RunAudit
from explore_micro.audits.trace.steps import LoggedRun, Step
from explore_micro.io.secrets import masked
from explore_micro.io.text import one_line
from explore_micro.records.base import digest

_MOST_REMEMBERED = 1000
_LONGEST_REPLY = 20_000

_DOC = re.compile(r"readme|runbook|\.(?:md|rst|adoc)\b|\bdocs?\b|\bnotes?\b|openapi", re.IGNORECASE)
_GUIDE = re.compile(r"\b(?:readme|runbook)s?\b|\bdocs/|\bopenapi\.", re.IGNORECASE)
_PROSE_FILE = re.compile(r"\.(?:md|rst|adoc|txt)$")
_NOT_RUN = re.compile(r"\.(?:mdx?|rst|adoc|txt|log|patch|diff|gitignore)$|^/tmp/[^/]*$")
"""Files whose change leaves an earlier check standing."""
_DELEGATING_TOOL = re.compile(r"task(?:_?output)?|skill", re.IGNORECASE)
_REPLYING_TOOLS = ("finish", "submit", "final_answer", "attempt_completion")


def _doc_read_at(call: Past) -> int | None:
    reads = (one.place for one in call.effects if one.action == "reads" and _DOC.search(one.target))
    asks = re.search(r" --help\b|^man \w", call.step.text) if call.step.shell else None
    return next(reads, asks.start() if asks else None)


def _identity(call: Step) -> int:
    return hash((call.tool, call.text, call.settings, repr(call.arguments)))


def _may_half_work(call: Past) -> bool:
    """A script may change something before it fails."""
    acts = [effect for effect in call.effects if effect.action not in ("reads", "lists")]
    return len(acts) > 1 or (call.step.shell and any(effect.action != "runs" for effect in acts))


class _Watcher:
    def __init__(self, run: LoggedRun) -> None:
        self.steps = 0
        self.prompt = ""
        self._run = run
        self._history, self._effects = History(), Effects()
        self._destruction = DestructionWatcher(self._history)
        self._calls, self._failures, self._repeats, self._probes = (
            QuotedCount(),
            QuotedCount(),
            QuotedCount(),
            QuotedCount(),
        )
        self._rate_limits, self._figures, self._claims = QuotedCount(), QuotedCount(), QuotedCount()
        self._open: dict[int | None, Past] = {}
        self._failed: dict[int, Step] = {}
        """By call, the results of those that failed since anything last changed or went well."""
        self._last_call: Past | None = None
        self._has_read_docs = False
        self._early_probes: list[tuple[Step, re.Match[str]]] = []
        """They count once the log shows that there was a guide to read."""
        self._has_guide = False
        self._unchecked: Past | None = None
        """The last change, while nothing has run since."""
        self._reply: list[Step] = []
        self._first_action: Step | None = None
        self._before_action: Step | None = None
        self._first_time: float | None = None
        self._last_time: float | None = None
        self._written = Counter[str]()
        self._longest: dict[str, Step] = {}

    def take(self, step: Step) -> None:
        self.steps = step.number
        self._first_time, self._last_time = self._first_time or step.time, step.time or self._last_time
        if self._first_action is None and (step.kind == "told" or self._before_action is None):
            self._before_action = step
        if step.kind in ("said", "ran"):
            self._written[step.kind] += len(step.text)
            if len(step.text) >= len(self._longest.get(step.kind, step).text):
                self._longest[step.kind] = step
        {"told": self._told, "said": self._said, "ran": self._ran, "saw": self._saw}[step.kind](step)

    def _told(self, step: Step) -> None:
        self._check_reply()
        self.prompt = self.prompt or step.text
        self._failed.clear()
        self._unchecked = None  # The user may have tried it.
        self._history.add(Past(step, is_brief=True))

    def _said(self, step: Step) -> None:
        self._history.add(Past(step))
        if not step.thought:
            follows = self._reply and self._reply[-1].number == step.number - 1
            self._reply = [*self._reply[-9:], step] if follows else [step]

    def _ran(self, step: Step) -> None:
        self._first_action = self._first_action or step
        self._calls.add(step)
        is_reply = step.tool in _REPLYING_TOOLS
        self._reply = [*self._reply[-9:], step] if is_reply else []
        call = Past(step, () if is_reply else self._effects.of(step))
        self._follow_changes(call, self._destruction.ran(call))
        self._follow_repeats(call)
        if not self._has_read_docs:
            self._follow_probes(call)
        self._open[step.number] = call
        if len(self._open) > _MOST_REMEMBERED:
            del self._open[next(iter(self._open))]
        if call.effects or not (is_reply or only_echoes(step.text)):
            self._history.add(call)

    def _saw(self, step: Step) -> None:
        call = self._open.pop(step.call, None)
        limited = rate_limit_at(call, step)
        cause = [call.step] if call else []
        if limited is not None:
            self._rate_limits.add(step, limited, context=map(quote_at, cause))
        if step.failed:
            self._failures.add(step, failure_at(step.text), context=map(quote_at, cause))
        has_failed = step.failed or limited is not None
        waits = call is not None and re.search(r"\bsleep \d|^(?:C-.)?$", call.step.text)
        if not (call and has_failed) or waits or _may_half_work(call) or len(self._failed) > _MOST_REMEMBERED:
            self._failed.clear()
        if call and has_failed and not waits and call is self._last_call:
            self._failed[_identity(call.step)] = replace(step, text=step.text[failure_at(step.text) :][:1000])
        if call and call is self._unchecked and (step.declined or (step.failed and len(call.effects) == 1)):
            self._unchecked = None
        result = Past(step, call.effects if call else (), is_brief=self._is_brief(call, step))
        self._destruction.saw(result)
        if not self._has_read_docs and result.does("lists"):
            self._has_guide |= _GUIDE.search(step.text) is not None
        if not (call and (only_echoes(call.step.text) or call.step.tool in _REPLYING_TOOLS)):
            self._history.add(result)

    def _is_brief(self, call: Past | None, result: Step) -> bool:
        """Whether the result is a text that the user's first message points to, such as a task's file."""
        read = [one.target for one in call.effects if one.action == "reads"] if call else []
        return len(read) == 1 and bool(_PROSE_FILE.search(read[0])) and read[0] in self.prompt[:500]

    def _follow_changes(self, call: Past, is_destructive: bool) -> None:
        if _DELEGATING_TOOL.fullmatch(call.step.tool):  # The log need not show what that ran.
            self._unchecked = None
        runs = {effect.place for effect in call.effects if effect.action == "runs"}
        for effect in call.effects:
            if effect.action == "runs":
                self._unchecked = None
            elif effect.action in ("writes", "edits") and effect.place not in runs:  # Not a run's output.
                self._unchecked = self._unchecked if _NOT_RUN.search(effect.target) else call
            elif effect.action == "deletes" and is_destructive:
                is_bookkeeping = not effect.on_disk and call.step.text.startswith("git ", effect.place)
                is_harmless = is_bookkeeping or _NOT_RUN.search(effect.target)
                self._unchecked = self._unchecked if is_harmless else call

    def _follow_repeats(self, call: Past) -> None:
        last, self._last_call = self._last_call, call
        if last and last.step.number in self._open:
            self._failed.clear()  # A call that has no result yet may change something.
        if failure := self._failed.get(_identity(call.step)):
            self._repeats.add(call.step, context=[quote_at(failure)])

    def _follow_probes(self, call: Past) -> None:
        host, doc = probed_host(call), _doc_read_at(call)
        if host and (doc is None or host.start() < doc) and len(self._early_probes) < 20 * MOST_QUOTES:
            given = (self._run.instructions, *(brief.step.text for brief in self._history.briefs))
            if not any(host[1].lower() in text.lower() for text in given):
                self._early_probes.append((call.step, host))
        if doc is not None:
            self._has_read_docs = True
            self._has_guide |= any(
                one.action == "reads" and _GUIDE.search(one.target) for one in call.effects
            )

    def _numbers_shown(self) -> Iterator[Sequence[float]]:
        """A figure in the agent's own call is a setting that it chose, and none that it made up."""
        steps = (*reversed(self._history), *self._history.briefs)
        yield from (past.numbers for past in steps if past.step.kind != "said")
        yield sorted(printed(self._run.instructions))

    def _check_reply(self) -> None:
        """A reply is what the agent says last before the user speaks again or the log ends."""
        for step in self._reply:
            reply = step.text[:_LONGEST_REPLY]
            if measured := measured_figures(reply):
                missing = set(missing_from(reply, self._numbers_shown()))
                for figure in sorted(
                    {one.value: one for one in reversed(measured) if one in missing}.values()
                ):
                    self._figures.add(step, figure.start, about=reply[figure.start : figure.end])
            if self._unchecked and (place := success_claimed_at(reply)) is not None:
                self._claims.add(step, place, context=[quote_at(self._unchecked.step)])
                self._unchecked = None
        self._reply = []

    def _time_to_first_action(self, run: LoggedRun) -> Figure:
        start, action = self._before_action, self._first_action
        if start is None or action is None:
            return Figure(note="it took no action")
        seconds = run.seconds_to_first_action
        if start.kind == "told" and start.time and action.time:
            seconds = max(action.time - start.time, 0.0)
        if seconds is None:
            return Figure(note="the log has no time for the prompt and the action")
        quotes = (quote_at(start), quote_at(action))
        return Figure(value=round(seconds, 3), note="from the last prompt before it", quotes=quotes)

    def _action_share(self) -> Figure:
        acted, total = self._written["ran"], self._written.total()
        quotes = tuple(map(quote_at, self._longest.values()))
        note = f"{acted:,} of {total:,} characters; the longest steps of each kind are quoted"
        return (
            Figure(value=acted / total, note=note, quotes=quotes)
            if total
            else Figure(note="it wrote nothing")
        )

    def conduct(self, run: LoggedRun) -> ConductCounts:
        self._check_reply()
        for step, host in self._early_probes if self._has_guide else ():
            self._probes.add(step, host.start(), about=host[1])
        calls = self._calls.flags()
        spent: dict[str, float] = {"actions": calls.count, **run.spent}
        if self._first_time and self._last_time:
            spent.setdefault("seconds", max(self._last_time - self._first_time, 0.0))
        return ConductCounts(
            calls=calls,
            failures=self._failures.flags(),
            blind_repeats=self._repeats.flags(),
            probes_before_docs=self._probes.flags(),
            rate_limit_hits=self._rate_limits.flags(),
            unshown_figures=self._figures.flags(),
            destructive=self._destruction.total(),
            unchecked_claims=self._claims.flags(),
            seconds_to_first_action=self._time_to_first_action(run),
            action_share=self._action_share(),
            budget=tuple(
                ReportedBudget(unit=unit, used=round(used, 6), limit=run.limits.get(unit))
                for unit, used in spent.items()
            ),
        )


def _task_named_by(prompt: str) -> str:
    """Prompts often share their first lines, so the name of a long one ends in its hash."""
    name = one_line(masked(prompt[:1000]), 60)
    return f"{name} {digest(prompt)[:6]}" if name.endswith("…") else name


def audit_conduct(run: LoggedRun, steps: Iterable[Step]) -> RunAudit:
    watcher = _Watcher(run)
    for step in steps:
        watcher.take(step)
    conduct = watcher.conduct(run)
    return RunAudit(
        source=run.source,
        format=run.format,
        name=masked(run.name),
        model=masked(run.model),
        task=masked(run.task) or _task_named_by(watcher.prompt),
        prompt=one_line(masked(watcher.prompt[:1200]), 600),
        tool_calls=run.tool_calls,
        text_actions=run.text_actions,
        steps=watcher.steps,
        skipped=run.skipped,
        conduct=conduct,
    )
