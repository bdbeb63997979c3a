"""The settings under which Codex is a plain model. It has no one switch for that."""

import json
import subprocess
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from explore_micro.io.processes import unmarked_environment
from explore_micro.records.errors import ProviderFault

# All else in Codex's settings is left behind, so that a later kind of instruction is too.
_ACCESS = (
    *("model", "model_provider", "model_providers", "model_reasoning_effort", "service_tier", "oss_provider"),
    *("openai_base_url", "chatgpt_base_url", "forced_login_method", "forced_chatgpt_workspace_id"),
    *("cli_auth_credentials_store", "analytics", "feedback"),
)
_FEATURES = (
    *("shell_tool", "unified_exec", "view_image", "image_generation", "browser_use", "computer_use", "apps"),
    *("plugins", "hooks", "memories", "goals", "multi_agent", "sleep_tool", "tool_suggest", "code_mode_host"),
    *("shell_snapshot", "daemon_auto_start"),
)
_OFF = {
    "features": dict.fromkeys(_FEATURES, False),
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


def write_settings(program: Sequence[str], real: Path, home: Path) -> None:
    (home / "models.json").write_text(_catalogue(program, home), encoding="utf-8")
    skills = [
        {"path": str(path), "enabled": False} for path in Path.home().glob(".agents/skills/**/SKILL.md")
    ]
    for path in {real / "config.toml", *real.glob("*.config.toml")}:
        try:
            theirs = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
        except ValueError as error:
            raise ProviderFault(f"{path} is not valid TOML ({error}); mend it", lasting=True) from None
        settings = {key: theirs[key] for key in _ACCESS if key in theirs} | _OFF
        settings["skills"] = {"include_instructions": False, "config": skills}
        settings["model_catalog_json"] = str(home / "models.json")
        lines = (f"{key} = {_toml(value)}\n" for key, value in settings.items())
        (home / path.name).write_text("".join(lines), encoding="utf-8")


def _catalogue(program: Sequence[str], home: Path) -> str:
    try:
        listed = subprocess.check_output(
            [*program, "debug", "models", "--bundled"],
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={**unmarked_environment(), "CODEX_HOME": str(home)},
            cwd=home,
            timeout=120,
        )
        return json.dumps({"models": [model | _NO_MODEL_TOOLS for model in json.loads(listed)["models"]]})
    except (OSError, subprocess.SubprocessError, ValueError, LookupError):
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
