"""Lower limits, in log-odds, of the methods that weigh two binomial tails.

U is P(X ≥ k) and L_j is P(X ≤ j). For j < k, U + L_j falls and then rises as p grows, so on any
stretch it is greatest at an end and rises through α at most once. Every search rests on that.
"""

from math import erfc, exp, floor, log, log1p, sqrt

import numpy as np

from tablegen.numerics.beta import quantile, rates, tail
from tablegen.numerics.binomial import log_pmf
from tablegen.numerics.jit import inner, kernel


@inner
def beyond(j: float, k: float, n: float, eta: float) -> tuple[float, float]:
    """P(X ≤ j) if j < k, or else P(X ≥ j); and its derivative in `eta`."""
    if j < 0 or j > n:
        return 0.0, 0.0
    a, b, side = (n - j, j + 1, -1.0) if j < k else (j, n - j + 1, 1.0)
    mass, slope = tail(a, b, side * eta)
    return mass, side * slope


@inner
def _term(j: float, n: float, eta: float) -> float:
    p, q = rates(eta)
    return exp(log_pmf(j, n, p, q))


@inner
def _bent(j: float, k: float, n: float, eta: float) -> tuple[float, float, float]:
    """`beyond`, and its second derivative."""
    mass, slope = beyond(j, k, n, eta)
    p, q = rates(eta)
    successes = j + 1 if j < k else j
    return mass, slope, slope * (successes * q - (n + 1 - successes) * p)


@inner
def _crossing(j: float, k: float, n: float, alpha: float, eta: float, low: float) -> float:
    """Where U + the tail beyond j rises through α or, if α is 0, where U rises through that tail.

    It is Halley's method on the log of their ratio, from `eta`, within a bracket above `low`.
    """
    high = log((k + 1) / (n - k + 0.5))  # U is over ½ here
    for _ in range(200):
        top, top_slope, top_bend = _bent(k, k, n, eta)
        bottom, slope, bend = _bent(j, k, n, eta)
        steepest = top_slope + abs(slope)
        if alpha > 0:
            top, top_slope, top_bend = top + bottom, top_slope + slope, top_bend + bend
            bottom, slope, bend = alpha, 0.0, 0.0
        low, high = (low, eta) if top > bottom else (eta, high)
        rise, fall = top_slope / top, slope / bottom
        step = log(bottom / top) / (rise - fall)
        curve = (top_bend / top - rise * rise - bend / bottom + fall * fall) / (rise - fall)
        step /= 1 + step * curve / 2 if abs(step * curve) < 0.5 else 1.0
        if abs(step) * (1 + abs(curve) + steepest / top) < 2e-5:
            return eta + step
        if high - low < 4e-15 * (1 + abs(eta)):
            break
        eta = eta + step if low < eta + step < high else (low + high) / 2
    return eta


@kernel
def mid_p(k: np.ndarray, n: np.ndarray, alpha: float, z: float, out: np.ndarray) -> None:
    """P(X ≥ k) + P(X > k) = α, which is close to Jeffreys' limit."""
    for i in range(len(out)):
        if k[i] > 0:
            start = quantile(k[i] + 0.5, n[i] - k[i] + 0.5, alpha / 2, z)
            out[i] = _crossing(k[i] + 1, k[i], n[i], alpha, start, log(alpha / (2 * n[i])))


@inner
def _blaker(k: float, n: float, alpha: float, z: float) -> float:
    """The p-value is U plus the largest L_j that does not exceed U.

    It is at most α up to the Clopper–Pearson limit, and 2U > α once the next L_j has joined.
    """
    low = quantile(k, n - k + 1, alpha / 2, z)
    p, q = rates(low)
    # The guess mirrors k about the mean, and allows for the skew.
    j = max(min(float(floor(2 * n * p - k + (z * z - 1) * (q - p) / 3)), k - 2), -1.0)
    while beyond(j, k, n, low)[0] > alpha / 2:
        j -= 1
    joining, slope = beyond(j + 1, k, n, low)
    while joining <= alpha / 2:
        j += 1
        joining, slope = beyond(j + 1, k, n, low)
    # A first step of Newton's method needs no further tail.
    rise = k * q * _term(k, n, low) / (alpha / 2)
    start = low + log(2 * joining / alpha) / (rise - slope / joining)
    joins = _crossing(j + 1, k, n, 0.0, start, low)
    # U + L_j must not have crossed α before. log U is concave, which nearly always shows that.
    most = alpha + _term(j + 1, n, joins)
    if alpha * exp(rise * (joins - low)) <= most or 2 * beyond(k, k, n, joins)[0] <= most:
        return joins
    return _crossing(j, k, n, alpha, joins, low)


@kernel
def blaker(k: np.ndarray, n: np.ndarray, alpha: float, z: float, out: np.ndarray) -> None:
    for i in range(len(out)):
        if k[i] > 0:
            out[i] = _blaker(k[i], n[i], alpha, z)


@inner
def _tie(j: float, k: float, n: float) -> float:
    """The log-odds at which j < k and k have the same likelihood ratio. It grows with j."""
    apart = k - j
    successes = j * log1p(apart / j) if j > 0 else 0.0
    failures = (n - k) * log1p(apart / (n - k)) if k < n else 0.0
    return log(k / (n - j)) + (successes - failures) / apart


@inner
def _peak(j: float, n: float) -> float:
    """P(X = j) at the rate j/n. It is convex in j."""
    return exp(log_pmf(j, n, j / n, (n - j) / n)) if 0 < j < n else 1.0


@inner
def _skip(first: float, k: float, n: float, alpha: float, z: float, spare: float) -> float:
    """A j such that all rates from the tie with `first` to that with j are rejected, or `first`.

    With r²/2 the log of k's likelihood ratio, each tail without its own term is at most Φ(−r)
    (Zubkov and Serov, 2013), and that term is its peak times the ratio. Both grow with the rate.
    """
    wilson = k * (k / (k + z * z / 2 + z * sqrt(k * (n - k) / n + z * z / 4)))
    j, own_peak = float(floor(2 * wilson - k - spare)), _peak(k, n)
    while j > first:
        ratio = min(_term(k, n, _tie(j, k, n)) / own_peak, 1.0)
        peaks = own_peak + max(_peak(first, n), _peak(j, n))
        if erfc(sqrt(-log(ratio + 1e-300))) + ratio * peaks <= alpha:
            return j
        j, spare = j - spare, 2 * spare
    return first


@inner
def _feldman_cousins(k: float, n: float, alpha: float, z: float) -> float:
    """The p-value is U + L_j from the tie with j to the tie with j + 1.

    It is not monotone, so a bound rejects all but the last few ties, and those are tried in turn.
    """
    # Far out, even a peak of 1 will do.
    j = _skip(-1.0, k, n, alpha, sqrt(2 * log(2 / alpha)), 2.0)
    j = _skip(j, k, n, alpha, z, 2.0)
    low = log(alpha / (2 * n)) if j < 0 else _tie(j, k, n)
    while True:
        eta = _tie(j + 1, k, n)
        pvalue = beyond(k, k, n, eta)[0] + beyond(j + 1, k, n, eta)[0]
        if pvalue > alpha:
            jumps = pvalue - _term(j + 1, n, eta) <= alpha
            return eta if jumps else _crossing(j, k, n, alpha, eta, low)
        j, low = j + 1, eta


@kernel
def feldman_cousins(k: np.ndarray, n: np.ndarray, alpha: float, z: float, out: np.ndarray) -> None:
    for i in range(len(out)):
        if k[i] > 0:
            out[i] = _feldman_cousins(k[i], n[i], alpha, z)
