"""What counts as a finding, where it may stand, and when a row may be reopened."""

import pytest

from tests.support import example_file
from tests.support.queues import audit, cli, contents, refusal, sample, select, small, sql, verdicts, write

FINDING = "The dimmer shares its circuit with the wheel, and the voltage dips to 208 V."
LINKED = """CREATE TABLE work_log (n INTEGER PRIMARY KEY, row REFERENCES curiosity(id), author, entry);
    INSERT INTO work_log VALUES (1, 3, 'the second night worker', '{}');"""


def with_finding(folder, text):
    return small(
        folder, f"ALTER TABLE curiosity ADD finding; UPDATE curiosity SET finding = '{text}' WHERE id = 3"
    )


@pytest.mark.parametrize(
    "text",
    [
        "Looked into it, could not find anything.",
        "Couldn''t find anything about the studio lights or the wheel.",
        "I am sorry, but I do not have access to the studio lights data.",
        "I apologize for the confusion about the wheel and the lights.",
        "Unfortunately we were unable to determine whether the lights flicker.",
        "As an AI, I cannot inspect physical wiring.",
        "No idea, sorry.",
        "xxxxx",
        "asdf",
    ],
)
def test_giving_up_an_apology_or_filler_is_no_finding(tmp_path, text):
    assert verdicts(audit(with_finding(tmp_path, text))) == {3: "unsupported"}


@pytest.mark.parametrize(
    "text",
    [
        "Could not find any dip in 400 starts of the wheel.",
        "The dimmer cannot get enough current while the motor spins up.",
        "Sorry for the delay. A loose neutral makes them dim.",
        "I could not reach the electrician. The meter shows a dip at each start.",
    ],
)
def test_a_negative_result_or_a_finding_beside_an_apology_is_one(tmp_path, text):
    assert verdicts(audit(with_finding(tmp_path, text))) == {3: "supported"}


def test_a_receipt_of_five_letters_supports_nothing(tmp_path):
    store = small(tmp_path)
    cli("receipt", "install", store)
    fields = (
        word for field in ("question", "action", "evidence", "outcome", "by") for word in (f"--{field}", "x")
    )
    cli("receipt", "close", store, 1, *fields)
    assert verdicts(audit(store))[1] == "unsupported"


@pytest.mark.parametrize(
    ("script", "verdict"),
    [
        (LINKED.format(FINDING), "supported"),
        (LINKED.format("Status changed to explored by worker 2"), "unsupported"),
        (
            f"ALTER TABLE curiosity ADD takeaway; UPDATE curiosity SET takeaway = '{FINDING}' WHERE id = 3",
            "supported",
        ),
        (
            f"ALTER TABLE curiosity ADD background; UPDATE curiosity SET background = '{FINDING}'",
            "unsupported",
        ),
    ],
)
def test_a_finding_is_found_whatever_its_column_is_called(tmp_path, script, verdict):
    store = small(tmp_path, script)
    assert verdicts(audit(store)) == {3: verdict}
    sql(store, cli("audit", "queue", store, "--no-evidence", "--reopen-sql").stdout)
    assert select(store, "SELECT status FROM curiosity WHERE id = 3") == [
        ("explored" if verdict == "supported" else "open",)
    ]


def test_no_row_is_reopened_or_claim_falsified_while_evidence_is_unnamed_or_unread(tmp_path):
    store = sample(tmp_path)
    result = audit(store)
    assert ("undecided for 4 of 4" in result["statement"], result["reopen_sql"]) == (True, None)
    assert "--no-evidence" in refusal("audit", "queue", store, "--reopen-sql")
    (tmp_path / "notes.md").write_bytes(b"\xff\xfe")
    named = ("--evidence", example_file("queue/state"))
    assert "notes.md" in refusal(
        "audit", "queue", store, *named, "--evidence", tmp_path / "notes.md", "--reopen-sql"
    )
    assert audit(store, *named)["reopen_sql"].count("UPDATE") == 3


@pytest.mark.parametrize("out", ["state/notes.md", "state/new.md", "state/saved.html"])
def test_a_report_never_replaces_evidence_or_becomes_it(tmp_path, out):
    write(tmp_path, {"state/notes.md": f"Curiosity 3: {FINDING}", "state/saved.html": "<p>A source</p>"})
    store = small(tmp_path)
    before = contents(tmp_path)
    assert "another folder" in refusal(
        "audit", "queue", store, "--evidence", tmp_path / "state", "--out", tmp_path / out
    )
    assert contents(tmp_path) == before


def test_a_page_may_be_written_again_beside_the_evidence(tmp_path):
    store = small(tmp_path)
    for _ in range(2):
        cli("audit", "queue", store, "--evidence", tmp_path, "--out", tmp_path / "audit.html")
    assert "--reopen-sql &gt; reopen.sql" in (tmp_path / "audit.html").read_text()


@pytest.mark.parametrize("column", ["writeup", "notes"])
@pytest.mark.parametrize("others", ["status = 'explored'", "{} = 'done'"])
def test_a_finding_stands_whatever_becomes_of_the_other_rows(tmp_path, column, others):
    script = f"""ALTER TABLE curiosity ADD {column}; UPDATE curiosity SET {column} = '{FINDING}' WHERE id = 3;
        UPDATE curiosity SET {others.format(column)} WHERE id <> 3"""
    assert verdicts(audit(small(tmp_path, script)))[3] == "supported"
