"""Gemini CLI in headless mode, with the box over MCP and a policy that denies every other tool."""

import json
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from explore_micro.arms.seats.driver import Start
from explore_micro.arms.seats.presets.preset import Account, Event, Preset, PresetCall, server_and_tool
from explore_micro.arms.seats.report import Report
from explore_micro.arms.seats.state import State
from explore_micro.records.errors import SeatFault

_OWN = ("GEMINI.md", "settings.json", "system.md", "skills", "agents", "commands", "extensions")
_OUTSIDE = (
    *(
        "run_shell_command",
        "glob",
        "grep_search",
        "list_directory",
        "read_file",
        "read_many_files",
        "replace",
    ),
    *("write_file", "google_web_search", "web_fetch", "list_mcp_resources", "read_mcp_resource"),
)
_RETRY = re.compile(r"^Attempt \d+ failed.*", re.MULTILINE)
_ENDING = '"finishReason":"'


class Gemini(Preset):
    title = "Gemini CLI"
    harmless = ("activate_skill", "complete_task", "invoke_agent", "update_topic", "write_todos")

    @property
    def _home(self) -> Path:
        return self.place.path("GEMINI_CLI_HOME", "") / ".gemini"

    def state(self) -> State:
        history = [
            path
            for name in ("history", "tmp/*/chats", "tmp/*/tool-outputs")
            for path in self._home.glob(name)
        ]
        return State(
            {".gemini": self._home}, history, [".gemini/oauth_creds.json", ".gemini/mcp-oauth-tokens.json"]
        )

    def brought(self) -> Iterator[Path]:
        yield from (folder / name for folder in (self._home, self.place.folder / ".gemini") for name in _OWN)
        yield from (
            *self.place.upwards("GEMINI.md"),
            *sorted(self._home.glob(f"tmp/{self.place.folder.name}/memory")),
        )

    async def invocation(self, start: Start) -> PresetCall:
        self._check_kept()
        servers = ["box"]
        rules = [{"toolName": "*", "decision": "deny", "priority": 997}]
        rules += [
            {"toolName": name, "decision": "deny", "priority": 999}
            for name in self._outside_agents()
            if name not in self.kept
        ]
        for name in ("mcp__box__box", *self.left, *self.kept):
            server, tool = server_and_tool(name)
            # A plain name may be a built-in tool's or a whole server's.
            targets = [{"mcpName": server, "toolName": tool or "*"}, *([] if tool else [{"toolName": name}])]
            rules += [{**target, "decision": "allow", "priority": 998} for target in targets]
            servers += [server] if name in self.kept else []
        policy = Path(start.env["HOME"], ".gemini/policies/explore-micro.toml")
        policy.parent.mkdir(parents=True, exist_ok=True)
        tables = ("".join(f"{key} = {json.dumps(value)}\n" for key, value in rule.items()) for rule in rules)
        policy.write_text("".join(f"[[rule]]\n{table}" for table in tables), encoding="utf-8")
        box = {"command": str(start.workspace.tool("box-mcp"))}
        extension = policy.parents[1] / "extensions/box/gemini-extension.json"
        extension.parent.mkdir(parents=True, exist_ok=True)
        extension.write_text(json.dumps({"name": "box", "version": "1.0.0", "mcpServers": {"box": box}}))
        _endings(start).write_text("")
        # Its output leaves out why an answer ended, but a hook is told.
        note = f"grep -o {shlex.quote(_ENDING + '[A-Z_]*')} >> {shlex.quote(str(_endings(start)))} || true"
        hooks = extension.with_name("hooks") / "hooks.json"
        hooks.parent.mkdir(exist_ok=True)
        hook = {"name": "finish-reason", "type": "command", "command": note}
        hooks.write_text(json.dumps({"hooks": {"AfterModel": [{"hooks": [hook]}]}}))
        argv = [*start.argv, "--output-format=stream-json", f"--admin-policy={policy}"]
        argv.append(f"--allowed-mcp-server-names={','.join(servers)}")
        # Its own sandbox would be a container, from which the box cannot be reached.
        env = {**start.env, "GEMINI_CLI_TRUST_WORKSPACE": "true", "GEMINI_SANDBOX": "false"}
        return PresetCall(argv, env, start.turn.card_and_prompt)

    def _outside_agents(self) -> Iterator[str]:
        """The subagents that drive a browser or run on another machine."""
        yield "browser_agent"
        for folder in (self._home, self.place.folder / ".gemini", *self._home.glob("extensions/*")):
            for path in folder.glob("agents/*.md"):
                if "agent_card" in (text := path.read_text(encoding="utf-8", errors="replace")):
                    yield from re.findall(r"""\bname: *["']?([\w-]+)""", text)

    def _check_kept(self) -> None:
        """It would pass over a misspelt name in silence."""
        files = [*self._home.glob("extensions/*/gemini-extension.json"), *self.brought()]
        settings = "".join(
            path.read_text(errors="replace") for path in files if path.match("*.json") and path.exists()
        )
        for name in self.kept:
            if (
                name not in (*_OUTSIDE, *self.harmless, *self._outside_agents())
                and f'"{server_and_tool(name)[0]}"' not in settings
            ):
                raise SeatFault(
                    f"--keep-tool: Gemini CLI has no {name}; name one of {', '.join(_OUTSIDE)}, "
                    "an MCP server in its settings, or a server's tool as mcp__SERVER__TOOL",
                    lasting=True,
                )

    def read(self, event: Event, account: Account, start: Start) -> None:
        match event.get("type"):
            case "message" if event["role"] == "assistant":
                account.reply += event["content"]
            case "tool_use":
                account.reply = ""
            case "error" if event["severity"] == "error":
                account.error = event["message"]
            case "result":
                error = event.get("error", {})
                account.cut_off = error.get("type") == "FatalTurnLimitedError"
                account.error = "" if account.cut_off else error.get("message", account.error)
                for model, usage in event["stats"]["models"].items():
                    account.reports[model] = Report(
                        input_tokens=usage["input"],
                        cache_read_tokens=usage["cached"],
                        # Thinking is counted only in the total.
                        output_tokens=max(
                            usage["output_tokens"], usage["total_tokens"] - usage["input_tokens"]
                        ),
                        model=f"google/{model}",
                        requests=len(start.turn.gate.actions) + 1,
                    )

    def conclude(self, account: Account, start: Start, stderr: str) -> None:
        account.trouble = "".join(_RETRY.findall(stderr)[-1:])
        with suppress(OSError):
            account.cut_off |= _endings(start).read_text().endswith(f"{_ENDING}MAX_TOKENS\n")


def _endings(start: Start) -> Path:
    return Path(start.env["HOME"], ".gemini/extensions/box/endings")
