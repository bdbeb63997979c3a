"""Carries requests to one episode's servers through `responses`.

The mock is never started, since that would patch the whole process. Its `send` stands in an adapter of
the episode's own, which therefore has no way to a socket.
"""

import re
from collections.abc import Callable

from requests import PreparedRequest
from requests.adapters import HTTPAdapter
from requests.structures import CaseInsensitiveDict
from responses import RequestsMock

from explore_micro.box.services.web.messages import Headers, Request, Response, Url

_ANY_URL = re.compile("")


class Transport:
    def __init__(self, answer: Callable[[Request], Response]) -> None:
        self._answer = answer
        self._mock = RequestsMock(assert_all_requests_are_fired=False)
        self._send = self._mock.unbound_on_send()
        self._adapter = HTTPAdapter()

    def send(self, request: Request) -> Response:
        # Not `prepare`, which would rewrite or refuse what curl sends as it is.
        prepared = PreparedRequest()
        prepared.method, prepared.url, prepared.body = request.method, str(request.url), request.body
        prepared.headers = CaseInsensitiveDict(request.headers)
        self._mock.reset()
        self._mock.add_callback(request.method, _ANY_URL, self._serve, content_type=None)
        received = self._send(self._adapter, prepared)
        body = received.raw.read(decode_content=False).decode()
        return Response(received.status_code, dict(received.headers), body)

    def _serve(self, prepared: PreparedRequest) -> tuple[int, Headers, bytes]:
        headers = {name: str(value) for name, value in prepared.headers.items()}
        url = Url.parse(str(prepared.url))
        response = self._answer(Request(str(prepared.method), url, headers, str(prepared.body)))
        return response.status, response.headers, response.body.encode()
