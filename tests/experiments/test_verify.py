import shutil
from contextlib import chdir
from pathlib import Path

import pytest

from explore_micro.records.episode import Score
from explore_micro.runs.store import RunStore
from tests.support.cases import STOCK, write_case
from tests.support.experiments import PLAN, SHORT, prereg, refusal, write_plan


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    with chdir(folder := tmp_path_factory.mktemp("finished")):
        write_case("cases")
        write_case("cases", STOCK)
        prereg("lock", write_plan(**SHORT))
        return folder, Path(prereg("run", PLAN)["run"])


@pytest.fixture
def run(finished, project):
    """The run's folder, in a copy of a finished experiment."""
    folder, run = finished
    assert not run.is_absolute()
    shutil.copytree(folder, project, dirs_exist_ok=True)
    return run


def rewrite(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new, -1 if "attempts" in str(path) else 1))


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("{run}/run.jsonl", '"point": 0', '"point": 1', "did not follow from the episode"),
        ("{run}/run.jsonl", '"command": "ls"', '"command": "ls -a"', "episodes or their scores were changed"),
        ("{run}/run.jsonl", "Stop once", "Halt once", "differs from the lock in: intervention"),
        ("{run}/run.jsonl", '"event": "episode"', '"event": "other"', "pair 1 is missing"),
        ("{run}/run.jsonl", '"result":', "", "damaged"),
        ("{run}/experiment.yaml", "gain: 6.0", "gain: 9.0", "metrics.gain"),
        ("prereg/trial.record.yaml", "decision: keep", "decision: reject", "give in: decision"),
        ("prereg/trial.record.md", "Keep", "Reject", "is not the write-up"),
        ("prereg/trial.plan.yaml", "1/24", "1/48", "changed after the lock"),
        ("prereg/trial.lock.json", '"max_pairs": 4', '"max_pairs": 2', "edited after it was written"),
        ("prereg/attempts.jsonl", '"keep"', '"reject"', "the episodes give keep"),
    ],
)
def test_an_edit_is_reported(run, file, old, new, words):
    rewrite(file.format(run=run), old, new)
    found = prereg("verify", PLAN, exit_code=1)
    assert not found["intact"]
    assert words in "\n".join(found["problems"])


def test_a_rescoring_leaves_the_verdict_and_its_verification_alone(run):
    store = RunStore(run)
    with store.rescoring({"judge": "command/another"}) as put_score:
        for result in store.results():
            put_score(result.model_copy(update={"score": Score(axes={}, void=True)}))
    assert all(result.score.void for result in RunStore(run).results())
    assert prereg("verify", PLAN)["decision"] == "keep"


def test_a_moved_run_is_verified_where_it_is(run):
    run.rename("elsewhere")
    assert "is not a run" in prereg("verify", PLAN, exit_code=1)["problems"][0]
    assert prereg("verify", PLAN, "--out", "elsewhere")["decision"] == "keep"


def test_a_lost_record_is_written_again_without_playing(run):
    record, before = Path("prereg/trial.record.yaml"), (run / "run.jsonl").read_text()
    text = record.read_text()
    record.unlink()
    prereg("run", PLAN)
    assert (record.read_text(), (run / "run.jsonl").read_text()) == (text, before)


def test_an_experiment_does_not_go_on_from_edited_episodes(project):
    prereg("lock", write_plan())
    prereg("run", PLAN, "--max-episodes", 12, exit_code=1)
    rewrite(next(Path("runs").glob("*/run.jsonl")), '"point": 0', '"point": 1')
    assert "changed or removed" in refusal("run", PLAN)
