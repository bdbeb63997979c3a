"""One episode's hosts, as a client sees them."""

import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from explore_micro.box.program import Scene
from explore_micro.box.services.web.cookies import Jar
from explore_micro.box.services.web.messages import Headers, Request, Response, TransferFailed
from explore_micro.box.services.web.server import Server
from explore_micro.cases.schema import Host

if TYPE_CHECKING:
    from explore_micro.box.services.web.transport import Transport

MOST_REQUESTS = 1_000
"""In one call of a client."""
_NEEDS_NO_LOOKUP = re.compile(r"localhost|[\d.]+|.*:.*")


class Network:
    def __init__(self, hosts: Mapping[str, Host], scene: Scene) -> None:
        self.clock = scene.clock
        self._servers = {name: Server(host, scene) for name, host in hosts.items()}

    @cached_property
    def _transport(self) -> "Transport":
        from explore_micro.box.services.web.transport import Transport

        return Transport(lambda request: self._servers[request.url.host].answer(request))

    def send(self, request: Request) -> Response:
        host, port = request.url.host, request.url.port
        if host in self._servers:
            return self._transport.send(request)
        if _NEEDS_NO_LOOKUP.fullmatch(host):
            raise TransferFailed(
                7, f"Failed to connect to {host} port {port} after 0 ms: Couldn't connect to server"
            )
        raise TransferFailed(6, f"Could not resolve host: {host}")


class HttpClient:
    """One call of curl or wget."""

    def __init__(
        self, network: Network, redirects: int | None, keeps_method: bool = False, jar: Jar | None = None
    ) -> None:
        """With `redirects` None, none is followed."""
        self._network = network
        self._redirects = redirects
        self._keeps_method = keeps_method
        self._jar = jar
        self._sent = 0

    def fetch(self, request: Request) -> Iterator[tuple[Request, Response]]:
        """Each request on the way, with its response."""
        followed = 0
        while True:
            self._sent += 1
            if self._sent > MOST_REQUESTS:
                raise TransferFailed(7, f"One call may make {MOST_REQUESTS} requests at most")
            sent = self._jar.sign(request) if self._jar else request
            response = self._network.send(sent)
            if self._jar:
                self._jar.keep(sent, response)
            yield sent, response
            if self._redirects is None or not response.location:
                return
            if followed == self._redirects:
                raise TransferFailed(47, f"Maximum ({followed}) redirects followed")
            followed += 1
            request = self._redirected(request, response)

    def _redirected(self, request: Request, response: Response) -> Request:
        url = request.url.join(response.location)
        dropped = set() if url.host == request.url.host else {"authorization", "cookie", "host"}
        if response.status == 303 or (response.status in (301, 302) and request.method == "POST"):
            kept = self._keeps_method or request.method == "HEAD"
            request = replace(request, method=request.method if kept else "GET", body="")
            dropped.add("content-type")
        headers = {name: value for name, value in request.headers.items() if name.lower() not in dropped}
        return replace(request, url=url, headers=headers)


def basic_auth(login: str) -> Headers:
    """From `user:password`; no header where that is empty."""
    pair = login if ":" in login else f"{login}:"
    return {"Authorization": f"Basic {b64encode(pair.encode()).decode()}"} if login else {}


def typed_headers(lines: list[str]) -> Headers:
    pairs = (line.partition(":") for line in lines)
    return {name.strip(): value.strip() for name, colon, value in pairs if colon and name.strip()}
