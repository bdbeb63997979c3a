"""A run's options as pytest takes them. pytest imports this in every project, so it stays light."""

import re
from pathlib import Path

import pytest

from explore_micro.io.text import printable
from explore_micro.records.options import FLAGS, Options, spelt

_OPTIONS = pytest.StashKey[Options]()


def flag_for(name: str) -> str:
    return spelt(name if name in ("arm", "seat") else f"explore_{name}")


def add_options(parser: pytest.Parser) -> None:
    group = parser.getgroup("explore-micro")
    for name, flag in FLAGS.items():
        takes = {"metavar": flag.metavar} if flag.metavar else {"default": None}
        action = "append" if flag.repeatable else "store" if flag.metavar else "store_true"
        group.addoption(flag_for(name), dest=f"explore_{name}", action=action, help=flag.help, **takes)


def options_of(config: pytest.Config) -> Options:
    from explore_micro.runs.settings import resolve

    if _OPTIONS not in config.stash:
        config.stash[_OPTIONS] = resolve({name: config.getoption(f"explore_{name}") for name in FLAGS})
    return config.stash[_OPTIONS]


def asks_to_play(config: pytest.Config) -> bool:
    """A gate asks too, or it would pass on cases that were only validated."""
    return any(
        config.getoption(f"explore_{name}") for name in ("arm", "seat", "model", "min_points", "against")
    )


def may_configure_an_arm(config_file: Path) -> bool:
    """A cheap first look, before the table is read properly."""
    return config_file.is_file() and b"arm" in config_file.read_bytes().partition(b"[tool.explore")[2]


def as_pytest_spells(text: object) -> str:
    """Printable, with our options named as pytest takes them. A command, ours or a seat's, stays as it is."""

    def respelt(match: re.Match[str]) -> str:
        name = (match["name"] or "").replace("-", "_")
        return flag_for(name) if name in FLAGS else match[0]

    commands = r"`[^`\n]*`|(?m:^arm: .*|^\W*explore-micro .*)"
    return re.sub(rf"{commands}|(?<![\w-])--(?P<name>[a-z-]+)", respelt, printable(str(text)))
