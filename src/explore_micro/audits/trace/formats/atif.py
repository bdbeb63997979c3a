"""The Agent Trajectory Interchange Format, which Harbor writes."""

from collections.abc import Mapping
from typing import Any

from explore_micro.audits.trace.formats.base import LogReader
from explore_micro.audits.trace.formats.messages import record_prose
from explore_micro.audits.trace.pieces import Piece
from explore_micro.audits.trace.steps import mapping, seconds, text_of


class Atif(LogReader):
    format = "atif"

    @staticmethod
    def recognises(piece: Piece) -> bool:
        return str(piece.head.get("schema_version")).startswith("ATIF") or (
            piece.path == "steps" and {"step_id", "source"} <= piece.value.keys()
        )

    def take(self, piece: Piece) -> None:
        entry = piece.value
        if piece.closes:
            self.log.describe(name=entry.get("session_id"), model=mapping(entry, "agent").get("model_name"))
            self._take_totals(mapping(entry, "final_metrics"))
            self.log.end_run()
        elif not entry.get("is_copied_context"):
            self.log.time = seconds(entry.get("timestamp"))
            if entry.get("source") == "agent":
                self._take_turn(entry)
            elif entry.get("source") == "user":
                self.log.told(text_of(entry.get("message")))
            elif entry.get("source") == "system":
                self.log.instructed(text_of(entry.get("message")))
            else:
                self.log.unknown(entry.get("source"))

    def _take_totals(self, totals: Mapping[str, Any]) -> None:
        """They include what the steps gave, and a log may hold nothing else."""
        tokens = (totals.get(f"total_{kind}_tokens") for kind in ("prompt", "completion"))
        self.log.spent_in_all(
            dollars=totals.get("total_cost_usd"), tokens=sum(each for each in tokens if isinstance(each, int))
        )

    def _take_turn(self, turn: Mapping[str, Any]) -> None:
        metrics, calls = mapping(turn, "metrics"), turn.get("tool_calls") or []
        results = mapping(turn, "observation").get("results") or []
        self.log.describe(model=turn.get("model_name"))
        self.log.spend(dollars=metrics.get("cost_usd"), tokens=metrics.get("prompt_tokens"))
        self.log.spend(tokens=metrics.get("completion_tokens"))
        self.log.said(text_of(turn.get("reasoning_content")), thought=True)
        if calls:
            self.log.said(text_of(turn.get("message")))
        else:
            record_prose(self.log, text_of(turn.get("message")))
        for call in calls:
            self.log.ran(call.get("function_name"), call.get("arguments"), call.get("tool_call_id"))
        # Results with no id belong to the last calls: one screen may follow several commands.
        ids = [None] * len(results) + [call.get("tool_call_id") for call in calls]
        for result, by_place in zip(results, ids[len(calls) :], strict=True):
            self.log.saw(result.get("content"), result.get("source_call_id") or by_place)
