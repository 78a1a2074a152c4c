"""The angle at which a line stops being rejected. NaN says that it does not, within a stretch.

All of this rests on one fact: a staircase's chance never falls as the line's angle rises.
"""

from collections.abc import Callable
from math import ceil, exp, floor, isnan, log, nan
from typing import Any

import numpy as np

from tablegen.difference.line_size import chance, highest_point
from tablegen.difference.lines import RIGHT_ANGLE, line_at
from tablegen.difference.orders import Cell, as_extreme, statistic
from tablegen.numerics.jit import inner, kernel
from tablegen.numerics.supremum import CLOSE
from tablegen.two_rates.kernels.statistics import MAX_S, MINUS_Z

# Limits are found to within this angle, and err outwards.
RESOLUTION = 1e-10


@inner
def last_below_zero(
    rising: Callable[[Any, float], float], model: Any, low: float, high: float
) -> float:
    """An angle just short of where a function passes 0, or `low` if it has passed by then."""
    below, above, moved = rising(model, low), rising(model, high), 0
    if above <= 0:
        return high
    while below < 0 and high - low > RESOLUTION:
        # False position, with the Illinois rule. Keeping off the ends closes the bracket.
        trial = low + (high - low) * below / (below - above)
        trial = min(max(trial, low + RESOLUTION / 2), high - RESOLUTION / 2)
        value = rising(model, trial)
        if value <= 0:
            low, below, above, moved = trial, value, above / (2 if moved < 0 else 1), -1
        else:
            high, above, below, moved = trial, value, below / (2 if moved > 0 else 1), 1
    return low


@inner
def _excess_at(model: tuple[np.ndarray, int, bool, float, float], angle: float) -> float:
    region, n_b, ratio, level, t = model
    return log(chance((region, n_b, line_at(ratio, angle), level), t)[0] + 1e-20)


@kernel
def _exceeds(region: np.ndarray, n_b: int, ratio: bool, angle: float, level: float) -> bool:
    """False only if the log of the size is proved to be at most `level`."""
    return highest_point(region, n_b, line_at(ratio, angle), level, level + CLOSE)[0] > level


@kernel
def crossing(
    region: np.ndarray, n_b: int, ratio: bool, low: float, high: float, level: float
) -> float:
    """Where the size of one region passes the level.

    Go back to where its worst point meets the level, until no point of the line is over it.
    """
    found = nan
    while found != low:
        size, t = highest_point(region, n_b, line_at(ratio, high), level, 0.0)
        if size <= level:
            break
        root = last_below_zero(_excess_at, (region, n_b, ratio, level, t), low, high)
        found = high = max(min(root, high - RESOLUTION), low)
    return found


@kernel
def _is_cleared(seen: Cell, ratio: bool, knot: float, first: np.ndarray, level: float) -> bool:
    """Whether a bound rejects every line up to a knot.

    S is the product of two independent p-values, which is at most m with a chance of at most
    m (1 − log m).
    """
    log_max_s = statistic(MAX_S, seen, line_at(ratio, knot))
    spare = 1 - 1e-6 - exp(log_max_s - level) * (1 - log_max_s)
    if spare <= 0 or first[-1] < 0:
        return spare > 0
    return not _exceeds(first, seen[3], ratio, knot, level + log(spare))


@kernel
def crossing_by_knots(
    seen: Cell,
    ratio: bool,
    span: tuple[float, float],
    spacing: float,
    first: np.ndarray,
    level: float,
) -> float:
    """Each line takes the order of max S at the next knot above it, after the staircase `first`."""
    (low, high), n_a, n_b = span, seen[1], seen[3]
    cleared, last = floor(low / spacing), ceil(high / spacing)
    doubtful = last + 1
    while doubtful - cleared > 1:
        middle = (cleared + doubtful) // 2
        if _is_cleared(seen, ratio, min(middle * spacing, high), first, level):
            cleared = middle
        else:
            doubtful = middle
    for i in range(cleared, last):
        start, knot = max(i * spacing, low), min((i + 1) * spacing, high)
        line = line_at(ratio, knot)
        region = as_extreme(MAX_S, n_a, n_b, line, statistic(MAX_S, seen, line))
        for a in range(n_a + 1):
            region[a] = max(region[a], first[a])
        found = crossing(region, n_b, ratio, start, knot, level)
        if not isnan(found):
            return found
    return nan


@kernel
def _by_score(seen: Cell, ratio: bool, low: float, high: float) -> np.ndarray:
    """Statistics rise with the angle, so this holds the region of every line from low to high."""
    own = statistic(MINUS_Z, seen, line_at(ratio, high))
    return as_extreme(MINUS_Z, seen[1], seen[3], line_at(ratio, low), own)


@kernel
def crossing_by_score(seen: Cell, ratio: bool, level: float) -> float:
    """Every line has its own order. Clear as wide a range as one region can, again and again."""
    n_b, low, width = seen[3], -RIGHT_ANGLE, RIGHT_ANGLE
    while True:
        high = min(low + width, RIGHT_ANGLE)
        region = _by_score(seen, ratio, low, high)
        if not _exceeds(region, n_b, ratio, high, level):
            low, width = high, width * 1.25
        elif width < RESOLUTION:
            return low
        elif _exceeds(region, n_b, ratio, low, level):
            width /= 3
        else:
            low = crossing(region, n_b, ratio, low, high, level)
            beyond = low + 3 * RESOLUTION
            if _exceeds(_by_score(seen, ratio, beyond, beyond), n_b, ratio, beyond, level):
                return low
            width /= 2
