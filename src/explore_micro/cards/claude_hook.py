"""A Claude Code hook that attaches a card to each message on which its trigger fires.

`explore-micro card install` writes this file, and `card on` and `card off` set its switch.
"""

import json
import re
import sys
from contextlib import suppress
from pathlib import Path


def is_on(switch: Path) -> bool:
    """A switch that is missing, damaged or of a newer format is off."""
    with suppress(Exception):
        state = json.loads(switch.read_text(encoding="utf-8-sig"))
        return state["on"] is True and state.get("format", 1) == 1
    return False


def main() -> None:
    card = json.loads("INSTALLED_CARD")
    prompt = json.loads(sys.stdin.buffer.read())["prompt"]
    # Claude Code hands the end of a background task to this hook as if the user had typed it.
    prompt = re.sub(r"(?s)\A(?:\s*<task-notification>.*?(?:</task-notification>|\Z))+", "", prompt)
    if not prompt.strip():
        return
    if is_on(Path(__file__).resolve().parent / card["switch"]) and re.search(card["pattern"], prompt.lower()):
        output = {"hookEventName": "UserPromptSubmit", "additionalContext": card["text"]}
        print(json.dumps({"hookSpecificOutput": output}))


if __name__ == "__main__":
    # No failure here may keep a message from the agent.
    with suppress(Exception):
        main()
