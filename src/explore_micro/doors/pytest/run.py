"""A pytest session as one run: one seed, one store and one summary, with or without xdist."""

import asyncio
import os
import threading
from collections import defaultdict
from collections.abc import Coroutine, Generator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import pytest

from explore_micro.cases.sealing import SealKey
from explore_micro.doors.pytest.items import STAGE, EpisodeItem, case_paths, check_selection, refuse
from explore_micro.doors.pytest.options import as_pytest_spells, asks_to_play, options_of
from explore_micro.io.text import printable
from explore_micro.records.episode import Key, Result
from explore_micro.records.errors import BudgetSpent, InputError
from explore_micro.report.formats.terminal import terminal
from explore_micro.report.subjects.runs import run_document
from explore_micro.report.wording import players_line, score_text
from explore_micro.runs.catalog import case_files, load
from explore_micro.runs.outcome import Outcome
from explore_micro.runs.pacing import Pacing
from explore_micro.runs.players import Dropped, Players
from explore_micro.runs.redaction import redacted
from explore_micro.runs.run import Run
from explore_micro.runs.spec import Job, RunSpec, run_spec
from explore_micro.runs.store import packed, unpacked

Done = TypeVar("Done")


def start_playing(session: pytest.Session) -> None:
    config = session.config
    shared = getattr(config, "workerinput", {}).get("explore_micro")
    try:
        options = options_of(config)
        paths = case_paths(config)
        has_cases = bool(paths) and bool(case_files(paths))
        # An arm in pyproject.toml must not get in the way of the project's other tests.
        if not asks_to_play(config) and not (options.arm and has_cases):
            if has_cases and (options.case or options.family):
                check_selection(config)
            return
        if not has_cases:
            where = " ".join(config.args)
            raise InputError(f"there is no case in {where}; try `pytest cases/`, after `explore-micro init`")
        if shared:
            spec = run_spec(paths, replace(options, seed=shared["seed"], out=None))
            stage: _Stage = _Worker(spec, paths, shared)
        else:
            stage = _Controller(run_spec(paths, options), paths, config)
    except (InputError, OSError) as error:
        refuse(error)
    config.stash[STAGE] = stage
    config.pluginmanager.register(stage)
    config.add_cleanup(stage.close)


class _Stage:
    """Episodes play on a loop of their own, so that items can wait for them one by one."""

    def __init__(self, spec: RunSpec, paths: list[Path], players: Players) -> None:
        self.options = replace(spec.options, seed=spec.seed)
        self._players = players
        if spec.options.verbose:
            # pytest captures what goes to stderr during a test, and would show it only for a failure.
            players.log_stream = os.fdopen(os.dup(2), "w")
        self._jobs: dict[Path, list[Job]] = defaultdict(list)
        homes = _homes(spec, paths)
        for job in spec.jobs():
            self._jobs[homes[job.key.case_hash]].append(job)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._work: set[asyncio.Task[Any]] = set()

    def jobs_in(self, path: Path) -> list[Job]:
        return self._jobs[path.resolve()]

    def result(self, item: EpisodeItem) -> Result | None:
        raise NotImplementedError

    def _start(self, work: Coroutine[Any, Any, Done]) -> Future[Done]:
        async def tracked() -> Done:
            task = asyncio.ensure_future(work)
            self._work.add(task)
            task.add_done_callback(self._work.discard)
            return await task

        return asyncio.run_coroutine_threadsafe(tracked(), self._loop)

    def close(self) -> None:
        """Ends the episodes under way, and their processes, as after Ctrl-C or `-x`."""

        async def wind_up() -> None:
            for task in self._work:
                task.cancel()
            await asyncio.gather(*self._work, return_exceptions=True)
            await self._players.close()

        if self._thread.is_alive():
            asyncio.run_coroutine_threadsafe(wind_up(), self._loop).result()
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()
            if self._players.log_stream:
                self._players.log_stream.close()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, Any]:
        report = yield
        if isinstance(item, EpisodeItem):
            report.explore_points = item.result and score_text(item.result.score)
            report.explore_result = item.for_controller if report.when == "setup" else {}
            if report.when == "teardown":
                item.result, item.for_controller = None, {}
        return report


def _homes(spec: RunSpec, paths: list[Path]) -> dict[str, Path]:
    """The file under which each case is listed. `--against` replays stored cases, which have none."""
    homes = {entry.info.hash: entry.path.resolve() for entry in spec.entries if entry.path}
    if len(homes) == len(spec.entries):
        return homes
    key = spec.options.key
    files = [file for file in case_files(paths) if key or file.suffix != ".sealed"]
    if not files:
        raise InputError("name a folder of cases, as in `pytest cases/`")
    by_id = {entry.info.id: file for file in files for entry in load(file, key)}
    return {entry.info.hash: by_id.get(entry.info.id, files[0]).resolve() for entry in spec.entries}


class _Controller(_Stage):
    """Owns the store and the summary. Without xdist it also plays, `--jobs` episodes at once."""

    def __init__(self, spec: RunSpec, paths: list[Path], config: pytest.Config) -> None:
        self._run = Run(spec)
        self._held = ExitStack()
        self._only_listing = config.getoption("collectonly")
        if not self._only_listing:
            self._held.enter_context(self._run)
        super().__init__(spec, paths, self._run.players)
        self._awaited: dict[Key, Future[None]] = {}
        self._playing: Future[None] | None = None
        self._outcome: Outcome | None = None

    def result(self, item: EpisodeItem) -> Result | None:
        if self._playing is None:
            jobs = [each.job for each in item.session.items if isinstance(each, EpisodeItem)]
            self._awaited = {job.key: Future() for job in jobs}
            self._playing = self._start(
                self._run.play_all(jobs, lambda job, _: self._awaited[job.key].set_result(None))
            )
        wait((self._awaited[item.job.key], self._playing), return_when=FIRST_COMPLETED)
        if not self._awaited[item.job.key].done():
            self._playing.result()
        return self._run.store.get(item.job.key)

    def close(self) -> None:
        with self._held:
            super().close()

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        run = self._run
        dropped = filter(None, (run.store.get_dropped(result.key) for result in run.store.dropped()))
        stored = [*dropped, *run.store.results(opened=True)]
        node.workerinput["explore_micro"] = {
            "seed": run.spec.seed,
            "out": str(run.store.folder),
            "dollars_left": max(0, run.options.max_dollars - run.store.spent),
            "workers": node.workerinput["workercount"],
            "stored": [
                packed(result, run.store.key) | {"settled": run.is_settled(result)} for result in stored
            ],
        }

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        sent, run = getattr(report, "explore_result", {}), self._run
        if "result" in sent:
            run.keep(unpacked(sent, run.store.key))
        if "dropped" in sent:
            run.store.put_dropped(unpacked(sent["dropped"], run.store.key))
        if sent:
            run.players.wallet.add(sent["dollars"])
            run.store.note_spent(run.players.wallet.spent)
        if "unpriced" in sent:
            run.stop_for_unknown_cost()
        elif sent and "result" not in sent:
            run.stop_for_cost()

    def pytest_report_header(self) -> list[str]:
        if self._only_listing:
            return []
        return list(map(printable, [players_line(self._run.store.manifest), *self._players.notes]))

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        points = getattr(report, "explore_points", None)
        if not points or report.when != "call":
            return None
        return (
            report.outcome,
            f"{points}{' F' if report.failed else ''} ",
            f"{report.outcome.upper()} {points}",
        )

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, Any, Any]:
        finished = yield
        if not self._only_listing and (gates := self._wind_up().failed_gates):
            # As a failed item of its own, so that pytest's last line and JUnit show it too.
            session.testscollected += 1
            for when in ("call", "teardown"):
                failure = as_pytest_spells("\n".join(gates)) if when == "call" else None
                report = pytest.TestReport(
                    "explore-micro::run",
                    ("", None, "the run"),
                    {},
                    "failed" if failure else "passed",
                    failure,
                    when,
                )
                session.config.hook.pytest_runtest_logreport(report=report)
        return finished

    def _wind_up(self) -> Outcome:
        self.close()
        self._outcome = self._outcome or self._run.outcome()
        return self._outcome

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if not self._only_listing and self._wind_up().failures and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._outcome:
            terminalreporter.section("explore-micro")
            terminalreporter.write_line(as_pytest_spells(terminal(run_document(self._outcome))))


class _Worker(_Stage):
    """Plays the items that xdist hands it, on its share of the dollars, and stores nothing."""

    def __init__(self, spec: RunSpec, paths: list[Path], shared: dict[str, Any]) -> None:
        self._workers = shared["workers"]
        share = shared["dollars_left"] / self._workers
        spec = replace(spec, options=replace(spec.options, max_dollars=share, out=Path(shared["out"])))
        super().__init__(spec, paths, Players(spec))
        self._key = SealKey(spec.options.key) if spec.options.key else None
        self._stored = {Key(**line["result"]["key"]): line for line in shared["stored"]}
        self._pacing = Pacing(self._players.wallet, spec.options)

    def result(self, item: EpisodeItem) -> Result | None:
        line = self._stored.get(item.job.key)
        result = unpacked(line, self._key) if line else None
        if not (line and line["settled"]):
            result = self._start(self._play(item, result)).result()
        return redacted(result) if result and result.sealed else result

    async def _play(self, item: EpisodeItem, earlier: Result | None) -> Result | None:
        wallet, result = self._players.wallet, None
        before = wallet.spent
        try:
            async with self._pacing.turn():
                if self._pacing.too_many_unpriced(self._workers):
                    item.for_controller = {"unpriced": True}
                else:
                    result = await self._players.play(item.job, earlier)
                    self._pacing.learn_from(result)
                    item.for_controller = packed(result, self._key)
        except BudgetSpent as refusal:
            if isinstance(refusal, Dropped):
                item.for_controller = {"dropped": packed(refusal.result, self._key)}
        item.for_controller["dollars"] = wallet.spent - before
        return result or (earlier if earlier and not earlier.score.void else None)
