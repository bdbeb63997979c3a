"""Any program as a model: a prompt on its standard input, the reply on its standard output."""

import asyncio
import os
import shlex
import shutil
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from explore_micro.io.processes import end_tree, unmarked_environment
from explore_micro.io.secrets import Masker
from explore_micro.io.text import one_line, storable
from explore_micro.models.anchoring import anchored
from explore_micro.models.blinding import Blinded
from explore_micro.models.providers import refuse_base_url
from explore_micro.models.spending import Wallet, estimated_usage
from explore_micro.models.structured import without_thinking
from explore_micro.records.episode import Usage
from explore_micro.records.errors import InputError, ProviderFault
from explore_micro.records.messages import Completion, Message, Tool

TIMEOUT_SECONDS = 1800.0
"""A person may be behind it."""
MAX_OUTPUT_BYTES = 2_000_000
AT_ONCE = 4


class CommandModel:
    priced = False

    def __init__(self, line: str, base_url: str | None, wallet: Wallet) -> None:
        refuse_base_url("command", base_url)
        self._wallet = wallet
        self._mask = Masker(os.environ)
        self.name = "command/" + self._mask.shown(line)
        try:
            words = shlex.split(line)
        except ValueError as error:
            raise InputError(f"{self.name}: {str(error).lower()}; write it as you would in a shell") from None
        self._words = anchored(words)
        if not words or not (program := shutil.which(self._words[0])):
            raise InputError(
                f"{self.name}: its program is not found or not executable; give its path. "
                "For pipes or variables, write command/sh -c '...'"
            )
        self._words[0] = str(Path(program).absolute())
        self._variables: dict[str, str] = {}
        if "-m" in line.split():
            # `python -m` finds a module in the working folder.
            folders = (str(Path.cwd()), os.environ.get("PYTHONPATH"))
            self._variables["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
        self._blinded: Blinded | None = None
        self._slots = asyncio.Semaphore(AT_ONCE)

    async def complete(self, messages: Sequence[Message], tools: Sequence[Tool] = ()) -> Completion:
        if tools:
            raise ProviderFault(f"{self.name} cannot call tools; give it as --seat", lasting=True)
        async with self._slots:
            self._wallet.check()
            started = time.monotonic()
            command = self._blinded = self._blinded or Blinded(self._words)
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
                env = unmarked_environment() | self._variables | command.variables
                env |= {"PWD": empty, "OLDPWD": empty}
                command.keep_the_login()
                try:
                    printed = await self._run(command.words, env, _prompt(messages))
                finally:
                    command.keep_the_login()
            self._wallet.pay(estimated_usage(messages, Message("assistant", printed)))
            if not (reply := without_thinking(printed)):
                raise ProviderFault(f"{self.name} printed its reasoning and no answer")
            return Completion(Message("assistant", reply), Usage(dollars=None), time.monotonic() - started)

    async def close(self) -> None:
        if self._blinded:
            self._blinded.close()
            self._blinded = None

    async def _run(self, words: Sequence[str], env: Mapping[str, str], prompt: str) -> str:
        # Files, since a pipe would be held open by any helper that the program leaves running.
        with (
            tempfile.TemporaryFile() as stdin,
            tempfile.TemporaryFile() as out,
            tempfile.TemporaryFile() as err,
        ):
            stdin.write(storable(prompt).encode())
            stdin.seek(0)
            try:
                process = await asyncio.create_subprocess_exec(
                    *words, stdin=stdin, stdout=out, stderr=err, cwd=env["PWD"], env=env
                )
            except OSError as error:
                raise ProviderFault(f"{self.name} did not start: {error.strerror}", lasting=True) from None
            try:
                await self._watch(process, (out.fileno(), err.fileno()))
            finally:
                if process.returncode is None:
                    end_tree(process.pid)
                    await process.wait()
            reply, complaint = (
                os.pread(file.fileno(), MAX_OUTPUT_BYTES, 0).decode(errors="replace").strip()
                for file in (out, err)
            )
        if process.returncode or not reply:
            what = f"exited with {process.returncode}" if process.returncode else "printed nothing"
            said = one_line(self._mask.shown(complaint or reply)[-300:], 300)
            raise ProviderFault(f"{self.name} {what}" + (f" ({said})" if said else ""))
        return reply

    async def _watch(self, process: asyncio.subprocess.Process, outputs: Sequence[int]) -> None:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while process.returncode is None:
            if time.monotonic() > deadline:
                raise ProviderFault(f"{self.name} gave no answer in {TIMEOUT_SECONDS:g} s")
            with suppress(TimeoutError):
                await asyncio.wait_for(process.wait(), 0.1)
            if any(os.fstat(output).st_size > MAX_OUTPUT_BYTES for output in outputs):
                raise ProviderFault(f"{self.name} printed more than the limit of {MAX_OUTPUT_BYTES:,} bytes")


def _prompt(messages: Sequence[Message]) -> str:
    if all(message.role != "assistant" for message in messages):
        return "\n\n".join(message.text for message in messages) + "\n"
    return "".join(f"[{message.role}]\n{message.text}\n\n" for message in messages) + "[assistant]\n"
