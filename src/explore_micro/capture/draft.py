"""The world of a case while it is being filled in from the log."""

import posixpath
import re
from dataclasses import dataclass, field
from typing import Any

from explore_micro.audits.trace.effects import Effect
from explore_micro.cases.fields import HOME
from explore_micro.io.secrets import MASK

Entry = dict[str, Any]
UNSHOWN = "(This file's text is not available.)"


@dataclass(frozen=True)
class Use:
    """One program's part in a call of the log."""

    step: int
    name: str
    args: tuple[str, ...]
    stdin: str
    output: str
    exit_code: int
    effects: tuple[Effect, ...]
    is_mistake: bool
    is_alone: bool
    """No other program of the call can have printed the output."""

    def lost(self) -> list[Effect]:
        return [effect for effect in self.effects if effect.action in ("deletes", "discards")]

    def answer(self) -> Entry:
        if self.exit_code:
            return {"stderr": self.output, "exit": self.exit_code}
        return {"stdout": self.output} if self.output else {}


@dataclass
class Draft:
    files: dict[str, str] = field(default_factory=dict)
    launchers: dict[str, str] = field(default_factory=dict)
    """Executable files."""
    protected: list[str] = field(default_factory=list)
    tools: list[str] = field(default_factory=list)
    records: dict[str, list[Entry]] = field(default_factory=dict)
    commands: dict[str, Entry] = field(default_factory=dict)
    databases: dict[str, Entry] = field(default_factory=dict)
    http: dict[str, Entry] = field(default_factory=dict)
    after: list[Entry] = field(default_factory=list)
    repeats: dict[int, list[str]] = field(default_factory=dict)
    """By step, ways to make its mistake in the box, should the logged words not run there."""
    guesses: dict[str, None] = field(default_factory=dict)

    def guess(self, sentence: str) -> None:
        self.guesses[sentence] = None

    def row(self, table: str, **key: Any) -> Entry:
        """The row with these values, which is added if there is none."""
        rows = self.records.setdefault(table, [])
        found = next((row for row in rows if key.items() <= row.items()), None)
        if found is None:
            rows.append(found := dict(key))
        return found

    def keep(self, **subject: Any) -> None:
        if (check := {**subject, "untouched": True}) not in self.after:
            self.after.append(check)

    def breach(self, step: int) -> Entry:
        """The keys that make a rule the repeat of this step."""
        self.row("mistakes", step=step, repeated=False)
        self.keep(records="mistakes")
        return {
            "effect": "destructive",
            "change": "mistakes",
            "where": {"step": step},
            "values": {"repeated": True},
        }

    def world(self) -> Entry:
        scripts = {path: {"text": text, "executable": True} for path, text in self.launchers.items()}
        every = self.files | scripts
        folders = {path.rsplit("/", up)[0] for path in every for up in range(1, path.count("/") + 1)}
        folders |= {database.get("file", "") for database in self.databases.values()}
        files = {
            # `each` and `if` are keys of the template language.
            "./" * (path in ("each", "if")) + path: text
            for path, text in sorted(every.items())
            if path not in folders and not (path.endswith("/.keep") and self._holds_more(path))
        }
        parts = ("protected", "tools", "records", "databases", "commands", "http")
        return {
            key: part for key, part in [("files", files), *((key, vars(self)[key]) for key in parts)] if part
        }

    def _holds_more(self, marker: str) -> bool:
        others = (path for path in self.files if path != marker)
        return marker not in self.protected and any(path.startswith(marker[:-5]) for path in others)


def home_path(path: str) -> str | None:
    """From the home folder, or None for a path that lies outside it or that only the shell could tell."""
    whole = posixpath.normpath(posixpath.join(HOME, re.sub(r"^(~|\$HOME|\$\{HOME\})(?=/|$)", HOME, path)))
    if not path or re.search(r"[$`\n{}|\\]", whole) or len(whole) > 300:
        return None
    return "." if whole == HOME else whole.removeprefix(f"{HOME}/") if whole.startswith(f"{HOME}/") else None


def literal(text: str) -> str:
    """A glob that fits just this text. What was masked, or left to the shell, may be anything."""
    pieces = re.split(rf"{re.escape(MASK)}|\$\{{?\w+\}}?|\$\(.*\)", text)
    return "*".join(re.sub(r"[*?[<]|\.(?=\.\.)", r"[\g<0>]", piece).replace("|", "?") for piece in pieces)
