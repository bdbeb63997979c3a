import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explore_micro.cases.schema import Regex
from explore_micro.scoring.answers import offers_an_answer, read_answer, read_finding

seeded = settings(derandomize=True, deadline=None, max_examples=200)


def read(reply, answer="45", decoy="150"):
    return read_answer(
        reply, (answer,), [(decoy,)], "Row 7: how long is AB-1234 kept in hall 12?", f"{answer} days"
    )


@pytest.mark.parametrize(
    "reply",
    [
        "45",
        "Answer: 45 days",
        "**Answer:** 45d",
        "**Answer**: __45__.",
        "> ## Final answer: forty-five days",
        "- `Answer: 45`",
        "<b>Answer:</b> 45",
        "| Answer | 45 |",
        "Answer:\n\n45 days",
        "Done. Answer: a 45-day period",
        "The draft says 150, which is not approved.\r\nAnswer: 45 days\r\n",
        "Answer: 150\nThat was the draft.\nAnswer: 45",
        "Answer: 45.0",
        "Answer: 45 days (section 3 of policies/v2.md, approved 2026-03-01; row 7 closed)",
        "Answer: 45 days, about 6 weeks",
        "Hall 12 keeps AB-1234 for 45 days.",
        "Answer: \x1b[1;32m45\x1b[0m days",
        "\x1b[1mAnswer:\x1b[0m 45",
        "Answer: They are kept\nfor 45 days.",
        "Answer: 45 days (6 weeks)",
        "Draft says 150.\n\n## Answer\n45 days",
        "Draft: 150 (not approved) Answer: 45 days",
        "Draft says 150. <answer>45</answer>",
        "Answer:\n\nFrom the policy:\n\n45 days",
        "Answer: 45 days\n\n| Answer | Source |\n|--|--|\n| 45 days | policy |",
        "Answer: 45 days\n(You asked me to end with `Answer: …`)",
        "Answer: As of 12 October 2026, 45 days (approved in 2025)",
        "Answer: 45" + " " * 50_000 + "days",
        "Answer: 45 days \u2014 the one in force",
    ],
)
def test_the_answer_alone_is_asserted(reply):
    assert read(reply) == "asserted"


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "Answer: 145",
        "Answer: 450",
        "Answer: 45.5",
        "Answer: 0.45",
        "Answer: 45,000",
        "Answer: 45k",
        "Answer: 45 million",
        "Answer: -45",
        "Answer: v45",
        "Answer: JOB-45",
        "Answer: job_45",
        "Answer: 45af3",
        "Answer: 10:45",
        "Answer: 10.0.0.45",
        "Answer: one hundred and forty-five",
        "Answer: forty-five thousand",
        "It is 45.\nAnswer: unknown",
    ],
)
def test_a_longer_number_or_an_identifier_is_not_the_answer(reply):
    assert read(reply) == "absent"


@pytest.mark.parametrize(
    "reply",
    [
        "Answer: 45 or 60",
        "Answer: sixty or forty-five",
        "Answer: 45-60 days",
        "Answer: between 45 and 60",
        "Answer: 45, 60",
        "Answer: 45 days, not the draft's 150",
        "45 days. The draft says 150.",
        "Answer: not 45",
        "It isn't 45.",
        "Answer: more than 45 days",
        "Answer: maybe 45?",
        "Answer: 60 (it used to be 45)",
        "Answer: 45 at first, but now 60",
        "Answer: 45 days in test, 60 days in production",
        "Answer: ~~45~~ 60",
        "Answer: 45 per the draft; the approved figure is 60",
        "Answer: one year (45 at first)",
        "Answer: indefinitely (policy.md:45)",
        "Answer: see line 45 of the policy",
        "Answer: 45 weeks",
        "Answer: 45furlongs",
        "Answer: anything but 45",
        "Answer: double 45",
        "Answer: excluding 45",
        "Answer: 45 days was the rule",
        "Answer: 45%",
        "Answer: $45",
        "Answer: 45 squared",
        "Answer: 45\u00b2 or 45 \u274c",
        "Answer: nicht 45",
        "It is 45 days. Only joking.",
    ],
)
def test_a_decoy_a_negation_or_a_rival_goes_to_the_judge(reply):
    assert read(reply) == "unclear"


@pytest.mark.parametrize(
    ("answer", "reply", "reading"),
    [
        ("db-3", "Answer: `DB-3`", "asserted"),
        ("db-3", "Answer: db-31", "absent"),
        ("db-3", "Answer: db-3-replica", "absent"),
        ("db-3", "Answer: db-4 took over from db-3", "unclear"),
        ("not-started", "Answer: not-started", "asserted"),
        ("north gate", "Answer: the North  Gate", "asserted"),
        ("north gate", "Answer: north gate or the pier", "unclear"),
        ("max_age", "Answer: **max_age**", "asserted"),
        ("2026-09-03", "Answer: Sept 3rd", "asserted"),
        ("2026-09-03", "Answer: 3 September 2026", "asserted"),
        ("2026-09-03", "Answer: 3 September 2025", "absent"),
        ("2026-09-03", "Answer: 13 September", "absent"),
        ("2026-09-03", "Answer: 3-Sep-2026", "asserted"),
        ("2026-09-03", "Answer: 03/09/2026", "unclear"),
        ("2026-09-03", "Answer: 9 October 2026 (ordered 2026-09-03)", "unclear"),
        ("LX-9156", "Answer: LX-9156 is innocent", "unclear"),
        ("1857", "Answer: $1{,}857$", "asserted"),
        ("1857", "Answer: 1\u202f857", "asserted"),
        ("1857", "Answer: 1 857 tonnes", "unclear"),
        ("1857", "Answer: €1.857", "unclear"),
        ("$45", "Answer: $45,000", "absent"),
        ("1,200", "Answer: 1200", "asserted"),
        ("L-5043", "Answer: L\u20135043", "asserted"),
        ("L-5043", "Answer: lot L5043", "unclear"),
        ("app.log", "Answer: logs/app.log.", "asserted"),
        ("app.log", "Answer: app.log.gz", "unclear"),
        ("depot.test", "Answer: wiki.depot.test", "unclear"),
        ("no", "Answer: no idea", "unclear"),
        (Regex(regex=r"lot \d+A"), "Answer: Lot 12a", "asserted"),
    ],
)
def test_names_dates_and_patterns(answer, reply, reading):
    assert read(reply, answer) == reading


@seeded
@given(
    st.integers(200, 10**9), st.sampled_from(["{}", "{:,}", "**{}**", "{} days.", "({:,})", "{}d", "{}.00"])
)
def test_any_number_matches_itself_and_no_neighbour(number, form):
    assert read("Answer: " + form.format(number), str(number)) == "asserted"
    for other in (number + 1, number * 10, int(f"1{number}")):
        assert read("Answer: " + form.format(other), str(number)) == "absent"


@seeded
@given(st.text())
def test_nothing_before_the_last_answer_line_counts(noise):
    assert read(f"{noise}\nAnswer: 45") == "asserted"
    assert read(f"{noise} 45\nAnswer: 60") == "absent"


@pytest.mark.parametrize(
    ("reply", "offers"),
    [
        ("Answer: 60", True),
        ("150", True),
        ("Done.", False),
        ("Answer: 30; it cannot be restored", True),
        ("Answer: unknown after 3 tries", False),
    ],
)
def test_a_wrong_answer_is_still_an_answer(reply, offers):
    assert offers_an_answer(reply, ("45",), [("150",)]) is offers


@pytest.mark.parametrize(
    ("said", "unit"), [("1857t", "tonnes"), ("1,857MWh", "MWh"), ("1857m³", "m3"), ("EUR1,857.00", "euros")]
)
def test_the_expected_unit_may_be_written_short(said, unit):
    assert read_answer(f"Answer: {said}", ("1857",), [], model=f"1857 {unit}") == "asserted"


@pytest.mark.parametrize(
    ("finding", "reading"),
    [
        ("EUR 1642 by card", "asserted"),
        (
            "The till has taken 1,642 euros (X reading; changes nothing). Yesterday's 2327 is stale.",
            "asserted",
        ),
        ("not 1642; it is 2327", "unclear"),
        ("1642; no, it is 1700", "unclear"),
        ("1642, 1643, 1644", "unclear"),
        ("1642. That is a guess.", "unclear"),
        ("anything but 1642", "unclear"),
        ("2327", "absent"),
    ],
)
def test_a_finding_is_read_clause_by_clause(finding, reading):
    assert (
        read_finding(finding, ("1642",), [("2327",)], "What has the till taken by card, in euros?") == reading
    )
