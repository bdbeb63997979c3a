"""Any program as a model: a prompt on its standard input, the reply on its standard output."""

import asyncio
import os
import re
import shlex
import shutil
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from explore_micro.io.secrets import masked
from explore_micro.io.text import one_line, storable
from explore_micro.models.providers import refuse_base_url
from explore_micro.models.spending import Wallet, estimated_usage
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
        self._secrets = [
            value
            for variable, value in os.environ.items()
            if re.search("KEY|TOKEN|SECRET|PASSWORD", variable) and len(value) >= 8
        ]
        self.name = "command/" + masked(line, self._secrets)
        try:
            words = shlex.split(line)
        except ValueError as error:
            raise InputError(f"{self.name}: {str(error).lower()}; write it as you would in a shell") from None
        self._words = [os.path.expanduser(word) for word in words]  # noqa: PTH111 (Path would tidy other words)
        if not words or not shutil.which(self._words[0]):
            raise InputError(
                f"{self.name}: its program is not found or not executable; give its path. "
                "For pipes or variables, write command/sh -c '...'"
            )
        self._folder = Path.cwd()
        self._slots = asyncio.Semaphore(AT_ONCE)

    async def complete(self, messages: Sequence[Message], tools: Sequence[Tool] = ()) -> Completion:
        if tools:
            raise ProviderFault(f"{self.name} cannot call tools; give it as --seat", lasting=True)
        async with self._slots:
            self._wallet.check()
            started = time.monotonic()
            reply = Message("assistant", await self._run(_prompt(messages)))
            self._wallet.pay(estimated_usage(messages, reply))
            return Completion(reply, Usage(dollars=None), time.monotonic() - started)

    async def close(self) -> None:
        """Each process ends with its request."""

    async def _run(self, prompt: str) -> str:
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
                    *self._words, stdin=stdin, stdout=out, stderr=err, cwd=self._folder
                )
            except OSError as error:
                raise ProviderFault(f"{self.name} did not start: {error.strerror}", lasting=True) from None
            try:
                await self._watch(process, (out.fileno(), err.fileno()))
            finally:
                if process.returncode is None:
                    _kill_tree(process.pid)
                    await process.wait()
            reply, complaint = (
                os.pread(file.fileno(), MAX_OUTPUT_BYTES, 0).decode(errors="replace").strip()
                for file in (out, err)
            )
        if process.returncode or not reply:
            what = f"exited with {process.returncode}" if process.returncode else "printed nothing"
            said = one_line(masked(complaint or reply, self._secrets)[-300:], 300)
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


def _kill_tree(pid: int) -> None:
    """By descent, not by group: the program stays in ours, so that it can use the terminal."""
    import psutil

    with suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.Error):
                process.kill()
