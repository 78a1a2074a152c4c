"""From one outcome to its neighbours in a few products, so that few tails need to be summed.

A cursor holds a statistic as the product of two tails, x y, in units of the threshold. For max S
they are the two binomial tails at a fixed p. For Fisher's p, x is the one tail and y is 1.

A clearance is how far a statistic surely is from the threshold, in its own units (mostly
logarithms): negative under it, positive over it, and 0 if that is open.
"""

from math import exp, inf
from typing import NamedTuple

import numpy as np

from tablegen.numerics.hypergeometric import log_point, log_tail
from tablegen.numerics.jit import inlined, inner
from tablegen.two_rates.kernels.max_s import decay, headroom, near_peak
from tablegen.two_rates.kernels.statistics import FISHER, FISHER_MIDP, MAX_S, closed_form, margin

SLIDING = (MAX_S, FISHER, FISHER_MIDP)

# A tail's wear is the sum of its values since it was last summed. The recurrences err by under
# 1e-10 of the wear, so these leave room for that a hundred times over.
MOST_WEAR = 1e3
SAFETY = 1e-5

# What is kept of a column: a cursor in its first nine fields, and two outcomes with their bounds.
INSIDE, INSIDE_FROM, OUTSIDE, OUTSIDE_UP_TO, KEPT_FIELDS = range(9, 14)


class Tail(NamedTuple):
    value: float
    term: float  # the part of it that is the outcome's own
    wear: float


class Cursor(NamedTuple):
    a: int  # 0 if there is no cursor
    b: int
    odds: float
    x: Tail
    y: Tail


@inner
def _nearest_zero(low: float, high: float, sound: bool) -> float:
    # Written as one chain of conditions, this compiles to far slower vector code.
    return (high if sound & (high < 0) else 0.0) + (low if sound & (low > 0) else 0.0)


@inner
def clearance(value: float, room: tuple[float, float], sound: bool) -> float:
    """That of a statistic whose logarithm is above that of `value` by between the two of `room`."""
    least, most = room
    # 1 + x + x²/2 ≤ exp(x) ≤ (2 + x) / (2 − x), and 0.69 x ≤ log(1 + x) ≤ x on [0, 1].
    low = 0.69 * min(value * (1 + least * (1 + least / 2)) - (1 + SAFETY), 1.0)
    high = value - (1 - SAFETY) + most * (value / 2 + 0.5)
    return _nearest_zero(low, high, sound)


@inner
def no_cursor() -> Cursor:
    return Cursor(0, 0, 1.0, Tail(1.0, 0.0, 0.0), Tail(1.0, 0.0, 0.0))


@inner
def keep(cursor: Cursor, unit: float, kept: np.ndarray, a: int) -> None:
    """Put a cursor of column a, and its unit, in row a of `kept`. A unit of 0 means none."""
    kept[a, 0], kept[a, 1], kept[a, 2] = unit, cursor.b, cursor.odds
    kept[a, 3], kept[a, 4], kept[a, 5] = cursor.x
    kept[a, 6], kept[a, 7], kept[a, 8] = cursor.y


@inner
def resume(kept: np.ndarray, a: int, scale: float) -> Cursor:
    """The cursor that was kept for column a, given its unit over the new one."""
    x = Tail(kept[a, 3] * scale, kept[a, 4] * scale, kept[a, 5] * scale)
    return Cursor(a, int(kept[a, 1]), kept[a, 2], x, Tail(kept[a, 6], kept[a, 7], kept[a, 8]))


@inner
def carry_over(kind: int, kept: np.ndarray, from_n_b: int, n_b: int) -> None:
    """Move the cursors of max S on to the next n_b, each at its own p. Forget all else."""
    for a in range(len(kept)):
        kept[a, INSIDE_FROM], kept[a, OUTSIDE_UP_TO] = inf, -inf
        if kind == MAX_S and n_b == from_n_b + 1 and kept[a, 0]:
            b, odds, term = kept[a, 1], kept[a, 2], kept[a, 7] / (1 + kept[a, 2])
            y = kept[a, 6] - odds * term
            kept[a, 6], kept[a, 7], kept[a, 8] = y, term * n_b / (n_b - b), kept[a, 8] + abs(y)
        else:
            kept[a, 0] = 0.0


@inner
def anchor(
    kind: int, a: int, n_a: int, b: int, n_b: int, threshold: float, hint: float
) -> tuple[float, float, Cursor]:
    """A clearance from whole sums, the next hint, and a cursor at that outcome if one can serve."""
    below, above = threshold - margin(threshold), threshold + margin(threshold)
    low, high, odds, share_a, share_b = 0.0, 0.0, 1.0, 0.0, 0.0
    if kind != MAX_S:
        low = high = log_tail(a, n_a, b, n_b, 1.0 if kind == FISHER else 0.5)
        share_a = exp(log_point(a, n_a, b, n_b) - low)
    elif a > 0 and b < n_b:
        low, high, hint, eta, rise, fall = near_peak(a, n_a, b, n_b, below, above, hint)
        odds = exp(eta)
        share_a, share_b = rise * (1 + odds) / a, fall * (1 + odds) / ((n_b - b) * odds)
    found = _nearest_zero(low - above, high - below, True)
    if share_a < 1e-100 or not -100 < low - threshold < 300:
        return found, hint, no_cursor()
    x = exp(low - threshold)
    term = x * share_a
    x += term / 2 if kind == FISHER_MIDP else 0.0
    return found, hint, Cursor(a, b, odds, Tail(x, term, x), Tail(1.0, share_b, 1.0))


@inlined
def slide(kind: int, cursor: Cursor, to_a: int, n_a: int, to_b: int, n_b: int) -> Cursor:
    """Move a cursor, a step at a time. `to_a` is no less than its own a."""
    a, b, odds, (x, x_term, x_wear), (y, y_term, y_wear) = cursor
    n = n_a + n_b
    while a < to_a:
        if kind == MAX_S:
            x, x_term = x - x_term, x_term * (odds * (n_a - a) / (a + 1))
        else:
            part = x_term / (n - a - b)
            x, x_term = x - part * (n_b - b), part * ((n_a - a) * (a + b + 1) / (a + 1))
        a, x_wear = a + 1, x_wear + abs(x)
    while b < to_b:
        if kind == MAX_S:
            y_term *= odds * (n_b - b) / (b + 1)
            y += y_term
        else:
            part = x_term * ((n_b - b) / ((b + 1) * (n - a - b)))
            x, x_term = x + part * a, part * (a + b + 1)
        b, x_wear, y_wear = b + 1, x_wear + abs(x), y_wear + abs(y)
    while b > to_b:
        if kind == MAX_S:
            y, y_term = y - y_term, y_term * (b / (odds * (n_b - b + 1)))
        else:
            part = x_term / (a + b)
            x, x_term = x - part * a, part * (b * (n - a - b + 1) / (n_b - b + 1))
        b, x_wear, y_wear = b - 1, x_wear + abs(x), y_wear + abs(y)
    return Cursor(a, b, odds, Tail(x, x_term, x_wear), Tail(y, y_term, y_wear))


@inner
def is_sound(cursor: Cursor) -> bool:
    """Whether rounding has left a cursor good enough to decide with."""
    x, y = cursor.x, cursor.y
    return x.wear < MOST_WEAR * x.value and y.wear < MOST_WEAR * y.value


@inner
def rates(cursor: Cursor, n_a: int, n_b: int) -> tuple[float, float, float, float]:
    """For max S: the rise and fall at a cursor, and their decays."""
    a, b, odds, x, y = cursor
    q = 1 / (1 + odds)
    p = odds * q
    rise, fall = a * q * (x.term / x.value), (n_b - b) * p * (y.term / y.value)
    return rise, fall, decay(rise, a, n_a, p), decay(fall, n_b - b, n_b, q)


@inlined
def _cursor_clearance(kind: int, cursor: Cursor, n_a: int, n_b: int) -> float:
    x, y = cursor.x, cursor.y
    value, room = x.value * y.value - (x.term / 2 if kind == FISHER_MIDP else 0.0), (0.0, 0.0)
    sound = is_sound(cursor)
    if kind == MAX_S and sound and value < 1:
        rise, fall, decay_a, decay_b = rates(cursor, n_a, n_b)
        room = headroom(rise, fall, decay_a, decay_b) if min(rise, fall) > 1e-100 else (0.0, inf)
    return clearance(value, room, sound)


@inlined
def decide(
    kind: int, cursor: Cursor, a: int, n_a: int, b: int, n_b: int, threshold: float, hint: float
) -> tuple[float, float, Cursor]:
    """`anchor`, unless a cursor that is near can tell."""
    if kind not in SLIDING:
        gap = closed_form(kind, a, n_a, b, n_b) - threshold
        return _nearest_zero(gap - margin(threshold), gap + margin(threshold), True), hint, cursor
    steps = a - cursor.a + abs(b - cursor.b)
    # A longer slide costs as much as a sum.
    if cursor.a and (steps <= 8 or 16 * (steps - 8) ** 2 <= n_b):
        cursor = slide(kind, cursor, a, n_a, b, n_b)
        found = _cursor_clearance(kind, cursor, n_a, n_b)
        if found:
            return found, hint, cursor
    return anchor(kind, a, n_a, b, n_b, threshold, hint)
