import pytest

from tests.support import sample_file
from tests.support.experiments import TERMS, choosy_card, command, prereg, refusal, write_plan

pytestmark = pytest.mark.usefixtures("project")


def test_it_would_have_warned_of_the_studys_retest():
    found = prereg("power", sample_file("examples/study.plan.yaml"), "--score", "20/24")
    assert (found["headroom"], found["activation"], found["greatest"]["episodes"]) == (4, None, 12)
    assert 0.2 < found["false_keep"] < 0.35 and found["power"] < 0.6
    assert "Expect no sound answer" in found["warnings"][-1]
    assert "useless change" in found["warnings"][-2]


def test_the_example_plan_has_its_power_and_no_warning():
    stated = ("--seconds-per-episode", 100, "--dollars-per-episode", 0.02, "--jobs", 6)
    found = prereg("power", sample_file("examples/card.plan.yaml"), *stated)
    assert found["false_keep"] < 0.057 and found["power"] > 0.785 and not found["warnings"]
    assert found["greatest"] == {"episodes": 432, "minutes": 120, "dollars": 8.64}
    assert 190 < found["expected"]["cost"]["episodes"] < 220


def test_a_budget_gives_the_smallest_gain_that_it_can_show():
    flags = ("--minutes", 75, "--seconds-per-episode", 100, "--jobs", 6, "--dollars-per-episode", 0.02)
    by_time, by_money = (
        prereg("power", write_plan(), *flags, *more)["budget"] for more in ((), ("--dollars", 1))
    )
    assert (by_time["pairs"], by_money["pairs"]) == (135, 25)
    # 2.49 standard errors: 2.49 * 1.6 * 6 / sqrt(pairs) points of 24.
    assert by_time["smallest_gain"] == pytest.approx(2.1, abs=0.15)
    assert by_money["smallest_gain"] == pytest.approx(4.9, abs=0.3)


def test_a_budget_without_a_rate_says_what_is_missing():
    assert "--seconds-per-episode" in refusal("power", write_plan(), "--minutes", 75)
    flags = ("--minutes", 75, "--dollars", 1, "--seconds-per-episode", 100, "--jobs", 6)
    budget = prereg("power", write_plan(), *flags)["budget"]
    assert budget["pairs"] == 135 and "--dollars-per-episode" in budget["left_out"]


def test_a_run_of_the_same_seat_gives_the_headroom_and_the_cases_give_the_activation():
    choosy_card()
    command("run", "--seat", TERMS["seat"], "--out", "runs/before")
    found = prereg("power", write_plan())
    assert (found["headroom"], found["activation"]) == (6, 0.5)
    assert "runs/before" in found["sources"]["headroom"]
    assert "fires on 50%" in found["warnings"][0]


def test_a_seat_at_the_ceiling_has_no_power():
    found = prereg("power", write_plan(), "--score", "24/24")
    assert (found["power"], "exceeds the headroom" in found["warnings"][0]) == (0, True)
