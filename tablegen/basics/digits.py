"""Probabilities as text, also below the range of a float."""

from decimal import MIN_EMIN, Context, Decimal
from math import exp, inf

# Below this a float loses digits.
LOG_TINY = -700.0


def from_log(log_value: float, digits: int) -> str:
    """exp(`log_value`) to `digits` significant digits: `0.0228`, `2.52e-360`."""
    if log_value > LOG_TINY or log_value == -inf:
        return f"{exp(log_value):.{digits}g}"
    context = Context(prec=digits, Emin=MIN_EMIN)
    return f"{Decimal(log_value).exp(context).normalize(context):e}"
