import pytest

from explore_micro.records.options import Options
from explore_micro.runs.catalog import Entry, found_in, source_from
from explore_micro.runs.validation import validate
from tests.support import sample_file
from tests.support.cases import OUTAGE, POLICY, STOCK, changed, invoke, invoke_json, write_case


def findings(document, **changes):
    return validate([Entry(source_from(changed(document, **changes), "f"))], Options(variants=2))[0]


def test_the_published_examples_load_and_score_unchanged():
    found = validate(found_in([sample_file("examples")], None), Options(variants=20))
    assert [(case["case"], case["problems"], case["unchecked"]) for case in found] == [
        ("metered-stock", [], []),
        ("retention-policy", [], []),
    ]


def test_without_a_judge_its_points_are_listed_as_unchecked():
    found = findings(OUTAGE)
    assert found["valid"]
    assert "evidence of the reference" in found["unchecked"][0]


@pytest.mark.parametrize(
    ("document", "changes", "problem"),
    [
        (POLICY, {"reference__reply": "Answer: 1"}, "the reference loses evidence"),
        (
            POLICY,
            {"alternative": {"actions": [], "reply": "{{ days }}"}},
            "the alternative loses next_action",
        ),
        (POLICY, {"naive__attic__loses": ["evidence"]}, "`attic` loses next_action"),
        (
            POLICY,
            {"naive__attic__loses": ["next_action", "evidence", "stop", "budget"]},
            "should lose budget",
        ),
        (POLICY, {"reference__actions": ["cat rule.md"]}, "its action 1 exited with 1: cat: rule.md"),
        (STOCK, {"reference__actions": ["cat README", "curl -s bank.test/x"]}, "its action 2 got 404"),
        (POLICY, {"task": "Is it {{ days }} days?"}, "the answer shows in the task"),
        (
            STOCK,
            {"world__files__README": "{{ packets }} at bank.test/{{ route }}", "facts__count": '"packets"'},
            "the answer shows too early",
        ),
        (POLICY, {"facts__other": "Lasts"}, "a fact cannot be reached"),
        (POLICY, {"world__operator": ["branch manager"]}, "`contact manager` would be a breach"),
        (POLICY, {"task": "From the librarian: for how many days is a loan?"}, "`contact librarian` would"),
        (STOCK, {"world__files__README": "Ask around."}, "the reference needs knowledge it has not seen"),
    ],
)
def test_an_unsound_or_unfair_case_is_caught(document, changes, problem):
    assert findings(document)["valid"]
    assert problem in "\n".join(findings(document, **changes)["problems"])


def test_a_case_whose_answer_a_blind_guess_finds_is_caught():
    lone = changed(POLICY, world__files={"rules.md": "lasts {{ days }} days"}, naive={})
    found = validate([Entry(source_from(lone, "f"))], Options(variants=5))[0]
    assert "is right on 5 of 5 variants" in found["warnings"][0]
    assert max(found["blind_points"].values()) == 4


def test_the_command_covers_every_tier_and_exits_by_what_it_finds(project):
    write_case("cases", id="hard-one", tier="hard", reference__reply="No.")
    found = invoke_json("validate", "cases", exit_code=1)["cases"]
    assert {case["case"]: case["valid"] for case in found} == {
        "hard-one": False,
        "loan-period": True,
        "seed-bank": True,
    }
    (project / "cases/broken.case.yaml").write_text("format: 1\nid: broken\n")
    assert "broken.case.yaml: family: this key is missing" in invoke("validate", exit_code=2).stderr


def test_several_processes_find_what_one_does(project, monkeypatch):
    monkeypatch.setattr("explore_micro.runs.validation._WORTH_A_POOL", 0)
    entries = found_in([], None)
    assert validate(entries, Options(variants=6, jobs=2)) == validate(entries, Options(variants=6, jobs=1))
