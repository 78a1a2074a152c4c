"""One rate, with its errors and intervals."""

from typing import Any

import numpy as np

from tablegen.basics.errors import choose
from tablegen.basics.files import Chunks
from tablegen.basics.inputs import Number, counts
from tablegen.one_rate.methods import METHODS, Recipe
from tablegen.one_rate.results.limit_digits import CSV_DIGITS, CSV_HEADER, csv_lines
from tablegen.one_rate.results.rate_layout import decimals, rate_table
from tablegen.one_rate.settings import PriorLike, parse_counts, parse_level, parse_prior
from tablegen.one_rate.summary import Summary
from tablegen.tables.csv_rows import csv_bytes
from tablegen.tables.model import Table
from tablegen.tables.printable import Printable


class Rate(Summary, Printable):
    """`estimate`, `binomial_error`, `poisson_error`, `posterior`, and `intervals` by method."""

    def to_dict(self) -> dict[str, Any]:
        """Every number, unrounded. `method`, `lower` and `upper` are the first interval's."""
        first, posterior = next(iter(self.intervals.values())), self.posterior
        return {
            "k": self.k,
            "n": self.n,
            "estimate": self.estimate,
            "level": first.recipe.level.value,
            "method": first.recipe.name,
            "lower": first.lower,
            "upper": first.upper,
            "binomial_error": self.binomial_error,
            "poisson_error": self.poisson_error,
            "posterior": {
                "prior": [first.recipe.prior.a, first.recipe.prior.b],
                "mode": posterior.mode,
                "mean": posterior.mean,
                "deviation": posterior.deviation,
            },
            "intervals": {
                name: {"lower": it.lower, "upper": it.upper, "least_coverage": it.least_coverage}
                for name, it in self.intervals.items()
            },
        }

    def tables(self) -> tuple[Table, ...]:
        return (rate_table(self),)

    def csv_chunks(self) -> Chunks:
        yield csv_bytes(CSV_HEADER, ())
        digits = max(CSV_DIGITS, decimals(self))
        for interval in self.intervals.values():
            n, k, lower, upper = np.array([[self.n], [self.k], [interval.lower], [interval.upper]])
            yield csv_lines(interval.recipe, n, k, lower, upper, digits)

    def __repr__(self) -> str:
        return self.to_markdown()


def rate(
    k: int, n: int, method: str | None = None, level: Number = 0.95, prior: PriorLike = None
) -> Rate:
    """Everything about one rate: its errors, its posterior and each method's interval.

    Parameters
    ----------
    k, n : int
        Successes and trials.
    method : str, optional
        Give only this method's interval.
    level, prior
        As for `efficiency`. The prior also sets the posterior's mode, mean and deviation.

    Returns
    -------
    Rate
        Prints as a table, and has `to_dict()`, `save(path)` and the other `to_...` methods.

    Examples
    --------
    >>> import tablegen
    >>> result = tablegen.rate(10, 10)
    >>> result.binomial_error, round(result.posterior.deviation, 4)
    (0.0, 0.0767)
    >>> round(result.intervals["wilson"].lower, 4)
    0.7225
    """
    k, n = counts(k, n)
    parse_counts(k, n)  # for its limit
    names = METHODS if method is None else [choose(method, METHODS, "method")]
    return Rate(k, n, tuple(Recipe(name, parse_level(level), parse_prior(prior)) for name in names))
