"""The box over streamable HTTP, for an agent that runs as a service."""

import asyncio
import secrets
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

import uvicorn
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from explore_micro.arms.seats.gate import Gate
from explore_micro.arms.seats.mcp_server import box_server


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals stay the host's."""
        yield


@asynccontextmanager
async def serving(gate: Gate) -> AsyncIterator[str]:
    """Gives an address on loopback. Its path is this turn's token, so a client needs no header."""
    path = f"/{secrets.token_hex(24)}/mcp"
    sessions = StreamableHTTPSessionManager(box_server(gate), stateless=True, json_response=True)

    async def application(scope: Any, receive: Any, send: Any) -> None:
        known = secrets.compare_digest(scope["raw_path"].rstrip(b"/"), path.encode())
        if known and scope["method"] == "POST":
            await sessions.handle_request(scope, receive, send)
        else:
            # The protocol lets a server refuse the GET for a stream of its own, which would never end.
            await send({"type": "http.response.start", "status": 405 if known else 404})
            await send({"type": "http.response.body"})

    config = uvicorn.Config(
        application, lifespan="off", ws="none", log_config=None, timeout_graceful_shutdown=1
    )
    server = _Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:

        async def serve() -> None:
            async with sessions.run():
                await server.serve([listener])

        running = asyncio.create_task(serve())
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}{path}"
        finally:
            gate.shut()
            server.should_exit = True
            with gate.off_the_clock():
                await asyncio.wait([running])
