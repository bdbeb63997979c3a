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
