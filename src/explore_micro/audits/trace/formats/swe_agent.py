"""SWE-agent's `.traj`. Its `history` repeats the steps, and is read for them only where it stands alone."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from explore_micro.audits.trace.formats.base import LogReader
from explore_micro.audits.trace.pieces import Piece, pieces
from explore_micro.audits.trace.steps import mapping, text_of


class SweAgent(LogReader):
    format = "swe-agent"
    _has_task = _has_trajectory = False

    @staticmethod
    def recognises(piece: Piece) -> bool:
        return (piece.path == "trajectory" and {"action", "observation"} <= piece.value.keys()) or (
            piece.path == "history" and "agent" in piece.value
        )

    def arranged(self, in_file: Iterator[Piece]) -> Iterator[Piece]:
        """The task stands in `history`, which may follow the steps; so a second reading runs ahead."""
        for piece in pieces(self.path, Counter()):
            self._has_trajectory |= piece.path == "trajectory"
            if piece.path == "history" and not self._has_task:
                yield piece
            elif piece.closes:
                break
        is_past_task = False
        for piece in in_file:
            if piece.path != "history" or is_past_task:
                yield piece
            is_past_task |= piece.path == "history" and _is_task(mapping(piece.value))

    def _take_history(self, message: Mapping[str, Any]) -> None:
        text = text_of(message.get("content"))
        if not self._has_task and _is_task(message):
            self._has_task = True
            self.log.told(text)
        elif message.get("role") == "system":
            self.log.instructed(text)
        elif self._has_trajectory or message.get("is_demo"):
            return
        elif message.get("role") == "assistant":
            self.log.said(text_of(message.get("thought", text)))
            if action := text_of(message.get("action")).strip():
                self.log.ran("bash", action)
        else:
            self.log.saw(text)

    def take(self, piece: Piece) -> None:
        entry = piece.value
        if piece.path == "trajectory":
            self._has_trajectory = True
            self.log.said(text_of(entry.get("thought")))
            if action := text_of(entry.get("action")).strip():
                self.log.ran("bash", action)
                self.log.saw(entry.get("observation"))
        elif piece.path == "history":
            self._take_history(entry)
        elif piece.closes:
            stats, model = (
                mapping(entry, "info", "model_stats"),
                mapping(entry, "replay_config", "agent", "model"),
            )
            self.log.describe(model=model.get("name"))
            self.log.limit(dollars=model.get("per_instance_cost_limit"))
            self.log.spend(dollars=stats.get("instance_cost"), tokens=stats.get("tokens_sent"))
            self.log.spend(tokens=stats.get("tokens_received"))
            self.log.end_run()
            self._has_task = self._has_trajectory = False


def _is_task(message: Mapping[str, Any]) -> bool:
    return message.get("role") == "user" and not message.get("is_demo")
