"""Claude Code in print mode, with the box over MCP."""

from typing import Any

from explore_micro.arms.seats.driver import Start
from explore_micro.arms.seats.presets.preset import Account, Invocation, Preset, events
from explore_micro.arms.seats.report import Report

# A list of what stays, so that a host tool in a later version is dropped too. It does not touch MCP tools.
_KEPT = ("Agent", "Task", "Skill", "TodoWrite", "ToolSearch")


class Claude(Preset):
    priced = True

    def invocation(self, start: Start) -> Invocation:
        argv = [
            *start.argv,
            "--print",
            "--output-format",
            "stream-json",
            "--verbose",
            "--no-session-persistence",
        ]
        argv += ["--tools", ",".join(tool for tool in _KEPT if tool not in self.dropped)]
        if self.dropped:
            argv += ["--disallowedTools", *self.dropped]
        if start.turn.gate.box:
            argv += ["--mcp-config", str(start.workspace.mcp_config), "--allowedTools", "mcp__box__box"]
        return Invocation(argv, start.env, start.turn.card_and_prompt)

    def account(self, start: Start, stdout: str) -> Account:
        account, no_box = Account(), ""
        for event in events(stdout):
            match event.get("type"), event.get("subtype"):
                case "system", "init" if start.turn.gate.box:
                    states = {server["name"]: server["status"] for server in event["mcp_servers"]}
                    if states.get("box") not in ("connected", "pending"):
                        no_box = f"its MCP server `box` is {states.get('box', 'missing')}"
                case "system", "api_retry":
                    account.trouble = f"{event.get('error_status')} {event.get('error')}"
                case "result", subtype:
                    # A later result counts the earlier ones in.
                    account.reports = [_report(event)]
                    account.reply = event.get("result") or ""
                    account.cut_off = subtype == "error_max_turns" or event.get("stop_reason") == "max_tokens"
                    failed = (event.get("is_error") or subtype != "success") and not account.cut_off
                    cause = account.reply or "; ".join(event.get("errors", ())) or subtype
                    account.error = str(cause) if failed else ""
                    if any(
                        denial["tool_name"] == "mcp__box__box"
                        for denial in event.get("permission_denials", ())
                    ):
                        no_box = (
                            "" if start.turn.gate.actions else "its settings deny mcp__box__box; allow it"
                        )
        account.error = account.error or no_box
        return account


def _report(result: dict[str, Any]) -> Report:
    usage = result.get("usage") or {}
    return Report(
        input_tokens=usage.get("input_tokens", 0),
        output_tokens=usage.get("output_tokens", 0),
        cache_read_tokens=usage.get("cache_read_input_tokens", 0),
        cache_write_tokens=usage.get("cache_creation_input_tokens", 0),
        dollars=result.get("total_cost_usd"),
    )
