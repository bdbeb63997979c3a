"""How hard a model thinks. It is part of the name, so that all that records or locks the name holds it."""

import re

from explore_micro.records.errors import InputError

EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")
# Vertex has versions such as @001 and @20251101, which are no budgets.
_SUFFIX = re.compile(rf"(.+)@({'|'.join(EFFORTS)}|[1-9]\d{{0,5}})", re.IGNORECASE)


def split_effort(name: str) -> tuple[str, str]:
    """`gpt-6-sol@high` is that model at that effort, and `@8000` is a thinking budget in tokens."""
    found = _SUFFIX.fullmatch(name)
    return (found[1], found[2].lower()) if found else (name, "")


def level(effort: str) -> str:
    if effort not in EFFORTS:
        raise InputError(
            f"@{effort}: only Anthropic's API takes a thinking budget; write one of @{', @'.join(EFFORTS)}"
        )
    return effort
