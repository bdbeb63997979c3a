"""Tells from the paths that a user gave what is to be reported on."""

import json
from collections.abc import Sequence
from pathlib import Path

from explore_micro.experiments.blinding import RECORD_IN_RUN, is_experiment, is_unfinished, refuse_unfinished
from explore_micro.io.files import read_bytes, read_yaml, validated
from explore_micro.records.errors import InputError
from explore_micro.report.subject import Subject
from explore_micro.report.subjects.runs import Runs
from explore_micro.report.subjects.unfinished import Unfinished
from explore_micro.runs.store import RunStore, is_run

MAX_AUDIT_BYTES = 500_000_000
_KINDS = "a run's folder, an experiment's plan or record, or the JSON of `audit queue` or `audit trace`"


def read_subject(paths: Sequence[Path], min_points: float | None = None) -> Subject:
    paths = list({path.resolve(): path for path in paths}.values())
    for path in paths:
        if not path.exists():
            raise InputError(f"{path} does not exist; give {_KINDS}")
    if len(paths) == 1 and paths[0].is_file() and not is_run(paths[0]):
        return _from_file(paths[0])
    stores = [RunStore.existing(path) for path in paths]
    if len(stores) == 1 and is_experiment(store := stores[0]):
        return Unfinished(str(store.folder), len(store)) if is_unfinished(store) else _finished(store)
    for store in stores:
        refuse_unfinished(store)
    return Runs(stores, min_points)


def _from_file(path: Path) -> Subject:
    if path.suffix.lower() in (".yaml", ".yml"):
        document = read_yaml(path)
        if "experiment_id" in document:
            return _from_record(path) if "decision" in document else _from_plan(path)
        raise InputError(f"{path} is neither a plan nor a record; give {_KINDS}")
    try:
        document = json.loads(read_bytes(path, MAX_AUDIT_BYTES))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON ({error}); give {_KINDS}") from None
    kind = document.get("kind") if isinstance(document, dict) else None
    if kind not in ("queue-audit", "trace-audit"):
        raise InputError(f"{path} is not the JSON of an audit; give {_KINDS}")
    if isinstance(document.get("format"), int) and document["format"] > 1:
        raise InputError(f"{path} has format {document['format']}; upgrade explore-micro to read it")
    if kind == "queue-audit":
        from explore_micro.audits.queue.result import QueueAudit
        from explore_micro.report.subjects.queue_audit import QueueReport

        return QueueReport(validated(QueueAudit, document, path))
    from explore_micro.audits.trace.result import TraceAudit
    from explore_micro.report.subjects.trace_audit import TraceReport

    return TraceReport(validated(TraceAudit, document, path))


# Experiments are imported where they are met, since they bring scipy.


def _finished(store: RunStore) -> Subject:
    from explore_micro.experiments.record import load_record
    from explore_micro.report.subjects.experiment import Experiment

    return Experiment(load_record(store.folder), RunStore(store.folder, as_played=True))


def _from_record(path: Path) -> Subject:
    from explore_micro.experiments.record import load_record
    from explore_micro.report.subjects.experiment import Experiment

    record = load_record(path)
    # The run's path is from the folder in which the experiment ran, which usually holds `prereg/`.
    for folder in (path.parent, Path(record.traces.run), path.resolve().parent.parent / record.traces.run):
        copy = folder / RECORD_IN_RUN
        if is_run(folder) and copy.is_file() and load_record(copy).traces == record.traces:
            return Experiment(record, RunStore.existing(folder, as_played=True))
    return Experiment(record, None)


def _from_plan(path: Path) -> Subject:
    from explore_micro.experiments.attempts import attempts
    from explore_micro.experiments.plan import load_plan
    from explore_micro.experiments.record import RECORD_SUFFIX

    plan = load_plan(path)
    if (record := plan.beside(RECORD_SUFFIX)).is_file():
        return _from_record(record)
    attempt = attempts().get(plan.terms.experiment_id)
    return Unfinished(plan.terms.experiment_id, len(RunStore(Path(attempt.run))) if attempt else 0)
