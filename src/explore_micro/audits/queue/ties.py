"""Decides which row, if any, a piece of evidence is about. A number alone ties nothing."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from explore_micro.audits.queue import names
from explore_micro.audits.queue.findings import overlap
from explore_micro.audits.queue.store import Queue, QueueRow, row_id
from explore_micro.audits.queue.words import vocabulary, wording

_EVERYDAY = vocabulary("question queue backlog item task row entry issue ticket job note record data todo")
"""Nouns that many things besides this queue are numbered by."""
_LOOSE_KEYS = vocabulary("id ids qid uuid key ref item item_id task_id entry entry_id question queue")
_QUANTITY = re.compile(
    r"(?i)[/:.,-]\d|\s?%|\s(?:rows|items|questions|entries|runs|jobs|times|of|m?s|seconds|minutes|days)\b"
)
_FINDING_FOR = re.compile(r"(?i)\W*(?:findings?|evidence|answer) (?:for|on|to|of)\W*")
_MIXED = re.compile(r"[^\W_]+(?:[_-][^\W_]+)*")
_MAX_TWINS = 50
"""A question that more rows than this share singles none of them out."""
_OPENING = 3
"""A question is looked for in running text by its first words."""


@dataclass(frozen=True, slots=True)
class Tie:
    row: QueueRow
    firm: bool
    """It can only mean this row: `curiosity 3`, `Q-0017`, the question itself. Not `#3` or `id: 3`."""
    hinted: bool = False
    """Loose, but spelt `row 3`, beside the word `finding`, or in a file or list named for the queue."""

    def holds(self, text: str, *, labelled: bool) -> bool:
        if self.firm or (self.hinted and labelled):
            return True
        return overlap(text, self.row) >= (1 if labelled or self.hinted else 2)


class Ties:
    def __init__(self, queue: Queue) -> None:
        self._rows = queue.rows
        self._table = names.singular(names.key(queue.layout.table))
        self.nouns = (names.QUEUES | {self._table}) - {""}
        self._firm_keys = {
            f"{noun}{tail}" for noun in self.nouns for tail in ("_id", "_ids", "_row", "_item")
        }
        self._firm_keys |= {f"{noun}_{part}_id" for noun in self.nouns for part in ("row", "item")}
        self._firm_keys |= (self.nouns - _EVERYDAY) | {names.key(queue.layout.id)} - _LOOSE_KEYS
        self._question_keys = {names.key(queue.layout.question), *" ".join(names.ROLES["question"]).split()}
        spelt = "|".join(noun.replace("_", "[ _-]") for noun in sorted(self.nouns | {"row", "item", "id"}))
        self._mention = re.compile(
            rf"(?i)(?:(?<![^\W_])(?P<noun>{spelt})"
            r"(?P<part>(?:[ _-]?(?:row|item|entry|id|no\.|number)){0,2})"
            r"(?P<gap>[ \t:=#*`\"'/_-]{0,6})|(?<![\w&])#)(?P<id>\d+(?![^\W_])|(?<![^\W_])[^\W_][\w-]{0,80})"
        )

    @cached_property
    def _by_id(self) -> dict[str, QueueRow]:
        exact = {str(row.id): row for row in self._rows}
        return {identity.casefold(): row for identity, row in exact.items()} | exact

    @cached_property
    def _by_wording(self) -> dict[str, list[QueueRow]]:
        rows = defaultdict(list)
        for row in self._rows:
            rows[row.wording].append(row)
        return {worded: twins for worded, twins in rows.items() if len(twins) <= _MAX_TWINS}

    @cached_property
    def _lengths(self) -> dict[str, set[int]]:
        lengths = defaultdict(set)
        for words in map(str.split, self._by_wording):
            if len(words) >= _OPENING:
                lengths[" ".join(words[:_OPENING])].add(len(words))
        return lengths

    def row(self, identity: Any) -> QueueRow | None:
        if type(identity) not in (int, float, str):
            return None
        text = str(row_id(identity)).strip().removeprefix("#")
        return self._by_id.get(text) or self._by_id.get(text.casefold()) or self._by_id.get(text.lstrip("0"))

    def hints(self, name: str) -> bool:
        """Whether a file's or a list's name says that it holds this queue's findings."""
        return bool(names.nouns(name) & (self.nouns | {"finding", "evidence"}))

    def by_id(self, identity: Any, *, hinted: bool) -> list[Tie]:
        row = self.row(identity)
        return [Tie(row, _is_distinctive(row), hinted)] if row else []

    def of_record(self, fields: dict[str, Any], *, hinted: bool) -> list[Tie] | None:
        """None if the record names no row; empty if it names one that is not this queue's."""
        asked = [
            value for key, value in fields.items() if key in self._question_keys and isinstance(value, str)
        ]
        if firm := [value for key, value in fields.items() if key in self._firm_keys]:
            rows = [row for value in firm for identity in _identities(value) if (row := self.row(identity))]
            if rows or any(key.endswith("id") for key in fields.keys() & self._firm_keys):
                return [Tie(row, True) for row in rows if not _asks_otherwise(fields, row)]
        hinted = hinted or "finding" in fields or "findings" in fields
        loose = [
            tie
            for key, value in fields.items()
            if key in _LOOSE_KEYS or key in ("row", "row_id", "rowid")
            for identity in _identities(value)
            for tie in self.by_id(identity, hinted=hinted or key.startswith("row") or key == "qid")
        ]
        for worded in filter(None, map(wording, asked)):
            named = [tie.row for tie in loose if tie.row.wording == worded]
            if rows := named or self._by_wording.get(worded, []):
                return [Tie(row, True) for row in rows]
        return [tie for tie in loose if not _asks_otherwise(fields, tie.row)] if loose else None

    def in_line(self, line: str, *, hinted: bool = False) -> tuple[list[Tie], str, str]:
        """The rows that a line names, with the text before and after the name."""
        for mention in self._mention.finditer(line):
            after = line[mention.end() :]
            if (row := self.row(mention["id"])) and not _QUANTITY.match(after):
                noun, gap = names.key(mention["noun"] or ""), mention["gap"] or ""
                qualified = bool(mention["part"]) or "#" in gap
                # "curiosity: 3 open" counts rows, and names none.
                if not qualified and noun != "id" and set(gap) & set(":=") and re.match(r" \w", after):
                    continue
                before = line[: mention.start()]
                firm = noun in self.nouns and (qualified or noun not in _EVERYDAY)
                firm = firm or _is_distinctive(row) or _FINDING_FOR.fullmatch(before) is not None
                return [Tie(row, firm, hinted or noun in ("row", self._table))], before, after
        for token in _MIXED.finditer(line):
            if not token[0].isalpha() and (row := self.row(token[0])) and isinstance(row.id, str):
                return self.by_id(token[0], hinted=hinted), line[: token.start()], line[token.end() :]
        return self._by_question(line)

    def _by_question(self, line: str) -> tuple[list[Tie], str, str]:
        words = wording(line).split()
        for start in range(len(words) - _OPENING + 1):
            for length in sorted(
                self._lengths.get(" ".join(words[start : start + _OPENING]), ()), reverse=True
            ):
                if rows := self._by_wording.get(" ".join(words[start : start + length])):
                    before, mark, after = line.rpartition("?")
                    rest = after if mark and wording(before).endswith(rows[0].wording) else None
                    rest = " ".join(words[start + length :]) if rest is None else rest
                    return [Tie(row, True) for row in rows], " ".join(words[:start]), rest
        return [], "", line


def _identities(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value.get("id") if isinstance(value, dict) else value]


def _is_distinctive(row: QueueRow) -> bool:
    return isinstance(row.id, str) and len(row.id) > 3 and not row.id.isalpha() and not row.id.isdigit()


def _asks_otherwise(fields: dict[str, Any], row: QueueRow) -> bool:
    """The same id with a wholly different question is a row of some other queue."""
    asked = fields.get("question")
    return (
        isinstance(asked, str)
        and len(asked.split()) > 3
        and wording(asked) != row.wording
        and not overlap(asked, row)
    )
