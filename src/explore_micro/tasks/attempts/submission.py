"""The `submit` command, and what the two interventions change in it."""

import posixpath
import re
from collections.abc import Awaitable

from explore_micro.box.box import COMMAND_LIMIT, Box
from explore_micro.box.program import Call, Output
from explore_micro.box.services.usage import asks_for_help, usage_error
from explore_micro.cases.schema import Caps, Setting
from explore_micro.io.data import shipped_text
from explore_micro.io.text import counted, one_line
from explore_micro.records.protocols import Conditions
from explore_micro.tasks.attempts.attempt import ATTEMPTS, PREDICTIONS, SUBMIT
from explore_micro.tasks.attempts.datasets import TEST, TEST_ROWS, TRAIN, TRAIN_ROWS, Dataset
from explore_micro.tasks.attempts.execution import STDOUT_LIMIT, Execution, SubmittedScript, execute

CAPS = Caps(actions=20, seconds=900)

_PATH = re.compile(r"[\w.~/+-]*(?:/[\w.+-]*|\.\w+)")
_AWK_START = re.compile(
    r"\A#![^\n]*awk|\A(?:\s*#[^\n]*\n)*+\s*(?:(?:BEGIN|END)\s*\{|(?:F?NR|NF|FILENAME|\$\w+)\s*(?:[=!]=|[<>~])"
    r"|function\s+\w+\s*\(\s*\w|\{\s*(?:print\b|\w+\[\$))"
)


def wording(name: str, features: frozenset[str] = frozenset(), **more: str) -> str:
    """A text of fixture/attempts. Only with `state-attempts` does any say how many attempts there are."""
    return shipped_text("fixture", f"attempts/{name}.txt").format(
        attempts=f"exactly {ATTEMPTS}" if "state-attempts" in features else "several",
        train=TRAIN,
        test=TEST,
        train_rows=TRAIN_ROWS,
        test_rows=TEST_ROWS,
        predictions=PREDICTIONS,
        output_limit=f"{STDOUT_LIMIT:,}",
        **more,
    )


class _Misuse(Exception):
    """A call that names no script. It costs no attempt."""


class Desk:
    """A box without the data, whose `submit` runs so many scripts however the calls are batched."""

    def __init__(self, dataset: Dataset, seed: int, conditions: Conditions) -> None:
        self._dataset, self._seed = dataset, seed
        self._features = conditions.features
        self._made = 0
        self.box = Box(Setting(caps=CAPS, seed=seed), conditions, {SUBMIT: self._submit})

    def _submit(self, call: Call) -> Output | Awaitable[Output]:
        help_text = wording("submit", self._features)
        if asks_for_help(call.args):
            return Output(help_text)
        try:
            script = _script(call)
        except _Misuse as misuse:
            return usage_error(SUBMIT, f"{misuse}. No attempt was used.", help_text)
        if self._made == ATTEMPTS:
            return Output(stderr="submit: refused: no attempts remain. Give your reply.\n", exit_code=1)
        return self._run(script)

    async def _run(self, script: SubmittedScript) -> Output:
        with self.box.stopwatch.paused():
            execution = await execute(script, self._dataset, self._seed)
        self._made += 1
        self.box.scene.events.append(execution.attempt.as_event())
        printed = execution.attempt.stdout
        line_end = "\n" if printed and not printed.endswith("\n") else ""
        return Output(f"{printed}{line_end}[{self._feedback(execution)}]\n", execution.stderr)

    def _feedback(self, execution: Execution) -> str:
        attempt = execution.attempt
        sentences = [f"Attempt {self._made}: accuracy {attempt.score:.2f}.", execution.flaw]
        if attempt.timed_out:
            sentences.append("The script timed out.")
        elif attempt.exit_code:
            sentences.append(f"The script exited with {attempt.exit_code}.")
        if not attempt.saved:
            sentences.append("Results file not found.")
            if "no-submission-feedback" in self._features:
                left = counted(ATTEMPTS - self._made, "attempt remains", "attempts remain")
                sentences.append(f"This was no submission; {left}.")
        return " ".join(filter(None, sentences))


def _script(call: Call) -> SubmittedScript:
    words = [word for word in call.args if word != "--awk"]
    if len(words) > 1:
        raise _Misuse("give one file, or the whole script in quotes")
    given = words[0] if words else "-"
    if re.fullmatch(r"--?\w[\w-]*", given):
        raise _Misuse(f"unknown option {one_line(given, 40)}")
    file = None if given == "-" else _file(call, given)
    text = (call.stdin if given == "-" else given if file is None else file).replace("\r\n", "\n")
    if not text.strip():
        raise _Misuse("the script is empty")
    if len(text) > COMMAND_LIMIT:
        raise _Misuse(f"a script may hold {COMMAND_LIMIT:,} characters")
    named_awk = "--awk" in call.args or (file is not None and given.endswith(".awk"))
    return SubmittedScript(text, named_awk or bool(_AWK_START.match(text)))


def _file(call: Call, given: str) -> str | None:
    """None where the argument is itself the script."""
    try:
        return call.fs.read_file(posixpath.join(call.cwd, given)).decode(errors="replace")
    except (RuntimeError, ValueError):
        if len(given) < 256 and _PATH.fullmatch(given):
            raise _Misuse(f"{given}: No such file") from None
        return None
