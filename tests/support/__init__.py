"""What tests share."""

from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def shared(name):
    """A file or folder of the outside samples. The test is skipped where they are absent."""
    path = ROOT.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"../shared/{name} is absent")
    return path


def sample_file(name):
    """A file or folder of the project's own samples."""
    return ROOT / "tests" / "samples" / name


def example_file(name):
    """A file or folder that the guides use too."""
    return ROOT / "examples" / name
