"""Numbers as text that never says more than the number does."""

from decimal import MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from math import exp, floor, inf, isfinite, nextafter

# Below this a float loses digits.
LOG_TINY = -700.0
# p-values are good to a tenth of this share.
CLOSE_CALL = 1e-8


def from_log(log_value: float, digits: int) -> str:
    """exp(`log_value`) to `digits` significant digits: `0.0228`, `2.52e-360`."""
    if log_value > LOG_TINY or log_value == -inf:
        return f"{exp(log_value):.{digits}g}"
    context = Context(prec=digits, Emin=MIN_EMIN)
    return f"{Decimal(log_value).exp(context).normalize(context):e}"


def is_close_call(value: float, level: float) -> bool:
    """Whether rounding could have put a value on the wrong side of the level."""
    return abs(value - level) <= CLOSE_CALL * level


def true_to_verdict(log_value: float, level: Fraction, passed: bool, strict: bool = False) -> float:
    """A p-value as a float, kept on its exact side of the level where rounding could cross it.

    A value equal to the level passes, unless the rule is `strict`.
    """
    value, limit = exp(log_value), float(level)
    if not is_close_call(value, limit):
        return value
    if passed == strict:
        limit = nextafter(limit, 0 if passed else 1)
    return min(value, limit) if passed else max(value, limit)


def value_text(
    log_value: float,
    level: Fraction,
    passed: bool,
    digits: int = 3,
    style: str = "g",
    strict: bool = False,
) -> str:
    """`digits` digits, or as many more as it takes to show which side of the level it is on.

    They are significant digits, or decimal places if `style` is "f".
    """
    if log_value < LOG_TINY and style == "g":
        return from_log(log_value, digits)
    value = true_to_verdict(log_value, level, passed, strict)
    may_equal = passed != strict and abs(value - level) < 1e-11 * level
    below = passed if value == float(level) else value < level
    for shown in range(digits, digits + 120):
        text = f"{value:.{shown}{style}}"
        printed = Fraction(text)
        if may_equal if printed == level else (printed < level) == below:
            break
        if float(text) == value:
            break
    return text


def rounded_outwards(value: float, places: int, up: bool) -> str:
    """A limit to so many decimal places, rounded away from its interval."""
    if not isfinite(value):
        return str(value)
    # From the shortest decimal, so that the float 0.1 is not taken for more than a tenth.
    step, mode = Decimal(1).scaleb(-places), ROUND_CEILING if up else ROUND_FLOOR
    rounded = Decimal(repr(float(value))).quantize(step, mode, Context(prec=700))
    return f"{rounded if rounded else abs(rounded):f}"


def rate_text(successes: int, runs: int) -> str:
    """A percentage that is 0% or 100% only when it is so."""
    digits = 3
    while (text := f"{100 * successes / runs:.{digits}g}") == "100" and successes < runs:
        digits += 1
    return f"{text}%"


def power_text(power: float) -> str:
    """Rounded down, so that 79.99% does not read as 80%."""
    return f"{floor(1000 * power + 1e-9) / 10:.1f}%"
