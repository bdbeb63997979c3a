"""OpenHands' events: the actions and observations of version 0, and the events of its later SDK."""

from collections.abc import Mapping
from typing import Any

from explore_micro.audits.trace.formats.base import LogReader
from explore_micro.audits.trace.pieces import Piece
from explore_micro.audits.trace.steps import mapping, seconds, text_of

_NO_CALLS = ("change_agent_state", "recall", "null", "condensation", "condensation_request", "initialize")
_NO_RESULTS = ("agent_state_changed", "null", "think", "condense")
_BOOKKEEPING = {
    *("thought", "blocking", "hidden", "confirmation_state", "impl_source", "include_extra", "is_static"),
    *("kernel_init_code", "translated_ipython_code", "keep_prompt", "browsergym_send_msg_to_user", "kind"),
    *("security_risk", "return_axtree"),
}
_SDK_EVENTS = ("MessageEvent", "ActionEvent", "ObservationEvent", "SystemPromptEvent")


def _given(arguments: Mapping[str, Any]) -> dict[str, Any]:
    unset = (None, "", -1)
    return {key: value for key, value in arguments.items() if key not in _BOOKKEEPING and value not in unset}


class OpenHands(LogReader):
    format = "openhands"

    @staticmethod
    def recognises(piece: Piece) -> bool:
        entry = piece.value
        return "source" in entry and (
            {"action", "args"} <= entry.keys()
            or {"observation", "extras"} <= entry.keys()
            or entry.get("kind") in _SDK_EVENTS
        )

    def take(self, piece: Piece) -> None:
        entry = piece.value
        self.log.time = seconds(entry.get("timestamp"))
        if piece.closes:
            self.log.describe(
                task=entry.get("instance_id"), model=mapping(entry, "metadata", "llm_config").get("model")
            )
            self.log.spent_in_all(dollars=mapping(entry, "metrics").get("accumulated_cost"))
            self.log.end_run()
        elif "kind" in entry:
            self._take_sdk_event(entry)
        elif "action" in entry:
            self._take_action(entry)
        elif entry["observation"] == "recall":
            self.log.instructed(text_of(entry.get("extras")))
        elif entry["observation"] not in _NO_RESULTS:
            self._take_observation(entry)

    def _take_action(self, event: Mapping[str, Any]) -> None:
        kind, arguments, call = event["action"], mapping(event, "args"), mapping(event, "tool_call_metadata")
        response = mapping(call, "model_response")
        self.log.describe(model=response.get("model"))
        self.log.spent_in_all(dollars=mapping(event, "llm_metrics").get("accumulated_cost"))
        if response and self.is_new(response.get("id")):
            self.log.spend(tokens=mapping(response, "usage").get("total_tokens"))
        self.log.said(text_of(arguments.get("thought")), thought=kind == "think")
        text = text_of(arguments.get("content"))
        if kind == "system":
            self.log.instructed(text)
        elif kind == "message" or (event.get("source") == "user" and kind not in _NO_CALLS):
            (self.log.told if event.get("source") == "user" else self.log.said)(
                text or text_of(event.get("message"))
            )
        elif kind == "finish":
            self.log.said(
                text_of(arguments.get("final_thought") or mapping(arguments, "outputs").get("content"))
            )
        elif kind not in (*_NO_CALLS, "think"):
            given = _given(arguments)
            if kind in ("read", "edit"):
                given = {key: value for key, value in given.items() if key != "start" or value > 1}
            if kind == "read":
                given = {"command": "view", **given}
            self.log.ran(call.get("function_name", kind), given, event.get("id"))

    def _take_observation(self, event: Mapping[str, Any]) -> None:
        extras, output = mapping(event, "extras"), text_of(event.get("content"))
        code = mapping(extras, "metadata").get("exit_code", extras.get("exit_code"))
        failed = event["observation"] == "error" or extras.get("error") is True
        if extras.get("error") is True:
            output = f"Browser error: {extras.get('last_browser_action_error', '')}\n{output}"
        # A command that is still running has the code -1.
        self.log.saw(
            output, event.get("cause"), failed=failed or None, exit_code=None if code == -1 else code
        )

    def _take_sdk_event(self, event: Mapping[str, Any]) -> None:
        kind, id, seen = event["kind"], event.get("tool_call_id"), mapping(event, "observation")
        if kind == "MessageEvent":
            text = text_of(mapping(event, "llm_message").get("content"))
            (self.log.told if event.get("source") == "user" else self.log.said)(text)
        elif kind == "SystemPromptEvent":
            self.log.instructed(text_of(event.get("system_prompt")))
        elif kind == "ActionEvent":
            self.log.said(text_of(event.get("reasoning_content")), thought=True)
            self.log.said(text_of(event.get("thought")))
            self.log.ran(event.get("tool_name"), _given(mapping(event, "action")), id)
        elif kind == "ObservationEvent":
            output, code = seen.get("content", seen.get("output")), seen.get("exit_code")
            self.log.saw(
                output, id, failed=seen.get("is_error") or None, exit_code=None if code == -1 else code
            )
        elif kind == "AgentErrorEvent":
            self.log.saw(event.get("error"), id, failed=True)
        elif kind == "UserRejectObservation":
            self.log.saw("Rejected by the user.", id)
        elif not kind.startswith(("Condensation", "Conversation", "Pause", "Token")):
            self.log.unknown(kind)
