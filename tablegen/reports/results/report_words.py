"""What a report says about itself: how it was tested, and what was found."""

import math
from fractions import Fraction

import numpy as np

from tablegen.basics.inputs import decimal_text
from tablegen.reading.stops import listing, plural
from tablegen.reports.comparisons import Comparisons
from tablegen.tables.model import Math, Raw, Text

_CORRECTIONS = {
    "holm": "Holm's correction",
    "bh": "the Benjamini–Hochberg correction (false discovery rate)",
}


def label(name: str, raw: bool) -> Text:
    return Raw(name) if raw else name


def pvalue_text(log_value: float, alpha: Fraction) -> str:
    """Three decimals, or more where three would move the value to the other side of alpha."""
    value = float(f"{math.exp(log_value):.12g}")
    if value < 0.001:
        return "<0.001"
    texts = (f"{value:.{places}f}" for places in range(3, 16))
    return next((t for t in texts if (Fraction(t) <= alpha) == (value <= float(alpha))), str(value))


def procedure_text(found: Comparisons, raw: bool) -> Text:
    """The rule, side, level, correction and family."""
    procedure, counts = found.procedure, found.counts
    who: Text = "All pairs of methods are compared"
    if found.baseline is not None:
        who = ("Each method is compared with ", label(counts.methods[found.baseline], raw))
    within = " within each problem" if len(counts.problems) > 1 else ""
    matched = f" on runs matched by {listing(counts.matched.columns)}" if counts.matched else ""
    side = {
        "two-sided": "two-sided",
        "greater": "one-sided (for a higher rate)",
        "less": "one-sided (for a lower rate)",
    }[procedure.alternative]
    total = plural(len(found.problem), "comparison")
    if procedure.correction == "none":
        correction = f"no correction for the table's {total}"
    elif procedure.family == "table":
        correction = f"{_CORRECTIONS[procedure.correction]} over the whole table ({total})"
    else:
        correction = f"{_CORRECTIONS[procedure.correction]} for each problem separately"
    level = decimal_text(procedure.alpha)
    return (
        who,
        f"{within} by {procedure.title}{matched}, {side}, at ",
        Math(f"α = {level}", rf"\alpha = \mbox{{{level}}}"),
        f", with {correction}.",
    )


def findings(found: Comparisons, raw: bool) -> list[Text]:
    """The notes below the table."""
    procedure = found.procedure
    total, passed = len(found.problem), int(found.significant.sum())
    adjusted = "" if procedure.correction == "none" else "adjusted "
    summary = f"Significant: {passed:,} of {plural(total, 'comparison')}"
    if not passed:
        least = pvalue_text(found.log_adjusted.min(), procedure.alpha)
        summary += f" (smallest {adjusted}p-value: {least})"
    summary += "."
    if passed < total:
        summary += " A difference that is not significant is undecided, not shown to be absent."
    notes: list[Text] = [summary]
    if len(found.hopeless):
        notes.append(too_few_runs(found, raw))
    if unmatched := int(np.count_nonzero(found.unmatched)):
        notes.append(f"Runs without a match are left out of {plural(unmatched, 'comparison')}.")
    if found.untested:
        notes.append(f"Not tested, for want of matched runs: {plural(found.untested, 'pair')}.")
    if not procedure.holds_level:
        notes.append("This test is approximate: its rate of false alarms can exceed the level.")
    return notes


def advice_text(found: Comparisons, needed: dict[int, int]) -> str:
    """`needed` maps a comparison to the runs that a new experiment would take."""
    if not needed:
        return ""
    runs_of = "Runs of each method" if found.wins is None else "Matched runs of each method"
    lines = [
        f"{runs_of} that would give a new experiment on one pair, uncorrected, an 80% "
        "chance of showing a difference of the size seen (the largest seen tend to overstate it):"
    ]
    methods = found.counts.methods
    for i, runs in needed.items():
        a, n_a, b, n_b = found.outcome[:, i]
        problem = found.counts.problems[found.problem[i]]
        lines.append(
            f"  {runs:,} for {methods[found.first[i]]} ({a}/{n_a}) against "
            f"{methods[found.second[i]]} ({b}/{n_b}){' on ' + problem if problem else ''}"
        )
    return "\n".join(lines)


def too_few_runs(found: Comparisons, raw: bool) -> tuple[Text, ...]:
    where: list[Text] = []
    if len(found.hopeless) < len(np.unique(found.problem)):
        for problem in found.hopeless[:5]:
            where += [", " if where else " on ", label(found.counts.problems[problem], raw)]
        if len(found.hopeless) > 5:
            where.append(f" and {len(found.hopeless) - 5:,} more")
    after = "" if found.procedure.correction == "none" else " after the correction"
    return (
        "There are too few runs",
        *where,
        f" for any outcome to be significant{after}, even all successes against none.",
    )
