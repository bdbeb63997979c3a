"""Gathers the findings that are tied to a queue's rows, from the store and from files."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from explore_micro.audits.queue import ledger, names
from explore_micro.audits.queue.fields import Origin, decoded, in_document, in_record, takes_numbers
from explore_micro.audits.queue.findings import Finding
from explore_micro.audits.queue.logs import in_log
from explore_micro.audits.queue.prose import in_text
from explore_micro.audits.queue.store import Queue, RowId
from explore_micro.audits.queue.ties import Tie, Ties
from explore_micro.audits.trace.record import is_trace
from explore_micro.io.files import read_bytes
from explore_micro.io.text import counted, storable
from explore_micro.records.errors import InputError

MAX_FILE_BYTES = 32_000_000
RECEIPT = "its receipt"
_JSON = (".json", ".jsonl", ".ndjson", ".traj", ".eval")
_TEXT = (".md", ".markdown", ".txt", ".text", ".log", ".rst", ".yaml", ".yml", "")


@dataclass
class Evidence:
    folders: Sequence[Path]
    findings: dict[RowId, list[Finding]] = field(default_factory=lambda: defaultdict(list))
    logs: list[Path] = field(default_factory=list)
    files: int = 0
    notes: list[str] = field(default_factory=list)


def gather(queue: Queue, folders: Sequence[Path]) -> Evidence:
    ties, evidence = Ties(queue), Evidence(folders)
    found = list(_in_store(queue, ties))
    unread: list[str] = []
    for file in _files(folders, queue.path, unread):
        try:
            if file.suffix != ".md" and is_trace(file):
                evidence.logs.append(file)
                found += in_log(file, ties)
            else:
                found += _in_file(file, ties, unread)
            evidence.files += 1
        except (InputError, OSError) as error:
            unread.append(str(error))
        except RecursionError:
            unread.append(f"{file} nests too deeply")
    for finding in found:
        evidence.findings[finding.row.id].append(finding)
    if unread:
        problems = "; ".join(unread[:3]) + ("; …" if unread[3:] else "")
        evidence.notes.append(
            storable(f"Evidence was left unread in {counted(len(unread), 'place')}: {problems}")
        )
    return evidence


def check_is_spared(out: Path, store: Path, folders: Sequence[Path]) -> None:
    """A report must neither replace what is audited, nor be taken for findings by the next audit."""
    place = out.resolve()
    among_evidence = any(place.is_relative_to(folder.resolve()) for folder in folders)
    read_as_evidence = place.suffix.lower() in _JSON + _TEXT
    is_a_source = place.is_file() and b"explore-micro" not in read_bytes(place, MAX_FILE_BYTES)
    if place == store.resolve() or (among_evidence and (read_as_evidence or is_a_source)):
        raise InputError(f"--out {out} lies among what is audited; write the report to another folder")


def file_text(file: Path) -> str:
    try:
        return read_bytes(file, MAX_FILE_BYTES).decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError:
        raise InputError(f"{file} is not UTF-8 text; save it as UTF-8") from None


def _in_store(queue: Queue, ties: Ties) -> Iterator[Finding]:
    layout = queue.layout
    cited = [column for column in queue.table.columns if names.key(column) in names.QUOTES | names.SOURCES]
    for row in queue.having("closed") if layout.findings else ():
        if filled := [column for column in layout.findings if row.cells.get(column) not in (None, "")]:
            fields: dict[str, object] = {names.key(column): row.cells.get(column) for column in cited}
            for label, is_answer in (("answer", True), ("result", False)):
                columns = (column for column in filled if takes_numbers(names.key(column)) == is_answer)
                fields[label] = [decoded(row.cells[column]) for column in columns]
            if finding := in_record(fields, Tie(row, True), Origin(f"{layout.table}.{filled[0]}")):
                yield finding
    for attached in queue.attached:
        if about := ties.row(attached.row):
            fields = {names.key(column): decoded(value) for column, value in attached.cells.items()}
            fields["details"] = [fields.get("details"), *(fields[names.key(each)] for each in attached.prose)]
            place = RECEIPT if attached.table == ledger.RECEIPTS else f"the table {attached.table}"
            if finding := in_record(fields, Tie(about, True), Origin(place)):
                yield finding


def _files(folders: Sequence[Path], store: Path, unread: list[str]) -> Iterator[Path]:
    seen = {_identity(store)}
    for folder in folders:
        if not folder.exists():
            raise InputError(f"--evidence {folder} does not exist; check the path")
        for file in _below(folder, unread) if folder.is_dir() else [folder]:
            if file.is_file() and (identity := _identity(file)) not in seen:
                seen.add(identity)
                yield file


def _below(folder: Path, unread: list[str]) -> Iterator[Path]:
    for parent, inner, files in os.walk(folder, onerror=lambda error: unread.append(str(error))):
        inner[:] = sorted(set(inner) - {".git", ".venv", "node_modules", "__pycache__"})
        paths = (Path(parent, name) for name in sorted(files))
        yield from (path for path in paths if path.suffix.lower() in _JSON + _TEXT)


def _identity(file: Path) -> tuple[int, int]:
    status = file.stat()
    return status.st_dev, status.st_ino


def _in_file(file: Path, ties: Ties, unread: list[str]) -> Iterator[Finding]:
    text, origin = file_text(file), Origin(storable(str(file)), file)
    hinted = ties.hints(file.stem)
    about = ties.in_line(file.stem)[0] or ties.by_id(file.stem, hinted=ties.hints(file.parent.name))
    if file.suffix.lower() not in _JSON and not text.startswith("{"):
        yield from in_text(text, ties, origin, about, hinted=hinted)
        return
    try:
        documents = [(origin, json.loads(text))]
    except ValueError:
        lines = [(number, decoded(line.strip())) for number, line in enumerate(text.split("\n"), 1)]
        documents = [(Origin(f"{origin.place}:{number}", file), line) for number, line in lines if line]
        if damaged := [where.place for where, line in documents if isinstance(line, str)]:
            unread.append(f"{damaged[0]} is not valid JSON")
    for where, document in documents:
        yield from in_document(document, ties, where, about, hinted=hinted)
