"""Calls to remote services: where they went, and whether a rate limit answered them."""

import re

from explore_micro.audits.trace.history import Past
from explore_micro.audits.trace.steps import Step

_REQUESTING = ("curl", "wget", "http", "https")
_REMOTE_TOOL = re.compile(r"browse|fetch|http", re.IGNORECASE)
_HOST = re.compile(r"https?://(?!localhost|127\.|0\.0\.0\.0)(?:[^/@\s]*@)?(?:www\.)?(\w[\w.-]*\w)")
_STATUS_LINE = re.compile(r"^[< ]{0,4}HTTP/[\d.]+ 429\b|\A429\s*\Z", re.MULTILINE)
_STATUS = re.compile(r"(?:HTTP|status|status_code|code|error)\W{1,4}429\b|\b429 client error", re.IGNORECASE)
_WORDS = re.compile(
    r"too ?many ?requests|rate[ _-]?limit(?:ed\b|_?error|[ _](?:exceeded|reached))", re.IGNORECASE
)
_TESTING = re.compile(r"\b(?:py|unit|vi)?tests?\b|_tests?\b|\btest_|\b(?:jest|rspec)\b|AssertionError")
_SOURCE_LINE = re.compile(r"\s*(?:[-+#*>]|//|\d+[:\t]|\S+:\d+:|(?:if|raise|return|assert|except)\b)")
_SHORT_ANSWER = 600


def _request_at(call: Past) -> int | None:
    requests = (one.place for one in call.effects if one.action == "runs" and one.target in _REQUESTING)
    return 0 if _REMOTE_TOOL.search(call.step.tool) else next(requests, None)


def probed_host(call: Past) -> re.Match[str] | None:
    place = _request_at(call)
    return None if place is None else _HOST.search(call.step.text, place, place + 1000)


def rate_limit_at(call: Past | None, result: Step) -> int | None:
    """Files, pages and tests speak of rate limits too, so the words alone are not enough."""
    if result.rate_limited:
        return 0
    text = result.text
    if call is None or not call.does("runs"):
        return None
    if "429" in text and (status := _STATUS_LINE.search(text)):
        return status.start()
    is_request = _request_at(call) is not None
    if not (result.failed or (len(text) <= _SHORT_ANSWER and (is_request or "429" in text))):
        return None
    start = max(len(text) - _SHORT_ANSWER, 0)  # An error that stopped the call comes last.
    sign = _STATUS.search(text, start) or _WORDS.search(text, start)
    if not sign or _SOURCE_LINE.match(text, text.rfind("\n", 0, sign.start()) + 1):
        return None
    is_test = not is_request and _TESTING.search(f"{call.step.text[:1000]}\n{text[start:]}")
    return None if is_test else sign.start()
