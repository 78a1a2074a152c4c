"""The pairs of rates with one difference, or with one ratio: a line across the unit square.

An angle from −π/2 to π/2 names each line, with 0 for equal rates. The squares of its sine and
cosine keep their digits near both ends, and equal steps of it are about equal in the least
standard deviation along the line.
"""

from dataclasses import dataclass
from fractions import Fraction
from math import asin, copysign, cos, inf, nan, pi, sin, sqrt
from typing import Any

from tablegen.numerics.jit import inner
from tablegen.two_rates.outcomes import Outcome

# p_a at the start, its rise, and 1 − p_a at the end; then the same for B.
Line = tuple[float, float, float, float, float, float]

RIGHT_ANGLE = pi / 2
# Kernels stay this far inside a line's ends, where no rate is 0 or 1. No digit of a float shows it.
INSET = 1e-25


@inner
def line_at(ratio: bool, angle: float) -> Line:
    gap, rest = sin(angle) ** 2, cos(angle) ** 2
    behind, ahead = (0.0, rest, gap), (0.0, 1.0, 0.0) if ratio else (gap, rest, 0.0)
    return behind + ahead if angle < 0 else ahead + behind


@inner
def rates_at(line: Line, t: float, inset: float) -> tuple[float, float, float, float]:
    """p_a, 1 − p_a, p_b and 1 − p_b, a share t of the way along."""
    gone, left = max(t, inset), max(1 - t, inset)
    return (
        line[0] + line[1] * gone,
        line[2] + line[1] * left,
        line[3] + line[4] * gone,
        line[5] + line[4] * left,
    )


@dataclass(frozen=True)
class Lines:
    """All the lines of one scale."""

    ratio: bool

    def line(self, angle: float) -> Line:
        return line_at(self.ratio, angle)

    def value(self, angle: float) -> float:
        """The difference or the ratio along the line."""
        if not self.ratio:
            return copysign(sin(angle) ** 2, angle)
        if abs(angle) == RIGHT_ANGLE:
            return inf if angle > 0 else 0.0
        return cos(angle) ** (2 if angle < 0 else -2)

    def estimate(self, seen: Outcome) -> float:
        if not self.ratio:
            return seen.lead / (seen.n_a * seen.n_b)
        if not seen.b:
            return inf if seen.a else nan
        return seen.a * seen.n_b / (seen.b * seen.n_a)

    def swapped(self, value: float) -> float:
        """The same value, of B against A."""
        if not self.ratio:
            return 0.0 - value
        return 1 / value if value else inf


DIFFERENCES, RATIOS = Lines(ratio=False), Lines(ratio=True)


def margin_line(margin: Fraction, number: Any = float) -> Line:
    """Where A is worse than B by exactly the margin, in floats or in another kind of `number`."""
    zero, gap, rest = map(number, (0, margin, 1 - margin))
    return zero, rest, gap, gap, rest, zero


def margin_angle(margin: Fraction) -> float:
    return -asin(sqrt(margin))
