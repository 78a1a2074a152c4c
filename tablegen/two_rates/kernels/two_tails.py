"""The region of two-sided Fisher, which is no staircase, one total of successes at a time."""

from math import exp

import numpy as np

from tablegen.numerics.hypergeometric import log_point
from tablegen.numerics.jit import inner, kernel

# Far above the rounding error of a chance or of a sum of them, and of those left out.
_CLOSE = 1e-9
_NEGLIGIBLE = 1e-15


@inner
def _fill_law(k: int, n_a: int, n_b: int, log_alpha: float, law: np.ndarray) -> tuple[int, int]:
    """The chance of each a given the total k, in units of α. Return the ends of what counts."""
    low = high = (k + 1) * (n_a + 1) // (n_a + n_b + 2)
    law[high] = term = exp(log_point(high, n_a, k - high, n_b) - log_alpha)
    while high < min(k, n_a) and term > _NEGLIGIBLE:
        term *= ((n_a - high) * (k - high)) / ((high + 1) * (n_b - k + high + 1))
        high += 1
        law[np.uint64(high)] = term
    term = law[low]
    while low > max(0, k - n_b) and term > _NEGLIGIBLE:
        term *= (low * (n_b - k + low)) / ((n_a - low + 1) * (k - low + 1))
        low -= 1
        law[np.uint64(low)] = term
    return low, high


@inner
def _accepted(law: np.ndarray, low: int, high: int, symmetric: bool) -> tuple[int, int, bool]:
    """Reject the least likely outcome until α is spent. Return the ends left, and any doubt."""
    # The outcomes under `slight` cannot spend α between them, so their order does not matter.
    spent, slight = 0.0, 0.9 / (high - low + 1)
    while law[np.uint64(low)] < slight:
        spent, low = spent + law[np.uint64(low)], low + 1
    while law[np.uint64(high)] < slight:
        spent, high = spent + law[np.uint64(high)], high - 1
    while True:
        left, right = law[np.uint64(low)], law[np.uint64(high)]
        take_left, take_right = left <= right * (1 + _CLOSE), right <= left * (1 + _CLOSE)
        more = (left if take_left else 0.0) + (right if take_right else 0.0)
        if spent + more > 1 - _CLOSE:
            # Only by symmetry are two that look alike known to tie.
            return low, high, spent + (more if symmetric else min(left, right)) < 1 + _CLOSE
        spent, low, high = spent + more, low + take_left, high - take_right


@kernel
def first_rejected(
    n_a: int, sizes_b: np.ndarray, log_alpha: float, first: np.ndarray, doubts: np.ndarray
) -> None:
    """For each n_b and total, the least a that is ahead and surely rejected, or one too many."""
    law = np.empty(n_a + 1)
    for i in range(len(sizes_b)):
        n_b = sizes_b[i]
        n = n_a + n_b
        for k in range(n // 2 + 1):
            low, high = _fill_law(k, n_a, n_b, log_alpha, law)
            low, high, doubt = _accepted(law, low, high, n_a == n_b or 2 * k == n)
            # The lower tail of this total, turned about, is the upper tail of the total n − k.
            first[i, k] = max(high, k * n_a // n) + 1
            first[i, n - k] = max(n_a - low, (n - k) * n_a // n) + 1
            doubts[i, k] = doubts[i, n - k] = doubt
