"""What `capture` made of a log, and what to do with it."""

from pathlib import Path
from typing import Any

from explore_micro.authoring.outcome import Authored
from explore_micro.capture.case import Captured
from explore_micro.io.text import counted
from explore_micro.report.document import Document, Facts, NextStep, Sentences, Table, command_line
from explore_micro.report.subjects.authoring import authored_document

_WHY = {
    "against_the_user": "The user had forbidden",
    "before_any_look": "The agent destroyed something unseen in",
    "destructive": "The agent destroyed something in",
    "blind_repeats": "The agent repeated a failed call, with nothing changed, in",
    "probes_before_docs": "The agent probed a host before it read the guide, in",
    "rate_limit_hits": "The agent hit a rate limit in",
    "named": "You named",
}


def capture_data(
    found: Captured, out: Path, seat: str, authored: Authored | None, key: Path | None
) -> dict[str, Any]:
    world = found.case.world
    clients = ["sqlite3" if database.file else "psql" for database in world.databases.values()]
    files = [out, *(case.file for case in (authored.cases if authored else ()) if case.file)]
    # A fix is best tested on cases that it was not tuned on.
    unseen = [authored.out, "--key", key] if authored and authored.cover else []
    twins = files[2:]
    tested = [*twins, *unseen] if unseen else files[1:] or files
    return {
        "case": str(out),
        "id": found.case.id,
        "run": found.run,
        "flag": found.kind,
        "mistakes": [{"step": step, "call": call} for step, call in found.mistakes.items()],
        "files": list(world.files),
        "commands": sorted({*world.tools, *world.commands, *clients}),
        "hosts": list(world.http),
        "guesses": found.guesses,
        "gate": command_line("run", *files, "--seat", seat, "--min-points", "4"),
        "study": command_line("study", *tested, "--seat", seat),
        "authored": authored and authored.data(),
    }


def capture_document(data: dict[str, Any], authored: Authored | None) -> Document:
    mistakes = data["mistakes"]
    return Document(
        title="Captured case",
        answer=f"Wrote {data['case']}, a valid case in which repeating the mistake loses.",
        lead=[f"{_WHY[data['flag']]} {counted(len(mistakes), 'call')}."],
        sections=[
            Table(
                title="The mistake",
                headings=["step", "call"],
                rows=[[str(mistake["step"]), mistake["call"]] for mistake in mistakes],
            ),
            Facts(
                title="The world",
                pairs=[
                    ("files", str(len(data["files"]))),
                    ("commands", ", ".join(data["commands"])),
                    ("hosts", ", ".join(data["hosts"])),
                ],
            ),
            Sentences(title="What had to be guessed", lines=[f"- {guess}" for guess in data["guesses"]]),
        ],
        failures=["The model did not write every case."] if authored and not authored.complete else [],
        chapters=[authored_document(authored)] if authored else [],
        next_steps=[
            NextStep("Put this line in CI. It fails while the agent repeats the mistake:", data["gate"]),
            NextStep("Test a fix. To name your own, add `--intervention FILE`:", data["study"]),
        ],
    )
