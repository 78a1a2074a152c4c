"""The words and figures that the sheet, the verdict and the plan share."""

from fractions import Fraction
from math import ceil, floor, log10

import numpy as np

from tablegen.basics.inputs import percent_text
from tablegen.stopping.boundaries import Boundaries
from tablegen.two_rates.results.verdict import describe_test


def looks_text(boundaries: Boundaries, n: int) -> str:
    """`20 runs each`, or `20 discordant pairs`."""
    plural = "s" * (n != 1)
    return f"{n} discordant pair{plural}" if boundaries.paired else f"{n} run{plural} each"


def side_text(boundaries: Boundaries) -> str:
    return "two-sided" if boundaries.two_sided else "one-sided"


def table_name(boundaries: Boundaries) -> str:
    """`stopping table for at most 50 runs each, two-sided`."""
    most = looks_text(boundaries, boundaries.n_max)
    return f"stopping table for at most {most}, {side_text(boundaries)}"


def name_with_side(boundaries: Boundaries, alternative: str) -> str:
    """`table_name`, but a one-sided test says which method can win."""
    most = looks_text(boundaries, boundaries.n_max)
    return describe_test(f"stopping table for at most {most}", alternative)


def size_text(boundaries: Boundaries) -> str:
    """The true size in per cent, rounded up to four digits but never past the level."""
    if not (size := boundaries.true_size):
        return "0%"
    unit = Fraction(10) ** (floor(log10(size)) - 3)
    return percent_text(min(ceil(round(size / unit, 6)) * unit, boundaries.alpha))


def entries(boundaries: Boundaries, n: int, a: int | np.ndarray) -> list[tuple[int, int]]:
    """b_max and b_quit for each a, with −1 for a limit that cannot be reached."""
    b_max, b_quit = boundaries.limits(n, np.atleast_1d(a))
    most = (n // 2 if boundaries.paired else a) if boundaries.two_sided else n
    b_quit = np.where(b_quit <= most, b_quit, -1)
    return list(zip(np.ravel(b_max).tolist(), np.ravel(b_quit).tolist(), strict=True))


def too_short(boundaries: Boundaries) -> str:
    """A sentence if no outcome at all gives a verdict, or else nothing."""
    n_max, outcomes = boundaries.n_max, 2 if boundaries.paired else 4
    if boundaries.level * outcomes**n_max >= 1:
        return ""
    while boundaries.level * outcomes**n_max < 1:
        n_max += 1
    return (
        f"With at most {looks_text(boundaries, boundaries.n_max)}, no outcome gives a verdict at "
        f"the {percent_text(boundaries.alpha)} level. That takes at least {n_max}."
    )
