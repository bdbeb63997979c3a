"""A run's folder.

run.jsonl       the manifest, each case's template, and one line for each episode as it ends
scores-N.jsonl  what the Nth rescoring gave; the earlier scores stay where they are
votes.jsonl     the judge's cached answers
"""

import fcntl
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from explore_micro.cases.sealing import SealKey
from explore_micro.io.cache import DiskCache
from explore_micro.io.journal import Journal
from explore_micro.records.episode import Episode, Key, Result
from explore_micro.records.errors import InputError
from explore_micro.runs.catalog import Entry, source_from
from explore_micro.runs.manifest import Manifest
from explore_micro.runs.redaction import redacted

RUN_FILE = "run.jsonl"
FORMAT = 2
"""Format 2 only adds optional fields, so a line of format 1 is read as it is."""


def is_run(path: Path) -> bool:
    return (path / RUN_FILE).is_file() or (path.name == RUN_FILE and path.is_file())


def packed(result: Result, key: SealKey | None) -> dict[str, Any]:
    """A result as plain data, its text sealed if its case is."""
    if not result.sealed:
        return {"result": result.model_dump(mode="json", exclude_defaults=True)}
    assert key, "a sealed result is never written in the clear"
    shown = redacted(result).model_dump(mode="json", exclude_defaults=True)
    return {"result": shown, "sealed": key.encode(result.model_dump_json())}


def unpacked(line: dict[str, Any], key: SealKey | None) -> Result:
    """Without a key, a sealed result comes redacted."""
    if key and "sealed" in line:
        return Result.model_validate_json(key.decode(line["sealed"]))
    return Result.model_validate(line["result"])


def _slot(key: dict[str, Any]) -> str:
    # One short string an episode, since this index is all that grows with a run.
    return f"{key['case_hash'][:16]}:{key['seed']}:{key.get('repeat', 0)}:{key['arm']}"


class RunStore:
    """Results of sealed cases come redacted unless they are asked for `opened`."""

    def __init__(self, path: Path, key: Path | None = None, *, as_played: bool = False) -> None:
        """`as_played` leaves rescorings out: an experiment's verdict rests on its first scores."""
        self._as_played = as_played
        self.folder = path.parent if path.name == RUN_FILE else path
        self._journal = Journal(self.folder / RUN_FILE, FORMAT)
        self._manifest: Manifest | None = None
        self._cases: dict[str, int] = {}
        self._episodes: dict[str, int] = {}
        self._rescored: dict[str, tuple[int, int]] = {}
        self._dropped: set[int] = set()
        self.spent = 0.0
        """Dollars at the last count, with assumed costs and the episodes that the cap cut short."""
        self._key_path = key
        self._read()

    @classmethod
    def existing(cls, path: Path, key: Path | None = None, *, as_played: bool = False) -> "RunStore":
        store = cls(path, key, as_played=as_played) if is_run(path) else None
        if store is None or not store.started:
            raise InputError(
                f"{path} is not a run; give a folder that holds {RUN_FILE}, such as one under runs/"
            )
        return store

    def _read(self) -> None:
        kinds = {}
        for offset, line in self._journal.entries():
            with self._checking():
                if line["event"] == "episode":
                    self._episodes[_slot(line["result"]["key"])] = offset
                elif line["event"] == "case":
                    self._cases[line["hash"]] = offset
                    kinds[line["hash"]] = line.get("document", {}).get("kind", "case")
                elif line["event"] == "run":
                    for case in line["manifest"]["cases"]:  # Format 1 did not name the kind here.
                        case.setdefault("kind", kinds.get(case["hash"], "case"))
                    self._manifest = Manifest.model_validate(line["manifest"])
                elif line["event"] == "dropped":
                    self._dropped.add(offset)
                elif line["event"] == "spent":
                    self.spent = float(line["dollars"])
        self._scores = Journal(self._scores_file(0 if self._as_played else self._rescorings), FORMAT)
        for offset, line in self._scores.entries():
            with self._checking():
                if line["event"] == "score":
                    self._rescored[line["slot"]] = (line["of"], offset)
                else:
                    self._manifest = self.manifest.model_copy(update=line["scoring"])
        self.key = (
            SealKey(self._key_path) if self._key_path and self.started and self.manifest.key_id else None
        )
        if self.key:
            self.key.require(self.manifest.key_id or "", self.folder)

    @contextmanager
    def _checking(self) -> Iterator[None]:
        try:
            yield
        except (KeyError, TypeError, ValidationError):
            raise InputError(
                f"{self.folder} holds a line that is not as a run writes it; restore the file"
            ) from None

    @property
    def started(self) -> bool:
        return self._manifest is not None

    @property
    def manifest(self) -> Manifest:
        """With the judge and scorer of the latest rescoring."""
        assert self._manifest
        return self._manifest

    @contextmanager
    def locked(self) -> Iterator[None]:
        """For one writer at a time."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with (self.folder / ".lock").open("a") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InputError(
                    f"another process is writing {self.folder}; wait, or give another --out"
                ) from None
            self._read()
            yield

    def start(self, manifest: Manifest, entries: Sequence[Entry]) -> None:
        """Begins the run, or checks that the one here is the same."""
        if self.started:
            if difference := manifest.difference(self.manifest):
                raise InputError(
                    f"cannot resume {self.folder}: {difference}. Undo that, or give another --out"
                )
            return
        self.key = SealKey(self._key_path) if self._key_path and manifest.key_id else None
        for entry in entries:
            sealed = entry.sealed_text and self.key and self.key.encode(entry.sealed_text)
            content = {"sealed": sealed} if entry.sealed else {"document": entry.source.document}
            self._cases[entry.info.hash] = self._journal.append("case", hash=entry.info.hash, **content)
        # Last, so that a run killed before this line has not begun.
        self._journal.append("run", manifest=manifest.model_dump(mode="json"))
        self._manifest = manifest

    def entries(self) -> list[Entry]:
        """The cases as they were when the run began."""
        entries = []
        for case in self.manifest.cases:
            with self._checking():
                line = self._journal.at(self._cases[case.hash])
                if "sealed" in line:
                    entries.append(Entry.unsealed(self._needed_key().decode(line["sealed"]), None))
                else:
                    entries.append(Entry(source_from(line["document"], f"{case.id} in {self.folder}")))
        return entries

    def votes(self) -> DiskCache:
        return DiskCache(self.folder / "votes.jsonl", self._needed_key() if self.manifest.key_id else None)

    def put(self, result: Result) -> None:
        """A scored result is final. One that is void or unjudged gives way to a later one."""
        stored = self.get(result.key, opened=bool(self.key))
        if stored and (stored.score.status == "scored" or stored == result):
            return
        line = packed(result, self.key)
        self._episodes[_slot(result.key.model_dump())] = self._journal.append("episode", **line)

    def get(self, key: Key, *, opened: bool = False) -> Result | None:
        slot = _slot(key.model_dump())
        return self._result(slot, opened) if slot in self._episodes else None

    def results(self, *, opened: bool = False) -> Iterator[Result]:
        """By seed and case, whatever order they ended in."""
        places = {case.hash[:16]: place for place, case in enumerate(self.manifest.cases)}

        def order(slot: str) -> tuple[int, int, int, str]:
            case, seed, repeat, arm = slot.split(":", 3)
            return int(seed), places.get(case, 0), int(repeat), arm

        return (self._result(slot, opened) for slot in sorted(self._episodes, key=order))

    def __len__(self) -> int:
        return len(self._episodes)

    def put_dropped(self, result: Result) -> None:
        """An episode that the spending cap ended. It is none of `results`."""
        self._dropped.add(self._journal.append("dropped", **packed(result, self.key)))

    def dropped(self) -> Iterator[Result]:
        return (unpacked(self._journal.at(offset), None) for offset in sorted(self._dropped))

    def note_spent(self, dollars: float) -> None:
        if dollars > self.spent:
            self.spent = dollars
            self._journal.append("spent", dollars=dollars)

    @contextmanager
    def rescoring(self, scoring: dict[str, Any]) -> Iterator[Callable[[Result], None]]:
        """Records new scores, all of them or none. `scoring` holds the manifest's changed fields."""
        draft = Journal(self.folder / ".scores.draft", FORMAT)
        draft.path.unlink(missing_ok=True)
        draft.append("rescoring", scoring=scoring)

        def put_score(result: Result) -> None:
            slot = _slot(result.key.model_dump())
            score_alone = result.model_copy(update={"episode": Episode(), "voided": ()})
            draft.append("score", slot=slot, of=self._episodes[slot], **packed(score_alone, self.key))

        yield put_score
        draft.path.replace(self._scores_file(self._rescorings + 1))
        self._read()

    def _result(self, slot: str, opened: bool) -> Result:
        with self._checking():
            line = self._journal.at(self._episodes[slot])
            key = self._needed_key() if opened and "sealed" in line else None
            result = unpacked(line, key)
            scored_line, offset = self._rescored.get(slot, (None, 0))
            if scored_line != self._episodes[slot]:
                return result
            again = unpacked(self._scores.at(offset), key)
            return result.model_copy(update={"score": again.score, "judge_usage": again.judge_usage})

    def _needed_key(self) -> SealKey:
        if self.key is None:
            raise InputError(f"{self.folder} holds sealed cases; give their key with --key FILE")
        return self.key

    @property
    def _rescorings(self) -> int:
        return len(list(self.folder.glob("scores-*.jsonl")))

    def _scores_file(self, number: int) -> Path:
        return self.folder / f"scores-{number}.jsonl"
