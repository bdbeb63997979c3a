"""Makes a plain model of a coding agent: no tools, instructions, memory or hooks, and no transcript."""

import json
import os
import shutil
import subprocess
import tempfile
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from explore_micro.records.errors import ProviderFault

_LAUNCHERS = ("env", "timeout", "nice", "npx", "bunx")
_PACKAGES = {"claude-code": "claude", "pi-coding-agent": "pi"}
_FLAGS = {
    "claude": ("--tools", "", "--print", "--safe-mode", "--strict-mcp-config", "--no-session-persistence"),
    "codex": ("exec", "--skip-git-repo-check", "--ephemeral"),
    "pi": (
        *("--no-tools", "--no-extensions", "--no-skills", "--no-prompt-templates", "--no-context-files"),
        # These two stand in for the user's SYSTEM.md and APPEND_SYSTEM.md.
        *("--system-prompt", "Do as the message asks.", "--append-system-prompt", ""),
        *("--print", "--no-session"),
    ),
}

# All else in Codex's settings is left behind, so that a later kind of instruction is too.
_CODEX_ACCESS = (
    *("model", "model_provider", "model_providers", "model_reasoning_effort", "service_tier", "oss_provider"),
    *("openai_base_url", "chatgpt_base_url", "forced_login_method", "forced_chatgpt_workspace_id"),
    *("cli_auth_credentials_store", "analytics", "feedback"),
)
_CODEX_FEATURES = (
    *("shell_tool", "unified_exec", "view_image", "image_generation", "browser_use", "computer_use", "apps"),
    *("plugins", "hooks", "memories", "goals", "multi_agent", "sleep_tool", "tool_suggest", "code_mode_host"),
    *("shell_snapshot", "daemon_auto_start"),
)
_CODEX_OFF = {
    "features": dict.fromkeys(_CODEX_FEATURES, False),
    "tools": {name: {"enabled": False} for name in ("update_plan", "experimental_request_user_input")},
    "web_search": "disabled",
    "sandbox_mode": "read-only",
    "project_doc_max_bytes": 0,
    "check_for_update_on_startup": False,
}
# These tools have no switch: they come with a model's entry in the catalogue.
_NO_MODEL_TOOLS: dict[str, Any] = {
    **dict.fromkeys(("apply_patch_tool_type", "tool_mode", "multi_agent_version")),
    "experimental_supported_tools": [],
    "supports_search_tool": False,
}


@contextmanager
def blinded(words: Sequence[str], scratch: Path) -> Iterator[tuple[list[str], dict[str, str]]]:
    """The command to run, and variables to add. Any other program is left as it is."""
    candidates = words if Path(words[0]).name in _LAUNCHERS else words[:1]
    names = (Path(word).name.partition("@")[0] for word in candidates)
    agents = (
        (at, agent) for at, name in enumerate(names, 1) if (agent := _PACKAGES.get(name, name)) in _FLAGS
    )
    at, agent = next(agents, (0, ""))
    program, own = words[:at], words[at:]
    if agent == "codex":
        # Codex refuses a flag that it is given twice.
        with _codex_home(tuple(program), scratch / "codex") as home:
            rest = [word for word in own if word not in (*_FLAGS[agent], "e")]
            yield [*program, *_FLAGS[agent], *rest], {"CODEX_HOME": str(home)}
    else:
        # Or Claude Code would read in any file that the judged text names with an @.
        variables = {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"} if agent == "claude" else {}
        yield [*program, *_FLAGS.get(agent, ()), *own], variables


@contextmanager
def _codex_home(program: tuple[str, ...], home: Path) -> Iterator[Path]:
    """Codex always reads the AGENTS.md in its home, so it gets another, which shares only the login."""
    real = Path(os.environ.get("CODEX_HOME") or "~/.codex").expanduser().absolute()
    home.mkdir()
    (home / "models.json").write_text(_catalogue(program), encoding="utf-8")
    skills = [
        {"path": str(path), "enabled": False} for path in Path.home().glob(".agents/skills/**/SKILL.md")
    ]
    for path in {real / "config.toml", *real.glob("*.config.toml")}:
        try:
            theirs = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
        except ValueError as error:
            raise ProviderFault(f"{path} is not valid TOML ({error}); mend it", lasting=True) from None
        settings = {key: theirs[key] for key in _CODEX_ACCESS if key in theirs} | _CODEX_OFF
        settings["skills"] = {"include_instructions": False, "config": skills}
        settings["model_catalog_json"] = str(home / "models.json")
        lines = (f"{key} = {_toml(value)}\n" for key, value in settings.items())
        (home / path.name).write_text("".join(lines), encoding="utf-8")
    for name in ("auth.json", ".env"):
        if (real / name).exists():
            (home / name).symlink_to(real / name)
    try:
        yield home
    finally:
        # A refreshed login ends the old one, so it must get back even if it replaced the link.
        if (login := home / "auth.json").exists() and not login.is_symlink():
            shutil.copyfile(login, real / "auth.json")


@cache
def _catalogue(program: tuple[str, ...]) -> str:
    with tempfile.TemporaryDirectory() as home:
        try:
            listed = subprocess.check_output(
                [*program, "debug", "models", "--bundled"],
                stdin=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env={**os.environ, "CODEX_HOME": home},
                cwd=home,
                timeout=120,
            )
            return json.dumps({"models": [model | _NO_MODEL_TOOLS for model in json.loads(listed)["models"]]})
        except (subprocess.SubprocessError, ValueError, LookupError):
            raise ProviderFault(
                "`codex debug models --bundled` failed, so Codex's tools cannot be taken away; update Codex",
                lasting=True,
            ) from None


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_toml(key)} = {_toml(part)}" for key, part in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)
