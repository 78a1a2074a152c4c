"""`t_table`, `chi2_table` and `f_table`."""

from dataclasses import dataclass
from fractions import Fraction
from math import inf, prod

import numpy as np

from tablegen.basics.errors import InputError
from tablegen.basics.files import Chunks
from tablegen.basics.inputs import Levels, decimal_text, parse_alphas
from tablegen.tables.csv_rows import csv_bytes
from tablegen.tables.model import Table
from tablegen.tables.printable import Printable
from tablegen.two_means.quantiles import (
    Degrees,
    chi2_critical,
    f_critical,
    parse_degrees,
    t_critical,
)
from tablegen.two_means.results.classical_layout import Grid, chi2_layout, f_layout, t_layout

MOST_ENTRIES = 1_000_000


@dataclass(frozen=True)
class TTable(Printable):
    """`values[i][j]` is the critical t for `df[i]` at the one-sided level `alpha[j]`."""

    df: tuple[float, ...]
    alpha: tuple[Fraction, ...]
    values: Grid

    def tables(self) -> tuple[Table, ...]:
        return (t_layout(self.df, self.alpha, self.values),)

    def csv_chunks(self) -> Chunks:
        levels = [(decimal_text(alpha), decimal_text(2 * alpha)) for alpha in self.alpha]
        rows = (
            (df, *level, _digits(value))
            for df, row in zip(self.df, self.values, strict=True)
            for level, value in zip(levels, row, strict=True)
        )
        return [csv_bytes(("df", "alpha_one_sided", "alpha_two_sided", "critical"), rows)]


@dataclass(frozen=True)
class Chi2Table(Printable):
    """χ² with `df[i]` degrees of freedom exceeds `values[i][j]` with chance `upper_tail[j]`."""

    df: tuple[float, ...]
    upper_tail: tuple[Fraction, ...]
    values: Grid

    def tables(self) -> tuple[Table, ...]:
        return (chi2_layout(self.df, self.upper_tail, self.values),)

    def csv_chunks(self) -> Chunks:
        tails = [decimal_text(tail) for tail in self.upper_tail]
        rows = (
            (df, tail, _digits(value))
            for df, row in zip(self.df, self.values, strict=True)
            for tail, value in zip(tails, row, strict=True)
        )
        return [csv_bytes(("df", "upper_tail", "critical"), rows)]


@dataclass(frozen=True)
class FTable(Printable):
    """`values[k][i][j]` is the critical F at `alpha[k]` for `df2[i]` and `df1[j]`."""

    df1: tuple[float, ...]
    df2: tuple[float, ...]
    alpha: tuple[Fraction, ...]
    values: tuple[Grid, ...]

    def tables(self) -> tuple[Table, ...]:
        return tuple(
            f_layout(self.df1, self.df2, alpha, grid)
            for alpha, grid in zip(self.alpha, self.values, strict=True)
        )

    def csv_chunks(self) -> Chunks:
        rows = (
            (level, df1, df2, _digits(grid[i][j]))
            for level, grid in zip(map(decimal_text, self.alpha), self.values, strict=True)
            for j, df1 in enumerate(self.df1)
            for i, df2 in enumerate(self.df2)
        )
        return [csv_bytes(("alpha", "df1", "df2", "critical"), rows)]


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

    Examples
    --------
    >>> round(t_table(df=10, alpha=0.025).values[0][0], 3)
    2.228
    """
    degrees, alphas = parse_degrees(df, "df"), parse_alphas(alpha)
    _check_size(degrees, alphas)
    values = np.transpose([t_critical(degrees, tail) for tail in alphas])
    return TTable(degrees, alphas, values.tolist())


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

    Examples
    --------
    >>> [round(value, 3) for value in chi2_table(df=10, alpha=0.05).values[0]]
    [3.94, 18.307]
    """
    degrees, alphas = parse_degrees(df, "df"), parse_alphas(alpha)
    if inf in degrees:
        raise InputError("χ² has no quantiles at df = inf. Leave it out of df.")
    tails = tuple(sorted((*alphas, *(1 - level for level in alphas)), reverse=True))
    _check_size(degrees, tails)
    values = np.transpose([chi2_critical(degrees, tail) for tail in tails])
    return Chi2Table(degrees, tails, values.tolist())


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

    Examples
    --------
    >>> round(f_table(df1=3, df2=10, alpha=0.05).values[0][0][0], 2)
    3.71
    """
    above, below, alphas = parse_degrees(df1, "df1"), parse_degrees(df2, "df2"), parse_alphas(alpha)
    _check_size(above, below, alphas)
    grids = tuple(f_critical(above, np.array(below)[:, None], tail).tolist() for tail in alphas)
    return FTable(above, below, alphas, grids)


def _check_size(*axes: tuple) -> None:
    if (entries := prod(map(len, axes))) > MOST_ENTRIES:
        raise InputError(
            f"That table has {entries:,} entries, past the limit of {MOST_ENTRIES:,}. "
            "Ask for fewer degrees of freedom or levels."
        )


def _digits(value: float) -> str:
    # The last bits of a quantile differ between machines; eight digits do not.
    return f"{value:.8g}"
