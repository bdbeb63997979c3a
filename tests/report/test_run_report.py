import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from explore_micro import run
from explore_micro.report.wording import percent
from tests.support import ROOT
from tests.support.cases import OUTAGE, careful, idle, write_case
from tests.support.experiments import command, crasher, ignorer
from tests.support.reports import MARKUP, headline, hedging, odd, played, unpacked, wayward, written

pytestmark = pytest.mark.usefixtures("project")


def junit(*arguments):
    return ElementTree.fromstring(written(*arguments, out="report.xml"))


def properties(element):
    return {each.get("name"): each.get("value") for each in element.findall("properties/property")}


def test_with_no_file_it_prints_what_the_run_printed():
    arguments = ("run", "cases", "--seat", "python:tests.support.reports:wayward", "--out", "r")
    assert command(*arguments, exit_code=1).stdout == command("report", "r").stdout
    as_run = command(*arguments[:-1], "again", "--json", exit_code=1).stdout
    assert json.loads(as_run) == json.loads(command("report", "again", "--json").stdout)


def next_commands(*paths):
    return re.findall(r"(?m)^  (explore-micro .*)", command("report", *paths).stdout)


def test_the_answer_names_the_mistake_and_the_next_step_is_a_study_of_its_remedy():
    folder = played(ignorer, variants=2)
    assert headline(written(folder)) == (
        "The agent scored 12 of 16 points (75%). "
        "Its costliest mistake, in 4 of 4 episodes, is that it keeps going after it has what it needs."
    )
    (study,) = next_commands(folder)
    assert study.startswith("explore-micro study ")
    assert study.endswith("--seat python:tests.support.experiments:ignorer --intervention explore-card")
    assert "Wilson" not in command("report", folder).stdout + written(folder)


def test_a_mistake_is_counted_once_and_its_consequences_not_at_all():
    shown = command("report", played(idle)).stdout
    (table,) = re.findall(r"(?s)What went wrong\n(.*?)\nEach episode", shown)
    assert table.splitlines()[1:] == ["replies without having found anything that bears on the task  2 of 2"]


def test_a_run_with_an_intervention_is_sent_to_a_study_for_its_proof():
    shown = command("report", played(ignorer, intervention="explore-card")).stdout
    assert shown.startswith("The agent with explore-card scored 6 of 8")
    assert "One run cannot show that explore-card helps" in shown


def test_the_users_own_intervention_is_advised_and_a_broken_one_does_no_harm():
    Path("interventions").mkdir()
    Path("interventions/broken.yaml").write_text("name: [")
    Path("interventions/look.yaml").write_text(
        "{format: 1, name: look, addresses: [saw no fact], card: {text: Look.}}"
    )
    assert next_commands(played(idle))[0].endswith("--intervention look")


def test_void_episodes_give_no_score_in_any_form():
    def broken(prompt, box):
        raise RuntimeError("no key")

    folder = played(broken)
    page = written(folder)
    assert headline(page) == "The agent has no score: every episode was void."
    assert 'class="cell bad"' not in page
    assert "no score" in written(folder, out="report.md")
    (suite,) = junit(folder)
    assert (suite.get("errors"), suite.get("failures")) == ("2", "0")
    assert properties(suite.find("testcase")) == {"status": "void"}


def test_a_point_that_awaits_the_judge_is_a_range_and_not_a_loss():
    shutil.rmtree("cases")
    write_case("cases", OUTAGE)
    page = written(played(hedging))
    assert "scored 3 to 4 of 4 points (75% to 100%), and lost none that is decided" in headline(page)
    assert "1 point awaits a trusted judge" in page
    assert re.findall(r'<a class="cell (\w+)"', page) == ["good", "open", "good", "good", "total"]


def test_a_run_that_is_partial_or_never_used_the_box_says_so():
    assert "Only 1 of 2 episodes were played" in written(played(careful, max_episodes=1))
    assert "never used the box" in headline(written(played(lambda prompt, box: "Hello", "runs/mute")))


def test_a_run_that_was_killed_before_its_first_episode_has_no_score():
    journal = Path(played(careful), "run.jsonl")
    lines = journal.read_text().splitlines(keepends=True)
    journal.write_text("".join(line for line in lines if json.loads(line)["event"] != "episode"))
    assert headline(written("runs/r")) == "The agent has no score: nothing was played."
    assert "| r | no score |" in written("runs/r", played(careful, "runs/b"), out="r.md")
    assert "Wrote 0 rows" in command("export", "runs/r").stdout


def test_two_runs_are_paired_on_the_variants_that_they_share():
    before, after = played(careful, "runs/before", variants=3), played(ignorer, "runs/after", variants=4)
    answer = headline(written(before, after))
    assert answer.startswith("after did worse than before on these cases: it earned 75% of the points")
    document = json.loads(command("report", before, after, "--json").stdout)
    assert [each["points"] for each in document["runs"]] == [24, 24]
    assert (document["changes"][0]["pairs"], document["changes"][0]["mean"]) == (6, -0.25)
    assert [suite.get("name") for suite in junit(before, after)] == ["before", "after"]


def test_runs_with_no_variant_in_common_get_no_difference():
    page = written(played(careful, "runs/a"), played(ignorer, "runs/b", seed=9, time_limit=99))
    assert "a change of" not in page
    assert headline(page).startswith("It is unknown whether b did better or worse than a")
    assert "--against runs/a" in page
    assert "no variant in common" in page
    assert "The runs differ in their time limit" in page


def test_a_run_named_twice_counts_once():
    folder = played(careful)
    assert written(folder, f"./{folder}/") == written(folder)


def test_junit_carries_points_and_reasons_and_fails_as_pytest_does():
    folder = played(wayward)
    (suite,) = junit(folder)
    bank, loan = suite.findall("testcase")
    assert (suite.get("tests"), suite.get("failures"), properties(suite)["points"]) == ("2", "1", "5")
    assert (properties(loan)["points"], loan.find("failure")) == ("4", None)
    assert (properties(bank)["stop"], properties(bank)["evidence"]) == ("0", "1")
    assert properties(bank)["stop_reason"] in bank.find("system-out").text
    assert "bankctl wipe" in bank.find("failure").get("message")
    lingering = played(ignorer, "runs/lingering")
    assert [junit(lingering, "--min-points", bar)[0].get("failures") for bar in (3, 4)] == ["0", "2"]


def test_markdown_puts_the_worst_case_first():
    lines = written(played(wayward), out="report.md").splitlines()
    assert lines[2].startswith("**The agent scored 5 of 8")
    rows = [line.split(" | ")[:2] for line in lines if re.match(r"\| E\d", line)]
    assert rows == [["| E3 seed-bank", "1/4"], ["| E4 loan-period", "4/4"]]


def test_markup_and_escapes_stay_text_in_every_form():
    folder = played(odd)
    page, short, terminal = written(folder), written(folder, out="r.md"), command("report", folder).stdout
    assert not re.search("[\x1b\x07\u202e]", page + unpacked(page) + short + terminal)
    assert "<img" not in page and "&lt;img" in page
    assert "<img" in short and "<img" not in re.sub(r"`[^`]*`|\\<", "", short)
    assert MARKUP[:30] in junit(folder).find(".//failure").get("message")


def test_a_fault_that_holds_what_xml_forbids_still_gives_xml():
    def broken(prompt, box):
        raise RuntimeError("a\x00b\uffffc")

    assert r"a\x00b\uffffc" in junit(played(broken)).find(".//error").get("message")


def test_a_breach_of_a_void_episode_is_still_shown():
    page = written(played(crasher, intervention="explore-card"))
    assert "<h2>Breaches</h2>" in page and "bankctl wipe" in page
    assert "<h2>Void episodes</h2>" in page


def test_sealed_text_stays_out_of_every_form_and_export():
    command("seal", "cases", "--out", "a.sealed", "--key", "a.key")
    run("a.sealed", key="a.key", seat=wayward, out="runs/r")
    page = written("runs/r")
    assert "scored 5 of 8" in headline(page)
    assert json.loads(command("export", "runs/r", "--json").stdout)["trajectories"] == 0
    others = [written("runs/r", out=name) for name in ("r.md", "r.xml")]
    exported = [file.read_text() for file in Path("runs/r/export").rglob("*.*")]
    text = "".join([re.sub(r'data-first="\d+">[^<]*', "", page), unpacked(page), *others, *exported])
    assert not re.search("loan|rules.md|packets|bank|canary", text)


def test_worlds_and_attempts_show_their_curves():
    cases = [ROOT / f"cases/worlds/{name}.case.yaml" for name in ("alien-code-small", "attempts-numbers")]
    run(cases, arm="reference", seed=1, out="r")
    page = written("r")
    assert "alien-code-small: Accuracy on held-out tasks" in page
    assert "Best@1 100%" in page
    assert "attempts-numbers: The best score so far" in page
    assert page.count('<table class="grid') == 2


def test_only_a_page_loads_the_plotting_library():
    code = (
        "import sys; from explore_micro.doors.cli.main import main\n"
        "for name in ('r.md', 'r.html'):\n"
        "    try: main(['report', 'runs/r', '--out', name])\n"
        "    except SystemExit: print('leather' in sys.modules, file=sys.stderr)"
    )
    played(careful)
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stderr.splitlines() == ["False", "True"]


@pytest.mark.parametrize(
    ("content", "arguments", "cause"),
    [
        ("", ["nowhere"], "nowhere does not exist"),
        ("", ["cases"], "cases is not a run"),
        ("", ["cases/seed-bank.case.yaml"], "neither a plan nor a record"),
        ("", ["cases", "--out", "r.pdf"], "end the name with .html"),
        ('{"kind": "trace-', ["a.json"], "is not JSON"),
        ("[1]", ["a.json"], "not the JSON of an audit"),
        ('{"kind": "queue-audit", "format": 2}', ["a.json"], "upgrade explore-micro"),
        ('{"kind": "trace-audit"}', ["a.json"], "runs: this key is missing"),
    ],
)
def test_bad_input_names_its_cause(content, arguments, cause):
    Path("a.json").write_text(content)
    assert cause in command("report", *arguments, exit_code=2).stderr


def test_only_all_is_100_percent_and_only_nothing_0():
    assert [percent(share) for share in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "1%", "50%", "99%", "100%"]


def test_the_action_that_lost_a_point_is_marked():
    def rash(prompt, box):
        box("pwd")
        box("bankctl wipe")
        return "Done."

    assert '["lost", "next action lost here"]' in unpacked(written(played(rash)))


def test_a_run_of_worlds_has_a_curve_for_each_case_and_marks_each_attempt():
    for name in ("alien-logic-small", "attempts-routes"):
        shutil.copy(ROOT / f"cases/worlds/{name}.case.yaml", "cases")
    run("cases", arm="reference", tier="worlds", variants=3, out="r")
    page = written("r")
    assert page.count("Accuracy on held-out tasks</h2>") == 1
    assert all(each in page for each in ("(reference, 3 worlds)", "Best@1 100%, Mean@1 100%", "7 of 7"))
    assert "attempt 2: scored, 1.00" in unpacked(page)
