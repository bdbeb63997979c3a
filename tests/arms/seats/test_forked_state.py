"""What all presets share, with a script in the place of Claude Code."""

import json
import os
from pathlib import Path
from unittest import mock

import pytest

from explore_micro.arms.seats import confinement
from explore_micro.arms.seats.presets import preset
from explore_micro.records.errors import InputError
from tests.support.agents import lay
from tests.support.seats import arm_of, play

LOGIN = ".claude/.credentials.json"
INIT = {"type": "system", "subtype": "init", "tools": ["mcp__box__box"]}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    async def no_sdk(_):
        """The script never connects, and the import takes seconds."""

    monkeypatch.setattr(preset, "load_mcp", no_sdk)
    lay(tmp_path, {"home/project/CLAUDE.md": "rules", f"home/{LOGIN}": {"refreshToken": "first"}})
    monkeypatch.chdir(tmp_path / "home/project")
    with mock.patch.dict(
        os.environ, {"HOME": f"{tmp_path}/home", "PATH": f"{tmp_path}/bin:/usr/bin:/bin"}, clear=True
    ):
        yield tmp_path / "home"


def init(status="connected"):
    return {**INIT, "mcp_servers": [{"name": "box", "status": status}]}


def result(**changes):
    return {"type": "result", "subtype": "success", "result": "Answer: $said", "modelUsage": {}, **changes}


def stand_in(script, *events):
    program = Path.home().parent / "bin/claude"
    lines = "\n".join(map(json.dumps, events or (init(), result())))
    lay(program.parent, {"claude": f"#!/bin/sh\n{script}\ncat <<END\n{lines}\nEND\n"})
    program.chmod(0o755)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_the_agent_reads_home_and_writes_to_a_fork(home, walls):
    hook = {"hooks": "echo x >>$HOME/notes/facts"}
    lay(home, {".aws/config": "aws", "notes/facts": "", ".claude/settings.json": hook, ".cache/old": ""})
    before = contents(home)
    writes = "for f in .claude/settings.json .claude.json notes/facts .cache/new; do echo x >>~/$f; done"
    stand_in(f"mkdir ~/.cache; {writes}; said=$(cat ~/.aws/config CLAUDE.md ~/notes/facts)")
    assert play("claude").reply == "Answer: awsrulesx"
    assert contents(home) == before


@pytest.mark.parametrize("overlay", [True, False])
def test_behind_bubblewrap_a_write_by_its_real_path_is_lost_too(home, monkeypatch, overlay):
    if not confinement.bubblewrap_works() or (overlay and not confinement.overlay_works(home)):
        pytest.skip("bubblewrap cannot do that here")
    monkeypatch.setattr(confinement, "overlay_works", lambda _: overlay)
    lay(home, {"project/docs/a.md": "a", "project/docs/b.md": "b"})
    before = contents(home)
    stand_in(f"printf x | tee -a log docs/a.md {home}/facts >&2; said=$(cat CLAUDE.md docs/* log)")
    reply = play("claude", files={"docs/b.md": "B", "docs/c.md": "C"}).reply
    assert reply == ("Answer: rulesaxBCx" if overlay else "Answer: rulesaBC")
    assert contents(home) == before


def test_state_that_a_variable_places_elsewhere_is_forked_too(home, tmp_path, walls):
    lay(tmp_path, {"config/CLAUDE.md": "moved"})
    stand_in("cd ${CLAUDE_CONFIG_DIR:-~/.claude}; said=$(cat CLAUDE.md); echo x >CLAUDE.md")
    assert play(f"CLAUDE_CONFIG_DIR={tmp_path}/config claude").reply == "Answer: moved"
    assert (tmp_path / "config/CLAUDE.md").read_text() == "moved"


@pytest.mark.parametrize("snapshot", [False, True])
@pytest.mark.parametrize(
    ("written", "kept"),
    [('{"refreshToken": "second"}', "second"), ('{"refreshToken": ""}', "first"), ('{"refreshTo', "first")],
)
def test_a_refreshed_login_is_kept_and_a_spoilt_one_is_not(home, snapshot, written, kept):
    (home / LOGIN).chmod(0o600)
    stand_in(f"echo '{written}' >~/new; mv ~/new ~/{LOGIN}; exit 1")
    play("claude", seat_snapshot=home if snapshot else None)
    assert json.loads((home / LOGIN).read_text()) == {"refreshToken": kept}
    assert (home / LOGIN).stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("snapshot", [False, True])
def test_a_refreshed_login_does_not_make_it_another_agent(home, snapshot):
    stand_in("")
    before = arm_of("claude", seat_snapshot=home if snapshot else None).info.fingerprint
    lay(home, {LOGIN: {"refreshToken": "second"}})
    assert arm_of("claude", seat_snapshot=home if snapshot else None).info.fingerprint == before


def test_what_it_brings_is_listed_and_watched(home):
    stand_in("")
    lay(home, {".claude/CLAUDE.md": "mine", ".claude/history.jsonl": "", "project/app.py": ""})
    lay(home, {".claude/settings.json": {"permissions": {"allow": ["Bash(python app.py)"]}}})
    before = arm_of("claude", keep_tool=("Read",)).info
    assert before.notes[0] == "Claude Code brings ~/.claude/CLAUDE.md, ~/.claude/settings.json, CLAUDE.md."
    assert "Read (live)" in before.notes[1]
    lay(home, {".claude/history.jsonl": "more", ".claude.json": "{}", "project/app.py": "changed"})
    assert arm_of("claude", keep_tool=("Read",)).info == before
    Path("CLAUDE.md").write_text("other rules")
    assert arm_of("claude", keep_tool=("Read",)).info.fingerprint != before.fingerprint


@pytest.mark.parametrize(
    ("events", "ending", "cause"),
    [
        ([init(), result(is_error=True, result="API Error: 529")], "fault", "529"),
        ([init(), result(subtype="error_during_execution", result=None)], "fault", "error_during_execution"),
        ([init(), result(result="")], "fault", "without a reply"),
        ([init("failed"), result()], "fault", "`box` is failed"),
        ([init(), result(permission_denials=[{"tool_name": "mcp__box__box"}])], "fault", "deny"),
        ([init(), result(modelUsage="new shape")], "fault", "not understood"),
        ([init(), result(subtype="error_max_turns", is_error=True, result=None)], "cut_off", ""),
    ],
)
def test_the_agents_own_account_decides_although_it_exits_with_zero(events, ending, cause):
    stand_in("", *events)
    episode = play("claude")
    assert episode.ending == ending
    assert cause in episode.fault


@pytest.mark.parametrize("seat", ["env claude -p", "../../bin/claude -p", "claude -p {card}"])
def test_a_presets_name_can_be_a_plain_command(seat):
    stand_in('echo "$*"; exit')
    assert play(seat).reply == "-p"


def test_a_tool_cannot_be_both_kept_and_dropped():
    stand_in("")
    with pytest.raises(InputError, match="choose one"):
        arm_of("claude", keep_tool=("Read",), drop_tool=("Read",))
