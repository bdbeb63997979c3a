"""Lays out a new user's folder."""

import shutil
import tomllib
from pathlib import Path

from explore_micro.doors.cli.workflow import workflow
from explore_micro.io.data import shipped
from explore_micro.records.errors import InputError

_OURS = """[tool.explore-micro]
# Your own agent goes here: a command, or claude, codex, gemini, opencode or pi.
seat = "explore-micro-baseline"
"""
_PYTEST = """# Keeps pytest's root here when an option's value is a path.
[tool.pytest.ini_options]
"""
WORKFLOW = Path(".github/workflows/explore-micro.yml")
_OTHER_PYTEST_CONFIGS = ("pytest.ini", "pytest.toml", "tox.ini", "setup.cfg")


def scaffold(folder: Path, *, ci: bool = False) -> tuple[list[Path], list[Path]]:
    """The files that were written, and those that were there already."""
    additions = {"pyproject.toml": _missing_config(folder), ".gitignore": _missing_ignores(folder)}
    written, kept = [], []
    for name in ("cases", "interventions"):
        for source in sorted(path for path in shipped(name).rglob("*") if path.is_file()):
            target = folder / name / source.relative_to(shipped(name))
            if target.exists():
                kept.append(target)
            else:
                target.parent.mkdir(parents=True, exist_ok=True)
                written.append(Path(shutil.copyfile(source, target)))
    for file_name, addition in additions.items():
        target = folder / file_name
        if addition:
            gap = "\n\n" if target.exists() and target.stat().st_size else ""
            with target.open("a", encoding="utf-8") as file:
                file.write(gap + addition)
        (written if addition else kept).append(target)
    if ci and (folder / WORKFLOW).exists():
        kept.append(folder / WORKFLOW)
    elif ci:
        settings = tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8-sig"))
        (folder / WORKFLOW).parent.mkdir(parents=True, exist_ok=True)
        seat = str(settings["tool"]["explore-micro"].get("seat", ""))
        (folder / WORKFLOW).write_text(workflow(seat), encoding="utf-8")
        written.append(folder / WORKFLOW)
    return written, kept


def _missing_config(folder: Path) -> str:
    path = folder / "pyproject.toml"
    try:
        text = path.read_text(encoding="utf-8-sig") if path.exists() else ""
        tools = tomllib.loads(text).get("tool", {})
        # A pytest table here would take over from the project's own config in another file.
        has_pytest = "pytest" in tools or any((folder / name).exists() for name in _OTHER_PYTEST_CONFIGS)
        addition = "\n".join([_OURS] * ("explore-micro" not in tools) + [_PYTEST] * (not has_pytest))
        tomllib.loads(f"{text}\n{addition}")
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} cannot take our table ({error}); fix it, or init another folder") from None
    return addition


def _missing_ignores(folder: Path) -> str:
    path = folder / ".gitignore"
    present = path.read_bytes().split() if path.exists() else []
    return "".join(f"{line}\n" for line in ("/runs/", "*.key") if line.encode() not in present)
