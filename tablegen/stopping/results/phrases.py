"""The words and figures that the sheet, the verdict and the plan share."""

from fractions import Fraction
from math import ceil, floor, log10

from tablegen.basics.digits import rounded_outwards
from tablegen.basics.inputs import percent_text
from tablegen.stopping.boundaries import Boundaries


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


def size_text(boundaries: Boundaries) -> str:
    """The true size in per cent, rounded up to four digits but never past the level."""
    if not (size := boundaries.true_size):
        return "0%"
    unit = Fraction(10) ** (floor(log10(size)) - 3)
    return percent_text(min(ceil(round(size / unit, 6)) * unit, boundaries.alpha))


def chance_text(chance: float) -> str:
    """Rounded down, so that 79.99% does not read as 80%."""
    return f"{rounded_outwards(round(100 * chance, 10), 1, up=False)}%"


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
