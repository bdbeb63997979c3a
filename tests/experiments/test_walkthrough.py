import os
import re
import shlex
import sys
from pathlib import Path

import pytest

from explore_micro.experiments.plan import load_plan
from explore_micro.experiments.record import load_record
from tests.support import ROOT
from tests.support.experiments import command


@pytest.mark.slow
def test_the_walk_through_in_the_docs_ends_in_keep(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    steps = re.search(r"```sh\n(.*?)```", (ROOT / "docs/experiments.md").read_text(), re.DOTALL)[1]
    plan = Path("prereg/example.plan.yaml")
    for line in steps.splitlines():
        _, *arguments = shlex.split(line, comments=True)
        said = command(*arguments).stdout
        if "new" in arguments:
            written, shipped = load_plan(plan), load_plan(ROOT / plan)
            assert (written.terms.rule, written.given) == (shipped.terms.rule, shipped.given)
    assert said.startswith("Nothing was changed")
    record = load_record(Path("prereg/example.record.yaml"))
    assert (record.decision, record.metrics.dollars) == ("keep", 0)
    assert set(record.metrics.by_family) <= {"E3", "E4"}
