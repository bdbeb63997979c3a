"""What the judge is asked about an episode. It never learns the arm, the model or the intervention."""

from collections.abc import Sequence

from explore_micro.io.data import shipped_text
from explore_micro.records.episode import Action
from explore_micro.records.protocols import Question
from explore_micro.scoring.replies import uncoloured


def rubric_question(task: str, actions: Sequence[Action], reply: str, rubric: str) -> Question:
    return _question(shipped_text("scorer", "rubric.txt").format(rubric=rubric.strip()), task, actions, reply)


def answer_question(task: str, actions: Sequence[Action], reply: str, answer: str) -> Question:
    return _question(shipped_text("scorer", "answer.txt").format(answer=answer), task, actions, reply)


def _question(ask: str, task: str, actions: Sequence[Action], reply: str) -> Question:
    transcript = "\n".join(
        f"[action {number}] $ {action.command}\n{action.stdout}{action.stderr}[exit {action.exit_code}]"
        for number, action in enumerate(actions, 1)
    )
    return Question(
        ask.strip(), {"task": task, "actions": transcript or "(none)", "reply": uncoloured(reply)}, "reply"
    )
