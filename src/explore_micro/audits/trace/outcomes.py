"""How a call ended, where the log does not say or a pipe hides it."""

import re
from collections.abc import Sequence

from explore_micro.io.shell_syntax import ShellCommand, programs

_VIEWERS = {
    *("cat", "less", "more", "head", "tail", "sed", "awk", "grep", "egrep", "rg", "bat", "nl", "open", "ls"),
    *("tree", "find", "stat", "file", "wc", "du", "diff", "cmp", "sort", "uniq", "cut", "jq", "od", "xxd"),
    *("strings", "md5sum", "sha256sum", "journalctl"),
}
"""Programs that show what is already there, errors of the past included."""
IDLE = {
    *("cd", "pushd", "popd", "pwd", "echo", "printf", "true", "sleep", "export", "set", "source", "."),
    *("test", "[", "which", "date", "tee"),
}
_GIT_VIEWS = ("log", "diff", "show", "status", "grep", "blame", "ls-files")
_SAY_NO_WITH_1 = ("grep", "egrep", "rg", "diff", "cmp", "test", "pgrep")

_EXIT_CODE = re.compile(
    r"(?:^\W{0,2}(?:Exit code|exit status|(?<=\[)exit|Process exited with code"
    r"|Command \w+ with (?:exit )?code"
    r"|The command completed with exit code)[:= ]+|<returncode>|\"(?:exit_code"
    r"|returncode)\": ?)(-?\d{1,4})\b",
    re.MULTILINE | re.IGNORECASE,
)
_OPENS_WITH_ERROR = re.compile(
    r"\W{0,3}(?:error\b(?! rate|\": ?(?:null|false|\"\"))|fatal:|Script failed|success\": ?false"
    r"|status\": ?\"(?:error|fail\w*)\"|<tool_use_error>)"
    r"|\{(?:\"\w+\": ?(?:\"\"|\w+), ?){1,20}\"error\": ?\"[^\"]",  # After fields that hold nothing.
    re.IGNORECASE,
)
_SHELL_ERROR = re.compile(
    r"^[\w/.-]+: (?:[^\n]{0,300}(?:command not found|No such file or directory|Permission denied)\s*$"
    r"|(?:missing (?:argument|operand)|(?:invalid|illegal|unrecognized|unknown) option|syntax error)\b)",
    re.MULTILINE,
)
_FAILED_RUN = re.compile(
    r"^(?:Traceback \(most recent call last\)|\w*Error +Traceback \(most recent|--- FAIL: |FAIL\s|FAILED[ (]"
    r"|=* ?[1-9]\d* (?:failed|errors?)(?:,| in \d)| *Tests?:? +[1-9]\d* failed| *[1-9]\d* failing$"
    r"|# fail [1-9]"
    r"|test result: FAILED|error(?:\[E\d+\]|: could not compile)|npm (?:ERR!|error) |make\S*: \*\*\* |panic: "
    r"|\S+ ?(?:- )?error TS\d+|\S+:\d+:\d+: (?:fatal )?error: |(?:\[\w+\] )?BUILD FAIL|fatal: "
    r"|ERROR: (?!pip's dep)"
    r"|(?:ModuleNotFound|Import|Syntax)Error: |\S+: No module named )",
    re.MULTILINE,
)
_FAILED_TESTS = re.compile(
    r"^(?:FAILED \((?:failures|errors)=|=* ?[1-9]\d* failed(?:,| in \d))", re.MULTILINE
)
_COMPLAINT = re.compile(
    r"\b(?:error|failed|cannot|can't|invalid|denied|not permitted|does not exist|too (?:big|large))\b",
    re.IGNORECASE,
)
_DECLINED = re.compile(
    r"user doesn't want to (?:proceed|take)|(?:rejected|declined|denied|cancell?ed|aborted) by (?:the )?user"
    r"|user (?:has )?(?:rejected|declined|denied|cancell?ed|did not allow)|interrupted by user",
    re.IGNORECASE,
)
_EDGE = 3000


def only_views(command: ShellCommand) -> bool:
    if command.name == "git":
        return any(word in _GIT_VIEWS for word in command.words[1:4])
    return command.name in _VIEWERS or "logs" in command.words[1:5]


def _edges(output: str, width: int) -> str:
    return output if len(output) < 2 * width else f"{output[:width]}\n{output[-width:]}"


def exit_code_in(output: str) -> int | None:
    edges = _edges(output, 400)
    lowered = edges.lower()
    code = _EXIT_CODE.search(edges) if "exit" in lowered or "code" in lowered else None
    return int(code[1]) if code else None


def was_declined(output: str) -> bool:
    return _DECLINED.search(output, 0, 200) is not None


def failure_at(output: str) -> int:
    """Where the output says what went wrong, or 0."""
    sign = _FAILED_RUN.search(output) or _SHELL_ERROR.search(output)
    return sign.start() if sign else 0


def _only_says_no(script: str, output: str) -> bool:
    """Whether an exit code of 1 is a search's or a comparison's answer."""
    *before, last = programs(script) or [ShellCommand((), 0)]
    if last.name == "find":  # Some folder was closed to it, as the caller foresaw.
        return re.search(r"2> ?/dev/null", script) is not None
    # After `a && grep`, the code may be that of `a`.
    has_stopped_early = last.name not in ("diff", "cmp") and _any_works(before) and _COMPLAINT.search(output)
    return last.name in _SAY_NO_WITH_1 and not has_stopped_early


def _any_works(commands: Sequence[ShellCommand]) -> bool:
    return any(one.name not in IDLE and not only_views(one) for one in commands)


def has_failed(script: str | None, output: str, marked: bool | None, exit_code: int | None) -> bool:
    """`script` is the shell command, if the call was one, and `marked` is the log's own verdict."""
    edges = _edges(output, _EDGE)
    if script == "C-c":  # It ends a command on purpose.
        return False
    if marked or exit_code:
        if exit_code != 1 or not script or _SHELL_ERROR.search(edges) or _FAILED_RUN.search(edges):
            return True
        return not _only_says_no(script, edges[-600:])
    is_known = marked is not None or exit_code is not None
    if not is_known and _OPENS_WITH_ERROR.match(edges):
        return not (
            script and all(one.name in ("cd", "cat", "grep", "head", "tail") for one in programs(script))
        )
    shell_error = _SHELL_ERROR.search(edges)
    if not (shell_error or _FAILED_RUN.search(edges)):
        return False
    if script is None:
        return not is_known and "Traceback (most recent call last)" in edges[:400]
    commands = programs(script)
    if shell_error and shell_error[0].partition(":")[0].endswith(("sh", *(one.name for one in commands))):
        return True
    # The status is the last command's, so that of any command before it may be hidden.
    return _any_works(commands[:-1] if is_known and not _FAILED_TESTS.search(edges) else commands)
