import json
from pathlib import Path

import pytest

from explore_micro.scoring.calibration import calibration_items
from explore_micro.scoring.judge import judge_prompt
from tests.support.cases import invoke, invoke_json
from tests.support.provider import Provider


@pytest.mark.parametrize(
    ("script", "exit_code", "shown"),
    [
        ("box 'cat check.txt'", 0, "ok: it used the box"),
        ("echo hello", 1, "it never called the box"),
        ("box pwd", 1, "Does it get the prompt?"),
        ("box 'cat check.txt' >&2", 1, "The reply is its standard output"),
        ("echo no key >&2; exit 1", 1, "no key"),
    ],
)
def test_each_kind_of_bad_wiring_gets_its_remedy(project, script, exit_code, shown):
    assert shown in invoke("check", "--seat", f'sh -c "{script}"', exit_code=exit_code).stdout
    assert not Path("runs").exists()


def test_the_baseline_seat_passes(project):
    assert invoke_json("check", "--seat", "explore-micro-baseline")["ok"]


@pytest.mark.parametrize("lenient", [False, True])
def test_a_judge_that_passes_everything_fails(project, lenient):
    items = {judge_prompt(item.question).strip(): item for item in calibration_items()}

    def judge(request):
        item = items[request.prompt]
        return json.dumps(
            {"verdict": "yes" if lenient or item.passes else "no", "quote": item.question.material["reply"]}
        )

    with Provider(judge) as server:
        found = invoke_json(
            "check", "--judge", "openai/j", "--judge-base-url", server.url, exit_code=int(lenient)
        )
    assert found["wiring"] is None
    assert found["judge"]["wrong"] == lenient * sum(not item.passes for item in items.values())
