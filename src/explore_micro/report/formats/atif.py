"""An episode in Harbor's Agent Trajectory Interchange Format."""

from collections.abc import Iterator
from typing import Any

from explore_micro.records.episode import Action, Episode, Result, Usage
from explore_micro.records.exchanges import exchanges
from explore_micro.runs.manifest import Manifest
from explore_micro.runs.outcome import episode_document

SCHEMA = "ATIF-v1.5"
"""Later versions only add fields that an episode has no use for, and more readers know this one."""
_NOTES = "Steps hold the prompts, the calls of the box and the replies. Tokens are known only as totals."


def trajectory(result: Result, manifest: Manifest, name: str) -> dict[str, Any]:
    side = manifest.sides[result.key.arm]
    steps = [{"step_id": number, **step} for number, step in enumerate(_steps(result.episode), 1)]
    score = episode_document(result)
    return {
        "schema_version": SCHEMA,
        "session_id": f"{manifest.started:%Y%m%dT%H%M%S}-{name}",
        "agent": {
            "name": side.arm.player or side.arm.kind,
            "version": side.arm.fingerprint[:12] or "unknown",
            **({"model_name": side.arm.player} if side.arm.kind == "bare" else {}),
            "extra": {"arm": result.key.arm, "harness": f"explore-micro {manifest.version}"},
        },
        "steps": steps,
        "notes": _NOTES,
        "final_metrics": {**_totals(result.episode.usage), "total_steps": len(steps)},
        "extra": {
            **{key: value for key, value in score.items() if key not in ("actions", "reply")},
            "marks": [mark.model_dump() for mark in result.score.marks],
            "refused_calls": result.episode.refused,
        },
    }


def _steps(episode: Episode) -> Iterator[dict[str, Any]]:
    for exchange in exchanges(episode):
        turn = exchange.turn
        yield {
            "source": "user",
            "message": turn.prompt,
            **({"extra": {"turn": turn.label}} if turn.label else {}),
        }
        yield from (_call(f"box-{number}", action) for number, action in exchange.actions.items())
        if turn.reply:
            yield {"source": "agent", "message": turn.reply}


def _call(call: str, action: Action) -> dict[str, Any]:
    return {
        "source": "agent",
        "message": "",
        "tool_calls": [
            {"tool_call_id": call, "function_name": "box", "arguments": {"command": action.command}}
        ],
        "observation": {"results": [{"source_call_id": call, "content": action.as_text}]},
        "extra": action.model_dump(include={"exit_code", "events"}),
    }


def _totals(usage: Usage) -> dict[str, Any]:
    """ATIF's prompt tokens include the cached ones, where ours do not overlap."""
    prompt = usage.input_tokens + usage.cache_read_tokens + usage.cache_write_tokens
    tokens = {
        "total_prompt_tokens": prompt,
        "total_completion_tokens": usage.output_tokens,
        "total_cached_tokens": usage.cache_read_tokens,
    }
    # A seat that reports no tokens has not used none.
    known = tokens if prompt or usage.output_tokens else {}
    return known | ({} if usage.dollars is None else {"total_cost_usd": usage.dollars})
