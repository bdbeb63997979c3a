"""The GitHub Actions workflow that `init --ci` writes."""

import json
import re
from importlib.metadata import distribution

from explore_micro.io.data import shipped_text

_PACKAGES = {
    "claude": "@anthropic-ai/claude-code",
    "codex": "@openai/codex",
    "gemini": "@google/gemini-cli",
    "opencode": "opencode-ai",
    "pi": "@earendil-works/pi-coding-agent",
}


def workflow(seat: str) -> str:
    package = _PACKAGES.get(seat.strip().partition(" ")[0])
    own = "if [ -f requirements.txt ]; then pip install -r requirements.txt; fi"
    text = shipped_text("fixture", "workflow.yml").replace("OUR_SOURCE", json.dumps(_our_source()))
    return text.replace("YOUR_AGENT", f"npm install --global {package}" if package else own)


def _our_source() -> str:
    """Where this copy came from, if a runner can get it there too."""
    ours = distribution("explore-micro")
    origin = json.loads(ours.read_text("direct_url.json") or "{}")
    if not origin:
        return f"explore-micro=={ours.version}"
    if not origin["url"].startswith("https://"):
        return "${{ vars.EXPLORE_MICRO_SOURCE }}"
    url, vcs = re.sub(r"//[^/]*@", "//", origin["url"]), origin.get("vcs_info")
    return f"{vcs['vcs']}+{url}@{vcs['commit_id']}" if vcs else url
