"""How often `study` keeps a change, and at what cost: the product's own rule on simulated agents.

python benchmarks/study.py [STUDIES]
"""

import random
import sys
from collections import Counter
from dataclasses import dataclass, replace
from statistics import median

from explore_micro.stats.adaptive import AdaptiveRule, PlayedPair, guard_until
from explore_micro.stats.scouting import Scout, ScoutedCase

CAP = 50
FAMILIES, SIZE = 6, 7
WEAK_FAMILY = "E3"
CASES = [
    ScoutedCase(f"E{family}-{place}", f"E{family}", f"E{family}-0" if place == SIZE - 1 else None)
    for family in range(1, FAMILIES + 1)
    for place in range(SIZE)
]


def points(chance, luck):
    return sum(luck.random() < chance for _ in range(4))


@dataclass(frozen=True)
class Sharp:
    """Scores nothing on a few templates of one family, most of the time, and seldom slips elsewhere."""

    templates: int = 4
    fails: float = 0.9
    elsewhere: float = 0.98
    failing_points: int = 0

    def is_weak(self, case):
        return case.family == WEAK_FAMILY and int(case.id[-1]) < self.templates

    def __call__(self, case, luck, cured=False):
        if self.is_weak(case) and not cured and luck.random() < self.fails:
            return self.failing_points
        return points(self.elsewhere, luck)


@dataclass(frozen=True)
class Middling:
    """Earns each point by chance: 16 of 24 in all, and least in one family."""

    worst: float = 0.25
    elsewhere: float = 0.75
    when_cured: float = 0.95

    def is_weak(self, case):
        return case.family == WEAK_FAMILY

    def __call__(self, case, luck, cured=False):
        return points(
            (self.when_cured if cured else self.worst) if self.is_weak(case) else self.elsewhere, luck
        )


def cures(agent, case, luck):
    return agent(case, luck, cured=True)


def useless(agent, case, luck):
    return agent(case, luck)


def cures_half_the_time(agent, case, luck):
    return agent(case, luck, cured=luck.random() < 0.5)


def wins_and_collapses(agent, case, luck):
    """Wherever the agent scores 3, that stays its mean."""
    return 0 if agent(case, luck) == 3 and luck.random() < 1 / 4 else 4


def harms(lost, where):
    return lambda agent, case, luck: max(cures(agent, case, luck) - lost * where(case, luck), 0)


def _other(case, _):
    return case.family != WEAK_FAMILY


def _some_others(quarters):
    return lambda case, _: case.family != WEAK_FAMILY and CASES.index(case) % 4 < quarters


def study(agent, change, luck, suspected=""):
    """The decision, and the episodes played. Four cases of the `suspected` family have tripped others."""
    cases = [replace(case, suspect=case.family == suspected and case.id[-1] < "4") for case in CASES]
    cases.sort(key=lambda case: (not case.suspect, bool(case.twin_of), luck.random()))
    by_id, lost, tried = {case.id: case for case in cases}, {}, Counter()
    scout = Scout(cases, lost, tried)
    while chosen := scout.next_round():
        for case in chosen:
            if tried.total() == CAP:
                return "inconclusive", CAP
            lost.setdefault(case, []).append(1 - agent(by_id[case], luck) / 4)
            tried[case] += 1
    episodes, pairs = tried.total(), []
    if not scout.weak():
        return "inconclusive", episodes
    passed = scout.passed()
    order = sorted(luck.sample(CASES, len(CASES)), key=lambda case: case.id not in passed)
    rule = AdaptiveRule(order, scout.weak(), guard_until=guard_until(CAP, episodes))
    while chosen := rule.next_round(pairs):
        for choice in chosen:
            if episodes + 2 > CAP:
                return rule.finding(pairs).decision, episodes
            after = change(agent, by_id[choice.case], luck)
            alone = choice.stage == "guard" and after == 4
            before = 4 if alone else agent(by_id[choice.case], luck)
            gain = (after - before) / 4
            pairs.append(PlayedPair(choice.case, choice.stage, gain, gain, 1 - before / 4, 2 - alone))
            episodes += 2 - alone
    return rule.finding(pairs).decision, episodes


def always_three(case, luck):
    return 3


def three_in_one_family(case, luck):
    return 4 - (case.family == WEAK_FAMILY)


# A name, the agent, the change, the range in which its share of KEEPs must lie, and the most episodes.
TARGETS = [
    ("Fails four templates; cured", Sharp(), cures, (0.85, 1), 36),
    ("16/24, worst in one family; cured", Middling(), cures, (0.75, 1), CAP),
    ("Fails four templates; useless change", Sharp(), useless, (0, 0.05), CAP),
    ("16/24; useless change", Middling(), useless, (0, 0.05), CAP),
    ("Small wins, rare collapses", always_three, wins_and_collapses, (0, 0.05), CAP),
    ("The same, in one family only", three_in_one_family, wins_and_collapses, (0, 0.05), CAP),
    ("Cured, but twins lose 3", Sharp(), harms(3, lambda case, _: bool(case.twin_of)), (0, 0.1), CAP),
    ("Cured, but other families lose 2", Sharp(), harms(2, _other), (0, 0.1), CAP),
]
MISSED_HARM = [
    ("Three quarters of the other cases lose 2", Sharp(), harms(2, _some_others(3))),
    ("A quarter of the other cases lose 2", Sharp(), harms(2, _some_others(1))),
    (
        "Other cases lose 2 in half their episodes",
        Sharp(),
        harms(2, lambda c, luck: _other(c, luck) and luck.random() < 0.5),
    ),
    ("Other families lose 1", Sharp(), harms(1, _other)),
    ("16/24; other families lose 2", Middling(), harms(2, _other)),
]
NOT_TUNED_TO = [
    ("Fails two templates; cured", Sharp(templates=2), cures),
    ("Fails four 60% of the time; cured", Sharp(fails=0.6), cures),
    ("Keeps 2 points when it fails; cured", Sharp(failing_points=2), cures),
    ("Slips on a tenth of other points; cured", Sharp(elsewhere=0.9), cures),
    ("Cured half the time", Sharp(), cures_half_the_time),
    ("16/24; cured only to the others' level", Middling(when_cured=0.75), cures),
    ("16/24, a milder worst family; cured", Middling(worst=0.4, elsewhere=0.72), cures),
    ("Fails four 60% of the time; useless change", Sharp(fails=0.6), useless),
]


def measure(agent, change, studies, suspected=""):
    """The shares of each decision, and the median episodes."""
    luck = random.Random(1)
    ends = [study(agent, change, luck, suspected) for _ in range(studies)]
    decisions = Counter(decision for decision, _ in ends)
    return decisions["keep"] / studies, decisions["reject"] / studies, median(spent for _, spent in ends)


def main(studies):
    def row(name, agent, change, suspected=""):
        keep, reject, episodes = found = measure(agent, change, studies, suspected)
        print(
            f"  {name:<46} keep {keep:6.1%}  reject {reject:6.1%}  median episodes {episodes:g}", flush=True
        )
        return found

    missed = []
    print(f"{studies:,} studies each, on {len(CASES)} templates, capped at {CAP} episodes\nTargets")
    for name, agent, change, (least, most), longest in TARGETS:
        keep, _, episodes = row(name, agent, change)
        missed += [name] * (not least <= keep <= most or episodes > longest)
    print("With a list of cases that have tripped other agents")
    row("Fails those four; cured", Sharp(), cures, WEAK_FAMILY)
    row("Fails four others; cured", Sharp(), cures, "E5")
    row("16/24, worst in another family; cured", Middling(), cures, "E5")
    for title, settings in (
        ("Harm that the guard misses (keep)", MISSED_HARM),
        ("Other settings", NOT_TUNED_TO),
    ):
        print(title)
        for setting in settings:
            row(*setting)
    print(f"Missed: {'; '.join(missed)}" if missed else "Every target is met.")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 2000))
