"""`means` and `best`."""

import os
from dataclasses import asdict, dataclass, fields
from math import isinf
from typing import Any

from tablegen.basics.errors import InputError, choose
from tablegen.basics.files import Chunks
from tablegen.basics.inputs import Number, parse_alpha
from tablegen.tables.csv_rows import csv_bytes, inert
from tablegen.tables.model import Table
from tablegen.tables.printable import Printable
from tablegen.two_means.best import Best, Rope, estimate_best
from tablegen.two_means.results.means_layout import best_layout, t_test_layout
from tablegen.two_means.samples import Samples, checked_samples, real_number
from tablegen.two_means.t_test import ALTERNATIVES, TESTS, TTest, t_test

_COLUMNS = ("analysis", "quantity", "group", "value", "lower", "upper", "df", "df2", "pvalue")


@dataclass(frozen=True)
class BestResult(Best, Printable):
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

    def csv_chunks(self) -> Chunks:
        return _csv(_best_rows(self))

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        plain = ("names", "mu", "rope", "p_greater", "p_rope", "verdict")
        return {
            "level": float(self.level),
            **{name: getattr(self, name) for name in plain},
            **{name: {"mean": e.mean, "hdi": e.hdi} for name, e in self.estimates().items()},
        }


@dataclass(frozen=True)
class MeansResult(TTest, Printable):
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

    def csv_chunks(self) -> Chunks:
        rows: list[tuple] = [
            ("data", quantity, inert(group.name), getattr(group, quantity))
            for group in self.groups
            for quantity in ("n", "mean", "sd")
        ]
        rows += [
            (self.test, "estimate", "", self.estimate, *self.interval),
            (self.test, "t", "", self.statistic, "", "", self.df, "", self.pvalue),
            (self.test, "effect_size", "", self.effect_size),
        ]
        rows += [
            ("check", c.test, inert(c.group), c.statistic, "", "", *(*c.df, "", "")[:2], c.pvalue)
            for c in self.checks
        ]
        return _csv(rows + (_best_rows(self.best) if self.best else []))

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON. The open end of a one-sided interval is None."""
        return {
            **{field.name: getattr(self, field.name) for field in fields(TTest)},
            "alpha": float(self.alpha),
            "groups": [asdict(group) for group in self.groups],
            "interval": [None if isinf(end) else end for end in self.interval],
            "checks": [asdict(check) for check in self.checks],
            "best": self.best.to_dict() if self.best else None,
        }


def means(
    x: Any,
    y: Any = None,
    *,
    test: str | None = None,
    mu: Number = 0,
    alternative: str = "two-sided",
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
        groups to compare, in order), `pair_by`, `encoding` and `sheet`.

    Examples
    --------
    >>> round(means([5.1, 4.9, 5.6, 5.8], [4.1, 4.5, 4.4]).pvalue, 4)
    0.0104
    """
    test = None if test is None else choose(test, TESTS, "test")
    side = choose(alternative, ALTERNATIVES, "alternative")
    null, level = real_number(mu, "mu"), parse_alpha(alpha)
    if columns.get("pair_by") is not None and test not in (None, "paired"):
        raise InputError(f"--pair-by asks for the paired test, not {test}. Leave one of them out.")
    samples = _samples(x, y, test == "paired", **columns)
    two = len(samples.groups) == 2
    test = test or ("paired" if samples.paired else "welch" if two else "one-sample")
    if two == (test == "one-sample"):
        raise InputError(
            f"The {test} test needs {'one group' if two else 'two groups'}, but the data give "
            f"{' and '.join(samples.names)}. Choose another test, or other data."
        )
    posterior = None
    if bayes or rope is not None:
        posterior = BestResult(**vars(estimate_best(samples, null, rope, level)))
    return MeansResult(**vars(t_test(samples, test, null, side, level)), best=posterior)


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

    Examples
    --------
    >>> result = best([5.1, 4.9, 5.6, 5.8, 5.3, 5.5], [4.1, 4.5, 4.4, 4.0, 4.6], rope=0.1)
    >>> round(result.difference.mean, 2), result.verdict
    (1.05, 'greater')
    """
    null, level = real_number(mu, "mu"), parse_alpha(alpha)
    return BestResult(**vars(estimate_best(_samples(x, y, paired, **columns), null, rope, level)))


def _samples(
    x: Any,
    y: Any,
    paired: bool,
    value: str | list[str] | None = None,
    group: str | None = None,
    only: str | list[str] | None = None,
    pair_by: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Samples:
    if isinstance(x, str | os.PathLike) or hasattr(x, "columns"):
        from tablegen.reading.sheet import read_sheet
        from tablegen.two_means.measurements import read_samples

        if y is not None:
            raise InputError("With a file or a DataFrame, name the columns in value= and group=.")
        paired = paired or pair_by is not None
        return read_samples(read_sheet(x, encoding, sheet), value, group, only, pair_by, paired)
    if any(option is not None for option in (value, group, only, pair_by, encoding, sheet)):
        raise InputError("Columns can be named only for a file or a DataFrame. Leave them out.")
    groups = [x] if y is None else [x, y]
    return checked_samples(["x", "y"][: len(groups)], groups, paired)


def _best_rows(result: Best) -> list[tuple]:
    names = {str(i): inert(name) for i, name in enumerate(result.names, 1)}
    rows: list[tuple] = [
        ("best", name, names.get(name[-1], ""), estimate.mean, *estimate.hdi)
        for name, estimate in result.estimates().items()
    ]
    rows.append(("best", "p_greater", "", result.p_greater))
    return rows + ([("best", "p_rope", "", result.p_rope, *result.rope)] if result.rope else [])


def _csv(rows: list[tuple]) -> Chunks:
    return [csv_bytes(_COLUMNS, (row + ("",) * (len(_COLUMNS) - len(row)) for row in rows))]
