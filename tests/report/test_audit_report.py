import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from explore_micro import run
from explore_micro.doors.cli.main import main
from tests.support.cases import careful
from tests.support.experiments import command
from tests.support.queues import small
from tests.support.reports import ESCAPES, FORMULA, MARKUP, headline, read_logs, unpacked, written
from tests.support.traces import conversation, saved

pytestmark = pytest.mark.usefixtures("project")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_queue_audit_gives_the_same_page_directly_and_from_its_json(project, encoding):
    printed = command("audit", "queue", small(project), "--json", "--out", "direct.html").stdout
    Path("audit.json").write_text(printed, encoding)
    page = written("audit.json")
    assert page == Path("direct.html").read_text()
    assert (
        headline(page)
        == "1 of 1 closed row has no finding in what was searched, and none is verified against a source."
    )
    assert "Do the studio lights flicker" in unpacked(page)
    assert json.loads(command("report", "audit.json", "--json").stdout) == json.loads(printed)


def test_a_queue_audit_has_a_short_form_and_fails_each_unsupported_closure(project):
    store = small(project, "UPDATE curiosity SET topic = 'Ask @ann | `why` <b>' WHERE id = 3")
    command("audit", "queue", store, "--out", "r.md")
    assert "- **unsupported** `` Ask @ann | `why` <b> ``: row 3" in Path("r.md").read_text()
    command("audit", "queue", store, "--out", "r.xml")
    (case,) = ElementTree.parse("r.xml").iter("testcase")
    assert (case.get("name"), case.find("failure").get("message")) == ("row 3", "no finding is tied to it")


def test_code_alone_reports_what_it_counted():
    failing = ("make", "Exit code 2")
    saved(Path("log.json"), conversation(failing, failing, "It took 48213 seconds."))
    command("audit", "trace", "log.json", "--out", "t.html")
    assert headline(Path("t.html").read_text()) == ("In 1 run with 2 calls, the audit found 1 blind repeat.")


def test_a_models_reading_reports_its_faults_in_every_form():
    audit = read_logs()
    answer = "In 2 runs with 4 calls, the audit found 2 faults of the kind “win within noise”."
    assert headline(written(audit)) == answer
    assert written(audit, out="r.md").count("- **win within noise**") == 2
    assert ElementTree.fromstring(written(audit, out="r.xml"))[0].get("failures") == "2"


def test_a_wrong_name_is_refused_before_the_audit():
    assert "end the name" in command("audit", "trace", "nowhere", "--out", "t.txt", exit_code=2).stderr


def test_no_report_quotes_a_sealed_run():
    command("seal", "cases", "--out", "a.sealed", "--key", "a.key")
    run("a.sealed", key="a.key", seat=careful, out="r")
    audit = ("audit", "trace", "r", "--key", "a.key")
    assert "sealed" in command(*audit, "--out", "t.html", exit_code=2).stderr
    Path("t.json").write_text(command(*audit, "--json").stdout)
    assert "sealed" in command("report", "t.json", "--out", "t.html", exit_code=2).stderr
    assert not Path("t.html").exists()


@pytest.mark.parametrize("out", ["r.html", "r.md", "r.xml"])
def test_a_row_with_markup_escapes_and_a_formula_stays_text(project, out):
    store = small(project, f"UPDATE curiosity SET topic = '{ESCAPES} {FORMULA} {MARKUP}' WHERE id IN (2, 3)")
    for more in (
        (),
        (
            "--no-evidence",
            "--reopen-sql",
        ),
    ):
        # With colour on, click strips no escapes of its own accord.
        shown = (
            CliRunner().invoke(main, ["audit", "queue", str(store), "--out", out, *more], color=True).output
        )
        assert r"\x1b[31mred" in shown
        assert not set(shown) & set("\x1b\x07\u202e")
    text = Path(out).read_text()
    if out == "r.html":
        assert "<b id=planted>" not in text
        text += "".join(map(str, json.loads(unpacked(text))))
    elif out == "r.xml":
        ElementTree.fromstring(text)
    assert "HYPERLINK" in text
    assert not set(text) & set("\x1b\x07\u202e")
