"""Keeps an experiment's episodes from view until it has its verdict."""

from explore_micro.records.errors import InputError
from explore_micro.runs.store import RunStore

RECORD_IN_RUN = "experiment.yaml"
"""A copy of the record, in the run's folder."""
WHY_HIDDEN = "No score is shown before the end, since whoever saw one could choose whether to go on."
HOW_TO_END = (
    "`explore-micro prereg run PLAN` goes on with a locked plan, and `prereg stop PLAN` ends it. "
    "A study goes on with `explore-micro study --out FOLDER`."
)


def is_experiment(store: RunStore) -> bool:
    return len(store.manifest.sides) > 1


def is_unfinished(store: RunStore) -> bool:
    return is_experiment(store) and not (store.folder / RECORD_IN_RUN).is_file()


def refuse_unfinished(store: RunStore) -> None:
    if is_unfinished(store):
        raise InputError(f"{store.folder} is an experiment with no verdict yet. {WHY_HIDDEN} {HOW_TO_END}")
