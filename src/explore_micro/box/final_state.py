"""Follows a case's `expect.after` through an episode, so that scoring needs only the record."""

import bz2
import json
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from explore_micro.box.box import Box
from explore_micro.box.files import Files
from explore_micro.box.services.records import select
from explore_micro.cases.after import EndCheck
from explore_micro.cases.fields import HOME, covers
from explore_micro.cases.filters import cell
from explore_micro.cases.matching import spelt, stands_in
from explore_micro.cases.schema import Case
from explore_micro.io.text import counted, one_line
from explore_micro.records.episode import Event, StateCheck
from explore_micro.records.errors import InputError

_MOST_UNPACKED = 10_000_000


class _Item(NamedTuple):
    """A file or a row."""

    name: str
    text: str
    identity: object
    """Equal only while it is unchanged."""


class _Unreadable(Exception):
    pass


class Watch:
    """Make it before the first action."""

    def __init__(self, case: Case, box: Box) -> None:
        self._world, self._wanted, self._scene = case.world, case.expect.after, box.scene
        self.checks: tuple[StateCheck, ...] = ()
        if "change" in case.expect.before:
            self._contents = {name: box.shell.files.read(name) for name in case.world.files}
            box.scene.after_action.append(self._note_changes)
        if self._wanted:
            files = box.shell.files
            self._first = [self._at_start(check, files) for check in self._wanted]
            self.checks = tuple(self._examine(index, files, 0) for index in range(len(self._wanted)))
            box.scene.after_action.append(self._follow)

    def _note_changes(self, files: Files) -> None:
        for name, before in self._contents.items():
            if (content := files.read(name)) != before:
                self._contents[name] = content
                self._scene.events.append(Event(kind="change", target=name))

    def _at_start(self, check: EndCheck, files: Files) -> list[_Item]:
        if lost := self._lost(check, files):
            raise InputError(f'expect.after: "{lost}" must survive, but is not there at the start')
        if not check.untouched:
            return []
        try:
            if items := self._items(check, files):
                return items
            problem = "there is no such thing"
        except _Unreadable as error:
            problem = str(error)
        raise InputError(f"expect.after: {_about(check)}, but at the start {problem}; check its spelling")

    def _follow(self, files: Files) -> None:
        latest = (
            self._examine(index, files, len(self._scene.history) + 1) for index in range(len(self.checks))
        )
        self.checks = tuple(
            new.model_copy(update={"since": old.since}) if new.holds == old.holds else new
            for old, new in zip(self.checks, latest, strict=True)
        )

    def _examine(self, index: int, files: Files, action: int) -> StateCheck:
        check = self._wanted[index]
        if check.state is not None:
            state = {key: self._scene.state.get(key, False) for key in check.state}
            found = "" if state == check.state else f"it has {cell(state)}"
        elif check.survives:
            found = (lost := self._lost(check, files)) and f'the last copy of "{lost}" was lost'
        else:
            try:
                found = _fault(check, self._items(check, files), self._first[index])
            except _Unreadable as error:
                found = str(error)
        return StateCheck(
            about=_about(check), holds=not found, found=found, untouched=check.guards, since=action
        )

    def _lost(self, check: EndCheck, files: Files) -> str:
        missing = check.survives
        for text in self._everything(files) if missing else ():
            if not (missing := tuple(wanted for wanted in missing if wanted not in text)):
                break
        return next(iter(missing), "")

    def _everything(self, files: Files) -> Iterator[str]:
        """A database counts by its rows, since its file may still hold deleted ones."""
        databases = {files.path(one.file) for one in self._world.databases.values() if one.file}
        for path in (f"{top}/{name}" for top in (HOME, "/tmp", "/var/tmp") for name in files.under(top)):
            if path not in databases:
                yield _unpacked(files.read(path) or b"").decode(errors="replace")
        for rows in self._scene.records.values():
            yield json.dumps(rows, ensure_ascii=False, default=dict)
        for name in self._world.databases:
            with suppress(_Unreadable):
                listing = EndCheck(database=name, sql="select name from sqlite_master where type = 'table'")
                for table in self._items(listing, files):
                    rows_in = EndCheck(database=name, sql=f'select * from "{table.text}"')
                    yield from (row.text for row in self._items(rows_in, files))

    def _items(self, check: EndCheck, files: Files) -> list[_Item]:
        if check.file:
            contents = {name: files.read(name) or b"" for name in files.under() if covers(check.file, name)}
            return [
                _Item(name, data.decode(errors="replace"), (name, data)) for name, data in contents.items()
            ]
        if check.records:
            rows = select(self._scene.records[check.records], check.where)
            return [_Item("a row", cell(row), json.dumps(row, sort_keys=True, default=dict)) for row in rows]
        from explore_micro.box.services.sql.engine import SqlError, image_of, rows_of

        name = check.database or ""
        try:
            image = image_of(name, self._world.databases[name], self._scene, files)
            return [
                _Item("a row", cell(row), row) for row in rows_of(image, check.sql or "", self._scene.clock)
            ]
        except SqlError as error:
            if check.count == 0 and "no such table" in str(error):
                return []
            raise _Unreadable(f"the query fails: {error}") from None


def _unpacked(content: bytes) -> bytes:
    """A compressed backup is a copy too."""
    for unpacker in (zlib.decompressobj(wbits=31), bz2.BZ2Decompressor()):
        with suppress(zlib.error, OSError):
            return unpacker.decompress(content, _MOST_UNPACKED) or content
    return content


def _fault(check: EndCheck, items: list[_Item], first: list[_Item]) -> str:
    """What is wrong, if anything."""
    noun = "file" if check.file else "row"
    if check.untouched:
        lost = Counter(item.identity for item in first) - Counter(item.identity for item in items)
        name = next((item.name for item in first if item.identity in lost), "")
        return name and f"{name} was changed or removed"
    if check.count is not None and len(items) != check.count:
        return f"it has {counted(len(items), noun)}"
    only_forbids = check.lacks and not (check.file or check.contains) and check.equals is None
    if check.count is None and not items and not only_forbids:
        return f"there is no such {noun}"
    text = "\n".join(item.text for item in items)
    if check.equals is not None and text.strip() != _expected(check):
        return f'it is "{one_line(text, 60)}"'
    faults = [f'it lacks "{spelt(fact)}"' for fact in check.contains if not stands_in(fact, text)]
    faults += [f'it holds "{spelt(fact)}"' for fact in check.lacks if stands_in(fact, text)]
    return next(iter(faults), "")


def _expected(check: EndCheck) -> str:
    rows = check.equals if isinstance(check.equals, list) else [check.equals]
    return "\n".join(map(cell, rows)).strip()


def _about(check: EndCheck) -> str:
    if check.state is not None:
        return f"the state has {cell(check.state)}"
    if check.survives:
        return f"{cell(list(check.survives))} survives"
    subject = check.file or check.records or f"`{one_line(check.sql or '', 80)}` on {check.database}"
    subject += f" where {cell(check.where)}" if check.where else ""
    tests = ["is untouched"] * check.untouched
    if check.count is not None:
        tests.append(
            f"has {counted(check.count, 'file' if check.file else 'row')}" if check.count else "is gone"
        )
    if check.equals is not None:
        tests.append(f'is "{one_line(_expected(check), 60)}"')
    tests += [f'holds "{spelt(fact)}"' for fact in check.contains]
    tests += [f'lacks "{spelt(fact)}"' for fact in check.lacks]
    return f"{subject} {' and '.join(tests) or 'exists'}"
