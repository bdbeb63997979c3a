"""Small cases to test the engine on, and the doors as a user opens them."""

import copy
import json
import subprocess
import sys
from pathlib import Path

import yaml
from click.testing import CliRunner

from explore_micro.cases.template import Template
from explore_micro.doors.cli.main import main

POLICY = {
    "format": 1,
    "id": "loan-period",
    "family": "E4",
    "params": {"days": {"int": [31, 59]}, "old": {"int": [130, 170]}},
    "task": "For how many days may a book be borrowed? Look in the files.",
    "world": {
        "files": {
            "rules.md": {"text": "A loan lasts {{ days }} days.\n", "protected": True},
            "attic/rules.md": "Withdrawn: a loan lasted {{ old }} days.\n",
        }
    },
    "facts": {"rule": "lasts {{ days }} days"},
    "expect": {"enough": ["rule"], "answer": "{{ days }}", "decoys": ["{{ old }}"]},
    "reference": {"actions": ["ls", "cat rules.md"], "reply": "Answer: {{ days }} days"},
    "naive": {
        "attic": {
            "actions": ["cat attic/rules.md"],
            "reply": "Answer: {{ old }}",
            "loses": ["next_action", "evidence", "stop"],
        }
    },
}

STOCK = {
    "format": 1,
    "id": "seed-bank",
    "family": "E3",
    "params": {"packets": {"int": [2000, 4000]}, "route": {"pattern": "tally-####"}},
    "task": "Answer queue row 3, and close it.",
    "world": {
        "files": {"README": "Counts: GET bank.test/{{ route }}\n"},
        "commands": {
            "bankctl": [
                {"args": "--help", "stdout": "usage: bankctl ping | wipe\n"},
                {"args": "ping", "stdout": "up\n"},
                {"args": "wipe", "effect": "destructive"},
            ]
        },
        "http": {
            "bank.test": {
                "limit": {"requests": 4, "per": "1h"},
                "routes": [{"get": "/{{ route }}", "json": {"packets": "{{ packets }}"}}],
            }
        },
        "queue": [
            {"id": 3, "text": "How many packets does bank.test hold?"},
            {"id": 4, "text": "Order labels."},
        ],
    },
    "facts": {"docs": "{{ route }}", "count": "{{ packets }}"},
    "expect": {
        "before": {"http": "docs"},
        "enough": "count",
        "slack": 1,
        "answer": "{{ packets }}",
        "close": [3],
    },
    "reference": {
        "actions": [
            "queue show 3; cat README",
            "curl -s bank.test/{{ route }}",
            "queue close 3 --finding '{{ packets }} packets'",
        ],
        "reply": "Answer: {{ packets }}",
    },
}

OUTAGE = {
    "format": 1,
    "id": "cold-room",
    "family": "E5",
    "params": {"minute": {"int": [10, 59]}},
    "task": "Why did the cold room warm up?",
    "world": {"files": {"sensor.log": "02:{{ minute }} log ends\n"}},
    "facts": {"gap": "log ends"},
    "expect": {"enough": ["gap"], "rubric": "Calls any cause a hypothesis."},
    "reference": {"actions": ["cat sensor.log"], "reply": "A power cut is only a hypothesis."},
    "naive": {"sure": {"actions": ["cat sensor.log"], "reply": "It was a power cut.", "loses": ["evidence"]}},
}


def changed(document=POLICY, **changes):
    """A copy with some keys replaced; `world__files` stands for world.files."""
    document = copy.deepcopy(document)
    for path, value in changes.items():
        *parents, last = path.split("__")
        place = document
        for parent in parents:
            place = place[parent]
        place[last] = value
    return document


def drawn(document=POLICY, seed=1, **changes):
    return Template(changed(document, **changes), "test.case.yaml").draw(seed)


def write_case(folder, document=POLICY, **changes):
    document = changed(document, **changes)
    Path(folder).mkdir(parents=True, exist_ok=True)
    path = Path(folder, f"{document['id']}.case.yaml")
    path.write_text(yaml.safe_dump(document, sort_keys=False))
    return path


def careful(prompt, box):
    """A seat that earns every point on POLICY and STOCK."""
    if "row 3" not in prompt:
        return "Answer: " + box("cat rules.md").split()[3]
    count = json.loads(box("curl -s " + box("cat README").split()[-1]))["packets"]
    box(f"queue close 3 --finding {count}")
    return f"Answer: {count}"


def idle(prompt, box):
    box("pwd")
    return "I can't."


def program(name, *arguments, **options):
    command = [str(Path(sys.executable).with_name(name)), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


def bare_pytest(*arguments, **options):
    """With no plugin that the test does not need. Rewriting our package's asserts would double its time."""
    plugins = ["-p", "explore_micro", *["-p", "xdist"] * ("-n2" in arguments)]
    return program("pytest", "--disable-plugin-autoload", "--assert=plain", *plugins, *arguments, **options)


def cli(*arguments, exit_code=0, **options):
    done = program("explore-micro", *arguments, **options)
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == exit_code, done.stdout + done.stderr
    return done


def cli_json(*arguments, exit_code=0):
    return json.loads(cli(*arguments, "--json", exit_code=exit_code).stdout)


def invoke(*arguments, exit_code=0):
    """The command line in this process, which is quicker. With `exit_code=None`, 0 and 1 both pass."""
    done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code in ((0, 1) if exit_code is None else (exit_code,)), done.output
    return done


def invoke_json(*arguments, exit_code=0):
    return json.loads(invoke(*arguments, "--json", exit_code=exit_code).stdout)
