"""opencode, with a plug-in that adds the box over MCP, drops other tools and tells how each request ended."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from explore_micro.arms.seats.driver import Start
from explore_micro.arms.seats.presets.preset import (
    Account,
    Event,
    Preset,
    PresetCall,
    json_object,
    server_and_tool,
)
from explore_micro.arms.seats.report import Report
from explore_micro.arms.seats.state import State
from explore_micro.records.errors import SeatFault

_FOLDERS = {"CONFIG": ".config", "DATA": ".local/share", "STATE": ".local/state", "CACHE": ".cache"}
_OWN = ("opencode.json*", "AGENTS.md", "agent*/", "command*/", "plugin*/", "skill*/", "tool*/")
_HISTORY = ("*.db*", "log", "snapshot", "storage", "tool-output", "worktree", "repos")


class Opencode(Preset):
    title = "opencode"
    harmless = ("skill", "task", "todowrite")

    def _folder(self, kind: str) -> Path:
        return self.place.path(f"XDG_{kind}_HOME", _FOLDERS[kind]) / "opencode"

    def state(self) -> State:
        places = {f"{usual}/opencode": self._folder(kind) for kind, usual in _FOLDERS.items()}
        places[".opencode"] = self.place.home / ".opencode"
        history = [path for pattern in _HISTORY for path in self._folder("DATA").glob(pattern)]
        history += [self._folder("CACHE") / "bin", self.place.home / ".opencode/bin"]
        return State(places, history, [f".local/share/opencode/{name}.json" for name in ("auth", "mcp-auth")])

    def brought(self) -> Iterator[Path]:
        yield from (path for pattern in _OWN for path in sorted(self._folder("CONFIG").glob(pattern)))
        if not (self._folder("CONFIG") / "AGENTS.md").exists():
            yield self.place.home / ".claude/CLAUDE.md"
        yield from self.place.upwards("AGENTS.md") or self.place.upwards("CLAUDE.md")
        yield from self.place.upwards("opencode.json*", *(f".opencode/{pattern}" for pattern in _OWN))

    async def invocation(self, start: Start) -> PresetCall:
        program, *own = start.argv
        if {"--pure", "--attach"} & set(own) or start.env.get("OPENCODE_PURE"):
            raise SeatFault(
                "opencode must load the preset's plug-in; leave out --pure and --attach", lasting=True
            )
        plugin = shutil.copyfile(Path(__file__).with_name("opencode_box.js"), start.workspace.turn / "box.js")
        config = json_object(start.env.get("OPENCODE_CONFIG_CONTENT", ""))
        config["plugin"] = [*config.get("plugin", ()), plugin.as_uri()]
        settings = {
            "box": str(start.workspace.tool("box-mcp")),
            "left": self.left,
            "kept": ["_".join(filter(None, server_and_tool(name))) for name in self.kept],
        }
        env = {
            **start.env,
            "OPENCODE_CONFIG_CONTENT": json.dumps(config),
            # This holds if the plug-in fails to load.
            "OPENCODE_PERMISSION": json.dumps({"**": "deny"}),
            "OPENCODE_DISABLE_AUTOUPDATE": "1",
            "EXPLORE_MICRO_OPENCODE": json.dumps(settings),
        }
        # With a title, it asks no model for one.
        argv = [program, "run", "--format=json", "--title=task", *(own[1:] if own[:1] == ["run"] else own)]
        return PresetCall(argv, env, start.turn.card_and_prompt)

    def read(self, event: Event, account: Account, start: Start) -> None:
        match event.get("type"):
            case "step_start":
                account.reply, account.refusals = "", 0
            case "text":
                account.reply += event["part"]["text"]
            case "step_finish":
                account.cut_off = event["part"]["reason"] == "length"
                if event["part"]["reason"] in ("unknown", "error", "other"):
                    account.trouble = "an answer broke off"
                    account.reply = ""
            case "error" | "box.error":
                details = event["error"].get("data", {})
                account.error = (
                    f"{details.get('statusCode', '')} {details.get('message', event['error']['name'])}"
                )
            case "box.retry":
                account.retried(event["message"])
            case "box.unfit":
                account.unfit = event["message"]
            case "box.usage":
                tokens = event["tokens"]
                account.reports[event["id"]] = Report(
                    input_tokens=tokens["input"],
                    output_tokens=tokens["output"] + tokens["reasoning"],
                    cache_read_tokens=tokens["cache"]["read"],
                    cache_write_tokens=tokens["cache"]["write"],
                    # It prices a model that it does not know at nothing.
                    dollars=event["cost"] or None,
                    model=event["model"],
                )

    def conclude(self, account: Account, start: Start, stderr: str) -> None:
        if account.reply and not account.reports:
            start.turn.gate.fail(SeatFault("opencode did not load the preset's plug-in", lasting=True))
