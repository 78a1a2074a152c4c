"""max S: the peak over p of S = P(X ≥ a) P(Y ≤ b), with a bound on both sides of it.

All derivatives are in η = logit p. There log P(X ≥ a) climbs at the rate `rise`, log P(Y ≤ b)
drops at the rate `fall`, and the peak is where they are equal. docs/method.md has the proof of
`headroom`.
"""

from math import exp, inf, log, log1p

import numpy as np

from tablegen.numerics.binomial import TABULATED, log_choose, log_pmf, tail_from_term
from tablegen.numerics.jit import inner, kernel, quick


@inner
def pooled_logit(a: int, n_a: int, b: int, n_b: int) -> float:
    """A first guess at the peak, for a > 0 and b < n_b."""
    return log((a + b) / (n_a + n_b - a - b))


@inner
def decay(rate: float, count: float, n: float, p: float) -> float:
    """How fast log `rise` falls, given a, n_a and p; or log `fall` grows, given B's failures and q.

    It is the mean excess of the tail over its count, plus p.
    """
    return rate - count + (n + 1) * p


@inner
def headroom(rise: float, fall: float, decay_a: float, decay_b: float) -> tuple[float, float]:
    """The least and the most that log max S − log S(p) can be; 0 and ∞ far from the peak."""
    slope = abs(rise - fall)
    reach = slope / (rise * decay_a + fall * decay_b)
    bend, gain = reach * max(decay_a, decay_b, 1.0), slope * reach
    near = (reach >= 0) & (bend <= 0.5)
    return gain * (0.5 - 0.2 * bend) if near else 0.0, gain * (0.5 + 0.34 * bend) if near else inf


@inner
def newton_step(rise: float, fall: float, closing: float) -> float:
    """The move in η to where log(rise / fall) is 0. It shrinks at `closing`, the two decays."""
    return 2 * (rise - fall) / ((rise + fall) * closing)


@inner
def climb(
    a: int, n_a: int, b: int, n_b: int, eta: float, below: float, above: float
) -> tuple[float, float, float, float, float, float]:
    """Go by Newton's method from `eta` towards the peak, for a > 0 and b < n_b.

    Stop once log max S is proved to be under `below` or over `above`, or is known to 1e-13.
    Return log S, its headroom, η, rise and fall at the last point, and the step from there.
    """
    left, right = -inf, inf
    successes, failures = float(a), float(n_b - b)
    value = room = rise = fall = step = 0.0
    for _ in range(200):
        odds = exp(eta)
        q = 1 / (1 + odds)
        p = odds * q
        if max(n_a, n_b) <= TABULATED:
            log_q = log(q)
            term_a = log_choose(n_a, a) + a * eta + n_a * log_q
            term_b = log_choose(n_b, b) + b * eta + n_b * log_q
        else:
            term_a = log_pmf(successes, float(n_a), p, q)
            term_b = log_pmf(failures, float(n_b), q, p)
        tail_a, share_a = tail_from_term(successes, float(n_a), odds, term_a)
        tail_b, share_b = tail_from_term(failures, float(n_b), 1 / odds, term_b)
        value, rise, fall = tail_a + tail_b, successes * q * share_a, failures * p * share_b
        decay_a, decay_b = decay(rise, successes, n_a, p), decay(fall, failures, n_b, q)
        room, closing = -value, decay_a + decay_b
        if min(rise, fall) * closing > 0:
            room = min(headroom(rise, fall, decay_a, decay_b)[1], room)

        if 1e-290 < rise < 2 * fall < 4 * rise:
            step = newton_step(rise, fall, closing)
        else:
            log_ratio = log1p((a - failures) / failures) - eta + term_a - tail_a - term_b + tail_b
            step = min(max(log_ratio / closing, -3.0), 3.0)
        known = room <= 1e-13 * min(-value, 1.0) or value > -1e-290
        if value > above or value + room < below or (known and abs(step) < 1e-6):
            break
        if step > 0:
            left = eta
        else:
            right = eta
        eta = eta + step if left < eta + step < right else (left + right) / 2
    return value, room, eta, rise, fall, step


@inner
def near_peak(
    a: int, n_a: int, b: int, n_b: int, below: float, above: float, hint: float
) -> tuple[float, float, float, float, float, float]:
    """`climb` from `hint` past the pooled rate: bounds, the next hint, and η, rise and fall."""
    pooled = pooled_logit(a, n_a, b, n_b)
    value, room, eta, rise, fall, step = climb(a, n_a, b, n_b, pooled + hint, below, above)
    return value, value + room, eta + step - pooled, eta, rise, fall


@kernel
def peaks(cells: np.ndarray, log_max_s: np.ndarray, at_p: np.ndarray) -> None:
    """log max S and where it peaks, for each row (a, n_a, b, n_b) of `cells`."""
    cells = quick(cells)
    for i in range(len(cells)):
        a, n_a, b, n_b = cells[i, 0], cells[i, 1], cells[i, 2], cells[i, 3]
        if a == 0 or b == n_b:
            log_max_s[i], at_p[i] = 0.0, 0.0 if a == 0 else 1.0
        else:
            value, _, eta, _, _, step = climb(
                a, n_a, b, n_b, pooled_logit(a, n_a, b, n_b), -inf, inf
            )
            log_max_s[i], at_p[i] = value, 1 / (1 + exp(-eta - step))
