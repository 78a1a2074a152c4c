"""The pooled z against the normal law, and Pearson's χ², which is its square."""

from dataclasses import replace
from fractions import Fraction
from statistics import NormalDist

import numpy as np

from tablegen.numerics import many_digits
from tablegen.two_rates import precise
from tablegen.two_rates.kernels.statistics import MINUS_Z, log_normal_tails
from tablegen.two_rates.outcomes import Outcome
from tablegen.two_rates.threshold import ThresholdRule


class _Normal(ThresholdRule):
    def threshold(self, alpha: Fraction) -> float:
        # Near 1/2, the distance from it carries the digits that a float α would lose.
        if (gap := float(Fraction(1, 2) - alpha)) < 1e-5:
            z = gap / NormalDist().pdf(0)
            return -z * (1 + z * z / 6)
        return NormalDist().inv_cdf(float(alpha))

    def precise_value(self, outcome: Outcome, both: bool) -> many_digits.Real:
        return precise.normal_tail(super().precise_value(outcome, both))

    def log_values(self, cells: np.ndarray, both: bool) -> np.ndarray:
        values = super().log_values(cells, both)
        log_normal_tails(values)
        return values


Z = _Normal(
    name="z",
    title="the pooled z test",
    summary="The normal approximation.",
    holds_level=False,
    kind=MINUS_Z,
)
CHI2 = replace(
    Z,
    name="chi2",
    title="Pearson's χ² test",
    summary="Pearson's chi-squared, uncorrected.",
    alternatives=("two-sided",),
)
