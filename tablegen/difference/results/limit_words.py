"""An estimate and its limits as text. A limit is rounded outwards, but never across a null value."""

from collections.abc import Collection, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import partial
from math import floor, isfinite, isnan, log10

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
_CSV_PLACES = 6
# A limit that needs more places than these to stay clear of a null value is given in words.
_MOST_EXTRA_PLACES = 6


def points_text(margin: Fraction) -> str:
    """1/10 gives `10 points`."""
    number = percent_text(margin).removesuffix("%")
    return f"{number} point{'s' * (number != '1')}"


def estimate_text(estimate: float, scale: Scale) -> str:
    """A difference in points with its sign, or a ratio."""
    if scale == "difference":
        return f"{100 * estimate:+.3g}" if estimate else "0"
    if not isfinite(estimate):
        return "undefined" if isnan(estimate) else "infinite"
    places = 0 if not estimate else max(2 - _exponent(estimate), 0)
    while float(text := f"{estimate:.{places}f}") == 1 != estimate:
        places += 1
    return text


def limits_text(
    interval: Interval, scale: Scale = "difference", margin: Fraction = Fraction(0)
) -> tuple[str, str]:
    """The two limits: in points with their signs, or as ratios."""
    lower, upper = interval.lower, interval.upper
    near = min(x for x in (interval.estimate - lower, upper - interval.estimate, 1.0) if x > 0)
    texts = []
    for limit, up in ((lower, False), (upper, True)):
        # Enough places for two digits of the distance to the estimate.
        if scale == "difference":
            places = max(3, 1 - _exponent(near))
            text = limit_text(limit, places, up, _nulls(scale, margin))
            words, _, number = text.rpartition(" ")
            points = Decimal(number).scaleb(2)
            texts.append(f"{words} {points:{'+' if points else ''}f}".strip())
        elif limit and isfinite(limit):
            places = max(2 - _exponent(limit), 1 - _exponent(near) if 0.1 < limit < 10 else 0)
            texts.append(limit_text(limit, places, up, _nulls(scale, margin)))
        else:
            texts.append("infinity" if limit else "0")
    return texts[0], texts[1]


def limit_text(limit: float, places: int, up: bool, nulls: Collection[Fraction | int]) -> str:
    """To so many places, or to as many more as it takes to exclude each null that it excludes."""
    sign = 1 if up else -1
    excluded = [null for null in nulls if sign * (float(null) - limit) > 0]
    for shown in range(places, places + _MOST_EXTRA_PLACES + 1):
        text = rounded_outwards(limit, shown, up)
        if all(sign * (null - Fraction(text)) > 0 for null in excluded):
            return text
    return f"just {'under' if up else 'over'} {Decimal(text).normalize():f}"


def shown_limits(
    intervals: Sequence[Interval], scale: Scale = "difference", margin: Fraction = Fraction(0)
) -> dict[str, Shown]:
    """The columns `LOWER` and `UPPER`."""

    def field(limit: float, up: bool) -> str:
        if not isfinite(limit):
            return str(limit)
        places = (
            _CSV_PLACES
            if scale == "difference" or not limit
            else max(_CSV_PLACES - _exponent(limit), 0)
        )
        text = limit_text(limit, places, up, _nulls(scale, margin))
        return repr(limit) if text.startswith("just") else text

    return {
        "lower": Shown([each.lower for each in intervals], partial(field, up=False)),
        "upper": Shown([each.upper for each in intervals], partial(field, up=True)),
    }


def interval_name(method: str, alpha: Fraction, alternative: str) -> str:
    """Such as `95% exact`, to stand before the word interval."""
    side = "" if alternative == "two-sided" else "one-sided "
    return f"{side}{percent_text(1 - alpha)} {METHOD_NAMES[method]}"


def _nulls(scale: Scale, margin: Fraction) -> tuple[Fraction | int, ...]:
    return (0, margin, -margin) if scale == "difference" else (1,)


def _exponent(value: float) -> int:
    return floor(log10(value))
