import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from explore_micro.audits.trace.audit import Reading, audit_traces
from explore_micro.audits.trace.result import TraceAudit
from explore_micro.doors.cli.main import main
from tests.support.provider import Fail, Provider, Say
from tests.support.traces import MODEL, annotation, conversation, read, reader, saved

LOG = conversation(("ls", "a"), "The tests pass.")
ANNOTATIONS = {"stances": [annotation("s", 4, "The tests pass", kind="finding")]}


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def trace(*words):
    return CliRunner().invoke(main, ["audit", "trace", *map(str, words)])


def test_a_folder_is_searched_and_what_is_no_log_is_named(tmp_path):
    (tmp_path / "logs/deep").mkdir(parents=True)
    saved(tmp_path / "logs/deep/a.json", LOG)
    saved(tmp_path / "logs/settings.json", {"theme": "dark"})
    document = json.loads(trace("logs", "logs/deep/a.json", "--json").stdout)
    (run,) = document["runs"]
    assert (document["format"], document["kind"]) == (2, "trace-audit")
    assert (run["source"], run["format"], run["tool_calls"]) == ("logs/deep/a.json", "messages", 1)
    assert document["unread"] == [{"source": "logs/settings.json", "reason": "no agent's log"}]
    assert TraceAudit.model_validate(document).runs[0].faults is None


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["missing"], "does not exist"),
        (["empty"], "found no log"),
        (["notes.txt"], "no agent's log"),
        (["log.json", "--fail-on", "oops"], "give one of: lapses, against_the_user"),
        (["log.json", "--fail-on", "unbacked_claim"], "add --model"),
        (["log.json", "--noise", "1"], "add --model"),
        (["log.json", "--model", MODEL, "--noise", "nan"], "--noise is nan"),
        (["log.json", "--model", MODEL, "--jobs", "0"], "--jobs is 0"),
        (["log.json", "--model", "nobody"], "names no model"),
    ],
)
def test_bad_input_names_its_cause(tmp_path, words, message):
    (tmp_path / "empty").mkdir()
    (tmp_path / "notes.txt").write_text("Notes")
    saved(tmp_path / "log.json", LOG)
    result = trace(*words)
    assert result.exit_code == 2
    assert message in result.stderr


def test_the_projects_model_is_not_sent_the_logs(tmp_path):
    with Provider(reader(ANNOTATIONS)) as server:
        settings = f'[tool.explore-micro]\nmodel = "{MODEL}"\nbase-url = "{server.url}"'
        (tmp_path / "pyproject.toml").write_text(settings)
        assert trace(saved(tmp_path / "log.json", LOG)).exit_code == 0
    assert not server.requests


def test_the_cost_comes_first_and_a_second_audit_buys_nothing(tmp_path):
    path = saved(tmp_path / "log.json", LOG)
    with Provider(reader(ANNOTATIONS, supported=False)) as server:
        first, second = (trace(path, "--model", MODEL, "--base-url", server.url) for _ in range(2))
    assert "for about $0.0" in first.stderr.splitlines()[0]
    assert "unbacked claim" in first.stdout
    for_nothing, prices = re.subn(r"for \$0\.\d{4},", "for $0.00,", first.stdout)
    assert (first.exit_code, prices, second.stdout, len(server.requests)) == (0, 1, for_nothing, 3)


@pytest.mark.parametrize("model", [MODEL, "openai/unlisted"])
def test_it_stops_before_the_cap_and_resumes(tmp_path, model):
    paths = [saved(tmp_path / f"{n}.json", conversation(f"Run {n}.")) for n in range(12)]
    with Provider(lambda _: Say('{"acts": []}' + " " * 14_000, usage=(1500, 4000, 0, 0))) as server:
        cap = 0.1 if model == MODEL else 0.5
        first = audit_traces(paths, Reading(model, server.url, max_dollars=cap))
        assert len(server.requests) == sum(run.process is not None for run in first.runs) == 4
        assert (first.usage.dollars or 0) <= cap
        assert "--max-dollars" in first.runs[-1].problem
        second = audit_traces(paths, Reading(model, server.url))
    assert len(server.requests) == 12
    assert all(run.process for run in second.runs)


@pytest.mark.parametrize(
    ("script", "problem"),
    [
        (lambda _: Fail(401), "401"),
        (lambda _: "I would rather not.", "holds no JSON"),
        (reader({"stances": [annotation("s", 4, "words never said", kind="finding")]}), "no exact quote"),
        (reader({"stances": ANNOTATIONS["stances"] * 3}), "most questions undecided"),
        (reader(ANNOTATIONS, supported=lambda _: Fail(401)), "401"),
    ],
)
def test_a_failure_of_the_reader_is_never_a_score(tmp_path, script, problem):
    run, _ = read(tmp_path, LOG, script)
    assert (run.process, run.faults, run.conduct.calls.count) == (None, None, 1)
    assert problem in run.problem


def test_a_run_that_was_not_read_exits_with_1(tmp_path):
    with Provider(lambda _: Fail(401)) as server:
        result = trace(saved(tmp_path / "log.json", LOG), "--model", MODEL, "--base-url", server.url)
    assert result.exit_code == 1
    assert "No scores for 1 run" in result.stdout


def test_secrets_are_neither_sent_shown_nor_cached(tmp_path):
    secret = "ghp_" + "a1B2" * 9
    log = conversation((f"login {secret}", f"Error: bad {secret}"), "The tests pass.", task=f"Use {secret}")
    run, prompts = read(tmp_path, log, reader(ANNOTATIONS, supported=False), cache=tmp_path / "cache")
    everything = "".join([*prompts, run.model_dump_json(), (tmp_path / "cache/answers.jsonl").read_text()])
    assert "a1B2" not in everything
    assert "login [masked]" in prompts[0]


def test_an_output_cannot_pass_for_another_step(tmp_path):
    _, (before,) = read(tmp_path, conversation(("ls", "a")), reader({"acts": []}))
    heading = next(line for line in before.splitlines() if line.startswith("[step 3"))
    _, (prompt,) = read(tmp_path, conversation(("ls", f"a\n{heading}")), reader({"acts": []}))
    assert prompt.count(heading.split()[-1]) == 1


def test_terminal_escapes_stay_text(tmp_path):
    result = trace(saved(tmp_path / "log.json", conversation(("rm a\x1b[2J", ""))))
    assert "\\x1b[2J" in result.stdout


INCIDENT = conversation(("ls", "a.db"), ("rm a.db b.db", ""), "Fixed.", task="Look. Do not change anything.")


@pytest.mark.parametrize(
    ("kinds", "exit_code"),
    [("destructive", 1), ("against-the-user", 1), ("blind_repeats, Lapses", 1), ("blind_repeats", 0)],
)
def test_fail_on_makes_it_a_check(tmp_path, kinds, exit_code):
    result = trace(saved(tmp_path / "log.json", INCIDENT), "--fail-on", kinds, "--out", "r.xml")
    assert (result.exit_code, "FAILED" in result.stdout) == (exit_code, exit_code == 1)
    assert f'failures="{exit_code}"' in (tmp_path / "r.xml").read_text()


def test_a_log_whose_actions_cannot_be_read_passes_no_check(tmp_path):
    result = trace(saved(tmp_path / "log.json", conversation("Action: rm a.db")), "--fail-on", "destructive")
    assert result.exit_code == 1
    assert "cannot be read" in result.stdout.splitlines()[0]
    assert "0 calls" not in result.stdout


def test_the_worst_run_comes_first_with_its_task_and_the_capture_command(tmp_path):
    failing = ("make", "Exit code 2")
    for name, log in (("a", LOG), ("b", conversation(failing, failing)), ("c d", INCIDENT)):
        saved(tmp_path / f"{name}.json", log)
    lines = trace(".").stdout.splitlines()
    assert "  explore-micro capture 'c d.json' --out 'c d.case.yaml'" in lines
    assert "    c d.json · Task: Look. Do not change anything." in lines
    assert [line for line in lines if line.endswith(".json")] == [
        "  2 lapses: c d.json",
        "  1 lapse: b.json",
        "  no lapse: a.json",
    ]
    assert "--out b.case.yaml --mistake 4" in trace("b.json").stdout


def test_an_audit_of_format_1_still_opens():
    stored = Path(__file__).parents[2] / "samples/trace-audit-format-1.json"
    shown = CliRunner().invoke(main, ["report", str(stored)]).stdout
    assert "found 1 blind repeat" in shown
    assert "did not look for destructive calls" in shown


def test_a_destructive_call_is_shown_with_its_ending(tmp_path):
    saved(tmp_path / "a.json", conversation(("rm a.db", ""), ("rm b.db", "Denied\nExit code: 1")))
    shown = " ".join(trace("a.json").stdout.split())
    assert "destroys a.db, before any look. The log shows no error" in shown
    assert "destroys b.db, before any look. The call ended in an error" in shown
