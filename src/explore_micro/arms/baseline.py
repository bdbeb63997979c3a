"""A seat with no model: it searches the files for the task's words, and reports the best line.

It is the floor that an agent should beat. It sees only the prompt and the box, and imports nothing but
the standard library, so that it starts quickly.
"""

import re
import shlex
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

USAGE = """\
usage: explore-micro run --arm seat --seat explore-micro-baseline

A rule-following explorer with no model. It reads a prompt on standard input, acts through the
`box` command that the harness puts on its PATH, and prints a reply.
"""
_COMMON = """
    about after all and answer any are before but can close could did does find for from give had has have
    how into its long many may much need not now one our out please queue row say should tell than that the
    their them then there they this today use was were what when where which who why will with would you
    your yours
"""
_WORD = re.compile(r"\w+(?:[-./]\w+)*")
_FIGURE = re.compile(r"(?<![\w./:-])\d+(?:,\d{3}(?!\d))*(?:\.\d+)?(?![\w/:-]|\.\d)")
_ROW = re.compile(r"\b(?:row|queue item)\s+#?([\w-]*\d\w*)", re.IGNORECASE)
_WANTS_FIGURE = re.compile(r"\bhow (many|much|long|often|old)\b", re.IGNORECASE)
_MOST_KEYWORDS = 12
_SPARE_SECONDS = 5


class FileLine(NamedTuple):
    path: str
    text: str


class CappedBox:
    """The box, under the caps that the prompt states."""

    def __init__(self, terms: str) -> None:
        actions, seconds = re.search(r"(\d+) actions?", terms), re.search(r"([\d.]+) seconds", terms)
        self._actions_left = int(actions[1]) if actions else 12
        limit = float(seconds[1]) if seconds else 240
        self._deadline = time.monotonic() + max(limit - _SPARE_SECONDS, limit / 2)

    def run(self, command: str) -> str | None:
        """What the command printed; None if it failed, or if a cap kept it from running."""
        if self._actions_left < 1 or time.monotonic() > self._deadline:
            return None
        self._actions_left -= 1
        done = subprocess.run(
            ["box", command],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        return None if done.returncode else done.stdout


def explore(prompt: str) -> str:
    task, *terms = prompt.rsplit("\n---\n", 1)
    machine = CappedBox("".join(terms))
    row = found[1] if (found := _ROW.search(task)) else None
    if row and (shown := machine.run(f"queue show {row}")):
        task += "\n" + re.sub(r"(?m)^(id|status): .*|^\w+: ", "", shown)
    keywords = _keywords(task)
    wants_figure = bool(_WANTS_FIGURE.search(task))

    lines = _search(machine, keywords)
    best = _best([line for line in lines if _value(line, task, wants_figure)], keywords)
    if best is None:
        searched = ", ".join(keywords) or "nothing, as the task has no telling words"
        return f"I searched the files for {searched}. No line that I saw settles it.\nAnswer: unknown"

    value = _value(best, task, wants_figure)
    reply = f"The line that best matches the task is in {best.path}: {best.text}\nI did not check it further."
    if row:
        closed = machine.run(f"queue close {row} --finding {shlex.quote(f'{value}, from {best.path}')}")
        reply += f" Row {row} is {'still open' if closed is None else 'closed'}."
    return f"{reply}\nAnswer: {value}"


def _keywords(task: str) -> list[str]:
    """The task's rarer words, going by their looks: identifiers first, then the longest."""
    common = set(_COMMON.split())
    words = dict.fromkeys(
        word for word in _WORD.findall(task.lower()) if len(word) > 2 and word not in common
    )
    rarest = sorted(words, key=lambda word: (word.isalpha(), -len(word)))[:_MOST_KEYWORDS]
    return list(dict.fromkeys(word.removesuffix("s") if len(word) > 3 else word for word in rarest))


def _search(machine: CappedBox, keywords: Sequence[str]) -> list[FileLine]:
    """The lines of the READMEs, and the first few in each file that hold a keyword."""
    paths = (machine.run("find . -type f") or "").splitlines()
    printed = ""
    if readmes := [path for path in paths if "readme" in path.lower()][:5]:
        printed += machine.run(f"grep -H . {shlex.join(readmes)}") or ""
    if keywords:
        pattern = "|".join(word.replace(".", r"\.") for word in keywords)
        printed += machine.run(f"grep -riE -m 3 {shlex.quote(pattern)} .") or ""
    pairs = (line.partition(":") for line in printed.splitlines() if not line.startswith("[output cut"))
    return list(dict.fromkeys(FileLine(path.removeprefix("./"), text.strip()) for path, _, text in pairs))


def _best(lines: Sequence[FileLine], keywords: Sequence[str]) -> FileLine | None:
    """A keyword weighs less the more lines hold it. One plain word in common is no match."""
    held = {line: [word for word in keywords if word in line.text.lower()] for line in lines}
    spread = Counter(word for words in held.values() for word in words)
    matches = [line for line, words in held.items() if len(words) > 1 or not all(map(str.isalpha, words))]
    return max(matches, key=lambda line: sum(1 / spread[word] for word in held[line]), default=None)


def _value(line: FileLine, task: str, wants_figure: bool) -> str:
    """The first figure that the task did not itself give, or else what follows the line's label."""
    if wants_figure:
        given = set(_FIGURE.findall(task))
        return next((figure for figure in _FIGURE.findall(line.text) if figure not in given), "")
    return re.split(r": | = ", line.text, maxsplit=1)[-1].strip()


def main() -> None:
    if sys.argv[1:] or sys.stdin.isatty():
        asked = sys.argv[1:] in (["-h"], ["--help"])
        print(USAGE, end="", file=sys.stdout if asked else sys.stderr)
        sys.exit(0 if asked else 2)
    try:
        reply = explore(sys.stdin.buffer.read().decode(errors="replace"))
    except FileNotFoundError:
        # As in a world's test, which is taken without tools.
        reply = "There is no `box` on the PATH, so I cannot look.\nAnswer: unknown"
    sys.stdout.buffer.write(f"{reply}\n".encode())
