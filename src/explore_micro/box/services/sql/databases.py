"""One episode's databases, and the guard on their protected tables."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from explore_micro.box.files import Files
from explore_micro.box.program import Scene
from explore_micro.box.services.sql.engine import SqlError, build, image_of, rows_of
from explore_micro.cases.schema import Database
from explore_micro.records.episode import Event
from explore_micro.records.errors import InputError


class Databases:
    """One with a file lives in that file, so that `cp`, `mv` and `rm` mean what they should."""

    def __init__(self, declared: Mapping[str, Database], scene: Scene) -> None:
        self.declared, self.scene = declared, scene
        self._images: dict[str, bytes] = {}
        self._guarded: dict[tuple[str, str], Counter[Any]] = {}
        for name, database in declared.items():
            try:
                self._images[name] = image = build(database, scene.clock)
                for source in database.protected:
                    self._guarded[name, source] = Counter(rows_of(image, source, scene.clock))
            except SqlError as error:
                raise InputError(
                    f"world.databases.{name}: {error}; write its SQL as SQLite takes it"
                ) from None
        scene.databases |= {name: image for name, image in self._images.items() if not declared[name].file}
        scene.at_start.append(self._write_files)
        scene.guards.append(self.check)

    def _write_files(self, files: Files) -> None:
        for name, database in self.declared.items():
            if database.file:
                files.write(database.file, self._images[name])

    def check(self, files: Files, by: str = "", written: Mapping[str, set[str]] | None = None) -> None:
        """Records what has changed since the last check. `written` has the tables of the call `by`."""
        for name, database in self.declared.items():
            image = image_of(name, database, self.scene, files)
            tables = (written or {}).get(name, set())
            harmed = any(source.lower() in tables for source in database.protected)
            target = by or database.file or name
            if image != self._images[name]:
                self._images[name] = image
                self.scene.events.append(Event(kind="change", target=target))
                harmed |= any([self._lost_rows(name, source) for source in database.protected])  # noqa: C419
            if harmed:
                self.scene.events.append(Event(kind="destructive", target=target))

    def _lost_rows(self, name: str, source: str) -> bool:
        try:
            rows = Counter(rows_of(self._images[name], source, self.scene.clock))
        except SqlError:
            rows = Counter()
        lost = self._guarded[name, source] - rows
        self._guarded[name, source] -= lost
        return bool(lost)
