"""A comparison as data: the columns of its CSV, frame and JSON."""

from typing import TYPE_CHECKING, Any

from tablegen.difference.results.limit_words import LOWER, UPPER, shown_limits
from tablegen.tables import columns as shared
from tablegen.tables.columns import Column

if TYPE_CHECKING:
    from tablegen.comparison.results.comparison import Comparison

COUNTS = {
    column.name: column
    for column in (
        *(shared.A, shared.N_A, shared.B, shared.N_B),
        Column("wins_a", "integer", "Pairs in which only A succeeded."),
        Column("wins_b", "integer", "Pairs in which only B succeeded."),
        Column("pairs", "integer", "All pairs."),
    )
}
_VALUE = Column("value", "number", "What the rule sets against alpha.", 10)
_EQUIVALENT = Column("equivalent", "boolean", "Whether each is no worse by more than the margin.")
INTERVAL = (
    Column("scale", "string", "difference (A's rate less B's), ratio or odds-ratio."),
    Column("estimate", "number", "The value seen on that scale.", 10),
    *(LOWER, UPPER),
    Column("interval", "string", "The interval's method."),
    Column("approximate", "boolean", "Whether its coverage can fall short of 1 - alpha."),
)


def columns_of(result: "Comparison") -> tuple[Column, ...]:
    return (
        *(shared.RULE, shared.ALTERNATIVE, shared.ALPHA),
        *(COUNTS[name] for name in result.evidence.names),
        *(shared.PVALUE, shared.SIGNIFICANT, shared.HOLDS_LEVEL),
        *[_VALUE] * (not result.test.paired),
        *(shared.MARGIN, _EQUIVALENT) * bool(result.margin),
        *INTERVAL * result.shows_intervals,
    )


def interval_batch(result: "Comparison") -> dict[str, Any]:
    found = result.intervals
    lower, upper = [each.lower for each in found], [each.upper for each in found]
    return shown_limits(lower, upper, result.scale, result.test.margin) | {
        "scale": result.scale,
        "estimate": [each.estimate for each in found],
        "interval": [each.method for each in found],
        "approximate": [not each.is_exact for each in found],
    }
