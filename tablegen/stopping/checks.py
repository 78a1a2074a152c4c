"""Requests for a stopping table, and the counts that are looked up in one, checked."""

import numpy as np

from tablegen.basics.count_arrays import Cells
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


def planned_boundaries(
    n_max: int | None, looks: float, alpha: Number, alternative: str, paired: bool
) -> Boundaries:
    """The table for `n_max` or else, as a first guess, for a little over a fixed test's `looks`."""
    guess = min(round(1.12 * looks) + 1, MOST_RUNS)
    return checked_boundaries(n_max or guess, "n_a", alpha, alternative, paired)


def checked_looks(boundaries: Boundaries, cells: Cells) -> Cells:
    """Rows of n, a, b, from rows of a, n_a, b, n_b or rows that start with each method's wins."""
    if boundaries.paired:
        a, b = cells.rows.T[:2]
        n = a + b
    else:
        a, n, b, n_b = cells.rows.T
        for i in np.flatnonzero(n != n_b)[:1]:
            check_equal(n[i], n_b[i])
    check_within(boundaries, n.max(initial=0))
    return cells._replace(rows=np.c_[n, a, b])


def check_equal(n_a: int, n_b: int) -> None:
    if n_a != n_b:
        raise InputError(
            f"A has had {n_a} runs and B {n_b}, but a stopping table is read at equal runs. Use "
            f"only the first {min(n_a, n_b)} of each, or let {'B' if n_b < n_a else 'A'} catch up."
        )


def check_within(boundaries: Boundaries, n: int) -> None:
    """Refuse a look past the table's last."""
    if n > boundaries.n_max:
        seen = "pairs that disagree" if boundaries.paired else "runs each"
        raise InputError(
            f"{n} {seen} are past the most that this table allows, {boundaries.n_max}. Give the "
            f"counts as they stood after {boundaries.n_max}. Raising the limit after seeing the "
            "results would break the level."
        )
