"""The pytest plug-in's entry point. It loads in every project, so it imports the engine only for a case."""

from pathlib import Path

import pytest

from explore_micro.doors.pytest.fixtures import live_store_guard as live_store_guard
from explore_micro.doors.pytest.options import add_options, asks_to_play, may_configure_an_arm
from explore_micro.records.options import is_case_file


def pytest_addoption(parser: pytest.Parser) -> None:
    add_options(parser)


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session: pytest.Session) -> None:
    config = session.config
    if asks_to_play(config) or may_configure_an_arm(config.invocation_params.dir / "pyproject.toml"):
        from explore_micro.doors.pytest.run import start_playing

        start_playing(session)
    elif config.getoption("explore_case") or config.getoption("explore_family"):
        from explore_micro.doors.pytest.items import check_selection

        check_selection(config)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not is_case_file(file_path.name):
        return None
    from explore_micro.doors.pytest.items import CaseFile

    return CaseFile.from_parent(parent, path=file_path)
