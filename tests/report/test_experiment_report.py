import json
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from explore_micro.report.reading import read_subject
from tests.support.cases import careful
from tests.support.experiments import command, write_plan
from tests.support.reports import experiment, headline, played, unpacked, written

pytestmark = pytest.mark.usefixtures("project")


def test_the_plan_the_record_and_the_folder_give_one_page():
    plan = experiment()
    page = written(plan)
    assert headline(page).startswith("Keep explore-card 1.1.0: the gain of +6.0 in 24")
    assert "gain, in points of 24: Overall 6.0; E3 6.0; E4 6.0" in page
    assert "The mean gain at each look" in page
    assert page == written("prereg/trial.record.yaml") == written("runs/trial")
    opening = Path("prereg/trial.record.md").read_text().split("\n\n")[1:3]
    assert opening == written(plan, out="r.md").split("\n\n")[1:3]
    assert json.loads(command("report", plan, "--json").stdout)["decision"] == "keep"


def test_two_like_pairs_give_a_family_a_wide_interval():
    intervals = read_subject([experiment()]).family_intervals()
    assert sorted(intervals) == ["E3", "E4"]
    assert all(low < 0 and high > 12 for low, high in intervals.values())


def test_a_verdict_other_than_keep_fails_in_junit():
    plan = experiment(seat="python:tests.support.experiments:ignorer", exit_code=1)
    assert headline(written(plan)).startswith("Reject explore-card 1.1.0: there is no gain at all")
    suites = ElementTree.fromstring(written(plan, out="r.xml"))
    assert [(suite.get("tests"), suite.get("failures")) for suite in suites] == [
        ("1", "1"),
        ("4", "0"),
        ("4", "0"),
    ]


def test_a_record_without_its_run_keeps_its_verdict_and_takes_no_other_runs_episodes():
    plan = experiment()
    shutil.rmtree("runs/trial")
    played(careful, "runs/trial")
    page = written(plan)
    assert headline(page).startswith("Keep")
    assert "has no episodes" in page and unpacked(page) == "[]"


def test_an_experiment_with_no_scored_pair_draws_no_effect():
    Path("cases/loan-period.case.yaml").unlink()
    plan = experiment(seat="python:tests.support.experiments:crasher", keep__breaches=99, exit_code=1)
    page = written(plan)
    assert "inconclusive" in headline(page)
    assert "<svg" not in page and "<h2>Void episodes</h2>" in page


def test_episodes_that_changed_after_the_verdict_are_flagged():
    plan = experiment()
    assert "changed after the verdict" not in written(plan)
    journal = Path("runs/trial/run.jsonl")
    journal.write_text(journal.read_text().replace('"point": 0', '"point": 1', 1))
    assert "changed after the verdict" in written(plan)


def test_an_unfinished_experiment_shows_no_score_by_any_way_in():
    plan = experiment(run_options=("--max-episodes", 6), exit_code=1)
    for path in (plan, "runs/trial", "runs/trial/run.jsonl"):
        page = written(path)
        assert headline(page).endswith("has no verdict yet: 6 episodes are stored.")
        forms = [
            page.partition("<body>")[2].partition('<script type="module">')[0],
            written(path, out="r.md"),
            written(path, out="r.xml"),
        ]
        forms += [command("report", path, *flag).stdout for flag in ((), ("--json",))]
        assert not re.search(r"\d/\d|\d%|points|loan-period|data-first", "".join(forms))
    for arguments in (("export", "runs/trial"), ("report", played(careful), "runs/trial")):
        assert "no verdict yet" in command(*arguments, exit_code=2).stderr


def test_a_plan_that_was_never_run_says_so():
    assert command("report", write_plan()).stdout.startswith("T-1 has no verdict yet: it has not begun.")
