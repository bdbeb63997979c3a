"""Finds the report and each task's answer in a reply, whatever markup it came in."""

import re
from dataclasses import dataclass

from explore_micro.tasks.alien.world import FENCE, AlienWorld

_FENCE = re.compile(r"\s*(```|~~~)[\w+-]*\s*")
_MARKUP = re.compile(r"`|\*\*|</?(?:code|pre|b)>|^(?:\s*>)+|^\s*[-*•] ")
_TASK = re.compile(
    r"[\W_]*(?:\d+\. )?(?:answer (?:to|for) )?(?:task|theorem) ?#?([0-9]{1,4})\b[\s:.)\]=*_-]*(.*)", re.I
)
_RULES = re.compile(r"[\W_]*rules[\W_]*", re.I)
_END = re.compile(r"[\W_]*end(?: (?:of )?(?:task ?\d*|rules))?[\W_]*", re.I)


@dataclass(slots=True)
class Block:
    task: int | None
    lines: list[str]
    rules: bool = False
    closed: bool = False
    """Something follows it, so it is whole even if the reply was cut off."""

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


def blocks(reply: str) -> list[Block]:
    found = [Block(None, [])]
    for raw in reply.splitlines():
        line = FENCE if _FENCE.fullmatch(raw) else " ".join(_MARKUP.sub("", raw).split())
        line = line.removesuffix(" END") if not _END.fullmatch(line) else line
        heading, rules = _TASK.fullmatch(line), bool(_RULES.fullmatch(line))
        if heading or rules or _END.fullmatch(line):
            found[-1].closed = True
            found.append(Block(int(heading[1]), [heading[2]]) if heading else Block(None, [], rules))
        else:
            found[-1].lines.append(line)
    return found


def answers_in(reply: str, tasks: range, world: AlienWorld, *, cut_off: bool = False) -> dict[int, str]:
    """For each task, the last answer under its heading. A task that was asked alone needs no heading."""
    whole = [block for block in blocks(reply) if block.closed or not cut_off]
    headed = [(block.task, block) for block in whole if block.task is not None]
    if len(tasks) == 1 and not headed:
        headed = [(tasks[0], block) for block in whole]
    return {
        task: answer for task, block in headed if task in tasks and (answer := world.answer_in(block.text))
    }


def report_in(reply: str) -> str:
    """What stands under the last heading of rules or, without one, all that is no task's."""
    loose = [block for block in blocks(reply) if block.task is None]
    headed = [block for block in loose if block.rules and block.text.strip()]
    return "\n".join(block.text for block in headed[-1:] or loose)
