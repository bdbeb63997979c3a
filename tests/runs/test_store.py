import resource
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from explore_micro import run
from explore_micro.io.journal import Journal
from explore_micro.records.episode import Action, Episode, Key, Part, Result, Score
from explore_micro.records.errors import InputError
from explore_micro.runs.store import RunStore
from tests.support import sample_file
from tests.support.cases import cli, invoke, invoke_json

results = st.builds(
    lambda seed, text, point, void: Result(
        key=Key(case_hash="c" * 64, seed=seed, arm="seat:1"),
        case="case",
        family="E1",
        episode=Episode(reply=text, actions=(Action(command=text),)),
        score=Score(axes={"evidence": Part(point=point, reason=text)}, void=void),
    ),
    st.integers(-2, 2),
    st.text(),
    st.sampled_from([0, 1, None]),
    st.booleans(),
)


@pytest.fixture
def stored(project):
    return run(arm="reference", out="r").store


@settings(
    derandomize=True,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(results, max_size=8))
def test_each_key_stands_once_with_its_first_scored_result(stored, puts):
    expected = {}
    with tempfile.TemporaryDirectory() as folder:
        RunStore(Path(folder)).start(stored.manifest, [])
        for result in puts:
            RunStore(Path(folder)).put(result)
            if result.key not in expected or expected[result.key].score.status != "scored":
                expected[result.key] = result
        assert list(RunStore(Path(folder)).results()) == sorted(
            expected.values(), key=lambda each: each.key.seed
        )


def test_one_writer_at_a_time(stored):
    with stored.locked(), pytest.raises(InputError, match="another process is writing"):
        run(arm="reference", out="r")


def test_a_damaged_line_is_named(stored):
    journal = Path("r/run.jsonl")
    journal.write_text(journal.read_text().replace('{"', "{", 1))
    with pytest.raises(InputError, match="line 1 is damaged"):
        RunStore.existing(Path("r"))


@pytest.fixture
def rescored(project):
    """A run of format 1, whose first scores were 9 points and whose rescoring gave 10."""
    return shutil.copytree(sample_file("released/runs/rescored"), project / "r")


def points(folder):
    return sum(result.score.points for result in RunStore.existing(folder).results())


def raise_every_score(folder):
    store = RunStore.existing(folder)
    with store.rescoring({}) as put_score:
        for result in store.results():
            score = Score(axes=dict.fromkeys(result.score.axes, Part(point=1, reason="")))
            put_score(result.model_copy(update={"score": score}))


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: text.rstrip(),
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: text.replace(b"\n", b"\n\n"),
    ],
    ids=["CRLF", "no last newline", "BOM", "blank lines"],
)
def test_a_rescoring_survives_the_way_in_which_its_files_are_saved(rescored, saved):
    for expected in (10, 12):
        for file in rescored.glob("*.jsonl"):
            file.write_bytes(saved(file.read_bytes().removeprefix(b"\xef\xbb\xbf")))
        assert points(rescored) == expected
        raise_every_score(rescored)


def test_a_last_line_without_its_newline_is_kept_and_half_a_line_is_not(tmp_path):
    journal = Journal(tmp_path / "lines.jsonl")
    journal.append("first")
    journal.path.write_bytes(journal.path.read_bytes().rstrip())
    second = journal.append("second")
    journal.path.write_bytes(journal.path.read_bytes() + b'{"event": "ha')
    third = journal.append("third")
    assert [(offset, entry["event"]) for offset, entry in journal.entries()] == [
        (0, "first"),
        (second, "second"),
        (third, "third"),
    ]


def test_an_episode_that_is_judged_after_a_rescoring_keeps_its_later_score(project):
    shutil.copytree(sample_file("released/runs/plain"), "r")
    invoke("rescore", "r")
    store = RunStore.existing(Path("r"))
    (unjudged,) = (result for result in store.results() if result.score.undecided)
    judged = unjudged.model_copy(update={"score": Score(axes={"evidence": Part(point=1, reason="")})})
    store.put(judged)
    assert store.get(judged.key) == RunStore.existing(Path("r")).get(judged.key) == judged


def test_with_an_earlier_scores_file_deleted_the_latest_stands_and_is_not_overwritten(rescored):
    raise_every_score(rescored)
    (rescored / "scores-1.jsonl").unlink()
    second = (rescored / "scores-2.jsonl").read_bytes()
    assert points(rescored) == 12
    invoke("rescore", rescored)
    assert (rescored / "scores-2.jsonl").read_bytes() == second
    assert (rescored / "scores-3.jsonl").exists()


def test_two_joined_runs_are_refused(stored):
    other = run(arm="reference", case="loan-period").folder
    with Path("r/run.jsonl").open("a") as joined:
        joined.write((other / "run.jsonl").read_text())
    assert "holds two runs" in invoke("report", "r", exit_code=2).stderr


def test_an_unfinished_run_says_that_episodes_are_missing(project):
    run(arm="reference", variants=3, max_episodes=2, out="r")
    report = invoke_json("report", "r")
    assert report["missing"] == 4
    assert "4 are missing" in report["notices"][0]
    assert "4 are missing" in invoke("report", "r").stdout


def test_a_write_that_fails_names_its_file_and_the_run_resumes(project):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))

    arguments = ("run", "--arm", "reference", "--variants", "5", "--out", "r")
    assert "r/run.jsonl: File too large" in cli(*arguments, exit_code=2, preexec_fn=small_disk).stderr
    resumed = invoke_json(*arguments)
    assert (resumed["points"], resumed["resumed"] > 0) == (40, True)
