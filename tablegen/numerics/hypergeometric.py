"""The law of an outcome (a, b) given its total a + b, as logarithms."""

from math import exp, inf, log, log1p

from tablegen.numerics.binomial import NEGLIGIBLE, TABULATED, log_choose, log_pmf
from tablegen.numerics.jit import inner


@inner
def log_point(a: int, n_a: int, b: int, n_b: int) -> float:
    """log of C(n_a, a) C(n_b, b) / C(n_a + n_b, a + b)."""
    k, n = a + b, n_a + n_b
    if n <= TABULATED:
        return log_choose(n_a, a) + log_choose(n_b, b) - log_choose(n, k)
    p, q = k / n, (n - k) / n
    both = log_pmf(float(a), float(n_a), p, q) + log_pmf(float(b), float(n_b), p, q)
    return both - log_pmf(float(k), float(n), p, q)


@inner
def past_mode(a: int, n_a: int, b: int, n_b: int) -> bool:
    """Whether (a − 1, b + 1) is likelier than (a, b)."""
    return a * (n_b - b) > (n_a - a + 1) * (b + 1)


@inner
def _beyond(a: int, n_a: int, b: int, n_b: int) -> float:
    """The chance of a greater a, over that of (a, b), where the terms fall.

    Two terms share each division, and their factors follow by differences, which are exact.
    """
    above, below = float((n_a - a) * b), float((a + 1) * (n_b - b + 1))
    fall, rise = float(n_a - a + b - 1), float(a + n_b - b + 3)
    term, total = 1.0, 0.0
    for _ in range((min(n_a - a, b) + 1) // 2):
        next_above, next_below = above - fall, below + rise
        common = above / (below * next_below)
        total += term * (common * (next_below + next_above))
        term *= common * next_above
        if term <= NEGLIGIBLE * total:
            break
        above, below, fall, rise = next_above - fall + 2, next_below + rise + 2, fall - 4, rise + 4
    return total


@inner
def log_tail(a: int, n_a: int, b: int, n_b: int, own_share: float) -> float:
    """log of the chance of a greater a, plus `own_share` of that of (a, b)."""
    log_term = log_point(a, n_a, b, n_b)
    if past_mode(a, n_a, b, n_b):
        return log_term + log(own_share + _beyond(a, n_a, b, n_b))
    return log1p(-exp(log_term) * (1 - own_share + _beyond(b, n_b, a, n_a)))


@inner
def log_two_tails(a: int, n_a: int, b: int, n_b: int) -> tuple[float, float]:
    """Bounds on log of the chance of all outcomes no likelier than (a, b).

    They differ only when an outcome in the far tail is too nearly as likely for floats to tell.
    """
    if past_mode(b, n_b, a, n_a):
        a, n_a, b, n_b = b, n_b, a, n_a
    if not past_mode(a, n_a, b, n_b):
        return 0.0, 0.0
    k, own, near = a + b, log_point(a, n_a, b, n_b), 1 + _beyond(a, n_a, b, n_b)
    if n_a == n_b or 2 * k == n_a + n_b:
        both = min(own + log(2 * near), 0.0)
        return both, both

    # Gallop from the image of a in the mean, then bisect, to the far tail's last outcome.
    slack = 1e-10 - 1e-13 * own
    least, mode = max(0, k - n_b), (k + 1) * (n_a + 1) // (n_a + n_b + 2)
    last, likelier, far = least - 1, mode + 1, -inf
    trial, jump = int(2 * k * n_a / (n_a + n_b)) - a, 1
    while likelier - last > 1:
        trial = min(max(trial, last + 1), likelier - 1)
        gap = log_point(trial, n_a, k - trial, n_b) - own
        if gap <= slack:
            last, far, trial = trial, gap, min(trial + jump, (trial + likelier) >> 1)
        else:
            likelier, trial = trial, max(trial - jump, (last + trial) >> 1)
        jump = min(2 * jump, n_a)
    if last < least:
        return own + log(near), own + log(near)
    high = own + log(near + exp(far) * (1 + _beyond(k - last, n_b, last, n_a)))
    if far < -slack:
        return high, high
    return -inf if last == mode else own + log(near), high
