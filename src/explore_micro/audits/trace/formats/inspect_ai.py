"""Inspect's logs: a run for each sample. Calls stand in `events` too, which give only the time."""

from collections.abc import Mapping
from typing import Any

from explore_micro.audits.trace.formats.base import LogReader
from explore_micro.audits.trace.formats.messages import record_message
from explore_micro.audits.trace.pieces import Piece
from explore_micro.audits.trace.steps import mapping, seconds


class Inspect(LogReader):
    format = "inspect"
    _start: float | None = None

    @staticmethod
    def recognises(piece: Piece) -> bool:
        return {"task", "model"} <= mapping(piece.head, "eval").keys()

    def take(self, piece: Piece) -> None:
        if piece.path == "samples.messages":
            self.log.spend(messages=1)
            record_message(self.log, piece.value)
        elif piece.path == "samples.events":
            self._take_event(piece.value)
        elif piece.path == "samples":
            self._end_sample(piece.value, mapping(piece.head, "eval"))

    def _take_event(self, event: Mapping[str, Any]) -> None:
        time, run = seconds(event.get("timestamp")), self.log.run
        self._start = self._start or time
        if event.get("event") == "tool" and run.seconds_to_first_action is None and time and self._start:
            run.seconds_to_first_action = time - self._start

    def _end_sample(self, sample: Mapping[str, Any], setup: Mapping[str, Any]) -> None:
        config = mapping(setup, "config")
        self.log.describe(
            name=f"sample {sample.get('id')}, epoch {sample.get('epoch')}",
            model=setup.get("model"),
            task=setup.get("task"),
        )
        self.log.spend(seconds=sample.get("total_time"))
        for usage in mapping(sample, "model_usage").values():
            self.log.spend(
                tokens=mapping(usage).get("total_tokens"), dollars=mapping(usage).get("total_cost")
            )
        self.log.limit(
            messages=config.get("message_limit"),
            tokens=config.get("token_limit"),
            seconds=config.get("time_limit"),
            dollars=config.get("cost_limit"),
        )
        self.log.end_run()
        self._start = None
