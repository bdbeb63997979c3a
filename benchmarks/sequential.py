"""Simulates experiments under the example plan's rule, with the product's own stopping rule and estimate.

    python benchmarks/sequential.py [EXPERIMENTS]

Exits with 1 if a figure misses its target by more than two standard errors of the simulation.
"""

import math
import sys

import numpy as np

from explore_micro.stats.estimate import estimate
from explore_micro.stats.looks import ROUNDING, Sample, take_looks
from explore_micro.stats.rule import DecisionRule, fixed_pairs
from explore_micro.stats.simulation import Population, SimulatedCase

RULE = DecisionRule(
    bar=1 / 24,
    family_loss=2 / 8,
    breaches="baseline",
    sequential=True,
    alpha=0.05,
    power=0.8,
    expected_gain=2 / 24,
    sd=1.6 / 4,
    max_pairs=216,
)
STUDY = (0.75, 0.25, 0.25, 0.75, 0.75, 0.75)


def uneven_families():
    """Two to four templates a family, drawn as `prereg run` draws them: each family in turn."""
    families = [
        [(0.95, 1), (0.6, 0.5)],
        [(0.3, 2), (0.5, 0), (0.7, 1)],
        [(0.25, 2), (0.4, 1), (0.6, 1), (0.9, 0)],
        [(0.8, 1), (0.65, 1)],
        [(0.5, 0.5), (0.75, 0), (0.45, 1.5)],
        [(0.85, 1), (0.55, 0.5)],
    ]
    return [
        SimulatedCase(family, *templates[turn % len(templates)])
        for turn in range(12)
        for family, templates in enumerate(families)
    ]


class RareCollapses:
    """A change that often wins one point and now and then loses all four: the worst case for a t-test."""

    def sample(self, gain, experiments, pairs, rng):
        wins, collapses = 0.4 + 2 * gain, 0.1 - gain / 2
        differences = rng.choice(
            [0.25, 0, -1], (experiments, pairs), p=[wins, 1 - wins - collapses, collapses]
        )
        no_breaches = np.zeros((experiments, pairs), int)
        return Sample(differences, np.arange(pairs) % 6, 6, no_breaches, no_breaches)


SETTINGS = {
    "six like families": [SimulatedCase(family, 14 / 24) for family in range(6)],
    "the study's baselines": [SimulatedCase(family, share) for family, share in enumerate(STUDY)],
    "16 templates, unequal effects": uneven_families(),
    "gain in three families only": [
        SimulatedCase(family, share, reach=family in (1, 2, 3)) for family, share in enumerate(STUDY)
    ],
}
# Outside the plan's assumptions, so only false KEEPs and coverage have a target.
STRAINS = {
    "near the ceiling (20/24)": Population([SimulatedCase(family, 20 / 24) for family in range(6)], RULE.sd),
    "families played 3:2:3:1:2:1": Population(
        [SimulatedCase(family, 14 / 24) for family in (0, 1, 2, 0, 3, 4, 0, 1, 2, 4, 2, 5)], RULE.sd
    ),
    "spread 0.8, planned 1.6": Population(SETTINGS["six like families"], 0.8 / 4),
    "spread 2.2, planned 1.6": Population(SETTINGS["six like families"], 2.2 / 4),
    "small wins, rare collapses": RareCollapses(),
}


def simulate(population, gain, experiments, rng):
    looks = take_looks(RULE, population.sample(gain, experiments, RULE.max_pairs, rng))
    found = [estimate(looks, row, last) for row, last in enumerate(looks.last)]
    gains = np.array([each.gain for each in found])
    ending = np.arange(experiments), looks.last
    return {
        "keep": np.mean(looks.kept[ending] & (gains >= RULE.bar - ROUNDING)),
        "pairs": looks.pairs[looks.last].mean(),
        "covered": np.mean([each.interval[0] <= gain <= each.interval[1] for each in found]),
        "bias": np.median(gains) - gain,
        "plain bias": np.median(looks.mean[ending]) - gain,
    }


def main(experiments):
    fixed = fixed_pairs(RULE.alpha, RULE.power, RULE.expected_gain, RULE.sd)
    print(f"{experiments:,} experiments for each gain; a fixed design needs {fixed} pairs.")
    print("Columns of four are for true gains of -2, 0, +2 and +4 in 24.\n")
    print("| Setting | KEEP | Pairs | Of fixed | Coverage | Median bias at +2 (plain mean) |")
    print("|---|---|---|---|---|---|")
    rng = np.random.default_rng(2026)
    populations = {name: Population(templates, RULE.sd) for name, templates in SETTINGS.items()} | STRAINS
    missed = []

    def noise(rate):
        return 2 * math.sqrt(rate * (1 - rate) / experiments)

    for name, population in populations.items():
        runs = [simulate(population, times * RULE.expected_gain, experiments, rng) for times in (-1, 0, 1, 2)]
        ratio = np.mean([run["pairs"] for run in runs]) / fixed
        keeps, pairs, covered = (
            ", ".join(format(run[key], form) for run in runs)
            for key, form in (("keep", ".3f"), ("pairs", ".0f"), ("covered", ".3f"))
        )
        bias = f"{24 * runs[2]['bias']:+.2f} ({24 * runs[2]['plain bias']:+.2f})"
        print(f"| {name} | {keeps} | {pairs} | {ratio:.3f} | {covered} | {bias} |", flush=True)
        misses = {
            "false KEEPs": runs[1]["keep"] > RULE.alpha + noise(RULE.alpha),
            "coverage": min(run["covered"] for run in runs) < 0.95 - noise(0.95),
            "power": name in SETTINGS and runs[2]["keep"] < RULE.power - noise(RULE.power),
            "pairs": name in SETTINGS and ratio > 0.5,
        }
        missed += [f"{name}: {what}" for what, holds in misses.items() if holds]
    print("\nMissed: " + "; ".join(missed) if missed else "\nEvery target is met.")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 5000))
