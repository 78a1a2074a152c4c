"""Critical values of t, χ² and F. Each is found from its small tail, so none loses digits."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import islice
from math import inf, sqrt

from scipy import special

from tablegen.basics.inputs import parse_sizes

Degrees = float | str | Iterable[float | str]

MOST_DEGREES = 1_000_000


def parse_degrees(degrees: Degrees, name: str) -> tuple[float, ...]:
    """Sorted degrees of freedom from a list of sizes that may also hold `inf`."""
    if isinstance(degrees, str):
        degrees = [item.strip() for item in degrees.split(",") if item.strip()]
    items: list = (
        list(islice(degrees, MOST_DEGREES)) if isinstance(degrees, Iterable) else [degrees]
    )
    finite = [item for item in items if str(item).lower() not in ("inf", "infinity", "∞")]
    endless = (inf,) if len(finite) < len(items) else ()
    return endless if endless and not finite else parse_sizes(finite, name, MOST_DEGREES) + endless


def chi2_critical(df: float, tail: Fraction) -> float:
    """The value that χ² exceeds with chance `tail`."""
    if tail > Fraction(1, 2):
        return 2 * float(special.gammaincinv(df / 2, float(1 - tail)))
    return 2 * float(special.gammainccinv(df / 2, float(tail)))


def f_critical(df1: float, df2: float, tail: Fraction) -> float:
    """The value that F exceeds with chance `tail`. Either `df` may be infinite."""
    if df2 == inf:
        return 1.0 if df1 == inf else chi2_critical(df1, tail) / df1
    if df1 == inf:
        return df2 / chi2_critical(df2, 1 - tail)
    # F = (df2 / df1) · x / (1 − x) for a beta variable x; each part is inverted on its own.
    x = special.betainccinv(df1 / 2, df2 / 2, float(tail))
    rest = special.betaincinv(df2 / 2, df1 / 2, float(tail))
    return float(df2 * x / (df1 * rest))


def t_critical(df: float, tail: Fraction) -> float:
    """The value that t exceeds with chance `tail`, which is below ½."""
    return sqrt(f_critical(1, df, 2 * tail))
