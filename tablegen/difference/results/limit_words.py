"""An estimate and its limits as text. Limits are rounded outwards, but never onto a null."""

from collections.abc import Collection, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import partial
from math import floor, inf, isfinite, isnan, log10

import numpy as np

from tablegen.basics.digits import rounded_outwards
from tablegen.basics.inputs import percent_text
from tablegen.difference.intervals import Interval, Scale
from tablegen.tables.columns import Column, Shown

METHOD_NAMES = {
    "exact": "exact",
    "chan-zhang": "Chan–Zhang",
    "newcombe": "approximate Newcombe",
    "score": "approximate score",
    "conditional": "exact conditional",
    "melded": "melded",
}
LOWER = Column("lower", "number", "The lower limit, rounded down.")
UPPER = Column("upper", "number", "The upper limit, rounded up.")
# A limit that needs more places than these to stay clear of a null value is given in words.
_MOST_EXTRA_PLACES = 6


def estimate_text(interval: Interval, scale: Scale = "difference") -> str:
    """A difference in points with its sign, or a ratio, to the places of its limits or more."""
    estimate = interval.estimate
    if not isfinite(estimate):
        return "undefined" if isnan(estimate) else "infinite"
    if not estimate:
        return "0"
    places = max(2 - _exponent(estimate), _places(interval))
    number = Decimal(f"{estimate:.{places}f}").scaleb(2 * (scale == "difference"))
    return f"{number.normalize():{'+' * (scale == 'difference')}f}"


def limits_text(
    interval: Interval, scale: Scale = "difference", margin: Fraction = Fraction(0)
) -> tuple[str, str]:
    """The two limits: in points with their signs, or as ratios."""

    def text(limit: float, up: bool) -> str:
        if scale != "difference" and limit in (0, inf):
            return "infinity" if limit else "0"
        least = 3 if scale == "difference" else 2 - _exponent(limit)
        places = max(least, _places(interval) if limit < 10 else 0)
        return limit_text(limit, places, up, scale, margin)

    return text(interval.lower, False), text(interval.upper, True)


def limit_text(
    limit: float, places: int, up: bool, scale: Scale = "difference", margin: Fraction = Fraction(0)
) -> str:
    """One finite limit. `places` counts decimals of the value itself, not of points."""
    number, is_clear = _outwards(limit, places, up, _nulls(scale, margin))
    number = number.scaleb(2 * (scale == "difference"))
    sign = "+" if number and scale == "difference" else ""
    if is_clear:
        return f"{number:{sign}f}"
    return f"just {'under' if up else 'over'} {number.normalize():{sign}f}"


def shown_limits(
    lower: Sequence[float] | np.ndarray,
    upper: Sequence[float] | np.ndarray,
    scale: Scale = "difference",
    margin: Fraction = Fraction(0),
) -> dict[str, Shown]:
    """The columns `LOWER` and `UPPER`: six places, or four digits if that is more."""
    nulls = _nulls(scale, margin)

    def field(limit: float, up: bool) -> str:
        if not isfinite(limit):
            return str(limit)
        places = min(max(6, 3 - _exponent(limit or 1)), 20)
        number, is_clear = _outwards(limit, places, up, nulls)
        return f"{number:f}" if is_clear else repr(limit)

    return {
        "lower": Shown(lower, partial(field, up=False)),
        "upper": Shown(upper, partial(field, up=True)),
    }


def interval_name(method: str, alpha: Fraction, alternative: str) -> str:
    """Such as `95% exact`, to stand before the word interval."""
    side = "" if alternative == "two-sided" else "one-sided "
    return f"{side}{percent_text(1 - alpha)} {METHOD_NAMES[method]}"


def _outwards(
    limit: float, places: int, up: bool, nulls: Collection[Fraction | int]
) -> tuple[Decimal, bool]:
    """With more places if it takes them to stay clear of each null; and whether that was enough."""
    sign = 1 if up else -1
    excluded = [null for null in nulls if sign * (float(null) - limit) > 0]
    for shown in range(places, places + _MOST_EXTRA_PLACES + 1):
        number = Decimal(rounded_outwards(limit, shown, up))
        if is_clear := all(number < null if up else number > null for null in excluded):
            break
    return number, is_clear


def _nulls(scale: Scale, margin: Fraction) -> tuple[Fraction | int, ...]:
    return (1,) if scale != "difference" else (0, margin, -margin) if margin else (0,)


def _places(interval: Interval) -> int:
    """Enough for two digits of the distance from the estimate to a limit."""
    gaps = interval.estimate - interval.lower, interval.upper - interval.estimate
    return 1 - _exponent(min(gap for gap in (*gaps, 10.0) if gap > 0))


def _exponent(value: float) -> int:
    return floor(log10(abs(value)))
