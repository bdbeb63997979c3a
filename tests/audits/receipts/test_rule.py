import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from explore_micro.audits.receipts.closing import close
from explore_micro.records.errors import InputError
from tests.support import ROOT, example_file
from tests.support.queues import audit, cli, contents, document, refusal, sample, select, small, sql, verdicts

RECEIPT = {
    "question": "Why is it uneven?",
    "action": "Read the log",
    "evidence": 'kiln.log: "element 2 draws 0 A"',
    "outcome": "One element is dead",
    "by": "worker-1",
}
BARE = "UPDATE curiosity SET status = 'explored' WHERE id = 1"
ROWS = "SELECT * FROM curiosity"


@pytest.fixture
def enforced(tmp_path):
    store = small(tmp_path)
    cli("receipt", "install", store)
    cli("receipt", "on", store)
    return store


def assert_refused(store, statement):
    before = select(store, ROWS)
    with pytest.raises(sqlite3.IntegrityError, match="needs a receipt"):
        sql(store, statement)
    assert select(store, ROWS) == before


def test_preflight_refuses_the_three_test_closures_and_changes_nothing(tmp_path):
    store = sample(tmp_path)
    before = contents(tmp_path)
    result = document("receipt", "preflight", store, "--evidence", example_file("queue/state"))
    assert (result["refused"], result["accepted"]) == ([2, 3, 4], [1])
    assert contents(tmp_path) == before


def test_the_acceptance_test_is_refused_and_its_row_stays_open(tmp_path):
    store = sample(tmp_path)
    cli("receipt", "install", store)
    cli("receipt", "on", store)
    done = subprocess.run(
        [sys.executable, example_file("queue/check_consumer.py"), store], capture_output=True
    )
    assert b"needs a receipt" in done.stderr
    assert select(store, "SELECT status FROM curiosity WHERE id = 5") == [("open",)]


def test_install_backs_up_only_logs_and_can_be_repeated(tmp_path):
    store = small(tmp_path)
    store.chmod(0o600)
    backup = Path(document("receipt", "install", store)["backup"])
    assert select(backup, "SELECT name FROM sqlite_master") == [("curiosity",)]
    assert (select(backup, ROWS), backup.stat().st_mode) == (select(store, ROWS), store.stat().st_mode)
    sql(store, BARE)
    cli("receipt", "on", store)
    before = contents(tmp_path)
    again = document("receipt", "install", store)
    assert (again["changed"], again["enforced"], again["without_receipt"]) == (False, True, 1)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    "statement",
    [
        BARE,
        "UPDATE OR IGNORE curiosity SET status = ' Explored'",
        "UPDATE curiosity SET status = 'DONE' WHERE id = 1",
        "INSERT INTO curiosity (topic, status) VALUES ('New?', 'explored')",
        "REPLACE INTO curiosity (id, topic, status) VALUES (1, 'New?', 'explored')",
        "INSERT INTO curiosity (id) VALUES (1) ON CONFLICT DO UPDATE SET status = 'explored'",
        "UPDATE OR REPLACE curiosity SET id = 1 WHERE id = 3",
    ],
)
def test_every_way_of_closing_needs_a_receipt(enforced, statement):
    assert_refused(enforced, statement)


def test_other_writes_go_on_as_before(enforced):
    sql(
        enforced,
        """UPDATE curiosity SET topic = 'Edited?', status = status;
        REPLACE INTO curiosity (id, topic, status) VALUES (3, 'Saved again?', 'explored');
        INSERT INTO curiosity (topic, status) VALUES ('New?', 'open');
        UPDATE curiosity SET status = 'dropped' WHERE id = 2; DELETE FROM curiosity WHERE id = 4;""",
    )
    assert select(enforced, "SELECT status FROM curiosity") == [
        ("open",),
        ("dropped",),
        ("explored",),
        ("open",),
    ]


def test_a_receipt_closes_its_row_and_is_evidence(enforced):
    (enforced.parent / "kiln.log").write_text("element 2 draws 0 A")
    options = [word for field, text in RECEIPT.items() for word in (f"--{field}", text)]
    assert document("receipt", "close", enforced, "1", *options)["id"] == 1
    assert verdicts(audit(enforced)) == {1: "verified", 3: "unsupported"}
    assert select(enforced, "SELECT explored_at > '2026-04' FROM curiosity WHERE id = 1") == [(1,)]
    assert document("receipt", "preflight", enforced)["refused"] == [3]
    assert "closed already" in refusal("receipt", "close", enforced, "1", *options)
    assert "has no row" in refusal("receipt", "close", enforced, "9" * 19, *options)


@pytest.mark.parametrize(
    "reopening",
    [
        "UPDATE curiosity SET status = 'open' WHERE id = 1",
        "REPLACE INTO curiosity (id, topic, status) VALUES (1, 'Other?', 'open')",
        "DELETE FROM curiosity WHERE id = 1; INSERT INTO curiosity (id, status) VALUES (1, 'open')",
    ],
)
def test_a_reopened_row_needs_a_new_receipt_and_off_keeps_the_old(enforced, reopening):
    close(enforced, 1, **RECEIPT)
    sql(enforced, reopening)
    assert_refused(enforced, BARE)
    assert document("receipt", "off", enforced)["receipts"] == 1
    sql(enforced, BARE)
    assert verdicts(audit(enforced))[1] == "unsupported"


@pytest.mark.parametrize("field", RECEIPT)
def test_a_blank_field_is_refused_by_the_function_and_by_the_store(enforced, field):
    blank = RECEIPT | {field: " \t\u00a0\u200b"}
    with pytest.raises(InputError, match=f"blank {field}"):
        close(enforced, 1, **blank)
    insert = (
        "INSERT INTO explore_micro_receipts (row_id, question, action, evidence, outcome, closed_by) VALUES"
    )
    with pytest.raises(sqlite3.IntegrityError, match="CHECK"):
        sql(enforced, f"{insert} (1, '" + "', '".join(blank.values()) + "')")
    sql(enforced, f"{insert} (1, '" + "', '".join(RECEIPT.values()) + f"'); {BARE}")
    assert verdicts(audit(enforced))[1] == "supported"


def test_a_closure_that_fails_leaves_no_receipt(enforced):
    sql(enforced, "CREATE TRIGGER frozen BEFORE UPDATE ON curiosity BEGIN SELECT RAISE(FAIL, 'frozen'); END")
    with pytest.raises(InputError, match="frozen"):
        close(enforced, 1, **RECEIPT)
    assert select(enforced, "SELECT * FROM explore_micro_receipts") == []


@pytest.mark.parametrize(
    ("columns", "row", "closed"),
    [
        ("id TEXT, title, state CHECK (state IN ('New', 'Done'))", "'007', 'Why?', 'New'", "state = 'Done'"),
        ("id, title, done, closed_by", "'007', 'Why?', 0, NULL", "done = 1 AND closed_by = 'worker-1'"),
        (
            "id, title, added, closed_at",
            "'007', 'Why?', 1772355600000, NULL",
            "closed_at BETWEEN 1e12 AND 1e13",
        ),
    ],
)
def test_a_row_is_closed_in_the_stores_own_manner(tmp_path, columns, row, closed):
    store = sql(tmp_path / "q.db", f"CREATE TABLE queue ({columns}); INSERT INTO queue VALUES ({row});")
    cli("receipt", "install", store)
    cli("receipt", "on", store)
    close(store, "007", **RECEIPT)
    assert select(store, f"SELECT count(*) FROM queue WHERE {closed}") == [(1,)]
    assert verdicts(audit(store)) == {"007": "supported"}


@pytest.mark.parametrize(("stored", "typed"), [("7.0", "7"), ("x'0aff'", "0aff"), ("'7'", "7")])
def test_an_id_of_any_type_keeps_its_receipt(tmp_path, stored, typed):
    store = small(
        tmp_path, f"DROP TABLE curiosity; CREATE TABLE q AS SELECT {stored} id, 'Why?' topic, 0 done"
    )
    cli("receipt", "install", store)
    close(store, typed, **RECEIPT)
    assert list(map(str, document("receipt", "preflight", store)["accepted"])) == [typed]


def test_a_migration_that_drops_the_triggers_is_noticed_and_mended(enforced):
    sql(enforced, f"CREATE TABLE b AS {ROWS}; DROP TABLE curiosity; ALTER TABLE b RENAME TO curiosity;")
    assert audit(enforced)["receipts"] == "broken"
    assert "receipt install" in refusal("receipt", "on", enforced)
    cli("receipt", "install", enforced)
    assert_refused(enforced, BARE)


def test_a_newer_format_and_a_store_without_receipts_are_refused(tmp_path):
    store = small(tmp_path)
    assert "has no receipts yet" in refusal("receipt", "on", store)
    cli("receipt", "install", store)
    sql(store, "UPDATE explore_micro_rule SET format = 2")
    assert "upgrade explore-micro" in refusal("receipt", "install", store)


@pytest.mark.parametrize("journal", ["DELETE", "WAL"])
@pytest.mark.slow
def test_killing_install_at_any_moment_loses_nothing(tmp_path, journal):
    done = subprocess.run(
        [sys.executable, "-m", "tests.audits.receipts.killed_installs", tmp_path, journal],
        cwd=ROOT,
        capture_output=True,
        check=True,
    )
    assert int(done.stdout) > 30
    rows = select(small(tmp_path), ROWS)
    states = set()
    for store in tmp_path.glob("*/queue.db"):
        state = audit(store)["receipts"]
        states.add(state)
        backups = list(store.parent.glob("*.bak"))
        assert backups or state == "not installed"
        for file in (store, *backups):
            assert (select(file, "PRAGMA integrity_check"), select(file, ROWS)) == ([("ok",)], rows)
        assert state == "logging" or select(store, "SELECT count(*) FROM sqlite_master") == [(1,)]
        assert document("receipt", "install", store)["changed"] == (state == "not installed")
    assert states == {"not installed", "logging"}
