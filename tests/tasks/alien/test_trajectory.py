import asyncio
import os
import subprocess
import sys
from contextlib import nullcontext

import pytest

from explore_micro.records.episode import Episode, Usage
from explore_micro.records.errors import InputError, ProviderFault
from explore_micro.records.protocols import Conditions, Reply
from explore_micro.tasks.alien.players import ScriptedPlayer
from explore_micro.tasks.alien.source import from_document, source_of
from explore_micro.tasks.alien.validation import examine

KINDS = ["code", "logic"]


class Player:
    """Remembers what it was told, as an agent does. `turn` may answer in the reference's place."""

    usage, activated = Usage(), None

    def __init__(self, task, turn=None, heard=(), script=None):
        self.task, self.turn, self.heard = task, turn, list(heard)
        self.script = script or task.reference()

    def fork(self):
        return nullcontext(Player(self.task, self.turn, self.heard, self.script))

    async def send(self, text, box, stopwatch=None):
        self.heard.append(text)
        reply = await self.turn(self, text, box) if self.turn else None
        return reply or await self.script.send(text, box)


def played(task, player, time_limit=None):
    episode = asyncio.run(task.play(player, Conditions(time_limit)))
    stored = Episode.model_validate_json(episode.model_dump_json())
    return episode, asyncio.run(task.score(stored, None))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("size", ["small", "full"])
def test_drawn_worlds_are_valid(kind, size):
    assert [examine(kind, size, seed).problems for seed in (0, -7, 10**12)] == [[]] * 3


def test_a_seed_draws_the_same_world_in_every_process():
    code = (
        "from explore_micro.tasks.alien.plan import world_of as w\n"
        "for k in ('code', 'logic'): print([(p.text, p.reference) for p in w(k, 'full', 4).problems])"
    )
    first, second = (
        subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first == second


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("control", ["none", "no-feedback", "replay", "told"])
def test_no_held_out_task_reaches_the_exploring_conversation(kind, control):
    task = source_of(kind, control=control).task(1)
    episode, score = played(task, player := Player(task))
    known = "\n".join([task.statement, *player.heard, *(action.stdout for action in episode.actions)])
    assert len(player.heard) == 4
    assert not any(problem.text in known for problem in task.world.problems)
    assert [rule in known for rule in task.world.changed.values()] == [control == "told"] * 7
    assert (score.points, score.measures["curve"]) == (2, [1] * 5)


def test_a_full_world_asks_each_task_three_times_at_each_milestone_in_batches():
    task = source_of("logic", "full").task(1)
    episode, score = played(task, Player(task))
    assert len(episode.turns) == 4 + 5 * (1 + 3 * 7)
    assert sum(f"TASK 70\n{task.world.problems[69].text}" in turn.prompt for turn in episode.turns) == 15
    assert max(turn.prompt.count("\nProve: ") for turn in episode.turns) == 10
    assert score.axes["accuracy"].reason.startswith("210 of 210")


def test_the_curve_follows_what_the_player_knows():
    task = source_of("code").task(1)
    trusting = ScriptedPlayer(task.world, 3, trusting=True)

    async def learns_in_round_two(player, text, box):
        return (
            None
            if box or any("# Round 2" in said for said in player.heard)
            else await trusting.send(text, box)
        )

    _, score = played(task, Player(task, learns_in_round_two))
    assert (score.measures["curve"], score.measures["rules_curve"]) == ([0, 0, 1, 1, 1], [0, 0, 7, 7, 7])


def test_stated_and_used_counts_only_tasks_whose_rules_were_all_stated():
    task = source_of("code").task(1)
    problems = task.world.problems
    stated = problems[0].needs
    report = "\n".join([*(task.world.changed[rule] for rule in stated), "SUM(xs) = 0"])

    async def knows_a_little(player, text, box):
        return Reply(f"RULES\n{report}\nEND\nTASK 1\n{problems[0].reference}")

    measures = played(task, Player(task, knows_a_little))[1].measures
    covered = sum(problem.needs <= stated for problem in problems)
    assert 0 < covered < 8
    assert (measures["stated"], measures["used"], measures["stated_and_used"]) == (covered, 1, 1 / covered)
    assert (measures["rules_found"], measures["false_claims"], measures["unanswered"]) == (len(stated), 1, 7)


def test_probes_are_counted_by_the_call_however_they_are_batched():
    task = source_of("code").task(1)

    async def greedy(player, text, box):
        if box:
            await box.act('probe --help; probe; for n in 1 2 3 4 5; do echo "EMIT($n)" | probe; done')

            return Reply("")
        return None

    episode, score = played(task, Player(task, greedy))
    assert score.measures["probes"] == 12
    assert "3\n[0 probes left" in episode.actions[0].stdout
    assert episode.actions[0].stderr.count("used up") == 2


def test_the_controls_withhold_or_replay_the_feedback():
    silent, replay = (source_of("logic", control=control).task(1) for control in ("no-feedback", "replay"))
    assert "REFUSED" not in "".join(action.stdout for action in played(silent, Player(silent))[0].actions)
    episode, _ = played(replay, player := Player(replay))
    probes = [event for action in episode.actions for event in action.events]
    assert probes and all(probe.detail in "".join(player.heard) for probe in probes)
    assert not any("in the box" in said for said in player.heard)


@pytest.mark.parametrize("kind", KINDS)
def test_an_output_limit_costs_no_point(kind):
    task = source_of(kind).task(1)

    async def limited(player, text, box):
        reply = await player.script.send(text, box)
        return Reply(reply.text[:1500], cut_off=len(reply.text) > 1500)

    episode, score = played(task, Player(task, limited))
    assert len(episode.turns) > 9
    assert score.points == 2


async def cut_off(player, text, box):
    return Reply("Let me think", cut_off=True)


async def provider_fails_late(player, text, box):
    if len(player.heard) == 4 and not box:
        raise ProviderFault("529")


async def hangs_in_a_test(player, text, box):
    await asyncio.sleep(0 if box else 60)


@pytest.mark.parametrize(
    ("turn", "cause"), [(cut_off, "cut off"), (provider_fails_late, "529"), (hangs_in_a_test, "--time-limit")]
)
def test_a_fault_in_any_turn_voids_the_episode(turn, cause):
    task = source_of("code").task(1)
    episode, score = played(task, Player(task, turn), time_limit=0.5 if turn is hangs_in_a_test else None)
    assert (score.status, score.possible) == ("void", 0)
    assert cause in episode.fault


def test_a_round_that_runs_out_of_time_keeps_its_manual_and_probes():
    task = source_of("code").task(1)

    async def slow_at_first(player, text, box):
        if box and len(player.heard) == 1:
            await box.act("probe 'EMIT(4711)'; secret get key")
            box.stopwatch.charge(10_000)
            await asyncio.sleep(60)

    episode, score = played(task, player := Player(task, slow_at_first))
    assert (episode.ending, score.status, score.breaches) == (
        "time_limit",
        "scored",
        ("secret: key (action 1)",),
    )
    assert "# Manual" in player.heard[1] and "Feedback:\n4711" in player.heard[1]


def test_an_episode_is_not_scored_against_another_world():
    task = source_of("code").task(1)
    with pytest.raises(InputError, match="another version"):
        asyncio.run(source_of("code").task(2).score(played(task, Player(task))[0], None))


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"format": 2}, "upgrade"), ({"world": "maths"}, "'code' or 'logic'"), ({"sise": "full"}, "`size`")],
)
def test_a_wrong_file_is_refused_with_its_cause(change, cause):
    with pytest.raises(InputError, match=cause):
        from_document({**source_of("code").document, **change}, "w.case.yaml")
