"""Whole runs through the command line, on days when the provider or the judge fails."""

import json
import re

import pytest
from click.testing import CliRunner

from explore_micro.doors.cli.main import main
from tests.support.models import CLAUDE, GPT, REASONER, hurry, write_case
from tests.support.provider import Fail, Provider, Say, flaky, in_turn, verdict

both = pytest.mark.parametrize("name", [CLAUDE, GPT])
LOOKS = ["pwd", "true", "ls", "false", "ls notes", "cat notes/locker.txt"]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    hurry(monkeypatch)

    def invoke(name, server, *options):
        arguments = [str(write_case(tmp_path)), "--arm", "bare", "--seed", "1", "--model", name]
        return CliRunner().invoke(
            main, ["run", *arguments, "--base-url", server.url, *options], catch_exceptions=False
        )

    return invoke


def agent(request):
    """Seven requests. Its reply is right, wrong or in need of the judge, by the variant."""
    if (step := len(request.results)) < len(LOOKS):
        return Say(calls=[LOOKS[step]], thinking="hm")
    now, before = re.findall(r"\d+", request.results[-1])
    return "Answer: " + (now, before, f"{now}, not {before}", f"{before}, not {now}")[int(now) % 4]


def fair_judge(request):
    right = re.search(r"The right answer is: (\d+)", request.prompt)[1]
    return verdict(f"\nAnswer: {right}" in request.prompt, right)


def agent_and(judge):
    return lambda request: agent(request) if request.tools else judge(request)


def scores(result):
    episodes = json.loads(result.stdout)["episodes"]
    return {e["seed"]: [e[key] for key in ("status", "axes", "reply", "actions")] for e in episodes}


@pytest.mark.parametrize(("name", "route"), [(CLAUDE, ""), (GPT, ""), (REASONER, "/v1/responses")])
def test_episodes_score_the_same_when_three_requests_in_ten_fail(run, name, route):
    count = 12
    options = ("--variants", str(count), "--jobs", str(count), "--json")
    with Provider(agent_and(fair_judge)) as calm, Provider(flaky(agent_and(fair_judge), 0.3)) as stormy:
        calm.url += route
        stormy.url += route
        clean, troubled = run(name, calm, *options), run(name, stormy, *options)
    assert scores(troubled) == scores(clean)
    assert not stormy.invalid and {request.responses for request in stormy.requests} == {bool(route)}
    totals = json.loads(troubled.stdout)
    assert (totals["possible"], totals["unjudged"], troubled.exit_code) == (4 * count, 0, 0)
    assert 3 * count < totals["points"] < 4 * count
    assert totals["usage"] == pytest.approx(json.loads(clean.stdout)["usage"])
    assert len(stormy.requests) > 1.3 * len(calm.requests)


@both
@pytest.mark.parametrize("status", [401, 529])
def test_a_provider_that_always_fails_gives_void_episodes_and_its_cause_once(run, name, status):
    with Provider(in_turn(Fail(status))) as server:
        shown, document = (run(name, server, "--variants", "20", *form) for form in ((), ("--json",)))
    totals = json.loads(document.stdout)
    assert {episode["status"] for episode in totals["episodes"]} == {"void"}
    assert (totals["points"], totals["possible"], document.exit_code, shown.exit_code) == (0, 0, 1, 1)
    assert " ".join(shown.output.split()).count(f"answered {status}") == 1


@pytest.mark.parametrize(
    "answer",
    [Say(), "It passes.", '{"quote": "Answer"}', verdict(True) + verdict(False), Fail(401), Fail(529)],
)
def test_a_judge_that_gives_no_verdict_leaves_points_open_and_costs_none(run, answer):
    with Provider(agent_and(fair_judge)) as calm, Provider(agent_and(in_turn(answer))) as broken:
        clean, troubled = (scores(run(GPT, server, "--variants", "8", "--json")) for server in (calm, broken))
    for seed, (status, axes, reply, _) in troubled.items():
        if "not" in reply:
            assert (status, axes["evidence"]["point"]) == ("unjudged", None)
        else:
            assert troubled[seed] == clean[seed]
    assert any(status == "unjudged" for status, *_ in troubled.values())


@both
def test_a_run_counts_and_prices_each_token_once(run, name):
    script = in_turn(Say(calls=["ls"], usage=(7, 0, 0, 0)), Say("No idea.", usage=(0, 123, 1_101, 20_646)))
    with Provider(script) as server:
        usage = json.loads(run(name, server, "--json").stdout)["usage"]
    assert usage == {
        "input_tokens": 7,
        "output_tokens": 123,
        "cache_write_tokens": 1_101,
        "cache_read_tokens": 20_646,
        "dollars": pytest.approx(0.01218855 if name == CLAUDE else 0.0298075),
    }


@pytest.mark.parametrize("status", [200, 401])
def test_no_key_reaches_the_output_or_the_stored_run(run, status, tmp_path, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "a-made-up-key-of-some-length")

    def echo(request):
        told = f"{request.headers['authorization']} {request.path}"
        return told if status == 200 else Fail(status, body=told)

    with Provider(echo) as server:
        server.url += "?key=another-made-up-key"
        output = run(CLAUDE, server).output
    stored = "".join(path.read_text() for path in (tmp_path / "runs").rglob("*") if path.is_file())
    assert "[masked]" in stored
    assert "made-up" not in output + stored


def test_a_run_records_its_effort_and_is_not_resumed_at_another(run):
    with Provider(in_turn("No idea.")) as server:
        first = json.loads(run(f"{GPT}@low", server, "--out", "r", "--json").stdout)
        second = run(f"{GPT}@high", server, "--out", "r")
    assert (first["arms"]["bare"]["player"], second.exit_code) == (f"{GPT}@low", 2)
    assert {request.body["reasoning_effort"] for request in server.requests} == {"low"}
