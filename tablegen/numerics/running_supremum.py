"""The proved supremum of f(p) = Σ h[k] Binomial(k; N, p), after each of many additions to h.

[0, 1] is cut into pieces under a standard deviation wide. On each, f is its Taylor polynomial to
within 2e-13 of the greatest h (docs/method.md). An addition changes the polynomials near its own k,
and a piece is searched again only if it may now hold the peak.
"""

from math import exp, inf, log, sqrt

import numpy as np

from tablegen.numerics.binomial import log_pmf, next_in_series
from tablegen.numerics.jit import inner, kernel
from tablegen.numerics.supremum import rate_at

TERMS = 16
PIECES_PER_ROOT = 4.5  # of N
# This many pieces from its own, a binomial term is under 1e-15.
REACH = 18
_TOLERANCE = 1e-12
# The unit of the chances moves up long before a sum could overflow.
_MOST_LOG = 200.0

# For each k: the first piece of its band, and its series and their bounds on that band. For f: its
# series and their bounds on every piece, and the three numbers below.
Curve = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]
_LOG_UNIT, _BEST, _LEADER = range(3)


@inner
def piece_count(n: int) -> int:
    return 1 + int(PIECES_PER_ROOT * sqrt(n))


@inner
def _expand(k: int, n: int, i: int, pieces: int, series: np.ndarray) -> float:
    """Taylor's series of Binomial(k; n, p), with piece i as −1 ≤ t ≤ 1. Return a bound on it."""
    p = (rate_at(i / pieces) + rate_at((i + 1) / pieces)) / 2
    q = (rate_at((pieces - i) / pieces) + rate_at((pieces - i - 1) / pieces)) / 2
    radius = min(p, q) - rate_at(min(i, pieces - i - 1) / pieces)
    up, down = radius / p, radius / q
    before, term, bound = 0.0, exp(log_pmf(float(k), float(n), p, q)), 0.0
    for j in range(TERMS):
        series[j], bound = term, bound + abs(term)
        before, term = term, next_in_series(j, float(k), float(n), up, down, before, term)
    return bound


@inner
def _add(chance: float, terms: np.ndarray, totals: np.ndarray) -> None:
    for i in range(len(totals)):
        totals[i] += chance * terms[i]


@inner
def _at(series: np.ndarray, t: float) -> tuple[float, float, float]:
    """A polynomial's value and its first two derivatives."""
    value = slope = bend = 0.0
    for j in range(TERMS - 1, -1, -1):
        value, slope, bend = value * t + series[j], slope * t + value, bend * t + slope
    return value, slope, 2 * bend


@inner
def _top(value: float, slope: float, bend: float, back: float, on: float) -> float:
    """The top of a parabola, from `back` ≤ 0 to `on` ≥ 0."""
    if bend < 0:
        back = on = min(max(-slope / bend, back), on)
    return value + max(back * (slope + bend * back / 2), on * (slope + bend * on / 2))


@inner
def _peak(series: np.ndarray, best: float) -> tuple[float, float]:
    """Raise `best` to a polynomial's peak on [−1, 1], if that is higher; and bound that peak."""
    third = 0.0
    for j in range(3, TERMS):
        third += j * (j - 1) * (j - 2) * abs(series[j])
    left, width, bound = -1.0, 2.0, 0.0
    while left < 1:
        right, t = left + width, left + width / 2
        value, slope, bend = (series[0], series[1], 2 * series[2]) if t == 0 else _at(series, t)
        most_bend = bend + third * width / 2
        top = _top(value, slope, most_bend, left - t, right - t)
        if top > best and abs(slope) > (abs(bend) + third * width / 4) * width / 2:
            value = top = _at(series, right if slope > 0 else left)[0]  # It is monotone here.
        for _ in range(4 if most_bend < 0 else 0):  # It is concave here: Newton's method.
            if top <= max(best, value) * (1 + _TOLERANCE):
                break
            t = min(max(t - slope / bend, left), right)
            value, slope, bend = _at(series, t)
            top = _top(value, slope, most_bend, left - t, right - t)
        best = max(best, value)
        if top > best * (1 + _TOLERANCE):
            width /= 2
        else:
            left, width, bound = right, min(2 * width, 1 - right), max(bound, top)
    return best, bound


@kernel
def empty_curve(n: int, symmetric: bool) -> Curve:
    """f = 0. A symmetric f is kept only up to p = ½."""
    pieces = piece_count(n)
    used = (pieces + 1) // 2 if symmetric else pieces
    band = min(2 * REACH + 1, used)
    starts = np.empty(n + 1, np.int64)
    terms, term_bounds = np.empty((n + 1, band * TERMS)), np.empty((n + 1, band))
    own = 0
    for k in range(n + 1):
        while own < pieces - 1 and rate_at((own + 1) / pieces) < k / n:
            own += 1
        starts[k] = min(max(own - REACH, 0), used - band)
        for i in range(band):
            term_bounds[k, i] = _expand(k, n, starts[k] + i, pieces, terms[k, i * TERMS :])
    state = np.zeros(3)
    state[_LOG_UNIT] = -inf
    return starts, terms, term_bounds, np.zeros(used * TERMS), np.zeros(used), state


@inner
def _in_unit(curve: Curve, log_chance: float) -> tuple[float, float]:
    """A chance in the curve's unit, and a value that f reaches once it is added."""
    starts, _, _, series, bounds, state = curve
    if log_chance > state[_LOG_UNIT] + _MOST_LOG:
        shrink, state[_LOG_UNIT] = exp(state[_LOG_UNIT] - log_chance), log_chance
        for i in range(len(series)):
            series[i] *= shrink
        for i in range(len(bounds)):
            bounds[i] *= shrink
        state[_BEST] *= shrink
    chance = exp(log_chance - state[_LOG_UNIT])
    return chance, max(state[_BEST], chance / len(starts))


@inner
def add_chance(curve: Curve, symmetric: bool, total: int, log_chance: float) -> float:
    """Add to h[total] and, if `symmetric`, to h[N − total]. Return log of the supremum."""
    starts, terms, term_bounds, series, bounds, state = curve
    chance, best = _in_unit(curve, log_chance)
    first, last, band = len(bounds), 0, term_bounds.shape[1]
    for turn in range(1 + symmetric):
        k = len(starts) - 1 - total if turn else total
        start = starts[k]
        _add(chance, terms[k], series[start * TERMS : (start + band) * TERMS])
        _add(chance, term_bounds[k], bounds[start : start + band])
        first, last = min(first, start), max(last, start + band)
    # The last peak goes first, since it is the likeliest to rule the others out.
    for turn in range(first - 1, last):
        i = int(state[_LEADER]) if turn < first else turn
        if bounds[i] > best * (1 + _TOLERANCE):
            peak, bounds[i] = _peak(series[i * TERMS :], best)
            if peak > best:
                best, state[_LEADER] = peak, i
    state[_BEST] = best
    return state[_LOG_UNIT] + log(best)


@inner
def try_chance(curve: Curve, k: int, log_chance: float, room: np.ndarray) -> float:
    """log of what the supremum would be with more at h[k]. `room` holds one series."""
    starts, terms, term_bounds, series, bounds, state = curve
    chance, best = _in_unit(curve, log_chance)
    for i in range(term_bounds.shape[1]):
        piece = starts[k] + i
        if bounds[piece] + chance * term_bounds[k, i] > best * (1 + _TOLERANCE):
            for j in range(TERMS):
                room[j] = series[piece * TERMS + j] + chance * terms[k, i * TERMS + j]
            best = _peak(room, best)[0]
    return state[_LOG_UNIT] + log(best)


@kernel
def running_suprema(n: int, symmetric: bool, totals: np.ndarray, logs: np.ndarray) -> None:
    """`add_chance` for each total in turn, which replaces its log. From 1 on, all are 1."""
    curve = empty_curve(n, symmetric)
    for step in range(len(totals)):
        whole = step > 0 and logs[step - 1] > -_TOLERANCE
        logs[step] = (
            0.0 if whole else min(add_chance(curve, symmetric, totals[step], logs[step]), 0.0)
        )
