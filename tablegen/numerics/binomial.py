"""Binomial terms and tails as logarithms. `q` is always 1 − p, passed in so that it stays exact."""

from math import exp, lgamma, log, log1p, pi

import numpy as np

from tablegen.numerics.jit import inner

# Up to here, sums of log factorials are good to 1e-11, and far quicker than Loader's form.
TABULATED = 2048
_LOG_FACTORIAL = np.array([lgamma(n + 1) for n in range(TABULATED + 1)])

# A tail's terms fall faster than geometrically; past this share, the rest is below 1e-12.
NEGLIGIBLE = 1e-15


@inner
def log_choose(n: int, k: int) -> float:
    """log C(n, k), for n up to `TABULATED`."""
    return float(_LOG_FACTORIAL[n] - _LOG_FACTORIAL[k] - _LOG_FACTORIAL[n - k])


@inner
def stirling_error(n: float) -> float:
    """log n! less Stirling's formula for it, for n > 0."""
    if n < 16:
        return lgamma(n + 1.0) - (n + 0.5) * log(n) + n - 0.5 * log(2 * pi)
    x = 1.0 / (n * n)
    return (1 / 12 - x * (1 / 360 - x * (1 / 1260 - x * (1 / 1680 - x / 1188)))) / n


@inner
def _deviance(x: float, mean: float) -> float:
    """x log(x / mean) + mean − x, without the cancellation near the mean."""
    v = (x - mean) / (x + mean)
    if not abs(v) < 0.1:
        return x * log(x / mean) + mean - x
    w = v * v
    late = 1 / 11 + w * (1 / 13 + w * (1 / 15 + w / 17))
    series = 1 / 3 + w * (1 / 5 + w * (1 / 7 + w * (1 / 9 + w * late)))
    return v * (x - mean + 2 * x * w * series)


@inner
def log_pmf(k: float, n: float, p: float, q: float) -> float:
    """log P(X = k) in Loader's saddle-point form, whose error does not grow with n."""
    if k == 0:
        return n * (log1p(-p) if p < 0.5 else log(q))
    if k == n:
        return n * (log1p(-q) if q < 0.5 else log(p))
    x, y = float(k), float(n - k)
    stirling = stirling_error(float(n)) - stirling_error(x) - stirling_error(y)
    return stirling - _deviance(x, n * p) - _deviance(y, n * q) - 0.5 * log(2 * pi * x * y / n)


@inner
def quick_log_pmf(k: int, n: int, p: float, q: float) -> float:
    """`log_pmf` for integers and 0 < p < 1, from the table where that serves."""
    if n > TABULATED or k == 0 or k == n:
        return log_pmf(float(k), float(n), p, q)
    return log_choose(n, k) + k * log(p) + (n - k) * log(q)


@inner
def _beyond(k: float, n: float, odds: float) -> float:
    """P(X > k) / P(X = k), where the terms fall. Two terms share each division."""
    above, below = n - k, k + 1.0
    term, total = 1.0, 0.0
    while above > 0 and term > NEGLIGIBLE * total:
        common = above * odds / (below * (below + 1))
        second = (above - 1) * odds
        total += term * (common * (below + 1 + second))
        term *= common * second
        above -= 2
        below += 2
    return total


@inner
def tail_from_term(k: float, n: float, odds: float, log_term: float) -> tuple[float, float]:
    """`log_upper_tail`, given log P(X = k) and the odds p / q."""
    if k >= (n - k + 1) * odds:
        total = 1 + _beyond(k, n, odds)
        return log_term + log(total), 1 / total
    term = exp(log_term)
    lower_tail = term * _beyond(n - k, n, 1 / odds)
    return log1p(-lower_tail), term / (1 - lower_tail)


@inner
def next_in_series(
    j: int, k: float, n: float, up: float, down: float, before: float, term: float
) -> float:
    """The coefficient of t^(j + 1) in (1 + up t)^k (1 − down t)^(n − k), from the last two.

    That is how P(X = k) changes as p moves by t h, with `up` = h / p and `down` = h / q.
    """
    lean, bend = k * up - (n - k) * down - j * (up - down), (j - 1 - n) * (up * down)
    return (lean * term + bend * before) * (1 / (j + 1))


@inner
def log_upper_tail(k: float, n: float, p: float, q: float) -> tuple[float, float]:
    """log P(X ≥ k), and P(X = k) / P(X ≥ k), for whole k and n and 0 < p < 1."""
    return tail_from_term(float(k), float(n), p / q, log_pmf(float(k), float(n), p, q))
