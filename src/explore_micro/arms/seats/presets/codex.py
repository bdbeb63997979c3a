"""Codex CLI, with the box over MCP."""

import json
import tomllib
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from explore_micro.arms.seats.driver import Start
from explore_micro.arms.seats.presets.preset import Account, Invocation, Preset, events
from explore_micro.arms.seats.report import Report
from explore_micro.records.errors import SeatFault

_FLAGS = ("--json", "--skip-git-repo-check", "--ephemeral")
_HOST_FEATURES = (
    "shell_tool",
    "unified_exec",
    "view_image",
    "image_generation",
    "browser_use",
    "computer_use",
    "apps",
)
_GONE = {*_HOST_FEATURES, "shell", "exec_command", "apply_patch", "web_search"}
_SWITCHES = {
    "update_plan": "tools.update_plan.enabled",
    "request_user_input": "tools.experimental_request_user_input.enabled",
    "sleep": "features.sleep_tool",
    **dict.fromkeys(("create_goal", "get_goal", "update_goal"), "features.goals"),
}


class Codex(Preset):
    def invocation(self, start: Start) -> Invocation:
        program, *own = start.argv
        if own[:1] == ["exec"]:
            del own[0]
        settings: dict[str, object] = {
            **{f"features.{feature}": False for feature in _HOST_FEATURES},
            "web_search": "disabled",
            # `apply_patch` has no switch; this keeps it from writing.
            "sandbox_mode": "read-only",
            "approval_policy": "never",
            **dict(self._drops(_config(start).get("mcp_servers", {}))),
        }
        if start.turn.gate.box:
            settings |= {
                "mcp_servers.box.command": str(start.workspace.tool("box-mcp")),
                "mcp_servers.box.required": True,
                "mcp_servers.box.default_tools_approval_mode": "approve",
                # Or newer models would have to search for it, and would see only what their script passes on.
                "mcp_servers.box.omit_tools_from": ["deferred", "code_mode"],
            }
        options = [
            f"--config={key}={json.dumps(value, ensure_ascii=False)}" for key, value in settings.items()
        ]
        argv = [program, "exec", *_FLAGS, *options, *(word for word in own if word not in _FLAGS)]
        return Invocation(argv, start.env, start.turn.card_and_prompt)

    def _drops(self, servers: dict[str, Any]) -> Iterator[tuple[str, object]]:
        disabled = {name: list(server.get("disabled_tools", ())) for name, server in servers.items()}
        for name in self.dropped:
            server, _, tool = name.removeprefix("mcp__").partition("__")
            if name in _SWITCHES:
                yield _SWITCHES[name], False
            elif server in servers and not tool:
                yield f"mcp_servers.{server}.enabled", False
            elif owners := [server] if server in servers else [] if tool else list(servers):
                for owner in owners:
                    disabled[owner].append(tool or name)
                    yield f"mcp_servers.{owner}.disabled_tools", disabled[owner]
            elif name not in _GONE:
                raise SeatFault(
                    f"--drop-tool: Codex cannot drop {name}; name an MCP server in its config.toml, "
                    f"a tool of one, or one of {', '.join(_SWITCHES)}",
                    lasting=True,
                )

    def account(self, start: Start, stdout: str) -> Account:
        account, said = Account(), ""
        for event in events(stdout):
            match event.get("type"):
                case "item.completed" if event["item"]["type"] == "agent_message":
                    said = event["item"]["text"]
                case "item.started":
                    said = ""
                case "error":
                    account.trouble = event["message"]
                case "turn.failed":
                    account.error = event["error"]["message"]
                case "turn.completed":
                    account.reply = said
                    account.reports.append(_report(event["usage"], start))
        return account


def _report(usage: dict[str, int], start: Start) -> Report:
    read, written = usage.get("cached_input_tokens", 0), usage.get("cache_write_input_tokens", 0)
    words = [part for word in start.argv for part in word.split("=", 1)]
    named = [value.strip("\"'") for option, value in pairwise(words) if option in ("-m", "--model", "model")]
    return Report(
        input_tokens=usage["input_tokens"] - read - written,
        output_tokens=usage["output_tokens"],
        cache_read_tokens=read,
        cache_write_tokens=written,
        model=f"openai/{named[-1] if named else _config(start).get('model', '')}",
        requests=len(start.turn.gate.actions) + 1,
    )


def _config(start: Start) -> dict[str, Any]:
    """The user's settings, with the profile that the command names laid over them."""
    env = start.env
    home = Path(env.get("CODEX_HOME") or Path(env.get("HOME") or Path.home(), ".codex"))
    profiles = [f"{name}.config.toml" for flag, name in pairwise(start.argv) if flag in ("-p", "--profile")]
    config: dict[str, Any] = {}
    for name in ("config.toml", *profiles):
        try:
            layer = tomllib.loads((home / name).read_text(encoding="utf-8-sig"))
        except (OSError, ValueError):
            # Codex itself says what is wrong with the file.
            continue
        config |= {**layer, "mcp_servers": config.get("mcp_servers", {}) | layer.get("mcp_servers", {})}
    return config
