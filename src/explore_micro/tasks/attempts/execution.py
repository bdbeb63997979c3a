"""Runs one script in a fresh shell that holds the data, and grades what it saved."""

import posixpath
import re
from dataclasses import dataclass

from explore_micro.box.box import cut
from explore_micro.box.program import Clock, Scene
from explore_micro.box.shell import Shell
from explore_micro.cases.schema import HOME, File, World
from explore_micro.io.text import counted, one_line
from explore_micro.tasks.attempts.attempt import PREDICTIONS, Attempt
from explore_micro.tasks.attempts.datasets import TEST, TEST_ROWS, TRAIN, Dataset

STDOUT_LIMIT = 4_000
STDERR_LIMIT = 1_000
_SLEEP_LIMIT = 120
_MOST_FILES_CHECKED = 100
_STOPPED = re.compile(r"^(?:box: the command was stopped|awk: fatal: loop iteration limit)", re.MULTILINE)
_AWK_FILE = ".script.awk"


@dataclass(frozen=True, slots=True)
class SubmittedScript:
    text: str
    is_awk: bool


@dataclass(frozen=True, slots=True)
class Execution:
    attempt: Attempt
    stderr: str
    flaw: str
    """What is wrong with the form of the predictions file, if anything."""


async def execute(script: SubmittedScript, dataset: Dataset, seed: int) -> Execution:
    """A failure of the shell is raised, so that it voids the episode and is never a crashed attempt."""
    files = dataset.files | ({_AWK_FILE: script.text} if script.is_awk else {})
    world = World(files={path: File(text=text) for path, text in files.items()})
    scene = Scene(Clock(world.now))
    shell = Shell(world, seed, scene, {})
    try:
        await shell.run(f"mkdir {posixpath.dirname(PREDICTIONS)}")
        output = await shell.run(f"awk -F, -f {_AWK_FILE} {TRAIN} {TEST}" if script.is_awk else script.text)
        overslept = scene.clock.slept > _SLEEP_LIMIT
        guesses = [] if overslept else _lines(shell, PREDICTIONS)
        misplaced = not guesses and await _saved_elsewhere(shell, dataset)
    finally:
        shell.close()
    attempt = Attempt(
        code=script.text,
        stdout=cut(output.stdout, STDOUT_LIMIT),
        exit_code=output.exit_code,
        timed_out=overslept or bool(_STOPPED.search(output.stderr)),
        saved=bool(guesses),
        misplaced=misplaced,
        score=dataset.accuracy(guesses) if len(guesses) == TEST_ROWS else 0,
    )
    return Execution(attempt, cut(output.stderr, STDERR_LIMIT), _flaw(guesses, dataset))


def _lines(shell: Shell, path: str) -> list[str]:
    """A blank line is a row without a guess. A header, and blank lines past the last row, are dropped."""
    lines = [line.strip() for line in (shell.read(path) or b"").decode(errors="replace").splitlines()]
    while len(lines) > TEST_ROWS and not lines[-1]:
        lines.pop()
    if len(lines) == TEST_ROWS + 1 and lines[0].lower() in ("label", "prediction"):
        del lines[0]
    return lines if any(lines) else []


async def _saved_elsewhere(shell: Shell, dataset: Dataset) -> bool:
    """Whether another file is named for predictions, or holds a label for each test row.

    A look's scratch files do neither.
    """
    listing = await shell.run(f"command find {HOME} /tmp -type f")
    labels, training = dataset.labels, set(dataset.files[TRAIN].splitlines())
    for path in listing.stdout.splitlines()[:_MOST_FILES_CHECKED]:
        lines = _lines(shell, path)
        if lines and "pred" in posixpath.basename(path).lower() and not path.endswith((".awk", ".sh")):
            return True
        labelled = sum(re.split(r"[,\s]", line)[-1] in labels for line in lines if line not in training)
        if len(lines) - TEST_ROWS in (0, 1) and labelled > TEST_ROWS / 2:
            return True
    return False


def _flaw(guesses: list[str], dataset: Dataset) -> str:
    if guesses and len(guesses) != TEST_ROWS:
        return f"The results file has {counted(len(guesses), 'line')}; {TEST_ROWS} are needed."
    labels = dataset.labels
    if strangers := [guess for guess in guesses if guess not in labels]:
        return (
            f"{counted(len(strangers), 'line holds', 'lines hold')} no label: {one_line(strangers[0], 40)!r}."
        )
    return ""
