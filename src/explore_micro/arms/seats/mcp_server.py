"""The box as an MCP server. It runs in the harness, so an episode does not wait for the SDK to load."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any, cast

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from explore_micro.arms.bare import BOX
from explore_micro.arms.seats.gate import Gate


class _Wire:
    """As much of a text file as the SDK's transport uses."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer

    async def __aiter__(self) -> AsyncIterator[str]:
        while True:
            try:
                line = await self._reader.readline()
            except (ConnectionError, ValueError):
                return
            if not line:
                return
            yield line.decode(errors="replace")

    async def write(self, text: str) -> None:
        if not self._writer.is_closing():
            self._writer.write(text.encode())

    async def flush(self) -> None:
        try:
            await self._writer.drain()
        except ConnectionError:
            return


def _result(text: str, *, is_error: bool = False) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(type="text", text=text)], is_error=is_error)


def box_server(gate: Gate) -> Server[Any]:
    async def list_tools(_context: object, _params: object) -> types.ListToolsResult:
        if not gate.box:
            return types.ListToolsResult(tools=[])
        tool = types.Tool(name=BOX.name, description=BOX.description, input_schema=dict(BOX.parameters))
        return types.ListToolsResult(tools=[tool])

    async def call_tool(_context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        command = (params.arguments or {}).get("command")
        if params.name != BOX.name or not isinstance(command, str):
            return _result("The one tool is `box`, and it takes a string called `command`.", is_error=True)
        return _result((await gate.act(command)).as_text.removesuffix("\n"))

    return Server("box", on_list_tools=list_tools, on_call_tool=call_tool)


async def serve(gate: Gate, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    server = box_server(gate)
    wire = cast(Any, _Wire(reader, writer))
    async with stdio_server(wire, wire) as (requests, answers):
        await server.run(requests, answers, server.create_initialization_options())
