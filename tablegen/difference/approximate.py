"""Lower limits from the normal law. Their coverage can fall short of their level."""

from fractions import Fraction
from math import asinh, hypot
from statistics import NormalDist

import numpy as np

from tablegen.difference.crossings import last_below_zero
from tablegen.difference.lines import DIFFERENCES, RIGHT_ANGLE, Lines
from tablegen.difference.orders import statistic
from tablegen.two_rates.kernels.statistics import MINUS_Z
from tablegen.two_rates.outcomes import Outcome


def score_limit(seen: Outcome, lines: Lines, alpha: Fraction) -> float:
    """Where the score is the normal law's critical value (Mee; for a ratio, Koopman)."""
    critical = NormalDist().inv_cdf(float(alpha))

    def excess(_: None, angle: float) -> float:
        return asinh(statistic(MINUS_Z, seen[:], lines.line(angle)) - critical)

    return lines.value(last_below_zero(excess, None, -RIGHT_ANGLE, RIGHT_ANGLE))


def newcombe_limit(seen: Outcome, alpha: Fraction) -> float:
    """Newcombe's hybrid of the two rates' Wilson limits."""
    from tablegen.one_rate.methods import Recipe
    from tablegen.one_rate.settings import Level

    k, n = np.array([seen[::2], seen[1::2]], float)
    lower, upper = Recipe("wilson", Level(float(2 * alpha), float(1 - 2 * alpha))).limits(k, n)
    return DIFFERENCES.estimate(seen) - hypot(k[0] / n[0] - lower[0], upper[1] - k[1] / n[1])
