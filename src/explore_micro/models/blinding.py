"""Makes a plain model of a coding agent: no tools, instructions, memory or hooks, and no transcript."""

import os
import shutil
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from explore_micro.io.logins import Login
from explore_micro.models.blind_codex import write_settings

_LAUNCHERS = ("env", "timeout", "nice", "npx", "bunx")
_PACKAGES = {"claude-code": "claude", "pi-coding-agent": "pi"}


@dataclass(frozen=True)
class _Agent:
    flags: tuple[str, ...]
    home_variable: str
    usual_home: str
    login: str
    settings: tuple[str, ...]
    """The other files that say how its model is reached."""


_AGENTS = {
    "claude": _Agent(
        ("--tools", "", "--print", "--safe-mode", "--strict-mcp-config", "--no-session-persistence"),
        "CLAUDE_CONFIG_DIR",
        ".claude",
        ".credentials.json",
        ("settings.json", ".claude.json"),
    ),
    "codex": _Agent(
        ("exec", "--skip-git-repo-check", "--ephemeral"), "CODEX_HOME", ".codex", "auth.json", (".env",)
    ),
    "pi": _Agent(
        ("--print", "--no-tools", "--no-extensions", "--no-skills", "--no-context-files", "--no-session"),
        "PI_CODING_AGENT_DIR",
        ".pi/agent",
        "auth.json",
        ("settings.json", "models.json"),
    ),
}


class Blinded:
    """A command, with what to add to it. A program that is no known agent is left as it is."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self.variables: dict[str, str] = {}
        self._login: Login | None = None
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        for at, word in enumerate(words if Path(words[0]).name in _LAUNCHERS else words[:1], 1):
            name = Path(word).name.partition("@")[0]
            if (name := _PACKAGES.get(name, name)) in _AGENTS:
                self._blind(name, words[:at], words[at:])
                break

    def _blind(self, name: str, program: Sequence[str], own: Sequence[str]) -> None:
        agent = _AGENTS[name]
        if name == "codex":
            # It refuses a flag that it is given twice.
            own = [word for word in own if word not in (*agent.flags, "e")]
        self.words = [*program, *agent.flags, *own]
        if name == "claude":
            # Or it would read in any file that the judged text names with an @.
            self.variables["CLAUDE_CODE_DISABLE_ATTACHMENTS"] = "1"
            if sys.platform == "darwin":
                return  # The keychain has its login under the name of the real home.
        if name == "pi":
            # Or it would install the user's packages into the new home.
            self.variables["PI_OFFLINE"] = "1"
        # One home for all requests, so that the agent's own lock keeps two from refreshing the login at once.
        self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        home, moved = Path(self._scratch.name).resolve(), os.environ.get(agent.home_variable)
        real = Path(moved).expanduser() if moved else Path.home() / agent.usual_home
        for file in (agent.login, *agent.settings):
            original = Path.home() / file if file == ".claude.json" and not moved else real / file
            if original.is_file():
                shutil.copy(original, home / file)
        if name == "codex":
            write_settings(program, real, home)
        self.variables[agent.home_variable] = str(home)
        self._login = Login(real / agent.login, home / agent.login)

    def keep_the_login(self) -> None:
        if self._login:
            self._login.sync()

    def close(self) -> None:
        if self._scratch:
            self._scratch.cleanup()
