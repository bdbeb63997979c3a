"""pi, with an extension that adds the box and tells how each of the model's messages ended."""

import json
import shutil
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from explore_micro.arms.bare import BOX
from explore_micro.arms.seats.driver import Start
from explore_micro.arms.seats.presets.preset import Account, Event, Preset, PresetCall
from explore_micro.arms.seats.report import Report
from explore_micro.arms.seats.state import State

_OWN = ("SYSTEM.md", "APPEND_SYSTEM.md", "settings.json", "extensions", "skills", "prompts")


class Pi(Preset):
    title = "pi"
    uses_mcp = False

    @property
    def _home(self) -> Path:
        return self.place.path("PI_CODING_AGENT_DIR", ".pi/agent")

    def state(self) -> State:
        # Extensions keep their memory beside the agent's own folder.
        places = {".pi": self.place.home / ".pi", ".pi/agent": self._home}
        return State(
            places, [self.place.home / ".pi/agent", self._home / "sessions"], [".pi/agent/auth.json"]
        )

    def brought(self) -> Iterator[Path]:
        yield from (self._home / name for name in ("AGENTS.md", "CLAUDE.md", "models.json", *_OWN))
        yield from (self.place.folder / ".pi" / name for name in _OWN)
        yield from (self.place.home / ".agents/skills", *self.place.upwards(".agents/skills"))
        for folder in (self.place.folder, *self.place.folder.parents):
            yield folder / ("AGENTS.md" if (folder / "AGENTS.md").exists() else "CLAUDE.md")

    async def invocation(self, start: Start) -> PresetCall:
        workspace, box = start.workspace, start.turn.gate.box
        extension = shutil.copyfile(Path(__file__).with_name("pi_box.ts"), workspace.turn / "pi_box.ts")
        settings = {
            "box": box and {"program": str(workspace.tool("box")), "tool": asdict(BOX)},
            "card": start.turn.card,
            "kept": self.kept,
            "tag": workspace.root.name,
        }
        (workspace.turn / "pi.json").write_text(json.dumps(settings), encoding="utf-8")
        argv = [*start.argv, "--no-session", "--no-builtin-tools", "--extension", str(extension), "--print"]
        env = {"PI_SKIP_VERSION_CHECK": "1", **start.env, "EXPLORE_MICRO_PI": str(workspace.turn / "pi.json")}
        return PresetCall(argv, env, start.turn.prompt)

    def read(self, event: Event, account: Account, start: Start) -> None:
        # pi prints the reply here too, and that may be JSON.
        event = event.get(start.workspace.root.name, {})
        account.unfit = event.get("unfit", "")
        if trouble := event.get("trouble") or event.get("error"):
            account.retried(trouble)
        if usage := event.get("usage"):
            account.error = event["error"]
            account.reply, account.cut_off = event["text"], event["stopReason"] == "length"
            tokens = {
                "input_tokens": usage["input"],
                "output_tokens": usage["output"],
                "cache_read_tokens": usage["cacheRead"],
                "cache_write_tokens": usage["cacheWrite"],
            }
            # pi prices a model that it does not know at nothing.
            dollars = usage["cost"]["total"] or (None if any(tokens.values()) else 0)
            account.reports[len(account.reports)] = Report(**tokens, dollars=dollars, model=event["model"])
