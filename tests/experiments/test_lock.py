import json
import shutil
from pathlib import Path

import pytest

from tests.support.cases import OUTAGE, write_case
from tests.support.experiments import PLAN, SHORT, TERMS, choosy_card, command, prereg, refusal, write_plan

pytestmark = pytest.mark.usefixtures("project")

LOCK = Path("prereg/trial.lock.json")


def own_card(text="Stop once you know."):
    Path("mine.yaml").write_text(f"format: 1\nname: mine\ncard: {{text: {text}}}\n")


def test_a_trigger_that_seldom_fires_is_refused_by_case():
    choosy_card()
    said = refusal("lock", write_plan())
    assert "fires on 50%" in said and "loan-period" in said
    assert not LOCK.exists()


def test_a_bar_above_the_headroom_of_an_earlier_run_is_refused():
    command("run", "--arm", "seat", "--seat", TERMS["seat"])
    bar = {"keep__gain": "7/24", "design__expected_gain": "8/24"}
    assert "headroom of 6.0" in refusal("lock", write_plan(**bar))
    assert prereg("lock", write_plan(**bar, seat="python:tests.support.cases:idle"))["headroom"] is None


def test_cases_that_need_a_judge_are_refused_without_one():
    write_case(Path("cases"), OUTAGE, task="Why did the cold room warm up? See the log.")
    assert "judge is needed for cold-room" in refusal("lock", write_plan())


def test_cases_that_the_intervention_was_run_on_must_be_declared_and_the_record_says_so():
    command("run", "--seat", TERMS["seat"], "--intervention", "explore-card", "--case", "seed-bank")
    assert "tuned on seed-bank" in refusal("lock", write_plan(**SHORT))
    prereg("lock", write_plan(**SHORT, tuned_on_these_cases=True))
    assert "was tuned on these cases" in Path(prereg("run", PLAN)["record"]).read_text().replace("\n ", "")


@pytest.mark.parametrize(
    ("change", "part"),
    [
        (lambda: PLAN.write_text(PLAN.read_text().replace("1/24", "1/48")), "plan"),
        (lambda: write_case(Path("cases"), expect__slack=5), "cases"),
        (lambda: own_card("Stop soon."), "intervention"),
        (lambda: Path("agent.sh").write_text("box ls\n"), "seat, snapshot or model"),
        (lambda: Path("state/memory").write_text("more"), "seat, snapshot or model"),
        (
            lambda: Path("pyproject.toml").write_text('[tool.explore-micro]\njudge = "command/cat"'),
            "judge; the judge's files",
        ),
        (
            lambda: Path("pyproject.toml").write_text("[tool.explore-micro]\ntime_limit = 5"),
            "option time_limit",
        ),
    ],
)
def test_nothing_is_played_after_a_change(change, part):
    own_card()
    Path("agent.sh").write_text("box pwd\n")
    Path("state").mkdir()
    prereg("lock", write_plan(intervention="mine.yaml", seat="sh agent.sh", seat_snapshot="state"))
    change()
    assert f"changed since the lock: {part}" in refusal("run", PLAN)
    assert not Path("runs").exists()


def test_comments_and_the_spending_cap_are_free():
    prereg("lock", write_plan(**SHORT, max_dollars=1))
    PLAN.write_text("# A remark.\n" + PLAN.read_text().replace("max_dollars: 1", "max_dollars: 9\njobs: 2"))
    assert prereg("run", PLAN)["decision"] == "keep"


@pytest.mark.parametrize(("edit", "words"), [({"seed": 2}, "was edited"), ({"format": 2}, "upgrade")])
def test_an_edited_lock_is_refused(edit, words):
    assert "is not locked" in refusal("run", write_plan())
    prereg("lock", PLAN)
    LOCK.write_text(json.dumps(json.loads(LOCK.read_text()) | edit))
    assert words in refusal("run", PLAN)


def test_a_plan_can_be_locked_again_only_until_it_begins():
    first = prereg("lock", write_plan(**SHORT))
    assert prereg("lock", PLAN) == first
    assert prereg("lock", write_plan(**SHORT, hypothesis="It may help."))["digest"] != first["digest"]
    prereg("run", PLAN, "--max-episodes", 2, exit_code=1)
    assert "has begun" in refusal("lock", write_plan(**SHORT))


def test_deleting_the_results_gives_no_second_try():
    prereg("lock", write_plan(**SHORT))
    done = prereg("run", PLAN)
    assert "is not run again" in refusal("run", PLAN)
    Path(done["record"]).unlink()
    shutil.rmtree(done["run"])
    assert "restore that run" in refusal("run", PLAN)
    LOCK.unlink()
    assert "has begun" in refusal("lock", PLAN)


def test_a_command_judge_is_locked_by_the_files_that_it_names():
    Path("judge.sh").write_text("echo no\n")
    prereg("lock", write_plan(judge="command/sh judge.sh"))
    Path("judge.sh").write_text("echo yes\n")
    assert "changed since the lock: the judge's files (judge.sh)" in refusal("run", PLAN)


def test_a_judge_s_effort_is_locked():
    judge = ("--judge-base-url", "http://localhost:1", "--judge")
    prereg("lock", write_plan(), *judge, "openai/gpt-6.2-sol@low")
    assert "changed since the lock: judge" in refusal("run", PLAN, *judge, "openai/gpt-6.2-sol@high")


def test_options_typed_at_the_lock_need_not_be_typed_again():
    typed = ("--seat", TERMS["seat"], "--time-limit", 100, "--family", "E3")
    prereg("lock", write_plan(**SHORT, seat=None), *typed)
    assert "option time_limit" in refusal("run", PLAN, "--time-limit", 5)
    assert prereg("run", PLAN)["decision"] == "keep"
    assert prereg("verify", PLAN)["intact"]


def test_a_typed_secret_stays_out_of_the_lock():
    Path("agent.sh").write_text("box pwd\n")
    prereg("lock", write_plan(), "--seat", "sh agent.sh --auth hunter22")
    assert "hunter22" not in LOCK.read_text()


@pytest.mark.parametrize(
    ("budget", "words"),
    [
        ({"max_episodes": 50}, "--max-episodes 50 allows 25 pairs, and the plan needs about 143"),
        ({"max_dollars": 1, "dollars_per_episode": 0.02}, "--max-dollars 1 allows 25 pairs"),
        ({"max_episodes": 8, "design__kind": "adaptive"}, "allows 4 pairs"),
        ({"max_episodes": 50, "keep": {"saves": "20%"}}, "needs about 39"),
    ],
)
def test_it_warns_when_the_budget_cannot_buy_a_verdict(budget, words):
    assert words in command("prereg", "lock", write_plan(**budget)).stdout
    assert prereg("lock", write_plan(max_episodes=432))["warnings"] == []


def test_the_agents_own_prompt_is_watched_and_named_when_it_changes():
    prompt = Path("prompt.md")
    prompt.write_text("Be careful.\n")
    Path("agent.sh").write_text("cat prompt.md >/dev/null; box pwd\n")
    write_plan(seat="sh agent.sh", design={"kind": "fixed", "alpha": None, "max_pairs": 2})
    assert "prompt.md" in command("prereg", "lock", PLAN).stdout
    prompt.write_text("Be bold.\n")
    assert "prompt.md" in refusal("run", PLAN)
    assert "prompt.md" in prereg("verify", PLAN, exit_code=1)["problems"][0]
    prompt.write_text("Be careful.\n")
    prereg("run", PLAN, exit_code=1)
    prompt.write_text("Be bold.\n")
    said = command("prereg", "verify", PLAN).stdout
    assert "the agent has changed since" in said and "`prompt.md` is not as it was locked" in said


def test_an_agent_that_is_edited_while_it_plays_pauses_the_experiment():
    Path("agent.sh").write_text("box pwd; echo '#' >>\"$1\"\n")
    write_plan(seat=f"sh agent.sh {Path('agent.sh').resolve()}", **SHORT)
    prereg("lock", PLAN)
    assert "changed while it played (`agent.sh`)" in prereg("run", PLAN, exit_code=1)["reason"]
