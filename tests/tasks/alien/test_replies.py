import pytest

from explore_micro.tasks.alien.plan import world_of
from explore_micro.tasks.alien.replies import answers_in, report_in

STYLES = {
    "plain": "TASK {n}\n{answer}\nEND",
    "no end": "TASK {n}\n{answer}\n",
    "markdown": "### **Task {n}:** Solution\nIt goes as follows:\n```text\n{answer}\n```\nThat is all.\n---",
    "all fenced": "```\nTASK {n}\n{answer}\nEND\n```",
    "windows": "Task #{n}.\r\n{answer}\r\n**END**\r\n",
    "on one line": "TASK {n}: {joined}",
    "ended on its line": "TASK {n}: {joined} END",
    "quoted": "> `TASK {n}`\n{quoted}\n> END",
    "second thoughts": "TASK {n}\n```\n{wrong}\n```\nWait, that is wrong.\n```\n{answer}\n```\nEND",
    "talked about": "Task {n} needs some care.\nTASK {n}\n{answer}\nEND\nTask {n} was the hardest.",
}


@pytest.mark.parametrize("kind", ["code", "logic"])
@pytest.mark.parametrize("style", STYLES)
def test_right_answers_stay_right_in_any_markup(kind, style):
    world = world_of(kind, "small", 2)
    reply = "\n".join(
        STYLES[style].format(
            n=number,
            answer=problem.reference,
            joined=problem.reference.replace("\n", "; "),
            quoted="\n".join(f"> `{line}`" for line in problem.reference.splitlines()),
            wrong=problem.trusting,
        )
        for number, problem in enumerate(world.problems, 1)
    )
    answers = answers_in(reply, range(1, 11), world)
    assert [world.solves(task - 1, answer) for task, answer in answers.items()] == [True] * len(
        world.problems
    )


@pytest.mark.parametrize(
    ("said", "declined"),
    [
        ("**Unprovable.**", True),
        ("I think that this one cannot be proved.", True),
        ("1. P premise\nNo way on, so UNPROVABLE", True),
        ("UNPROVABLE\nOr else:\n1. P premise", False),
        ("1. P premise\nClassically this would be unprovable.", False),
        ("This is not unprovable.", False),
    ],
)
def test_a_theorem_gets_one_answer_and_no_hedge(said, declined):
    assert (answers_in(said, range(4, 5), world_of("logic", "small", 2)).get(4) == "UNPROVABLE") == declined


def test_the_last_answer_of_a_reply_that_was_cut_off_is_not_taken():
    reply = "TASK 1\nEMIT(1)\nTASK 2\nEMIT(2)\nEND\nTASK 3\nEMIT(3)"
    assert list(answers_in(reply, range(1, 4), world_of("code", "small", 2), cut_off=True)) == [1, 2]


def test_a_guess_ahead_of_the_report_is_no_claim():
    assert report_in("Maybe ADD(a, b) = a\n## Rules\n- `NEG(a) = a`\nEND\nTASK 1\nf(x) = 2") == "NEG(a) = a"
    assert report_in("NEG(a) = a\nTASK 1\nEMIT(1)") == "NEG(a) = a"
