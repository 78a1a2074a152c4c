"""Binomial laws as arrays, and the chance of a staircase under any two rates."""

from math import exp

import numpy as np

from tablegen.numerics.binomial import log_pmf, log_upper_tail
from tablegen.numerics.jit import kernel


def binomial_law(n: int, p: float) -> np.ndarray:
    """P(X = k) for k = 0…n."""
    law = np.empty(n + 1)
    fill_law(float(p), law)
    return law


def upper_tails(k: np.ndarray, n: np.ndarray, p: float) -> np.ndarray:
    """Two rows: log P(X ≥ k), and P(X = k) / P(X ≥ k), for 0 ≤ k ≤ n and 0 < p < 1."""
    result = np.empty((2, len(k)))
    fill_upper_tails(k, n, p, result)
    return result


@kernel
def fill_law(p: float, law: np.ndarray) -> None:
    """Fill `law` with P(X = k) for k = 0…n."""
    n, q = len(law) - 1, 1 - p
    mode = min(int((n + 1) * p), n)
    for k in range(n + 1):
        law[k] = 0.0
    law[mode] = exp(log_pmf(float(mode), float(n), p, q))
    # Stop short of subnormal numbers, which are slow.
    for k in range(mode, n):
        if law[k] > 1e-290:
            law[k + 1] = law[k] * ((n - k) * p / ((k + 1) * q))
    for k in range(mode, 0, -1):
        if law[k] > 1e-290:
            law[k - 1] = law[k] * (k * q / ((n - k + 1) * p))


@kernel
def staircase_chance(b_max: np.ndarray, n_b: int, both: bool, p_a: float, p_b: float) -> float:
    """The chance of a staircase, together with its other half if `both`."""
    law_a, law_b, total = np.empty(len(b_max)), np.empty(n_b + 1), 0.0
    fill_law(p_a, law_a)
    fill_law(p_b, law_b)
    for turned in range(1 + both):
        up_to, b = 0.0, -1
        for a in range(len(b_max)):
            while b < b_max[a]:
                b += 1
                up_to += law_b[n_b - b if turned else b]
            total += law_a[len(b_max) - 1 - a if turned else a] * up_to
    return total


@kernel
def fill_upper_tails(k: np.ndarray, n: np.ndarray, p: float, result: np.ndarray) -> None:
    """`log_upper_tail` for each k and n, as the two rows of `result`."""
    for i in range(len(k)):
        result[0, i], result[1, i] = log_upper_tail(k[i], n[i], p, 1 - p)
