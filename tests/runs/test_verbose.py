import logging
import shlex

import structlog

from explore_micro import run
from tests.support.cases import careful, invoke
from tests.support.models import GPT, hurry
from tests.support.provider import Fail, Provider, Say, in_turn


def lines(text):
    return [
        dict(word.split("=", 1) for word in shlex.split(line))
        for line in text.splitlines()
        if "event=" in line
    ]


def test_the_log_says_why_an_episode_is_void_and_configures_nothing(project, capfd):
    def seat(prompt, box):
        box("ls")
        raise RuntimeError("out of memory")

    handlers = list(logging.root.handlers)
    run(seat=seat, case="loan-period", seed=7)
    assert capfd.readouterr().err == ""
    run(seat=seat, case="loan-period", seed=7, verbose=True)
    logged = lines(capfd.readouterr().err)
    assert [line["event"] for line in logged] == ["started", "action", "void"] * 3
    assert {(line["case"], line["seed"], line["arm"]) for line in logged} == {("loan-period", "7", "seat")}
    assert "out of memory" in logged[2]["fault"]
    assert (structlog.is_configured(), logging.root.handlers) == (False, handlers)


def test_the_log_shows_a_provider_s_retries_and_where_the_time_went(project, monkeypatch):
    hurry(monkeypatch)
    with Provider(in_turn(Fail(500), Say(calls=["ls"], delay=0.1), "")) as server:
        done = invoke("run", "--case", "loan-period", "--model", GPT, "--base-url", server.url, "--verbose")
    retry, action = lines(done.stderr)[1:3]
    assert (retry["case"], "500" in retry["cause"]) == ("loan-period", True)
    assert (action["command"], float(action["agent_seconds"]) >= 0.1) == ("ls", True)


def test_the_log_holds_no_text_of_a_sealed_case(project, capfd):
    invoke("seal", "cases/loan-period.case.yaml", "--out", "set.sealed", "--key", "k")
    run("set.sealed", key="k", seat=careful, verbose=True)
    logged = capfd.readouterr().err
    assert lines(logged)[1]["command"] == "sealed"
    assert "rules.md" not in logged
    assert "loan" not in logged
