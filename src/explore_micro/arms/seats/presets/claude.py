"""Claude Code in print mode, with the box over MCP."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from explore_micro.arms.seats.driver import Start
from explore_micro.arms.seats.presets.preset import Account, Event, Preset, PresetCall, json_object
from explore_micro.arms.seats.report import Report
from explore_micro.arms.seats.state import State
from explore_micro.records.errors import SeatFault

BOX_TOOL = "mcp__box__box"
_PRINT = ("--print", "--output-format", "stream-json", "--verbose", "--no-session-persistence")
_OWN = ("CLAUDE.md", "settings.json", "settings.local.json", "rules", "skills", "agents", "commands")
_HISTORY = (
    *("projects", "history.jsonl", "file-history", "debug", "shell-snapshots", "session-env", "sessions"),
    *("todos", "tasks", "plans", "backups", "paste-cache", "image-cache", "downloads", "local", "ide"),
)
_ANSWER = re.compile(r"^\W*Answer\W*:", re.MULTILINE | re.IGNORECASE)
_LIMITS = ("error_max_turns", "error_max_budget_usd")


class Claude(Preset):
    title = "Claude Code"
    harmless = ("Agent", "Skill", "TodoWrite", "ToolSearch")
    priced = True

    @property
    def _home(self) -> Path:
        return self.place.path("CLAUDE_CONFIG_DIR", ".claude")

    def state(self) -> State:
        places = {
            ".claude": self._home,
            ".claude.json": self.place.path("CLAUDE_CONFIG_DIR", "") / ".claude.json",
        }
        for memory in self._home.glob("projects/*/memory"):
            places[f".claude/{memory.relative_to(self._home)}"] = memory
        if (moved := self._own_memory()) and self.place.home in moved.parents:
            places.setdefault(str(moved.relative_to(self.place.home)), moved)
        history = [*(self._home / name for name in _HISTORY), *self.place.home.glob(".claude.json.*")]
        return State(places, history, [".claude/.credentials.json"])

    def _own_memory(self) -> Path | None:
        settings = self._home / "settings.json"
        text = settings.read_text(encoding="utf-8-sig", errors="replace") if settings.is_file() else ""
        folder = json_object(text).get("autoMemoryDirectory")
        return self.place.home / str(folder).removeprefix("~/") if folder else None

    def brought(self) -> Iterator[Path]:
        yield from (self._home / name for name in _OWN)
        yield from self.place.upwards(*(f".claude/{name}" for name in _OWN))
        for folder in (self.place.folder, *self.place.folder.parents):
            yield from (folder / "CLAUDE.md", folder / "CLAUDE.local.md")
        if not self.place.upwards("CLAUDE.md"):
            yield from self.place.upwards("AGENTS.md")
        project = next((git.parent for git in self.place.upwards(".git")), self.place.folder)
        yield (
            self._own_memory()
            or self._home / "projects" / re.sub(r"[^a-zA-Z0-9]", "-", str(project)) / "memory"
        )

    async def invocation(self, start: Start) -> PresetCall:
        program, *own = start.argv
        # From a folder below the real HOME, the user's instructions would be found again as the project's.
        settings = {"claudeMdExcludes": [f"{self.place.home}/.claude/**"]}
        forked = start.env["HOME"] != start.env["PWD"]
        argv = [program, *(["--settings", json.dumps(settings)] if forked else []), *own, *_PRINT]
        allowed, denied = list(self.left), list(self.dropped)
        if self.kept:
            kept, others = self.sorted_out(await self.ask(start, [*argv, "--", "/cost"]))
            allowed += kept
            denied += others
        else:
            kept = []
        if not any(name.startswith("mcp__") for name in kept):
            argv.append("--strict-mcp-config")
        argv += ["--tools", ",".join(name for name in allowed if not name.startswith("mcp__"))]
        # Its browser is a built-in MCP server, which the strict configuration lets through.
        if not any(name.startswith("mcp__claude-in-chrome") for name in kept):
            argv.append("--no-chrome")
        if denied:
            argv += ["--disallowedTools", *denied]
        if start.turn.gate.box:
            # Without `alwaysLoad`, the model would have to search for the box first.
            server = {"command": str(start.workspace.tool("box-mcp")), "alwaysLoad": True}
            argv += ["--mcp-config", json.dumps({"mcpServers": {"box": server}})]
        return PresetCall([*argv, "--allowedTools", BOX_TOOL, *kept], start.env, start.turn.card_and_prompt)

    def sorted_out(self, listing: str) -> tuple[list[str], list[str]]:
        """The kept tools by their full names, and the MCP servers and tools that are not kept."""
        init = next((event for event in map(json_object, listing.split("\n")) if "tools" in event), {})
        tools = [*init.get("tools", ()), "Agent", "Glob", "Grep"]
        kept = []
        for name in self.kept:
            found = [tool for tool in tools if name == tool or _is_part(name, tool)]
            if not found:
                raise SeatFault(
                    f"--keep-tool: Claude Code has no tool or working MCP server called {name}; "
                    f"it has {', '.join(sorted(set(tools)))}",
                    lasting=True,
                )
            kept += found
        servers = [
            f"mcp__{_plain(server['name'])}" for server in init["mcp_servers"] if server["name"] != "box"
        ]
        unused = [server for server in servers if not any(tool.startswith(f"{server}__") for tool in kept)]
        return kept, unused + [
            tool for tool in tools if tool.startswith("mcp__") and tool not in (*kept, BOX_TOOL)
        ]

    def read(self, event: Event, account: Account, start: Start) -> None:
        match event.get("type"), event.get("subtype"):
            case "system", "init" if start.turn.gate.box:
                states = {server["name"]: server["status"] for server in event["mcp_servers"]}
                if states.get("box") not in ("connected", "pending"):
                    account.unfit = f"its MCP server `box` is {states.get('box', 'missing')}"
                elif states["box"] == "connected" and BOX_TOOL not in event["tools"]:
                    account.unfit = f"its settings deny {BOX_TOOL}; allow it"
            case "system", "api_retry":
                account.retried(f"{event.get('error_status')} {event.get('error')}")
            case "assistant", _:
                read_message(event, account)
            case "result", _:
                read_result(event, account)
                denied = [denial["tool_name"] for denial in event.get("permission_denials", ())]
                if BOX_TOOL in denied and not start.turn.gate.actions:
                    account.unfit = f"its settings deny {BOX_TOOL}; allow it"


def _plain(name: str) -> str:
    return re.sub(r"[^\w-]", "_", name)


def _is_part(name: str, tool: str) -> bool:
    """Whether it names this MCP tool's server, or the tool without its server."""
    return tool.startswith("mcp__") and _plain(name).removeprefix("mcp__") in tool.split("__")[1:]


def read_message(event: Event, account: Account) -> None:
    message, error = event["message"], event.get("error")
    text = "".join(block.get("text", "") for block in message["content"])
    if not error:
        account.refusals = 0
        usage = message["usage"]
        account.reports[message["id"]] = Report(
            input_tokens=usage["input_tokens"],
            output_tokens=usage["output_tokens"],
            cache_read_tokens=usage.get("cache_read_input_tokens") or 0,
            cache_write_tokens=usage.get("cache_creation_input_tokens") or 0,
            model=f"anthropic/{message['model']}",
        )
    elif error != "max_output_tokens":
        # A subagent's too, since the agent then goes on without its findings.
        account.error = f"{error}: {text}"
    elif not event.get("parent_tool_use_id"):
        account.cut_off = True


def read_result(event: Event, account: Account) -> None:
    # These count in the subagents and all earlier results, which `usage` does not.
    account.reports = {
        model: Report(
            input_tokens=usage["inputTokens"],
            output_tokens=usage["outputTokens"],
            cache_read_tokens=usage["cacheReadInputTokens"],
            cache_write_tokens=usage["cacheCreationInputTokens"],
            dollars=usage["costUSD"],
        )
        for model, usage in event["modelUsage"].items()
    } or {"": Report(dollars=0)}
    said = event.get("result") or ""
    account.cut_off |= event["subtype"] in _LIMITS or event.get("stop_reason") == "max_tokens"
    if not event.get("is_error") and event["subtype"] == "success":
        # When a background task ends, the agent speaks again, often only to say that it has nothing to add.
        if _ANSWER.search(said) or not _ANSWER.search(account.reply):
            account.reply = said or account.reply
    elif not account.cut_off:
        account.error = account.error or said or "; ".join(event.get("errors", ())) or event["subtype"]
