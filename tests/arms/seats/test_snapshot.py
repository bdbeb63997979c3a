import asyncio
import os
import time

import pytest

from explore_micro.arms.seats import confinement, open_seat, snapshot
from explore_micro.records.errors import InputError
from explore_micro.records.options import Options
from tests.support.seats import arm_of, new_box, play, script


@pytest.fixture
def home(tmp_path, monkeypatch):
    (tmp_path / "home/.config").mkdir(parents=True)
    (tmp_path / "home/notes").write_text("real\n")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def state(tmp_path, home, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "state").mkdir()
    (tmp_path / "state/memory").write_text("remembered\n")
    return tmp_path / "state"


def contents(*folders):
    return {path: path.is_file() and path.read_bytes() for folder in folders for path in folder.rglob("*")}


def test_each_episode_starts_from_the_same_clean_fork_even_if_the_original_changes(state, walls):
    arm = open_seat(
        Options(seat=script('cat ~/memory; echo more >>memory; test "$HOME" = {dir}'), seat_snapshot=state)
    )

    async def episode():
        async with arm.open(None, None) as conversation:
            return (await conversation.send("", None)).text

    assert asyncio.run(episode()) == "remembered"
    assert (state / "memory").read_text() == "remembered\n"
    (state / "memory").write_text("changed")
    assert asyncio.run(episode()) == "remembered"
    asyncio.run(arm.close())


def test_no_link_leads_to_the_original_or_the_real_home(state, home, walls):
    links = {
        "absolute": state / "memory",
        "roundabout": "../state/memory",
        "outside": home / "notes",
        "folder": home,
        "above": state.parent,
        "dangling": home / "new",
        "loop": "loop",
    }
    for name, target in links.items():
        (state / name).symlink_to(target)
    os.mkfifo(state / "pipe")
    before = contents(state, home)
    writes = "absolute roundabout outside folder/notes above/state/memory above/home/notes"
    writes += " dangling folder/.config/x"
    episode = play(
        script(f"for f in {writes}; do echo x >>$f; done; cat memory outside"), seat_snapshot=state
    )
    assert episode.reply.split() == ["remembered", "x", "x", "x", "real", "x", "x", "x"]
    assert contents(state, home) == before


def test_no_variable_leads_to_the_original_or_the_real_home(state, home, tmp_path, monkeypatch, walls):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / ".config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "elsewhere"))
    monkeypatch.setenv("CODEX_HOME", str(home / ".codex"))
    monkeypatch.setenv("AGENT_MEMORY", str(state / "memory"))
    episode = play(
        script("echo $HOME $XDG_CONFIG_HOME $XDG_DATA_HOME $CODEX_HOME $AGENT_MEMORY"), seat_snapshot=state
    )
    folder, *others = episode.reply.split()
    assert others == [f"{folder}/.config", f"{folder}/.codex", f"{folder}/memory"]


def test_a_script_inside_the_snapshot_runs_from_the_fork(state, walls):
    (state / "run").write_text('#!/bin/sh\necho x >>"$(dirname "$0")/memory"; cat ~/memory')
    (state / "run").chmod(0o755)
    assert play("./state/run", seat_snapshot=state).reply == "remembered\nx"
    assert (state / "memory").read_text() == "remembered\n"


@pytest.mark.skipif(not confinement.bubblewrap_works(), reason="bubblewrap does not work here")
def test_under_bubblewrap_a_path_written_into_the_agent_cannot_be_written_either(state, home):
    before = contents(state, home)
    assert (
        play(script(f"echo x >>{state}/memory; echo x >>{home}/notes; echo done"), seat_snapshot=state).reply
        == "done"
    )
    assert contents(state, home) == before


def test_cases_keys_and_runs_inside_the_snapshot_stay_out_of_the_fork(state, walls):
    for name in ("a.case.yaml", "b.sealed", "set.key", "out/episodes"):
        (state / name).parent.mkdir(exist_ok=True)
        (state / name).touch()
    assert play("ls", seat_snapshot=state, key=state / "set.key", out=state / "out").reply == "memory"


def test_an_interventions_file_is_laid_over_the_fork_alone(state, home, walls):
    (state / "switch").symlink_to(home / "notes")
    assert play("cat switch", seat_snapshot=state, files={"switch": "on"}).reply == "on"
    assert (home / "notes").read_text() == "real\n"


def test_the_fingerprint_follows_the_content_and_not_its_date(state):
    first = arm_of("cat", seat_snapshot=state).info.fingerprint
    os.utime(state / "memory", (0, 0))
    assert arm_of("cat", seat_snapshot=state).info.fingerprint == first
    (state / "memory").write_text("REMEMBERED\n")
    assert arm_of("cat", seat_snapshot=state).info.fingerprint != first


def test_only_seats_with_a_snapshot_run_side_by_side_by_default(state):
    assert (arm_of("cat", seat_snapshot=state).default_jobs, arm_of("cat").default_jobs) == (6, 1)


def test_a_snapshot_past_the_limit_is_refused_before_it_is_copied(state):
    with (state / "huge").open("wb") as file:
        file.truncate(snapshot.MAX_BYTES + 1)
    with pytest.raises(InputError, match="passes the limit"):
        arm_of("cat", seat_snapshot=state)


def test_copying_is_not_the_agents_time(state, monkeypatch):
    box, fork, readings = new_box(), snapshot.fork, []

    def watched(source, target):
        readings.append(box.stopwatch.used)
        time.sleep(0.01)
        fork(source, target)
        readings.append(box.stopwatch.used)

    monkeypatch.setattr(snapshot, "fork", watched)
    play("true", seat_snapshot=state, box=box)
    assert readings[0] == readings[1]
