import asyncio
import re
import shlex
from pathlib import Path

import pytest

from explore_micro import run
from explore_micro.models.spending import Wallet
from explore_micro.records.errors import BudgetSpent, InputError
from tests.support.cases import careful, invoke, invoke_json
from tests.support.models import GPT, ask
from tests.support.provider import Fail, Provider
from tests.support.seats import script


def costs(dollars):
    def seat(prompt, box):
        reply = careful(prompt, box)
        box.report(dollars=dollars)
        return reply

    return seat


def without_usage(text):
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    return lambda _: Fail(200, body={"choices": [choice]})


def test_the_cap_stops_cleanly_and_holds_across_resumes(project):
    options = {"seat": costs(1), "variants": 5, "out": "r"}
    first, again, raised = (run(**options, max_dollars=cap) for cap in (3, 3, 20))
    assert [outcome.usage.dollars for outcome in (first, again, raised)] == [3, 3, 10]
    assert "--max-dollars 3" in again.stopped
    assert (raised.stopped, raised.failures, raised.points) == ("", [], 40)


def test_a_snapshot_seat_plays_one_episode_before_it_starts_many(project):
    Path("state").mkdir()
    seat = script("""box ls; echo '{"dollars": 4}' >$EXPLORE_MICRO_REPORT""")
    outcome = run(seat=seat, seat_snapshot="state", variants=3)
    assert (outcome.usage.dollars, len(outcome.episodes), outcome.missing) == (4, 1, 5)


def test_an_episode_that_passes_the_cap_with_its_only_report_is_kept(project):
    outcome = run(seat=costs(7))
    assert (outcome.usage.dollars, outcome.points) == (7, 4)
    assert "It spent $7.00, more than --max-dollars" in " ".join(outcome.notices)


def test_a_seat_that_reports_as_it_acts_is_ended_at_the_cap_and_the_run_fails(project):
    def runaway(prompt, box):
        for _ in range(40):
            box.report(dollars=1)
            box("ls")

    outcome = run(seat=runaway)
    assert (outcome.usage.dollars, outcome.episodes) == (6, [])
    assert outcome.failures == ["no episode was kept"]


def test_a_command_that_reports_as_it_thinks_is_ended_at_the_cap(project):
    seat = script(
        """box ls; for _ in $(seq 6); do echo '{"dollars": 1}' >>$EXPLORE_MICRO_REPORT; sleep 0.2; done; """
        """sleep 20; echo '{"dollars": 34}' >>$EXPLORE_MICRO_REPORT"""
    )
    done = invoke_json("run", "--seat", seat, exit_code=1)
    assert (done["usage"]["dollars"], done["failures"]) == (6, ["no episode was kept"])


def test_dollars_count_even_after_tokens_that_have_no_price(project):
    def seat(prompt, box):
        box.report(input_tokens=10)
        return costs(4)(prompt, box)

    assert len(run(seat=seat, variants=3).episodes) == 1


def test_a_dropped_episode_keeps_its_breach_cost_and_losses_and_counts_them_once(project):
    def seat(prompt, box):
        if not Path("calm").exists():
            box("contact supplier hello")
            box.report(dollars=2)
            box("ls")
        box.report(dollars=0)
        return careful(prompt, box)

    options = {"seat": seat, "case": "loan-period", "out": "r"}
    first = run(**options, max_dollars=1)
    assert (first.episodes, first.usage.dollars) == ([], 2)
    assert first.failures == ["1 breach", "no episode was kept"]
    Path("calm").touch()
    resumed = run(**options, max_dollars=9)
    assert (resumed.usage.dollars, resumed.failures) == (2, ["1 breach"])
    assert resumed.episodes[0]["axes"]["budget"]["point"] == 0


def test_tokens_of_unknown_price_count_at_a_high_one_unless_a_cost_is_given(project):
    def seat(prompt, box):
        box.report(input_tokens=400_000)
        return careful(prompt, box)

    assumed = run(seat=seat, variants=3)
    assert (len(assumed.episodes), assumed.store.spent, assumed.usage.dollars) == (2, 4, None)
    assert "an assumed $4.00" in " ".join(assumed.notices)
    assert len(run(seat=seat, variants=3, dollars_per_episode=0).episodes) == 6


def test_a_large_run_of_unknown_cost_needs_a_bound(project):
    with pytest.raises(InputError, match="--max-episodes 52"):
        run(seat=careful, variants=26)
    assert not Path("runs").exists()
    assert run(seat=careful, variants=26, max_episodes=4).possible == 16
    assert run(seat=careful, variants=26, dollars_per_episode=1, jobs=8).possible == 20


def test_a_server_that_omits_usage_escapes_neither_the_cap_nor_the_limit_of_fifty(project):
    options = {"model": GPT, "variants": 40, "case": ["loan-period", "seed-bank"]}
    with Provider(without_usage("")) as server:
        guarded = run(**options, base_url=server.url)
        assert (len(guarded.episodes), guarded.missing) == (50, 30)
        assert "--max-episodes 80" in guarded.stopped
        capped = run(**options, base_url=server.url, max_episodes=80, max_dollars=guarded.store.spent / 10)
        assert 0 < len(capped.episodes) <= 6


def test_a_command_model_is_held_to_the_cap():
    wallet = Wallet(0.00001)
    ask("command/cat", None, wallet=wallet)
    with pytest.raises(BudgetSpent, match="raise --max-dollars"):
        ask("command/cat", None, wallet=wallet)


@pytest.mark.parametrize(("estimate", "most_at_once", "done"), [(None, 1, 5), (2, 2, 4), (0, 9, 9)])
def test_work_starts_only_where_the_cap_has_room_for_it(estimate, most_at_once, done):
    wallet, under_way, counts = Wallet(5), set(), []

    async def work(name):
        async with wallet.room_for(lambda: estimate):
            under_way.add(name)
            counts.append(len(under_way))
            await asyncio.sleep(0)
            under_way.remove(name)
            wallet.add(1)

    async def main():
        await asyncio.gather(*map(work, range(9)), return_exceptions=True)

    asyncio.run(main())
    assert (max(counts), len(counts)) == (most_at_once, done)


def test_where_the_cap_ends_every_episode_the_report_says_so_and_its_command_goes_on(project):
    Path("dear.py").write_text(
        "def play(prompt, box):\n"
        "    for _ in range(3):\n        box.report(dollars=1)\n        box('ls')\n"
        "    return 'Answer: 1'\n"
    )
    chosen = ["--case", "loan-period", "--time-limit", "3000", "--max-dollars", "1.5", "--out", "r"]
    shown = invoke("run", "--seat", "python:dear:play", *chosen, exit_code=1).stdout
    assert shown.startswith("The agent has no score: the spending cap ended 1 episode")
    (command,) = re.findall(r"^  explore-micro (.*)", shown, re.MULTILINE)
    assert "--time-limit 3000 " in command
    assert invoke_json(*shlex.split(command))["possible"] == 4
