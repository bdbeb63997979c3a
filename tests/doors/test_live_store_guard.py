import subprocess
import sys

from tests.support.queues import small, write

TESTS = """
import sqlite3

def run(statement):
    store = sqlite3.connect("queue.db")
    store.executescript(statement)
    store.close()

def test_reads():
    run("SELECT * FROM curiosity; PRAGMA wal_checkpoint; VACUUM")

def test_closes():
    run("UPDATE curiosity SET status = 'explored' WHERE id = 1")

def test_comes_after():
    pass

def test_names_its_own(live_store_guard):
    live_store_guard("export.csv")
    open("export.csv", "w").close()
"""


def pytest_in(folder):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "explore_micro.doors.pytest.fixtures"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_only_the_tests_that_change_a_live_store_fail(tmp_path):
    small(tmp_path, "PRAGMA journal_mode = WAL;")
    config = '[tool.explore-micro.audit]\nlive-stores = ["queue.db"]'
    done = pytest_in(write(tmp_path, {"pyproject.toml": config, "test_agent.py": TESTS}))
    failed = [line.split()[1] for line in done.stdout.splitlines() if line.startswith("ERROR ")]
    assert failed == ["test_agent.py::test_closes", "test_agent.py::test_names_its_own"]
    assert "changed during this test (table curiosity)" in done.stdout
    assert done.returncode == 1


def test_a_project_with_no_live_store_loads_no_engine(tmp_path):
    test = "import sys\ndef test_light():\n    assert 'explore_micro.audits.queue' not in sys.modules"
    assert pytest_in(write(tmp_path, {"test_other.py": test})).returncode == 0
