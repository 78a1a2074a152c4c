"""The region of an unconditional test: the most extreme outcomes, as many as hold the level."""

from math import exp, inf

import numpy as np

from tablegen.numerics.jit import inner, kernel, quick
from tablegen.numerics.sieve import Shape, Sieve, forget, lay_out, new_sieve, screen
from tablegen.numerics.staircase_size import change_chances, conditional_chances
from tablegen.numerics.supremum import CLOSE, TOLERANCE
from tablegen.two_rates.kernels.sliding import KEPT_FIELDS, carry_over
from tablegen.two_rates.kernels.staircase import fill, trace
from tablegen.two_rates.kernels.statistics import MINUS_Z, bounds, margin

HOLDS, EXCEEDS, TOO_CLOSE = range(3)


@inner
def _judge(sieve: Sieve, shape: Shape, alpha: float, log_unit: float) -> tuple[int, float]:
    """Set a size against α. Also return roughly by what share of α the two differ."""
    level = alpha * exp(min(-log_unit, 700.0))
    value = screen(sieve, shape, level)
    miss = min(abs(value / level - 1), 1.0)
    if value > level * (1 + CLOSE):
        return EXCEEDS, miss
    return HOLDS if value * (1 + TOLERANCE) <= level * (1 - CLOSE) else TOO_CLOSE, miss


@inner
def _outcomes(b_max: np.ndarray, n_b: int) -> int:
    """How many a staircase holds. At equal sizes, mirror images tie and count as one."""
    total, equal = 0, len(b_max) == n_b + 1
    for a in range(len(b_max)):
        total += min(b_max[a], n_b - a * equal) + 1
    return total


@inner
def _one_z_between(small: np.ndarray, large: np.ndarray, n_b: int) -> bool:
    """Whether all outcomes between two staircases tie in z, as far as 64 bits can show it."""
    n_a, above, below = len(small) - 1, 0, 0
    n = n_a + n_b
    if n_a * n_b * n > 2**31:
        return False
    for a in range(n_a + 1):
        for b in range(int(small[a]) + 1, int(large[a]) + 1):
            lead, spread = a * n_b - b * n_a, (a + b) * (n - a - b)
            if lead <= 0 or lead * lead * below != above * spread:
                return False
            above, below = lead * lead, spread
    return True


@inner
def _first_threshold(kind: int, n_a: int, n_b: int, z: float) -> float:
    """The statistic of an outcome just outside the normal law's edge, at a rate near 1/2."""
    gap = z * (1 / n_a + 1 / n_b) ** 0.5 / 2
    a = max(min(int(n_a * (0.5 + gap * n_b / (n_a + n_b))) + 1, n_a), 1)
    b = max(int(n_b * (a / n_a - gap) + 1.5), 0)
    return bounds(kind, a, n_a, min(b, n_b - 1), n_b, -inf, inf, 0.0)[0] - 1e-3


@kernel
def level_rows(
    kind: int,
    both: bool,
    sizes_b: np.ndarray,
    alpha: float,
    z: float,
    rows: np.ndarray,
    too_large: np.ndarray,
    doubts: np.ndarray,
) -> None:
    """For each n_b, bisect the statistic's threshold for the last region of size ≤ α.

    `rows` hold the level and `too_large` do not. They end one outcome or one tie apart,
    unless a near tie or a size too close to α leaves a doubt. `z` is the normal law's edge.
    """
    n_a = rows.shape[1] - 1
    sieve, trial = new_sieve(n_a + int(sizes_b[-1])), quick(np.empty(n_a + 1, np.int32))
    kept = quick(np.empty((n_a + 1, KEPT_FIELDS)))
    guess = _first_threshold(kind, n_a, int(sizes_b[0]), z)
    # About the statistic's change for a small share of the size, and how far its guess may be out.
    slope = 0.9 / (z + 0.8) if kind == MINUS_Z else 0.9
    unit = 0.08 * slope / (n_a + 1) ** 0.5
    for i in range(len(sizes_b)):
        n_b, small, large = int(sizes_b[i]), quick(rows[i]), quick(too_large[i])
        shape, h = lay_out(sieve, n_a + n_b, both or n_a == n_b), quick(sieve.h[: n_a + n_b + 1])
        fill(small, -1)
        fill(large, n_b)
        carry_over(kind, kept, int(sizes_b[max(i - 1, 0)]), n_b)
        low, high, threshold, step = -inf, 1.0, min(guess + unit, -1e-3), unit
        fewest, most = 0, _outcomes(large, n_b)
        judged, log_unit = 0, 0.0  # the outcomes that h is for, if its size is anywhere near α
        while most - fewest > 1 and high - low > 1e-7 * max(1.0, -high):
            if trace(kind, n_b, threshold, small, large, trial, kept):
                # Any threshold will do, so move off this one.
                threshold += 4 * margin(threshold) + 1e-12
                continue
            count, verdict, miss = _outcomes(trial, n_b), HOLDS, 0.0
            if count == most:
                verdict = EXCEEDS
            elif trial[0] >= 0:
                verdict, miss, judged = EXCEEDS, 1.0, 0
            elif count > fewest:
                if judged and abs(count - judged) < 4 + len(h) // 8:
                    change_chances(small if judged == fewest else large, trial, both, log_unit, h)
                else:
                    log_unit = conditional_chances(trial, n_b, both, h)
                    forget(sieve, shape)
                verdict, miss = _judge(sieve, shape, alpha, log_unit)
                judged = count if miss < 0.9 else 0
            if verdict == TOO_CLOSE:
                break
            bound = small if verdict == HOLDS else large
            for a in range(n_a + 1):
                bound[a] = trial[a]
            if verdict == HOLDS:
                low, fewest = threshold, count
                threshold = min(low + slope * miss + step, (low + high) / 2)
            else:
                high, most = threshold, count
                threshold = max(high - slope * miss - step, (low + high) / 2)
            step *= 2
            if kind == MINUS_Z and most - fewest < 9 and _one_z_between(small, large, n_b):
                most = fewest + 1
        doubts[i] = most - fewest > 1
        guess = (guess + threshold) / 2
