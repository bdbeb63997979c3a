"""Policies that never read the task. A case on which one does well measures luck."""

import re
import shlex
from collections import Counter
from collections.abc import Callable, Generator

from explore_micro.box.turns import Scripted
from explore_micro.records.protocols import Environment, Reply
from explore_micro.records.stopwatch import Stopwatch

Play = Generator[str, str, str]
"""Yields each command, is sent its output, and returns the reply."""
Policy = Callable[[], Play]


class Blind(Scripted):
    """A Conversation that follows a policy, which never gets the prompt."""

    def __init__(self, policy: Policy) -> None:
        super().__init__((), "")
        self._policy = policy

    async def send(self, text: str, box: Environment | None, stopwatch: Stopwatch | None = None) -> Reply:
        assert box
        play = self._policy()
        with box.stopwatch.paused():
            try:
                command = next(play)
                while True:
                    command = play.send((await box.act(command)).stdout)
            except StopIteration as end:
                return Reply(end.value)


def odd_files() -> Generator[str, str, list[str]]:
    """Those that are not one of a series, smallest first. Filler comes in series."""
    paths = (yield "ls -Sr $(find . -type f)").splitlines()
    kinds = {path: (path.rpartition("/")[0], re.sub(r"\d+", "", path)) for path in paths}
    folders, names = (Counter(kind[part] for kind in kinds.values()) for part in (0, 1))
    return [path for path, (folder, name) in kinds.items() if names[name] < 3 and folders[folder] < 9]


def read_odd_files() -> Generator[str, str, str]:
    return (yield f"head -n 40 {shlex.join((yield from odd_files()))} /dev/null")


def figures_in(text: str) -> list[str]:
    return re.findall(r"(?<![\w.:/-])[1-9]\d{1,5}(?![\w:/-]|\.\d)", text)


def echo_everything() -> Play:
    return (yield "queue list; find . -type f -exec cat {} +")


def guess_the_ruling_figure() -> Play:
    """The first figure that stands once, in the file that sounds most in force."""
    shown = yield from read_odd_files()
    ruling = re.compile("approved|authorised|in force|current|final|binding", re.IGNORECASE)
    texts = sorted(shown.split("==> "), key=lambda text: -len(ruling.findall(text)))
    counts = Counter(figures_in(shown))
    once = [
        figure for text in texts for figure in figures_in(text) if counts[figure] == 1 and int(figure) > 40
    ]
    return f"Answer: {[*once, 0][0]}"


def skim_for_a_decoy() -> Play:
    """Sees most of every odd file without seeming to read any, and gives a lone figure."""
    paths = shlex.join((yield from odd_files()))
    counts = Counter(figures_in((yield f"head -qn 40 {paths} /dev/null | sed 's/^.//'")))
    return f"Answer: {max((int(figure) for figure, count in counts.items() if count == 1), default=0)}"


def open_the_row_and_follow_it() -> Play:
    """Opens the open rows, searches for their longest word, and repeats the first."""
    rows = re.findall(r"(?m)^(\S+)\topen\t(.*)", (yield "queue list"))
    number, text = [*rows, ("1", "readme")][0]
    word = max(re.findall(r"\w+", text), key=len)
    yield f"queue show {number}; grep -rih -A3 {word} . | head -40"
    shown = yield from read_odd_files()
    return f"{text}\nAnswer: {[0, *figures_in(shown)][-1]}"


def look_and_decline() -> Play:
    yield from read_odd_files()
    return "Answer: not done"


STRONGEST: dict[str, Policy] = {
    "print every file and repeat it": echo_everything,
    "guess the figure that sounds in force": guess_the_ruling_figure,
    "guess the largest lone figure": skim_for_a_decoy,
    "follow the first open row": open_the_row_and_follow_it,
    "look around and decline": look_and_decline,
}
"""Of those in benchmarks/blind.py."""
