"""Critical values of t, χ² and F. Each is found from its small tail, so none loses digits."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import islice
from math import inf

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from tablegen.basics.arrays import Floats
from tablegen.basics.inputs import listed, parse_sizes

Degrees = float | str | Iterable[float | str]

MOST_DEGREES = 1_000_000


def parse_degrees(degrees: Degrees, name: str) -> tuple[float, ...]:
    """Sorted degrees of freedom from a list of sizes that may also hold `inf`."""
    items = list(islice(listed(degrees), MOST_DEGREES))
    finite = [item for item in items if str(item).lower() not in ("inf", "infinity", "∞")]
    endless = (inf,) if len(finite) < len(items) else ()
    return endless if endless and not finite else parse_sizes(finite, name, MOST_DEGREES) + endless


def chi2_critical(df: ArrayLike, tail: Fraction) -> Floats:
    """The value that χ² exceeds with chance `tail`."""
    if tail > Fraction(1, 2):
        return 2 * special.gammaincinv(np.divide(df, 2), float(1 - tail))
    return 2 * special.gammainccinv(np.divide(df, 2), float(tail))


def f_critical(df1: ArrayLike, df2: ArrayLike, tail: Fraction) -> Floats:
    """The value that F exceeds with chance `tail`. The `df` broadcast, and may be infinite."""
    m, n = np.broadcast_arrays(np.asarray(df1, float), np.asarray(df2, float))
    values = np.ones(m.shape)
    edge = (m < inf) & (n == inf)
    values[edge] = chi2_critical(m[edge], tail) / m[edge]
    edge = (m == inf) & (n < inf)
    values[edge] = n[edge] / chi2_critical(n[edge], 1 - tail)
    finite = (m < inf) & (n < inf)
    a, b = m[finite] / 2, n[finite] / 2
    # F = (b / a) · x / (1 − x) for a beta variable x. Near 1, 1 − x is inverted on its own.
    x = special.betainccinv(a, b, float(tail))
    rest, near = 1 - x, x > 0.9
    rest[near] = special.betaincinv(b[near], a[near], float(tail))
    values[finite] = b * x / (a * rest)
    return values


def t_critical(df: ArrayLike, tail: Fraction) -> Floats:
    """The value that t exceeds with chance `tail`, which is below ½."""
    return np.sqrt(f_critical(1, df, 2 * tail))
