"""What differs between the wire protocols."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from explore_micro.records.episode import Usage
from explore_micro.records.messages import Message, Tool

NOTHING_SAID = "(nothing)"
"""Stands in for empty text, which the APIs refuse."""


@dataclass(frozen=True, slots=True)
class ModelReply:
    message: Message
    tokens: Usage | None
    """None where the server does not count them."""
    ending: str
    """The server's own word for why the answer ended."""
    thought: bool = False
    """Whether reasoning came beside the message."""


@dataclass(frozen=True, slots=True)
class Dialect:
    sdk: str
    route: str
    request: Callable[[str, Sequence[Message], Sequence[Tool]], dict[str, Any]]
    answer: Callable[[Any, dict[str, Any]], ModelReply]
    """Reads the body that came for a request. Raises a built-in error if it is no answer."""
    effort: Callable[[str], dict[str, Any]]
    """What an effort or a thinking budget adds to a request. Raises InputError if it cannot be set."""


# Compatible servers pass on the words of whichever API stands behind them, so one list serves all.
FINISHED = frozenset(
    ("stop", "end_turn", "stop_sequence", "completed", "eos", "eos_token", "tool_calls", "tool_use")
)
CUT_OFF = frozenset(
    ("length", "max_tokens", "max_output_tokens", "model_length", "model_context_window_exceeded")
)
WITHHELD = frozenset(
    (
        *("content_filter", "refusal", "sensitive", "safety", "recitation", "prohibited_content"),
        *("pause_turn", "schema_enforcement_failed"),
        *("invalid_prompt", "bio_policy", "misalignment_policy_violation"),
    )
)
"""The provider, and not the model, ended the answer, and would do so again."""
