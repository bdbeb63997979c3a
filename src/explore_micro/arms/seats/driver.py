"""How a program is given its prompt and asked for its reply, and the plain way to do so."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from explore_micro.arms.seats.command import SeatCommand
from explore_micro.arms.seats.conversation import SeatTurn
from explore_micro.arms.seats.process import Launch, Piped, ending
from explore_micro.arms.seats.workspaces import Workspace, Workspaces
from explore_micro.records.errors import SeatFault
from explore_micro.records.protocols import Reply

_ONE_ACTION = "One call is one action."
_ON_THE_PATH = "If `box` is not among your tools, run it as a program: `box 'COMMAND'`."
"""This follows that sentence of the tool text, for a seat that may have no tool called `box`."""
_TAIL_LINES = 12
_TAIL_CHARACTERS = 1500


@dataclass(frozen=True, slots=True)
class Start:
    """One run of a seat's program."""

    command: SeatCommand
    workspaces: Workspaces
    workspace: Workspace
    turn: SeatTurn
    mcp_url: str = ""

    @property
    def prompt(self) -> str:
        text = self.turn.prompt if self.command.has("card") else self.turn.card_and_prompt
        if self.turn.gate.box and not (self.command.has("mcp") or self.command.has("mcp_url")):
            return text.replace(_ONE_ACTION, f"{_ONE_ACTION} {_ON_THE_PATH}")
        return text

    @property
    def argv(self) -> list[str]:
        values = {
            "prompt": self.prompt,
            "card": self.turn.card,
            "dir": str(self.workspace.folder),
            "mcp": str(self.workspace.mcp_config),
            "mcp_url": self.mcp_url,
        }
        return self.command.filled(values, lambda word: self.workspaces.in_copy(word, self.workspace))

    @property
    def env(self) -> dict[str, str]:
        env = self.workspaces.environment(self.workspace)
        return {name: value.replace("{mcp_url}", self.mcp_url) for name, value in env.items()}

    def launch(self, argv: Sequence[str], env: Mapping[str, str]) -> Launch:
        return self.workspaces.launch(self.workspace, argv, env)

    async def run(self, piped: Piped, argv: Sequence[str], env: Mapping[str, str], stdin: str) -> int | None:
        self.workspace.stdin.write_text(stdin, encoding="utf-8")
        return await piped.run(self.launch(argv, env), self.workspace.stdin, self.turn.gate)

    def reply(self, piped: Piped, code: int | None, text: str) -> Reply:
        if code is None:
            return self.flooded(text)
        if code and not self.turn.cut_off:
            raise self.failure(ending(code), piped.stderr.text.strip() or text)
        return Reply(text)

    def flooded(self, text: str) -> Reply:
        """As with a time-out, a seat that never acted has shown nothing of how it explores."""
        if not self.turn.gate.actions:
            raise self.failure("printed without end, and took no action", "")
        return Reply(text, cut_off=True)

    def failure(self, what: str, output: str) -> SeatFault:
        return SeatFault(self.told(what, output))

    def told(self, what: str, output: str) -> str:
        # Masked before it is cut, or half a key would get through.
        tail = "\n".join(self.turn.gate.mask.shown(output).strip().splitlines()[-_TAIL_LINES:])[
            -_TAIL_CHARACTERS:
        ]
        return f"the seat {what}{': ' if tail else ''}{tail}"


class Driver(Protocol):
    async def play(self, start: Start) -> Reply: ...


class Plain:
    async def play(self, start: Start) -> Reply:
        piped = Piped()
        stdin = "" if start.command.has("prompt") else start.prompt.removesuffix("\n") + "\n"
        code = await start.run(piped, start.argv, start.env, stdin)
        return start.reply(piped, code, piped.stdout.text)
