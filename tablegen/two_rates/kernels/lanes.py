"""Cursors of max S for many values of a, side by side in vector registers.

Each a is a lane, with its own candidate b and its own p. Every loop over lanes is short and free of
calls and branches, so that it compiles to vector code and the processor can overlap its divisions.
"""

from math import nan

import numpy as np

from tablegen.numerics.binomial import next_in_series
from tablegen.numerics.jit import inner
from tablegen.numerics.vectors import whole_vectors
from tablegen.two_rates.kernels.max_s import decay, headroom, newton_step
from tablegen.two_rates.kernels.sliding import MOST_WEAR, Cursor, clearance, rates

# A block holds its fields for WIDTH lanes each. Fixed offsets show the compiler that they do not
# overlap. S is in units of α, or NaN in a lane with no p, and TERM is P(X ≥ a) P(Y = b).
# GAP is the clearance of the candidate.
WIDTH = 128
B, P, Q, S, TERM, WEAR, X_WEAR, GAP = range(0, 8 * WIDTH, WIDTH)
RISE, FALL, DECAY_A, DECAY_B, LEAST, MOST, UP, DOWN = range(8 * WIDTH, 16 * WIDTH, WIDTH)
# These hold A's side and then B's.
COUNT, GROWTH, AREA, BLOCK_SIZE = range(16 * WIDTH, 24 * WIDTH, 2 * WIDTH)


@inner
def adopt(block: np.ndarray, i: int, b: int, cursor: Cursor, n_a: int, n_b: int) -> None:
    """Give lane i the candidate b, and the cursor there if there is one."""
    a, _, odds, x, y = cursor
    block[B + i], block[GAP + i], block[COUNT + i] = b, 1.0, a - 1
    block[P + i], block[Q + i] = odds / (1 + odds), 1 / (1 + odds)
    block[S + i], block[TERM + i] = x.value * y.value if a else nan, x.value * y.term
    block[WEAR + i], block[X_WEAR + i] = x.value * y.wear, x.wear / x.value
    found = rates(cursor, n_a, n_b)
    block[RISE + i], block[FALL + i], block[DECAY_A + i], block[DECAY_B + i] = found


@inner
def step(block: np.ndarray, lanes: int, n_b: float) -> int:
    """Move each lane on to `n_b` by its last GAP, and decide again. Count those left open."""
    whole = whole_vectors(lanes)
    for i in range(whole):
        b, p, q, term = block[B + i], block[P + i], block[Q + i], block[TERM + i]
        grew = block[GAP + i] < 0
        part = term / (b + 1 if grew else n_b - b)
        s = block[S + i] + p * (part * (n_b - 1 - b) if grew else -term)
        block[B + i], block[S + i], block[WEAR + i] = b + 1 if grew else b, s, block[WEAR + i] + s
        block[TERM + i] = part * n_b * (p if grew else q)
    _find_falls(block, whole, n_b)
    for i in range(whole):
        room = headroom(block[RISE + i], block[FALL + i], block[DECAY_A + i], block[DECAY_B + i])
        block[LEAST + i], block[MOST + i] = room
    left_open = lanes - whole
    for i in range(whole):
        s, room = block[S + i], (block[LEAST + i], block[MOST + i])
        block[GAP + i] = found = clearance(s, room, block[WEAR + i] < MOST_WEAR * s)
        left_open += found == 0
    return left_open


@inner
def shift(block: np.ndarray, lanes: int, n_a: float, n_b: float) -> None:
    """Move each lane's p towards its peak, by no more than a short series can follow.

    A tail's slope in p is a binomial term, so it changes by the area under that term's series.
    """
    whole = whole_vectors(lanes)
    for i in range(whole):
        rise, fall = block[RISE + i], block[FALL + i]
        closing = block[DECAY_A + i] + block[DECAY_B + i]
        most = 0.38 / (max(rise, fall) + closing + 1)
        move = min(max(newton_step(rise, fall, closing), -most), most)
        block[UP + i], block[DOWN + i] = block[Q + i] * move, block[P + i] * move
        block[COUNT + WIDTH + i] = block[B + i]
    for side in (0, WIDTH):
        n = (n_b if side else n_a) - 1
        for i in range(whole):
            k, up, down = block[COUNT + side + i], block[UP + i], block[DOWN + i]
            before, term, growth, area = 0.0, 1.0, 1.0, 1.0
            for j in range(14):
                before, term = term, next_in_series(j, k, n, up, down, before, term)
                growth, area = growth + term, area + term * (1 / (j + 2))
            block[GROWTH + side + i] = growth
            block[AREA + side + i] = area if abs(before) + abs(term) < 1e-12 else nan
    for i in range(whole):
        up, down, rise, term = block[UP + i], block[DOWN + i], block[RISE + i], block[TERM + i]
        x = 1 + rise * (up + down) * block[AREA + i]
        s = x * (block[S + i] - term * (n_b - block[B + i]) * down * block[AREA + WIDTH + i])
        block[P + i], block[Q + i] = block[P + i] * (1 + up), block[Q + i] * (1 - down)
        block[TERM + i] = x * term * block[GROWTH + WIDTH + i] * (1 - down)
        block[RISE + i] = rise = rise * block[GROWTH + i] * (1 + up) * (1 - down) / x
        block[DECAY_A + i] = decay(rise, block[COUNT + i] + 1, n_a, block[P + i])
        block[WEAR + i], block[X_WEAR + i] = x * block[WEAR + i] + s, block[X_WEAR + i] / x + 1
        block[S + i] = s if block[X_WEAR + i] < MOST_WEAR else nan
    _find_falls(block, whole, n_b)


@inner
def _find_falls(block: np.ndarray, whole: int, n_b: float) -> None:
    for i in range(whole):
        failures = n_b - block[B + i]
        block[FALL + i] = fall = failures * block[P + i] * block[TERM + i] / block[S + i]
        block[DECAY_B + i] = decay(fall, failures, n_b, block[Q + i])
