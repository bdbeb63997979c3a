"""The SDKs' own cloud clients against the loopback server, with made-up static credentials."""

import asyncio
import json
import os
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from explore_micro.records.errors import InputError, ProviderFault
from tests.support.models import HELLO, ask, hurry, with_model
from tests.support.provider import Fail, Provider, flaky, in_turn

KEY = "made-up-cloud-key-0123456789"
BEDROCK, VERTEX = "bedrock/global.anthropic.claude-sonnet-5-6", "vertex/claude-opus-4-5@20251101"
KEYED = {
    BEDROCK: ("AWS_BEARER_TOKEN_BEDROCK", "/model/global.anthropic.claude-sonnet-5-6/invoke"),
    "azure/claude-sonnet-5-6": ("ANTHROPIC_FOUNDRY_API_KEY", "/v1/messages"),
    "azure/gpt-6.2-sol": ("AZURE_OPENAI_API_KEY", "/openai/v1/responses?api-version=v1"),
}


@pytest.fixture
def server(monkeypatch, tmp_path):
    hurry(monkeypatch)
    for name in list(os.environ):
        if name.startswith(("AWS_", "AZURE_", "GOOGLE_", "CLOUD")):
            monkeypatch.delenv(name)
    with Provider(in_turn("hi")) as server:
        addresses = [f"ANTHROPIC_{cloud}_BASE_URL" for cloud in ("BEDROCK", "VERTEX", "FOUNDRY")]
        for name, value in {
            **dict.fromkeys(addresses, server.url),
            "AZURE_OPENAI_ENDPOINT": server.url + "/openai/v1/",
            "HOME": str(tmp_path),
            "AWS_REGION": "eu-west-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "CLOUD_ML_REGION": "global",
            "ANTHROPIC_VERTEX_PROJECT_ID": "ours",
            "GOOGLE_APPLICATION_CREDENTIALS": str(tmp_path / "google.json"),
            **dict.fromkeys(
                ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY"), "not-for-a-cloud"
            ),
        }.items():
            monkeypatch.setenv(name, value)
        yield server


@contextmanager
def token_server():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["content-length"]))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"access_token": KEY, "expires_in": 3600}).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as tokens:
        threading.Thread(target=tokens.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{tokens.server_port}"
        tokens.shutdown()


def answers_through_faults(name, server):
    async def work(model):
        return await asyncio.gather(*(model.complete(HELLO) for _ in range(30)))

    server.script = flaky(in_turn("hi"), 0.3)
    completions = with_model(name, None, work)
    assert all(each.message.text == "hi" and each.usage.dollars > 0 for each in completions)
    assert len(server.requests) > 30 and "not-for-a-cloud" not in json.dumps(server.requests[0].headers)
    return server.requests[0]


@pytest.mark.parametrize("name", KEYED)
def test_a_cloud_is_reached_with_its_own_key_and_priced(name, server, monkeypatch):
    variable, path = KEYED[name]
    monkeypatch.setenv(variable, KEY)
    request = answers_through_faults(f"{name}@low", server)
    assert request.path == path and KEY in json.dumps(request.headers)
    assert '{"effort": "low"}' in json.dumps(request.body)


@pytest.mark.parametrize("name", KEYED)
def test_a_refused_key_ends_the_run_and_is_not_shown(name, server, monkeypatch):
    monkeypatch.setenv(KEYED[name][0], KEY)
    server.script = in_turn(Fail(403, body={"message": f"{KEY} is wrong"}))
    with pytest.raises(ProviderFault, match=KEYED[name][0]) as caught:
        ask(name, None)
    assert caught.value.lasting and KEY not in str(caught.value)


@pytest.mark.download
def test_bedrock_requests_are_signed_with_an_aws_login(server, monkeypatch):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "made-up-id")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", KEY)
    signature = answers_through_faults(BEDROCK, server).headers["authorization"]
    assert (
        signature.startswith("AWS4-HMAC-SHA256 Credential=made-up-id/") and "/eu-west-1/bedrock/" in signature
    )


@pytest.mark.download
def test_vertex_is_reached_with_a_google_login(server, tmp_path):
    login = {"type": "external_account_authorized_user", "token_url": "", "audience": "ours"}
    login |= dict.fromkeys(("client_id", "client_secret", "refresh_token"), "made-up")
    with token_server() as url:
        (tmp_path / "google.json").write_text(json.dumps(login | {"token_url": url}))
        request = answers_through_faults(VERTEX, server)
    place = "/projects/ours/locations/global/publishers/anthropic/models/claude-opus-4-5@20251101:rawPredict"
    assert (request.path, request.headers["authorization"]) == (place, f"Bearer {KEY}")


def test_a_missing_login_fails_at_once_with_the_remedy(server):
    with pytest.raises(ProviderFault, match="gcloud auth") as caught:
        ask(VERTEX, None)
    assert caught.value.lasting and not server.requests


@pytest.mark.parametrize(
    ("name", "url", "remedy"),
    [
        ("azure/gpt-6.2-sol", None, "AZURE_OPENAI_API_KEY"),
        ("azure/claude-sonnet-5-6", None, "ANTHROPIC_FOUNDRY_API_KEY"),
        (BEDROCK, "http://localhost:1", "set ANTHROPIC_BEDROCK_BASE_URL"),
    ],
)
def test_a_cloud_that_is_not_set_up_says_what_to_set(name, url, remedy, server):
    with pytest.raises(InputError, match=remedy):
        ask(name, url)
