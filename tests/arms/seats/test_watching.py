import sys
from pathlib import Path

import pytest

from explore_micro.records.errors import InputError
from tests.support.agents import lay
from tests.support.seats import arm_of

PYTHON_AGENT = """
from pathlib import Path
import json
from brain.tools import look
CALLS = Path(__file__).with_name("calls.txt")
def play(prompt, box):
    CALLS.write_text("1")
    with open("trace.json", "a") as trace: ...
    return (Path(__file__).parent / "system.md").read_text()
"""
PROJECT = {
    "watched_agent.py": PYTHON_AGENT,
    "brain/__init__.py": "",
    "brain/tools.py": "from . import skills\ndef look(name): return open(f'prompts/{name}.txt').read()",
    "brain/skills.py": "",
    "prompts/look.txt": "See @../shared.md",
    "shared.md": "",
    "system.md": "",
    "calls.txt": "",
    "trace.json": "",
    "README.md": "",
    "bin/agent.sh": 'llm -s "$(cat "$(dirname "$0")/system.txt")" --config $ROOT/settings.yaml >>calls.txt',
    "bin/system.txt": "",
    "settings.yaml": "prompt: system.md",
    "agent.js": "import { look } from './lib/look';",
    "lib/look.ts": "readFileSync('system.md'); appendFileSync('calls.txt', '')",
}
PYTHON_FILES = {"watched_agent.py", "system.md", "shared.md", "prompts/look.txt"}
PYTHON_FILES |= {f"brain/{name}.py" for name in ("__init__", "tools", "skills")}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    lay(tmp_path, PROJECT)
    yield
    for module in ("watched_agent", "brain", "brain.tools", "brain.skills"):
        sys.modules.pop(module, None)


@pytest.mark.parametrize(
    ("seat", "files"),
    [
        ("python:watched_agent:play", PYTHON_FILES),
        ("env python3 watched_agent.py", PYTHON_FILES),
        ("sh bin/agent.sh", {"bin/agent.sh", "bin/system.txt", "settings.yaml", "system.md"}),
        ("env node agent.js", {"agent.js", "lib/look.ts", "system.md"}),
    ],
)
def test_an_agents_source_and_prompts_are_watched_and_what_it_writes_is_not(seat, files):
    before = arm_of(seat).info
    assert {path for path in before.watched if path[0] not in "/~"} == files
    Path("calls.txt").write_text("more")
    Path("README.md").write_text("more")
    assert arm_of(seat).info.fingerprint == before.fingerprint
    Path("system.md").write_text("Stop when you are done.")
    assert arm_of(seat).info.fingerprint != before.fingerprint


def test_a_further_path_can_be_watched():
    assert {"README.md", "lib/look.ts"} <= arm_of("cat", seat_watch=("README.md", "lib")).info.watched.keys()
    with pytest.raises(InputError, match="there is no"):
        arm_of("cat", seat_watch=("absent",))


def test_a_project_that_has_moved_is_the_same_agent(tmp_path, monkeypatch):
    lay(tmp_path / "elsewhere", PROJECT)
    before = arm_of("sh bin/agent.sh").info
    monkeypatch.chdir(tmp_path / "elsewhere")
    assert arm_of("sh bin/agent.sh").info == before
