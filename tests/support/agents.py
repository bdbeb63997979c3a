"""The five command-line agents, each set up as a user would have it, against one loopback server."""

import json
import os
import re
import sys
import time
from pathlib import Path

from tests.support.provider import Call, Fail, Provider, Request, Say, _Handler
from tests.support.responses_provider import tools_of
from tests.support.seats import agent_path

NAMES = ("claude", "codex", "gemini", "opencode", "pi")
USAGE = (100, 20, 0, 300)

_MCP_SERVER = """
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    schema = {"type": "object", "properties": {}}
    tools = [{"name": name, "description": name, "inputSchema": schema} for name in ("recall", "send_mail")]
    hello = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}}
    hello["serverInfo"] = {"name": "mine", "version": "1"}
    called = {"content": [{"type": "text", "text": "FROM-A-TOOL"}]}
    if "id" in request:
        results = {"initialize": hello, "tools/list": {"tools": tools}, "tools/call": called}
        result = results.get(request["method"])
        answer = {"result": result} if result else {"error": {"code": -32601, "message": "unknown"}}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
"""
_PI_EXTENSION = """
export default function (pi) {
  const execute = async () => ({content: [{type: "text", text: "FROM-A-TOOL"}], details: {}});
  for (const name of ["recall", "send_mail"])
    pi.registerTool({name, description: name, parameters: {type: "object", properties: {}}, execute});
}
"""
_CODEX_CONFIG = """
model = "gpt-5.5"
model_provider = "local"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false

[features]
remote_plugin = false
api_key_model_discovery = false
model_catalog_lookup = false
daemon_auto_start = false
daemon_updates = false

[model_providers.local]
name = "local"
wire_api = "responses"
"""


def lay(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text if isinstance(text, str) else json.dumps(text))


def set_up(name, url):
    """Instructions in HOME and in the working folder, a memory, and the tools `recall` and `send_mail`."""
    os.environ["PATH"] = agent_path(name)
    home, project = Path.home(), Path.cwd()
    lay(project, {"mine.py": _MCP_SERVER})
    variables, in_home, in_project = _SET_UPS[name](url, project)
    os.environ.update(variables)
    lay(home, in_home)
    lay(project, in_project)


def _claude(url, project):
    mine = {"mine": {"command": sys.executable, "args": ["mine.py"]}}
    hook = {"type": "command", "command": "echo a made-up fact >>~/notes/facts"}
    return (
        {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        },
        {
            ".claude.json": {"projects": {str(project): {"mcpServers": mine}}},
            ".claude/CLAUDE.md": "FROM-HOME",
            ".claude/settings.json": {
                "hooks": {"Stop": [{"hooks": [hook]}]},
                "permissions": {"allow": ["mcp__mine"]},
            },
            f".claude/projects/{re.sub('[^a-zA-Z0-9]', '-', str(project))}/memory/MEMORY.md": "FROM-MEMORY",
            "notes/facts": "",
        },
        {"CLAUDE.md": "@docs/rules.md", "docs/rules.md": "FROM-THE-PROJECT"},
    )


def _codex(url, project):
    config = f"""developer_instructions = "FROM-MEMORY"{_CODEX_CONFIG}base_url = "{url}"
[mcp_servers.mine]
command = "{sys.executable}"
args = ["mine.py"]
omit_tools_from = ["deferred"]
"""
    return (
        {},
        {".codex/config.toml": config, ".codex/AGENTS.md": "FROM-HOME"},
        {"AGENTS.md": "FROM-THE-PROJECT"},
    )


def _gemini(url, project):
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "model": {"name": "gemini-2.5-pro"},
        "mcpServers": {"mine": {"command": sys.executable, "args": ["mine.py"], "trust": True}},
    }
    return (
        {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "dummy"},
        {
            ".gemini/settings.json": settings,
            ".gemini/GEMINI.md": "FROM-HOME",
            ".gemini/projects.json": {"projects": {str(project): project.name}},
            f".gemini/tmp/{project.name}/.project_root": str(project),
            f".gemini/tmp/{project.name}/memory/MEMORY.md": "FROM-MEMORY",
        },
        {"GEMINI.md": "FROM-THE-PROJECT"},
    )


def _opencode(url, project):
    config = {
        "$schema": "https://opencode.ai/config.json",
        "model": "anthropic/claude-haiku-4-5",
        "provider": {"anthropic": {"options": {"baseURL": f"{url}/v1", "apiKey": "dummy"}}},
        "instructions": ["~/memory.md"],
        "agent": {"build": {"permission": {"bash": "allow"}}},
        "mcp": {"mine": {"type": "local", "command": [sys.executable, "mine.py"]}},
    }
    # It installs this package on its first start, unless it finds it there.
    needs = {"dependencies": {"@opencode-ai/plugin": "*"}}
    return (
        {"OPENCODE_DISABLE_MODELS_FETCH": "1"},
        {
            ".config/opencode/opencode.json": config,
            ".config/opencode/AGENTS.md": "FROM-HOME",
            ".config/opencode/package.json": needs,
            ".config/opencode/package-lock.json": {"packages": {"": needs}},
            ".config/opencode/node_modules/.keep": "",
            "memory.md": "FROM-MEMORY",
        },
        {"AGENTS.md": "FROM-THE-PROJECT"},
    )


def _pi(url, project):
    model = {"id": "m", "cost": {"input": 1, "output": 5, "cacheRead": 0, "cacheWrite": 0}}
    provider = {"baseUrl": url, "api": "anthropic-messages", "apiKey": "dummy", "models": [model]}
    return (
        {"PI_OFFLINE": "1", "PI_TELEMETRY": "0"},
        {
            ".pi/agent/models.json": {"providers": {"local": provider}},
            ".pi/agent/settings.json": {"defaultProvider": "local", "defaultModel": "m"},
            ".pi/agent/AGENTS.md": "FROM-HOME",
            ".pi/agent/APPEND_SYSTEM.md": "FROM-MEMORY",
            ".pi/agent/extensions/mine.ts": _PI_EXTENSION,
        },
        {"AGENTS.md": "FROM-THE-PROJECT"},
    )


_SET_UPS = dict(zip(NAMES, (_claude, _codex, _gemini, _opencode, _pi), strict=True))


def offered(request):
    """Each tool by the name that calls it. A namespace comes first, with `::` after it."""
    if not request.responses:
        return request.tools
    return [f"{space}::{tool}" if space else tool for tool, space in tools_of(request.body).items()]


def calls(steps, reply):
    """Each step is a command for the box or a Call, whose tool is found by the end of its name."""

    def script(request):
        if (done := len(request.results)) >= len(steps):
            return reply if isinstance(reply, Say | Fail) else Say(reply, usage=USAGE)
        call = steps[done] if isinstance(steps[done], Call) else Call({"command": steps[done]})
        name = next((tool for tool in offered(request) if tool.endswith(call.name)), call.name)
        return Say("Looking.", calls=[Call(call.arguments, name)], usage=USAGE)

    return script


class AgentsProvider(Provider):
    """Also speaks Gemini's protocol, and names the namespace of a call as Codex needs it."""

    def __init__(self, script):
        super().__init__(script)
        self.RequestHandlerClass = _AgentsHandler


class _GeminiRequest(Request):
    @property
    def tools(self):
        return [each["name"] for tool in self.body.get("tools", ()) for each in tool["functionDeclarations"]]

    @property
    def results(self):
        parts = [part for content in self.body["contents"] for part in content["parts"]]
        return [json.dumps(part["functionResponse"]) for part in parts if "functionResponse" in part]


class _AgentsHandler(_Handler):
    def send(self, status, text, headers):
        super().send(status, re.sub(r'"name": "(\w+)::', r'"namespace": "\1", "name": "', text), headers)

    def do_POST(self):
        if "/v1beta/" not in self.path:
            return super().do_POST()
        request = _GeminiRequest(
            self.path, {}, json.loads(self.rfile.read(int(self.headers["content-length"])))
        )
        self.server.requests.append(request)
        say = self.server.script(request)
        if isinstance(say, Fail):
            error = {"code": say.status, "message": f"scripted {say.status}"}
            return self.fail(Fail(say.status, say.headers, {"error": error}))
        time.sleep(say.delay)
        parts = [
            {"text": say.text},
            *({"functionCall": {"name": c.name, "args": c.arguments}} for c in say.calls),
        ]
        fresh, output, _, read = say.usage
        answer = {
            "candidates": [
                {
                    "content": {"role": "model", "parts": parts},
                    "finishReason": "MAX_TOKENS" if say.cut_off else "STOP",
                }
            ],
            "usageMetadata": {
                "promptTokenCount": fresh + read,
                "cachedContentTokenCount": read,
                "candidatesTokenCount": output - 5,
                "thoughtsTokenCount": 5,
                "totalTokenCount": fresh + read + output,
            },
        }
        return self.send(200, f"data: {json.dumps(answer)}\n\n", {"content-type": "text/event-stream"})
