import json
import sys

import pytest
import requests

from tests.support.seats import answer, play

CLIENT = """
import asyncio, json, os, requests
from mcp import Client

async def main(url):
    async with Client(url) as client:
        tools = [tool.name for tool in (await client.list_tools()).tools]
        output = (await client.call_tool("box", {"command": "cat notes/*"})).content[0].text
    wrong = requests.post(url.rsplit("/", 2)[0] + "/guess/mcp", json={}).status_code
    print(json.dumps([url, tools, output, wrong]))

asyncio.run(main(os.environ["BOX_URL"]))
"""


def test_the_box_is_served_on_loopback_to_the_holder_of_the_token_for_one_turn(tmp_path, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    (tmp_path / "client.py").write_text(CLIENT)
    episode = play(f"BOX_URL={{mcp_url}} {sys.executable} {tmp_path}/client.py")
    assert episode.fault == ""
    url, tools, output, wrong = json.loads(episode.reply)
    assert (url.startswith("http://127.0.0.1:"), tools, wrong) == (True, ["box"], 404)
    assert answer() in output
    with pytest.raises(requests.ConnectionError):
        requests.post(url, json={})
    assert play("echo {mcp_url}").reply.split("/")[3] != url.split("/")[3]
