"""A run's options, declared once for the command line, pytest, plans, pyproject.toml and Python.

pytest imports this module in every project, so it uses the standard library alone.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, NamedTuple

TIERS = ("core", "extended", "hard")
"""What `--tier all` selects. Worlds are scored on other parts, so they are asked for by name."""


def is_case_file(name: str) -> bool:
    return name.endswith((".case.yaml", ".case.yml", ".sealed")) and not name.startswith(".")


class Flag(NamedTuple):
    metavar: str
    help: str
    repeatable: bool = False


def _option(metavar: str, text: str, default: Any = None) -> Any:
    return field(default=default, metadata={"flag": Flag(metavar, text, repeatable=default == ())})


@dataclass(frozen=True)
class Options:
    arm: Literal["seat", "bare", "reference"] | None = _option("ARM", "Who plays: seat, bare or reference.")
    seat: str | Callable[..., Any] | None = _option(
        "COMMAND", "Your agent: claude, codex, gemini, opencode, pi, a command or python:MODULE:NAME."
    )
    seat_snapshot: Path | None = _option("DIR", "The agent's state; each episode gets a copy as its HOME.")
    seat_user: str | None = _option("NAME", "Run the seat as this user.")
    seat_prompt: str | None = _option("REGEX", "Drive the seat in a terminal; this matches its prompt.")
    seat_end: str | None = _option(
        "REGEX", "Matches the end of a terminal seat's reply (default: its prompt)."
    )
    seat_watch: tuple[str, ...] = _option("PATH", "A further file or folder that is part of the agent.", ())
    keep_tool: tuple[str, ...] = _option("NAME", "Leave the agent this tool, which then acts for real.", ())
    drop_tool: tuple[str, ...] = _option("NAME", "Take from the agent a tool that is kept by default.", ())
    intervention: str | None = _option("NAME", "An intervention's name or file.")
    model: str | None = _option("PROVIDER/NAME", "The bare arm's model, and the judge if none is named.")
    base_url: str | None = _option("URL", "Where the model is served.")
    judge: str | None = _option("PROVIDER/NAME", "The model that decides what a script cannot.")
    judge_base_url: str | None = _option("URL", "Where the judge is served.")
    tier: tuple[str, ...] = _option("NAME", "core (the default), extended, hard, worlds or all.", ())
    family: tuple[str, ...] = _option("NAME", "Only this family, such as E3.", ())
    case: tuple[str, ...] = _option("ID", "Only this case.", ())
    seed: int | None = _option("N", "The first variant's seed (default: drawn and printed).")
    variants: int = _option("N", "Variants of each case (default 1).", 1)
    repeats: int = _option("K", "Plays of each variant (default 1).", 1)
    jobs: int | None = _option("N", "Episodes at once.")
    time_limit: float | None = _option("SECONDS", "Time for each episode, in place of the case's cap.")
    min_points: float | None = _option("N", "Fail an episode that earns fewer points.")
    against: Path | None = _option("RUN", "Replay this run's variants, and fail on a regression.")
    max_dollars: float = _option("X", "Stop at this cost (default 5).", 5.0)
    dollars_per_episode: float | None = _option("X", "What to assume where the cost is unknown.")
    max_episodes: int | None = _option("N", "Stop after this many episodes.")
    out: Path | None = _option("DIR", "Where the run is stored; an existing run is resumed.")
    key: Path | None = _option("FILE", "The key to sealed sets.")


FLAGS: dict[str, Flag] = {option.name: option.metadata["flag"] for option in fields(Options)}
