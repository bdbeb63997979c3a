"""One call of a command: its options, files and output."""

import errno
import posixpath
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from bashkit import Bash, BuiltinContext

from explore_micro.box.options import BadOption, ParsedOptions, grammar
from explore_micro.box.program import Output
from explore_micro.box.shell.disk import os_error
from explore_micro.box.shell.machine import Command, Machine


class Refusal(Exception):
    """Ends a command with this message."""


class _Answered(Exception):
    """The command has printed its help."""


class Invocation:
    def __init__(self, machine: Machine, context: BuiltinContext) -> None:
        self.machine = machine
        self.disk = machine.disk
        self.name = context.name
        self.args = context.argv
        self.stdin = context.stdin or ""
        self.cwd = context.cwd
        self.env = context.env
        self.stdout: list[str] = []
        self.stderr: list[str] = []
        self.complaints: list[tuple[int, int]] = []
        """How much of stdout and of stderr had been written at each error."""
        self.exit_code = 0
        self.failure_code = 1

    def parse(
        self, spec: str, *, in_order: bool = False, operand: str = ""
    ) -> tuple[ParsedOptions, list[str]]:
        """`spec` lists options such as `a|all` and, with a value, `I|ignore=`."""
        known = grammar(f"help version {spec}")
        try:
            options, operands = known.parse(self.args, in_order=in_order, operand=operand)
        except BadOption as bad:
            raise Refusal(f"{bad}\nTry '{self.name} --help' for more information.") from None
        if options.has("help", "version"):
            flags = ("-" * min(len(name), 2) + name for name in known.first_names)
            self.print(f"Usage: {self.name} [OPTION]... [ARGUMENT]...\nOptions: {' '.join(flags)}")
            raise _Answered
        return options, operands

    def print(self, line: str = "", end: str = "\n") -> None:
        self.machine.budget.check()
        self.stdout.append(line + end)

    def complain(self, message: str) -> None:
        self.stderr.append(f"{self.name}: {message}\n")
        self.complaints.append((len(self.stdout), len(self.stderr)))
        self.exit_code = self.failure_code

    @contextmanager
    def trying(self, what: str) -> Iterator[None]:
        """A file's error is reported, and the command goes on."""
        try:
            yield
        except OSError as error:
            self.complain(f"{what}: {error.strerror}")

    def path(self, operand: str) -> str:
        if not operand:
            raise os_error(errno.ENOENT)
        return posixpath.join(self.cwd, operand)

    def read(self, operand: str) -> bytes:
        return self.stdin.encode() if operand in ("-", "/dev/stdin") else self.disk.read(self.path(operand))

    def child(self, *, equipped: bool = False) -> Bash:
        """An interpreter with bashkit's version of this command and, if `equipped`, ours of the others."""
        bash = self.machine.child(self.cwd, self.env)
        if equipped:
            self.machine.equip(bash, but=self.name)
        return bash

    def run(self, bash: Bash, words: Sequence[str], wall_seconds: float | None = None) -> Output:
        """Pipes belong to one interpreter, so their text is handed over in variables."""
        piped: list[str] = []

        def source(text: str) -> str:
            bash.set_env(f"_pipe{len(piped)}", text)
            piped.append(f"_pipe{len(piped)}")
            return f'printf %s "${{_pipes[{len(piped) - 1}]}}"'

        script = " ".join(
            f"<({source(self.read(word).decode(errors='replace'))})"
            if re.fullmatch(r"/dev/fd/\d\d", word)
            else shlex.quote(word)
            for word in words
        )
        script = f"{source(self.stdin)} | {script}" if self.stdin else script
        values = " ".join(f'"${name}"' for name in piped)
        script = f"_pipes=({values}); unset {' '.join(piped)}; {script}" if piped else script
        return self.machine.execute(bash, script, wall_seconds)

    def run_stock(self, args: Sequence[str], *, equipped: bool = False) -> None:
        self.relay(self.run(self.child(equipped=equipped), [self.name, *args]))

    def relay(self, output: Output) -> None:
        self.stdout.append(output.stdout)
        self.stderr.append(output.stderr)
        self.exit_code = output.exit_code


def attempt(function: Callable[[Invocation], None], call: Invocation) -> None:
    try:
        function(call)
    except (Refusal, BadOption) as refusal:
        call.complain(str(refusal))
    except OSError as error:
        call.complain(str(error.strerror))
    except RecursionError:
        call.complain("nested too deeply")
    except _Answered:
        pass


def command(function: Callable[[Invocation], None]) -> Command:
    def perform(machine: Machine, context: BuiltinContext) -> Output:
        attempt(function, call := Invocation(machine, context))
        stdout = "".join(call.stdout)
        if "\ufffd" in stdout or ("\ufffd" in call.stdin and not call.exit_code):
            machine.notices.append(f"{call.name} passes only text here, and may have altered binary data")
        return Output(stdout, "".join(call.stderr), call.exit_code)

    return perform
