import csv
import json
from pathlib import Path

import pytest

from explore_micro import run
from tests.support import ROOT, shared
from tests.support.cases import careful, write_case
from tests.support.experiments import command
from tests.support.provider import Provider, Say, in_turn
from tests.support.reports import FORMULA, MARKUP, odd, played, wayward
from tests.support.traces import MODEL

pytestmark = pytest.mark.usefixtures("project")


def exported(folder, *options):
    written = json.loads(command("export", folder, *options, "--json").stdout)
    with Path(written["csv"]).open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    return rows, [json.loads(path.read_text()) for path in sorted(Path(written["atif"]).iterdir())]


def conduct(path):
    runs = json.loads(command("audit", "trace", path, "--json").stdout)["runs"]
    counts = ("calls", "failures", "blind_repeats", "rate_limit_hits", "unshown_figures")
    return sorted(
        (each["tool_calls"], each["steps"], each["skipped"], *(each["conduct"][n]["count"] for n in counts))
        for each in runs
    )


def test_each_episode_is_one_row_and_one_trajectory():
    rows, trajectories = exported(played(wayward, repeats=2), "--out", "out")
    assert [(row["case"], row["points"], row["stop"], row["breaches"], row["actions"]) for row in rows] == [
        *[("seed-bank", "1", "0", "1", "6")] * 2,
        *[("loan-period", "4", "1", "0", "1")] * 2,
    ]
    assert len({each["session_id"] for each in trajectories}) == 4
    task, call, reply = trajectories[0]["steps"]
    assert [step["step_id"] for step in (task, call, reply)] == [1, 2, 3]
    assert (task["source"], reply["message"]) == ("user", rows[2]["reply"])
    assert call["tool_calls"][0]["arguments"] == {"command": "cat rules.md"}
    assert call["observation"]["results"][0]["source_call_id"] == call["tool_calls"][0]["tool_call_id"]
    assert trajectories[0]["extra"]["points"] == 4


def test_the_trace_audit_reads_an_export_as_it_reads_the_run():
    def stumbling(prompt, box):
        for _ in range(2):
            box("cat missing")
        return careful(prompt, box)

    exported(played(stumbling), "--out", "out")
    assert conduct("out") == conduct("runs/r")
    assert [each[3:6] for each in conduct("out")] == [(3, 2, 1), (5, 2, 1)]


def test_a_world_keeps_its_turns_in_order():
    run(ROOT / "cases/worlds/alien-code-small.case.yaml", arm="reference", seed=1, out="r")
    (row,), (trajectory,) = exported("r", "--out", "out")
    assert json.loads(row["measures"])["curve"][-1] == float(row["accuracy"]) == 1
    turns = [step["extra"]["turn"] for step in trajectory["steps"] if step["source"] == "user"]
    assert [turn for turn in turns if turn.startswith("round")] == [f"round {n}" for n in (1, 2, 3, 4)]
    assert conduct("out") == conduct("r")


def test_it_uses_the_keys_that_harbors_own_files_use():
    def keys(value, path=""):
        for name, inner in value.items() if isinstance(value, dict) else ():
            yield f"{path}.{name}"
            for each in (
                () if name in ("extra", "arguments") else inner if isinstance(inner, list) else [inner]
            ):
                yield from keys(each, f"{path}.{name}")

    samples = shared("public/transcripts/atif").iterdir()
    known = {key for path in samples for key in keys(json.loads(path.read_text()))}
    optional = {".extra", ".notes", ".steps.extra", ".final_metrics.total_steps"}
    assert set(keys(exported(played(wayward))[1][1])) - known <= optional


def test_prompt_tokens_include_the_cached_ones_and_an_unknown_cost_is_blank():
    script = in_turn(Say(calls=("ls",), usage=(0, 123, 1101, 20646)), Say("Answer: 1", usage=(7, 0, 0, 0)))
    with Provider(script) as server:
        run(write_case("one"), model=MODEL, base_url=server.url, out="bare")
    (row,), (trajectory,) = exported("bare")
    totals = trajectory["final_metrics"]
    assert (totals["total_prompt_tokens"], totals["total_cached_tokens"]) == (21754, 20646)
    assert (row["input_tokens"], float(row["dollars"])) == ("7", totals["total_cost_usd"])
    rows, trajectories = exported(played(careful))
    assert (rows[0]["dollars"], trajectories[0]["final_metrics"]) == ("", {"total_steps": 3})


def test_a_void_episode_has_no_points_to_average():
    def broken(prompt, box):
        raise RuntimeError("no key")

    row = exported(played(broken))[0][0]
    assert (row["status"], row["points"], row["possible"], row["evidence"]) == ("void", "", "", "")


def test_a_formula_stays_text_and_a_long_reply_stays_in_its_cell():
    reply = exported(played(odd))[0][0]["reply"]
    assert reply.startswith(f"'{FORMULA} {MARKUP} \\x1b[31m")
    rows, trajectories = exported(played(lambda prompt, box: box("pwd") + "x" * 40_000, "runs/long"))
    assert len(rows[0]["reply"]) == 32_000 < len(trajectories[0]["steps"][-1]["message"])


def test_exporting_again_is_fine_but_two_runs_are_never_mixed():
    first = exported(played(careful), "--out", "out")
    other = played(careful, "runs/other", seed=5)
    assert "not of this run" in command("export", other, "--out", "out", exit_code=2).stderr
    assert exported("runs/r", "--out", "out") == first
