import json
import re

import pytest

from tests.support.cases import careful, changed, idle, write_case
from tests.support.experiments import command, ignorer
from tests.support.reports import played

pytestmark = pytest.mark.usefixtures("project")


def change(*runs):
    (found,) = json.loads(command("report", *runs, "--json").stdout)["changes"]
    return found["answer"], found["better"], found["worse"], found["equal"]


@pytest.mark.parametrize(("variants", "down", "up"), [(3, "worse", "better"), (2, "unknown", "unknown")])
def test_the_answer_is_the_same_in_either_order(variants, down, up):
    good, bad = played(careful, "good", variants=variants), played(ignorer, "bad", variants=variants)
    assert change(good, bad) == (down, 0, 2 * variants, 0)
    assert change(bad, good) == (up, 2 * variants, 0, 0)


def test_it_uses_one_unit_and_explains_an_interval_that_holds_zero():
    opening = command("report", played(ignorer, "old", variants=3), played(careful, "new", variants=3)).stdout
    opening = opening.partition("\n\n")[0]
    assert opening.startswith(
        "`new` did better than `old` on these cases: it earned 100% of the points, against 75%."
    )
    assert "better in 6, worse in 0 and equal in 0" in opening
    assert "That range holds zero, because 2 cases can say little of others." in opening
    assert "24" not in opening


def test_a_gain_on_one_case_and_a_loss_on_another_is_neither():
    def only(word):
        return lambda prompt, box: (careful if word in prompt else idle)(prompt, box)

    first, second = played(only("row 3"), "a", variants=8), played(only("borrowed"), "b", variants=8)
    assert change(first, second) == change(second, first) == ("unknown", 8, 8, 0)
    assert "It is clearly worse on seed-bank." in command("report", first, second).stdout


def test_a_case_and_its_twin_pass_only_together():
    write_case(
        "cases", changed(id="loan-twin", twin_of="loan-period", task="For how long may a disc go out?")
    )

    def timid(prompt, box):
        return (idle if "disc" in prompt else careful)(prompt, box)

    for seat, passed in ((timid, "0 of 2"), (careful, "2 of 2")):
        shown = command("report", played(seat, seat.__name__, variants=2)).stdout
        assert re.search(f"loan-period and loan-twin +{passed}\n", shown)
