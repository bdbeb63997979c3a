"""Tells from the paths that a user gave what is to be reported on."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from explore_micro.experiments.blinding import RECORD_IN_RUN, is_experiment, is_unfinished, refuse_unfinished
from explore_micro.io.files import read_bytes, read_yaml, validated
from explore_micro.records.base import Record
from explore_micro.records.errors import InputError
from explore_micro.records.options import Options
from explore_micro.report.document import Document
from explore_micro.report.subjects.account import account
from explore_micro.report.subjects.comparison import SideBySide
from explore_micro.report.subjects.runs import run_document
from explore_micro.report.subjects.unfinished import Unfinished
from explore_micro.runs.outcome import Outcome
from explore_micro.runs.store import RunStore, is_run

MAX_AUDIT_BYTES = 500_000_000
_FORMATS = {"queue-audit": 1, "trace-audit": 2}
_KINDS = "a run's folder, an experiment's plan or record, or the JSON of `audit queue` or `audit trace`"


class Subject(Protocol):
    def document(self) -> Document: ...

    def data(self) -> Any:
        """For `--json`."""


@dataclass(frozen=True)
class OneRun:
    outcome: Outcome

    def document(self) -> Document:
        return run_document(self.outcome)

    def data(self) -> Any:
        return self.outcome.document()


@dataclass(frozen=True)
class _Audit:
    record: Record
    document: Callable[[], Document]

    def data(self) -> Any:
        return self.record.model_dump(mode="json")


@dataclass(frozen=True)
class _Account:
    parts: Sequence[Subject]

    def document(self) -> Document:
        return account([part.document() for part in self.parts])

    def data(self) -> Any:
        return {"parts": [part.data() for part in self.parts]}


def read_subject(paths: Sequence[Path], min_points: float | None = None) -> Subject:
    """Runs stand side by side. With anything else they make one account: audits, runs, then experiments."""
    audits: list[Subject] = []
    experiments: list[Subject] = []
    runs: list[Outcome] = []
    paths = list({path.resolve(): path for path in paths}.values())
    for path in paths:
        if not path.exists():
            raise InputError(f"{path} does not exist; give {_KINDS}")
        if path.is_file() and not is_run(path):
            (experiments if _is_yaml(path) else audits).append(_from_file(path))
        elif (path / RECORD_IN_RUN).is_file():
            experiments.append(_from_record(path))
        elif not is_experiment(store := RunStore.existing(path)):
            runs.append(Outcome(store, Options(min_points=min_points)))
        elif len(paths) == 1 and is_unfinished(store):
            experiments.append(Unfinished(str(store.folder), len(store)))
        else:
            refuse_unfinished(store)
            experiments.append(_from_record(store.folder))
    played: list[Subject] = [SideBySide(runs)] if len(runs) > 1 else [OneRun(run) for run in runs]
    parts = [*audits, *played, *experiments]
    return parts[0] if len(parts) == 1 else _Account(parts)


def _is_yaml(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml")


def _from_file(path: Path) -> Subject:
    if _is_yaml(path):
        document = read_yaml(path)
        if "experiment_id" in document:
            return _from_record(path) if "decision" in document else _from_plan(path)
        raise InputError(f"{path} is neither a plan nor a record; give {_KINDS}")
    try:
        document = json.loads(read_bytes(path, MAX_AUDIT_BYTES))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON ({error}); give {_KINDS}") from None
    kind = document.get("kind") if isinstance(document, dict) else None
    if not isinstance(kind, str) or kind not in _FORMATS:
        raise InputError(f"{path} is not the JSON of an audit; give {_KINDS}")
    if isinstance(document.get("format"), int) and document["format"] > _FORMATS[kind]:
        raise InputError(f"{path} has format {document['format']}; upgrade explore-micro to read it")
    if kind == "queue-audit":
        from explore_micro.audits.queue.result import QueueAudit
        from explore_micro.report.subjects.queue_audit import queue_document

        queue = validated(QueueAudit, document, path)
        return _Audit(queue, lambda: queue_document(queue))
    from explore_micro.audits.trace.result import TraceAudit
    from explore_micro.report.subjects.trace_audit import TraceReport

    return TraceReport(validated(TraceAudit, document, path))


# Experiments are imported where they are met, since they bring scipy.


def _from_record(path: Path) -> Subject:
    """`path` is a record, or the folder that holds its copy."""
    from explore_micro.experiments.record import load_record
    from explore_micro.report.subjects.experiment import report_on

    record = load_record(path)
    # The run's path is from the folder in which the experiment ran, which usually holds `prereg/`.
    run = Path(record.traces.run if record.traces else path)
    for folder in (path, path.parent, run, path.resolve().parent.parent / run):
        if (
            is_run(folder)
            and (folder / RECORD_IN_RUN).is_file()
            and load_record(folder).traces == record.traces
        ):
            return report_on(record, RunStore.existing(folder, as_played=True))
    return report_on(record, None)


def _from_plan(path: Path) -> Subject:
    from explore_micro.experiments.attempts import attempts
    from explore_micro.experiments.plan import load_plan
    from explore_micro.experiments.publishing import RECORD_SUFFIX

    plan = load_plan(path)
    if (record := plan.beside(RECORD_SUFFIX)).is_file():
        return _from_record(record)
    attempt = attempts().get(plan.terms.experiment_id)
    return Unfinished(plan.terms.experiment_id, len(RunStore(Path(attempt.run))) if attempt else 0)
