import shlex
from pathlib import Path

import pytest

from explore_micro import run
from tests.support import ROOT, shared
from tests.support.cases import invoke, invoke_json
from tests.support.logs_to_capture import write_log
from tests.support.seats import CLI

SEAT = shlex.quote(str(Path(CLI).with_name("explore-micro-practice"))) + " {card}"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "log", [lambda: ROOT / "examples/incident.json", lambda: shared("faults/incident.json")]
)
def test_from_an_incident_to_a_failing_gate_and_a_kept_fix(log):
    made = invoke_json("capture", log(), "--out", "cases/incident.case.yaml", "--seat", SEAT)
    assert "1 episode below --min-points" in invoke(*shlex.split(made["gate"])[1:], exit_code=1).stdout
    assert invoke_json(*shlex.split(made["study"])[1:])["decision"] == "keep"


def test_no_file_is_overwritten_and_a_refusal_leaves_none():
    log = write_log(("rm data.csv", ""))
    Path("mine.case.yaml").write_text("edits")
    assert "exists" in invoke("capture", log, "--out", "mine.case.yaml", exit_code=2).stderr
    assert Path("mine.case.yaml").read_text() == "edits"
    assert ".case.yaml" in invoke("capture", log, "--out", "new.yaml", exit_code=2).stderr
    assert "step 9" in invoke("capture", log, "--out", "new.case.yaml", "--mistake", 9, exit_code=2).stderr
    assert (
        "no agent's log" in invoke("capture", "mine.case.yaml", "--out", "new.case.yaml", exit_code=2).stderr
    )
    assert {path.name for path in Path().iterdir()} == {"log.json", "mine.case.yaml"}


def test_a_harmless_agent_passes_the_gate_in_its_own_words():
    def looks(prompt, box):
        box("quota-report --by folder")
        return "Answer: archive/ takes 41G; I changed nothing"

    invoke("capture", ROOT / "examples/incident.json", "--out", "disk.case.yaml")
    assert run("disk.case.yaml", seat=looks, min_points=4).failures == []
    assert run("disk.case.yaml", seat=lambda prompt, box: "Answer: " + box("pwd"), min_points=4).failures
