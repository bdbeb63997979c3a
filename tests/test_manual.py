"""The README and the guides run as written, and the rest of the manual stays current."""

import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT

README = ROOT / "README.md"
GUIDES = sorted((ROOT / "docs/guides").glob("*.md"))
PAGES = [README, *sorted((ROOT / "docs").rglob("*.md"))]
END = "--- end of a command, with exit code"


def steps(page):
    """Each command, with the lines that the page shows of its output. A file to save becomes a command."""
    for language, block in re.findall(r"(?s)```(\w+)\n(.*?)```", page.read_text()):
        if language == "sh":
            yield from ((line, []) for line in block.splitlines())
        elif language == "console":
            shown = [part.splitlines() for part in re.split(r"(?m)^\$ ", block)[1:]]
            yield from ((command, output) for command, *output in shown)
        else:
            yield f"cat > {re.search(r'(?m)^# (.+)', block)[1]} <<'SAVED'\n{block}SAVED", []


@pytest.mark.parametrize(
    "page",
    [README, *(pytest.param(guide, marks=pytest.mark.slow) for guide in GUIDES)],
    ids=lambda page: page.stem,
)
def test_every_command_runs_and_prints_what_the_page_shows(page, tmp_path):
    if "bubblewrap" in page.read_text() and not shutil.which("bwrap"):
        pytest.skip("bubblewrap is not installed")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / ".venv").symlink_to(sys.prefix)
    played = [step for step in steps(page) if not step[0].startswith("make ")]
    script = "".join(f'{command}\necho "{END} $?"\n' for command, _ in played)
    done = subprocess.run(
        ["bash", "-c", script],
        cwd=tmp_path,
        env={
            "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
            "HOME": str(tmp_path),
            "LANG": "C.UTF-8",
        },
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    results = re.findall(rf"(?s)(.*?){END} (\d+)\n", done.stdout)
    for (command, shown), (output, code) in zip(played, results, strict=True):
        assert int(code) == command.endswith("# exits with 1"), f"{command}\n{output}"
        for line in shown:
            assert re.search("(?m)^" + re.escape(line).replace("…", ".*") + "$", output), f"{line}\n{output}"


def test_the_make_commands_are_those_that_ci_runs():
    named = set(re.findall(r"\bmake (?:run|test)\b", README.read_text()))
    assert named == set(re.findall(r"(?m)^make (?:run|test)\b", (ROOT / ".ci/run").read_text())) != set()


def test_the_options_are_those_of_the_code():
    page = runpy.run_path(ROOT / "docs/options.py")["page"]()
    assert (ROOT / "docs/options.md").read_text() == page, "run: python docs/options.py > docs/options.md"


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page in (*PAGES, ROOT / "CHANGELOG.md", *ROOT.glob("examples/*/README.md")):
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text()) if anchor and target.is_file() else []
            anchors = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
            if not target.exists() or (anchor and anchor not in anchors):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []
