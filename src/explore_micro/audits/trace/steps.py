"""The one record that every log becomes, and the Recorder through which readers write it."""

import json
import re
import shlex
from collections import Counter, deque
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, Literal

from explore_micro.audits.trace.outcomes import exit_code_in, has_failed, was_declined
from explore_micro.io.shell_syntax import readable_part
from explore_micro.io.text import storable

Kind = Literal["said", "ran", "saw", "told"]
"""`told` is what a person or the harness wrote. It is context, and never the agent's evidence."""

UNREAD_ACTIONS = "action in a form that cannot be read"
"""In `Run.skipped`, where a run seems to have acted and not one call could be read."""

_MAX_OPEN_CALLS = 1000
_KEPT_OF_OPEN_CALL = 4000
_MAX_INSTRUCTIONS = 200_000
_COMMAND_KEYS = ("command", "cmd", "keystrokes", "code", "script")
_SHELL_OPTIONS = re.compile(
    r"description|timeout\w*|workdir|cwd|duration|\w+_ms|max_\w+|run_in_background|security_risk|is_input"
    r"|justification|\w*permissions|prefix_rule|login|shell|tty|restart|wrapper|dangerously\w+|thought"
    r"|dir_path|directory|is_background|background|explanation|summary|reset"
)
_OTHER_LANGUAGE = re.compile(r"python|jupyter|browse|sql|script$|workflow|repl", re.IGNORECASE)
_SHELL_TOOL = re.compile(r"bash|shell|terminal", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Step:
    number: int
    """From 1, within its run."""
    kind: Kind
    text: str
    """As logged. Pass it through `io.secrets.masked` before it is shown or sent."""
    tool: str = ""
    settings: str = ""
    """For `ran`: the options of a shell call, such as its folder or permissions, which `text` leaves out."""
    call: int | None = None
    """For `saw`: the number of the step whose result this is. None where the log lacks that call."""
    failed: bool = False
    rate_limited: bool = False
    """The harness knows of a 429, whatever the output shows."""
    time: float | None = None
    """Seconds since 1970."""
    thought: bool = False
    """For `said`: reasoning or a subagent's words, which are no reply."""
    shell: bool = False
    """For `ran`: `text` is a shell script."""
    arguments: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """For `ran`, where it is no shell script: the typed arguments, as logged."""
    exit_code: int | None = None
    """For `saw`, where the log gives one. It is 0 for a failure that a pipe hid."""
    declined: bool = False
    """For `saw`: the user stopped the call, which is no failure of the agent's."""


@dataclass(slots=True, eq=False)
class LoggedRun:
    """What a log says of one run. It is complete once the run's steps have been read."""

    source: str
    format: str
    name: str = ""
    model: str = ""
    task: str = ""
    instructions: str = ""
    """The system prompt and other context from the harness, as far as they were read."""
    tool_calls: int = 0
    text_actions: int = 0
    """Calls written as prose, which the log does not list as calls."""
    spent: Counter[str] = field(default_factory=Counter)
    limits: dict[str, float] = field(default_factory=dict)
    """Like `spent`, by unit: actions, messages, tokens, seconds or dollars."""
    seconds_to_first_action: float | None = None
    """Where the steps carry no time of their own."""
    skipped: Counter[str] = field(default_factory=Counter)


def mapping(value: Any, *keys: str) -> Mapping[str, Any]:
    """The object under these keys, or an empty one."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def text_of(content: Any) -> str:
    """The words in a message's content, in any provider's form."""
    if content is None or isinstance(content, str):
        return content or ""
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_of, content)))
    if isinstance(content, dict) and "text" in content:
        return text_of(content["text"])
    if isinstance(content, dict) and re.search("image|audio|video|document", str(content.get("type"))):
        return f"[{content['type']}]"
    return json.dumps(content, ensure_ascii=False)


def seconds(stamp: Any) -> float | None:
    if isinstance(stamp, int | float):
        return (stamp / 1000 if stamp > 1e11 else stamp) if 0 < stamp < 1e14 else None
    try:
        moment = datetime.fromisoformat(stamp)
    except (TypeError, ValueError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def decoded(value: Any) -> Any:
    """Some logs hold an object or a list as a string of JSON."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(ValueError):
            return json.loads(value, strict=False)
    return value


def _call(tool: str, arguments: Any) -> tuple[str, dict[str, Any]]:
    """A shell call reads as its command, and any other as one `key: value` after another."""
    if not isinstance(typed := decoded(arguments), dict):
        return text_of(arguments), {"shell": bool(_SHELL_TOOL.search(tool))}
    keys = [key for key in typed if not _SHELL_OPTIONS.fullmatch(key)]
    if len(keys) != 1 or keys[0] not in _COMMAND_KEYS:
        return _fields(typed), {"arguments": typed}
    command = typed[keys[0]]
    if isinstance(command, list):
        command = (
            command[2] if len(command) == 3 and command[1] in ("-c", "-lc") else shlex.join(map(str, command))
        )
    if _OTHER_LANGUAGE.search(tool) or (keys[0] == "code" and not _SHELL_TOOL.search(tool)):
        return text_of(command), {"arguments": typed}
    unsaid = (keys[0], "description", "thought", "explanation", "summary")
    settings = {key: value for key, value in typed.items() if key not in unsaid}
    return text_of(command), {"shell": True, "settings": _fields(settings)}


def _fields(arguments: Mapping[str, Any]) -> str:
    return "\n".join(
        f"{key}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for key, value in arguments.items()
    )


class Recorder:
    """Numbers the steps, pairs results with calls, and holds both until they are taken."""

    def __init__(self, source: str, format: str) -> None:
        self.run = LoggedRun(source, format)
        self.time: float | None = None
        self.ready: deque[tuple[LoggedRun, Step | None]] = deque()
        """None announces a run, which may have no steps."""
        self._count = 0
        self._open: list[tuple[str, Step]] = []
        self._answered = False

    def end_run(self) -> None:
        self.ready.append((self.run, None))
        self.run = LoggedRun(self.run.source, self.run.format)
        self.time, self._count, self._open = None, 0, []

    def _add(self, kind: Kind, text: str, **fields: Any) -> Step:
        self._count += 1
        step = Step(self._count, kind, storable(text), time=self.time, **fields)
        self.ready.append((self.run, step))
        return step

    def told(self, text: str) -> None:
        if text.strip():
            self._add("told", text.strip())

    def instructed(self, text: str) -> None:
        """What the harness put before the agent. It is no step."""
        self.run.instructions = f"{self.run.instructions}{storable(text)}\n"[:_MAX_INSTRUCTIONS]

    def said(self, text: str, *, thought: bool = False) -> None:
        if text.strip():
            self._add("said", text.strip(), thought=thought)

    def ran(self, tool: Any, arguments: Any, call_id: Any = None, *, in_prose: bool = False) -> None:
        self.run.tool_calls += not in_prose
        self.run.text_actions += in_prose
        if self._answered:
            self._open = [call for call in self._open[-_MAX_OPEN_CALLS:] if call[0]]
            self._answered = False
        tool = storable(str(tool or ""))
        text, fields = _call(tool, arguments)
        step = self._add("ran", text.strip(), tool=tool, **fields)
        if step.shell and len(readable_part(step.text)) < len(step.text):
            self.run.skipped["end of a very long command"] += 1
        kept = replace(step, text=step.text[:_KEPT_OF_OPEN_CALL], arguments={})
        self._open.append(("" if call_id is None else str(call_id), kept))
        del self._open[:-_MAX_OPEN_CALLS]

    def saw(
        self,
        output: Any,
        call_id: Any = None,
        *,
        failed: bool | None = None,
        exit_code: Any = None,
        rate_limited: bool = False,
    ) -> None:
        """Ids are reused, so the nearest open call wins. Results with no id come in their calls' order."""
        wanted = "" if call_id is None else str(call_id)
        places = [place for place, (known, _) in enumerate(self._open) if known == wanted]
        if not wanted:
            places = places[:1] or list(range(len(self._open)))
        call = self._open.pop(places[-1])[1] if places else None
        text = text_of(output)
        self._answered = True
        script = call.text if call and call.shell else None
        if not isinstance(exit_code, int):
            exit_code = exit_code_in(text) if script is not None or failed is None else None
        if script is not None and text.startswith("{") and exit_code is not None:
            text = text_of(
                mapping(decoded(text)).get("output", text)
            )  # Some harnesses wrap it with its code.
        declined = not exit_code and (failed or len(text) < 400) and was_declined(text)
        self._add(
            "saw",
            text,
            tool=call.tool if call else "",
            call=call.number if call else None,
            failed=not declined and has_failed(script, text, failed, exit_code),
            exit_code=exit_code,
            declined=declined,
            rate_limited=rate_limited,
        )

    def unknown(self, kind: Any) -> None:
        label = f"unknown entry ({storable(str(kind))[:40]})"
        self.run.skipped[label if len(self.run.skipped) < 20 else "unknown entry"] += 1

    def describe(self, **facts: Any) -> None:
        """Sets the run's name, model or task, where the log gives one."""
        for key, value in facts.items():
            if isinstance(value, str | int) and value != "":
                setattr(self.run, key, storable(str(value)))

    def spend(self, **amounts: Any) -> None:
        self.run.spent.update(_amounts(amounts))

    def spent_in_all(self, **amounts: Any) -> None:
        self.run.spent |= Counter(_amounts(amounts))

    def limit(self, **amounts: Any) -> None:
        self.run.limits.update(_amounts(amounts))


def _amounts(amounts: Mapping[str, Any]) -> dict[str, Any]:
    return {unit: x for unit, x in amounts.items() if isinstance(x, int | float) and 0 < x < 1e18}
