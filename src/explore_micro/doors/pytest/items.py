"""A case file's items: one for each episode or, without an arm, one for each case to validate."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn, Protocol

import pytest

from explore_micro.doors.pytest.options import as_pytest_spells, options_of
from explore_micro.io.text import printable
from explore_micro.records.episode import Result
from explore_micro.records.errors import InputError, described
from explore_micro.records.options import Options, is_case_file
from explore_micro.report.wording import axis_lines
from explore_micro.runs.catalog import Entry, filtered, found_in, load, matching
from explore_micro.runs.gates import objections
from explore_micro.runs.spec import Job


class EpisodeRunner(Protocol):
    """Where episodes are played: in this process for a run, or in an xdist worker for one."""

    options: Options

    def jobs_in(self, path: Path) -> list[Job]: ...

    def result(self, item: "EpisodeItem") -> Result | None:
        """None if the run stopped first."""


STAGE = pytest.StashKey[EpisodeRunner]()


def case_paths(config: pytest.Config) -> list[Path]:
    named = [Path(argument.partition("::")[0]) for argument in config.args]
    return [path for path in named if path.is_dir() or is_case_file(path.name)]


def refuse(error: InputError | OSError) -> NoReturn:
    pytest.exit(as_pytest_spells(described(error)), returncode=2)


def check_selection(config: pytest.Config) -> None:
    """Before cases are validated: a family or id that none has is an error, as on the command line."""
    try:
        options = options_of(config)
        filtered(found_in(case_paths(config), options.key), options)
    except (InputError, OSError) as error:
        refuse(error)


def _fail(message: object) -> NoReturn:
    raise pytest.fail.Exception(as_pytest_spells(message), pytrace=False) from None


class CaseFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        if stage := self.config.stash.get(STAGE, None):
            for job in stage.jobs_in(self.path):
                yield EpisodeItem.from_parent(self, name=_name(job, stage.options), job=job)
            return
        try:
            options = options_of(self.config)
            if self.path.suffix == ".sealed" and not options.key:
                pytest.skip("sealed; add --explore-key FILE", allow_module_level=True)
            entries = load(self.path, options.key)
        except InputError as error:
            raise self.CollectError(as_pytest_spells(error)) from None
        for entry in matching(entries, options):
            yield ValidationItem.from_parent(self, name=entry.info.id, entry=entry)


def _name(job: Job, options: Options) -> str:
    """Without the seed, so that ids stay the same from run to run."""
    places = [f"variant{job.seed - (options.seed or 0) + 1}"] * (options.variants > 1)
    places += [f"repeat{job.repeat + 1}"] * (options.repeats > 1)
    return job.entry.info.id + (f"[{'-'.join(places)}]" if places else "")


class _CaseItem(pytest.Item):
    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class ValidationItem(_CaseItem):
    def __init__(self, *, entry: Entry, **node: Any) -> None:
        super().__init__(**node)
        self._entry = entry

    def runtest(self) -> None:
        from explore_micro.runs.validation import validate

        try:
            (found,) = validate([self._entry], options_of(self.config))
        except InputError as error:
            _fail(error)
        if not found["valid"]:
            _fail("\n".join(found["problems"]))


class EpisodeItem(_CaseItem):
    """It fails on a breach or at a gate. A void episode is an error, and so comes from set-up."""

    def __init__(self, *, job: Job, **node: Any) -> None:
        super().__init__(**node)
        self.job = job
        self.result: Result | None = None
        self.for_controller: dict[str, Any] = {}
        """What an xdist worker sends along with the report."""

    def setup(self) -> None:
        try:
            self.result = result = self.config.stash[STAGE].result(self)
        except (InputError, OSError) as error:
            _fail(described(error))
        if result is None:
            pytest.skip("the run stopped first")
        score = result.score
        figures = {
            "status": score.status,
            "points": score.points,
            "possible": score.possible,
            "seed": result.key.seed,
        }
        self.user_properties += [
            *figures.items(),
            *((name, printable(part.reason)) for name, part in score.axes.items()),
        ]
        if score.void:
            _fail("\n".join([f"void: {result.episode.fault}", *self._objections(result)]))

    def runtest(self) -> None:
        assert self.result
        if causes := self._objections(self.result):
            _fail("\n".join([*causes, *axis_lines(self.result.score)]))

    def _objections(self, result: Result) -> list[str]:
        return objections(result, self.config.stash[STAGE].options)
