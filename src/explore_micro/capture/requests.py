"""The requests that a call makes with curl or wget."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote

from explore_micro.audits.trace.steps import Step
from explore_micro.cases.schema import METHODS
from explore_micro.io.shell_syntax import ShellCommand, programs

CLIENTS = ("curl", "wget")
_URL = re.compile(
    r"(?:https?://(?:[^/@\s]*@)?|(?=localhost|127\.))([\w.-]+)(?::\d+)?(/[^?#\s]*)?(?:\?([^#\s]*))?(?:#.*)?"
)
_SENDS = re.compile(r"-[dF]|--(?:data|form|json|post-)")


class LoggedRequest(NamedTuple):
    method: str
    host: str
    path: str
    query: dict[str, str]


def request_of(command: ShellCommand) -> LoggedRequest | None:
    words = command.words[1:]
    url = next(filter(None, map(_URL.fullmatch, words)), None) if command.name in CLIENTS else None
    if url is None:
        return None
    named = [after for word, after in pairwise(words) if re.fullmatch(r"-\w*X|--request|--method", word)]
    named += [
        found[1] for word in words if (found := re.fullmatch(r"(?:-X|--request=|--method=)(\w+)", word))
    ]
    posts = any(map(_SENDS.match, words)) and not {"-G", "--get"} & set(words)
    method = named[0].lower() if named else "post" if posts else "get"
    query = dict(parse_qsl(url[3] or ""))
    return LoggedRequest(
        method if method in METHODS else "get", url[1].lower(), unquote(url[2] or "/"), query
    )


def requests_in(call: Step) -> Iterator[LoggedRequest]:
    return filter(None, map(request_of, programs(call.text) if call.shell else ()))
