"""The beta law's tail and quantile, for any positive shapes, in the log-odds."""

from math import exp, log, log1p, sqrt

import numpy as np

from tablegen.numerics.binomial import log_pmf
from tablegen.numerics.jit import inner, kernel

# Beyond these log-odds a rate would underflow, and the log density is a straight line.
_FARTHEST = 600.0


@inner
def rates(eta: float) -> tuple[float, float]:
    """p and 1 − p, each to full relative accuracy."""
    odds = exp(-min(abs(eta), _FARTHEST))
    larger = 1 / (1 + odds)
    return (larger, odds * larger) if eta > 0 else (odds * larger, larger)


@inner
def log_weight(a: float, b: float, p: float, q: float) -> float:
    """The log of p^a q^b / B(a, b), less that of ab / (a + b)."""
    # The smaller shape goes first: it would not survive being taken from the total.
    return log_pmf(a, a + b, p, q) if a <= b else log_pmf(b, a + b, q, p)


@inner
def _fraction(a: float, b: float, p: float, q: float) -> float:
    """p^a q^b / (B(a, b) I_p(a, b)), by the continued fraction of DiDonato and Morris.

    A fixed number of deviations from the mean, its length is bounded however large a and b are.
    """
    excess = a * q - b * p + 1
    inverse = 1 / (a + 1)
    top, last_top, bottom, last_bottom = a * excess * inverse, 1.0, 1.0, 0.0
    gap, m = 1.0, 0.0  # gap = |top · last_bottom − last_top · bottom|
    while gap > 2e-16 * abs(top * last_bottom):
        m += 1
        shared = m * (b - m) * p * inverse
        numerator = (a + (m - 1)) * (a + b + (m - 1)) * p * inverse * shared
        inverse = 1 / (a + 2 * m + 1)
        denominator = m + shared + (a + m) * (excess + m * (1 + q)) * inverse
        top, last_top = denominator * top + numerator * last_top, top
        bottom, last_bottom = denominator * bottom + numerator * last_bottom, bottom
        gap *= abs(numerator)
        if top > 1e100:
            top, last_top, gap = top * 1e-100, last_top * 1e-100, gap * 1e-200
            bottom, last_bottom = bottom * 1e-100, last_bottom * 1e-100
    return top / bottom


@inner
def log_tail(a: float, b: float, eta: float) -> tuple[float, float]:
    """The log of the mass of Beta(a, b) below `eta`, and its derivative in `eta`."""
    p, q = rates(eta)
    weight = log_weight(a, b, p, q) - max(abs(eta) - _FARTHEST, 0.0) * (a if eta < 0 else b)
    scale = a * b / (a + b)
    below = p * (b + 1) < q * (a + 1)
    fraction = _fraction(a, b, p, q) if below else _fraction(b, a, q, p)
    if below:
        return weight + log(scale / fraction), fraction
    density = exp(weight) * scale
    return log1p(-density / fraction), density / (1 - density / fraction)


@inner
def tail(a: float, b: float, eta: float) -> tuple[float, float]:
    """The mass of Beta(a, b) below `eta`, and its derivative in `eta`."""
    log_mass, slope = log_tail(a, b, eta)
    mass = exp(log_mass)
    return mass, mass * slope


@inner
def quantile(a: float, b: float, mass: float, z: float) -> float:
    """The log-odds with `mass` ≤ ½ of Beta(a, b) below; `z` ≥ 0 is the normal law's answer."""
    # The first guess is Abramowitz and Stegun's 26.5.22.
    u, v = 1 / max(2 * a - 1, 1.0), 1 / max(2 * b - 1, 1.0)
    h, bend = 2 / (u + v), (z * z - 3) / 6
    eta = log(max(a, 1.0) / max(b, 1.0))
    eta -= 2 * (z * sqrt(h + bend) / h + (u - v) * (bend + 5 / 6 - 2 / (3 * h)))
    target = log(mass)
    # The log tail is concave, so Newton's method converges from anywhere; Halley's ends it.
    for _ in range(500):
        value, slope = log_tail(a, b, eta)
        p, q = rates(eta)
        step = (target - value) / slope
        curve = a * q - b * p - slope
        eta += step / (1 + step * curve / 2) if abs(step * curve) < 0.5 else step
        if step * step * (curve * curve + slope * slope + (a + b) * p * q) < 1e-9:
            break
    return eta


@kernel
def quantiles(a: np.ndarray, b: np.ndarray, mass: float, z: float, out: np.ndarray) -> None:
    """`quantile` of each pair of shapes. Beta(0, b) lies wholly at p = 0."""
    for i in range(len(out)):
        out[i] = quantile(a[i], b[i], mass, z) if a[i] > 0 else -np.inf
