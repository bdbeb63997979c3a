from tests.support.cases import cli_json
from tests.support.seats import CASE


def test_an_outside_provider_plays_the_bare_arm_and_is_paid_for(extended):
    played = cli_json("run", CASE, "--arm", "bare", "--model", "fixed/No idea.", "--seed", "1", exit_code=1)
    assert (played["episodes"][0]["reply"], played["usage"]["dollars"]) == ("No idea.", 0.01)
