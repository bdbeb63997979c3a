"""The top-level folders that ship with the package."""

from functools import cache
from pathlib import Path
from typing import Literal

Folder = Literal["fixture", "cases", "scorer", "interventions", "docs"]

_PACKAGE = Path(__file__).resolve().parent.parent


def shipped(folder: Folder) -> Path:
    """A wheel holds the folders inside the package; a checkout holds them beside `src`."""
    installed = _PACKAGE / "_data"
    return (installed if installed.is_dir() else _PACKAGE.parent.parent) / folder


@cache
def shipped_text(folder: Folder, name: str) -> str:
    return (shipped(folder) / name).read_text(encoding="utf-8")
