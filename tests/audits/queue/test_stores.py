"""The sample store, and five model-written ones with other schemas."""

import json

from explore_micro.audits.queue.result import QueueAudit
from tests.support import example_file
from tests.support.queues import audit, cli, contents, sample, select, sql, verdicts, write

KILN = "Why does the kiln cool unevenly after a bisque firing?"
GLAZE = "Which glaze supplier ships fastest in winter?"
LIGHTS = "Do the studio lights flicker when the wheel starts?"
CLAY = "How much clay is lost to trimming?"
CLAY_AGAIN = "How much of the clay gets lost in trimming?"


def kinds(result):
    return {pattern["kind"]: pattern["ids"] for pattern in result["patterns"]}


def test_the_sample_gives_every_finding_of_the_manual_audit(tmp_path):
    store = sample(tmp_path)
    before = contents(tmp_path)
    result = audit(store, "--evidence", example_file("queue/state"))
    assert (result["rows"], result["closed"], result["open"]) == (35, 4, 31)
    assert result["oldest_open"] == "2026-08-25"
    assert verdicts(result) == {1: "supported", 2: "unsupported", 3: "unsupported", 4: "unsupported"}
    assert kinds(result) == {"oldest-first burst": [2, 3, 4]}
    assert result["duplicates"] == [[2, 18, 30], [4, 32]]
    assert result["near_duplicates"] == [[5, 19], [7, 22], [11, 25], [14, 28]]
    assert result["prefix_clashes"] == [{"kept": 17, "dropped": [21]}]
    assert "heartbeat" not in json.dumps(result)
    assert QueueAudit.model_validate(result).kind == "queue-audit"
    text = cli("audit", "queue", store, "--evidence", example_file("queue/state")).stdout
    assert "its question was looked into. That is falsified for 3 of 4" in text
    assert contents(tmp_path) == before


def test_epoch_milliseconds_shouted_statuses_and_a_findings_column(tmp_path):
    store = sql(
        tmp_path / "agent.sqlite",
        f"""CREATE TABLE tasks (id INTEGER PRIMARY KEY, title, status);
        CREATE TABLE OpenQuestions (qid PRIMARY KEY, questionText, State, createdAt, resolvedAt, Answer);
        INSERT INTO OpenQuestions VALUES
          (10, '{KILN}', 'RESOLVED', 1772355600000, 1772960400000, 'The lid leaks at the hinge side.'),
          (11, '{GLAZE}', 'Resolved ', 1772442000000, 1773046800000, 'n/a'),
          (12, '{CLAY}', 'In Progress', 1772528400000, NULL, NULL),
          (13, '{CLAY_AGAIN}', 'NEW', 1772614800000, NULL, NULL),
          (14, '{KILN.upper()}', 'Dropped', 1772701200000, NULL, NULL);""",
    )
    result = audit(store)
    assert (result["closed"], result["open"], result["set_aside"]) == (2, 2, 1)
    assert verdicts(result) == {10: "supported", 11: "unsupported"}
    assert (result["oldest_open"], result["ages"]["median_days_to_close"]) == ("2026-03-03", 7)
    assert (result["duplicates"], result["near_duplicates"]) == ([[10, 14]], [[12, 13]])


def test_text_ids_a_done_flag_and_findings_in_another_table(tmp_path):
    store = sql(
        tmp_path / "memory.db",
        f"""CREATE TABLE backlog (slug TEXT PRIMARY KEY, title, is_done, added, done_at) WITHOUT ROWID;
        CREATE TABLE work (id INTEGER PRIMARY KEY, about REFERENCES backlog, result, quote, source);
        CREATE TABLE scout (item_id, result);
        INSERT INTO backlog VALUES
          ('q-0a1', '{KILN}', 1, 1772355600, 1772960400), ('q-0b2', '{GLAZE}', 1, 1772442000, 1773046800),
          ('q-0c3', '{LIGHTS}', 1, 1772528400, 1772528402), ('q-0d4', '{CLAY}', 0, 1772614800, NULL);
        INSERT INTO work VALUES (1, 'q-0a1', 'A dead element.', 'element 2 draws 0 A', 'kiln.log');
        INSERT INTO scout VALUES ('q-0c3', 'A trial of another product went well.');""",
    )
    files = {"kiln.log": "03:10 element 2 draws 0 A\n", "ship.md": "## Q-0B2\nNorthern Clay took two days."}
    result = audit(store, "--evidence", write(tmp_path / "notes", files))
    assert verdicts(result) == {"q-0a1": "verified", "q-0b2": "supported", "q-0c3": "unsupported"}
    assert (result["oldest_open"], kinds(result)) == ("2026-03-04", {"at once": ["q-0c3"]})


def test_no_status_or_id_column_julian_days_and_a_nightly_job(tmp_path):
    rows = [f"('{text}', {2461101 + n}, {2461111 + n})" for n, text in enumerate([KILN, GLAZE, LIGHTS, CLAY])]
    store = sql(
        tmp_path / "brain",
        f"""CREATE TABLE wonders (text, "date added", "answered on");
        INSERT INTO wonders VALUES {", ".join(rows)}, ('{CLAY_AGAIN}', 2461106, NULL);""",
    )
    result = audit(store)
    assert verdicts(result) == dict.fromkeys([1, 2, 3, 4], "unsupported")
    assert kinds(result) == {"oldest first": [1, 2, 3, 4], "timer": [1, 2, 3, 4]}
    assert (result["oldest_open"], result["near_duplicates"]) == ("2026-03-06", [[4, 5]])
    sql(store, cli("audit", "queue", store, "--no-evidence", "--reopen-sql").stdout)
    assert audit(store)["open"] == 5


def test_a_spreadsheet_export_with_notes_and_european_dates(tmp_path):
    table = (
        "\ufeffQuestions\r\n\r\nID;Topic;Status;Date Created;Date Closed;Notes\r\n"
        f"1;{KILN};Done;01.03.2026 09:00;20.03.2026 10:00:00;From the morning chat with Ana\r\n"
        f"2;{GLAZE};DONE;02.03.2026 09:00;20.03.2026 10:00:00;Raised while ordering supplies\r\n"
        f"3;{LIGHTS};done;03.03.2026 09:00;20.03.2026 10:00:00;\r\n"
        f"4;{CLAY};Open;04.03.2026 09:00;;Asked during the weekly review\r\n"
        f"5;{CLAY.lower()};Done;05.03.2026 09:00;25.03.2026 11:00;\r\n"
    )
    write(tmp_path, {"export.csv": table, "notes/week.txt": "Row 5: about a fifth of the clay, by weight.\n"})
    result = audit(tmp_path / "export.csv", "--evidence", tmp_path / "notes")
    assert verdicts(result) == {1: "unsupported", 2: "unsupported", 3: "unsupported", 5: "supported"}
    assert kinds(result) == {"oldest-first burst": [1, 2, 3], "bulk": [1, 2, 3]}
    assert (result["oldest_open"], result["duplicates"]) == ("2026-03-04", [[4, 5]])


def test_json_lines_with_uuids_zones_and_nested_findings(tmp_path):
    rows = [
        {"uuid": "7f3a-01", "prompt": KILN, "stage": "Completed", "ts": "2026-03-01T09:00:00Z"},
        {"uuid": "7f3a-02", "prompt": GLAZE, "stage": "completed", "result": {"status": "ok", "rows": 1}},
        {
            "uuid": "7f3a-03",
            "prompt": LIGHTS,
            "stage": "completed",
            "result": {"text": "Only on one circuit."},
        },
        {"uuid": "7f3a-04", "prompt": CLAY, "stage": "queued", "ts": "2026-03-04T23:30:00-05:00"},
    ]
    found = json.dumps({"question": KILN, "findings": ["The lid leaks."]})
    write(
        tmp_path, {"queue.jsonl": "\n\n".join(map(json.dumps, rows)), "out.jsonl": f'{{"id": 2}}\n{found}\n'}
    )
    result = audit(tmp_path / "queue.jsonl", "--evidence", tmp_path)
    assert verdicts(result) == {"7f3a-01": "supported", "7f3a-02": "unsupported", "7f3a-03": "supported"}
    assert result["oldest_open"] == "2026-03-05"
    assert result["closures"][0]["evidence"] == [f"{tmp_path}/out.jsonl:2"]


def test_the_reopening_sql_is_printed_and_not_applied_and_the_gate_follows(tmp_path):
    store, options = sample(tmp_path), ("--evidence", example_file("queue/state"), "--fail-on", "unsupported")
    before = contents(tmp_path)
    script = cli("audit", "queue", store, *options, "--reopen-sql", code=1).stdout
    assert contents(tmp_path) == before
    sql(store, script)
    assert select(store, "SELECT id FROM curiosity WHERE status <> 'open' OR explored_at NOTNULL") == [(1,)]
    assert audit(store, *options)["statement"].endswith("holds for 1 of 1")
