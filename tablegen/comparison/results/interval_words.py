"""A comparison's interval in words, and why it can differ from the verdict."""

from typing import TYPE_CHECKING

from tablegen.difference.results.limit_words import estimate_text, interval_name, limits_text

if TYPE_CHECKING:
    from tablegen.comparison.results.comparison import Comparison

_LABELS = {"difference": "A − B", "ratio": "A / B", "odds-ratio": "Odds ratio"}
_SOURCES = {
    "exact": "it inverts the calibrated max S test",
    "chan-zhang": "it spans all that two one-sided score tests do not reject",
    "newcombe": "it is only approximate",
    "score": "at these sizes it is only approximate",
    "conditional": "it inverts Fisher's one-sided tests",
    "melded": "it inverts McNemar's exact test",
}


def interval_fact(one: "Comparison") -> tuple[str, str]:
    """A label, and the estimate with its limits."""
    estimate = estimate_text(one.intervals[0], one.scale)
    unit = f" {_points(estimate)}" * (one.scale == "difference")
    return _LABELS[one.scale], f"{estimate}{unit} ({_limits(one, 'interval')})"


def interval_clause(one: "Comparison") -> str:
    """The same, to follow the counts in a sentence."""
    estimate, name = estimate_text(one.intervals[0], one.scale), one.scale.replace("-", " ")
    if one.scale == "difference":
        size = f"a difference of {estimate} percentage {_points(estimate)}"
    elif estimate.isalpha():
        size = f"an {estimate} {name}"
    else:
        size = f"{'a' if one.scale == 'ratio' else 'a conditional'} {name} of {estimate}"
    return f", {size} ({_limits(one, 'confidence interval')})"


def disagreement(one: "Comparison") -> str:
    """Why the interval gives another verdict than the rule; empty if it gives the same."""
    if not one.intervals:
        return ""
    (interval,), margin = one.intervals, one.test.margin
    null = 0.0 if one.scale == "difference" else 1.0
    above, below = interval.lower > null - float(margin), interval.upper < null + float(margin)
    excludes = (below if one.alternative == "less" else above) if margin else above or below
    if excludes == one.significant:
        return ""
    value = "the margin" if margin else f"{null:g}"
    return (
        f"The interval {'excludes' if excludes else 'holds'} {value}, unlike this verdict, because "
        f"{_SOURCES[interval.method]}."
    )


def _limits(one: "Comparison", noun: str) -> str:
    (interval,) = one.intervals
    lower, upper = limits_text(interval, one.scale, one.test.margin)
    name = interval_name(interval.method, one.exact_alpha, one.alternative)
    return f"{name} {noun} {lower} to {upper}"


def _points(estimate: str) -> str:
    return "point" if estimate[1:] == "1" else "points"
