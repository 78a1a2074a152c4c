"""The textbook tables of t, χ² and F."""

from collections.abc import Sequence
from fractions import Fraction
from math import floor, inf, log10

from tablegen.basics.inputs import decimal_text
from tablegen.tables.model import Block, Math, Table, Text

Grid = Sequence[Sequence[float]]

_ALPHA = Math("α", r"\alpha")
_CHI2 = Math("χ²", r"\chi^2")
_INFINITY = Math("∞", r"\infty")
_T, _F = Math("t", "t"), Math("F", "F")
_DF1, _DF2 = Math("df₁", r"\mathrm{df}_1"), Math("df₂", r"\mathrm{df}_2")


def t_layout(degrees: Sequence[float], alphas: Sequence[Fraction], values: Grid) -> Table:
    over = tuple(
        (name, *(decimal_text(sides * alpha) for alpha in alphas))
        for sides, name in ((1, "one-sided"), (2, "two-sided"))
    )
    header = ("df", *[""] * len(alphas))
    return Table(
        title=("Critical values of Student's ", _T),
        caption=(
            *("Each column is headed by its one- and two-sided ", _ALPHA, ". "),
            *("Reject when ", _T, " (one-sided) or ", Math("|t|", "|t|"), " (two-sided) "),
            "is at least the entry.",
        ),
        blocks=(Block(header, _rows(degrees, values, 3), keyed=True, over=over),),
        notes=(("The row ", _INFINITY, " is the normal law."),) if inf in degrees else (),
        label="t",
    )


def chi2_layout(degrees: Sequence[float], tails: Sequence[Fraction], values: Grid) -> Table:
    return Table(
        title=("Quantiles of ", _CHI2),
        caption=(
            *("Each column is headed by the chance that ", _CHI2, " exceeds the entry. "),
            *("A test of fit or independence rejects at level ", _ALPHA, " when ", _CHI2),
            *(" is at least the entry under ", _ALPHA, "."),
        ),
        blocks=(Block(("df", *map(decimal_text, tails)), _rows(degrees, values, 3), keyed=True),),
        label="chi2-quantiles",
    )


def f_layout(df1: Sequence[float], df2: Sequence[float], alpha: Fraction, values: Grid) -> Table:
    level = decimal_text(alpha)
    return Table(
        title=("Critical values of ", _F, " at ", _ALPHA, f" = {level}"),
        caption=(
            *("Columns give the numerator's degrees of freedom, ", _DF1, ", and rows the "),
            *("denominator's, ", _DF2, ". Reject when ", _F, " is at least the entry. "),
            "With the larger of two variances as the numerator, the two-sided level is ",
            f"{decimal_text(2 * alpha)}.",
        ),
        blocks=(Block((_DF2, *map(_degree, df1)), _rows(df2, values, 2, digits=4), keyed=True),),
        label=f"f-{level.replace('.', '-')}",
    )


def _rows(
    degrees: Sequence[float], values: Grid, places: int, digits: int = 9
) -> tuple[tuple[Text, ...], ...]:
    return tuple(
        (_degree(df), *(_entry(value, places, digits) for value in row))
        for df, row in zip(degrees, values, strict=True)
    )


def _degree(df: float) -> Text:
    return _INFINITY if df == inf else str(df)


def _entry(value: float, places: int, digits: int) -> str:
    """`places` decimals: fewer past `digits` digits, and more if under three would show."""
    if not 1e-5 <= value < 1e9:
        return f"{value:.3e}"
    whole = floor(log10(float(f"{value:.9g}"))) + 1
    return f"{value:.{max(min(places, digits - whole), 3 - whole, 0)}f}"
