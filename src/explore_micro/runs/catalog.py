"""Finds case files and sealed sets, and selects among their cases."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any

from explore_micro import plugins
from explore_micro.cases.sealing import SealKey, open_set, read_cover
from explore_micro.io.data import shipped
from explore_micro.io.files import parse_yaml, read_yaml
from explore_micro.io.text import counted, one_line
from explore_micro.records.errors import InputError
from explore_micro.records.options import TIERS, Options, is_case_file
from explore_micro.records.protocols import Source, SourceInfo, Task


def source_from(document: Mapping[str, Any], origin: object) -> Source:
    kind, known = document.get("kind", "case"), plugins.names("tasks")
    if kind not in known:
        raise InputError(
            f"{origin}: kind: {one_line(str(kind), 40)} is unknown; leave it out for a case, "
            f"use one of {', '.join(known)}, or install the package that adds it"
        )
    source: Source = plugins.load("tasks", kind)(document, origin)
    return source


@dataclass(frozen=True)
class Entry:
    """A Source, and where it was found."""

    source: Source
    path: Path | None = None
    sealed_text: str | None = None
    """The case's file with its canary, where it comes from a sealed set."""

    @classmethod
    def unsealed(cls, text: str, path: Path | None) -> "Entry":
        origin = f"a case in {path or 'the run'}"
        return cls(source_from(parse_yaml(text, origin), origin), path, text)

    @property
    def sealed(self) -> bool:
        return self.sealed_text is not None

    @cached_property
    def info(self) -> SourceInfo:
        """Safe to show: a sealed case's own id and title would tell what it is about."""
        info = self.source.info.model_copy(update={"kind": self.source.document.get("kind", "case")})
        if not self.sealed:
            return info
        twin = info.twin_of and "sealed"
        return info.model_copy(update={"id": f"{info.family}-{info.hash[:8]}", "title": "", "twin_of": twin})

    def task(self, seed: int) -> Task:
        try:
            return self.source.task(seed)
        except InputError:
            if self.sealed:
                raise InputError(
                    f"the sealed case {self.info.id} fails on seed {seed}; unseal it to see why"
                ) from None
            raise


def case_files(paths: Iterable[str | Path]) -> list[Path]:
    """With no path, those in `cases/` here or, failing that, the shipped ones."""
    found: dict[Path, Path] = {}
    for path in [Path(path) for path in paths] or [
        Path("cases") if Path("cases").is_dir() else shipped("cases")
    ]:
        if not path.exists():
            raise InputError(
                f"{path} does not exist; check the path, or run `explore-micro init` for the cases"
            )
        for file in _walk(path) if path.is_dir() else [path]:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith(".")
            and name != "node_modules"
            and not Path(parent, name, "pyvenv.cfg").exists()
        )
        yield from (Path(parent, name) for name in sorted(files) if is_case_file(name))


def load(path: Path, key: Path | None) -> list[Entry]:
    if path.suffix != ".sealed":
        return [Entry(source_from(read_yaml(path), path), path)]
    if key is None:
        raise InputError(
            f"{path} holds {counted(read_cover(path).size, 'sealed case')}; give its key with --key FILE"
        )
    return [Entry.unsealed(case.text, path) for case in open_set(path, SealKey(key))]


def found_in(paths: Sequence[str | Path], key: Path | None, *, strictly: bool = True) -> list[Entry]:
    """Of every tier. All the files that cannot be read are named at once. `strictly`, none is an error.

    A sealed set that merely lies in a folder is not spent by accident: it takes `--key` to play it.
    """
    named = {Path(path).resolve() for path in paths}
    files = case_files(paths)
    unlocked = [file for file in files if file.suffix != ".sealed" or key or file.resolve() in named]
    entries, errors = [], []
    for file in unlocked or files * strictly:
        try:
            entries += load(file, key)
        except InputError as error:
            errors.append(str(error))
    if errors:
        raise InputError("\n".join(errors))
    if strictly and not entries:
        where = ", ".join(map(str, paths)) or "cases/"
        raise InputError(f"{where} holds no *.case.yaml or *.sealed file; `explore-micro init` writes some")
    return entries


def select(paths: Sequence[str | Path], options: Options) -> list[Entry]:
    """The cases that a run plays."""
    asked = filtered(found_in(paths, options.key), options)
    if not (chosen := in_tiers(asked, paths, options)):
        present = ", ".join(sorted({entry.info.tier for entry in asked}))
        raise InputError(f"no case is in tier {', '.join(options.tier)}; the tiers here are {present}")
    return distinct(sorted(chosen, key=lambda entry: entry.info.family))


def named_among(entries: Sequence[Entry], paths: Sequence[str | Path]) -> list[Entry]:
    """Those whose own file is one of the paths."""
    named = {Path(path).resolve() for path in paths}
    return [entry for entry in entries if entry.path and entry.path.resolve() in named]


def in_tiers(entries: Sequence[Entry], paths: Sequence[str | Path], options: Options) -> list[Entry]:
    """A folder gives the core tier unless told otherwise. A file or id that is named has no need of one."""
    tiers = _tiers(options, entries)
    if options.tier:
        return [entry for entry in entries if entry.info.tier in tiers]
    named = {entry.path for entry in named_among(entries, paths)}
    chosen = [
        one for one in entries if one.info.tier in tiers or options.case or one.sealed or one.path in named
    ]
    # A family or folder with no core case, such as E7, means the cases that it has.
    return chosen or list(entries)


def matching(entries: Sequence[Entry], options: Options) -> list[Entry]:
    """By `--family` and `--case`."""
    families = {family.upper() for family in options.family}
    return [
        entry
        for entry in entries
        if (not families or entry.info.family.upper() in families)
        and (not options.case or entry.info.id in options.case)
    ]


def filtered(entries: Sequence[Entry], options: Options) -> list[Entry]:
    """As `matching`, but a family or id that none of them has is an error."""
    families = {family.upper() for family in options.family}
    for what, wanted, known in (
        ("family", families, {entry.info.family.upper() for entry in entries}),
        ("id", set(options.case), {entry.info.id for entry in entries}),
    ):
        if unknown := wanted - known:
            name = min(unknown)
            close = [each for each in sorted(known) if name in each] or get_close_matches(name, known)
            raise InputError(
                f"no case has the {what} {name}; choose from {', '.join(close or sorted(known))}"
            )
    if not (kept := matching(entries, options)):
        raise InputError("no case matches both --family and --case; drop one of them")
    return kept


def _tiers(options: Options, entries: Sequence[Entry]) -> set[str]:
    tiers = {tier.lower() for tier in options.tier} or {"core"}
    known = list(dict.fromkeys([*TIERS, "worlds", *(entry.info.tier for entry in entries)]))
    if unknown := tiers - {*known, "all"}:
        raise InputError(f"--tier {min(unknown)} is unknown; choose from {', '.join(known)} or all")
    return tiers | set(TIERS) if "all" in tiers else tiers


def distinct(entries: list[Entry]) -> list[Entry]:
    by_id: dict[str, Entry] = {}
    for entry in entries:
        first = by_id.setdefault(entry.info.id, entry)
        if first.info.hash != entry.info.hash:
            raise InputError(f"{first.path} and {entry.path} both have the id {entry.info.id}; change one")
    # The plain original of a sealed case would write its text into the run.
    sealed = {entry.info.hash for entry in entries if entry.sealed}
    return [entry for entry in by_id.values() if entry.sealed or entry.info.hash not in sealed]
