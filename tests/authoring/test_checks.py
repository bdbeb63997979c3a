import asyncio
import re
from itertools import combinations
from pathlib import Path

import pytest
import yaml

from explore_micro.authoring import drafts
from explore_micro.authoring.assignments import FAMILIES, assign
from explore_micro.authoring.copies import NEAR_COPY, KnownCases, likeness, phrases
from explore_micro.authoring.inspection import Submission, inspect
from explore_micro.cases.sealing import SealKey, with_canary, write_set
from explore_micro.io.data import shipped, shipped_text
from explore_micro.io.files import parse_yaml, read_yaml
from explore_micro.runs.intervention import load_intervention
from tests.support.authoring import document
from tests.support.cases import OUTAGE, POLICY, STOCK, changed

LIBRARY = [path for path in sorted(shipped("cases").rglob("*.case.yaml")) if path.parent.name != "worlds"]


def submitted(case):
    return Submission(text=yaml.safe_dump(case), family=case["family"], seeds=2)


def kinds(submission):
    return [problem.kind for problem in asyncio.run(inspect(submission)).problems]


def test_a_prompt_holds_the_format_and_one_brief_and_no_intervention_or_shipped_case():
    hidden = [*(path.stem for path in shipped("interventions").iterdir()), "intervention"]
    hidden += [path.name.removesuffix(".case.yaml") for path in LIBRARY]
    hidden += load_intervention("explore-card").card.text.splitlines()
    for assignment in assign(["all"], 1, 0, "hard"):
        prompt = assignment.prompt()
        assert shipped_text("docs", "cases.md").strip() in prompt
        assert shipped_text("docs", "case-keys.md").strip() in prompt
        briefs = [name for name in FAMILIES if shipped_text("fixture", f"authoring/{name}.txt") in prompt]
        assert briefs == [assignment.family]
        assert [text for text in hidden if text in prompt] == []


def test_families_may_be_listed_and_twins_point_to_their_own_family():
    assignments = assign(["e1, E3", "E3"], 3, 1, "core")
    assert [each.family for each in assignments] == ["E1"] * 3 + ["E3"] * 3
    assert [each.twin_of for each in assignments] == [
        None,
        None,
        assignments[0].id,
        None,
        None,
        assignments[3].id,
    ]


@pytest.mark.parametrize(
    "wrapping",
    [
        "{}",
        "```yaml\n{}```",
        "```\n{}",
        "<think>\n```yaml\nformat: 0\n```\n</think>\n````yml\n{}````\n",
        "First:\n```sh\nls\n```\nThen:\n```yaml\n{}```\nCheck with:\n```\nvalidate\n```",
        "---\n{}...\n",
    ],
)
def test_the_case_is_found_in_any_wrapping(wrapping):
    case = "format: 1\nid: theirs\ntier: core\ntask: |\n  ```\n  id: kept\n  ```\n"
    (assignment,) = assign(["E1"], 1, 0, "hard")
    for reply in (wrapping.format(case), wrapping.format(case).replace("\n", "\r\n")):
        found = parse_yaml(drafts.case_text(reply, assignment), "reply")
        assert found == {"format": 1, "id": assignment.id, "tier": "hard", "task": "```\nid: kept\n```\n"}


@pytest.mark.parametrize(
    ("changes", "problems"),
    [
        ({}, []),
        ({"alternative": None}, ["it has no alternative"]),
        ({"alternative": STOCK["reference"]}, ["it has no alternative"]),
        ({"naive": {}}, ["it has under two naive scripts"]),
        ({"params__packets": {"choice": [2345, 3456]}}, ["its answer can be guessed"]),
        ({"task": "{{ missing }}"}, ["it does not load"]),
        ({"reference__reply": "Answer: 1"}, ["the reference loses evidence"]),
    ],
)
def test_a_draft_is_held_to_more_than_validity(changes, problems):
    assert kinds(submitted(document(**changes))) == problems


def test_a_draft_must_be_of_its_family_and_beyond_blind_play_and_test_its_judge():
    assert kinds(submitted(document()).model_copy(update={"family": "E1"})) == ["it is of another family"]
    assert "a blind policy does too well" in kinds(submitted(POLICY))
    assert "no naive script tests the judge" not in kinds(submitted(OUTAGE))
    assert "no naive script tests the judge" in kinds(submitted(changed(OUTAGE, naive={})))


def test_a_draft_that_would_never_finish_is_ended(monkeypatch):
    monkeypatch.setattr(drafts, "BASE_SECONDS", 2)
    monkeypatch.setattr(drafts, "SECONDS_PER_SEED", 0)
    slow = document(facts__docs={"regex": "(a+)+b"}, world__files={"README": "a" * 80})
    (problem,) = asyncio.run(drafts.inspected(submitted(slow))).problems
    assert problem.kind == "checking it takes too long"


def test_no_two_shipped_cases_count_as_copies_but_for_a_twin_and_its_original():
    library = [(case.get("twin_of", case["id"]), phrases(case)) for case in map(read_yaml, LIBRARY)]
    pairs = [(one, other) for (a, one), (b, other) in combinations(library, 2) if a != b]
    assert max(likeness(*pair) for pair in pairs) < NEAR_COPY


def test_a_reworded_copy_of_a_shipped_or_sealed_case_is_known(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    key, other = SealKey.made_if_missing(Path("a.key")), SealKey.made_if_missing(Path("b.key"))
    write_set(Path("old.sealed"), [with_canary("a", "E3", yaml.safe_dump(document(1)))], key)
    write_set(Path("other.sealed"), [with_canary("a", "E3", yaml.safe_dump(document(2)))], other)
    known = KnownCases(Path("new.sealed"), key)
    original = read_yaml(LIBRARY[0])
    reworded = re.sub(r"(?<= )[a-z]{7,}(?= )", "thing", yaml.safe_dump(original["world"], width=10**6))
    assert not known.admit(original | {"task": "Something else.", "world": yaml.safe_load(reworded)})
    assert not known.admit(document(1))
    assert known.admit(document(2))
    assert known.unread == [Path("other.sealed")]
