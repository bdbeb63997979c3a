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
"""Lines of format 1 are still read, and one file may hold both."""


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
    return f"{key['case_hash'][:16]}:{int(key['seed'])}:{int(key.get('repeat', 0))}:{key['arm']}"


def _stage(result: Result) -> str:
    """Tells the lines of one episode apart: a later one has more attempts, or has been judged."""
    return f"attempt {len(result.voided) + 1}, {result.score.status}"


class RunStore:
    """Results of sealed cases come redacted unless they are asked for `opened`."""

    def __init__(self, path: Path, key: Path | None = None, *, as_played: bool = False) -> None:
        """`as_played` leaves rescorings out: an experiment's verdict rests on its first scores."""
        self._as_played = as_played
        self.folder = self.folder_of(path)
        self._home = self.folder.absolute()  # A Python seat may change the working folder.
        self._journal = Journal(self._home / RUN_FILE, FORMAT)
        self._manifest: Manifest | None = None
        self._cases: dict[str, int] = {}
        self._episodes: dict[str, int] = {}
        self._rescored: dict[str, tuple[int | str, int]] = {}
        self._dropped: dict[int | str, int] = {}
        self._played_again: dict[str, tuple[int, int]] = {}
        self.counted = 0
        """How many of the episodes were not void when it was opened."""
        self.spent = 0.0
        """Dollars at the last count, with assumed costs and the episodes that the cap cut short."""
        self._key_path = key and key.absolute()
        self._read()

    @staticmethod
    def folder_of(path: Path) -> Path:
        return path.parent if path.name == RUN_FILE else path

    @classmethod
    def existing(cls, path: Path, key: Path | None = None, *, as_played: bool = False) -> "RunStore":
        store = cls(path, key, as_played=as_played) if is_run(path) else None
        if store is None or not store.started:
            raise InputError(
                f"{path} is not a run; give a folder that holds {RUN_FILE}, such as one under runs/"
            )
        return store

    def _read(self) -> None:
        self._manifest, self._episodes, self._dropped, self._rescored = None, {}, {}, {}
        kinds, counted = {}, set()
        for number, (offset, line) in enumerate(self._journal.entries()):
            with self._checking():
                if line["event"] == "episode":
                    slot = _slot(line["result"]["key"])
                    if slot in self._episodes:
                        self._played_again[slot] = (offset, offset - number)
                    self._note_episode(slot, offset)
                    if not line["result"]["score"].get("void"):
                        counted.add(slot)
                elif line["event"] == "case":
                    self._cases[line["hash"]] = offset
                    kinds[line["hash"]] = line.get("document", {}).get("kind", "case")
                elif line["event"] == "run":
                    self._read_manifest(line["manifest"], kinds)
                elif line["event"] == "dropped" and line["format"] == 1:
                    self._dropped[offset] = offset  # No later line holds its attempts.
                elif line["event"] == "dropped":
                    self._note_dropped(_slot(line["result"]["key"]), offset)
                elif line["event"] == "spent":
                    self.spent = float(line["dollars"])
        self.counted = len(counted)
        self._scores = Journal(self._scores_file(0 if self._as_played else self._latest_rescoring), FORMAT)
        for offset, line in self._scores.entries() if self.started else ():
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

    def _read_manifest(self, fields: dict[str, Any], kinds: dict[str, str]) -> None:
        for case in fields["cases"]:  # Format 1 did not name the kind here.
            case.setdefault("kind", kinds.get(case["hash"], "case"))
        manifest = Manifest.model_validate(fields)
        if self._manifest not in (None, manifest):
            raise InputError(
                f"{self.folder / RUN_FILE} holds two runs; keep each in a folder of its own, "
                "and give both folders to `explore-micro report`"
            )
        self._manifest = manifest

    def _note_episode(self, slot: str, offset: int) -> None:
        self._episodes[slot] = offset
        self._dropped.pop(slot, None)

    def _note_dropped(self, slot: str, offset: int) -> None:
        self._dropped[slot] = offset
        self._episodes.pop(slot, None)

    @contextmanager
    def _checking(self) -> Iterator[None]:
        try:
            yield
        except (AttributeError, KeyError, TypeError, ValueError):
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
        self._home.mkdir(parents=True, exist_ok=True)
        with (self._home / ".lock").open("a") as lock:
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
        return DiskCache(self._home / "votes.jsonl", self._needed_key() if self.manifest.key_id else None)

    def put(self, result: Result) -> None:
        """A scored result is final. One that is void or unjudged gives way to a later one."""
        stored = self.get(result.key, opened=bool(self.key))
        if stored and (stored.score.status == "scored" or stored == result):
            return
        slot, offset = (
            _slot(result.key.model_dump()),
            self._journal.append("episode", **packed(result, self.key)),
        )
        self._note_episode(slot, offset)
        self._rescored.pop(slot, None)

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
        """An episode that the spending cap ended, with all its attempts. It is none of `results`."""
        offset = self._journal.append("dropped", **packed(result, self.key))
        self._note_dropped(_slot(result.key.model_dump()), offset)

    def get_dropped(self, key: Key) -> Result | None:
        offset = self._dropped.get(_slot(key.model_dump()))
        return None if offset is None else unpacked(self._journal.at(offset), self.key)

    def dropped(self) -> Iterator[Result]:
        return (unpacked(self._journal.at(offset), None) for offset in sorted(self._dropped.values()))

    def note_spent(self, dollars: float) -> None:
        if dollars > self.spent:
            self.spent = dollars
            self._journal.append("spent", dollars=dollars)

    @contextmanager
    def rescoring(self, scoring: dict[str, Any]) -> Iterator[Callable[[Result], None]]:
        """Records new scores, all of them or none. `scoring` holds the manifest's changed fields."""
        draft = Journal(self._home / ".scores.draft", FORMAT)
        draft.path.unlink(missing_ok=True)
        draft.append("rescoring", scoring=scoring)

        def put_score(result: Result) -> None:
            slot = _slot(result.key.model_dump())
            score_alone = result.model_copy(update={"episode": Episode(), "voided": ()})
            of = _stage(unpacked(self._journal.at(self._episodes[slot]), None))
            draft.append("score", slot=slot, of=of, **packed(score_alone, self.key))

        yield put_score
        draft.path.replace(self._scores_file(self._latest_rescoring + 1))
        self._read()

    def _result(self, slot: str, opened: bool) -> Result:
        with self._checking():
            line = self._journal.at(self._episodes[slot])
            key = self._needed_key() if opened and "sealed" in line else None
            result = unpacked(line, key)
            if slot not in self._rescored or not self._is_rescored(slot, result):
                return result
            again = unpacked(self._scores.at(self._rescored[slot][1]), key)
            return result.model_copy(update={"score": again.score, "judge_usage": again.judge_usage})

    def _is_rescored(self, slot: str, stored: Result) -> bool:
        """An episode that was played or judged again after the rescoring has the later score."""
        of = self._rescored[slot][0]
        if isinstance(of, str):
            return of == _stage(stored)
        # Format 1 names the line by its offset, to which CRLF line ends add one for each line.
        return of in self._played_again.get(slot, (of,))

    def _needed_key(self) -> SealKey:
        if self.key is None:
            raise InputError(f"{self.folder} holds sealed cases; give their key with --key FILE")
        return self.key

    @property
    def _latest_rescoring(self) -> int:
        numbers = (file.stem.removeprefix("scores-") for file in self._home.glob("scores-*.jsonl"))
        return max((int(number) for number in numbers if number.isdecimal()), default=0)

    def _scores_file(self, number: int) -> Path:
        return self._home / f"scores-{number}.jsonl"
