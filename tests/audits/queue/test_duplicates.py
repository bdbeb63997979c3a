import random
from itertools import combinations

import pytest

from explore_micro.audits.queue.duplicates import are_alike, find_repeats
from explore_micro.audits.queue.store import QueueRow
from explore_micro.audits.queue.words import stems, wording


def repeats(*questions):
    rows = [QueueRow(n, text, wording(text), "open", None, None, {}) for n, text in enumerate(questions)]
    return find_repeats(rows, 60)


@pytest.mark.parametrize(
    ("one", "other", "kind"),
    [
        ("Is the café open?", "is the  CAFE\u0301 open", "same"),
        ("窑为什么冷却不均匀\uff1f", "窑为什么冷却不均匀", "same"),
        ("Why did three kiln shelves crack?", "Why have 3 of the kiln's shelves cracked?", "near"),
        ("Which glaze supplier ships fastest?", "Which glaze supplier usually ships fastest?", "near"),
        ("Why does build 1041 fail on the old runner?", "Why does build 1042 fail on the old runner?", None),
        ("Why does the nightly backup job finish?", "Why does the nightly backup job not finish?", None),
        ("Who renews the domain name?", "When is the domain name renewed?", None),
        ("Is C++ faster?", "Is C# faster?", None),
        ("", "?", None),
    ],
)
def test_questions_are_the_same_near_or_different(one, other, kind):
    found = repeats(one, other)
    assert found.duplicates == [(0, 1)] * (kind == "same")
    assert found.near_duplicates == [(0, 1)] * (kind == "near")


def test_the_index_finds_what_comparing_every_pair_finds():
    chance = random.Random(0)
    words = ["".join(chance.choices("bcfhkmprtvz", k=7)) for _ in range(2000)]
    questions = [chance.sample(words, chance.randint(5, 12)) for _ in range(300)]
    texts = [" ".join(each) for each in questions]
    texts += [" ".join(each + chance.sample(words, chance.randint(1, 4))) for each in questions]
    meanings = list(map(stems, texts))
    expected = [(a, b) for a, b in combinations(range(600), 2) if are_alike(meanings[a], meanings[b])]
    assert 150 < len(expected) < 300
    assert repeats(*texts).near_duplicates == expected


def test_a_long_duplicate_is_rightly_dropped_and_another_question_wrongly():
    start = "From the weekly review of the questions that nobody has answered: "
    found = repeats(
        start + "who fires the kiln?", start + "Who fires the kiln", start + "is clay cheaper now?"
    )
    assert [(clash.kept, clash.dropped) for clash in found.prefix_clashes] == [(0, (2,))]
