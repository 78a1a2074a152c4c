"""Staircases: regions that hold (a, b) for every b ≤ b_max[a], with b_max never falling.

A kernel never guesses. It leaves out an outcome that floats cannot place, and reports the doubt.
"""

from math import exp

import numpy as np

from tablegen.numerics.jit import inner, kernel
from tablegen.two_rates.kernels.sliding import (
    INSIDE,
    INSIDE_FROM,
    OUTSIDE,
    OUTSIDE_UP_TO,
    decide,
    keep,
    no_cursor,
    resume,
)


@inner
def fill(row: np.ndarray, value: int) -> None:
    for a in range(len(row)):
        row[a] = value


@inner
def last_behind(a: int, n_a: int, n_b: int) -> int:
    """The greatest b with b/n_b < a/n_a."""
    return (a * n_b - 1) // n_a


@inner
def _complete_by_mirror(b_max: np.ndarray, done: int) -> None:
    """At equal sizes, the half of an edge past a + b = n is the image of the half before it."""
    n, image = len(b_max) - 1, done
    for a in range(done + 1, n + 1):
        while image > 0 and b_max[image - 1] >= n - a:
            image -= 1
        b_max[a] = n - image


@inner
def trace(
    kind: int,
    n_b: int,
    threshold: float,
    least: np.ndarray,
    most: np.ndarray,
    b_max: np.ndarray,
    kept: np.ndarray | None,
) -> bool:
    """Find the staircase where the statistic is under `threshold`; return whether in doubt.

    It is known to lie between `least` and `most`, either of which may be `b_max` itself.
    `kept` carries each column's cursor and proved bounds from one threshold to the next.
    """
    n_a = len(b_max) - 1
    doubt, hint, cursor = False, 0.0, no_cursor()
    # Too small a unit would lose digits, so its cursors are not kept.
    unit, per_unit = (exp(threshold), exp(-threshold)) if threshold > -600 else (0.0, 0.0)
    previous, stride = -1, 0
    for a in range(n_a + 1):
        inside, outside = max(int(least[a]), previous), int(most[a]) + 1
        if kept is not None and outside - inside > 1:
            if threshold >= kept[a, INSIDE_FROM]:
                inside = max(inside, int(kept[a, INSIDE]))
            if threshold <= kept[a, OUTSIDE_UP_TO]:
                outside = min(outside, int(kept[a, OUTSIDE]))
        if outside - inside > 1:
            # Gallop from where the last steps point, then bisect: about two decisions a column.
            b, jump = min(max(previous + ((stride + 8) >> 4), inside + 1), outside - 1), 1
            if kept is not None and 1e-40 < kept[a, 0] * per_unit < 1e40:
                own = resume(kept, a, kept[a, 0] * per_unit)
                cursor = own if abs(b - own.b) < 4 + a - cursor.a + abs(b - cursor.b) else cursor
            while outside - inside > 1:
                b = min(max(b, inside + 1), outside - 1)
                gap, hint, cursor = decide(kind, cursor, a, n_a, b, n_b, threshold, hint)
                if gap < 0:
                    if kept is not None:
                        kept[a, INSIDE], kept[a, INSIDE_FROM] = b, threshold + gap
                    inside = b
                    b = min(b + jump, (inside + outside) >> 1)
                else:
                    if kept is not None and gap:
                        kept[a, OUTSIDE], kept[a, OUTSIDE_UP_TO] = b, threshold + gap
                    doubt |= gap == 0
                    outside = b
                    b = max(b - jump, (inside + outside) >> 1)
                jump *= 2
            if kept is not None and a and cursor.a == a:
                keep(cursor, unit, kept, a)
        stride = (stride >> 1) + 8 * (inside - previous)  # in sixteenths
        b_max[a] = previous = inside
        if n_a == n_b and a + inside >= n_a:
            _complete_by_mirror(b_max, a)
            break
    return doubt


@inner
def trace_ahead(
    kind: int,
    n_b: int,
    threshold: float,
    spare: np.ndarray,
    b_max: np.ndarray,
    kept: np.ndarray | None,
) -> bool:
    """`trace` among the outcomes where A is ahead."""
    for a in range(len(b_max)):
        spare[a], b_max[a] = -1, last_behind(a, len(b_max) - 1, n_b)
    return trace(kind, n_b, threshold, spare, b_max, b_max, kept)


@kernel
def threshold_rows(
    kind: int, sizes_b: np.ndarray, threshold: float, rows: np.ndarray, doubts: np.ndarray
) -> None:
    """One staircase for each n_b, of the outcomes ahead whose statistic is under `threshold`."""
    spare = np.empty(rows.shape[1], np.int32)
    for i in range(len(sizes_b)):
        doubts[i] = trace_ahead(kind, sizes_b[i], threshold, spare, rows[i], None)
