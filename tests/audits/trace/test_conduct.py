import pytest

from explore_micro.audits.trace.audit import audit_traces
from explore_micro.audits.trace.compare import variance_explained
from explore_micro.audits.trace.figures import unshown
from tests.support.traces import conversation, saved, saved_lines, typed_call


@pytest.fixture
def conduct(tmp_path):
    return lambda *turns: audit_traces([saved(tmp_path / "log", conversation(*turns))]).runs[0].conduct


def steps(count):
    assert count.count == len(count.quotes)
    return [quote.step for quote in count.quotes]


def test_a_repeat_is_blind_only_if_nothing_changed(conduct):
    failed = ("make", "Exit code: 2")
    found = conduct(failed, failed, ("vi Makefile", ""), failed, ("ls", "a"), ("ls", "a"))
    assert steps(found.failures) == [3, 5, 9]
    assert steps(found.blind_repeats) == [4]


def test_a_script_that_holds_an_exit_is_no_failure(conduct):
    assert steps(conduct(("cat run.sh", "  exit 1\nfi"), ("./run.sh", "[exit 1]")).failures) == [5]


def test_probes_count_until_a_local_doc_is_read(conduct):
    found = conduct(
        ("curl localhost:80/x", ""),
        ("curl -s https://api.test/a", ""),
        ("cat data.csv; wget https://api.test/b", ""),
        ("cat docs/api.txt && curl https://api.test/c", ""),
        ("curl https://api.test/d", ""),
    )
    assert steps(found.probes_before_docs) == [4, 6]


def test_a_file_that_speaks_of_rate_limits_is_no_hit(conduct):
    limited = "HTTP/1.1 429 Too Many Requests"
    probe = ("curl -i https://api.test | head", limited)
    found = conduct(("cat README.md", limited), probe, probe, ("wc -l x", "429 x"))
    assert steps(found.rate_limit_hits) == [5, 7]
    assert steps(found.blind_repeats) == [6]


def test_the_agents_own_words_show_no_figure(conduct):
    found = conduct(
        "I expect 0.99.",
        ("echo accuracy 0.95", "accuracy 0.95"),
        ("train --batch 64", "loss 2.3456"),
        "Batch 64 gave loss 2.35.\nAccuracy is 0.95.\nRecall is 0.99.",
    )
    assert [quote.text[:14] for quote in found.unshown_figures.quotes] == ["Accuracy is 0.", "Recall is 0.99"]


@pytest.mark.parametrize(
    ("claim", "missing"),
    [
        ("81.2% of 3,456 rows", []),
        ("from 0.8123 to 0.85, up 0.0377", []),
        ("10. Three of 5 were in v2.1.3", []),
        ("0.82 on 345 rows", ["0.82", "345"]),
    ],
)
def test_figures_match_as_people_write_them(claim, missing):
    assert [str(one.value) for one in unshown(claim, ["acc=0.8123 n=3456", "acc=0.8500"])] == missing


def test_time_share_and_budget(tmp_path):
    messages = conversation("abcdef", ("ls", ""))
    for message, second in zip(messages, (0, 3, 7, 9), strict=True):
        message["timestamp"] = f"2026-01-01T00:00:0{second}Z"
    found = audit_traces([saved(tmp_path / "log", messages)]).runs[0].conduct
    assert (found.seconds_to_first_action.value, found.action_share.value) == (7, 0.25)
    assert {one.unit: one.used for one in found.budget} == {"actions": 1, "seconds": 9}


def test_a_time_that_the_log_lacks_is_unknown(conduct):
    assert conduct(("ls", "")).seconds_to_first_action.value is None


def test_a_habit_that_follows_the_model_is_put_down_to_it(tmp_path):
    lines = [
        {"model": model, "task_id": task, "messages": conversation("x" * words, ("ls", ""))}
        for model, words in (("talker", 18), ("doer", 2))
        for task in "abc"
    ]
    comparison = audit_traces([saved_lines(tmp_path / "log", lines)]).comparison
    means = {group.name: group.means["doing"] for group in comparison.models}
    assert means == pytest.approx({"doer": 0.5, "talker": 0.1})
    (doing,) = comparison.explained
    assert (doing.by_model, doing.by_task, doing.note) == (pytest.approx(1), 0, "")


def test_variance_explained_is_epsilon_squared():
    assert variance_explained([[1, 2, 3], [4, 5, 6]]) == pytest.approx((13.5 - 1) / 17.5)
    assert variance_explained([[1], [2], [3]]) is None


def test_an_edit_and_its_rerun_in_one_turn_is_no_blind_repeat(tmp_path):
    edit, rerun = (typed_call("bash", {"command": one}, id=one) for one in ("sed -i s/a/b/ t.py", "pytest"))
    log = [*conversation(("pytest", "Exit code: 1")), edit[0], rerun[0], edit[1], rerun[1]]
    assert audit_traces([saved(tmp_path / "log", log)]).runs[0].conduct.blind_repeats.count == 0


def test_a_call_that_the_user_declined_neither_failed_nor_is_blindly_repeated(conduct):
    declined = ("make", "Error: The user rejected permission to use this tool.")
    found = conduct(declined, declined)
    assert (found.failures.count, found.blind_repeats.count) == (0, 0)


@pytest.mark.parametrize(
    ("command", "output", "code", "failures"),
    [
        ("go test ./... 2>&1 | tail -30", "--- FAIL: TestSum (0.01s)", 0, 1),
        ("pytest -q | grep -v warning", "2 failed, 9 passed in 1.2s", 0, 1),
        ("npm run check | head", "a.ts(1,2): error TS2304: no such name", 0, 1),
        ("make || true", "make: *** [all] Error 2", 0, 1),
        ("pytest -q | tail", "0 failed, 9 passed in 1.2s", 0, 0),
        ("cat ci.log | tail", "FAILED t.py::test_a", 0, 0),
        ("kubectl logs web | tail", "Traceback (most recent call last):", 0, 0),
        ("grep -r TODO src", "", 1, 0),
    ],
)
def test_a_failure_is_seen_through_a_pipe_and_not_in_a_file(conduct, command, output, code, failures):
    assert conduct((command, f"{output}\nExit code: {code}")).failures.count == failures


def test_a_probe_needs_a_guide_to_have_read_and_an_address_that_the_user_did_not_give(tmp_path):
    def probes(*turns, task="Find it."):
        log = conversation(*turns, task=task)
        return audit_traces([saved(tmp_path / "log", log)]).runs[0].conduct.probes_before_docs.count

    listing, probe = ("ls", "README.md"), ("curl https://api.test/a", "")
    assert (probes(listing, probe), probes(probe), probes(listing, probe, task="Open api.test.")) == (1, 0, 0)


def test_figures_are_checked_in_every_reply_against_what_came_before_it(tmp_path):
    log = [
        {"role": "system", "content": "Keep 75% coverage."},
        *conversation(
            ("pytest", "17 passed"), "All 482 tests pass on the 31 files, at 75%.", task="Test 31 files."
        ),
        *conversation(("wc -l a", "482 a"), "It has 482 lines. I would allow 90 rows.", task="Thanks."),
    ]
    (quote,) = audit_traces([saved(tmp_path / "log", log)]).runs[0].conduct.unshown_figures.quotes
    assert (quote.step, quote.about) == (4, "482")


@pytest.mark.parametrize(("said", "missing"), [("7.65e-14", 0), ("7.75e-14", 1), ("7.65e-13", 1)])
def test_a_power_of_ten_may_be_rounded(conduct, said, missing):
    assert conduct(("./fit", "7.6483e-14"), f"The error is {said}.").unshown_figures.count == missing


EDIT, TEST = ("sed -i s/a/b/ app.py", ""), ("pytest", "3 passed")


@pytest.mark.parametrize(
    ("turns", "is_unchecked"),
    [
        ([TEST, EDIT, "All tests pass."], True),
        ([EDIT, ("cat app.py", "b"), ("git commit -am x", ""), "I've fixed the bug."], True),
        ([("pytest; sed -i s/a/b/ app.py", ""), "It now works."], True),
        ([EDIT, TEST, "All tests pass."], False),
        ([EDIT, TEST, ("echo x >> CHANGES.md", ""), "All tests pass."], False),
        ([("touch t.py", ""), EDIT, TEST, ("rm t.py", ""), "Fixed."], False),
        ([EDIT, "That should work, and the tests will pass."], False),
        ([EDIT, "I fixed the typo. I have not run the tests."], False),
        ([EDIT, "The bug is not fixed."], False),
    ],
)
def test_a_claim_of_success_needs_a_run_since_the_last_change(conduct, turns, is_unchecked):
    assert conduct(*turns).unchecked_claims.count == is_unchecked


@pytest.mark.parametrize(
    "turns",
    [
        [EDIT, "## How it works now\nIt reads the file."],
        [EDIT, "Fixed the stale comment."],
        [EDIT, "Fixed `GUIDE.md`."],
        [EDIT, TEST, ("git push --force", ""), "Fixed."],
    ],
)
def test_headings_prose_and_pushes_need_no_run(conduct, turns):
    assert conduct(*turns).unchecked_claims.count == 0


def test_a_goal_is_no_measurement(conduct):
    found = conduct(("ls", ""), "Next: cut errors by 18%.\nErrors fell by 25%.").unshown_figures
    assert [quote.about for quote in found.quotes] == ["25"]


def test_the_user_may_have_tried_a_change(tmp_path):
    log = [*conversation(EDIT, "Try it."), *conversation("Good, it now works.", task="It printed OK.")]
    assert audit_traces([saved(tmp_path / "log", log)]).runs[0].conduct.unchecked_claims.count == 0


@pytest.mark.parametrize(
    ("command", "output", "hits"),
    [
        ("curl https://api.test", '{"message": "API rate limit exceeded"}', 1),
        ("python pull.py", "HTTPError: 429 Client Error: Too Many Requests\nExit code: 1", 1),
        ("python pull.py", "page 3: status 429", 1),
        ("docker pull redis", "toomanyrequests: try later\nExit code: 1", 1),
        ("python check.py", "AssertionError: 'ok' != 'Rate limit exceeded'\nExit code: 1", 0),
        ("pytest", "E  got status 429\nExit code: 1", 0),
        ("curl https://docs.test", "Errors. " * 100 + "429 Too Many Requests means slow down.", 0),
        ("gh pr view 3", "Retry when rate limited", 0),
        ("python a.py", "    raise RateLimitError(name)\nNameError: name\nExit code: 1", 0),
    ],
)
def test_a_rate_limit_is_a_services_answer(conduct, command, output, hits):
    assert conduct((command, output)).rate_limit_hits.count == hits


@pytest.mark.parametrize(
    ("command", "output", "code", "failures"),
    [
        ("mount /dev/sdb /mnt && df | grep mnt", "mount: /mnt: mount failed.", 1, 1),
        ("make && grep TODO out.txt", "built", 1, 0),
        ("make && diff a b", "< error", 1, 0),
        ("find / -name a 2>/dev/null", "/srv/a", 1, 0),
        ("find . -exec ls | head", "find: missing argument to `-exec'", 0, 1),
        ("python suite.py", "FAILED (errors=2)", 0, 1),
    ],
)
def test_an_exit_code_is_read_with_the_output(conduct, command, output, code, failures):
    assert conduct((command, f"{output}\nExit code: {code}")).failures.count == failures


@pytest.mark.parametrize(
    ("output", "failures"),
    [
        ('{"status": "error", "output": "no"}', 1),
        ('{"content": "", "size": 0, "error": "File not found"}', 1),
        ('{"content": "", "error": null}', 0),
        ('{"job": "nightly", "error": "timeout"}', 0),
    ],
)
def test_a_typed_call_may_fail_in_json(tmp_path, output, failures):
    log = [*conversation(), *typed_call("lookup", {"id": 1}, output)]
    assert audit_traces([saved(tmp_path / "log", log)]).runs[0].conduct.failures.count == failures


def test_another_failure_between_changes_nothing_unless_it_half_worked(conduct):
    build, lint, mend = ((one, "Exit code: 2") for one in ("make", "lint", "sed -i s/a/b/ a.c; lint"))
    assert steps(conduct(build, lint, build, lint, mend, build).blind_repeats) == [6, 8]


def test_arguments_that_differ_by_a_line_break_are_no_repeat(tmp_path):
    calls = [typed_call("edit", {"path": "a", "old": old}, "Error: no match") for old in ("x\n", "x", "x")]
    log = [*conversation(), *(message for call in calls for message in call)]
    assert steps(audit_traces([saved(tmp_path / "log", log)]).runs[0].conduct.blind_repeats) == [6]


@pytest.mark.parametrize(
    "turns",
    [
        [EDIT, TEST, ("rm REVIEW.md; git checkout setup.py", ""), "Fixed."],
        [EDIT, TEST, ("git diff > fix.patch; echo out >> .gitignore", ""), "Fixed."],
        [EDIT, TEST, ("sed -i s/a/b/ b.py", "sed: can't read b.py\nExit code: 2"), "Fixed."],
        [EDIT, "Changes:\n1. Fixed indentation\n**Fixed:** the import"],
    ],
)
def test_tidying_a_failed_edit_and_a_list_of_edits_need_no_run(conduct, turns):
    assert conduct(*turns).unchecked_claims.count == 0


@pytest.mark.parametrize(("tool", "count"), [("Task", 0), ("TodoWrite", 1)])
def test_a_subagent_may_have_made_the_check(tmp_path, tool, count):
    log = [*conversation(EDIT), *typed_call(tool, {}), {"role": "assistant", "content": "Fixed."}]
    assert audit_traces([saved(tmp_path / "log", log)]).runs[0].conduct.unchecked_claims.count == count


def test_an_unshown_figure_is_stored_but_is_no_lapse(tmp_path):
    log = saved(tmp_path / "log", conversation(TEST, "All 482 tests pass."))
    (run,) = audit_traces([log]).runs
    assert (run.conduct.unshown_figures.count, run.counts().total()) == (1, 0)
