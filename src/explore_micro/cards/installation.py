"""One card for a project or a user: its pi extension, its Claude Code hook and their one switch."""

import json
import os
import re
import shlex
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Literal

from explore_micro.cards.claude_hook import is_on
from explore_micro.cards.claude_settings import HOOK_FILE, ClaudeSettings
from explore_micro.io.files import MAX_YAML_BYTES, read_bytes, validated, write_atomically
from explore_micro.records.base import Record
from explore_micro.records.errors import InputError
from explore_micro.runs.intervention import Intervention

MAX_CLAUDE_CHARACTERS = 10_000
"""Claude Code puts a preview in place of any longer context."""
SWITCH = Path(".explore-micro", "card.json")
_TEMPLATES = {"pi": "pi_extension.ts", "claude": "claude_hook.py"}
_EMBEDDED = re.compile(rb'card = (?:json\.loads|JSON\.parse)\(("(?:[^"\\]|\\.)*")\)')

_WITH_CARD = re.compile(rb"\bwith_card\b")
_NOT_SOURCE = re.compile(r"\..*|site-packages|node_modules")
_SOURCE_DEPTH = 6


class InstalledCard(Record):
    format: Literal[1] = 1
    name: str
    version: str
    text: str
    pattern: str
    switch: str
    """From the script's folder, so that a copy of the project or home has a switch of its own."""

    def is_like(self, other: "InstalledCard") -> bool:
        return (self.text, self.pattern) == (other.text, other.pattern)


class Placed(Record):
    agent: str
    file: Path
    name: str
    version: str
    text: str


class CardStatus(Record):
    on: bool
    user: bool
    switch: Path
    installed: tuple[Placed, ...]
    in_python: Path | None = None
    """A file of the project that calls `with_card`."""


class Installation:
    def __init__(self, folder: Path | None, *, user: bool) -> None:
        root = (folder.expanduser() if folder else Path.home() if user else Path.cwd()).resolve()
        if not root.is_dir():
            raise InputError(f"{root} is not a folder; check --dir")
        pi, claude = root / (".pi/agent" if user else ".pi"), root / ".claude"
        if user and not folder:
            pi = Path(os.environ.get("PI_CODING_AGENT_DIR") or pi).expanduser()
            claude = Path(os.environ.get("CLAUDE_CONFIG_DIR") or claude).expanduser()
        self._user = user
        self._switch = root / SWITCH
        self._scripts = {
            "pi": pi / "extensions" / "explore-micro-card.ts",
            "claude": claude / "hooks" / HOOK_FILE,
        }
        # The hook names this machine's Python, so it stays out of the settings that a team shares.
        self._settings = claude / ("settings.json" if user else "settings.local.json")

    def install(self, agents: Sequence[str], change: Intervention) -> None:
        """All that can be refused is, before anything is written."""
        card = change.required_card()
        if "claude" in agents and len(card.text) > MAX_CLAUDE_CHARACTERS:
            raise InputError(
                f"the card passes Claude Code's limit of {MAX_CLAUDE_CHARACTERS:,} characters; shorten it"
            )
        settings = ClaudeSettings(self._settings) if "claude" in agents else None
        earlier = {agent: self._card_in(agent) for agent in agents}
        for agent, before in earlier.items():
            script = self._scripts[agent]
            new = InstalledCard(
                name=change.name,
                version=change.version,
                text=card.text.strip(),
                pattern=card.pattern,
                switch=os.path.relpath(self._switch, script.resolve().parent),
            )
            if not (before and before.is_like(new)):
                self._write_switch(on=False)
            # JSON in a string of plain ASCII, which both languages read alike and neither runs.
            literal = json.dumps(json.dumps(new.model_dump()))
            template = Path(__file__).with_name(_TEMPLATES[agent]).read_text(encoding="utf-8")
            write_atomically(script, template.replace('"INSTALLED_CARD"', literal))
        if settings:
            settings.set_hook(self._hook_command())

    def remove(self, agents: Sequence[str]) -> None:
        present = [agent for agent in set(agents) if self._card_in(agent)]
        if "claude" in agents:
            ClaudeSettings(self._settings).set_hook(None)
        for agent in present:
            self._scripts[agent].unlink()
        if not (any(script.exists() for script in self._scripts.values()) or self._in_python):
            self._switch.unlink(missing_ok=True)

    def switch(self, *, on: bool) -> None:
        """Switching off in the wrong folder must not pass for success."""
        if not on and any(script.exists() for script in self._scripts.values()):
            self._write_switch(on=False)
        elif self.status().installed or self._in_python:
            self._write_switch(on=on)
        else:
            raise InputError(
                f"No card is installed for {self._switch.parent.parent}. "
                "`explore-micro card install pi claude` adds one; --user means the one for all projects."
            )

    def _write_switch(self, *, on: bool) -> None:
        write_atomically(self._switch, json.dumps({"format": 1, "on": on}) + "\n")

    def status(self) -> CardStatus:
        installed = [
            Placed(agent=agent, file=script, name=card.name, version=card.version, text=card.text)
            for agent, script in self._scripts.items()
            if (card := self._card_in(agent)) and (agent == "pi" or self._hook_is_set())
        ]
        return CardStatus(
            on=is_on(self._switch) or bool(self._in_python and not installed and not self._switch.exists()),
            user=self._user,
            switch=self._switch,
            installed=tuple(installed),
            in_python=self._in_python,
        )

    @cached_property
    def _in_python(self) -> Path | None:
        """`with_card` needs no installing, so the project's source says whether it is in use."""
        root = self._switch.parent.parent
        for folder, inner, names in () if self._user else os.walk(root):
            is_too_deep = len(Path(folder).relative_to(root).parts) >= _SOURCE_DEPTH
            inner[:] = [name for name in inner if not (is_too_deep or _NOT_SOURCE.fullmatch(name))]
            for file in (Path(folder, name) for name in names if name.endswith(".py")):
                with suppress(InputError, OSError):
                    if file.is_file() and _WITH_CARD.search(read_bytes(file, MAX_YAML_BYTES)):
                        return file
        return None

    def _hook_is_set(self) -> bool:
        try:
            return ClaudeSettings(self._settings).has_hook
        except InputError:
            return False

    def _card_in(self, agent: str) -> InstalledCard | None:
        script = self._scripts[agent]
        if not script.exists():
            return None
        found = _EMBEDDED.search(read_bytes(script, 10 * MAX_YAML_BYTES))
        try:
            embedded = json.loads(json.loads(found[1] if found else b""))
        except ValueError:
            raise InputError(f"{script} is not as `card install` wrote it; move it away") from None
        return validated(InstalledCard, embedded, script)

    def _hook_command(self) -> str:
        """Python exits with 2 if the script is gone, and a hook that exits with 2 blocks the message."""
        folder = "${CLAUDE_CONFIG_DIR:-$HOME/.claude}" if self._user else "$CLAUDE_PROJECT_DIR/.claude"
        # The real interpreter outlives a virtual environment.
        python = shlex.quote(str(Path(sys.executable).resolve()))
        return f'{python} -IS "{folder}/hooks/{HOOK_FILE}" || true'
