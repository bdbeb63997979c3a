"""What a call printed, without what the harness put around it."""

import re

from explore_micro.audits.trace.steps import Step, decoded, text_of
from explore_micro.scoring.replies import uncoloured

_WRAPPING = re.compile(
    r"\A(?:<returncode>.*\n|(?:Exit code|Wall time|Chunk ID|Process exited|Original token count)\b.*\n)+"
    r"(?:<output>\n?|Output:\n)?|</output>\s*\Z|\A(?:OBSERVATION:|EXECUTION RESULT of \[\w+\]:)\n"
    r"|^\[(?:The command completed|Command finished|Current working directory|Python interpreter)\b.*\]$\n?"
    r"|^\((?:Open file|Current directory): .*\)$\n?|^bash-\$\s*\Z|(?s:<system-reminder>.*?</system-reminder>)"
    r"|\A\((?:no output|Bash completed with no output)\)\Z",
    re.MULTILINE,
)
_NUMBERED = re.compile(r"^ *(\d+)(?:\t|→|\| ?|: ?|$)(.*)$", re.MULTILINE)


def printed(result: Step | None) -> str:
    text = result.text if result else ""
    if isinstance(wrapped := decoded(text), dict) and "output" in wrapped and len(wrapped) < 4:
        text = text_of(wrapped["output"])
    text = _WRAPPING.sub("", uncoloured(text).replace("\r\n", "\n"))
    text = re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text).strip("\n").rstrip()
    return text and text + "\n"


def without_line_numbers(view: str) -> str:
    """A file as an editor's tool shows it, with a few lines of the tool's own around it."""
    lines = _NUMBERED.findall(view)
    counts_up = all(int(number) == int(lines[0][0]) + place for place, (number, _) in enumerate(lines))
    if lines and counts_up and len(lines) >= view.count("\n") - 8:
        return "".join(line + "\n" for _, line in lines)
    return view
