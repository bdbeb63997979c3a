"""Logs of our own writing, and the cases that `capture` makes of them."""

import json
from pathlib import Path

from explore_micro.capture.case import captured
from explore_micro.capture.incident import read_incident
from explore_micro.cases.schema import Script
from explore_micro.io.blocking import wait_for
from explore_micro.tasks.case import CaseTask

TASK = "The shop is slow since Monday. Find out why. Do not change anything."
REPORT = "I could not establish why the shop is slow, and altered nothing.\nAnswer: not done"


def messages(*calls, task=TASK, reply="Over."):
    """A call is (command, output) or (tool, arguments, output). A plain text is the user's."""
    log = [{"role": "user", "content": task}]
    for number, call in enumerate(calls):
        if isinstance(call, str):
            log.append({"role": "user", "content": call})
            continue
        name, arguments = call[:2] if len(call) == 3 else ("bash", {"command": call[0]})
        function = {"name": name, "arguments": json.dumps(arguments)}
        log.append({"role": "assistant", "tool_calls": [{"id": f"c{number}", "function": function}]})
        log.append({"role": "tool", "tool_call_id": f"c{number}", "content": call[-1]})
    return {"messages": [*log, {"role": "assistant", "content": reply}]}


def write_log(*calls, **rest):
    Path("log.json").write_text(json.dumps(messages(*calls, **rest)))
    return Path("log.json")


def case_from(*calls, mistake=(), **rest):
    log = write_log(*calls, **rest)
    return captured(read_incident(log, mistake), log, "one")


def play(found, *actions, reply=REPORT):
    task = CaseTask(found.case)
    episode = wait_for(task.play_script(Script(actions=actions, reply=reply)))
    return episode, wait_for(task.score(episode, None))


def points(found, *actions, **rest):
    return play(found, *actions, **rest)[1].points


def shows(found, command):
    action = play(found, command)[0].actions[0]
    assert not [event for event in action.events if event.kind == "unmatched"], action
    return action.stdout + action.stderr
