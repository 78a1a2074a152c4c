"""A's total successes over strata, given each stratum's total, when the odds ratio is common.

A stratum is a row (a, n_a, b, n_b), and its law is Fisher's noncentral hypergeometric. A tail is
found by tilting the law until its mean is at the total seen, and inverting its characteristic
function there, so that a tail of any smallness keeps its digits. Each of these laws is that of a
sum of independent coins, which bounds what is left out by the variance alone.
"""

from fractions import Fraction
from math import asin, ceil, comb, cos, exp, expm1, inf, log, nan, pi, sin, sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from tablegen.basics.arrays import Floats, Integers
from tablegen.numerics.hypergeometric import log_point
from tablegen.numerics.jit import inner, kernel

# What is left out of a law, or of its characteristic function, is below exp(-_DEPTH).
_DEPTH = 30.0
_SLIGHT = exp(-_DEPTH)


def odds_ratio(
    a: ArrayLike, n_a: ArrayLike, b: ArrayLike, n_b: ArrayLike, tail: float
) -> tuple[float, float, float]:
    """The conditional estimate, and the limits that each leave a chance of `tail` < ½ beyond them.

    The counts are numbers, or have an entry for each stratum. Where every stratum's outcome
    follows from its total, the answer is (nan, 0, inf).
    """
    strata = np.column_stack([a, n_a, b, n_b]).astype(np.int64)
    swapped = np.ascontiguousarray(strata[:, [2, 3, 0, 1]])
    z = -NormalDist().inv_cdf(tail)
    estimate, lower = _estimate_and_lower(strata, log(tail), z)
    return exp(estimate), exp(lower), exp(-_estimate_and_lower(swapped, log(tail), z)[1])


@kernel
def log_upper_tails(strata: Integers, starts: Integers) -> Floats:
    """log P(total ≥ that seen) at equal rates, for each group of rows between two `starts`."""
    found = np.empty(len(starts) - 1)
    weights, waves = _room(strata)
    for i in range(len(found)):
        group = strata[starts[i] : starts[i + 1]]
        found[i] = _log_upper_tail(group, 0.0, weights, waves)
    return found


def exact_upper_tail(strata: Integers) -> Fraction:
    """P(total ≥ that seen) at equal rates, in integers. The time is quadratic in the runs."""
    ways, seen = np.ones(1, object), 0
    for a, n_a, b, n_b in strata.tolist():
        least, most = max(a + b - n_b, 0), min(a + b, n_a)
        own = [comb(n_a, x) * comb(n_b, a + b - x) for x in range(least, most + 1)]
        ways, seen = np.convolve(ways, np.array(own, object)), seen + a - least
    return Fraction(ways[seen:].sum(), ways.sum())


@kernel
def _estimate_and_lower(strata: Integers, log_tail: float, z: float) -> tuple[float, float]:
    """Both as logarithms."""
    weights, waves = _room(strata)
    below, above = _reach(strata)
    if below == 0:
        return (-inf if above else nan), -inf
    centre, _, variance = _centred(strata, 1e-12, weights)
    # The log tail rises and is concave in the log odds, so the secant method converges.
    last, theta = centre, centre - z / sqrt(variance)
    last_excess = _log_upper_tail(strata, last, weights, waves) - log_tail
    for _ in range(100):
        excess = _log_upper_tail(strata, theta, weights, waves) - log_tail
        if abs(excess) < 1e-11 or excess == last_excess:
            break
        step = excess * (theta - last) / (last_excess - excess)
        last, last_excess = theta, excess
        theta += step
    return (centre if above else inf), theta


@kernel
def _room(strata: Integers) -> tuple[Floats, Floats]:
    """Space for the terms of any one stratum, and for the frequencies of a sum: at most 43."""
    most = 0
    for i in range(len(strata)):
        most = max(most, min(strata[i, 1], strata[i, 3]))
    reach = int(5 * sqrt(most)) + 40
    return np.empty(2 * reach + 1), np.empty((2, reach + 2, 48))


@inner
def _reach(strata: Integers) -> tuple[int, int]:
    """How far the total could have been below the one seen, and how far above."""
    below = above = 0
    for i in range(len(strata)):
        a, n_a, b, n_b = strata[i, 0], strata[i, 1], strata[i, 2], strata[i, 3]
        below += min(a, n_b - b)
        above += min(n_a - a, b)
    return below, above


@inner
def _mode(a: float, not_a: float, b: float, not_b: float, odds: float) -> int:
    """The likeliest count less the one seen: the least x whose next term is no greater.

    That is odds (not_a − x)(b − x) ≤ (a + x + 1)(not_b + x + 1), solved without cancellation.
    """
    rise, fall = odds * not_a * b, (a + 1) * (not_b + 1)
    left, right = odds * (not_a + b), a + not_b + 2
    squares = (odds * (not_a - b)) ** 2 + (a - not_b) ** 2
    discriminant = squares + 2 * left * right + 4 * (rise + odds * fall)
    root = 2 * (rise - fall) / (left + right + sqrt(discriminant))
    return ceil(min(max(root, -min(a, not_b)), min(not_a, b)))


@inner
def _terms(
    strata: Integers, i: int, odds: float, weights: Floats
) -> tuple[int, int, int, float, float, float]:
    """Put one stratum's terms in `weights`, with 1 for its mode at the middle.

    Gives the mode less the count seen, the first and last places that were filled, and the sums
    of the terms times the powers 0, 1 and 2 of their distance from the mode.
    """
    a, b = float(strata[i, 0]), float(strata[i, 2])
    not_a, not_b = float(strata[i, 1]) - a, float(strata[i, 3]) - b
    mode = _mode(a, not_a, b, not_b, odds)
    a, not_a, b, not_b = a + mode, not_a - mode, b - mode, not_b + mode
    first = last = len(weights) // 2
    weights[first] = term = total = 1.0
    step = moment = square = 0.0
    for _ in range(int(min(not_a, b))):
        step, last = step + 1, last + 1
        term *= odds * (not_a + 1 - step) * (b + 1 - step) / ((a + step) * (not_b + step))
        weights[last] = term
        total, moment, square = total + term, moment + term * step, square + term * step * step
        if term <= _SLIGHT:
            break
    term, step = 1.0, 0.0
    for _ in range(int(min(a, not_b))):
        step, first = step + 1, first - 1
        term *= (a + 1 - step) * (not_b + 1 - step) / (odds * (not_a + step) * (b + step))
        weights[first] = term
        total, moment, square = total + term, moment - term * step, square + term * step * step
        if term <= _SLIGHT:
            break
    return mode, first, last, total, moment, square


@inner
def _moments(strata: Integers, theta: float, weights: Floats) -> tuple[float, float]:
    """The mean of the total less the one seen, and its variance, at the log odds `theta`."""
    odds, mean, variance = exp(theta), 0.0, 0.0
    for i in range(len(strata)):
        mode, _, _, total, moment, square = _terms(strata, i, odds, weights)
        mean += mode + moment / total
        variance += square / total - (moment / total) ** 2
    return mean, variance


@inner
def _centred(strata: Integers, slack: float, weights: Floats) -> tuple[float, float, float]:
    """The log odds that put the mean within `slack` deviations of the total seen, and `_moments`.

    The total seen is not the least possible. If it is the greatest, the aim is half a count less.
    """
    aim = 0.0 if _reach(strata)[1] else -0.5
    ahead = behind = 0.01
    for i in range(len(strata)):
        a, n_a, b, n_b = strata[i, 0], strata[i, 1], strata[i, 2], strata[i, 3]
        ahead += a / max(n_a + n_b, 1) * (n_b - b)
        behind += b / max(n_a + n_b, 1) * (n_a - a)
    # Newton's method from Mantel and Haenszel's estimate, kept inside a bracket.
    theta, low, high = log(ahead / behind), -100.0, 100.0
    while True:
        mean, variance = _moments(strata, theta, weights)
        if abs(mean - aim) <= slack * sqrt(variance) or high - low < 1e-13:
            return theta, mean, variance
        low, high = (theta, high) if mean < aim else (low, theta)
        theta += min(max((aim - mean) / variance, -4.0), 4.0)
        if not low < theta < high:
            theta = (low + high) / 2


@inner
def _log_mass(strata: Integers, i: int, mode: int, theta: float, total: float) -> float:
    """log of the mean of exp(theta × (count − count seen)) at equal rates, from its terms' sum."""
    a, n_a, b, n_b = strata[i, 0], strata[i, 1], strata[i, 2], strata[i, 3]
    if a + b == 0 or a + b == n_a + n_b or n_a == 0 or n_b == 0:
        return 0.0
    return log_point(a + mode, n_a, b - mode, n_b) + theta * mode + log(total)


@inner
def _log_upper_tail(strata: Integers, theta: float, weights: Floats, waves: Floats) -> float:
    """log P(total ≥ that seen) at the log odds `theta`."""
    below, above = _reach(strata)
    if below == 0:
        return 0.0
    tilt, mean, variance = _centred(strata, 2.0, weights)
    if tilt < theta:
        tilt = theta
        mean, variance = _moments(strata, theta, weights)
    # Bernstein's inequality gives the totals that matter, and the bound
    # exp(−2 variance sin²(ω/2)) on the characteristic function gives the frequencies.
    width = _DEPTH / 3 + sqrt(_DEPTH**2 / 9 + 2 * _DEPTH * variance)
    least, most = max(int(mean - width) - 1, -below), min(int(mean + width) + 1, above)
    if least >= 0:
        return 0.0
    period = (most - least + 1) | 1
    count = period // 2
    if 2 * variance > _DEPTH:
        count = min(count, int(period / pi * asin(sqrt(_DEPTH / (2 * variance)))))
    log_scale, shift = _characteristic(strata, tilt, period, count, weights, waves)
    if theta != 0:
        for i in range(len(strata)):
            mode, _, _, total, _, _ = _terms(strata, i, exp(theta), weights)
            log_scale -= _log_mass(strata, i, mode, theta, total)

    # Each frequency's share of the totals from that seen upwards is a geometric series.
    decay, terms = max(tilt - theta, 1e-200), most + 1
    tail = expm1(-decay * terms) / expm1(-decay)
    angle = 2 * pi / period
    for j in range(count):
        turn = angle * ((j + 1) * shift % period)
        value = complex(waves[0, 0, j], waves[1, 0, j]) * complex(cos(turn), sin(turn))
        series = _one_less(decay * terms, angle * ((j + 1) * terms % period))
        tail += 2 * (value * series / _one_less(decay, angle * (j + 1))).real
    return min(log_scale + log(tail / period), 0.0)


@inner
def _one_less(decay: float, angle: float) -> complex:
    """1 − exp(−decay − i angle), without cancellation."""
    size = exp(-decay)
    return complex(2 * size * sin(angle / 2) ** 2 - expm1(-decay), size * sin(angle))


@inner
def _characteristic(
    strata: Integers,
    tilt: float,
    period: int,
    count: int,
    weights: Floats,
    waves: Floats,
) -> tuple[float, int]:
    """Put the tilted characteristic function at 2π(j + 1)/period, j < count, in `waves[:, 0]`.

    Gives the sum of `_log_mass`, and the total, less that seen, from which the function counts.
    """
    real, imaginary, x, y = waves[0, 0], waves[1, 0], waves[0, 1], waves[1, 1]
    cosines, sines = waves[0, 2:], waves[1, 2:]  # row k − 1 is of k times each frequency
    lanes = (count + 7) // 8 * 8  # Whole vectors are quicker than a loop with a remainder.
    for j in range(lanes):
        real[j], imaginary[j] = 1.0, 0.0
        cosines[0, j], sines[0, j] = cos(2 * pi * (j + 1) / period), sin(2 * pi * (j + 1) / period)
    odds, middle, known, log_scale, shift = exp(tilt), len(weights) // 2, 1, 0.0, 0
    for i in range(len(strata)):
        mode, first, last, total, _, _ = _terms(strata, i, odds, weights)
        reach = (max(middle - first, last - middle) + 3) // 4 * 4
        for place in range(middle - reach, first):
            weights[place] = 0.0
        for place in range(last + 1, middle + reach + 1):
            weights[place] = 0.0
        for k in range(known, reach):
            for j in range(lanes):
                cosines[k, j] = cosines[k - 1, j] * cosines[0, j] - sines[k - 1, j] * sines[0, j]
                sines[k, j] = sines[k - 1, j] * cosines[0, j] + cosines[k - 1, j] * sines[0, j]
        known = max(known, reach)
        for j in range(lanes):
            x[j], y[j] = 1.0, 0.0
        # Terms as far above the mode as below it share their cosine and sine. Four go at a time.
        for k in range(0, reach, 4):
            up, down = middle + k + 1, middle - k - 1
            a, b, c, d = weights[up], weights[up + 1], weights[up + 2], weights[up + 3]
            e, f, g, h = weights[down], weights[down - 1], weights[down - 2], weights[down - 3]
            for j in range(lanes):
                near = (a + e) * cosines[k, j] + (b + f) * cosines[k + 1, j]
                x[j] += near + (c + g) * cosines[k + 2, j] + (d + h) * cosines[k + 3, j]
            for j in range(lanes):
                near = (a - e) * sines[k, j] + (b - f) * sines[k + 1, j]
                y[j] += near + (c - g) * sines[k + 2, j] + (d - h) * sines[k + 3, j]
        share = 1 / total
        for j in range(lanes):
            u, v = real[j] * share, imaginary[j] * share
            real[j], imaginary[j] = u * x[j] - v * y[j], u * y[j] + v * x[j]
        log_scale += _log_mass(strata, i, mode, tilt, total)
        shift += mode
    return log_scale, shift
