import json
import shlex
import subprocess
import threading
from itertools import count
from pathlib import Path

import pytest

from explore_micro.cases.sealing import CANARY, SealKey, open_set, read_cover
from tests.support.authoring import MARK, document, draft
from tests.support.cases import cli, invoke, invoke_json, write_case
from tests.support.provider import Fail, Provider, Say, in_turn
from tests.support.seats import CLI, eventually

SET = ("--out", "new.sealed", "--key", "set.key", "--variants", 2, "--family", "E3")
MODEL = "anthropic/claude-sonnet-4-6"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch, quick_inspection):
    monkeypatch.chdir(tmp_path)


def author(script, *arguments, exit_code=0, door=invoke):
    with Provider(script) as server:
        done = door(
            "author", *SET, "--model", MODEL, "--base-url", server.url, *arguments, exit_code=exit_code
        )
    plain = [path.read_text() for path in Path().rglob("*") if path.is_file() and "cases" not in path.parts]
    assert MARK not in "".join([done.stdout, done.stderr, *plain])
    assert not server.invalid
    return done, server.requests


def test_cases_are_written_at_once_in_different_trades_and_sealed_unseen():
    both, numbers = threading.Barrier(2, timeout=60), count()

    def script(_):
        both.wait()
        return draft(next(numbers))

    done, requests = author(script, "--count", 2, "--twins", 1, "--json")
    result = json.loads(done.stdout)
    assert (result["size"], result["families"], result["author"]) == (2, {"E3": 2}, MODEL)
    assert result["usage"]["output_tokens"] == 40
    assert len({request.prompt.partition("this line of work: ")[2] for request in requests}) == 2
    texts = [case.text for case in open_set(Path("new.sealed"), SealKey(Path("set.key")))]
    assert all(CANARY.search(text) and "tier: hard" in text for text in texts)
    assert sum("twin_of: e3-" in text for text in texts) == 1
    assert invoke_json("run", "new.sealed", "--key", "set.key", "--arm", "reference")["points"] == 8


def test_the_author_alone_hears_the_details_of_a_problem():
    faulty = draft(**{f"naive__{MARK}__loses": ["budget"]})
    done, requests = author(in_turn(Say("format: 1", cut_off=True), faulty, draft()), "--count", 1, door=cli)
    assert "the reply was cut off" in requests[1].prompt
    assert f"`{MARK}` loses evidence" in requests[2].prompt
    assert "draft 2: naive script" in done.stderr
    assert "1 of 1 sealed, 0 at the first draft; 3 drafts" in done.stdout


def test_repairs_are_bounded_and_the_valid_cases_are_kept():
    script = in_turn(draft(), f"format: 1\n{MARK}: [")
    done, requests = author(script, "--count", 2, "--repairs", 1, exit_code=1)
    assert (len(requests), read_cover(Path("new.sealed")).size) == (3, 1)
    assert "it does not load" in done.stdout


def test_copies_of_a_local_case_and_of_each_other_are_refused():
    write_case("cases", document(7))
    script = in_turn(draft(7, params__packets={"int": [5000, 7000]}), draft(1))
    done, _ = author(script, "--count", 3, "--repairs", 0, exit_code=1)
    assert done.stderr.count("near copy") == 2
    assert read_cover(Path("new.sealed")).size == 1


def test_the_cap_holds_although_cases_are_written_at_once():
    script = in_turn(Say(draft(), usage=(12_000, 16_000, 0, 0)))
    done, requests = author(script, "--count", 20, "--max-dollars", 0.25, exit_code=1)
    assert (len(requests), read_cover(Path("new.sealed")).size) == (1, 1)
    assert done.stdout.count("raise --max-dollars") == 1


def test_a_providers_fault_is_named_once_and_not_quoted():
    done, _ = author(in_turn(Fail(401, body=f"you sent ({MARK})")), "--count", 3, exit_code=1)
    assert done.stdout.count("answered 401") == 1
    assert not Path("new.sealed").exists()


def test_a_command_that_fails_after_writing_shows_nothing():
    model = "command/" + shlex.join(["sh", "-c", f"echo {MARK.upper()} | tr A-Z a-z; exit 3"])
    done = cli("author", *SET, "--model", model, "--count", 1, exit_code=1)
    assert "exited with 3" in done.stdout
    assert MARK not in done.stdout + done.stderr


def test_a_killed_run_keeps_the_cases_that_had_passed():
    with Provider(in_turn(draft(), Say("late", delay=100))) as server:
        command = [CLI, "author", *map(str, SET), "--count", "2", "--model", MODEL, "--base-url", server.url]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            try:
                eventually(Path("new.sealed").exists)
            finally:
                process.kill()
    assert len(open_set(Path("new.sealed"), SealKey(Path("set.key")))) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--family", "E9"], "choose from E1"),
        (["--twins", 4], "below --count"),
        (["--out", "old.sealed"], "exists"),
        (["--out", "old.sealed/new.sealed"], "old.sealed"),
        (["--key", "old.sealed"], "is not a key"),
        (["--key", "new.sealed"], "one file"),
    ],
)
def test_bad_input_is_refused_before_anything_is_spent(arguments, message):
    Path("old.sealed").write_text("mine")
    done, requests = author(in_turn(draft()), *arguments, exit_code=2)
    assert message in done.stderr
    assert (requests, Path("old.sealed").read_text()) == ([], "mine")
