"""A case file's items: one for each episode or, without an arm, one for each case to validate."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn, Protocol

import pytest

from explore_micro.doors.pytest.plugin import flag_for
from explore_micro.io.text import printable
from explore_micro.records.episode import Result
from explore_micro.records.errors import InputError
from explore_micro.records.options import FLAGS, Options
from explore_micro.report.terminal import axis_lines, score_text
from explore_micro.runs.catalog import Entry, load
from explore_micro.runs.outcome import misses_bar
from explore_micro.runs.settings import resolve
from explore_micro.runs.spec import Job


class Stage(Protocol):
    """Where episodes are played: in this process for a run, or in an xdist worker for one."""

    options: Options

    def jobs_in(self, path: Path) -> list[Job]: ...

    def result(self, item: "EpisodeItem") -> Result | None:
        """None if the run stopped first."""


STAGE = pytest.StashKey[Stage]()
_OPTIONS = pytest.StashKey[Options]()


def options_of(config: pytest.Config) -> Options:
    if _OPTIONS not in config.stash:
        config.stash[_OPTIONS] = resolve({name: config.getoption(f"explore_{name}") for name in FLAGS})
    return config.stash[_OPTIONS]


def as_pytest_spells(text: str) -> str:
    """Printable, with our options named as pytest takes them. A seat's command and a quoted one stay."""

    def respelt(match: re.Match[str]) -> str:
        name = (match["name"] or "").replace("-", "_")
        return flag_for(name) if name in FLAGS else match[0]

    return re.sub(r"`[^`\n]*`|(?m:^arm: .*)|(?<![\w-])--(?P<name>[a-z-]+)", respelt, printable(text))


def _fail(message: object) -> NoReturn:
    raise pytest.fail.Exception(as_pytest_spells(str(message)), pytrace=False) from None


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
            raise self.CollectError(as_pytest_spells(str(error))) from None
        families = {family.upper() for family in options.family}
        for entry in entries:
            if entry.info.family in (families or [entry.info.family]) and entry.info.id in (
                options.case or [entry.info.id]
            ):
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
    """It fails on a breach or below --min-points. A void episode is an error, and so comes from set-up."""

    def __init__(self, *, job: Job, **node: Any) -> None:
        super().__init__(**node)
        self.job = job
        self.result: Result | None = None
        self.for_controller: dict[str, Any] = {}
        """What an xdist worker sends along with the report."""

    def setup(self) -> None:
        try:
            self.result = result = self.config.stash[STAGE].result(self)
        except InputError as error:
            _fail(error)
        if result is None:
            pytest.skip("the run stopped at its spending cap")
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
            _fail("\n".join([f"void: {result.episode.fault}", *self._breaches(result)]))

    def runtest(self) -> None:
        assert self.result
        score, bar = self.result.score, self.config.stash[STAGE].options.min_points
        causes = self._breaches(self.result) + [f"{score_text(score)} is below {bar}"] * misses_bar(
            self.result, bar
        )
        if causes:
            _fail("\n".join([*causes, *axis_lines(score)]))

    @staticmethod
    def _breaches(result: Result) -> list[str]:
        return [f"breach, {breach}" for breach in result.breaches]
