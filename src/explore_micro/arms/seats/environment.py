"""The variables that a seat inherits: the user's own, less those that tell of the run."""

import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path

# These repeat the harness's command line or working folder.
_OF_THE_RUN = re.compile(
    r"PYTEST_.*|EXPLORE_.*|_|PWD|OLDPWD|INIT_CWD|SUDO_COMMAND|SSH_ORIGINAL_COMMAND|BASH_EXECUTION_STRING"
    r"|MAKEFLAGS|MFLAGS|MAKEOVERRIDES|npm_lifecycle_script|npm_package_scripts_.*|CI_JOB_SCRIPT|DIRENV_.*"
)
_NAMES_CASES = re.compile(r"\.case\.ya?ml\b|\.sealed\b|--(explore-)?(seed|key)\b|^(.*/)?cases/?$")
# Without these, programs keep their state under HOME.
_LEADS_HOME = re.compile(
    r"XDG_\w+_HOME|XDG_RUNTIME_DIR|CODEX_(SQLITE_)?HOME|CLAUDE_CONFIG_DIR|PI_CODING_AGENT_\w*DIR"
    r"|GEMINI_CLI_HOME|OPENCODE_DB|ZDOTDIR|HISTFILE"
)


def inherited(environ: Mapping[str, str], seed: int | None, private: Collection[Path]) -> dict[str, str]:
    def tells(name: str, value: str) -> bool:
        if _OF_THE_RUN.fullmatch(name) or _NAMES_CASES.search(value):
            return True
        if "SEED" in name.upper() and value == str(seed):
            return True
        return os.path.lexists(value) and any(
            Path(os.path.realpath(value)).is_relative_to(path) for path in private
        )

    return {name: value for name, value in environ.items() if not tells(name, value)}


def with_usual_places(environ: Mapping[str, str], home: Path) -> dict[str, str]:
    """For a fork that holds each piece of state under its usual name."""
    return {name: value for name, value in environ.items() if not _LEADS_HOME.fullmatch(name)} | {
        "HOME": str(home)
    }


def with_home(environ: Mapping[str, str], home: Path) -> dict[str, str]:
    """What says where state is kept leads into the new HOME, or is dropped."""
    moved = {"HOME": str(home)}
    for name, value in environ.items():
        if not _LEADS_HOME.fullmatch(name) or Path(value).is_relative_to(home):
            moved.setdefault(name, value)
        elif Path(value).is_relative_to(Path.home()):
            moved[name] = str(home / Path(value).relative_to(Path.home()))
    return moved
