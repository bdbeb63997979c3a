"""Takes a case out of a model's reply, and has it inspected in a process of its own.

There a runaway template can be ended, and no warning or crash can print the case.
"""

import asyncio
import re
import sys
from textwrap import dedent

from explore_micro.authoring.assignments import Assignment
from explore_micro.authoring.inspection import Inspection, Submission
from explore_micro.io.processes import end_tree
from explore_micro.io.text import storable
from explore_micro.models.structured import without_thinking
from explore_micro.runs.fairness import Unfairness

BASE_SECONDS = 120.0
SECONDS_PER_SEED = 2.0
# A fence inside the case, as in a README of its world, is indented further than the one around it.
_FENCED = re.compile(r"^( *)(`{3,}|~{3,})[^\n`]*\n(.*?)(?:^\1\2[ \t]*$|\Z)", re.MULTILINE | re.DOTALL)
_FIRST_KEY = re.compile(r"^format:", re.MULTILINE)
_ASSIGNED_KEYS = re.compile(r"^(?:(?:id|tier|twin_of):.*|\.\.\.[ \t]*)$", re.MULTILINE)


def case_text(reply: str, assignment: Assignment) -> str:
    """The assigned keys go last, so that the line numbers in a problem are the author's own."""
    text = storable(without_thinking(reply)).replace("\r\n", "\n")
    blocks = [dedent(fenced[3]) for fenced in _FENCED.finditer(text)]
    text = next(filter(_FIRST_KEY.search, reversed(blocks)), text)
    twin = f"twin_of: {assignment.twin_of}\n" if assignment.twin_of else ""
    return f"{_ASSIGNED_KEYS.sub('', text).rstrip()}\nid: {assignment.id}\ntier: {assignment.tier}\n{twin}"


async def inspected(submission: Submission) -> Inspection:
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", Inspection.__module__),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
    )
    try:
        async with asyncio.timeout(BASE_SECONDS + SECONDS_PER_SEED * submission.seeds):
            output, _ = await process.communicate(submission.model_dump_json().encode())
    except TimeoutError:
        remedy = "shorten its loops, and simplify its regular expressions and scripts"
        return Inspection(problems=(Unfairness("checking it takes too long", remedy),))
    finally:
        if process.returncode is None:
            end_tree(process.pid)
            await process.wait()
    if process.returncode:
        return Inspection(
            problems=(Unfairness("the checker crashed on it", "use plainer templates and scripts"),)
        )
    return Inspection.model_validate_json(output)
