"""Finds questions that stand twice, in the same words or nearly, in time that grows with the rows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, filterfalse
from zlib import crc32

from explore_micro.audits.queue.result import PrefixClash
from explore_micro.audits.queue.store import QueueRow, RowId, id_order
from explore_micro.audits.queue.words import meaning

SHARED_IF_REWORDED = 0.8
SHARED_IF_EXTENDED = 0.7
"""Of all the stems in two questions, where one only adds to the other."""

# MinHash: a pair that shares 0.7 of its stems meets in some band with a chance of 0.9998.
_BANDS, _HASHES_PER_BAND = 32, 4
_NEIGHBOURS = 3
"""How many others each question is compared with in a band, however crowded its bucket."""


@dataclass(frozen=True)
class Repeats:
    duplicates: list[tuple[RowId, ...]]
    near_duplicates: list[tuple[RowId, ...]]
    prefix_clashes: list[PrefixClash]


def find_repeats(rows: Sequence[QueueRow], prefix: int) -> Repeats:
    """`rows` come oldest first."""
    same: dict[str, list[RowId]] = defaultdict(list)
    for row in rows:
        if row.wording:
            same[row.wording].append(row.id)
    leader = _leaders(same)
    alike: dict[str, list[str]] = defaultdict(list)
    for worded in same:
        alike[leader[worded]].append(worded)
    near = ([row for worded in group for row in same[worded]] for group in alike.values() if len(group) > 1)
    return Repeats(_ordered(same.values()), _ordered(near), _prefix_clashes(rows, leader, prefix))


def are_alike(one: frozenset[str], other: frozenset[str]) -> bool:
    shared = len(one & other)
    bar = SHARED_IF_EXTENDED if shared == min(len(one), len(other)) else SHARED_IF_REWORDED
    return shared >= bar * (len(one) + len(other) - shared) and _decisive(one) == _decisive(other)


def _decisive(stems: frozenset[str]) -> list[str]:
    """Another number, identifier or a negation makes another question."""
    return sorted(filterfalse(str.isalpha, stems)) + ["not"] * ("not" in stems)


def _ordered(groups: Iterable[list[RowId]]) -> list[tuple[RowId, ...]]:
    several = (tuple(sorted(group, key=id_order)) for group in groups if len(group) > 1)
    return sorted(several, key=lambda group: id_order(group[0]))


def _leaders(wordings: Iterable[str]) -> dict[str, str]:
    """Gives each wording the oldest that it is like. Likeness does not chain through a third."""
    first: dict[frozenset[str], str] = {}
    leader = {}
    for worded in wordings:
        leader[worded] = first.setdefault(meaning(worded) or frozenset([worded]), worded)
    meanings = list(first)
    joined: dict[int, int] = {}
    for older, newer in _candidates(meanings):
        older = joined.get(older, older)
        if newer not in joined and are_alike(meanings[older], meanings[newer]):
            joined[newer] = older
    moved = {first[meanings[newer]]: first[meanings[older]] for newer, older in joined.items()}
    return {worded: moved.get(led, led) for worded, led in leader.items()}


def _candidates(meanings: Sequence[frozenset[str]]) -> Iterator[tuple[int, int]]:
    """Pairs of positions that may be alike, in the order of the later one."""
    if len(meanings) < 2:
        return
    import numpy as np

    stems = np.fromiter(map(crc32, map(str.encode, chain.from_iterable(meanings))), np.uint64)
    sizes = np.fromiter(map(len, meanings), np.int64)
    starts = sizes.cumsum() - sizes
    decisive = np.fromiter((crc32(" ".join(_decisive(each)).encode()) for each in meanings), np.uint64)
    draws = np.random.default_rng(0).integers(2**63, size=(_BANDS, _HASHES_PER_BAND), dtype=np.uint64) * 2 + 1
    mix = np.uint64(0x9E3779B97F4A7C15)
    stems *= mix
    stems ^= stems >> np.uint64(29)
    buckets = np.tile(decisive, (_BANDS, 1))
    # One bit of each hash, from which a pair's likeness is estimated before it is computed.
    sketches = np.zeros((2, len(meanings)), np.uint64)
    for band, multipliers in enumerate(draws):
        for multiplier in multipliers:
            lowest = np.minimum.reduceat(stems * multiplier, starts)
            buckets[band] = buckets[band] * mix + lowest
            sketches[band % 2] = sketches[band % 2] << np.uint64(1) | lowest >> np.uint64(20) & np.uint64(1)
    pairs = []
    for bucket in buckets:
        order = bucket.argsort(kind="stable")
        ranked = bucket[order]
        for step in range(1, _NEIGHBOURS + 1):
            (met,) = (ranked[:-step] == ranked[step:]).nonzero()
            older, newer = order[met], order[met + step]
            # At 0.7, 19 of the 128 bits differ, give or take 4.
            near = np.bitwise_count(sketches[:, older] ^ sketches[:, newer]).sum(axis=0) <= 34
            pairs.append(newer[near] * len(meanings) + older[near])
    for pair in np.unique(np.concatenate(pairs)):
        later, earlier = divmod(int(pair), len(meanings))
        yield earlier, later


def _prefix_clashes(rows: Sequence[QueueRow], leader: dict[str, str], prefix: int) -> list[PrefixClash]:
    """A producer that compares only the start would keep the first of these, and drop other questions."""
    kept: dict[str, QueueRow] = {}
    dropped: dict[RowId, list[RowId]] = defaultdict(list)
    for row in rows:
        first = kept.setdefault(row.question.strip()[:prefix].casefold(), row)
        if leader.get(first.wording) != leader.get(row.wording):
            dropped[first.id].append(row.id)
    return [PrefixClash(kept=first, dropped=tuple(others)) for first, others in dropped.items()]
