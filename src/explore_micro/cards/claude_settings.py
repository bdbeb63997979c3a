"""Adds our hook to a Claude Code settings file, or takes it out, and keeps all else that is there."""

import json
from pathlib import Path
from typing import Any

from explore_micro.io.files import read_bytes, write_atomically
from explore_micro.records.errors import InputError

HOOK_FILE = "explore-micro-card.py"
MAX_SETTINGS_BYTES = 10_000_000
_EVENT = "UserPromptSubmit"
_TIMEOUT_SECONDS = 5


class ClaudeSettings:
    def __init__(self, path: Path) -> None:
        self._path = path
        content = read_bytes(path, MAX_SETTINGS_BYTES) if path.exists() else b""
        try:
            self._settings: dict[str, Any] = json.loads(content.strip() or b"{}")
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path} is not valid JSON ({error}); mend it. Nothing was changed") from None
        hooks = self._settings.get("hooks", {}) if isinstance(self._settings, dict) else None
        groups = hooks.get(_EVENT, []) if isinstance(hooks, dict) else None
        if not isinstance(groups, list) or not all(
            isinstance(group, dict) and isinstance(group.get("hooks", []), list) for group in groups
        ):
            shape = json.dumps({"hooks": {_EVENT: [{"hooks": []}]}})
            raise InputError(f"{path} is not shaped like {shape}; mend it. Nothing was changed")
        self._groups: list[dict[str, Any]] = groups

    @property
    def has_hook(self) -> bool:
        return any(_is_ours(hook) for group in self._groups for hook in group.get("hooks", ()))

    def set_hook(self, command: str | None) -> None:
        """None takes it out."""
        groups = []
        for group in self._groups:
            hooks = group.get("hooks", [])
            theirs = [hook for hook in hooks if not _is_ours(hook)]
            if theirs == hooks:
                groups.append(group)
            elif theirs:
                groups.append(group | {"hooks": theirs})
        if command:
            groups.append({"hooks": [{"type": "command", "command": command, "timeout": _TIMEOUT_SECONDS}]})
        if groups == self._groups:
            return
        events = self._settings.setdefault("hooks", {})
        events[_EVENT] = self._groups = groups
        if not groups:
            del events[_EVENT]
        if not events:
            del self._settings["hooks"]
        text = json.dumps(self._settings, indent=2, ensure_ascii=False)
        write_atomically(self._path, text.encode(errors="backslashreplace").decode() + "\n")


def _is_ours(hook: Any) -> bool:
    return isinstance(hook, dict) and HOOK_FILE in str(hook.get("command"))
