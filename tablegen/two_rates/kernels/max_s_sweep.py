"""The tuned sweep of max S < α: `threshold_rows` for MAX_S, many times sooner.

As n_b grows by one, b_max grows by 0 or 1, so each entry is one decision about the candidate
b = b_max + 1. Lanes make nearly all of them. The few that they leave open get whole sums.
"""

import numpy as np

from tablegen.numerics.jit import inner, kernel
from tablegen.numerics.vectors import whole_vectors
from tablegen.two_rates.kernels.lanes import (
    BLOCK_SIZE,
    GAP,
    WIDTH,
    B,
    adopt,
    shift,
    step,
)
from tablegen.two_rates.kernels.sliding import (
    KEPT_FIELDS,
    Cursor,
    anchor,
    carry_over,
    is_sound,
    no_cursor,
    resume,
    slide,
)
from tablegen.two_rates.kernels.staircase import trace_ahead
from tablegen.two_rates.kernels.statistics import MAX_S

# Stepping over this many unwanted sizes costs about as much as a fresh start.
LONGEST_GAP = 48


@inner
def _kept_cursor(kept: np.ndarray, a: int, n_a: int, b: int, n_b: int) -> Cursor:
    """A cursor at (a, b), from its column or, at equal sizes, from that of its mirror image."""
    if kept[a, 0]:
        return slide(MAX_S, resume(kept, a, 1.0), a, n_a, b, n_b)
    if n_a == n_b and kept[n_b - b, 0]:
        image = slide(MAX_S, resume(kept, n_b - b, 1.0), n_b - b, n_b, n_a - a, n_a)
        return Cursor(a, b, 1 / image.odds, image.y, image.x)
    return no_cursor()


@inner
def _start(blocks: np.ndarray, n_b: int, kept: np.ndarray, row: np.ndarray) -> None:
    """Make lanes of the cursors that traced a staircase."""
    n_a = len(row) - 1
    for first in range(1, n_a + 1, WIDTH):
        block, lanes = blocks[first // WIDTH], min(WIDTH, n_a + 1 - first)
        for i in range(whole_vectors(lanes)):
            a = min(first + i, n_a)
            b = int(row[a]) + 1
            cursor = _kept_cursor(kept, a, n_a, b, n_b) if i < lanes else no_cursor()
            adopt(block, i, b, cursor if is_sound(cursor) else no_cursor(), n_a, n_b)
        for _ in range(3):  # Those cursors may be a standard deviation from their peaks.
            shift(block, lanes, float(n_a), float(n_b))


@inner
def _advance(blocks: np.ndarray, n_b: int, threshold: float, shifts: bool, row: np.ndarray) -> bool:
    """Find the staircase for `n_b` from that for `n_b` − 1. Return whether in doubt."""
    n_a, doubt = len(row) - 1, False
    for first in range(1, n_a + 1, WIDTH):
        block, lanes, i = blocks[first // WIDTH], min(WIDTH, n_a + 1 - first), 0
        for _ in range(step(block, lanes, float(n_b))):
            while block[GAP + i]:
                i += 1
            b = int(block[B + i])
            found, _, cursor = anchor(MAX_S, first + i, n_a, b, n_b, threshold, 0.0)
            adopt(block, i, b, cursor, n_a, n_b)
            block[GAP + i] = -1.0 if found < 0 else 1.0
            doubt |= found == 0
        entries = row[first:]
        for i in range(lanes):
            entries[i] = np.int32(block[B + i] - (block[GAP + i] > 0))
        if shifts:
            shift(block, lanes, float(n_a), float(n_b))
    row[0] = -1
    return doubt


@kernel
def max_s_staircases(
    sizes_a: np.ndarray,
    sizes_b: np.ndarray,
    threshold: float,
    store: np.ndarray,
    doubts: np.ndarray,
) -> None:
    """Store the staircase of log max S < `threshold` for each pair of sizes, in rising order.

    `doubts` gets the place of each one that is in doubt, and −1 for the others. α must be under
    1/4: max S is at least that unless A is ahead, so the direction needs no test.
    """
    blocks = np.empty((sizes_a[-1] // WIDTH + 1, BLOCK_SIZE))
    spare, kept = np.empty(sizes_a[-1] + 1, np.int32), np.empty((sizes_a[-1] + 1, KEPT_FIELDS))
    running, shifted, place = False, 0, 0
    for i in range(len(sizes_b)):
        n_a, n_b, doubt = int(sizes_a[i]), int(sizes_b[i]), False
        row = store[place : place + n_a + 1]
        for size in range(sizes_b[i - 1] + 1 if running else n_b + 1, n_b + 1):
            # The peaks drift equally far whenever n_b grows by the same share.
            shifts = size - shifted > 5 + size // 16
            doubt |= _advance(blocks, size, threshold, shifts, row)
            shifted = size if shifts else shifted
        goes_on = i + 1 < len(sizes_b) and sizes_a[i + 1] == n_a
        goes_on = goes_on and sizes_b[i + 1] - n_b <= LONGEST_GAP
        if doubt or not running:
            carry_over(MAX_S, kept[: n_a + 1], n_b, n_b)
            doubt, shifted = trace_ahead(MAX_S, n_b, threshold, spare, row, kept), n_b
            if goes_on and not doubt:
                _start(blocks, n_b, kept, row)
        doubts[i], running = place if doubt else -1, goes_on and not doubt
        place += n_a + 1
