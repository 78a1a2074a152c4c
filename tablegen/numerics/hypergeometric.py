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
    """The chance of a greater a, over that of (a, b), where the terms fall."""
    term, total = 1.0, 0.0
    while a < n_a and b > 0 and term > NEGLIGIBLE * total:
        term *= ((n_a - a) * b) / ((a + 1) * (n_b - b + 1))
        total += term
        a += 1
        b -= 1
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
    k, near = a + b, log_tail(a, n_a, b, n_b, 1.0)
    if n_a == n_b or 2 * k == n_a + n_b:
        return min(near + log(2.0), 0.0), min(near + log(2.0), 0.0)

    own = log_point(a, n_a, b, n_b)
    slack = 1e-10 - 1e-13 * own
    least, mode = max(0, k - n_b), (k + 1) * (n_a + 1) // (n_a + n_b + 2)
    last, likelier = least - 1, mode + 1
    while likelier - last > 1:
        middle = (last + likelier) // 2
        if log_point(middle, n_a, k - middle, n_b) <= own + slack:
            last = middle
        else:
            likelier = middle
    if last < least:
        return near, near
    high = near + log1p(exp(log_tail(k - last, n_b, last, n_a, 1.0) - near))
    tied = log_point(last, n_a, k - last, n_b) >= own - slack
    return (-inf if last == mode else near) if tied else high, high
