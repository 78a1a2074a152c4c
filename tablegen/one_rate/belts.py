"""Lower limits, in log-odds, of the methods that weigh two binomial tails.

U is P(X ≥ k) and L_j is P(X ≤ j). For j < k, U + L_j falls and then rises as p grows, so on any
stretch it is greatest at an end and rises through α at most once. Every search rests on that.
"""

from math import floor, log, log1p, sqrt

import numpy as np

from tablegen.numerics.beta import quantile, rates, tail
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
def _both(j: float, k: float, n: float, eta: float) -> float:
    return beyond(k, k, n, eta)[0] + beyond(j, k, n, eta)[0]


@inner
def _crossing(
    j: float, k: float, n: float, sign: float, target: float, low: float, high: float
) -> float:
    """Where U + sign · (the tail beyond j) rises through `target`; `high` if it has not yet."""
    eta = high
    for _ in range(200):
        own, own_slope = beyond(k, k, n, eta)
        other, other_slope = beyond(j, k, n, eta)
        excess = own + sign * other - target
        if excess <= 0 and eta == high:
            break
        low, high = (low, eta) if excess > 0 else (eta, high)
        step = -excess / (own_slope + sign * other_slope)
        tolerance = 4e-15 * (1 + abs(eta))
        if abs(step) < tolerance or high - low < tolerance:
            break
        eta = eta + step if low < eta + step < high else (low + high) / 2
    return eta


@inner
def _bracket(k: float, n: float, alpha: float, z: float) -> tuple[float, float]:
    """Where U is α/2 and where it is α."""
    return quantile(k, n - k + 1, alpha / 2, z), quantile(k, n - k + 1, alpha, z - 0.7 / (z + 0.4))


@kernel
def mid_p(k: np.ndarray, n: np.ndarray, alpha: float, z: float, out: np.ndarray) -> None:
    """P(X ≥ k) + P(X > k) = α."""
    for i in range(len(out)):
        if k[i] > 0:
            low, high = _bracket(k[i], n[i], alpha, z)
            out[i] = _crossing(k[i] + 1, k[i], n[i], 1.0, alpha, low, high)


@inner
def _blaker(k: float, n: float, alpha: float, z: float) -> float:
    """The p-value is U plus the largest L_j that does not exceed U.

    It is at most α up to the Clopper–Pearson limit, and 2U > α once the next L_j has joined.
    """
    low, high = _bracket(k, n, alpha, z)
    j = max(min(float(floor(2 * n * rates(low)[0] - k)), k - 2), -1.0)
    while beyond(j, k, n, low)[0] > alpha / 2:
        j -= 1
    while beyond(j + 1, k, n, low)[0] <= alpha / 2:
        j += 1
    joins = _crossing(j + 1, k, n, -1.0, 0.0, low, high)
    return _crossing(j, k, n, 1.0, alpha, low, joins)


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
def _feldman_cousins(k: float, n: float, alpha: float, z: float) -> float:
    """The p-value is U + L_j from the tie with j to the tie with j + 1.

    It is not monotone, so the search moves up from p = 0 by strides that are proved rejected.
    """
    j, eta = 0.0, _tie(0.0, k, n)
    if beyond(k, k, n, eta)[0] > alpha:
        return _bracket(k, n, alpha, z)[1]
    # The limit is near the tie with k − 2z deviations, and a stride can go halfway there.
    goal = k - 2 * z * sqrt(k * (n - k) / n)
    stride, missed = 1.0, False
    while j < k - 1:
        if not missed:
            stride = max(float(floor((goal - j) / 2)), 1.0 if j < goal else 2 * stride)
        stride = min(stride, k - 1 - j)
        last, ahead = j + stride - 1, _tie(j + stride, k, n)
        starts_rejected = _both(last, k, n, eta) <= alpha
        if starts_rejected and _both(last, k, n, ahead) <= alpha:
            j, eta = j + stride, ahead
        elif stride > 1:
            stride, missed = float(floor(stride / 2)), True
        else:
            return _crossing(j, k, n, 1.0, alpha, eta, ahead) if starts_rejected else eta
    return eta


@kernel
def feldman_cousins(k: np.ndarray, n: np.ndarray, alpha: float, z: float, out: np.ndarray) -> None:
    for i in range(len(out)):
        if k[i] > 0:
            out[i] = _feldman_cousins(k[i], n[i], alpha, z)
