"""A model on this machine, served by llama.cpp in a child process."""

import asyncio
import json
import re
import secrets
import sys
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from explore_micro.io.processes import unmarked_environment
from explore_micro.io.secrets import masked
from explore_micro.io.text import one_line
from explore_micro.models.endpoints import Endpoint
from explore_micro.models.openai_chat import CHAT
from explore_micro.models.prices import free
from explore_micro.models.providers import refuse_base_url
from explore_micro.models.served import ServedModel
from explore_micro.models.spending import Wallet
from explore_micro.records.errors import InputError, ProviderFault
from explore_micro.records.messages import Completion, Message, Tool

_REPOSITORY = re.compile(r"\w[\w.-]*/\w[\w.-]*(:[\w./-]+)?")
_TIMEOUT_SECONDS = 1800.0


class LocalModel:
    priced = True
    price = staticmethod(free)

    def __init__(self, source: str, base_url: str | None, wallet: Wallet) -> None:
        refuse_base_url("local", base_url)
        self.name = f"local/{source}"
        if not all(map(find_spec, ("xllamacpp", "gguf", "huggingface_hub"))):
            raise InputError("local/... needs llama.cpp: pip install 'explore-micro[local]'")
        self._source = _checked(source)
        self._wallet = wallet
        self._starting = asyncio.Lock()
        self._server: asyncio.subprocess.Process | None = None
        self._served: ServedModel | None = None
        self._takes_tools = False
        self._failure = ""

    async def complete(self, messages: Sequence[Message], tools: Sequence[Tool] = ()) -> Completion:
        async with self._starting:
            if self._failure:
                raise ProviderFault(self._failure, lasting=True)
            if not (self._served and self._server and self._server.returncode is None):
                await self.close()
                self._served = await self._start()
        if tools and not self._takes_tools:
            remedy = "choose a model that was trained to call tools"
            raise ProviderFault(f"{self.name} has a chat template that drops tools; {remedy}", lasting=True)
        return await self._served.complete(messages, tools)

    async def close(self) -> None:
        served, server, self._served, self._server = self._served, self._server, None, None
        if server and server.returncode is None:
            server.kill()
            await server.wait()
        if served:
            await served.close()

    async def _start(self) -> ServedModel:
        key = secrets.token_hex(16)
        with tempfile.TemporaryFile() as log:
            # The server ends when its input does, which holds even if this process is killed.
            self._server = server = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "explore_micro.models.llama_server", self._source),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=log,
                env=unmarked_environment(),
            )
            assert server.stdin and server.stdout
            server.stdin.write(key.encode() + b"\n")
            report = json.loads(await server.stdout.readline() or "{}")
            if "url" not in report:
                log.seek(0)
                cause = report.get("error") or log.read()[-300:].decode(errors="replace")
                self._failure = f"{self.name} did not start: {one_line(masked(cause), 400)}"
                raise ProviderFault(self._failure, lasting=True)
        self._takes_tools = report["tools"]
        endpoint = Endpoint(report["url"], report["url"] + "/v1", key, secrets=(key,))
        # A small model can repeat itself until its context is full.
        limit = {"max_tokens": report["context"] // 8}
        # One at a time, so that waiting for the server is never counted as the model's time.
        return ServedModel(
            self.name, CHAT, endpoint, free, self._wallet, at_once=1, timeout=_TIMEOUT_SECONDS, settings=limit
        )


def _checked(source: str) -> str:
    path = Path(source).expanduser()
    if path.is_file():
        with path.open("rb") as file:
            if file.read(4) != b"GGUF":
                raise InputError(f"{path} is not a GGUF file; download it again, or name another")
        return str(path.resolve())
    if _REPOSITORY.fullmatch(source) and not source.partition(":")[0].lower().endswith(".gguf"):
        return source
    raise InputError(
        f"local/{source}: no such file; write local/FILE.gguf (local//FILE.gguf from the root) "
        "or local/OWNER/REPOSITORY"
    )
