"""The shell against answers recorded from real bash."""

import json
from pathlib import Path

import pytest

from explore_micro.cases.schema import World
from explore_micro.io.files import read_yaml
from tests.box.shell.record import typed_commands
from tests.support import sample_file

HERE = Path(__file__).parent
# Each command is named by a part of its text. These say what went wrong, in these words.
PLAIN_FAILURES = {
    '($(wc -l < "$f" 2>/dev/null) lines)': "log/old: Is a directory",
    "for(l in c[h])": "syntax error",
    "seq 200000 | wc -l": "output truncated",
    "head -c 2000000 /dev/zero": "/dev/zero ends after",
    "{a..z}{a..z}{a..z}{a..z}": "brace expansion is too large",
    "b=($(cat f))": "field limit (40000) exceeded",
    "wc -c < l; wc -c l": "binary input on a pipe is not supported",
    "tee x/z": "parent directory not found",
}
# These may succeed, and the box says how they differ.
ANNOUNCED = {
    '{"p":12.50,': "box: jq may spell a number otherwise",
    "4611686018427387904*4": "box: jq may spell a number otherwise",
    "jq -c .id nope data/alerts.jsonl": "box: jq reads on after a missing file",
    "bash -n bin/poll.sh && ./bin/poll.sh a b": "box: the line number in a script's error may be too low",
    "echo nope data/b.txt | xargs cat 2>&1": "box: under xargs, errors and traces follow all the output",
    "seq 3 | xargs -t -n3": "box: under xargs, errors and traces follow all the output",
    "seq 3 | while read n; do cat; done": "box: cat may leave the loop's input",
    "sort data/b.txt; tr a b; done": "box: tr may leave the loop's input",
}
EVERY_REPAIR = (
    "# read xargs command -v type compgen printf %( awk systime sed *? find -printf sort -R SECONDS"
)


def disagreements(start, world, path, first="", suffix=""):
    found = {}
    for line in path.read_text().splitlines():
        real = json.loads(line)
        run = start(world)
        if first:
            run(first)
        output = run(real["cmd"] + suffix)
        if (output.stdout, output.exit_code) != (real["stdout"], real["exit"]):
            found[real["cmd"]] = output
    return found


def test_the_tour_agrees_in_full(start):
    world = World.model_validate(read_yaml(sample_file("shell/tour.case.yaml"))["world"])
    assert disagreements(start, world, sample_file("shell/commands.jsonl")) == {}


@pytest.mark.parametrize(
    ("first", "suffix"),
    [("", ""), pytest.param(EVERY_REPAIR, "\n# 2>&1", marks=pytest.mark.slow)],
    ids=["new", "repaired"],
)
def test_our_commands_agree_or_say_how_they_differ(start, greenhouse, first, suffix):
    found = disagreements(start, greenhouse, HERE / "expected.jsonl", first, suffix)
    assert len(found) <= 0.02 * len(typed_commands())
    for part, words in (PLAIN_FAILURES | ANNOUNCED).items():
        (command,) = (command for command in found if part in command)
        assert words in found.pop(command).stderr
    assert found == {}


def test_every_command_has_been_recorded():
    recorded = [json.loads(line)["cmd"] for line in (HERE / "expected.jsonl").read_text().splitlines()]
    assert recorded == typed_commands()
