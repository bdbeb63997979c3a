"""Reads a queue that was exported as CSV, JSON Lines or JSON."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from explore_micro.audits.queue import names
from explore_micro.audits.queue.database import Value, existing
from explore_micro.audits.queue.layout import StoreTable
from explore_micro.audits.queue.settings import Choices
from explore_micro.io.tables import read_table
from explore_micro.io.text import storable
from explore_micro.records.errors import InputError

_TABLES = (".csv", ".tsv")
_LINES = (".jsonl", ".ndjson")

Cells = dict[str, Value]


def is_export(store: Path) -> bool:
    return store.suffix.lower() in (*_TABLES, *_LINES, ".json")


def read_export(store: Path, choices: Choices) -> tuple[StoreTable, list[Cells]]:
    existing(store)
    rows: list[Cells]
    if store.suffix.lower() in _TABLES:
        # A title such as "Questions" is no header, so more than one column must have a known name.
        wanted = [
            choices.question_column or " ".join(names.ROLES["question"]).split(),
            choices.id_column or " ".join(names.ROLES["id"]).split(),
        ]
        try:
            rows = [dict(row.cells) for row in read_table(store, wanted)]
        except InputError as error:
            hint = ", or name it with --question-column or --id-column" if "no column" in str(error) else ""
            raise InputError(f"{error}{hint}") from None
    else:
        rows = [{storable(key): _cell(value) for key, value in row.items()} for row in _objects(store)]
    if not rows:
        raise InputError(f"{store} holds no rows; export the queue again")
    columns = list(dict.fromkeys(column for row in rows for column in row))
    return StoreTable(choices.table or store.stem, columns), rows


def _objects(store: Path) -> Iterator[dict[str, Any]]:
    place = str(store)
    try:
        with store.open(encoding="utf-8-sig") as file:
            parts = enumerate(file, 1) if store.suffix.lower() in _LINES else [(0, file.read())]
            for line, text in parts:
                place = f"{store}, line {line}" if line else place
                for row in _rows_in(json.loads(text)) if text.strip() else ():
                    if not isinstance(row, dict):
                        raise InputError(f"{place}: a row is no JSON object; write each as {{...}}")
                    yield row
    except UnicodeDecodeError:
        raise InputError(f"{store} is not UTF-8 text; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place} is not valid JSON ({error}); mend it or export it again") from None


def _rows_in(document: Any) -> list[Any]:
    if isinstance(document, dict) and len(document) == 1:
        (inner,) = document.values()
        document = inner if isinstance(inner, list) else document
    return document if isinstance(document, list) else [document]


def _cell(value: Any) -> Value:
    if isinstance(value, str):
        return storable(value)
    if value is None or (type(value) in (int, float) and abs(value) < 2**63):
        return value  # type: ignore[no-any-return]
    return json.dumps(value)
