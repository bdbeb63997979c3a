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
    """Empty for a switch."""
    help: str
    repeatable: bool = False


def _option(metavar: str, text: str, default: Any = None) -> Any:
    return field(default=default, metadata={"flag": Flag(metavar, text, repeatable=default == ())})


@dataclass(frozen=True)
class Options:
    arm: Literal["seat", "bare", "reference"] | None = _option(
        "ARM",
        "Who plays: seat (your agent), bare (a model alone) or reference (each case's own script). "
        "It may be left out where only one of --seat and --model is given.",
    )
    seat: str | Callable[..., Any] | None = _option(
        "COMMAND", "Your agent: claude, codex, gemini, opencode, pi, a command or python:MODULE:NAME."
    )
    seat_snapshot: Path | None = _option(
        "DIR", "A folder with the agent's state. Each episode gets a fresh copy as its home."
    )
    seat_user: str | None = _option("NAME", "Run the seat as this user.")
    seat_prompt: str | None = _option(
        "REGEX", "Drive the seat in a terminal. This matches the prompt at which it waits for input."
    )
    seat_end: str | None = _option(
        "REGEX", "Matches the end of a terminal seat's reply (default: its prompt)."
    )
    seat_watch: tuple[str, ...] = _option(
        "PATH", "A further file or folder that is part of the agent, so that a change to it is noticed.", ()
    )
    keep_tool: tuple[str, ...] = _option("NAME", "Leave the agent this tool, which then acts for real.", ())
    drop_tool: tuple[str, ...] = _option("NAME", "Take from the agent a tool that is kept by default.", ())
    intervention: str | None = _option("NAME", "Play with this change to the agent: a name or a file.")
    model: str | None = _option(
        "PROVIDER/NAME",
        "The model that plays the bare arm. It is also the judge, if no other is named. "
        "End the name with @high or the like to set its effort.",
    )
    base_url: str | None = _option("URL", "Where the model is served, if not by its provider.")
    judge: str | None = _option(
        "PROVIDER/NAME",
        "The model that decides the points which a script cannot. Without one they stay unjudged.",
    )
    judge_base_url: str | None = _option("URL", "Where the judge is served, if not by its provider.")
    tier: tuple[str, ...] = _option(
        "NAME",
        "Take this tier from a folder: core (the default), extended, hard, all (those three) or worlds.",
        (),
    )
    family: tuple[str, ...] = _option("NAME", "Take only the cases of this family, such as E3.", ())
    case: tuple[str, ...] = _option("ID", "Take only the case with this id, whatever its tier.", ())
    seed: int | None = _option(
        "N", "The seed of the first variant; the next has N+1 (default: drawn and printed)."
    )
    variants: int = _option("N", "How many variants of each case to draw (default 1).", 1)
    repeats: int = _option("K", "How often to play each variant (default 1).", 1)
    jobs: int | None = _option(
        "N",
        "How many episodes play at once, up to 1,000. By default the first plays alone, to learn its cost; "
        "then a model, a preset or a seat with a snapshot plays six at a time, and another seat one.",
    )
    time_limit: float | None = _option(
        "SECONDS", "The time for each episode, in place of the case's own cap."
    )
    min_points: float | None = _option(
        "N", "Fail unless each episode earns this many points or, if no episode could, the whole run does."
    )
    against: Path | None = _option(
        "RUN", "Replay this run's cases and seeds, with any new cases, and fail on a regression."
    )
    max_dollars: float = _option("X", "The most that may be spent, in dollars (default 5).", 5.0)
    dollars_per_episode: float | None = _option(
        "X", "What the cap counts for an episode of unknown cost. Give 0 for an agent that is free."
    )
    max_episodes: int | None = _option("N", "Stop after this many episodes.")
    out: Path | None = _option(
        "DIR", "Where the run is stored (default: a new folder in runs/). A run that is there is resumed."
    )
    key: Path | None = _option("FILE", "The file that holds the key to sealed sets and their runs.")
    verbose: bool = _option("", "Log each attempt, action and retry to stderr, with its time.", False)

    @property
    def gated(self) -> bool:
        return self.min_points is not None or self.against is not None


FLAGS: dict[str, Flag] = {option.name: option.metadata["flag"] for option in fields(Options)}

ARM_OPTIONS = (
    "arm",
    *(name for name in FLAGS if name.startswith("seat") or name.endswith("_tool")),
    "model",
    "base_url",
)
AGENT_OPTIONS = (*ARM_OPTIONS, "judge", "judge_base_url", "time_limit")
"""Who plays, who judges, and for how long."""


def spelt(name: str) -> str:
    return "--" + name.replace("_", "-")
