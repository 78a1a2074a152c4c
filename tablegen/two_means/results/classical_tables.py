"""`t_table`, `chi2_table` and `f_table`."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import product
from math import inf, prod

import numpy as np

from tablegen.basics.errors import InputError, option
from tablegen.basics.inputs import Levels, decimal_text, parse_alphas
from tablegen.tables.columns import Batch, Column, Shown
from tablegen.tables.model import Table
from tablegen.tables.result import Result
from tablegen.two_means.quantiles import (
    Degrees,
    chi2_critical,
    f_critical,
    parse_degrees,
    t_critical,
)
from tablegen.two_means.results.classical_layout import chi2_layout, f_layout, t_layout

MOST_ENTRIES = 1_000_000

# The last bits of a quantile differ between machines; eight digits do not.
_CRITICAL = Column("critical", "number", "The critical value.", 8)


@dataclass(frozen=True, repr=False)
class _Quantiles(Result):
    values: list
    _tails: tuple[Fraction, ...]

    @property
    def alpha(self) -> tuple[float, ...]:
        """The one-sided levels."""
        return tuple(float(tail) for tail in self._tails if 2 * tail < 1)

    def row_count(self) -> int:
        return np.size(self.values)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.row_count():,} critical values>"

    def _by_df(self, df: tuple[float, ...], **tails: Sequence[Fraction]) -> list[Batch]:
        """A row for each df and tail."""
        batch = {name: _repeated(exact, len(df)) for name, exact in tails.items()}
        each_df = [each for each in df for _ in self._tails]
        return [{"df": each_df, **batch, "critical": np.ravel(self.values)}]


@dataclass(frozen=True, repr=False)
class TTable(_Quantiles):
    """`values[i][j]` is the critical t for `df[i]` at the one-sided level `alpha[j]`."""

    df: tuple[float, ...]

    def tables(self) -> tuple[Table, ...]:
        return (t_layout(self.df, self._tails, self.values),)

    def columns(self) -> tuple[Column, ...]:
        return (
            Column("df", "number", "Degrees of freedom; inf for the normal law."),
            Column("alpha_one_sided", "number", "The chance that t is above the critical value."),
            Column("alpha_two_sided", "number", "The chance that |t| is above it."),
            _CRITICAL,
        )

    def batches(self) -> list[Batch]:
        doubled = [2 * tail for tail in self._tails]
        return self._by_df(self.df, alpha_one_sided=self._tails, alpha_two_sided=doubled)


@dataclass(frozen=True, repr=False)
class Chi2Table(_Quantiles):
    """χ² with `df[i]` degrees of freedom exceeds `values[i][j]` with chance `upper_tail[j]`."""

    df: tuple[float, ...]

    @property
    def upper_tail(self) -> tuple[float, ...]:
        return tuple(map(float, self._tails))

    def tables(self) -> tuple[Table, ...]:
        return (chi2_layout(self.df, self._tails, self.values),)

    def columns(self) -> tuple[Column, ...]:
        return (
            Column("df", "number", "Degrees of freedom."),
            Column("upper_tail", "number", "The chance that χ² is above the critical value."),
            _CRITICAL,
        )

    def batches(self) -> list[Batch]:
        return self._by_df(self.df, upper_tail=self._tails)


@dataclass(frozen=True, repr=False)
class FTable(_Quantiles):
    """`values[k][i][j]` is the critical F at `alpha[k]` for `df2[i]` and `df1[j]`."""

    df1: tuple[float, ...]
    df2: tuple[float, ...]

    def tables(self) -> tuple[Table, ...]:
        return tuple(map(partial(f_layout, self.df1, self.df2), self._tails, self.values))

    def columns(self) -> tuple[Column, ...]:
        return (
            Column("alpha", "number", "The chance that F is above the critical value."),
            Column("df1", "number", "Degrees of freedom of the numerator; may be inf."),
            Column("df2", "number", "Degrees of freedom of the denominator; may be inf."),
            _CRITICAL,
        )

    def batches(self) -> list[Batch]:
        df1, df2 = zip(*product(self.df1, self.df2), strict=True)
        return [
            {"alpha": tail, "df1": df1, "df2": df2, "critical": np.ravel(grid, "F")}
            for tail, grid in zip(self._tails, self.values, strict=True)
        ]


def t_table(
    df: Degrees = "1-30,40,50,60,80,100,120,inf",
    alpha: Levels = "0.1,0.05,0.025,0.01,0.005,0.001,0.0005",
) -> TTable:
    """Critical values of Student's t, one- and two-sided.

    Parameters
    ----------
    df : int, iterable or str
        Degrees of freedom, such as ``"1-30,40,inf"``.
    alpha : float, iterable or str
        One-sided levels. Each also serves as the two-sided level of twice its size.

    Returns
    -------
    TTable
        With `values`, `save(path)` and the `to_…` methods.

    Raises
    ------
    InputError
        If a df is not whole, a level is not between 0 and 0.5, or there are over 1e6 entries.

    Examples
    --------
    >>> import tablegen
    >>> round(tablegen.t_table(df=10, alpha=0.025).values[0][0], 3)
    2.228
    """
    degrees, alphas = parse_degrees(df, "df"), parse_alphas(alpha)
    _check_size(degrees, alphas)
    values = np.transpose([t_critical(degrees, tail) for tail in alphas])
    return TTable(values.tolist(), alphas, degrees)


def chi2_table(
    df: Degrees = "1-30,40,50,60,70,80,90,100", alpha: Levels = "0.1,0.05,0.025,0.01,0.005"
) -> Chi2Table:
    """Quantiles of χ², in both tails.

    Parameters
    ----------
    df : int, iterable or str
        Degrees of freedom, such as ``"1-30,40"``.
    alpha : float, iterable or str
        Levels. Each gives two columns, with upper tails 1 − alpha and alpha.

    Returns
    -------
    Chi2Table
        With `values`, `save(path)` and the `to_…` methods.

    Raises
    ------
    InputError
        If a df is infinite, a level is not between 0 and 0.5, or there are over 1e6 entries.

    Examples
    --------
    >>> import tablegen
    >>> [round(value, 3) for value in tablegen.chi2_table(df=10, alpha=0.05).values[0]]
    [3.94, 18.307]
    """
    degrees, alphas = parse_degrees(df, "df"), parse_alphas(alpha)
    if inf in degrees:
        raise InputError(f"χ² has no quantiles at df = inf. Leave it out of {option('df')}.")
    tails = tuple(sorted((*alphas, *(1 - level for level in alphas)), reverse=True))
    _check_size(degrees, tails)
    values = np.transpose([chi2_critical(degrees, tail) for tail in tails])
    return Chi2Table(values.tolist(), tails, degrees)


def f_table(
    df1: Degrees = "1-10,20,inf",
    df2: Degrees = "1-30,40,60,120,inf",
    alpha: Levels = "0.05,0.025,0.01",
) -> FTable:
    """Upper critical values of F, a table for each level.

    Parameters
    ----------
    df1, df2 : int, iterable or str
        Degrees of freedom of the numerator and the denominator, such as ``"1-10,inf"``.
    alpha : float, iterable or str
        One-sided levels.

    Returns
    -------
    FTable
        With `values`, `save(path)` and the `to_…` methods.

    Raises
    ------
    InputError
        If a df is not whole, a level is not between 0 and 0.5, or there are over 1e6 entries.

    Examples
    --------
    >>> import tablegen
    >>> round(tablegen.f_table(df1=3, df2=10, alpha=0.05).values[0][0][0], 2)
    3.71
    """
    above, below, alphas = parse_degrees(df1, "df1"), parse_degrees(df2, "df2"), parse_alphas(alpha)
    _check_size(above, below, alphas)
    grids = [f_critical(above, np.array(below)[:, None], tail).tolist() for tail in alphas]
    return FTable(grids, alphas, above, below)


def _repeated(tails: Sequence[Fraction], times: int) -> Shown:
    """Each is made into text once, and found by identity, since a Fraction is slow to hash."""
    texts = {id(tail): decimal_text(tail) for tail in tails}
    return Shown([*tails] * times, lambda tail: texts[id(tail)])


def _check_size(*axes: tuple) -> None:
    if (entries := prod(map(len, axes))) > MOST_ENTRIES:
        raise InputError(
            f"That table has {entries:,} entries, past the limit of {MOST_ENTRIES:,}. "
            "Ask for fewer degrees of freedom or levels."
        )
