"""Writes a new plan, and amends one while keeping its author's comments."""

from collections.abc import Collection, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from explore_micro.experiments.attempts import ATTEMPTS, attempts
from explore_micro.experiments.plan import Plan, plan_from
from explore_micro.io.files import parse_yaml, read_yaml, write_atomically
from explore_micro.records.errors import InputError
from explore_micro.runs.intervention import load_intervention
from explore_micro.runs.settings import checked, resolve
from explore_micro.runs.spec import with_arm

_DECISION = """
keep:
  gain: 1/24           # the least mean gain that is worth installing
  family_loss: 2/8     # no KEEP while a family may have lost this share
  breaches: baseline   # or how many the treated arm may make

design:
  kind: sequential     # stops as soon as the answer is clear; or fixed
  alpha: 0.05          # the chance of keeping a useless change; null lets the bar decide alone
  power: 0.8           # the chance of keeping a change that has the expected gain
  expected_gain: 2/24
  sd: 1.6              # of a pair's difference, in points of 4
  max_pairs: 216
"""


def new_plan(
    name: str | None, cases: Sequence[str], hypothesis: str | None, typed: Mapping[str, Any]
) -> Plan:
    """`name` is an experiment's id or a plan's path."""
    folder = ATTEMPTS.parent
    if name is None:
        numbered = (f"EX-{number:03}" for number in count(1))
        begun = attempts()
        name = next(each for each in numbered if each not in begun and not any(folder.glob(f"{each}.*")))
    path = Path(name) if name.endswith((".yaml", ".yml")) else folder / f"{name}.plan.yaml"
    if path.exists():
        raise InputError(f"{path} exists; edit it, or give another name")
    given = {"intervention": "explore-card"} | checked(typed, "options")
    options = resolve(given)
    change = load_intervention(given["intervention"])
    head = {
        "format": 1,
        "experiment_id": path.stem.removesuffix(".plan"),
        "hypothesis": hypothesis or f"The agent earns more points with {change.name} than without it.",
        "cases": list(cases) or ["cases"],
        "arm": with_arm(options).arm if options.arm or bool(options.seat) != bool(options.model) else "seat",
    }
    return _written(path, _dump(head | given) + _DECISION)


def write_study_plan(
    path: Path,
    cases: Sequence[str],
    given: Mapping[str, Any],
    keep: Mapping[str, Any],
    design: Mapping[str, Any],
) -> Plan:
    claim = "costs less and is as careful" if "saves" in keep else "earns more points on its weak spots"
    head = {
        "format": 1,
        "experiment_id": path.stem.removesuffix(".plan"),
        "hypothesis": f"With {given['intervention']}, the agent {claim}.",
        "cases": list(cases),
    }
    rule = {"keep": dict(keep), "design": {"kind": "adaptive", "alpha": 0.05, "max_pairs": 1000, **design}}
    return _written(path, _dump({**head, **given, **rule}))


def _written(path: Path, text: str) -> Plan:
    plan = plan_from(parse_yaml(text, path), path)
    write_atomically(path, text)
    return plan


def amend(plan: Plan, values: Mapping[str, Any], drop: Collection[str]) -> None:
    gone = {*values, *drop}
    wanted = {key: value for key, value in read_yaml(plan.path).items() if key not in gone} | dict(values)
    text = plan.path.read_text("utf-8-sig", "replace")
    try:
        root = yaml.compose(text, yaml.SafeLoader)
        for key, value in reversed(root.value if root else ()):
            if key.value in gone:
                text = text[: key.start_mark.index] + text[value.end_mark.index :].removeprefix("\n")
        text = f"{text.rstrip()}\n\n{_dump(values)}"
        as_meant = parse_yaml(text, plan.path) == wanted
    except (yaml.YAMLError, InputError):
        as_meant = False
    # A layout such as JSON's cannot be added to.
    write_atomically(plan.path, text if as_meant else _dump(wanted))


def _dump(values: Mapping[str, Any]) -> str:
    lines = (
        yaml.safe_dump(
            {key: str(value) if isinstance(value, Path) else value},
            default_flow_style=None if isinstance(value, list | tuple) else False,
            sort_keys=False,
            allow_unicode=True,
            width=110,
        )
        for key, value in values.items()
    )
    return "".join(lines)
