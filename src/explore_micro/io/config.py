"""The `[tool.explore-micro]` table of the working folder's pyproject.toml."""

import tomllib
from pathlib import Path
from typing import Any

from explore_micro.io.files import MAX_YAML_BYTES, read_bytes
from explore_micro.records.errors import InputError

CONFIG_FILE = Path("pyproject.toml")


def project_settings() -> dict[str, Any]:
    if not CONFIG_FILE.is_file():
        return {}
    try:
        project = tomllib.loads(read_bytes(CONFIG_FILE, MAX_YAML_BYTES).decode("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{CONFIG_FILE}: {error}; it must be valid TOML, saved as UTF-8") from None
    tools = project.get("tool", {})
    table = tools.get("explore-micro", tools.get("explore_micro", {})) if isinstance(tools, dict) else None
    if not isinstance(table, dict):
        raise InputError(f"{CONFIG_FILE}: write the options as a table, under [tool.explore-micro]")
    return table
