"""A model alone, with the box as its only tool."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from urllib.parse import urlsplit

from explore_micro.models.command import CommandModel
from explore_micro.records.base import digest
from explore_micro.records.episode import Usage
from explore_micro.records.errors import InputError
from explore_micro.records.messages import Completion, Message, Tool, ToolCall
from explore_micro.records.protocols import ArmInfo, Conversation, Environment, Model, Reply, Task
from explore_micro.records.stopwatch import Stopwatch

BOX = Tool(
    "box",
    "Runs one line or script of bash on the remote machine, and returns its output.",
    {
        "type": "object",
        "properties": {"command": {"type": "string", "description": "The bash to run."}},
        "required": ["command"],
    },
)
MAX_IDLE_ROUNDS = 3
"""Answers in a row that only make calls of which none runs. After these the model is cut off."""


class BareArm:
    default_jobs = 6

    def __init__(self, model: Model, base_url: str | None = None) -> None:
        if isinstance(model, CommandModel):
            raise InputError(
                f"{model.name} cannot call tools, so it cannot be the bare arm; use --arm seat --seat COMMAND"
            )
        self._model = model
        # One name may be another model on another host; a server that restarts may take another port.
        host = urlsplit(base_url or "").hostname
        self.info = ArmInfo(kind="bare", player=model.name, fingerprint=digest(model.name, host, BOX))
        self.priced = model.priced

    def open(self, task: Task, card: str | None) -> AbstractAsyncContextManager[Conversation]:
        return nullcontext(_Chat(self._model, [Message("system", card)] if card else []))

    async def close(self) -> None:
        await self._model.close()


class _Chat:
    def __init__(self, model: Model, history: Sequence[Message], parents: Sequence["_Chat"] = ()) -> None:
        self.usage = Usage()
        self.activated: bool | None = None
        self._model = model
        self._history = list(history)
        self._payers = [*parents, self]

    def fork(self) -> AbstractAsyncContextManager[Conversation]:
        return nullcontext(_Chat(self._model, self._history, self._payers))

    async def send(self, text: str, box: Environment | None, stopwatch: Stopwatch | None = None) -> Reply:
        self._history.append(Message("user", text))
        idle_rounds = 0
        while idle_rounds < MAX_IDLE_ROUNDS:
            completion = await self._complete((BOX,) if box else (), box.stopwatch if box else stopwatch)
            if not completion.message.calls:
                self._history.append(completion.message)
                return Reply(completion.message.text, completion.cut_off)
            idle_rounds = 0 if await self._answer_calls(completion, box) else idle_rounds + 1
        return Reply(completion.message.text, cut_off=True)

    async def _complete(self, tools: Sequence[Tool], stopwatch: Stopwatch | None) -> Completion:
        with stopwatch.paused() if stopwatch else nullcontext():
            completion = await self._model.complete(tuple(self._history), tools)
        for payer in self._payers:
            payer.usage += completion.usage
        if stopwatch:
            stopwatch.charge(completion.seconds)
            await stopwatch.stop_if_late()
        return completion

    async def _answer_calls(self, completion: Completion, box: Environment | None) -> bool:
        """Runs the calls in order, and says whether any became an action."""
        calls = completion.message.calls
        results = ["error: the turn ended before this call had a result."] * len(calls)
        acted = False
        try:
            for number, call in enumerate(calls):
                if box and (command := _command(call)) is not None:
                    refused, expired = box.refused, box.stopwatch.expired
                    results[number] = (await box.act(command)).as_text
                    acted |= box.refused == refused and not expired
                else:
                    results[number] = f"error: {_objection(call, completion, box)} Nothing was run."
        finally:
            # Also when cancelled, since a later turn is refused if a call lacks its result.
            self._history.append(completion.message)
            self._history += [
                Message("tool", result, call_id=call.id) for call, result in zip(calls, results, strict=True)
            ]
        return acted


def _command(call: ToolCall) -> str | None:
    command = (call.arguments or {}).get("command")
    return command if call.name == BOX.name and isinstance(command, str) else None


def _objection(call: ToolCall, completion: Completion, box: Environment | None) -> str:
    if not box:
        return "there are no tools in this turn; reply in text."
    if call.arguments is None and completion.cut_off:
        return "the call was cut off by the token limit."
    if call.name != BOX.name:
        return "there is no such tool; the only one is `box`."
    return '`box` takes one string, as in {"command": "ls"}.'
