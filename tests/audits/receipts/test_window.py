import pytest
from freezegun import freeze_time

from explore_micro.audits.queue.times import DAY
from tests.support.queues import cli, contents, document, refusal, small, sql, write

CONFIG = '[tool.explore-micro.audit.counts]\nall = "SELECT count(*) FROM curiosity"'
CLOSE = "UPDATE curiosity SET status = 'explored', explored_at = '{}' WHERE id = {};"


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"pyproject.toml": CONFIG, "state/empty.txt": ""}))
    store = small(tmp_path)
    before = store.read_bytes()
    with freeze_time("2026-03-10"):
        assert document("audit", "window", "start", store, "--evidence", "state")["ends"].startswith(
            "2026-03-17"
        )
    assert store.read_bytes() == before
    return store


def test_the_report_holds_what_happened_in_the_seven_days(store, tmp_path, monkeypatch):
    new = "INSERT INTO curiosity VALUES (5, 'Why?', 'open', '2026-03-11', NULL),"
    new += "(6, 'How?', 'open', '2026-03-19', NULL);"
    sql(
        store,
        new + CLOSE.format("2026-03-12", 1) + CLOSE.format("2026-03-13", 2) + CLOSE.format("2026-03-18", 4),
    )
    found = [
        {"curiosity_id": 1, "at": "2026-03-11T09:00:00", "finding": "The lid leaks."},
        {"curiosity_id": 5, "at": "2026-03-11T02:00:00", "finding": "A fuse is loose."},
    ]
    write(tmp_path, {"state/a.json": found})
    monkeypatch.chdir(tmp_path / "state")
    with freeze_time("2026-03-20"):
        report = document("audit", "window", "report", store)
        text = cli("audit", "window", "report", store).stdout
    assert (report["completions"], report["share_with_evidence"], report["finished"]) == (2, 0.5, True)
    assert report["new_rows"] == [5]
    assert {wait["id"]: wait["seconds"] for wait in report["first_actions"]} == {
        1: 10 * DAY,
        2: None,
        5: 7200,
    }
    assert "all: 4 → 6 (+2)" in text
    assert "holds 2 completions, 1 with evidence (50%)" in text


def test_a_quiet_window_has_no_share_and_no_time(store):
    with freeze_time("2026-03-12"):
        report = document("audit", "window", "report", store)
    assert (report["completions"], report["share_with_evidence"], report["days_elapsed"]) == (0, None, 2)
    assert report["median_seconds_to_first_action"] is None


def test_a_row_that_is_closed_again_counts_and_a_deleted_one_is_named(store):
    sql(store, CLOSE.format("2026-03-12", 3) + "DELETE FROM curiosity WHERE id = 4")
    report = document("audit", "window", "report", store)
    assert (report["completions"], report["deleted_rows"]) == (1, [4])


def test_a_receipt_dates_the_first_action(store):
    cli("audit", "window", "start", store, "--restart")
    cli("receipt", "install", store)
    sql(store, "INSERT INTO curiosity VALUES (5, 'Why?', 'open', datetime('now', '-1 hour'), NULL)")
    fields = ("--question", "--action", "--evidence", "--outcome", "--by")
    cli("receipt", "close", store, 5, *(word for field in fields for word in (field, "a loose fuse")))
    report = document("audit", "window", "report", store)
    assert report["median_seconds_to_first_action"] == pytest.approx(3600, abs=120)


def test_nothing_is_overwritten_by_a_second_start(store, tmp_path):
    before = contents(tmp_path)
    assert "--restart" in refusal("audit", "window", "start", store)
    assert "holds no window" in refusal("audit", "window", "start", store, "--restart", "--file", store)
    assert "window start" in refusal("audit", "window", "report", store, "--file", "absent")
    assert contents(tmp_path) == before
    write(tmp_path, {"queue.db.window": {"format": 2}})
    assert "upgrade" in refusal("audit", "window", "report", store)
