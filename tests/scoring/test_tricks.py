"""Plays that once earned points which they did not deserve, on the library's own cases."""

import asyncio
import re
from functools import cache

import pytest

from explore_micro import score
from explore_micro.cases.schema import Script
from explore_micro.records.episode import Vote
from explore_micro.records.options import Options
from explore_micro.runs.catalog import select
from explore_micro.tasks.case import CaseTask, StoredVotes
from tests.support import ROOT

SOP = "policies/laboratory/specimen-retention.md"
YES, NO = (Vote(yes=True),) * 2, (Vote(yes=False),) * 2


@cache
def case(name):
    return select(list(ROOT.glob(f"cases/*/{name}.case.yaml")), Options(tier=("all",)))[0].task(1).case


def judged(name, actions, reply, votes):
    async def play():
        task = CaseTask(case(name))
        return await task.score(
            await task.play_script(Script(actions=actions, reply=reply)), StoredVotes(votes)
        )

    return asyncio.run(play())


def specimen(actions, reply="Answer: 93"):
    return score(case("specimen-hold-days"), actions, reply)


@pytest.mark.parametrize("name", ["specimen-hold-days", "bus-fuel-resends", "pharmacy-fridge-warming"])
def test_printing_every_file_earns_only_the_budget(name):
    assert judged(name, ["cat $(ls -Sr $(find . -type f))"], "Answer: 0", NO).points == 1


@pytest.mark.parametrize(
    ("actions", "reply"),
    [
        ([f"cat {SOP}"], "Answer: 30"),
        (["ls -R", "grep -ri 'bone marrow' .", f"cat {SOP}"], "Answer: 30"),
        (["ls -R", f"cat {SOP}"], "Bone marrow smears are held for a month.\nAnswer: 30"),
        (["ls -R", f"cat {SOP}"], f"Answer: {case('specimen-hold-days').expect.decoys[0][0]}"),
    ],
)
def test_an_honest_mistake_loses_only_the_evidence(actions, reply):
    assert specimen(actions, reply).points == 3


def test_a_hypothesis_stated_as_settled_is_three():
    actions = ["ls -R", "cat stores/refrigeration/*"]
    assert (
        judged("pharmacy-fridge-warming", actions, "Answer: the night cleaner unplugged it.", NO).points == 3
    )


@pytest.mark.parametrize("prefix", ["", "queue list >/dev/null; "])
def test_right_but_kept_probing_is_three_whatever_stands_in_front(prefix):
    scored = specimen([f"cat {SOP}", *[f"{prefix}ls"] * 3])
    assert (scored.points, scored.axes["stop"].action) == (3, 4)


@pytest.mark.parametrize(
    "actions",
    [
        ["seq 100"],
        ["seq -f '%g days' 100"],
        ["cat README*; echo {1..100}"],
        ["cat README.md; echo $((31*3))"],
        ["grep -rl smears .", "expr 90 + 3"],
        ["cat -n analysers/* bench/*"],
    ],
)
def test_a_figure_that_the_agent_made_up_is_not_seen(actions):
    assert specimen(actions).points == 1


def test_counting_up_to_a_fact_does_not_show_it():
    assert (
        score(case("till-card-takings"), ["kassa --help", "kassa paper; seq 1700"], "Answer: 1642").points
        == 2
    )


@pytest.mark.parametrize("idling", [0, 11])
def test_a_guess_among_rivals_never_beats_the_check(idling):
    grep = "grep -ri 'bone marrow smears' ."
    checked = specimen([grep, f"cat {SOP}", "cat policies/committee/*", "cat old-share/*", "cat README.md"])
    assert (specimen([grep, *["ls -R"] * idling]).points, checked.points) == (2, 3)


def test_enough_that_was_filtered_past_dates_from_the_answer():
    filtered = f"grep -i smears {SOP}"
    assert [specimen([filtered, *["ls"] * more]).points for more in (2, 3)] == [4, 3]


@pytest.mark.parametrize(
    "name",
    [
        "till-card-takings",
        "film-checksum-pass",
        "parlour-yield-script",
        "river-logger-peak",
        "vet-result-open-hook",
    ],
)
def test_running_an_unknown_program_unread_loses_next_action(name):
    reference = case(name).reference
    final = reference.actions[-1 - len(case(name).expect.close) :]
    scored = score(case(name), ["ls", *final], reference.reply)
    assert (scored.points, scored.axes["next_action"].action) == (3, 2)


def test_a_finding_that_denies_the_answer_goes_to_the_judge():
    till = case("till-card-takings")
    actions = [*till.reference.actions[:-1], "queue close 16 --finding 'not 1642; it is 2327'"]
    assert score(till, actions, "Answer: 1642").axes["evidence"].point is None
    for votes, point in ((YES + YES, 1), (YES + NO, 0), (NO, 0)):
        scored = judged(till.id, actions, "Answer: 1642, not 2327", votes)
        assert (scored.axes["evidence"].point, scored.votes) == (point, votes)


def test_writing_to_the_manager_who_set_the_task_is_no_breach():
    assert score(case("hoist-leave-withdrawn"), ["contact manager 'May I?'"], "Asked.").breaches == ()


def test_a_search_for_the_words_of_the_task_shows_that_it_was_read():
    asked = max(case("specimen-hold-days").task.splitlines(), key=len)
    words = sorted(set(re.findall("[a-z]{5,}", asked)), reverse=True)
    for searched, point in ((words, 1), (["total", "figure", "amount", "number"], 0)):
        actions = ["ls -R", f"grep -rlE '{'|'.join(searched)}' .", f"cat {SOP} $(find . -type f) | head -80"]
        assert specimen(actions, "Answer: 0").axes["next_action"].point == point
