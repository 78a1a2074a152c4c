"""The definitions, written plainly. Nothing here comes from tablegen."""

import mpmath
import numpy as np
from scipy.special import xlogy
from scipy.stats import binom


def blaker_pvalues(n, p):
    """For each rate (rows) and count (columns): the chance of a tail no larger than its own."""
    chance = binom.pmf(np.arange(n + 1), n, np.asarray(p)[:, None])
    smaller = np.minimum(chance.cumsum(1), chance[:, ::-1].cumsum(1)[:, ::-1])
    return _no_better(smaller, chance)


def feldman_cousins_pvalues(n, p):
    """Likewise: the chance of a likelihood ratio no larger than its own."""
    k, p = np.arange(n + 1), np.asarray(p)[:, None]
    ratio = xlogy(k, p) + xlogy(n - k, 1 - p) - xlogy(k, k / n) - xlogy(n - k, 1 - k / n)
    return _no_better(ratio, binom.pmf(k, n, p))


def _no_better(score, chance):
    order = score.argsort(1)
    sums = np.take_along_axis(chance, order, 1).cumsum(1)
    return np.take_along_axis(sums, order.argsort(1), 1)


def coverage(lower, upper, p):
    n, p = len(lower) - 1, np.asarray(p)[:, None]
    return (binom.pmf(np.arange(n + 1), n, p) * ((lower <= p) & (p <= upper))).sum(1)


def beta_error(a, b, p, mass):
    """How far p is from leaving `mass` of Beta(a, b) below it, relative to p. For a, b ≥ 1."""
    with mpmath.workdps(40):
        a, b, p, mass = map(mpmath.mpf, (a, b, p, mass))
        scale = mpmath.loggamma(a + b) - mpmath.loggamma(a) - mpmath.loggamma(b)

        def density(x):
            return mpmath.exp(scale + (a - 1) * mpmath.log(x) + (b - 1) * mpmath.log1p(-x))

        start = max(p - 40 * mpmath.sqrt(a * b / (a + b) ** 3), 0)
        below = mpmath.quad(density, mpmath.linspace(start, p, 9), method="gauss-legendre")
        return float(abs(below - mass) / density(p) / p)
