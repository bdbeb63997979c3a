import gc
import os
import re

import pytest

from tests.support.cases import STOCK, write_case

_BEYOND_INSTALLING = re.compile(
    r"shared/.* is absent|has no overlays|cannot do that here|no folder can be mounted|only root can"
    r"|curl is not the version|cannot be downloaded"
)


def pytest_addoption(parser):
    parser.addoption("--fail-on-skip", action="store_true", help="Fail a test that lacks a tool.")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("fail_on_skip") and not hasattr(report, "wasxfail"):
        reason = report.longrepr[-1]
        if not _BEYOND_INSTALLING.search(reason):
            report.outcome, report.longrepr = "failed", f"{reason}; .ci/run must install what it needs"
    return report


def pytest_configure():
    # With every SDK and test loaded, Python's default spends much of the run looking for garbage.
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True, scope="session")
def no_real_provider():
    """No test, and no process that one starts, sees the developer's keys or endpoints."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("ANTHROPIC_", "OPENAI_", "OPENROUTER_", "EXPLORE_MICRO_KEY_")):
                patch.delenv(name)
        yield


@pytest.fixture
def project(tmp_path, monkeypatch):
    """The working folder of a user with two cases."""
    monkeypatch.chdir(tmp_path)
    write_case(tmp_path / "cases")
    write_case(tmp_path / "cases", STOCK)
    return tmp_path
