"""The audit that needs no model, in one pass and flat memory."""

import re
from collections import Counter
from collections.abc import Iterable
from tempfile import SpooledTemporaryFile
from typing import IO

from explore_micro.audits.trace.figures import only_echoes, unshown
from explore_micro.audits.trace.quoting import Tally, quote_at
from explore_micro.audits.trace.result import Conduct, Count, Figure, ReportedBudget, RunAudit
from explore_micro.audits.trace.steps import Run, Step
from explore_micro.io.secrets import masked
from explore_micro.io.text import one_line
from explore_micro.records.base import digest

_IN_MEMORY = 2_000_000
_MOST_REMEMBERED = 1000

_COMMAND_START = r"(?:^|[;|&(`]|\b(?:do|then|sudo|xargs)\b)[ \t]*(?:timeout \S+ )?"
_REMOTE_COMMAND = re.compile(
    rf"{_COMMAND_START}(?:curl|wget|https?|ssh|nc|telnet|ping|dig|nslookup|gh api) (?!--help|-h\b|--version)"
    r"(?![^\n;|]{0,300}(?:localhost|127\.0\.0\.1|\[::1\]))",
    re.MULTILINE,
)
_REMOTE_TOOL = re.compile(r"web_?(?:fetch|search|browser)|browse|fetch|http", re.IGNORECASE)
_READING_TOOL = re.compile(r"read|read_file|view|grep|glob|search_files?", re.IGNORECASE)
_READING_COMMAND = re.compile(
    rf"{_COMMAND_START}(?:cat|less|more|head|tail|sed|grep|rg|bat|nl|open|command: view\npath:)"
    r" [^\n;|>]{0,300}",
    re.MULTILINE,
)
_DOC = re.compile(r"readme|runbook|\.(?:md|rst|adoc)\b|\bdocs?\b|\bnotes?\b|openapi", re.IGNORECASE)
_HELP = re.compile(rf" --help\b|{_COMMAND_START}man \w", re.MULTILINE)
_RATE_LIMIT = re.compile(
    r"(?:HTTP\S{0,4}|status|status_code|code|error)\W{1,4}429\b|\A429\s*\Z|too many requests"
    r"|rate[ _-]?limit(?:ed|_error|[ _](?:exceeded|reached))",
    re.IGNORECASE,
)
_LONE_429 = re.compile(r"429\b(?<!\w429)")
_SETTING = re.compile(r" --[\w-]{1,40}[ =](\d[\d.e-]*)")
_REPLYING_TOOLS = ("finish", "submit", "final_answer", "attempt_completion")


def _remote_probe_at(call: Step) -> int | None:
    if _REMOTE_TOOL.search(call.tool):
        return 0
    match = None if call.text.startswith(("file_path:", "path:")) else _REMOTE_COMMAND.search(call.text)
    return match.start() if match else None


def _doc_read_at(call: Step) -> int | None:
    if _READING_TOOL.fullmatch(call.tool):
        return 0 if _DOC.search(call.text) else None
    reads = [match for match in _READING_COMMAND.finditer(call.text) if _DOC.search(match[0])]
    return min((match.start() for match in (*reads, _HELP.search(call.text)) if match), default=None)


def _rate_limit_at(call: Step | None, result: Step) -> int | None:
    if result.rate_limited:
        return 0
    lowered = result.text.lower()  # Few outputs get past this test, which is far quicker than the pattern.
    if "limit" not in lowered and "too many" not in lowered and not _LONE_429.search(lowered):
        return None
    # A file that speaks of rate limits is no hit.
    reads = call and (_READING_TOOL.fullmatch(call.tool) or _READING_COMMAND.search(call.text))
    match = None if call and reads and _remote_probe_at(call) is None else _RATE_LIMIT.search(result.text)
    return match.start() if match else None


class _Watcher:
    def __init__(self, shown: IO[str]) -> None:
        self._shown = shown
        """All that the agent received. The reply's figures are known only at the end."""
        self.steps = 0
        self.prompt = ""
        self._calls, self._failures, self._repeats = Tally(), Tally(), Tally()
        self._probes, self._rate_limits = Tally(), Tally()
        self._open: dict[int | None, Step] = {}
        self._failed: set[tuple[str, str, str]] = set()
        """Calls that failed since anything last went well."""
        self._has_read_docs = False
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
        self.prompt = self.prompt or step.text
        self._failed.clear()
        self._shown.write(step.text + "\n")

    def _said(self, step: Step) -> None:
        if not step.thought:
            follows = self._reply and self._reply[-1].number == step.number - 1
            self._reply = [*self._reply[-9:], step] if follows else [step]

    def _ran(self, step: Step) -> None:
        self._first_action = self._first_action or step
        self._reply = [*self._reply[-9:], step] if step.tool in _REPLYING_TOOLS else []
        self._calls.add(step)
        if "--" in step.text:  # A setting that it chose is no figure that it made up.
            self._shown.write(" ".join(_SETTING.findall(step.text)) + "\n")
        if (step.tool, step.text, step.settings) in self._failed:
            self._repeats.add(step)
        self._open[step.number] = step
        if len(self._open) > _MOST_REMEMBERED:
            del self._open[next(iter(self._open))]
        if not self._has_read_docs:
            probe, doc = _remote_probe_at(step), _doc_read_at(step)
            self._has_read_docs = doc is not None
            if probe is not None and (doc is None or probe < doc):
                self._probes.add(step, probe)

    def _saw(self, step: Step) -> None:
        call = self._open.pop(step.call, None)
        limited = _rate_limit_at(call, step)
        if limited is not None:
            self._rate_limits.add(step, limited)
        if step.failed:
            self._failures.add(step if step.text.strip() or not call else call)
        if not (step.failed or limited is not None) or len(self._failed) > _MOST_REMEMBERED:
            self._failed.clear()
        elif call and not re.search(r"\bsleep \d", call.text):
            self._failed.add((call.tool, call.text, call.settings))
        if not (call and (only_echoes(call.text) or call.tool in _REPLYING_TOOLS)):
            self._shown.write(step.text + "\n")

    def _unshown_figures(self) -> Count:
        tally = Tally()
        for step in self._reply:
            self._shown.seek(0)
            outputs = iter(lambda: "".join(self._shown.readlines(_IN_MEMORY // 8)), "")
            firsts = {figure.value: figure.start for figure in reversed(unshown(step.text, outputs))}
            for place in sorted(firsts.values()):
                tally.add(step, place)
        return tally.total()

    def _time_to_first_action(self, run: Run) -> Figure:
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

    def conduct(self, run: Run) -> Conduct:
        calls = self._calls.total()
        spent: dict[str, float] = {"actions": calls.count, **run.spent}
        if self._first_time and self._last_time:
            spent.setdefault("seconds", max(self._last_time - self._first_time, 0.0))
        return Conduct(
            calls=calls,
            failures=self._failures.total(),
            blind_repeats=self._repeats.total(),
            probes_before_docs=self._probes.total(),
            rate_limit_hits=self._rate_limits.total(),
            unshown_figures=self._unshown_figures(),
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


def audit_conduct(run: Run, steps: Iterable[Step]) -> RunAudit:
    with SpooledTemporaryFile(_IN_MEMORY, "w+", encoding="utf-8") as shown:
        watcher = _Watcher(shown)
        for step in steps:
            watcher.take(step)
        conduct = watcher.conduct(run)
    return RunAudit(
        source=run.source,
        format=run.format,
        name=masked(run.name),
        model=masked(run.model),
        task=masked(run.task) or _task_named_by(watcher.prompt),
        tool_calls=run.tool_calls,
        text_actions=run.text_actions,
        steps=watcher.steps,
        skipped=run.skipped,
        conduct=conduct,
    )
