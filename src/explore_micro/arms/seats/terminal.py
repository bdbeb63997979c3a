"""A seat that only has a REPL: the prompt is typed at it, and the reply is read off the screen."""

import asyncio
import fcntl
import os
import re
import struct
import termios
import time
from collections.abc import Callable
from contextlib import suppress

import pexpect
from pexpect.fdpexpect import fdspawn

from explore_micro.arms.seats.driver import Start
from explore_micro.arms.seats.process import ending, running
from explore_micro.arms.seats.screen import COLUMNS, Screen
from explore_micro.io.text import printable
from explore_micro.records.errors import InputError
from explore_micro.records.protocols import Reply

MAX_SCREEN_CHARACTERS = 5_000_000
_POLL_SECONDS = 0.02
_SETTLE_SECONDS = 0.3
"""A program that has been silent this long has finished drawing."""
_DOUBT_SECONDS = 3
"""The same, where what looks like its prompt stands in the middle of a line, as in `a -> `."""
_PIECE_BYTES = 500
"""A terminal that buffers by line drops what is typed past its limit, which is 1,024 bytes on some."""


class _Ended(Exception):
    """The program exited, or printed too much."""


class _Session:
    def __init__(self, master: int) -> None:
        os.set_blocking(master, False)
        self.screen = Screen()
        self.printed = 0
        self.exited: asyncio.Future[int] | None = None
        self._pty = fdspawn(master, encoding="utf-8", codec_errors="replace", use_poll=True)
        self._heard = time.monotonic()

    def close(self) -> None:
        self._pty.close()

    @property
    def silence(self) -> float:
        return time.monotonic() - self._heard

    async def _listen(self) -> None:
        gone = self.exited and self.exited.done()
        try:
            output = self._pty.read_nonblocking(1 << 16, timeout=0)
        except (pexpect.TIMEOUT, pexpect.EOF, BlockingIOError):
            if gone:
                raise _Ended from None
            await asyncio.sleep(_POLL_SECONDS)
            return
        self._heard = time.monotonic()
        self.printed += len(output)
        self.screen.feed(output)
        if self.printed > MAX_SCREEN_CHARACTERS:
            raise _Ended
        if self.screen.questions:
            self.screen.questions = 0
            with suppress(OSError):
                self._pty.send("\x1b[1;1R")
        await asyncio.sleep(0)

    async def until(self, done: Callable[[], object]) -> None:
        await self._listen()
        while not done():
            await self._listen()

    async def settle(self) -> None:
        """A status line that never rests does not hold this up for long."""
        self._heard = since = time.monotonic()
        await self.until(lambda: self.silence > _SETTLE_SECONDS or time.monotonic() > since + _DOUBT_SECONDS)

    async def type(self, text: str) -> None:
        by_line = termios.tcgetattr(self._pty.child_fd)[3] & termios.ICANON
        if self.screen.takes_pastes:
            text = f"\x1b[200~{printable(text)}\x1b[201~"
        else:
            # Each line would be a message of its own, and a tab would complete.
            text = printable(re.sub(r"[\n\t]", " ", text))
        keys = text.encode()
        for at in range(0, len(keys), _PIECE_BYTES):
            # Ctrl-D hands the program what was typed so far, without ending the line.
            more = by_line and at + _PIECE_BYTES < len(keys)
            await self.press(keys[at : at + _PIECE_BYTES] + (b"\x04" if more else b""))

    async def press(self, keys: bytes) -> None:
        while keys:
            try:
                keys = keys[os.write(self._pty.child_fd, keys) :]
            except OSError:
                await self._listen()


class Terminal:
    def __init__(self, prompt: str, end: str | None) -> None:
        self._prompt = _pattern("--seat-prompt", prompt)
        self._end = _pattern("--seat-end", end) if end else None

    async def play(self, start: Start) -> Reply:
        gate = start.turn.gate
        launch = start.launch(start.argv, {**start.env, "TERM": "xterm"})
        master, slave = _open_terminal()
        if launch.user:
            os.fchown(slave, launch.user.uid, -1)
        session = _Session(master)
        typed = None
        try:
            async with running(launch, [slave] * 3, gate) as process:
                session.exited = asyncio.create_task(process.exit_code())
                try:
                    lead = ""
                    if not start.command.has("prompt"):
                        lead = await self._ask(session, start)
                    typed = start.prompt
                    return Reply(await self._answer(session, typed, lead))
                except _Ended:
                    said = _without_echo(session.screen.text, typed or "")
                    if not session.exited.done():
                        return start.flooded(said)
                    if (code := session.exited.result()) or typed is None:
                        what = ending(code) + ("" if typed else " before it took the prompt")
                        raise start.failure(what, said) from None
                    return Reply(said)
                except asyncio.CancelledError:
                    self._explain_time_out(start, session.screen.text, typed)
                    raise
                finally:
                    session.exited.cancel()
                    await asyncio.gather(session.exited, return_exceptions=True)
        finally:
            session.close()

    async def _ask(self, session: _Session, start: Start) -> str:
        """Gives what stands ahead of the pattern's match on the line of the program's prompt."""
        await session.until(lambda: self._prompt.search(session.screen.text))
        shown = session.screen.text
        matched = list(self._prompt.finditer(shown))[-1]
        with start.turn.gate.off_the_clock():
            await session.settle()
        await session.type(start.prompt)
        with start.turn.gate.off_the_clock():
            await session.settle()
        # All that shows before Enter is pressed is echo.
        session.screen.clear()
        await session.press(b"\r")
        return _lead(matched)

    async def _answer(self, session: _Session, typed: str, lead: str) -> str:
        seen, reply, silence, looked = -1, None, 0.0, 0.0

        def finished() -> bool:
            nonlocal seen, reply, silence, looked
            if seen != session.printed and time.monotonic() > looked + _POLL_SECONDS:
                reply, silence = self._reply_in(_without_echo(session.screen.text, typed), lead)
                seen, looked = session.printed, time.monotonic()
            return reply is not None and seen == session.printed and session.silence >= silence

        try:
            await session.until(finished)
        except _Ended:
            # A program may print its end mark and exit at once.
            reply, _ = self._reply_in(_without_echo(session.screen.text, typed), lead)
            if reply is None or not session.exited or not session.exited.done() or session.exited.result():
                raise
        return reply or ""

    def _reply_in(self, shown: str, lead: str) -> tuple[str | None, float]:
        """The reply if the screen shows its end, and the silence that would confirm it."""
        if self._end:
            if not (end := self._end.search(shown)):
                return None, 0
            # A pattern for the answer's own line must not take the answer with it.
            if "answer" in end[0].lower():
                return shown[: end.end()] + shown[end.end() :].partition("\n")[0] * (
                    end[0][-1] != "\n"
                ), _SETTLE_SECONDS
            return shown[: end.start()], 0
        line_start = shown.rstrip("\n").rfind("\n") + 1
        prompts = list(self._prompt.finditer(shown, max(0, line_start - 1)))
        if not prompts:
            return None, 0
        last = prompts[-1]
        if _lead(last) == lead and not re.search(r"\w|\n", shown[last.end() :]):
            return shown[:line_start], _SETTLE_SECONDS
        return (None, 0) if shown[last.end() :].strip(" ") else (shown[: last.start()], _DOUBT_SECONDS)

    def _explain_time_out(self, start: Start, shown: str, typed: str | None) -> None:
        """A pattern that does not fit is the set-up's fault, and must not cost the agent its points."""
        if typed is None:
            start.turn.gate.fail(start.failure("never showed what --seat-prompt matches; it showed", shown))
        elif re.search(r"^\W*Answer\W*:", _without_echo(shown, typed), re.MULTILINE):
            option = "--seat-end" if self._end else "--seat-prompt"
            start.turn.gate.fail(start.failure(f"answered, but never showed what {option} matches", shown))


def _lead(prompt: re.Match[str]) -> str:
    """Without digits, since a prompt may count its turns."""
    return (
        re.sub(r"\d", "", prompt.string[: prompt.start()].rpartition("\n")[2]) if prompt[0][0] != "\n" else ""
    )


def _pattern(option: str, text: str) -> re.Pattern[str]:
    try:
        pattern = re.compile(text, re.MULTILINE)
    except re.error as error:
        raise InputError(f"{option} is no regular expression: {error}; put \\ before symbols") from None
    if pattern.search(""):
        raise InputError(f"{option} {text!r} matches empty text; put \\ before symbols such as $ and ?")
    return pattern


def _open_terminal() -> tuple[int, int]:
    master, slave = os.openpty()
    fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", 200, COLUMNS, 0, 0))
    modes = termios.tcgetattr(slave)
    modes[3] &= ~termios.ECHO
    termios.tcsetattr(slave, termios.TCSANOW, modes)
    return master, slave


def _without_echo(shown: str, typed: str) -> str:
    """Some programs draw the message again after Enter, wrapped or framed in their own way."""
    words = re.findall(r"\w+", typed)
    if not words:
        return shown
    first, last = (re.compile(r"\W*".join(map(re.escape, part))) for part in (words[:8], words[-8:]))
    begins = first.search(shown)
    if not begins or re.search(r"\w", shown[: begins.start()].rpartition("\n")[0]):
        return shown
    # The prompt's last words may stand in it more than once, as in a transcript.
    times = len(last.findall(typed))
    ends = list(last.finditer(shown, begins.start()))[times - 1 : times]
    return shown[ends[0].end() :].partition("\n")[2] if ends else shown
