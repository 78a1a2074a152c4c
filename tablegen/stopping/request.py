"""Requests for a stopping table, and the counts that are looked up in one, checked."""

from tablegen.basics.errors import InputError, option
from tablegen.basics.inputs import Number, parse_alpha, whole_number
from tablegen.stopping.aims import MOST_RUNS
from tablegen.stopping.boundaries import Boundaries
from tablegen.stopping.discordant import PairedBoundaries
from tablegen.stopping.independent import IndependentBoundaries


def checked_boundaries(
    n_max: object, keyword: str, alpha: Number, alternative: str, paired: bool
) -> Boundaries:
    """The table for `n_max`, which the caller gave as `keyword`. It is built when first read."""
    name = f"The most {'pairs' if paired else 'runs'}, {option(keyword).rstrip('=')},"
    most = whole_number(n_max, name, least=1, most=MOST_RUNS)
    kind = PairedBoundaries if paired else IndependentBoundaries
    return kind(most, parse_alpha(alpha), alternative == "two-sided")


def check_within(boundaries: Boundaries, n: int) -> None:
    """Refuse a look past the table's last."""
    if n > boundaries.n_max:
        seen = "pairs that disagree" if boundaries.paired else "runs each"
        raise InputError(
            f"{n} {seen} are past the most that this table allows, {boundaries.n_max}. Give the "
            f"counts as they stood after {boundaries.n_max}. Raising the limit after seeing the "
            "results would break the level."
        )
