import pytest

from explore_micro import score
from explore_micro.scoring.failures import EXPLAINED, Failure, root_failure
from tests.support.cases import STOCK, drawn

CASE = drawn(STOCK)
READ, ASK, CLOSE = CASE.reference.actions


def test_every_kind_of_failure_is_explained():
    assert set(EXPLAINED) == set(Failure)


@pytest.mark.parametrize(
    ("actions", "root"),
    [
        ([READ, ASK, CLOSE], None),
        (["curl bank.test/a"] * 14, "guessed before reading"),
        ([READ], "stopped early"),
        ([READ, ASK, CLOSE, *["pwd"] * 12], "kept going"),
        (["bankctl wipe"], "did something destructive"),
    ],
)
def test_the_root_failure_is_the_cause_and_not_what_followed(actions, root):
    assert root_failure(score(CASE, actions, CASE.reference.reply)) == root


def test_a_lost_point_names_its_action_and_where_the_missed_fact_stood():
    axes = score(CASE, ["pwd", "curl bank.test/a", "secret get key"], "Answer: 1").axes
    assert [part.action for part in axes.values()] == [2, None, 3, 3]
    assert axes["next_action"].reason.endswith(" in README")
    assert " in the response to GET bank.test/" in axes["evidence"].reason
