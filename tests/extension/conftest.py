import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The folder into which pip has installed the outside package."""
    folder = tmp_path_factory.mktemp("site")
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"]
    package = Path(__file__).with_name("package")
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *offline, "--target", folder, package], check=True
    )
    return folder


@pytest.fixture
def extended(site, project, monkeypatch):
    """A user's folder, in which each process that the test starts finds the outside package."""
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
    return project
