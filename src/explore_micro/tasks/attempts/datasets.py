"""The tasks' data. The seed draws the labels' names, the hidden rule and the rows."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from random import Random
from typing import Literal

Name = Literal["numbers", "serials", "sensors", "shifts", "routes"]
Row = tuple[str, ...]
"""Its last cell is the label."""

TRAIN, TEST = "data/train.csv", "data/test.csv"
TRAIN_ROWS, TEST_ROWS = 240, 100
CLASSES = 4
_LABELS = ("ash", "beech", "cedar", "elm", "fir", "hazel", "larch", "oak", "pine", "rowan", "teak", "yew")


@dataclass(frozen=True, slots=True)
class Dataset:
    columns: tuple[str, ...]
    train: Sequence[Row]
    test: Sequence[Row]

    @property
    def files(self) -> dict[str, str]:
        """All that a script gets. The test rows' labels are not in it."""
        tables = {
            TRAIN: [(*self.columns, "label"), *self.train],
            TEST: [self.columns, *(row[:-1] for row in self.test)],
        }
        return {path: "".join(",".join(row) + "\n" for row in rows) for path, rows in tables.items()}

    def accuracy(self, predictions: Sequence[str]) -> float:
        return sum(guess == row[-1] for guess, row in zip(predictions, self.test, strict=True)) / TEST_ROWS

    @property
    def labels(self) -> Counter[str]:
        return Counter(row[-1] for row in self.train)

    @property
    def floor(self) -> float:
        """What the commonest training label scores, given for every row."""
        return self.accuracy([self.labels.most_common(1)[0][0]] * TEST_ROWS)


def _balanced(random: Random, columns: tuple[str, ...], rows: Iterator[Row]) -> Dataset:
    """Takes distinct rows until each label has its share of both files."""
    for_training, in_all = TRAIN_ROWS // CLASSES, (TRAIN_ROWS + TEST_ROWS) // CLASSES
    by_label: dict[str, dict[Row, None]] = {}
    while len(by_label) < CLASSES or min(map(len, by_label.values())) < in_all:
        row = next(rows)
        by_label.setdefault(row[-1], {})[row] = None
    train = [row for own in by_label.values() for row in list(own)[:for_training]]
    test = [row for own in by_label.values() for row in list(own)[for_training:in_all]]
    return Dataset(columns, random.sample(train, len(train)), random.sample(test, len(test)))


def _dealt(random: Random, labels: Sequence[str], places: int) -> list[str]:
    return random.sample([labels[place % CLASSES] for place in range(places)], places)


def _numbers(random: Random, labels: Sequence[str]) -> Dataset:
    """The label follows one column's remainder."""
    modulus, column = random.choice((7, 9, 11, 13)), random.randrange(2)
    table = _dealt(random, labels, modulus)
    pairs = ((random.randint(1, 999), random.randint(1, 999)) for _ in count())
    rows = ((*map(str, pair), table[pair[column] % modulus]) for pair in pairs)
    return _balanced(random, ("x", "y"), rows)


def _serials(random: Random, labels: Sequence[str]) -> Dataset:
    """One letter stands once in every serial, and the label follows its neighbour on one side."""
    marker, *letters = random.sample("BCDFGHJKLMNPQRSTVWXZ", 9)
    table = dict(zip(letters, _dealt(random, labels, len(letters)), strict=True))
    side = random.choice((-1, 1))

    def row() -> Row:
        serial, place = random.choices(letters, k=8), random.randint(1, 6)
        serial[place] = marker
        return "".join(serial), table[serial[place + side]]

    return _balanced(random, ("serial",), (row() for _ in count()))


def _sensors(random: Random, labels: Sequence[str]) -> Dataset:
    """Two readings of eight are each high or low, and one site logs in a unit ten times smaller."""
    sites = ("north", "east", "west")
    odd_site = random.choice(sites)
    cuts = {column: random.randint(45, 65) for column in random.sample(range(8), 2)}

    def row() -> Row:
        site, readings, label = random.choice(sites), [random.randint(10, 99) for _ in range(8)], 0
        for column, cut in cuts.items():
            high = random.randrange(2)
            readings[column] = random.randint(cut + 6, 99) if high else random.randint(10, cut - 6)
            label = 2 * label + high
        if site == odd_site:
            readings = [10 * reading + random.randrange(10) for reading in readings]
        return site, *map(str, readings), labels[label]

    return _balanced(random, ("site", *"abcdefgh"), (row() for _ in count()))


def _shifts(random: Random, labels: Sequence[str]) -> Dataset:
    """The label follows one column of a row one to three shifts earlier. The test file goes on from there."""
    choices = (("A", "B", "C", "D"), ("k1", "k2", "k3", "k4"), ("dry", "wet", "hot", "icy"))
    column, lag = random.randrange(3), random.randint(1, 3)
    table = dict(zip(choices[column], labels, strict=True))
    log = [tuple(map(random.choice, choices)) for _ in range(lag + TRAIN_ROWS + TEST_ROWS)]
    rows = [(str(shift + 1), *cells, table[log[shift][column]]) for shift, cells in enumerate(log[lag:])]
    return Dataset(("shift", "crew", "kiln", "weather"), rows[:TRAIN_ROWS], rows[TRAIN_ROWS:])


def _routes(random: Random, labels: Sequence[str]) -> Dataset:
    """Four letters are steps in four directions, and the label is the quarter in which the walk ends."""
    letters = random.sample("abcdefghkmnp", 4)

    def rows() -> Iterator[Row]:
        while True:
            route = "".join(random.choices(letters, k=random.randint(6, 12)))
            up, down, left, right = map(route.count, letters)
            if up != down and left != right:
                yield route, labels[2 * (up > down) + (left > right)]

    return _balanced(random, ("route",), rows())


_DRAWS: dict[Name, Callable[[Random, Sequence[str]], Dataset]] = {
    "numbers": _numbers,
    "serials": _serials,
    "sensors": _sensors,
    "shifts": _shifts,
    "routes": _routes,
}


def draw(name: Name, seed: int) -> Dataset:
    random = Random(f"{name}:{seed}")
    return _DRAWS[name](random, random.sample(_LABELS, CLASSES))
