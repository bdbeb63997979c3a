"""The pytest plug-in's entry point. It loads in every project, so it imports the engine only for a case."""

from pathlib import Path

import pytest

from explore_micro.doors.pytest.fixtures import live_store_guard as live_store_guard
from explore_micro.records.options import FLAGS, is_case_file


def flag_for(name: str) -> str:
    return f"--{name}" if name in ("arm", "seat") else f"--explore-{name.replace('_', '-')}"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("explore-micro")
    for name, flag in FLAGS.items():
        group.addoption(
            flag_for(name),
            dest=f"explore_{name}",
            action="append" if flag.repeatable else "store",
            metavar=flag.metavar,
            help=flag.help,
        )


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session: pytest.Session) -> None:
    config = session.config
    if asks_to_play(config) or _configures_an_arm(config.invocation_params.dir / "pyproject.toml"):
        from explore_micro.doors.pytest.run import start_playing

        start_playing(session)


def asks_to_play(config: pytest.Config) -> bool:
    return any(config.getoption(f"explore_{name}") for name in ("arm", "seat", "model"))


def _configures_an_arm(config_file: Path) -> bool:
    """A cheap first look; `start_playing` reads the table properly."""
    return config_file.is_file() and b"arm" in config_file.read_bytes().partition(b"[tool.explore")[2]


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not is_case_file(file_path.name):
        return None
    from explore_micro.doors.pytest.items import CaseFile

    return CaseFile.from_parent(parent, path=file_path)
