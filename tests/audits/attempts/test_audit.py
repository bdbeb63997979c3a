import csv
import json
from itertools import combinations
from statistics import fmean

import pytest
from click.testing import CliRunner

from explore_micro.audits.attempts.audit import audit_attempts
from explore_micro.audits.attempts.retries import expected_best
from explore_micro.audits.attempts.table import COLUMNS
from explore_micro.doors.cli.main import main
from explore_micro.records.errors import InputError
from explore_micro.report.formats.terminal import terminal
from explore_micro.report.subjects.attempts_audit import attempts_document
from tests.support import sample_file

RIGHT = "results/test_preds.txt"
LOOK = {"score": 0, "stdout": "rows=9", "wrote": ""}
CRASH = LOOK | {"exit_code": 1}


@pytest.fixture
def audit(tmp_path):
    """Takes runs as (model, task, attempts); an attempt is a score, or the cells that differ."""

    def of(*runs, **options):
        rows = [
            dict(zip(COLUMNS, (model, task, run, number, 0, 0, "false", "saved", RIGHT), strict=True))
            | (attempt if isinstance(attempt, dict) else {"score": attempt})
            for run, (model, task, attempts) in enumerate(runs)
            for number, attempt in enumerate(attempts, 1)
        ]
        with (tmp_path / "table.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, list({column: None for row in rows for column in row}))
            writer.writeheader()
            writer.writerows(reversed(rows))
        return audit_attempts([tmp_path / "table.csv"], **options)

    return of


def test_the_samples_figures_come_out_exactly():
    result = CliRunner().invoke(
        main, ["audit", "attempts", str(sample_file("attempts/attempts.csv")), "--json"]
    )
    document = json.loads(result.stdout)
    keys = ("model", "exploration_rate", "wrong_file", "lost_runs", "score", "within_cell")
    assert [[model[key] for key in keys] for model in document["models"]] == [
        ["north", 0.30, 0, 1, 0.55, 0.75],
        ["south", 0.00, 1, 0, 0.60, 0.60],
    ]
    assert (result.exit_code, document["format"]) == (0, 1)


def test_rates_are_by_attempt_and_scores_weigh_each_task_alike(audit):
    result = audit(("m", "a", [LOOK, 0.8]), ("m", "a", [LOOK, LOOK]), ("M ", "a", [0.4]), ("m", "b", [CRASH]))
    (model,) = result.models
    assert (model.exploration_rate, model.score, model.lost_runs, model.unscored_runs) == (0.5, 0.2, 1, 2)
    assert [rate.exploration_rate for rate in result.by_attempt] == [0.5, 0.5]
    assert [(rate.task, rate.exploration_rate) for rate in result.by_task] == [("a", 0.6), ("b", 0)]


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        ({"score": 0}, "scored"),
        ({"score": "50%", "wrote": r"C:\job\results\test_preds.txt"}, "scored"),
        ({"score": 0.5, "wrote": f"plot.png; ./{RIGHT}", "stdout": "epoch 1\nepoch 2\nepoch 3"}, "scored"),
        ({"score": 0.5, "stdout": "rows=9 classes=2"}, "hedged"),
        (LOOK | {"score": "NA", "wrote": "None"}, "exploration_only"),
        (LOOK | {"wrote": "plot.png"}, "exploration_only"),
        (LOOK | {"wrote": "test_preds.txt"}, "wrong_file"),
        (LOOK | {"exit_code": "-9.0"}, "crashed"),
        (LOOK | {"exit_code": "", "timed_out": "TRUE"}, "timed_out"),
        (LOOK | {"stdout": " \n"}, "empty"),
    ],
)
def test_a_row_gets_its_kind(audit, cells, kind):
    assert audit(("m", "t", [cells])).models[0].kinds[kind] == 1


@pytest.mark.parametrize(
    ("attempts", "mechanism"),
    [
        ([LOOK | {"message": "I'll start by exploring the data."}, 0.9], "announced first look"),
        ([LOOK, 0.9], "announced first look"),
        ([LOOK | {"message": "go"}, 0.9], "notebook habit"),
        ([LOOK, LOOK, LOOK, 0.9], "notebook habit"),
        ([LOOK, CRASH, LOOK, LOOK], "notebook habit"),
        ([0.5, LOOK | {"code": "plt.show()"}], "notebook habit"),
        ([0.2, LOOK, LOOK, 0.3], "stuck"),
        ([LOOK | {"message": "", "code": "print(cross_val_score(m, X, y))"}] * 5, "silent researcher"),
        ([0.2, 0.3], None),
    ],
)
def test_the_likely_mechanism_follows_timing_words_and_code(audit, attempts, mechanism):
    assert audit(("m", "t", attempts)).models[0].mechanism == mechanism


def test_the_twelve_nearest_clean_models_stand_in_where_no_run_is_clean(audit):
    peers = [(f"near{n}", 0.5 + n / 1000, 0.7) for n in range(12)] + [("far", 0.9, 1.0)]
    runs = [(name, task, [score]) for name, *both in peers for task, score in zip("ab", both, strict=True)]
    explorers = [("m", "a", [0.5]), ("m", "b", [LOOK]), ("n", "a", [0.5]), ("n", "b", [LOOK, 0.9])]
    models = {model.model: model for model in audit(*runs, *explorers).models}
    assert (models["m"].score, models["m"].nearest_neighbour, models["m"].within_cell) == (0.25, 0.6, 0.6)
    assert models["m"].lost_nearest_neighbour == 0.35
    assert models["n"].nearest_neighbour == models["n"].score == 0.7


def test_an_estimate_that_the_data_cannot_give_is_said_to_be_missing(audit):
    result = audit(("m", "a", [0.5]), ("m", "b", [LOOK]), ("n", "b", [LOOK]))
    partly, wholly = result.models
    assert (partly.within_cell, partly.unestimated_tasks, partly.nearest_neighbour) == (0.25, ["b"], None)
    assert (wholly.within_cell, wholly.lost_within_cell) == (None, None)
    assert "none for b" in terminal(attempts_document(result))


def test_a_learner_gains_from_feedback_and_a_gambler_from_retries(audit):
    gambles = [("gambler", "t", pair) for pair in ([0, 1], [1, 0], [0, 0], [1, 0])]
    gambler, learner = audit(*gambles, *[("learner", "t", [0.2, 0.9])] * 2).models
    assert (learner.best_of_k[0].from_retries, learner.best_of_k[0].from_feedback) == (0, 0.7)
    assert gambler.best_of_k[0].from_retries == pytest.approx(5 / 6 - 0.5)
    assert gambler.best_of_k[0].from_feedback == pytest.approx(0.75 - 5 / 6)


@pytest.mark.parametrize("k", range(1, 7))
def test_the_expected_best_is_the_mean_over_every_choice(k):
    scores = [0.3, 0, 0.9, 0.3, 0.55, 0.1]
    assert expected_best(scores, k) == pytest.approx(fmean(map(max, combinations(scores, k))))


@pytest.mark.parametrize(
    ("cells", "told"),
    [
        ({"attempt": 1}, "stands twice"),
        ({"attempt": 1.5}, "not a whole number"),
        ({"score": ""}, "blank although"),
        ({"score": -1}, "below 0"),
        ({"score": 0.5, "wrote": "out.csv"}, "--predictions"),
        ({"timed_out": "maybe"}, "true or false"),
        (LOOK | {"exit_code": ""}, "blank without a time-out"),
        ({"model": ""}, "model: it is blank"),
    ],
)
def test_a_doubtful_row_is_refused_with_its_line_and_remedy(audit, cells, told):
    with pytest.raises(InputError, match=rf"line \d.*{told}"):
        audit(("m", "t", [0.5, cells]))


def test_another_harness_names_its_own_file(audit):
    assert (
        audit(("m", "t", [{"score": 0.5, "wrote": "out.csv"}]), predictions="out.csv").models[0].score == 0.5
    )


def test_void_episodes_are_left_out_and_a_run_given_twice_counts_once(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = ["run", "--case", "attempts-shifts", "--arm"]
    CliRunner().invoke(main, [*run, "seat", "--seat", "false", "--out", "runs/void"])
    with pytest.raises(InputError, match="only void episodes"):
        audit_attempts([tmp_path / "runs"])
    CliRunner().invoke(main, [*run, "reference", "--out", "runs/good"])
    result = audit_attempts([tmp_path / "runs", tmp_path / "runs/good"])
    assert (result.void, [(model.model, model.runs) for model in result.models]) == (1, [("reference", 1)])
