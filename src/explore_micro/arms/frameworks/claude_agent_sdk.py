"""The options of the Claude Agent SDK. It drives Claude Code, so the preset's knowledge serves here too."""

import json
import os
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from claude_agent_sdk import (
    AssistantMessage,
    ClaudeAgentOptions,
    ClaudeSDKError,
    HookMatcher,
    Message,
    ResultMessage,
    SystemMessage,
    UserMessage,
    create_sdk_mcp_server,
    query,
    tool,
)

from explore_micro.arms.bare import BOX
from explore_micro.arms.frameworks.turn import FrameworkTurn
from explore_micro.arms.seats.presets.claude import BOX_TOOL, Claude, read_message, read_result
from explore_micro.arms.seats.presets.preset import REFUSED, Account
from explore_micro.arms.seats.state import UserSetup, freeze_home
from explore_micro.io.logins import Login
from explore_micro.records.episode import Usage
from explore_micro.records.errors import ProviderFault, SeatFault
from explore_micro.records.options import Options


class ClaudeAgentSDK:
    limits = ()
    has_more_tools = True

    def __init__(self, agent: Any) -> None:
        if not isinstance(agent, ClaudeAgentOptions):
            raise TypeError("name a ClaudeAgentOptions")
        self._options = agent
        own = agent.tools if isinstance(agent.tools, list) else ()
        servers = agent.mcp_servers if isinstance(agent.mcp_servers, dict) else ()
        self.tools = [name for name in (*own, *servers) if name not in Claude.harmless]
        self._listing = ""

    async def play(self, prompt: str, turn: FrameworkTurn) -> Any:
        own = self._options
        env = {**os.environ, **own.env}
        place = UserSetup(Path(env.get("HOME") or Path.home()), Path(own.cwd or ".").absolute(), env)
        preset = Claude(place, Options(keep_tool=tuple(turn.kept), drop_tool=(*turn.dropped, "ToolSearch")))
        with _forked_home(preset) as variables:
            forked = replace(
                own,
                env=own.env | variables,
                extra_args=own.extra_args | {"no-session-persistence": None},
                continue_conversation=False,
                resume=None,
                session_id=None,
                session_store=None,
                max_turns=max(own.max_turns, turn.max_requests) if own.max_turns else turn.max_requests,
            )
            if turn.kept and not self._listing:
                self._listing = await _list_tools(forked)
            kept, denied = preset.sorted_out(self._listing) if turn.kept else ([], [])
            left = [name for name in preset.left if not isinstance(own.tools, list) or name in own.tools]
            return await _Listener(turn).hear(
                query(prompt=prompt, options=_seated(forked, turn, left + kept, denied))
            )


@contextmanager
def _forked_home(preset: Claude) -> Iterator[dict[str, str]]:
    state = preset.state()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        home = Path(scratch, "home")
        freeze_home(preset.place.home, state, (), home, [Path(scratch)])
        variables = {"HOME": str(home)}
        if preset.place.env.get("CLAUDE_CONFIG_DIR"):
            variables["CLAUDE_CONFIG_DIR"] = str(home / ".claude")
            with suppress(FileNotFoundError):
                (home / ".claude.json").rename(home / ".claude/.claude.json")
        logins = [Login(state.original(name), (home / name).resolve()) for name in state.logins]
        try:
            yield variables
        finally:
            for login in logins:
                login.sync()


async def _list_tools(options: ClaudeAgentOptions) -> str:
    """`/cost` starts Claude Code and its servers, and asks no model."""
    messages = [message async for message in query(prompt="/cost", options=replace(options, hooks=None))]
    return "\n".join(json.dumps(message.data) for message in messages if isinstance(message, SystemMessage))


def _seated(
    options: ClaudeAgentOptions, turn: FrameworkTurn, allowed: list[str], denied: list[str]
) -> ClaudeAgentOptions:
    async def box(arguments: dict[str, Any]) -> dict[str, Any]:
        return {"content": [{"type": "text", "text": await turn.act(arguments["command"])}]}

    async def guard(call: Any, *_: Any) -> Any:
        """A subagent can bring servers of its own."""
        if call["tool_name"] in (*allowed, BOX_TOOL, "StructuredOutput"):
            return {}
        refusal = {"permissionDecision": "deny", "permissionDecisionReason": "There is no such tool here."}
        return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **refusal}}

    keeps_a_server = any(name.startswith("mcp__") for name in allowed)
    servers = options.mcp_servers if keeps_a_server else {}
    if not isinstance(servers, dict):
        text = (
            str(servers)
            if str(servers).lstrip().startswith("{")
            else Path(options.cwd or "", servers).read_bytes()
        )
        servers = json.loads(text)["mcpServers"]
    servers = {name: server for name, server in servers.items() if f"mcp__{name}" not in denied}
    if turn.box:
        servers["box"] = create_sdk_mcp_server(
            "box", tools=[tool(BOX.name, BOX.description, dict(BOX.parameters))(box)]
        )
    hooks = options.hooks or {}
    return replace(
        options,
        tools=[name for name in allowed if not name.startswith("mcp__")],
        allowed_tools=[BOX_TOOL, *allowed],
        disallowed_tools=[*options.disallowed_tools, *denied],
        mcp_servers=servers,
        strict_mcp_config=options.strict_mcp_config or not keeps_a_server,
        hooks={**hooks, "PreToolUse": [HookMatcher(hooks=[guard]), *hooks.get("PreToolUse", ())]},
    )


class _Listener:
    def __init__(self, turn: FrameworkTurn) -> None:
        self._turn, self._account = turn, Account()
        self._reported = Usage()
        self._fields: Any = None

    async def hear(self, messages: AsyncIterator[Message]) -> Any:
        account = self._account
        try:
            async with aclosing(messages):  # type: ignore[type-var]
                async for message in messages:
                    self._read(message)
                    self._report_the_rest()
        except ClaudeSDKError:
            # Claude Code exits with 1 after any result that is no success.
            if not (account.error or account.cut_off):
                raise
        self._turn.box.report(fault="")
        if account.error:
            said = account.error
            raise ProviderFault(
                f"the agent's provider failed ({said:.300})", lasting=bool(REFUSED.search(said))
            )
        self._turn.cut_off = account.cut_off
        return self._fields or account.reply

    def _read(self, message: Message) -> None:
        account = self._account
        if isinstance(message, SystemMessage) and message.subtype == "api_retry":
            account.retried(f"{message.data.get('error_status')} {message.data.get('error')}")
            # It stands if the time runs out before an answer comes.
            self._turn.box.report(fault=f"its provider failed: {account.trouble}")
            if account.refusals >= 3:
                self._turn.box.report(fault="")
                raise ProviderFault(f"the agent's provider refused it ({account.trouble})", lasting=True)
        elif isinstance(message, SystemMessage) and message.subtype == "init":
            if self._turn.box and BOX_TOOL not in message.data["tools"]:
                raise SeatFault(f"the agent's options or settings deny {BOX_TOOL}; allow it", lasting=True)
            self._turn.waits.begin()
        elif isinstance(message, UserMessage):
            self._turn.waits.begin()
        elif isinstance(message, AssistantMessage):
            self._turn.waits.end()
            content = [vars(block) for block in message.content]
            said = {
                "id": message.message_id,
                "model": message.model,
                "usage": message.usage,
                "content": content,
            }
            read_message(vars(message) | {"message": said}, account)
            self._turn.box.report(fault="")
        elif isinstance(message, ResultMessage):
            read_result(
                vars(message) | {"modelUsage": message.model_usage or {}, "errors": message.errors or ()},
                account,
            )
            self._fields = message.structured_output or self._fields

    def _report_the_rest(self) -> None:
        """A result restates the totals, and a seat's reports are added up."""
        total = sum((report.usage or Usage() for report in self._account.reports.values()), Usage())
        if total != self._reported:
            now, before = total.model_dump(), self._reported.model_dump()
            rest = {
                key: None if value is None else max(0, value - (before[key] or 0))
                for key, value in now.items()
            }
            self._turn.box.report(**rest)
            self._reported = total
