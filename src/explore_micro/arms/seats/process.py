"""Starts a seat under its supervisor, and collects what it prints."""

import asyncio
import marshal
import os
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from explore_micro.arms.seats.confinement import BUBBLEWRAP, User
from explore_micro.arms.seats.gate import Gate
from explore_micro.records.errors import SeatFault

SUPERVISOR = Path(__file__).with_name("supervisor.py")
KEPT_BYTES = 200_000
"""Of a longer output the end is kept, where the answer stands."""
MAX_OUTPUT_BYTES = 50_000_000
_LAST_WORDS_SECONDS = 0.5
"""How long a child such as `tee` may go on writing after the seat has exited."""
_SUPERVISOR_SECONDS = 10
_SUPERVISOR_LOST = 256
"""In place of an exit code."""


@dataclass(frozen=True, slots=True)
class Launch:
    argv: Sequence[str]
    env: Mapping[str, str]
    folder: Path
    user: User | None
    walls: Sequence[str]
    """bubblewrap's options, or none to do without it."""


class Process:
    def __init__(self, program: str, news: asyncio.StreamReader) -> None:
        self._program = program
        self._news = news

    async def exit_code(self) -> int:
        kind, _, detail = (await _next_line(self._news)).partition(" ")
        if kind == "failed":
            remedy = _REMEDIES.get(detail, "")
            raise SeatFault(f"{self._program} could not be started: {detail}{remedy}", lasting=True)
        return int(detail) if kind == "exited" else _SUPERVISOR_LOST


async def _next_line(news: asyncio.StreamReader) -> str:
    try:
        return (await news.readline()).decode().strip()
    except ConnectionError:
        return ""


_REMEDIES = {
    "Exec format error": "; start the script with a #! line",
    "No such file or directory": "; check its #! line, and save it with Unix line ends",
    "Argument list too long": "; leave out {prompt}, and read the prompt from standard input",
    "Permission denied": "; let the seat's user read and execute it",
}


def _start_supervisor(
    launch: Launch, streams: Sequence[int], control: socket.socket
) -> subprocess.Popen[bytes]:
    argv = [os.path.realpath(sys.executable), "-IS", str(SUPERVISOR)]
    # bubblewrap would hold its own standard output open, and so hide when the seat's has ended.
    passed = [control.fileno(), streams[1]]
    argv += map(str, passed)
    # The options name what is hidden, so they stay off a command line that the seat can read.
    with tempfile.TemporaryFile() as walls:
        if launch.walls:
            walls.write(b"".join(os.fsencode(option) + b"\0" for option in launch.walls))
            walls.seek(0)
            passed.append(walls.fileno())
            argv = [BUBBLEWRAP, "--args", str(walls.fileno()), *argv]
        return subprocess.Popen(
            argv,
            stdin=streams[0],
            stdout=subprocess.DEVNULL,
            stderr=streams[2],
            cwd="/",
            env={name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in os.environ},
            pass_fds=passed,
            start_new_session=True,
        )


@asynccontextmanager
async def running(launch: Launch, streams: Sequence[int], gate: Gate) -> AsyncIterator[Process]:
    """Takes over the three streams. Leaving ends the seat's whole process tree."""
    with ExitStack() as handed_over, gate.off_the_clock():
        ours, theirs = socket.socketpair()
        handed_over.enter_context(theirs)
        for stream in set(streams):
            handed_over.callback(os.close, stream)
        try:
            supervisor = _start_supervisor(launch, streams, theirs)
        except OSError:
            ours.close()
            raise
    news, orders = await asyncio.open_unix_connection(sock=ours)
    try:
        with gate.off_the_clock():
            user = (launch.user.uid, launch.user.gid, list(launch.user.groups)) if launch.user else None
            orders.write(marshal.dumps((list(launch.argv), dict(launch.env), str(launch.folder), user)))
            # A supervisor that did not start shows as one that ends without news.
            await _next_line(news)
        yield Process(launch.argv[0], news)
    finally:
        gate.shut()
        with gate.off_the_clock():
            try:
                with suppress(OSError):
                    orders.write_eof()
                    await asyncio.wait_for(news.read(), _SUPERVISOR_SECONDS)
                    supervisor.wait(1)
            except subprocess.TimeoutExpired:
                supervisor.kill()
            finally:
                orders.close()


class PipeTail(asyncio.Protocol):
    """The end of what came through a pipe."""

    def __init__(self, flooded: asyncio.Event, on_line: Callable[[str], None] | None = None) -> None:
        self.closed = asyncio.Event()
        self._flooded = flooded
        self._kept = bytearray()
        self._size = 0
        self._on_line = on_line
        self._line = bytearray()

    def data_received(self, data: bytes) -> None:
        self._size += len(data)
        self._kept += data
        del self._kept[:-KEPT_BYTES]
        if self._size > MAX_OUTPUT_BYTES:
            self._flooded.set()
        if self._on_line:
            self._line += data
            if b"\n" in data:
                *lines, self._line = self._line.split(b"\n")
                for line in lines:
                    self._on_line(line.decode(errors="replace"))

    def connection_lost(self, exc: Exception | None) -> None:
        if self._on_line:
            self._on_line(self._line.decode(errors="replace"))
        self.closed.set()

    @property
    def text(self) -> str:
        notice = f"[{self._size - KEPT_BYTES:,} bytes cut]\n" if self._size > KEPT_BYTES else ""
        return notice + self._kept.decode(errors="replace")


class Piped:
    """One run of a seat on pipes. Its output can be read however the run ends."""

    def __init__(self, on_line: Callable[[str], None] | None = None) -> None:
        self._flooded = asyncio.Event()
        self.stdout = PipeTail(self._flooded, on_line)
        self.stderr = PipeTail(self._flooded)

    async def run(self, launch: Launch, stdin: Path, gate: Gate) -> int | None:
        """Gives the exit code, or None if the seat was stopped for endless output."""
        with ExitStack() as pipes:
            streams = [os.open(stdin, os.O_RDONLY)]
            for output in (self.stdout, self.stderr):
                source, sink = os.pipe()
                streams.append(sink)
                if launch.user:
                    # Or `>/dev/stderr` would be refused.
                    os.fchown(sink, launch.user.uid, launch.user.gid)
                pipes.callback((await _connect(source, output)).close)
            async with running(launch, streams, gate) as process:
                exited = asyncio.create_task(process.exit_code())
                flooded = asyncio.create_task(self._flooded.wait())
                try:
                    await asyncio.wait([exited, flooded], return_when=asyncio.FIRST_COMPLETED)
                finally:
                    exited.cancel()
                    flooded.cancel()
                    await asyncio.gather(exited, flooded, return_exceptions=True)
                if exited.cancelled():
                    return None
                gate.shut()
                await self._drain(gate, self.stdout)
            await self._drain(gate, self.stdout, self.stderr)
            return exited.result()

    async def _drain(self, gate: Gate, *outputs: PipeTail) -> None:
        with gate.off_the_clock(), suppress(TimeoutError):
            async with asyncio.timeout(_LAST_WORDS_SECONDS):
                for output in outputs:
                    await output.closed.wait()


async def _connect(source: int, output: PipeTail) -> asyncio.ReadTransport:
    pipe = os.fdopen(source, "rb", buffering=0)
    transport, _ = await asyncio.get_running_loop().connect_read_pipe(lambda: output, pipe)
    return transport


def ending(code: int) -> str:
    if code == _SUPERVISOR_LOST:
        return "lost the process that watches over it"
    return f"exited with {code}" if code >= 0 else f"was ended by signal {-code} ({signal.strsignal(-code)})"
