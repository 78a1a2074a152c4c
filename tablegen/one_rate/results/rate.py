"""`tablegen.rate`: one rate, with its errors and intervals, or its test against a value."""

from typing import Any

import numpy as np

from tablegen.basics.errors import InputError, choose, option
from tablegen.basics.inputs import Number, counts, decimal_text, parse_alpha
from tablegen.basics.sides import ALTERNATIVES, Alternative
from tablegen.one_rate import binomial_test
from tablegen.one_rate.methods import METHODS, MethodName, Recipe
from tablegen.one_rate.results.rate_layout import decimals, rate_table
from tablegen.one_rate.results.rounding import (
    AGAINST,
    CSV_DIGITS,
    SIDE,
    Intervals,
    interval_columns,
)
from tablegen.one_rate.settings import (
    SMALLEST_MISS,
    PriorLike,
    parse_counts,
    parse_level,
    parse_prior,
)
from tablegen.one_rate.summary import Decision, Summary
from tablegen.tables.columns import PVALUE, SIGNIFICANT, Batch, Chances, Column
from tablegen.tables.model import Table


class Rate(Summary, Intervals):
    """`estimate`, `binomial_error`, `poisson_error`, `posterior`, and `intervals` by method.

    `against`, `pvalue` and `significant` are None unless a test was asked for.
    """

    @property
    def interval(self) -> tuple[float, float]:
        """The first method's limits."""
        return self._limits(self.recipes[0])

    @property
    def alpha(self) -> float:
        return self.recipes[0].level.alpha

    @property
    def alternative(self) -> Alternative:
        return self.recipes[0].alternative

    @property
    def against(self) -> float | None:
        return float(self.decision.test.rate) if self.decision else None

    @property
    def pvalue(self) -> float | None:
        """Of the exact test against the value."""
        return self.decision.pvalue if self.decision else None

    @property
    def significant(self) -> bool | None:
        """Whether p ≤ alpha, decided exactly."""
        return self.decision.significant if self.decision else None

    def as_dict(self) -> dict[str, Any]:
        """Every number, unrounded. `method`, `lower` and `upper` are the first interval's."""
        first, posterior = next(iter(self.intervals.values())), self.posterior
        tested = (
            ("against", "alternative", "alpha", "pvalue", "significant") if self.decision else ()
        )
        return {
            "k": self.k,
            "n": self.n,
            "estimate": self.estimate,
            "level": first.recipe.level.value,
            "method": first.recipe.name,
            "lower": first.lower,
            "upper": first.upper,
            **{name: getattr(self, name) for name in tested},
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

    def columns(self) -> tuple[Column, ...]:
        columns = interval_columns(self.recipes[0].level, max(CSV_DIGITS, decimals(self)))
        return (*columns, AGAINST, SIDE, PVALUE, SIGNIFICANT) if self.decision else columns

    def batches(self) -> list[Batch]:
        shared = ("n", "k", "estimate", "against", "alternative", "significant")
        batch = {name: getattr(self, name) for name in shared}
        batch |= {"method": list(self.intervals), "level": self.recipes[0].level.value}
        for end in ("lower", "upper"):
            batch[end] = [getattr(interval, end) for interval in self.intervals.values()]
        if found := self.decision:
            batch["pvalue"] = Chances(np.array([found.log_pvalue]), found.alpha, found.significant)
        return [batch]

    def text(self) -> str:
        return self.to_markdown()

    def __repr__(self) -> str:
        return str(self)


def rate(
    k: int,
    n: int,
    method: MethodName | None = None,
    level: Number | None = None,
    prior: PriorLike = None,
    *,
    against: Number | None = None,
    alternative: Alternative = "two-sided",
    alpha: Number | None = None,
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
    against : float or str, optional
        Test the rate exactly against this value, such as 0.5, "90%" or "1/6". The one interval is
        then Clopper and Pearson's, which leaves the value out just when the test is significant.
    alternative : {"two-sided", "greater", "less"}
        For the test and its interval. Two-sided, p is twice the smaller tail.
    alpha : float or str, optional
        1 − level, to give in place of `level`. The default is 0.05.

    Returns
    -------
    Rate
        Prints as a table, and has `intervals`, `pvalue`, `significant` and the `to_…` methods.

    Raises
    ------
    InputError
        If the counts are impossible, n is over 1e15 (1e12 for a test), or the options conflict.

    Examples
    --------
    >>> import tablegen
    >>> result = tablegen.rate(10, 10)
    >>> result.binomial_error, round(result.posterior.deviation, 4)
    (0.0, 0.0767)
    >>> round(result.intervals["wilson"].lower, 4)
    0.7225
    >>> round(tablegen.rate(9, 10, against=0.5).pvalue, 4)
    0.0215
    """
    k, n = counts(k, n)
    parse_counts(k, n)  # for its limit
    if alpha is not None:
        if level is not None:
            raise InputError(
                f"{option('alpha')} and {option('level')} both set the level. Give one."
            )
        if float(miss := parse_alpha(alpha)) < SMALLEST_MISS:
            raise InputError(f"{option('alpha', alpha)} is below the limit of {SMALLEST_MISS}.")
        level = decimal_text(1 - miss)
    settings = parse_level(0.95 if level is None else level), parse_prior(prior)
    names = list(METHODS) if method is None else [choose(method, METHODS, "method")]
    side = choose(alternative, ALTERNATIVES, "alternative")
    if against is None:
        if side != "two-sided":
            raise InputError(
                f"{option('alternative')} is for a test. Add, say, {option('against', 0.5)}."
            )
        return Rate(k, n, tuple(Recipe(name, *settings) for name in names))

    if names[0] != "clopper-pearson":
        raise InputError(
            f"A {names[0]} interval could contradict the exact test, which goes with "
            f"clopper-pearson. Leave {option('method')} out."
        )
    if n > binomial_test.MOST_TRIALS:
        raise InputError(
            f"A test takes at most {binomial_test.MOST_TRIALS:.0e} trials. Leave "
            f"{option('against')} out, and see if the clopper-pearson interval holds the value."
        )
    test, recipe = binomial_test.BinomialTest.against(against), Recipe(names[0], *settings, side)
    return Rate(k, n, (recipe,), Decision.of(test, k, n, recipe))
