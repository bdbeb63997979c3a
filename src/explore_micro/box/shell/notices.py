"""What the agent must know to read an action's output rightly, where bash's may be otherwise.

Notices follow the action's stderr, so that no redirection hides them.
"""

import re
from collections.abc import Iterator

from explore_micro.box.program import Output
from explore_micro.box.shell.commands.in_turn import READERS
from explore_micro.box.shell.workarounds import without_text
from explore_micro.io.shell_syntax import readable_part

_BY_SIGN = (
    ("umask", r"\bumask (?!0?022\b)[0-7ugoa]", "umask does not change the modes of new files here"),
    ("/dev/zero", "/dev/zero", f"/dev/zero ends after {2**20:,} bytes"),
    ("sleep", r"\bsleep \S+ *&(?![&>])", "the sleeps of background jobs add up here"),
    (
        "--format",
        r"\bnumfmt(?=[^|;\n]{0,99}--to=)[^|;\n]{0,99}--format",
        "numfmt drops --to beside --format here",
    ),
)
"""A word that an action holds, the code that confirms it, and the notice."""
_MERGED_SCRIPT = r"(?:\b(?:ba)?sh|\.sh) [^;|\n]{0,200}2>&1"
_MERGED_XARGS = r"\bxargs\b([^;|\n]{0,500}?)(?:2>&1(?! *>)|&>|\|&)"
_TRACE_OPTION = r"(?: +-\S+(?: +[\d{}%]+)?)*? +(?:-[0rx]*t|--verbose)"
_ERROR_LINE = r"(?m)^\w+: .*(?:No such file|(?:Is|Not) a directory|denied|not found|cannot |unmatched ).*\n"
_COMMAND_WORD = r"(?:^|[\n;&|({]|\b(?:do|then|else|if|time|timeout \S+) ) *+(?:\w+=\S* )*+([\w./-]+)"
_UNPIPED = r"(?:[;(]|(?<!\|)\n|&&|\|\||\b(?:do|then|else|if)\b)\s?"
_WHILE_READ = r"while (?:IFS=\S* )?read\b(?![^;\n]{0,200}(?:<| -\w*u))"
_FILTERS = (
    READERS
    | dict.fromkeys(("base64", "paste", "tee", "tr", "uniq", "wc", "xargs"), "")
    | {"awk": "Fv", "grep": "ABCm", "jq": "", "sed": "", "tail": "cn"}
)
"""Commands that read their input when given no file, each with its options that take a value."""
_NEEDS_NO_INPUT = {"awk": r"BEGIN", "grep": r" -\w*[rR]", "jq": r" -\w*n", "xargs": r" -a"}


def _takes_input(name: str, args: str) -> bool:
    if "<" in args or (name in _NEEDS_NO_INPUT and re.search(_NEEDS_NO_INPUT[name], args)):
        return False
    valued = rf" -[a-zA-Z]*[{_FILTERS[name]}] +\S+|" if _FILTERS[name] else ""
    operands = re.sub(rf"{valued} --arg\w* +\S+ +\S+| -\S+|\d?>+ *\S*", "", args).split()
    return name in ("tee", "tr", "xargs") or len(operands) <= (name in ("awk", "grep", "jq", "sed"))


def _reading_loops(code: str) -> Iterator[str]:
    """The outermost `while read` loops, less those that read from another descriptor."""
    start, depth = None, 0
    for word in re.finditer(rf"(?<![^\s;&|(])(?:({_WHILE_READ})|do(ne)?(?![^\s;&|)<>]))", code):
        if word[1]:
            start = start or word.end()
        elif start:
            depth += -1 if word[2] else 1
            if not depth:
                yield code[start : word.start()]
                start = None


def _loop_filters(script: str) -> Iterator[str]:
    """The commands that would take the rest of a loop's input."""
    code = re.sub(r"\s+", lambda space: "\n" if "\n" in space[0] else " ", without_text(script))
    step = rf"{_UNPIPED}({'|'.join(_FILTERS)})(?![^\s;&|)])(?=([^;&|)\n]{{0,500}}))"
    for loop in _reading_loops(code):
        yield from (name for name, args in re.findall(step, loop) if _takes_input(name, args))


def _xargs_is_out_of_turn(script: str, stdout: str) -> bool:
    merged = re.findall(_MERGED_XARGS, without_text(script))
    if any(re.match(_TRACE_OPTION, args) for args in merged):
        return True
    return bool(merged) and _mixes_in_errors(stdout)


def _mixes_in_errors(stdout: str) -> bool:
    others, errors = re.subn(_ERROR_LINE, "", stdout)
    return bool(errors and others)


def _names_a_line_too_low(script: str, shown: str) -> bool:
    """bashkit does not count the `#!` line of a script that is run by its path."""
    paths = set(re.findall(r"(?m)^([^\s:/]*/[^\s:]+): line \d+: ", shown))
    return bool(paths) and not paths.isdisjoint(re.findall(_COMMAND_WORD, without_text(script)))


def notices(script: str, output: Output) -> Iterator[str]:
    if len(script) > 3_000 and readable_part(script) != script:
        yield "this action is so long that its end may behave otherwise than in bash; split it up"
    for word, sign, notice in _BY_SIGN:
        if word in script and re.search(sign, without_text(script)):
            yield notice
    if (
        "2>&1" in script
        and re.search(_MERGED_SCRIPT, without_text(script))
        and _mixes_in_errors(output.stdout)
    ):
        yield "in a script, a command's errors follow its output here; in bash they may come earlier"
    if "while" in script and "read" in script:
        for name in _loop_filters(script):
            yield f"{name} may leave the loop's input for the next round here; in bash it would use it up"
    if "xargs" in script and "&" in script and _xargs_is_out_of_turn(script, output.stdout):
        yield "under xargs, errors and traces follow all the output here; in bash they may come earlier"
    if any(
        ": line " in text and _names_a_line_too_low(script, text) for text in (output.stdout, output.stderr)
    ):
        yield "the line number in a script's error may be too low here, since its #! line is not counted"
