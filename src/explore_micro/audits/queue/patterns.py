"""Names the marks that a script leaves when it closes rows."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise

from explore_micro.audits.queue.result import Closure, Pattern
from explore_micro.audits.queue.store import Queue, QueueRow, RowId
from explore_micro.audits.queue.times import DAY, span

BURST_GAP = 15 * 60
AT_ONCE = 5
"""Seconds from a row's creation to its closure."""

Timed = tuple[float, QueueRow]


def find_patterns(queue: Queue, closures: Sequence[Closure]) -> list[Pattern]:
    bare = {closure.id for closure in closures if closure.verdict == "unsupported"}
    timed = sorted(((row.closed, row) for row in queue.rows if row.closed), key=lambda pair: pair[0])
    # Bare dates say nothing of minutes.
    precise = any(when % DAY for when, _ in timed)
    suspects = [(when, row) for when, row in timed if row.id in bare]
    found = list(_oldest_first(queue.rows, timed, bare, precise))
    if precise:
        found += [*_in_bulk(suspects), *_on_a_timer(suspects), *_at_once(suspects)]
    return found + list(_same_finding(closures, {row.id: row.wording for row in queue.rows}))


def _pattern(kind: str, run: Sequence[Timed], description: str) -> Pattern:
    return Pattern(kind=kind, ids=tuple(row.id for _, row in run), description=description)


def _runs(timed: Sequence[Timed], continues: Callable[[list[Timed], float], bool]) -> Iterator[list[Timed]]:
    run: list[Timed] = []
    for pair in timed:
        if run and not continues(run, pair[0]):
            yield run
            run = []
        run.append(pair)
    yield run


def _oldest_first(
    rows: Sequence[QueueRow], timed: Sequence[Timed], bare: set[RowId], precise: bool
) -> Iterator[Pattern]:
    waiting = (row.id for row in rows if row.state == "open" or row.closed)
    oldest, gone, from_the_top = next(waiting, None), set(), set()
    for _, row in timed:
        if row.id == oldest and row.id in bare:
            from_the_top.add(row.id)
        gone.add(row.id)
        while oldest in gone:
            oldest = next(waiting, None)
    for matches, group in groupby(timed, key=lambda pair: pair[1].id in from_the_top):
        slow: list[Timed] = []
        for run in _runs(list(group) if matches else [], lambda run, when: when - run[-1][0] <= BURST_GAP):
            if precise and len(run) > 1:
                length = span(run[-1][0] - run[0][0])
                yield _pattern("oldest-first burst", run, f"closed oldest first within {length}")
            else:
                slow += run
        if len(slow) > 2:
            yield _pattern("oldest first", slow, "closed oldest first, one after another")


def _in_bulk(suspects: Sequence[Timed]) -> Iterator[Pattern]:
    for run in _runs(suspects, lambda run, when: when - run[0][0] <= 1):
        if len(run) > 2:
            yield _pattern("bulk", run, "closed in the same second")


def _on_a_timer(suspects: Sequence[Timed]) -> Iterator[Pattern]:
    def in_step(run: list[Timed], when: float) -> bool:
        period = run[1][0] - run[0][0] if len(run) > 1 else when - run[0][0]
        return period >= 60 and abs(when - run[-1][0] - period) <= min(period / 50, 60)

    for run in _runs(suspects, in_step):
        if len(run) > 3:
            period = min(later[0] - earlier[0] for earlier, later in pairwise(run))
            yield _pattern("timer", run, f"closed at a fixed interval of {span(period)}")


def _at_once(suspects: Sequence[Timed]) -> Iterator[Pattern]:
    if run := [(when, row) for when, row in suspects if row.created and 0 <= when - row.created <= AT_ONCE]:
        yield _pattern("at once", run, f"closed within {AT_ONCE} s of being created")


def _same_finding(closures: Sequence[Closure], wordings: Mapping[RowId, str]) -> Iterator[Pattern]:
    sharing: dict[str, list[RowId]] = defaultdict(list)
    for closure in closures:
        if closure.finding:
            sharing[closure.finding].append(closure.id)
    for finding, ids in sharing.items():
        if len(finding.split()) > 1 and len({wordings[identity] for identity in ids}) > 2:
            description = "closed with the same finding as other questions"
            yield Pattern(kind="same finding", ids=tuple(ids), description=description)
