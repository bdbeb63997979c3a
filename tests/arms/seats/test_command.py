import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from explore_micro.box.turns import prompt_for
from explore_micro.records.errors import InputError
from tests.support import ROOT
from tests.support.seats import CASE, CLI, answer, arm_of, new_box, play, script, seated

AWKWARD = "two\nlines, `ticks`, $(touch x), 'quotes', {dir} and é"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_program(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)


def test_the_prompt_comes_on_stdin_and_stdout_alone_is_the_reply():
    assert play(script("cat; echo noise >&2"), AWKWARD).reply == AWKWARD


def test_a_seat_need_not_read_a_long_prompt():
    assert play("echo done", "word " * 200_000).reply == "done"


def test_the_prompt_placeholder_is_one_argument_and_stdin_is_then_empty():
    assert play(script('cat; printf "%s|%s" "$#" "$1"') + " sh {prompt}", AWKWARD).reply == f"1|{AWKWARD}"


def test_a_prompt_too_long_for_an_argument_is_void_with_the_remedy():
    episode = play("echo {prompt}", "word " * 600_000)
    assert episode.lasting_fault
    assert "standard input" in episode.fault


def test_a_card_goes_ahead_of_the_prompt_or_on_its_own():
    assert play("cat", "Task", card="Card").reply == "Card\n\nTask"
    apart = script('echo "[$1]"; cat') + " sh {card}"
    assert play(apart, "Task", card="Card").reply == "[Card]\nTask"
    assert play(apart, "Task").reply == "[]\nTask"


def test_the_folder_is_fresh_and_empty_and_is_gone_afterwards():
    seat = script("ls -A; touch left; pwd; echo {dir}")
    first, second = (play(seat).reply.split() for _ in range(2))
    assert first[0] == first[1] != second[0]
    assert len(first) == len(second) == 2
    assert not Path(first[0]).exists()


@pytest.mark.parametrize(
    "seat",
    ["'./my agent/run' --note=note.txt", "sh 'my agent/run' ./note.txt", "my\\ agent/run \\\n note.txt"],
)
def test_relative_paths_are_resolved_where_they_were_typed(tmp_path, seat):
    write_program(tmp_path / "my agent/run", '#!/bin/sh\ncat "${1#--note=}"')
    (tmp_path / "note.txt").write_text("found")
    assert play(seat).reply == "found"


def test_a_module_in_the_working_folder_is_found(tmp_path):
    (tmp_path / "agent").mkdir()
    (tmp_path / "agent/__main__.py").write_text("print('found')")
    assert play(f"{sys.executable} -m agent").reply == "found"


def test_assignments_and_an_interventions_variables_and_files_reach_the_seat():
    seat = "MODE=fast " + script('echo "$MODE $SWITCH"; cat state/on')
    assert play(seat, env={"SWITCH": "on"}, files={"state/on": "yes"}).reply == "fast on\nyes"


def test_scripts_beside_the_interpreter_are_found_without_activating_it(monkeypatch):
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    episode = play("explore-micro-baseline", "Which locker holds the printer?")
    assert episode.ending == "replied"
    assert episode.actions
    assert episode.usage.dollars == 0


@pytest.mark.parametrize(
    ("seat", "options", "message"),
    [
        (None, {}, "--seat './my-agent.sh'"),
        ("  ", {}, "names no program"),
        ("no-such-agent --fast", {}, "no program 'no-such-agent'"),
        ("./plain.txt", {}, "chmod"),
        ("echo 'open", {}, "no closing quotation"),
        ("cat | tee log", {}, "not run by a shell"),
        ("bash -lc 'agent \"{prompt}\"'", {}, "as code"),
        ("cat", {"drop_tool": ("mail",)}, "presets"),
        ("cat", {"seat_end": "END"}, "--seat-prompt"),
        ("cat", {"seat_prompt": "(> "}, "no regular expression"),
        ("cat", {"seat_prompt": "$"}, "matches empty"),
        ("cat", {"seat_snapshot": Path("plain.txt")}, "not a folder"),
        ("cat", {"seat_user": "no-such-user"}, "no user"),
        ("cat", {"files": {"../out": ""}}, "inside the seat's folder"),
    ],
)
def test_bad_input_is_refused_before_anything_runs(tmp_path, seat, options, message):
    (tmp_path / "plain.txt").touch()
    with pytest.raises(InputError, match=message):
        arm_of(seat, **options)


def test_a_quoted_operator_is_an_argument():
    assert play("echo '|' \\> \"&&\"").reply == "| > &&"


@pytest.mark.parametrize(("text", "remedy"), [("echo hi", "#! line"), ("#!/bin/sh\r\necho\r\n", "line ends")])
def test_a_script_that_cannot_start_says_why(tmp_path, text, remedy):
    write_program(tmp_path / "agent", text)
    episode = play("./agent")
    assert episode.lasting_fault
    assert remedy in episode.fault


def test_a_failing_seat_is_void_with_the_end_of_its_stderr_and_no_key(monkeypatch):
    monkeypatch.setenv("ACME_API_KEY", "plain-looking-value")
    episode = play(script('echo "Answer: 1"; seq 5000 >&2; echo "refused $ACME_API_KEY" >&2; exit 3'))
    assert episode.ending == "fault"
    assert episode.fault.startswith("the seat exited with 3")
    assert episode.fault.endswith("5000\nrefused [masked]")
    assert len(episode.fault) < 200


def test_a_killed_seat_is_void():
    assert "signal 9" in play(script("kill -9 $$")).fault


def test_keys_stay_out_of_replies_and_commands_and_ordinary_words_stay_in(monkeypatch):
    monkeypatch.setenv("ACME_TOKEN", "a1b2c3d4e5f6a7b8")
    monkeypatch.setenv("DB_PASSWORD", "postgres")
    monkeypatch.setenv("GIT_AUTHOR_NAME", "The-Depot-Maintainers")
    episode = play(script('box "echo $ACME_TOKEN"; echo $ACME_TOKEN postgres $GIT_AUTHOR_NAME'))
    assert "a1b2c3" not in episode.model_dump_json()
    assert episode.reply.endswith("postgres The-Depot-Maintainers")


def test_the_seats_name_holds_no_key():
    player = arm_of("MY_KEY=first-value-1 echo --api-key second-value-2 --max-tokens 100000").info.player
    assert "value" not in player
    assert "echo --api-key" in player


def test_the_fingerprint_follows_the_command_its_files_and_an_intervention(tmp_path):
    def fingerprint(seat="sh agent.sh", **settings):
        return arm_of(seat, **settings).info.fingerprint

    (tmp_path / "agent.sh").write_text("echo 1")
    first = fingerprint()
    assert fingerprint() == first
    others = [fingerprint("sh agent.sh -v"), fingerprint(env={"A": "1"}), fingerprint(files={"a": "1"})]
    (tmp_path / "agent.sh").write_text("echo 2")
    assert len({first, *others, fingerprint()}) == 5


def test_a_log_that_the_command_names_is_not_in_the_fingerprint(tmp_path):
    before = arm_of("tee ./calls.log").info.fingerprint
    play("tee ./calls.log")
    assert (tmp_path / "calls.log").exists()
    assert arm_of("tee ./calls.log").info.fingerprint == before


def test_later_turns_and_forks_get_the_transcript_and_a_fork_leaves_no_trace():
    seat = script(
        "cat >prompt; box 'cat notes/locker.txt' >/dev/null; echo x >>turns; wc -l <turns; cat prompt"
    )

    async def talk():
        async with seated(seat) as conversation:
            with new_box() as box:
                await conversation.send("First question", box)
                async with conversation.fork() as fork:
                    aside = await fork.send("An aside", None)
                return aside.text, (await conversation.send("Second question", None)).text, box.actions

    aside, second, actions = asyncio.run(talk())
    for text in (aside, second):
        assert text.split()[0] == "2"
        assert text.index("First question") < text.index("cat notes/locker.txt") < text.index(answer())
    assert aside.endswith("An aside")
    assert second.endswith("Second question")
    assert "An aside" not in second
    assert len(actions) == 1


def reporting(*reports, then=""):
    lines = "".join(json.dumps(report) + "\n" for report in reports)
    return {
        "seat": script(f'printf %s "$LINES_" >>"$EXPLORE_MICRO_REPORT"; {then}'),
        "env": {"LINES_": lines},
    }


def test_a_seat_may_report_its_usage_and_its_trigger():
    episode = play(
        **reporting(
            {"input_tokens": 7, "dollars": 0.5}, {"output_tokens": 3, "dollars": 0.25}, {"activated": True}
        )
    )
    assert (episode.usage.input_tokens, episode.usage.output_tokens, episode.usage.dollars) == (7, 3, 0.75)
    assert episode.activated is True


def test_cost_is_unknown_unless_it_is_reported_or_can_be_priced():
    assert play("true").usage.dollars is None
    assert play("true").activated is None
    tokens = {"input_tokens": 100_000}
    assert play(**reporting(tokens)).usage.dollars is None
    assert play(**reporting({**tokens, "model": "nobody/nothing"})).usage.dollars is None
    assert play(
        **reporting({**tokens, "model": "anthropic/claude-haiku-4-5"})
    ).usage.dollars == pytest.approx(0.1)


def test_what_a_crashed_seat_spent_still_counts():
    assert play(**reporting({"dollars": 2}, then="exit 1")).usage.dollars == 2


def test_a_forks_cost_is_counted_in_its_parent():
    async def talk():
        async with seated(**reporting({"dollars": 1, "activated": True})) as conversation:
            async with conversation.fork() as fork:
                await fork.send("Aside", None)
            return conversation

    conversation = asyncio.run(talk())
    assert (conversation.usage.dollars, conversation.activated) == (1, None)


def test_a_reported_fault_voids_the_turn_unless_it_is_taken_back():
    assert "overloaded" in play(**reporting({"fault": "overloaded"})).fault
    assert play(**reporting({"fault": "overloaded"}, {"fault": ""})).ending == "replied"


@pytest.mark.parametrize(
    ("report", "message"),
    [
        ({"input_token": 1}, "did you mean `input_tokens`"),
        ({"dollars": -1}, "dollars"),
        ({"format": 2}, "format"),
    ],
)
def test_a_wrong_report_is_named(report, message):
    episode = play(**reporting(report))
    assert episode.lasting_fault
    assert message in episode.fault


def test_a_long_temporary_folder_does_not_break_the_box(tmp_path, monkeypatch):
    deep = tmp_path / ("deep" * 40)
    deep.mkdir()
    monkeypatch.setattr("tempfile.tempdir", os.fspath(deep))
    assert play("box pwd").reply == "/home/agent"


@pytest.mark.parametrize("kind", ["noexec", "a b:é"])
def test_an_awkward_temporary_folder_does_not_break_the_box(tmp_path, kind):
    folder = Path(tempfile.mkdtemp(suffix=kind, dir="/tmp"))
    mounted = ["unshare", "-m", "sh", "-c", 'mount -t tmpfs -o noexec none "$TMPDIR" && exec "$@"', "sh"]
    start, env = mounted * (kind == "noexec"), {**os.environ, "TMPDIR": str(folder)}
    try:
        if not shutil.which("unshare") or subprocess.run([*start, "true"], env=env).returncode:
            pytest.skip("no folder can be mounted here")
        run = [CLI, "run", CASE, "--json", "--seat", "box pwd"]
        done = subprocess.run([*start, *run], env=env, capture_output=True, text=True)
    finally:
        shutil.rmtree(folder)
    assert json.loads(done.stdout)["episodes"][0]["reply"] == "/home/agent"


@pytest.mark.parametrize("then", ["echo half", "echo half; exit 1"])
def test_a_seat_that_hit_its_own_limit_is_cut_off(then):
    episode = play(**reporting({"cut_off": True}, then=f"box ls >&2; {then}"))
    assert (episode.ending, episode.reply, episode.crashed) == ("cut_off", "half", False)


def test_only_a_failure_that_is_not_blamed_on_the_provider_is_a_crash():
    assert play(script("box ls; exit 1")).crashed
    blamed = play(**reporting({"fault": "bad key", "lasting": True}, then="box ls; exit 1"))
    assert (blamed.ending, blamed.crashed, blamed.lasting_fault) == ("fault", False, True)


def test_usage_is_current_while_the_seat_runs():
    async def watch():
        half = 'printf \'{"dollars": \' >>"$EXPLORE_MICRO_REPORT"; box ls; sleep 600'
        async with seated(**reporting({"dollars": 1}, {"dollars": 2}, then=half)) as conversation:
            with new_box() as box:
                sending = asyncio.create_task(conversation.send("", box))
                while not box.actions:
                    await asyncio.sleep(0.01)
                during = conversation.usage.dollars
                sending.cancel()
                await asyncio.wait([sending])
            return during, conversation.usage.dollars

    assert asyncio.run(watch()) == (3, 3)


def test_the_manuals_recipe_for_a_pipe_does_not_hide_a_crash(tmp_path):
    (recipe,) = re.findall(r"^bash .*\| tail.*", (ROOT / "docs/seats.md").read_text(), re.MULTILINE)
    write_program(tmp_path / "agent.sh", '#!/bin/sh\necho "$1"; [ "$1" = fine ]')
    assert play(recipe, "fine").reply == "fine"
    assert "exited with 1" in play(recipe, "crash").fault


def test_only_a_seat_without_the_tool_is_told_to_run_a_program():
    with new_box() as box:
        prompt = prompt_for("Find it.", box)
    assert "run it as a program" in play("cat", prompt).reply
    assert "run it as a program" not in play(script("cat") + " {mcp}", prompt).reply


def test_calls_past_the_cap_are_kept_within_bounds():
    box = new_box()
    box.action_cap = 1

    def seat(_, box):
        return "".join(box(f"echo {number} {'x' * 3000}") for number in range(30))

    episode = play(seat, box=box)
    assert (episode.refused, len(episode.refused_commands)) == (29, 20)
    assert episode.refused_commands[0] == f"echo 1 {'x' * 1993}"
