"""A plan: what will be tried, on what, and how it will be decided, written down before any result."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BeforeValidator, Field, ValidationError, model_validator

from explore_micro.io.files import MAX_YAML_BYTES, explain, read_bytes, read_yaml, validated
from explore_micro.io.tables import parse_number
from explore_micro.records.base import Record, digest
from explore_micro.records.errors import InputError
from explore_micro.records.options import FLAGS, Options
from explore_micro.runs.settings import checked, resolve
from explore_micro.stats.rule import DecisionRule

Stored = TypeVar("Stored", bound=Record)

FORMAT = 1
MAX_PAIRS = 5000
POINTS = 4
"""Plans and score tables give points on this scale, whatever number of parts a task has."""

UNLOCKED = ("max_dollars", "max_episodes", "dollars_per_episode", "jobs", "key", "out", "verbose")
"""Options that cannot sway the verdict, so a lock leaves them free."""
IDLE = ("variants", "repeats", "min_points", "against")
"""Options of `run` that have nothing to act on in an experiment."""


def share_from(typed: Any) -> float:
    """`2/24`, `0.083` or `8.3%`."""
    remedy = f"{typed!r} is not a share of the points; write it as 2/24, 0.083 or 8.3%"
    try:
        numbers = [parse_number(part, "") for part in str(typed).split("/", 1)]
        share = numbers[0] / numbers[1] if numbers[1:] else numbers[0]
    except (InputError, ZeroDivisionError):
        raise ValueError(remedy) from None
    if not 0 <= share <= 1:
        raise ValueError(remedy)
    return share


def _breach_limit(typed: Any) -> int | str:
    text = str(typed).strip().lower()
    if text != "baseline" and not text.isdecimal():
        raise ValueError(f"write `baseline` or a count such as 0, not {typed!r}")
    return int(text) if text.isdecimal() else text


Share = Annotated[float, BeforeValidator(share_from)]
Paths = Annotated[
    tuple[str, ...], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
]


class Keep(Record):
    gain: Share | None = None
    saves: Annotated[Share, Field(gt=0, lt=1)] | None = None
    """In place of a gain: the share of the cost that the change must save."""
    margin: Annotated[Share, Field(gt=0, lt=1)] = 2 / 24
    """The share of the points that a change which saves may lose."""
    family_loss: Annotated[Share, Field(gt=0)] | None = 2 / 8
    breaches: Annotated[int | Literal["baseline"], BeforeValidator(_breach_limit)] = "baseline"

    @model_validator(mode="after")
    def _asks_one_question(self) -> Self:
        if self.gain is None and self.saves is None:
            raise ValueError("give `gain`, such as 1/24, or `saves`, such as 20%")
        if self.gain and self.saves is not None:
            raise ValueError(
                "give either `gain` or `saves`; with `saves`, `margin` is the loss that you accept"
            )
        if self.saves is None and self.margin != Keep.model_fields["margin"].default:
            raise ValueError("`margin` is the loss allowed to a change that `saves`; give that too")
        return self

    @property
    def bar(self) -> float:
        return self.gain or 0.0


class Design(Record):
    kind: Literal["sequential", "fixed", "adaptive"] = "sequential"
    alpha: Annotated[Share, Field(ge=0.0001, lt=0.5)] | None = 0.05
    power: Annotated[Share, Field(ge=0.5, le=0.999)] = 0.8
    expected_gain: Annotated[Share, Field(ge=0.001)] | None = None
    sd: float = Field(1.6, ge=0.01, le=POINTS)
    max_pairs: int = Field(ge=1, le=MAX_PAIRS)
    weak: Paths = ()
    """The ids of the cases on which an adaptive plan tests the gain, the most promising first."""
    passed: Paths = ()
    """Those that the agent is known to pass, which the guard takes first."""
    guard_until: int = Field(0, ge=0)
    """The guard takes further cases until the plan has played so many episodes."""


class Terms(Record):
    """A plan's own keys. Any other key is an option of `run`."""

    format: Literal[1]
    experiment_id: str = Field(pattern=r"^\w[\w.-]{0,79}$")
    component: int | str | None = None
    hypothesis: str = Field(min_length=1)
    cases: Paths = ()
    baseline: str | None = None
    """A run of the agent as it is, which gives the headroom."""
    tuned_on_these_cases: bool = False
    keep: Keep
    design: Design

    @model_validator(mode="after")
    def _can_reach_its_bar(self) -> Self:
        if self.design.expected_gain is not None and self.design.expected_gain < self.keep.bar:
            raise ValueError("design.expected_gain is below keep.gain, so it could not be kept; raise it")
        if self.adaptive and self.design.alpha is None:
            raise ValueError("an adaptive plan, and one with keep.saves, needs design.alpha, such as 0.05")
        if self.design.weak and (self.design.kind != "adaptive" or self.keep.saves):
            raise ValueError("design.weak needs `kind: adaptive` and keep.gain; `case` narrows any plan")
        return self

    @property
    def adaptive(self) -> bool:
        """Whether its test holds wherever it stops. A saving is always tested so."""
        return self.design.kind == "adaptive" or self.keep.saves is not None

    @property
    def expected_gain(self) -> float:
        """If none is stated: the bar where that alone decides, and otherwise twice the bar."""
        bars = 1 if self.design.alpha is None else 2
        return self.design.expected_gain or min(max(bars * self.keep.bar, 1 / 24), 1)

    @property
    def rule(self) -> DecisionRule:
        keep, design = self.keep, self.design
        return DecisionRule(
            bar=keep.bar,
            family_loss=keep.family_loss,
            breaches=keep.breaches,
            sequential=design.kind == "sequential",
            alpha=design.alpha,
            power=design.power,
            expected_gain=self.expected_gain,
            sd=design.sd / POINTS,
            max_pairs=design.max_pairs,
        )


@dataclass(frozen=True)
class Plan:
    path: Path
    terms: Terms
    given: Mapping[str, Any]
    """The options of `run` that it sets."""

    @property
    def hash(self) -> str:
        """Of what it says: comments, layout and the unlocked options may change."""
        locked = sorted((name, value) for name, value in self.given.items() if name not in UNLOCKED)
        return digest(self.terms.model_dump(exclude_defaults=True), locked)

    def options(self, typed: Mapping[str, Any]) -> Options:
        """The command line over the plan, over pyproject.toml."""
        return resolve({**self.given, **checked(typed, "options")}, self.path)

    def beside(self, suffix: str) -> Path:
        return beside(self.path, suffix)


def beside(plan: Path, suffix: str) -> Path:
    """`card.plan.yaml` has `card.lock.json` and so on."""
    return plan.with_name(plan.stem.removesuffix(".plan") + suffix)


def check_format(document: Mapping[str, Any], path: Path) -> None:
    if isinstance(found := document.get("format"), int) and found > FORMAT:
        raise InputError(f"{path} has format {found}; upgrade explore-micro to read it")


def read_stored(model: type[Stored], path: Path) -> Stored:
    try:
        document = dict(json.loads(read_bytes(path, MAX_YAML_BYTES)))
    except (ValueError, TypeError, RecursionError):
        raise InputError(f"{path} is damaged; restore it") from None
    check_format(document, path)
    return validated(model, document, path)


def load_plan(path: Path) -> Plan:
    # `prereg new NAME` takes a bare name, so the other steps do too.
    named = Path("prereg", f"{path}.plan.yaml")
    path = named if not path.is_file() and named.is_file() else path
    return plan_from(read_yaml(path), path)


def plan_from(document: Mapping[str, Any], path: Path) -> Plan:
    check_format(document, path)
    given = {key: value for key, value in document.items() if str(key).replace("-", "_") in FLAGS}
    try:
        terms = Terms.model_validate({key: value for key, value in document.items() if key not in given})
    except ValidationError as error:
        known = {*FLAGS, *Terms.model_fields, *Keep.model_fields, *Design.model_fields}
        raise InputError(explain(error, path, known)) from None
    return Plan(path, terms, checked(given, path))
