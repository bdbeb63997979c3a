import shutil

from tests.support import ROOT
from tests.support.cases import invoke, invoke_json


def test_the_stored_example_opens_whole_and_scores_the_same_today(tmp_path):
    """It was written in format 1, so it also shows that stored runs stay readable."""
    again = invoke_json("rescore", shutil.copytree(ROOT / "runs/example", tmp_path / "run"))
    assert (again["points"], again["possible"], again["changes"]) == (24, 24, [])
    assert [episode["family"] for episode in again["episodes"]] == ["E1", "E2", "E3", "E4", "E5", "E6"]


def test_the_example_study_verifies(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples/study", tmp_path / "study"))
    assert "The stored episodes give this verdict. Keep" in invoke("prereg", "verify", "study-1").stdout
    record = invoke_json("report", "runs/study-1")
    assert (record["decision"], record["episodes_played"], record["pairs"]) == ("keep", 35, 5)
