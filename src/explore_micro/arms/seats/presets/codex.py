"""Codex CLI, with the box over MCP."""

import json
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from explore_micro.arms.seats.driver import Start
from explore_micro.arms.seats.presets.preset import Account, Event, Preset, PresetCall, server_and_tool
from explore_micro.arms.seats.report import Report
from explore_micro.arms.seats.state import State
from explore_micro.records.errors import SeatFault

_FLAGS = ("--json", "--skip-git-repo-check", "--ephemeral")
_OUTSIDE: dict[str, dict[str, object]] = {
    "shell": {"features.shell_tool": False, "features.unified_exec": False},
    "web_search": {"web_search": "disabled"},
    # It has no switch; this keeps it from writing.
    "apply_patch": {"sandbox_mode": "read-only"},
    **{
        name: {f"features.{name}": False}
        for name in ("view_image", "image_generation", "browser_use", "computer_use", "apps", "plugins")
    },
}
_SWITCHES = {
    "update_plan": "tools.update_plan.enabled",
    "request_user_input": "tools.experimental_request_user_input.enabled",
    "sleep": "features.sleep_tool",
    **dict.fromkeys(("create_goal", "get_goal", "update_goal"), "features.goals"),
}
_HISTORY = ("sessions", "archived_sessions", "history.jsonl", "log", "logs*.sqlite*", "tmp", "worktrees")


class Codex(Preset):
    title = "Codex"
    harmless = tuple(_SWITCHES)

    @property
    def _home(self) -> Path:
        return self.place.path("CODEX_HOME", ".codex")

    def state(self) -> State:
        history = [path for pattern in (*_HISTORY, "packages") for path in self._home.glob(pattern)]
        return State({".codex": self._home}, history, [".codex/auth.json", ".codex/.credentials.json"])

    def brought(self) -> Iterator[Path]:
        for pattern in ("AGENTS*.md", "*config.toml", "hooks.json", "memories/*.md", "skills/[!.]*"):
            yield from sorted(self._home.glob(pattern))
        yield self.place.home / ".agents/skills"
        yield from self.place.upwards(
            "AGENTS.md", "AGENTS.override.md", ".codex/config.toml", ".agents/skills"
        )

    async def invocation(self, start: Start) -> PresetCall:
        program, *own = start.argv
        if own[:1] == ["exec"]:
            del own[0]
        kept = {"shell" if name == "exec_command" else name for name in self.kept}
        settings: dict[str, object] = {"approval_policy": "never"}
        for name in sorted(_OUTSIDE.keys() - kept):
            settings |= _OUTSIDE[name]
        settings |= {_SWITCHES[name]: False for name in self.dropped if name in _SWITCHES}
        words = [part for word in own for part in (word.split("=", 1) if word[:2] == "--" else [word])]
        layers = [
            word
            for pair in pairwise(words)
            if pair[0] in ("-c", "--config", "-p", "--profile")
            for word in pair
        ]
        listing = await self.ask(start, [program, *_as_options(settings), *layers, "mcp", "list", "--json"])
        servers = [server["name"] for server in json.loads(listing) if server["name"] != "box"]
        settings |= _server_settings(servers, kept - _OUTSIDE.keys() - _SWITCHES.keys())
        if start.turn.gate.box:
            settings |= {
                "mcp_servers.box.command": str(start.workspace.tool("box-mcp")),
                "mcp_servers.box.required": True,
                "mcp_servers.box.default_tools_approval_mode": "approve",
                # Or newer models would have to search for it, and would see only what their script passes on.
                "mcp_servers.box.omit_tools_from": ["deferred", "code_mode"],
            }
        argv = [
            program,
            "exec",
            *_FLAGS,
            *_as_options(settings),
            *(word for word in own if word not in _FLAGS),
        ]
        return PresetCall(argv, start.env, start.turn.card_and_prompt)

    def read(self, event: Event, account: Account, start: Start) -> None:
        match event.get("type"):
            case "item.completed" if event["item"]["type"] == "agent_message":
                account.reply = event["item"]["text"]
            case "item.started":
                account.reply, account.refusals = "", 0
            case "error":
                account.retried(event["message"])
            case "turn.failed":
                account.cut_off = "max_output_tokens" in event["error"]["message"]
                account.error = "" if account.cut_off else event["error"]["message"]
            case "turn.completed":
                usage = event["usage"]
                read, written = usage.get("cached_input_tokens", 0), usage.get("cache_write_input_tokens", 0)
                account.reports[len(account.reports)] = Report(
                    input_tokens=usage["input_tokens"] - read - written,
                    output_tokens=usage["output_tokens"],
                    cache_read_tokens=read,
                    cache_write_tokens=written,
                    model=f"openai/{self._model(start)}",
                    requests=len(start.turn.gate.actions) + 1,
                )

    def _model(self, start: Start) -> str:
        """Its events do not say."""
        words = list(pairwise(part for word in start.argv for part in word.split("=", 1)))
        profiles = [self._home / f"{name}.config.toml" for flag, name in words if flag in ("-p", "--profile")]
        model = ""
        for path in (self._home / "config.toml", *profiles, *self.place.upwards(".codex/config.toml")[:1]):
            with suppress(OSError, ValueError):
                model = tomllib.loads(path.read_text(encoding="utf-8-sig")).get("model", model)
        return [model, *(name.strip("\"'") for flag, name in words if flag in ("-m", "--model", "model"))][-1]


def _as_options(settings: dict[str, object]) -> list[str]:
    return [f"--config={key}={json.dumps(value, ensure_ascii=False)}" for key, value in settings.items()]


def _server_settings(servers: list[str], kept: set[str]) -> dict[str, object]:
    wanted = sorted(map(server_and_tool, kept))
    if unknown := [server for server, _ in wanted if server not in servers]:
        raise SeatFault(
            f"--keep-tool: Codex has no {unknown[0]}; name one of {', '.join([*_OUTSIDE, *servers])}, "
            "or a server's tool as mcp__SERVER__TOOL",
            lasting=True,
        )
    settings: dict[str, object] = {}
    for server in servers:
        tools = [tool for owner, tool in wanted if owner == server]
        settings[f"mcp_servers.{server}.enabled"] = bool(tools)
        if tools:
            settings[f"mcp_servers.{server}.required"] = True
            settings[f"mcp_servers.{server}.default_tools_approval_mode"] = "approve"
        if tools and all(tools):
            settings[f"mcp_servers.{server}.enabled_tools"] = tools
    return settings
