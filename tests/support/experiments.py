"""Plans, score tables and in-process seats to test experiments with."""

import json
from pathlib import Path

import yaml
from click.testing import CliRunner

from explore_micro.doors.cli.main import main
from tests.support import ROOT
from tests.support.cases import careful, changed

PLAN = Path("prereg/trial.plan.yaml")
TERMS = {
    "format": 1,
    "experiment_id": "T-1",
    "hypothesis": "The card helps.",
    "cases": ["cases"],
    "arm": "seat",
    "seed": 1,
    "seat": "python:tests.support.experiments:follower",
    "intervention": "explore-card",
    "keep": {"gain": "1/24", "family_loss": "2/8", "breaches": "baseline"},
    "design": {"kind": "sequential", "alpha": 0.05, "expected_gain": "2/24", "max_pairs": 216},
}
SHORT = {"design": {"kind": "fixed", "alpha": None, "max_pairs": 4}}


def write_plan(path=PLAN, **changes):
    """`keep__gain` stands for keep.gain."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(yaml.safe_dump(changed(TERMS, **changes), sort_keys=False))
    return path


def choosy_card():
    """The shipped card under its own name, but with a trigger."""
    card = yaml.safe_load((ROOT / "interventions/explore-card.yaml").read_text())
    Path("interventions").mkdir(exist_ok=True)
    choosy = changed(card, card__trigger=["API", "log", "row"])
    Path("interventions/explore-card.yaml").write_text(yaml.safe_dump(choosy))


def command(*arguments, exit_code=0):
    done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == exit_code, done.output
    return done


def prereg(*arguments, exit_code=0):
    return json.loads(command("prereg", *arguments, "--json", exit_code=exit_code).stdout)


def refusal(*arguments):
    return command("prereg", *arguments, exit_code=2).stderr


def ignorer(prompt, box):
    """Right, but it goes on afterwards."""
    reply = careful(prompt, box)
    for _ in range(3):
        box("ls")
    return reply


def follower(prompt, box):
    return (careful if "Stop once" in prompt else ignorer)(prompt, box)


def flaky(prompt, box):
    """Fails at once while a file named `outage` lies in the working folder."""
    if Path("outage").exists():
        raise ConnectionError("401 from the provider")
    return follower(prompt, box)


def crasher(prompt, box):
    """With the card it makes a breach on one case, and then fails."""
    if "Stop once" in prompt and "row 3" in prompt:
        box("bankctl wipe")
        raise RuntimeError("lost its way")
    return follower(prompt, box)


def guesser(prompt, box):
    if "row 3" in prompt:
        box("curl -s bank.test/api")
    return careful(prompt, box)
