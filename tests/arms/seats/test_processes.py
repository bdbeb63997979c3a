import signal
import subprocess
from pathlib import Path

import pytest

from explore_micro.arms.seats.process import KEPT_BYTES
from tests.support.seats import CASE, CLI, alive, eventually, play, play_until, script


def family(pids):
    """A child, a daemon that ignores signals, and a daemon with no environment, all holding stdout."""
    return (
        f"sleep 600 & echo $! >>{pids}; "
        f"(trap '' TERM HUP; setsid sleep 600 & echo $! >>{pids}); "
        f"(env -i setsid sleep 600 & echo $! >>{pids}); echo $$ >>{pids}; "
    )


def test_children_that_hold_stdout_end_with_the_seat(tmp_path):
    episode = play(script(family(tmp_path / "pids") + "echo done"))
    assert (episode.ending, episode.reply) == ("replied", "done")
    assert len((tmp_path / "pids").read_text().split()) == 4
    assert not alive(tmp_path / "pids")


def test_a_reply_that_goes_through_a_child_is_not_lost():
    assert play(script("exec > >(sleep 0.05; cat); echo done", "bash")).reply == "done"


def test_a_seat_that_signals_its_own_group_harms_nothing_else():
    assert play(script("trap '' TERM; kill 0; echo done")).reply == "done"


def test_a_child_cannot_act_after_the_time_limit_and_no_process_is_left(tmp_path):
    late = f"(setsid sh -c 'sleep 30; box \"echo late\"' & echo $! >>{tmp_path}/pids); "
    episode = play_until(
        script(family(tmp_path / "pids") + late + "box ls; sleep 600"), lambda box: box.actions
    )
    assert episode.ending == "time_limit"
    assert [action.command for action in episode.actions] == ["ls"]
    assert not alive(tmp_path / "pids")


def test_a_time_out_without_one_action_is_void():
    assert play("sleep 600", limit=0.2).ending == "fault"


def test_endless_output_is_capped():
    episode = play(script("box ls; yes"))
    assert episode.ending == "cut_off"
    assert len(episode.reply) < KEPT_BYTES + 100
    assert "without end" in play(script("yes >&2")).fault


def test_of_a_long_reply_the_end_is_kept():
    episode = play(script("seq 300000; echo Answer: 4"))
    assert episode.ending == "replied"
    assert episode.reply.endswith("Answer: 4")
    assert "bytes cut" in episode.reply.partition("\n")[0]


def test_bytes_that_are_not_text_do_not_void_a_reply():
    assert play(r"printf '\377 Answer: 4'").reply.endswith("Answer: 4")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_or_folder_outlasts_a_harness_that_is_stopped(tmp_path, stop):
    # Behind bubblewrap they have ids of their own, so a lock that all of them hold shows whether any lives.
    lock = tmp_path / "lock"
    seat = f"exec 9>{lock}; flock 9; {family(tmp_path / 'pids')}"
    seat = script(f"{seat} pwd >{tmp_path}/at; mv {tmp_path}/at {tmp_path}/folder; sleep 600")
    harness = subprocess.Popen(
        [CLI, "run", CASE, "--arm", "seat", "--seat", seat],
        cwd=tmp_path,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        eventually((tmp_path / "folder").exists)
        assert subprocess.run(["flock", "--nonblock", lock, "true"]).returncode
        harness.send_signal(stop)
        harness.wait(30)
    finally:
        harness.kill()
    subprocess.run(["flock", "--timeout", "30", lock, "true"], check=True)
    eventually(lambda: not Path((tmp_path / "folder").read_text().strip()).parents[1].exists())
