"""pi, with an extension that adds the box and keeps a log of the model's messages."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

from explore_micro.arms.bare import BOX
from explore_micro.arms.seats.driver import Start
from explore_micro.arms.seats.presets.preset import Account, Invocation, Preset, events
from explore_micro.arms.seats.report import Report

_HOST_TOOLS = ("bash", "read", "write", "edit", "grep", "find", "ls")
_LOG = "pi.jsonl"


class Pi(Preset):
    uses_mcp = False

    def invocation(self, start: Start) -> Invocation:
        workspace, box = start.workspace, start.turn.gate.box
        extension = shutil.copyfile(Path(__file__).with_name("pi_box.ts"), workspace.turn / "pi_box.ts")
        settings = {
            "box": box and {"program": str(workspace.tool("box")), "tool": asdict(BOX)},
            "card": start.turn.card,
            "hostTools": _HOST_TOOLS,
            "dropped": self.dropped,
            "log": str(workspace.turn / _LOG),
        }
        (workspace.turn / "pi.json").write_text(json.dumps(settings), encoding="utf-8")
        argv = [*start.argv, "--no-session", "--no-builtin-tools", "--extension", str(extension), "--print"]
        env = {"PI_SKIP_VERSION_CHECK": "1", **start.env, "EXPLORE_MICRO_PI": str(workspace.turn / "pi.json")}
        return Invocation(argv, env, start.turn.prompt)

    def account(self, start: Start, stdout: str) -> Account:
        account, log = Account(), start.workspace.turn / _LOG
        for event in events(log.read_text(encoding="utf-8", errors="replace") if log.exists() else ""):
            account.trouble = event.get("trouble") or event.get("error") or account.trouble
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
                account.reports.append(Report(**tokens, dollars=dollars, model=event["model"]))
        return account
