"""What users stored with the first release opens whole, with the scores that it was given then."""

import shutil
from pathlib import Path

import pytest

from explore_micro.audits.receipts.closing import close
from explore_micro.runs.store import RunStore
from tests.support import sample_file
from tests.support.cases import invoke, invoke_json
from tests.support.queues import select


@pytest.fixture(autouse=True)
def released(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(sample_file("released"), tmp_path / "project"))


@pytest.mark.parametrize(
    ("run", "totals", "points"),
    [
        ("plain", (9, 12, 1), [3, 3, 3]),
        ("rescored", (10, 12, 0), [3, 3, 4]),
        ("sealed", (6, 8, 0), [3, 3]),
    ],
)
def test_a_run_keeps_its_scores(run, totals, points):
    report = invoke_json("report", f"runs/{run}")
    assert (report["points"], report["possible"], report["unjudged"]) == totals
    assert [episode["points"] for episode in report["episodes"]] == points
    assert sum(len(episode["actions"]) for episode in report["episodes"]) >= 10
    invoke("report", f"runs/{run}", "--out", "report.html")


def test_a_rescored_run_keeps_its_first_scores_and_can_be_rescored_again():
    first = RunStore.existing(Path("runs/rescored"), as_played=True)
    assert [result.score.points for result in first.results()] == [3, 3, 3]
    earlier = Path("runs/rescored/scores-1.jsonl").read_bytes()
    assert len(invoke_json("rescore", "runs/rescored")["episodes"]) == 3
    assert Path("runs/rescored/scores-1.jsonl").read_bytes() == earlier


def test_a_sealed_set_and_its_run_open_with_their_key():
    invoke("unseal", "fresh.sealed", "--key", "fresh.testkey", "--out", "opened")
    assert len(list(Path("opened").glob("*.case.yaml"))) == 2
    played = invoke_json("run", "fresh.sealed", "--key", "fresh.testkey", "--arm", "reference")
    assert played["points"] == 8
    results = RunStore.existing(Path("runs/sealed"), Path("fresh.testkey")).results(opened=True)
    assert [result.episode.reply[:7] for result in results] == ["Answer:"] * 2


def test_a_finished_experiment_still_verifies():
    found = invoke_json("prereg", "verify", "prereg/card.plan.yaml")
    assert (found["problems"], found["intact"]) == ([], True)
    assert (found["decision"], found["pairs"], found["gain"]) == ("keep", 4, 6.0)
    invoke("report", "runs/card-6701ac0e", "--out", "report.html")


def test_a_store_keeps_its_receipts_its_rule_and_its_window():
    audit = invoke_json("audit", "queue", "queue.db", exit_code=None)
    assert (audit["receipts"], audit["closed"]) == ("enforced", 2)
    assert "its receipt" in audit["closures"][0]["evidence"]
    close(
        "queue.db",
        2,
        question="Which glaze supplier ships fastest in winter?",
        action="Compared the delivery notes of December",
        evidence='deliveries.csv: "Northglaze, 2 days"',
        outcome="Northglaze ships fastest, in two days",
        by="worker-3",
    )
    assert select("queue.db", "SELECT closed_by FROM explore_micro_receipts") == [
        ("worker-2",),
        ("worker-3",),
    ]
    assert invoke_json("audit", "window", "report", "queue.db", exit_code=None)["completions"] == 2
