import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from explore_micro.audits.queue import database
from explore_micro.audits.queue.times import moment, written_like
from tests.support.queues import audit, cli, contents, refusal, select, small, sql, verdicts, write

WRITER = """
import sqlite3, sys, time
store = sqlite3.connect(sys.argv[1])
while True:
    with store:
        store.executemany("INSERT INTO curiosity (topic, status) VALUES ('again', ?)", [["open"], ["done"]])
    print(flush=True)
    time.sleep(0.002)
"""


def test_a_wal_store_at_rest_gains_no_files(tmp_path):
    store = small(tmp_path, "PRAGMA journal_mode = WAL;")
    before = contents(tmp_path)
    assert audit(store)["rows"] == 4
    assert contents(tmp_path) == before


def test_a_wal_store_is_read_in_one_state_while_another_process_writes(tmp_path):
    store = small(tmp_path, "PRAGMA journal_mode = WAL;")
    with subprocess.Popen([sys.executable, "-c", WRITER, store], stdout=subprocess.PIPE) as writer:
        try:
            writer.stdout.readline()
            results = [audit(store) for _ in range(3)]
        finally:
            writer.kill()
    assert all(result["rows"] > 4 and result["open"] - result["closed"] == 2 for result in results)


def test_a_store_that_changes_under_an_unlocked_read_is_read_again(tmp_path):
    store, seen = small(tmp_path), []

    def count(connection):
        seen.append(connection.execute("SELECT count(*) FROM curiosity").fetchone()[0])
        if len(seen) == 1:
            sql(store, "DELETE FROM curiosity WHERE id = 1")
        return seen[-1]

    assert database.read(store, count) == 3


def test_a_locked_store_is_named_as_locked(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "LOCK_SECONDS", 0.05)
    store = small(tmp_path)
    with closing(sqlite3.connect(store)) as holder:
        holder.executescript("BEGIN EXCLUSIVE; DELETE FROM curiosity;")
        assert "is locked by another program" in refusal("audit", "queue", store)
        assert "is locked by another program" in refusal("receipt", "install", store)


def test_a_killed_writers_half_transaction_is_neither_seen_nor_undone(tmp_path):
    store = small(tmp_path)
    script = """import os, sqlite3, sys
store = sqlite3.connect(sys.argv[1])
store.executescript("PRAGMA cache_size = 1; BEGIN; DELETE FROM curiosity; "
    "CREATE TABLE big AS SELECT zeroblob(900000)")
os._exit(0)"""
    subprocess.run([sys.executable, "-c", script, store], check=True)
    before = contents(tmp_path)
    assert len(before) == 2
    assert audit(store)["rows"] == 4
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda content: b"", "holds no tables"),
        (lambda content: b"id,topic\n" * 200, "is not a SQLite database"),
        (lambda content: content[:4096] + b"\xff" * 4096, "is corrupt"),
        (lambda content: content[:2000], "is corrupt"),
    ],
)
@pytest.mark.parametrize("command", [("audit", "queue"), ("receipt", "install"), ("receipt", "preflight")])
def test_a_damaged_store_is_refused_and_left_alone(tmp_path, damage, message, command):
    store = small(tmp_path)
    store.write_bytes(damage(store.read_bytes()))
    before = contents(tmp_path)
    assert message in refusal(*command, store)
    assert contents(tmp_path) == before


def test_a_missing_store_is_not_created_and_an_empty_queue_proves_nothing(tmp_path):
    assert "does not exist" in refusal("receipt", "install", tmp_path / "typo.db")
    assert not contents(tmp_path)
    result = audit(small(tmp_path, "DELETE FROM curiosity;"), "--fail-on", "unsupported")
    assert (result["rows"], result["oldest_open"]) == (0, None)
    assert "untested" in result["statement"]


def test_odd_names_and_values_stay_text_in_every_statement(tmp_path):
    table = '"my `queue`; ""x"" --"'
    store = sql(
        tmp_path / "a #1?%20.db",
        f"""CREATE TABLE {table} ("group" TEXT PRIMARY KEY, "was ist's?", "order");
        INSERT INTO {table} VALUES ('a''); DROP' || char(10, 27), 'Warum' || char(27) || '[2J?', 'GEKLÄRT'),
          ('b', 'Wo?', 'open');""",
    )
    assert "--question-column" in refusal("audit", "queue", store)
    options = ("--question-column", "was ist's?", "--status-column", "order", "--closed-status", "geklärt")
    assert "\x1b" not in cli("audit", "queue", store, *options).stdout
    cli("receipt", "install", store, *options)
    cli("receipt", "on", store)
    sql(store, cli("audit", "queue", store, "--no-evidence", "--reopen-sql").stdout)
    assert select(store, f'SELECT DISTINCT "order" FROM {table}') == [("open",)]
    with pytest.raises(sqlite3.IntegrityError, match="needs a receipt"):
        sql(store, f"""UPDATE {table} SET "order" = 'GEKLÄRT'""")


@pytest.mark.parametrize(
    ("script", "named", "option"),
    [
        ("CREATE TABLE old_curiosity (topic, status);", "curiosity, old_curiosity", ("--table", "Curiosity")),
        ("ALTER TABLE curiosity ADD state;", "status, state", ("--status-column", "status")),
        (
            "UPDATE curiosity SET status = 'grokked' WHERE id = 3;",
            "grokked (1)",
            ("--closed-status", "Grokked"),
        ),
        ("UPDATE curiosity SET status = (id = 3);", "0 (3), 1 (1)", ("--closed-status", "1")),
    ],
)
def test_an_ambiguity_names_the_candidates_and_the_option_that_settles_it(tmp_path, script, named, option):
    store = small(tmp_path, script)
    message = refusal("audit", "queue", store)
    assert named in message
    assert option[0] in message
    assert verdicts(audit(store, *option)) == {3: "unsupported"}


def test_a_misspelt_closed_status_does_not_pass_the_gate(tmp_path):
    assert "explored (1)" in refusal("audit", "queue", small(tmp_path), "--closed-status", "explroed")


def test_an_unusual_status_with_no_closing_time_is_open(tmp_path):
    assert audit(small(tmp_path, "UPDATE curiosity SET status = 'simmering' WHERE id = 1;"))["open"] == 3


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("q.csv", "id,topic,status\n1,a,open\n1,b,open\n", "1 stands twice"),
        ("q.csv", "nr,topic,status\n1,a,open\n", "--id-column"),
        ("q.jsonl", '{"id": 1, "topic": "a", "status": "open"}\n{"id": 2', "line 2 is not valid JSON"),
        ("q.jsonl", "3\n", "no JSON object"),
        ("q.jsonl", "[" * 100_000, "not valid JSON"),
        ("q.jsonl", "\n", "holds no rows"),
    ],
    ids=range(6),
)
def test_a_broken_export_is_refused_with_its_cause(tmp_path, name, content, message):
    assert message in refusal("audit", "queue", write(tmp_path, {name: content}) / name)


def test_an_ambiguous_date_is_named_and_never_guessed(tmp_path):
    result = audit(small(tmp_path, "UPDATE curiosity SET created_at = '01/02/2026';"))
    assert result["oldest_open"] is None
    assert "'01/02/2026' in row 1" in result["notes"][0]


@pytest.mark.parametrize(
    "value",
    [
        *(1772355600 * scale for scale in (1, 1.0, 10**3, 10**6, 10**9)),
        "1772355600",
        2461100.875,
        "46082.375",
        "2026-03-01 09:00:00",
        "2026-03-01t09:00:00.000z",
        "2026-03-01T10:00:00+01:00",
        "2026-03-01 09:00 UTC",
        "2026/3/1 9:00",
        "Mar 1, 2026 9:00 AM",
    ],
)
def test_times_are_read_and_written_back_in_any_usual_form(value):
    assert moment(value) == 1772355600
    written = written_like(value, 1800000000)
    assert type(written) is type(value)
    assert moment(written) == pytest.approx(1800000000, abs=0.01)


@pytest.mark.parametrize(
    "script",
    [
        "ALTER TABLE curiosity ADD findings_json DEFAULT '[\"{0}\"]'",
        "ALTER TABLE curiosity ADD what_i_learned DEFAULT '{0}'",
        "CREATE TABLE evidence (id, item_id, body); INSERT INTO evidence VALUES (1, 3, '{0}')",
        "CREATE TABLE answers (id, qid, answer); INSERT INTO answers VALUES (1, 3, '{0}')",
    ],
)
def test_findings_are_found_under_longer_names(tmp_path, script):
    assert verdicts(audit(small(tmp_path, script.format("Voltage sags under load")))) == {3: "supported"}


def test_a_column_about_a_finding_is_none(tmp_path):
    script = "ALTER TABLE curiosity ADD expected_answer DEFAULT 'Voltage sags under load'"
    assert verdicts(audit(small(tmp_path, script))) == {3: "unsupported"}


@pytest.mark.parametrize(
    ("column", "oldest"), [("create_time", "2026-03-01"), ("first_seen", "2026-03-01"), ("zeit", None)]
)
def test_the_creation_time_is_found_or_asked_for(tmp_path, column, oldest):
    result = audit(small(tmp_path, f"ALTER TABLE curiosity RENAME created_at TO {column}"))
    assert result["oldest_open"] == oldest
    assert ("--created-column" in str(result["notes"])) == (oldest is None)
