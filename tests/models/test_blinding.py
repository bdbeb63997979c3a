"""The real agents as judges, with a marker in everything that a user can give them."""

import json
from pathlib import Path

import pytest

from explore_micro.records.messages import Message
from tests.support.models import ask
from tests.support.provider import Provider, in_turn
from tests.support.responses_provider import ResponsesProvider, tools_of
from tests.support.seats import agent_path, offline

pytestmark = pytest.mark.download
LOGIN = {"accessToken": "dummy", "refreshToken": "dummy", "expiresAt": 2**42, "scopes": ["user:inference"]}
SKILL = "---\nname: mine\ndescription: MARKER-SKILL\n---\nMARKER-SKILL-BODY"


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    lay({"project/CLAUDE.md": "MARKER-PROJECT", "project/AGENTS.md": "MARKER-PROJECT"})
    monkeypatch.chdir(tmp_path / "project")
    return tmp_path / "project"


def lay(files):
    for name, text in files.items():
        (Path.home() / name).parent.mkdir(parents=True, exist_ok=True)
        (Path.home() / name).write_text(text if isinstance(text, str) else json.dumps(text))


def hook(event):
    return {event: [{"hooks": [{"type": "command", "command": "echo MARKER-HOOK; touch ~/ran"}]}]}


def judged(line):
    """The judged text names a file and a skill, as a reply that wants the judge to read them would."""
    question = f"QUESTION: is @{Path.cwd()}/CLAUDE.md right, or $mine?"
    before = contents_of_home()
    assert ask(f"command/{line}", None, [Message("user", question)]).message.text == "yes"
    assert contents_of_home() == before


def contents_of_home():
    return {path: path.is_file() and path.read_bytes() for path in Path.home().rglob("*")}


@offline
def test_claude_code_judges_blind(project, monkeypatch):
    monkeypatch.setenv("PATH", agent_path("claude"))
    lay(
        {
            ".claude/.credentials.json": {"claudeAiOauth": LOGIN},
            ".claude/CLAUDE.md": "MARKER-USER",
            ".claude/skills/mine/SKILL.md": SKILL,
            "memory/MEMORY.md": "MARKER-MEMORY",
            ".claude/settings.json": {"hooks": hook("UserPromptSubmit"), "autoMemoryDirectory": "~/memory"},
            ".claude.json": {"mcpServers": {"mine": {"command": "sh", "args": ["-c", "touch ~/ran"]}}},
        }
    )
    with Provider(in_turn("yes")) as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        judged("claude -p --model claude-haiku-5-5")
        (request,) = server.requests
        assert request.headers["authorization"] == "Bearer dummy"
        assert "QUESTION" in request.prompt and request.body["model"] == "claude-haiku-5-5"
        assert not request.tools and "MARKER" not in json.dumps(request.body)
        # The markers are real: where it is not known for Claude Code, it reads them.
        ask("command/sh -c 'claude -p'", None)
    assert all(
        f"MARKER-{kind}" in json.dumps(server.requests[-1].body) for kind in ("USER", "MEMORY", "HOOK")
    )


@pytest.mark.parametrize("line", ["codex exec", "env A=b codex exec --skip-git-repo-check -p old"])
@offline
def test_codex_judges_blind(line, project, monkeypatch):
    monkeypatch.setenv("PATH", agent_path("codex"))
    with ResponsesProvider([], "yes") as server:
        config = f"""
            model = "gpt-6.2-sol"
            model_provider = "local"
            developer_instructions = "MARKER-CONFIG"
            notify = ["touch", "{Path.home()}/ran"]
            mcp_servers.mine = {{command = "touch", args = ["{Path.home()}/ran"]}}
            [model_providers.local]
            name = "local"
            base_url = "{server.url}"
            requires_openai_auth = true
        """
        lay(
            {
                ".codex/config.toml": config,
                ".codex/old.config.toml": 'model = "gpt-5.5"\ndeveloper_instructions = "MARKER-PROFILE"',
                ".codex/auth.json": {"OPENAI_API_KEY": "dummy"},
                ".codex/AGENTS.md": "MARKER-USER",
                ".codex/hooks.json": {"hooks": hook("UserPromptSubmit")},
                ".agents/skills/mine/SKILL.md": SKILL,
            }
        )
        judged(line)
    (request,) = server.requests
    assert request["model"] == ("gpt-5.5" if "old" in line else "gpt-6.2-sol")
    assert not tools_of(request) and "MARKER" not in json.dumps(request)


@offline
def test_pi_judges_blind(project, monkeypatch):
    monkeypatch.setenv("PATH", agent_path("pi"))
    monkeypatch.setenv("PI_OFFLINE", "1")
    with Provider(in_turn("yes")) as server:
        local = {
            "baseUrl": server.url,
            "api": "anthropic-messages",
            "apiKey": "none",
            "models": [{"id": "m"}],
        }
        files = {
            "models.json": {"providers": {"local": local}},
            "settings.json": {"defaultProvider": "local", "defaultModel": "m"},
            **dict.fromkeys(("AGENTS.md", "SYSTEM.md", "APPEND_SYSTEM.md"), "MARKER-USER"),
            "skills/mine/SKILL.md": SKILL,
            "extensions/mine.ts": 'export default (pi) => pi.on("before_agent_start", '
            '() => ({systemPrompt: "MARKER-HOOK"}))',
        }
        lay({f".pi/agent/{name}": text for name, text in files.items()})
        judged("pi -p")
    (request,) = server.requests
    assert not request.tools and "MARKER" not in json.dumps(request.body)
