"""The tuned sweep of max S < α: `threshold_rows` for MAX_S, some thirty times sooner.

As n_b grows by one, b_max grows by 0 or 1, so each entry is one decision about the candidate
b = b_max + 1. Each a is a lane that keeps its own p. At a fixed p, S follows from one n_b to the
next in a few products, and the lanes run side by side in vector registers. S ≥ α proves "no", and
`headroom` proves "yes". A lane that can prove neither moves its p by `climb`.
"""

from math import exp, nan

import numpy as np

from tablegen.numerics.jit import inner, kernel
from tablegen.two_rates.kernels.max_s import climb, closing_rate, headroom, pooled_logit
from tablegen.two_rates.kernels.sliding import MOST_WEAR, NO, OPEN, YES, verdict
from tablegen.two_rates.kernels.staircase import trace_ahead
from tablegen.two_rates.kernels.statistics import MAX_S, margin

# A block holds these fields for WIDTH lanes. Fixed offsets let the compiler see that they do
# not overlap. TERM is P(X ≥ a) P(Y = b), and WEAR is the sum of S since the last `climb`.
WIDTH = 128
A, B, P, Q, ETA, RISE, FALL, CLOSING, S, TERM, WEAR, VERDICT = range(0, 12 * WIDTH, WIDTH)

# Stepping over this many unwanted sizes costs about as much as a fresh start.
LONGEST_GAP = 48


@inner
def _step(block: np.ndarray, lanes: int, n_a: float, n_b: float, alpha: float) -> None:
    """Move each lane on to `n_b` by its last verdict, and decide its new candidate.

    Short loops let the processor overlap their divisions, which one long loop does not.
    """
    for i in range(lanes):
        b, p, q, term = block[B + i], block[P + i], block[Q + i], block[TERM + i]
        grew = block[VERDICT + i] == YES
        part = term / (b + 1 if grew else n_b - b)
        s = block[S + i] + p * (part * (n_b - 1 - b) if grew else -term)
        block[B + i], block[S + i], block[WEAR + i] = b + 1 if grew else b, s, block[WEAR + i] + s
        block[TERM + i] = part * n_b * (p if grew else q)
    for i in range(lanes):
        b, p = block[B + i], block[P + i]
        block[FALL + i] = fall = (n_b - b) * p * block[TERM + i] / block[S + i]
        block[CLOSING + i] = closing_rate(block[RISE + i], fall, block[A + i] - b, n_a - n_b, p)
    for i in range(lanes):
        rise, fall, pq = block[RISE + i], block[FALL + i], block[P + i] * block[Q + i]
        block[VERDICT + i] = headroom(rise, fall, block[CLOSING + i], pq, n_a, n_b)
    for i in range(lanes):
        s, room = block[S + i], block[VERDICT + i]
        block[VERDICT + i] = verdict(s, room, block[WEAR + i] < MOST_WEAR * s, alpha)


@inner
def _move(block: np.ndarray, i: int, n_a: int, n_b: int, threshold: float) -> bool:
    """Decide an open lane at a better p, and leave it there. Return whether in doubt."""
    a, b = int(block[A + i]), int(block[B + i])
    if b == n_b:
        block[S + i], block[VERDICT + i] = nan, NO
        return False
    rise, fall, closing = block[RISE + i], block[FALL + i], block[CLOSING + i]
    step = 2 * (rise - fall) / ((rise + fall) * closing)
    # The peak drifts on as n_b grows, so a p a little past it serves for longer.
    eta = block[ETA + i] + 1.25 * step if abs(step) < 2 else pooled_logit(a, n_a, b, n_b)

    below, above = threshold - margin(threshold), threshold + margin(threshold)
    value, room, eta, rise, fall, _ = climb(a, n_a, b, n_b, eta, below, above)
    odds, s = exp(eta), exp(value)
    p = odds / (1 + odds)
    block[P + i], block[Q + i], block[ETA + i], block[RISE + i] = p, 1 / (1 + odds), eta, rise
    block[S + i], block[WEAR + i], block[TERM + i] = s, s, s * fall / ((n_b - b) * p)
    block[VERDICT + i] = YES if value + room < below else NO
    return not (value + room < below or value > above)


@inner
def _advance(blocks: np.ndarray, n_b: int, threshold: float, alpha: float, row: np.ndarray) -> bool:
    """Find the staircase for `n_b` from that for `n_b` − 1. Return whether in doubt."""
    n_a, doubt = len(row) - 1, False
    for index in range(len(blocks)):
        block, lanes = blocks[index], min(WIDTH, n_a - index * WIDTH)
        # Whole vectors are quicker than a remainder; the spare lanes are never read.
        _step(block, (lanes + 3) & ~3, float(n_a), float(n_b), alpha)
        for i in range(lanes):
            if block[VERDICT + i] == OPEN:
                doubt |= _move(block, i, n_a, n_b, threshold)
        entries = row[1 + index * WIDTH :]
        for i in range(lanes):
            entries[i] = np.int32(block[B + i] + block[VERDICT + i] - 1)
    row[0] = -1
    return doubt


@kernel
def max_s_rows(sizes_b: np.ndarray, threshold: float, rows: np.ndarray, doubts: np.ndarray) -> None:
    """One staircase of log max S < `threshold` for each n_b, in rising order, with α ≤ 1/4.

    max S is at least 1/4 unless A is ahead, so the direction needs no test.
    """
    n_a, alpha = rows.shape[1] - 1, exp(threshold)
    blocks = np.empty(((n_a + WIDTH - 1) // WIDTH, VERDICT + WIDTH))
    spare = np.empty(n_a + 1, np.int32)
    for i in range(len(sizes_b)):
        n_b, row = sizes_b[i], rows[i]
        afresh = i == 0 or doubts[i - 1] or n_b - sizes_b[i - 1] > LONGEST_GAP
        if not afresh:
            for size in range(sizes_b[i - 1] + 1, n_b + 1):
                afresh |= _advance(blocks, size, threshold, alpha, row)
            doubts[i] = False
        if afresh:
            doubts[i] = trace_ahead(MAX_S, n_b, threshold, spare, row)
            for lane in range((n_a + 3) & ~3):
                block, a = blocks[lane // WIDTH], min(lane + 1, n_a)
                for field in range(lane % WIDTH, VERDICT + WIDTH, WIDTH):
                    block[field] = nan
                block[A + lane % WIDTH], block[B + lane % WIDTH] = a, row[a] + 1
