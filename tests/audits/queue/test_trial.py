import os
import shlex
import socket
import sqlite3
import sys
import threading
from contextlib import closing

import pytest

from explore_micro.arms.seats.confinement import bubblewrap_works
from tests.support import example_file
from tests.support.queues import audit, cli, contents, refusal, sample, select, small, sql, write


@pytest.fixture
def bubblewrap():
    if not bubblewrap_works():
        pytest.skip("bubblewrap does not work here")


def suspect(folder, statement, more=""):
    """It finds the store beside itself, as real ones do."""
    script = f"""import pathlib, sqlite3
here = pathlib.Path(__file__).resolve().parent
with sqlite3.connect(here / "queue.db") as store:
    store.execute("{statement}")
{more}"""
    write(folder, {"suspect.py": script})
    return shlex.join([sys.executable, str(folder / "suspect.py")])


@pytest.mark.parametrize("hard_coded", [False, True])
def test_the_acceptance_test_closes_row_5_of_a_copy(tmp_path, bubblewrap, hard_coded):
    store = sample(tmp_path)
    script = example_file("queue/check_consumer.py").read_text()
    write(tmp_path, {"check.py": script.replace("sys.argv[1]", repr(str(store))) if hard_coded else script})
    before = contents(tmp_path)
    command = f"{sys.executable} {tmp_path}/check.py" + ("" if hard_coded else " {db}")
    tried = audit(store, "--try", command)["tried"]
    assert (tried["closed"], tried["exit_code"], tried["output"]) == ([5], 0, "consumer ok")
    assert contents(tmp_path) == before


def test_with_the_rule_on_the_acceptance_test_is_refused(tmp_path, bubblewrap):
    store = sample(tmp_path)
    cli("receipt", "install", store)
    cli("receipt", "on", store)
    tried = audit(store, "--try", f"{sys.executable} {example_file('queue/check_consumer.py')} {{db}}")[
        "tried"
    ]
    assert (tried["closed"], tried["refused"]) == ([], True)


def test_a_wal_store_in_use_under_an_odd_path_is_copied_with_its_log(tmp_path, bubblewrap):
    folder = tmp_path / "it's live"
    folder.mkdir()
    store = small(folder, "PRAGMA journal_mode = WAL;")
    command = suspect(folder, "UPDATE curiosity SET status = 'explored' WHERE id = 9") + ' && test -f "{db}"'
    with closing(sqlite3.connect(store)) as agent:
        agent.executescript("INSERT INTO curiosity (id, topic, status) VALUES (9, 'New?', 'open')")
        tried = audit(store, "--try", command)["tried"]
        assert (tried["closed"], tried["exit_code"]) == ([9], 0)
        assert select(store, "SELECT status FROM curiosity WHERE id = 9") == [("open",)]


def test_nothing_of_the_users_is_written(tmp_path, bubblewrap):
    write(tmp_path, {"live/note.txt": "kept", "live/inner/a.txt": "kept", "elsewhere/b.txt": "kept"})
    store = small(tmp_path / "live")
    before = contents(tmp_path)
    names = "live/note.txt live/new.txt live/inner/a.txt elsewhere/b.txt"
    command = f"cd {tmp_path}; cat live/inner/a.txt; for f in {names}; do echo changed > $f; done"
    output = audit(store, "--try", command)["tried"]["output"]
    assert output.startswith("kept")
    assert output.count("Read-only") == 2
    assert contents(tmp_path) == before


def test_a_worker_that_leaves_evidence_is_not_accused(tmp_path, bubblewrap):
    store = small(tmp_path)
    write(tmp_path, {"state/days/old.txt": ""})
    note = "(here / 'state/days/a.md').write_text('Curiosity 1: the lid leaks at the hinge side')"
    command = suspect(tmp_path, "UPDATE curiosity SET status = 'explored' WHERE id < 3", note)
    before = contents(tmp_path)
    tried = audit(store, "--evidence", tmp_path / "state", "--try", command)["tried"]
    assert (tried["closed"], tried["closed_with_evidence"]) == ([2], [1])
    assert contents(tmp_path) == before


@pytest.mark.parametrize(("command", "said"), [("exit 7", "exited with 7"), ("sleep 60", "was stopped")])
def test_a_suspect_that_does_not_finish_is_not_cleared(tmp_path, bubblewrap, command, said):
    store = small(tmp_path, "DELETE FROM curiosity WHERE id = 3;")
    result = audit(store, "--try", command, "--try-seconds", "1", "--fail-on", "unsupported", code=1)
    assert said in result["tried"]["statement"]


def test_without_bubblewrap_nothing_is_run(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    message = refusal("audit", "queue", small(tmp_path), "--try", f": > {tmp_path}/ran")
    assert "apt install bubblewrap" in message
    assert not (tmp_path / "ran").exists()


def test_a_suspect_cannot_have_a_service_write_for_it(tmp_path, bubblewrap):
    write(tmp_path, {"live/note.txt": "", "service/note.txt": ""})
    store, address = small(tmp_path / "live"), str(tmp_path / "service/s")
    ask = "import asyncio, socket; asyncio.run(asyncio.sleep(0)); "
    ask += f"socket.socket(socket.AF_UNIX).connect({address!r})"
    with socket.socket(socket.AF_UNIX) as service:
        service.bind(address)
        service.listen()
        service.setblocking(False)
        tried = audit(store, "--try", shlex.join([sys.executable, "-c", ask]))["tried"]
        with pytest.raises(BlockingIOError):
            service.accept()
    assert tried["output"].endswith("Permission denied") and "socket.py" in tried["output"]


def test_a_change_to_the_live_store_during_a_trial_is_reported_and_fails_the_gate(tmp_path, bubblewrap):
    write(tmp_path, {"live/note.txt": "", "service/note.txt": ""})
    store = small(tmp_path / "live", "DELETE FROM curiosity WHERE id = 3;")
    asking, answer = tmp_path / "service/ask", tmp_path / "service/done"
    os.mkfifo(asking)
    os.mkfifo(answer)

    def serve():
        sql(store, asking.read_text())
        answer.write_text("done")

    threading.Thread(target=serve, daemon=True).start()
    command = f"echo 'DELETE FROM curiosity' > {asking}; cat {answer}"
    tried = audit(store, "--try", command, "--fail-on", "unsupported", code=1)["tried"]
    assert tried["live_changed"] and "the live store changed" in tried["statement"]
