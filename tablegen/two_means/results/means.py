"""`means` and `best`."""

import os
from abc import abstractmethod
from dataclasses import asdict, dataclass, fields
from itertools import zip_longest
from math import isinf
from typing import Any

from tablegen.basics.errors import InputError, choose, option
from tablegen.basics.inputs import Number, parse_alpha
from tablegen.basics.sides import ALTERNATIVES, Alternative
from tablegen.reading.stops import offers_calls
from tablegen.tables.columns import Batch, Column
from tablegen.tables.model import Table
from tablegen.tables.result import Result
from tablegen.two_means.best import Best, Rope, estimate_best
from tablegen.two_means.results.means_layout import best_layout, t_test_layout
from tablegen.two_means.samples import Samples, checked_samples, real_number
from tablegen.two_means.t_test import TESTS, MeansTest, TTest, t_test

_COLUMNS = (
    Column("analysis", "string", "data, the t test's name, check or best."),
    Column("quantity", "string", "What the value is."),
    Column("group", "string", "The group that it belongs to, if to one."),
    Column("value", "number", "The value; under best, a posterior mean or a probability."),
    Column("lower", "number", "The lower end of its interval, or of the ROPE."),
    Column("upper", "number", "The upper end."),
    Column("df", "number", "Degrees of freedom."),
    Column("df2", "number", "Those of the denominator."),
    Column("pvalue", "number", "The p-value."),
)


class _Analysis(Result):
    """A row for each quantity."""

    @abstractmethod
    def _rows(self) -> list[tuple]:
        """Each as far as it has values."""

    def columns(self) -> tuple[Column, ...]:
        return _COLUMNS

    def batches(self) -> list[Batch]:
        return [dict(zip((x.name for x in _COLUMNS), zip_longest(*self._rows()), strict=False))]

    def text(self) -> str:
        return self.to_markdown()


@dataclass(frozen=True)
class BestResult(Best, _Analysis):
    """BEST's posterior.

    Attributes
    ----------
    mu1, mu2, difference, sigma1, sigma2, sigma_difference, nu, effect_size : Estimate
        Each has `mean`, `hdi`, `cdf(x)` and `pdf(x)`. With one group, or pairs, `difference` is
        `mu1`, and what needs a second group is None.
    p_greater, p_rope : float
        The probabilities that `difference` is above `mu`, and inside `rope`.
    verdict : {"greater", "less", "equivalent", "undecided"}
        Where the HDI of `difference` lies beside `rope`, or else beside `mu`.
    """

    def tables(self) -> tuple[Table, ...]:
        return (best_layout(self),)

    def _rows(self) -> list[tuple]:
        names = {str(i): name for i, name in enumerate(self.names, 1)}
        rows: list[tuple] = [
            ("best", name, names.get(name[-1]), estimate.mean, *estimate.hdi)
            for name, estimate in self.estimates().items()
        ]
        rows.append(("best", "p_greater", None, self.p_greater))
        return rows + ([("best", "p_rope", None, self.p_rope, *self.rope)] if self.rope else [])

    def as_dict(self) -> dict[str, Any]:
        plain = ("level", "names", "mu", "rope", "p_greater", "p_rope", "verdict")
        return {
            **{name: getattr(self, name) for name in plain},
            **{name: {"mean": e.mean, "hdi": e.hdi} for name, e in self.estimates().items()},
        }


@dataclass(frozen=True)
class MeansResult(TTest, _Analysis):
    """A t test.

    Attributes
    ----------
    estimate, interval
        The mean, or the first mean less the second, and its interval at level 1 − alpha.
    statistic, df, pvalue, significant, effect_size
        The test, and Cohen's d.
    groups, checks
        Each group's `name`, `n`, `mean` and `sd`; each check's `test`, `statistic` and `pvalue`.
    best : BestResult or None
    """

    best: BestResult | None

    def tables(self) -> tuple[Table, ...]:
        return (*t_test_layout(self), *(self.best.tables() if self.best else ()))

    def _rows(self) -> list[tuple]:
        rows: list[tuple] = [
            ("data", quantity, group.name, getattr(group, quantity))
            for group in self.groups
            for quantity in ("n", "mean", "sd")
        ]
        rows += [
            (self.test, "estimate", None, self.estimate, *self.interval),
            (self.test, "t", None, self.statistic, None, None, self.df, None, self.pvalue),
            (self.test, "effect_size", None, self.effect_size),
        ]
        for c in self.checks:
            df = (*c.df, None, None)[:2]
            rows.append(("check", c.test, c.group or None, c.statistic, None, None, *df, c.pvalue))
        return rows + (self.best._rows() if self.best else [])

    def as_dict(self) -> dict[str, Any]:
        return {
            **{field.name: getattr(self, field.name) for field in fields(TTest)},
            "groups": [asdict(group) for group in self.groups],
            "interval": [None if isinf(end) else end for end in self.interval],
            "checks": [asdict(check) for check in self.checks],
            "best": self.best.to_dict() if self.best else None,
        }


@offers_calls
def means(
    x: Any,
    y: Any = None,
    *,
    test: MeansTest | None = None,
    mu: Number = 0,
    alternative: Alternative = "two-sided",
    alpha: Number = 0.05,
    bayes: bool = False,
    rope: Rope = None,
    **columns: Any,
) -> MeansResult:
    """A t test with its interval, its effect size and checks of its assumptions.

    Parameters
    ----------
    x, y : array_like
        One or two groups; NaN is left out. Or `x` alone is a path or a DataFrame.
    test : {"welch", "student", "paired", "one-sample"}, optional
        By default Welch's for two groups, and paired with `pair_by`.
    mu : float
        The mean, or difference of means, under the null hypothesis.
    alternative : {"two-sided", "greater", "less"}
        `greater` means that the first group's mean is the higher.
    alpha : float
        The test's level. Intervals hold 1 − alpha.
    bayes, rope
        Either adds the result of `best` as the attribute `best`.
    **columns
        For a path or a DataFrame: `value` (one column, or a list of two), `group`, `only` (the
        groups to compare, in order), `pair_by`, and as for `report`: `where`, `keep`, `pool`,
        `all_rows`, `records`, `encoding` and `sheet`.

    Returns
    -------
    MeansResult
        With `pvalue`, `significant`, `estimate`, `interval`, `checks` and the `to_…` methods.

    Raises
    ------
    InputError
        If a group has under two values, the data are constant, or they do not suit the test.

    References
    ----------
    Welch (1947). The generalization of "Student's" problem when several different population
    variances are involved. Biometrika 34, 28–35.

    Examples
    --------
    >>> import tablegen
    >>> round(tablegen.means([5.1, 4.9, 5.6, 5.8], [4.1, 4.5, 4.4]).pvalue, 4)
    0.0104
    """
    test = None if test is None else choose(test, TESTS, "test")
    side = choose(alternative, ALTERNATIVES, "alternative")
    null, level = real_number(mu, "mu"), parse_alpha(alpha)
    if columns.get("pair_by") is not None and test not in (None, "paired"):
        raise InputError(
            f"{option('pair_by')} asks for the paired test, not {test}. Leave one of them out."
        )
    samples = _samples(x, y, test == "paired", **columns)
    two = len(samples.groups) == 2
    test = test or ("paired" if samples.paired else "welch" if two else "one-sample")
    if two == (test == "one-sample"):
        raise InputError(
            f"The {test} test needs {'one group' if two else 'two groups'}, but the data give "
            f"{' and '.join(samples.names)}. Change {option('test')}, or the data."
        )
    posterior = None
    if bayes or rope is not None:
        posterior = BestResult(**vars(estimate_best(samples, null, rope, level)))
    return MeansResult(**vars(t_test(samples, test, null, side, level)), best=posterior)


@offers_calls
def best(
    x: Any,
    y: Any = None,
    *,
    rope: Rope = None,
    mu: Number = 0,
    alpha: Number = 0.05,
    paired: bool = False,
    **columns: Any,
) -> BestResult:
    """Kruschke's Bayesian estimation of two groups, by quadrature: the same on every run.

    Parameters
    ----------
    x, y, mu, **columns
        As for `means`.
    rope : float or (float, float), optional
        The region of practical equivalence for the difference, in the data's unit: a half-width
        about `mu`, or its two ends.
    alpha : float
        Each HDI holds 1 − alpha.
    paired : bool
        Model the differences x − y as one group.

    Returns
    -------
    BestResult
        With `verdict`, and the posterior of `difference` and of each parameter.

    Raises
    ------
    InputError
        As for `means`; or if `alpha` is under 0.001, or there are over 5,000,000 values.

    References
    ----------
    Kruschke (2013). Bayesian estimation supersedes the t test. Journal of Experimental
    Psychology: General 142, 573–603.

    Examples
    --------
    >>> import tablegen
    >>> x, y = [5.1, 4.9, 5.6, 5.8, 5.3, 5.5], [4.1, 4.5, 4.4, 4.0, 4.6]
    >>> result = tablegen.best(x, y, rope=0.1)
    >>> round(result.difference.mean, 2), result.verdict
    (1.05, 'greater')
    """
    null, level = real_number(mu, "mu"), parse_alpha(alpha)
    return BestResult(**vars(estimate_best(_samples(x, y, paired, **columns), null, rope, level)))


def _samples(x: Any, y: Any, paired: bool, **columns: Any) -> Samples:
    first = x[0] if isinstance(x, list | tuple) and x and y is None else x
    is_path = isinstance(first, os.PathLike) or (
        isinstance(first, str) and (first is x or os.path.exists(first))
    )
    if is_path or hasattr(x, "columns"):
        from tablegen.two_means.measurements import Columns, read_samples

        if y is not None:
            raise InputError("With a file or a DataFrame, name the columns in value= and group=.")
        return read_samples(x, Columns.of(columns), paired)
    if any(value is not None for value in columns.values()):
        raise InputError(
            f"{', '.join(columns)} can be given only with a file or a DataFrame. Leave it out."
        )
    groups = [x] if y is None else [x, y]
    return checked_samples(["x", "y"][: len(groups)], groups, paired)
