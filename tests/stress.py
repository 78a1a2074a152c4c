"""Set many seeded cells against the naive reference, with levels right beside a cell's own value.

    python -m tests.stress [CELLS] [SEED]

tests/two_rates/test_against_naive.py runs a short stretch of the same.
"""

import random
import sys
from fractions import Fraction

import numpy as np

import tablegen
from tablegen.two_rates.rules import RULES
from tests import naive

# The greatest size at which each rule's reference is quick enough.
REACH = {"csm": 7, "calibrated": 14, "boschloo": 16, "barnard": 16, "taillard": 24}


def check_one(generator, most=60):
    """Check one whole region and the cell that its level was placed at; return the cells."""
    name = generator.choice([name for name in RULES if name != "optimal"])
    side = generator.choice([s for s in ("greater", "two-sided") if s in RULES[name].alternatives])
    n_a, n_b = (generator.randint(1, min(REACH.get(name, most), most)) for _ in range(2))
    n_b = generator.choice([n_a, n_b, n_b, n_b])
    a, b = generator.randint(1, n_a), generator.randint(0, n_b - 1)
    own = Fraction(naive.value(name, side, a, n_a, b, n_b))
    # The reference has the normal law only as a float, so it cannot judge a closer level.
    nudges = [1, -1] if name in ("z", "chi2") else [1, -1, 0, Fraction(1, 1000), Fraction(-1, 1000)]
    nudge = generator.choice(nudges) * Fraction(1, 10**13)
    alpha = own * (1 + nudge)
    if not nudge and name in REACH:
        # A supremum is known from below; one that is a simple fraction is hit exactly.
        alpha = own.limit_denominator(10**10)
        alpha = alpha if abs(alpha - own) < own * naive.TIE else own * (1 + Fraction(1, 10**14))
    if not 0 < alpha < Fraction(1, 2):
        return 0

    case = name, side, alpha, n_a, n_b
    table = tablegen.critical_values(name, n_a, n_b, alpha, side)
    expected = naive.region(*case)
    assert set(map(tuple, np.argwhere(table.rejected(n_a, n_b)).tolist())) == expected, case
    verdict = tablegen.compare(a, n_a, b, n_b, name, side, alpha).significant
    assert verdict == ((a, b) in expected), (case, a, b)
    if name == "taillard":
        # Reach the same pair through the recurrence, and not only by a fresh start.
        walked = tablegen.critical_values(name, range(1, n_a + 1), range(1, n_b + 2), alpha, side)
        assert (walked.b_max(n_a, n_b) == table.b_max(n_a, n_b)).all(), case
    return (n_a + 1) * (n_b + 1)


def check(cells, seed, most=60):
    generator, checked, regions = random.Random(seed), 0, 0
    while checked < cells:
        more = check_one(generator, most)
        checked, regions = checked + more, regions + bool(more)
    return checked, regions


if __name__ == "__main__":
    cells, seed = [*map(int, sys.argv[1:]), *[2_000_000, 0][len(sys.argv) - 1 :]]
    print("{:,} cells in {:,} regions agree".format(*check(cells, seed)))
