from tests.support.cases import cli_json
from tests.support.seats import CASE, SEED, answer


def test_an_outside_seat_plays(extended):
    (episode,) = cli_json("run", CASE, "--seat", "reader:notes/locker.txt", "--seed", SEED)["episodes"]
    assert answer() in episode["reply"]
