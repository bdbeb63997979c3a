"""A known agent's state in the user's HOME, which each episode gets a fork of."""

import os
import shutil
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from explore_micro.arms.seats import snapshot
from explore_micro.records.errors import InputError

_CACHES = (".cache", ".npm", ".local/state")
"""Programs write here unasked, so the fork starts without them."""


@dataclass(frozen=True)
class UserSetup:
    """Where the user's agent would run."""

    home: Path
    folder: Path
    env: Mapping[str, str]

    def path(self, variable: str, usual: str) -> Path:
        """The place that a variable names, or else the usual one under HOME."""
        return self.folder / self.env[variable] if self.env.get(variable) else self.home / usual

    def upwards(self, *patterns: str) -> list[Path]:
        """What these patterns find in the folder and above it, up to the root of its repository."""
        found = []
        for folder in (self.folder, *self.folder.parents):
            found += [path for pattern in patterns for path in sorted(folder.glob(pattern))]
            if (folder / ".git").exists() or folder == self.home:
                break
        return found


@dataclass(frozen=True)
class State:
    places: Mapping[str, Path]
    """Each file or folder that is forked, by its usual name under HOME."""
    history: Sequence[Path] = ()
    """What is left out of them, such as transcripts."""
    logins: Sequence[str] = ()
    """The JSON files in them in which the agent refreshes a login, by their names under HOME."""

    def original(self, name: str) -> Path:
        place = max(filter(Path(name).is_relative_to, self.places), key=len)
        return self.places[place] / Path(name).relative_to(place)


def freeze_home(
    home: Path, state: State, named: Iterable[Path], copy: Path, private: Collection[Path]
) -> None:
    """Copies the state and the files that it names. The rest of HOME is linked, for the agent to read."""
    places = {Path(name): path for name, path in state.places.items()}
    for path in named:
        if not any(map(path.relative_to(home).is_relative_to, places)):
            places[path.relative_to(home)] = path
    left_out = [Path(os.path.realpath(path)) for path in (*private, *state.history)]
    try:
        copy.mkdir(mode=0o700)
        for name, path in places.items():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            if path.is_dir():
                real = path.resolve()
                snapshot.freeze(real, copy / name, [out for out in left_out if not real.is_relative_to(out)])
            elif path.is_file():
                shutil.copy2(path, copy / name)
        ours = [*places, *map(Path, _CACHES)]
        ways = {way for name in ours for way in name.parents if not any(map(way.is_relative_to, ours))}
        for way in sorted(ways):
            (copy / way).mkdir(exist_ok=True)
            for entry in (home / way).glob("*"):
                name = way / entry.name
                if name not in ways and name not in ours and entry not in state.history:
                    (copy / name).symlink_to(entry)
    except OSError as error:
        raise InputError(
            f"the agent's state cannot be forked: {error.filename}: {error.strerror}; make it readable"
        ) from None
