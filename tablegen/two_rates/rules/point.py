"""The conditional chance of the one outcome seen, set against α as if it were a p-value."""

from tablegen.two_rates.kernels.statistics import POINT
from tablegen.two_rates.threshold import ThresholdRule

POINT_PROBABILITY = ThresholdRule(
    name="point",
    title="the point-probability rule",
    summary="The outcome's own chance < alpha.",
    holds_level=False,
    has_pvalue=False,
    alternatives=("two-sided",),
    doubles=False,
    kind=POINT,
    value_name="point probability",
)
