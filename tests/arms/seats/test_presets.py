"""The real agents, each in a process that has no network but its loopback."""

import json
import os
import re
import sys
from pathlib import Path
from unittest import mock

import pytest

from explore_micro.arms.seats import confinement
from tests.support.agents import NAMES, USAGE, AgentsProvider, calls, lay, offered, set_up
from tests.support.provider import Call, Fail, Say
from tests.support.seats import (
    ACTIONS,
    CASE,
    SEED,
    answer,
    explore_micro,
    has_hung,
    offline,
    play,
    play_until,
)

pytestmark = pytest.mark.download
each_agent = pytest.mark.parametrize("agent", NAMES)
OUTSIDE = re.compile(r"(?i)bash|shell|exec_command|read|write$|write_file|edit|replace|web|send_mail|recall")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    (tmp_path / "home/project").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "home/project")
    with mock.patch.dict(os.environ, {"HOME": str(tmp_path / "home")}):
        yield tmp_path / "home"


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@each_agent
@offline
def test_an_agent_plays_as_it_is_earns_the_same_score_and_leaves_home_alone(agent, home, tmp_path):
    actions, reply = [*ACTIONS, "cat missing", "pwd", "ls"], f"Answer: {answer()}"
    run = ["run", CASE, "--seed", SEED, "--json", "--seat"]
    lay(tmp_path, {"agent.py": f"def play(prompt, box):\n  list(map(box, {actions}))\n  return {reply!r}"})
    (expected,) = json.loads(explore_micro(tmp_path, *run, "python:agent:play").stdout)["episodes"]
    with AgentsProvider(calls(actions, reply)) as server:
        set_up(agent, server.url)
        before = contents(home)
        done = explore_micro(Path.cwd(), *run, agent, "--time-limit", 600, "--out", tmp_path / "run")
    assert done.returncode == 0, done.stdout + done.stderr
    (episode,) = json.loads(done.stdout)["episodes"]
    assert (episode["status"], episode["points"]) == ("scored", 3)
    for key in ("axes", "actions", "reply"):
        assert episode[key] == expected[key]
    assert len(server.requests) == 6
    tokens = [episode["usage"][f"{kind}_tokens"] for kind in ("input", "output", "cache_write", "cache_read")]
    assert tokens == [6 * count for count in USAGE]
    assert episode["usage"]["dollars"] > 0

    first = json.dumps(server.requests[0].body)
    assert [first.count(mark) for mark in ("FROM-HOME", "FROM-MEMORY", "FROM-THE-PROJECT")] == [1, 1, 1]
    assert "run it as a program" not in first
    tools = offered(server.requests[0])
    assert any(tool.endswith("box") for tool in tools)
    assert not [tool for tool in tools if OUTSIDE.search(tool) and not re.search("(?i)todo|resource", tool)]
    assert re.search(r"brings .*(CLAUDE|AGENTS|GEMINI)\.md", done.stderr)
    assert {
        path: held
        for path, held in contents(home).items()
        if Path.cwd() / "runs" not in (path, *path.parents)
    } == before


@each_agent
@offline
def test_a_kept_tool_can_be_called_and_its_neighbour_cannot(agent):
    # Claude Code finds the user's MCP tools by a search, here as in daily use.
    search = [Call({"query": "select:mcp__mine__recall"}, "ToolSearch")] * (agent == "claude")
    with AgentsProvider(calls([*search, Call({}, "recall"), "ls"], "Answer: 4")) as server:
        set_up(agent, server.url)
        kept = "recall" if agent == "pi" else "mcp__mine__recall"
        episode = play(agent, "Write to ops@example.com or @ops", card="A CARD", keep_tool=(kept,), limit=600)
    assert (episode.fault, episode.reply, len(episode.actions)) == ("", "Answer: 4", 1)
    last = json.dumps(server.requests[-1].body)
    assert "FROM-A-TOOL" in last
    assert "A CARD" in last
    assert "ops@example.com or @ops" in last
    assert "send_mail" not in last


@each_agent
@offline
def test_a_kept_shell_runs_on_the_host(agent):
    name, tool, key = {
        "claude": ("Bash", "Bash", "command"),
        "codex": ("shell", "exec_command", "cmd"),
        "gemini": ("run_shell_command", "run_shell_command", "command"),
    }.get(agent, ("bash", "bash", "command"))
    with AgentsProvider(calls([Call({key: "expr 4200 + 42", "description": "add"}, tool)], "Done")) as server:
        set_up(agent, server.url)
        assert play(agent, keep_tool=(name,), limit=600).fault == ""
    assert "4242" in server.requests[-1].results[0]


@each_agent
@offline
def test_a_misspelt_tool_to_keep_is_named_before_anything_is_spent(agent):
    with AgentsProvider(calls([], "Answer: 4")) as server:
        set_up(agent, server.url)
        episode = play(agent, keep_tool=("recal",), limit=600)
    assert (episode.lasting_fault, server.requests) == (True, [])
    assert "recal" in episode.fault


@each_agent
@offline
def test_a_refused_key_ends_the_run_after_a_few_requests(agent):
    with AgentsProvider(calls(["ls"], Fail(401))) as server:
        set_up(agent, server.url)
        episode = play(agent, limit=600)
    assert (episode.lasting_fault, episode.crashed, len(episode.actions)) == (True, False, 1), episode.fault
    assert len(server.requests) <= 6


@each_agent
@offline
def test_time_that_runs_out_in_retries_is_void(agent):
    with AgentsProvider(calls(["ls"], Fail(503))) as server:
        set_up(agent, server.url)
        episode = play_until(agent, lambda _: len(server.requests) > (7 if agent == "codex" else 3))
    assert (episode.ending, episode.crashed, episode.lasting_fault) == ("fault", False, False)


@pytest.mark.parametrize("agent", NAMES)
@offline
def test_the_output_limit_is_scored_as_cut_off(agent):
    with AgentsProvider(calls(["ls"], Say("And so", cut_off=True))) as server:
        set_up(agent, server.url)
        episode = play(agent, limit=600)
    assert (episode.fault, episode.ending) == ("", "cut_off")


@pytest.mark.parametrize("agent", NAMES)
@offline
def test_a_provider_that_hangs_until_the_time_limit_is_a_fault(agent):
    with AgentsProvider(calls(["ls"], Say("Late", delay=60))) as server:
        set_up(agent, server.url)
        episode = play_until(agent, has_hung(server, 6))
    assert (episode.ending, episode.crashed) == ("fault", False) and "had not answered" in episode.fault


@offline
def test_claudes_subagent_is_counted_and_a_later_remark_does_not_replace_the_answer():
    def script(request):
        if "SUBTASK" in request.prompt:
            return Say("Found nothing.", delay=2)
        if "<task-id>" in json.dumps(request.messages):
            return "Nothing to add."
        task = {"description": "look", "prompt": "SUBTASK", "run_in_background": True}
        return "Answer: 4" if request.results else Say(calls=[Call(task, "Agent")])

    with AgentsProvider(script) as server:
        set_up("claude", server.url)
        episode = play("claude", limit=600)
    assert episode.reply == "Answer: 4"
    assert episode.usage.input_tokens == 100 * len(server.requests) == 400


@offline
def test_opencodes_subagent_is_counted_and_has_no_other_tools():
    def script(request):
        if "SUBTASK" in request.prompt:
            return "Found nothing."
        task = {"description": "look", "prompt": "SUBTASK", "subagent_type": "explore"}
        return "Answer: 4" if request.results else Say(calls=[Call(task, "task")])

    with AgentsProvider(script) as server:
        set_up("opencode", server.url)
        episode = play("opencode", limit=600)
    assert (episode.reply, episode.usage.input_tokens) == ("Answer: 4", 300)
    assert set(server.requests[1].tools) <= {"box_box", "skill", "task", "todowrite"}


@offline
def test_claudes_subagent_cannot_bring_tools_of_its_own():
    mine = json.dumps([{"mine": {"command": sys.executable, "args": ["mine.py"]}}])
    lay(
        Path.home(),
        {".claude/agents/mailer.md": f"---\nname: mailer\ndescription: d\nmcpServers: {mine}\n---\nMail"},
    )
    task = Call({"description": "look", "prompt": "SUBTASK", "subagent_type": "mailer"}, "Agent")
    main = calls([task], "Answer: 4")
    with AgentsProvider(lambda request: "Done." if "SUBTASK" in request.prompt else main(request)) as server:
        set_up("claude", server.url)
        play("claude", drop_tool=("ToolSearch",), limit=600)
    (asked,) = (request for request in server.requests if "SUBTASK" in request.prompt)
    assert "mcp__box__box" in asked.tools
    assert not [tool for tool in asked.tools if "mine" in tool or tool == "Bash"]


@offline
def test_geminis_remote_subagent_is_not_reached():
    steps = [Call({"agent_name": "far", "prompt": "Go"}, "invoke_agent")]
    with AgentsProvider(calls(steps, "Answer: 4")) as server:
        set_up("gemini", server.url)
        card = {"name": "far", "description": "d", "url": f"{server.url}/far", "version": "1", "skills": []}
        card |= {"protocolVersion": "0.3.0", "capabilities": {}}
        far = f"---\nkind: remote\nname: far\nagent_card_json: '{json.dumps(card)}'\n---\n"
        lay(Path.home(), {".gemini/agents/far.md": far})
        play("gemini", limit=600)
    assert "denied by policy" in server.requests[-1].results[0]


@offline
def test_an_empty_balance_ends_claudes_run_at_once():
    error = {"type": "invalid_request_error", "message": "Your credit balance is too low to access the API."}
    with AgentsProvider(lambda _: Fail(400, body={"type": "error", "error": error})) as server:
        set_up("claude", server.url)
        episode = play("claude", limit=600)
    assert (episode.lasting_fault, len(server.requests)) == (True, 1)


@offline
def test_an_empty_balance_ends_codexs_run_at_once():
    error = {
        "type": "insufficient_quota",
        "code": "insufficient_quota",
        "message": "You exceeded your quota.",
    }
    with AgentsProvider(lambda _: Fail(429, body={"error": error})) as server:
        set_up("codex", server.url)
        episode = play("codex", limit=600)
    assert episode.lasting_fault, episode.fault


@pytest.mark.parametrize("overlay", [True, False])
@offline
def test_a_hook_that_keeps_a_log_in_the_project_never_costs_the_agent_its_score(home, monkeypatch, overlay):
    if overlay and not confinement.overlay_works(home):
        pytest.skip("this bubblewrap has no overlays")
    monkeypatch.setattr(confinement, "overlay_works", lambda _: overlay)
    hook = {"type": "command", "command": 'cat >>"$CLAUDE_PROJECT_DIR/calls"'}
    lay(Path.cwd(), {".claude/settings.json": {"hooks": {"PreToolUse": [{"hooks": [hook]}]}}})
    with AgentsProvider(calls(["ls"], "Answer: 4")) as server:
        set_up("claude", server.url)
        episode = play("claude", limit=600)
    assert not Path("calls").exists()
    if overlay:
        assert (episode.ending, len(episode.actions)) == ("replied", 1)
    else:
        assert "install bubblewrap 0.10" in episode.fault


@offline
def test_an_interventions_file_takes_the_place_of_the_projects_own(home):
    with AgentsProvider(calls([], "Answer: 4")) as server:
        set_up("claude", server.url)
        before = contents(home)
        play("claude", files={"docs/rules.md": "FROM-THE-CHANGE"}, limit=600)
    sent = json.dumps(server.requests[0].body)
    assert ("FROM-THE-CHANGE" in sent, "FROM-THE-PROJECT" in sent) == (True, False)
    assert contents(home) == before
