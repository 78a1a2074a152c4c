"""The exact chance that an interval holds the true rate.

Both limits grow with k, so the counts whose intervals hold p are one run. Between two limits the
run is fixed and its chance rises and then falls. The least coverage is therefore found just
outside some limit, and no grid is needed.
"""

from math import log

import numpy as np

from tablegen.numerics.jit import inner, kernel
from tablegen.one_rate.belts import beyond

_FLOAT_GAP = 2.0**-52


@inner
def _run_chance(first: float, last: float, n: float, p: float) -> float:
    """P(first ≤ X ≤ last)."""
    if first > last:
        return 0.0
    if p <= 0 or p >= 1:
        return 1.0 if first <= (n if p > 0 else 0) <= last else 0.0
    eta = log(p / (1 - p))
    return max(1 - beyond(first - 1, first, n, eta)[0] - beyond(last + 1, last, n, eta)[0], 0.0)


@kernel
def _run_chances(
    first: np.ndarray, last: np.ndarray, n: float, p: np.ndarray, out: np.ndarray
) -> None:
    for i in range(len(out)):
        out[i] = _run_chance(first[i], last[i], n, p[i])


def slack(p: np.ndarray) -> np.ndarray:
    """Limits this close are one number: rounding error alone sets them apart."""
    return 1e-12 * np.minimum(p, 1 - p) + _FLOAT_GAP * p


def coverage_beside(lower: np.ndarray, upper: np.ndarray, p: np.ndarray, side: int) -> np.ndarray:
    """The coverage of the intervals for k = 0…n, just below (−1) or just above (+1) each p."""
    # Blaker and Feldman–Cousins often end one interval exactly where another starts.
    nudged = p + side * slack(p)
    first, past = np.searchsorted(upper, nudged, "right"), np.searchsorted(lower, nudged, "right")
    # Near 1, the gap between floats would itself show as a loss of coverage at high levels.
    beside, out = p * (1 + side * _FLOAT_GAP), np.empty(len(p))
    _run_chances(first.astype(float), past - 1.0, len(lower) - 1.0, beside, out)
    return out


def least_coverage(lower: np.ndarray, upper: np.ndarray) -> float:
    """The infimum of the coverage over all rates."""
    below = coverage_beside(lower, upper, lower[lower > 0], -1)
    above = coverage_beside(lower, upper, upper[upper < 1], +1)
    return float(min(below.min(initial=1.0), above.min(initial=1.0)))


def coverage_curve(lower: np.ndarray, upper: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rates and their coverage, with both sides of every jump."""
    p = np.unique(np.concatenate([lower, upper, np.linspace(0, 1, 1001)]))
    sides = np.column_stack([coverage_beside(lower, upper, p, side) for side in (-1, 1)])
    return np.repeat(p, 2)[1:-1], sides.ravel()[1:-1]
