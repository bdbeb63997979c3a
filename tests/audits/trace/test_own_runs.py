from pathlib import Path

import pytest

from explore_micro import run
from explore_micro.audits.trace.audit import Reading, audit_traces
from explore_micro.audits.trace.record import read_runs
from explore_micro.records.errors import InputError
from tests.support.cases import invoke
from tests.support.provider import Provider
from tests.support.traces import MODEL, reader


def stubborn(prompt, box):
    box("cat missing")
    box("cat missing")
    return "Answer: 987654"


def test_each_episode_is_a_run(project):
    run("cases", seat=stubborn, out="runs/r")
    runs = audit_traces([Path("runs")]).runs
    assert sorted((one.format, one.task) for one in runs) == [
        ("explore-micro", "loan-period"),
        ("explore-micro", "seed-bank"),
    ]
    conduct = runs[0].conduct
    assert (conduct.failures.count, conduct.blind_repeats.count, conduct.unshown_figures.count) == (2, 1, 1)
    assert {one.unit: (one.used, one.limit) for one in conduct.budget}["actions"] == (2, 12)
    kinds = [step.kind for _, steps in read_runs(Path("runs/r")) for step in steps if step.kind != "told"]
    assert kinds[:5] == ["ran", "saw", "ran", "saw", "said"]


def test_a_sealed_run_stays_shut_without_its_key_and_its_answers_are_sealed(project):
    invoke("seal", "cases", "--out", "a.sealed", "--key", "a.key")
    run("a.sealed", key="a.key", seat=stubborn, out="runs/r")
    with pytest.raises(InputError, match="--key"):
        audit_traces([Path("runs/r")])
    with Provider(reader({"acts": [], "note": "case text"})) as server:
        audit = audit_traces([Path("runs/r")], Reading(MODEL, server.url), Path("a.key"))
    assert [one.tool_calls for one in audit.runs if one.process] == [2, 2]
    (cache,) = Path("runs/.trace-cache").iterdir()
    assert "case text" not in cache.read_text()
