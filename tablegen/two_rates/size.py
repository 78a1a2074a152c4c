"""The true size of a region, and whether it holds a level."""

from collections.abc import Sequence
from fractions import Fraction
from math import exp, inf, log

import numpy as np

from tablegen.numerics import many_digits, staircase_size
from tablegen.numerics.hypergeometric import log_point
from tablegen.numerics.precise_supremum import mixture_holds
from tablegen.numerics.supremum import CLOSE


def log_size(b_max: np.ndarray, n_b: int, both: bool) -> float:
    """log of the size of a staircase, together with its other half if `both`."""
    return float(log_sizes(b_max[None], [n_b], both)[0])


def log_sizes(rows: np.ndarray, sizes_b: Sequence[int] | np.ndarray, both: bool) -> np.ndarray:
    """`log_size` for staircases of one n_a, in rising order of n_b."""
    result = np.empty(len(rows))
    staircase_size.log_sizes(np.array(rows, np.int32), np.array(sizes_b, np.int64), both, result)
    return result


def conditional_chances(
    b_max: np.ndarray, n_b: int, both: bool, also: Sequence[tuple[int, int]] = ()
) -> tuple[np.ndarray, float]:
    """The region's chance given each total, and log of the unit that it is in."""
    n_a = len(b_max) - 1
    h = np.empty(n_a + n_b + 1)
    log_unit = staircase_size.fill_chances(np.array(b_max, np.int32), n_b, both, h)
    for a, b in also:
        log_chance = log_point(a, n_a, b, n_b)
        log_unit = log_chance if log_unit == -inf else log_unit
        for total in (a + b, n_a + n_b - a - b)[: 1 + both]:
            h[total] += exp(log_chance - log_unit)
    return h, log_unit


def log_size_with(
    b_max: np.ndarray, n_b: int, both: bool, also: Sequence[tuple[int, int]]
) -> float:
    """`log_size` of a staircase and some further outcomes."""
    h, log_unit = conditional_chances(b_max, n_b, both, also)
    return log_unit + log(staircase_size.highest_point(h, 0.0, 1.0, 0.0)[0])


def holds_level(
    b_max: np.ndarray, n_b: int, both: bool, alpha: Fraction, known: float | None = None
) -> bool:
    """Whether the size is at most α. Its `log_size` may be `known` already."""
    excess = (log_size(b_max, n_b, both) if known is None else known) - log(alpha)
    return excess < 0 if abs(excess) > CLOSE else _holds_precisely(b_max, n_b, both, alpha)


def _holds_precisely(b_max: np.ndarray, n_b: int, both: bool, alpha: Fraction) -> bool:
    """Run the kernels' own code on 60-digit numbers, over the rates that floats cannot clear."""
    mp, n_a = many_digits.context(), len(b_max) - 1
    staircase: list = b_max.tolist()
    first = int(np.argmax(b_max >= 0))
    h: list = [mp.zero] * (n_a + n_b + 1)
    chance = mp.binomial(n_a, first) / mp.binomial(n_a + n_b, first)
    end = staircase_size.follow_edge(staircase, n_b, first, 0, chance, (len(h), 0), h)  # type: ignore[arg-type]
    staircase_size.finish_edge(staircase, n_b, *end, both, h)  # type: ignore[arg-type]
    return mixture_holds(h, *conditional_chances(b_max, n_b, both), alpha, symmetric=both)
