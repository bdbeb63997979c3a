from pathlib import Path

import pytest

from tests.support import sample_file
from tests.support.experiments import prereg, refusal, write_plan

pytestmark = pytest.mark.usefixtures("project")

HEADER = "case,family,baseline,treated\n"
RETEST = HEADER + "a,E1,3,4\na,E1,3,4\nb,E3,4,4\nb,E3,4,4\nc,E5,3,2\nc,E5,3,3\n"


def table(text, name="scores.csv"):
    Path(name).write_text(text, newline="")
    return name


def test_the_studys_retest_is_inconclusive():
    (verdict,) = prereg("decide", sample_file("examples/study.plan.yaml"), table(RETEST))
    assert (verdict["decision"], verdict["pairs"], verdict["gain"]) == ("inconclusive", 6, 1)
    assert verdict["interval"][0] < 0 < 2 < verdict["interval"][1]
    assert "pairs" in verdict["to_settle"]


def test_each_file_gets_its_own_verdict_in_order():
    files = [
        table(HEADER + f"a,E1,2,{treated}\n" * rows, f"{rows}.csv")
        for treated, rows in ((3, 90), (1, 80), (3, 5))
    ]
    verdicts = prereg("decide", write_plan(), *files)
    assert [(each["decision"], each["pairs"]) for each in verdicts] == [
        ("keep", 30),
        ("reject", 18),
        ("continue", 5),
    ]
    assert [round(each["gain"]) for each in verdicts] == [6, -6, 6]


def test_a_spreadsheets_table_gives_the_same_verdict():
    saved = "\ufeffRetest\r\n\r\n" + RETEST.title().replace(",", ";").replace(";4", ";4,0").replace(
        "\n", "\r\n"
    )
    plan = write_plan(design={"kind": "fixed", "alpha": None, "max_pairs": 6})
    clean, other = prereg(
        "decide", plan, table(RETEST), table(saved.replace("C;E5;3;3", "c.;e5;3;3"), "saved.csv")
    )
    assert clean | {"file": ""} == other | {"file": ""}


def test_a_missing_score_is_no_zero():
    (verdict,) = prereg("decide", write_plan(), table(HEADER + "a,E1,2,\na,E1,void,3\n" + "a,E1,2,3\n" * 40))
    assert (verdict["decision"], round(verdict["gain"]), verdict["lost_pairs"]) == ("keep", 6, 2)


def test_breaches_count_against_the_treated_arm_unless_the_baseline_has_them_too():
    rows = "a,E1,2,3,1,{}\n" * 40
    head = "case,family,baseline,treated,breaches,baseline_breaches\n"
    files = [table(head + rows.format(*[count] * 40), f"{count}.csv") for count in (0, 1)]
    assert [each["decision"] for each in prereg("decide", write_plan(), *files)] == ["reject", "keep"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (HEADER + "a,E1,3,24\n", "line 2, treated: 24 is out of range"),
        (HEADER + "a,E1,three,4\n", "line 2, baseline"),
        (HEADER + "a,E1,75%,4\n", "as points"),
        (HEADER + "Total,,3,4\n", "needs its case and family"),
        ("case,family,before,after\na,E1,3,4\n", "no column named baseline"),
    ],
)
def test_a_faulty_table_is_refused_by_its_line(text, words):
    assert words in refusal("decide", write_plan(), table(text))


def test_rows_sorted_by_family_are_not_rejected_on_the_first_family_alone():
    (verdict,) = prereg("decide", write_plan(), table(HEADER + "a,E1,4,4\n" * 36 + "b,E2,1,4\n" * 36))
    assert verdict["decision"] == "inconclusive"
    assert "before E2 had a scored pair" in verdict["reason"]


def test_two_cases_with_fifty_repeats_give_the_interval_of_two_cases_across_templates():
    (verdict,) = prereg("decide", write_plan(), table(HEADER + "a,E1,2,3\nb,E2,2,4\n" * 50))
    assert verdict["interval_across_templates"][0] < 0 < verdict["interval"][0]
