"""One rate on the page: its intervals, then its errors."""

from fractions import Fraction
from math import floor, log10

import numpy as np

from tablegen.basics.digits import value_text
from tablegen.basics.inputs import percent_text
from tablegen.basics.sides import side_name
from tablegen.one_rate.coverage import slack
from tablegen.one_rate.results.interval_layout import ESTIMATE, LEAST_COVERAGE, K
from tablegen.one_rate.results.rounding import DOWN, UP, coverage_text, fixed, significant
from tablegen.one_rate.summary import MOST_TRIALS_FOR_COVERAGE, Decision, Interval, Summary
from tablegen.tables.model import Block, Math, Table, Text
from tablegen.tables.prose import prose

TINY = 1e-4  # below this, leading zeros are harder to count than an exponent is to read


def decimals(summary: Summary) -> int:
    return min(max(4, _last_place(summary)), 15)


def rate_table(summary: Summary) -> Table:
    level = summary.recipes[0].level
    meaning = f"Least coverage is {LEAST_COVERAGE}."
    if summary.n > MOST_TRIALS_FOR_COVERAGE:
        meaning += f" It is computed for up to {MOST_TRIALS_FOR_COVERAGE:,} trials."
    notes: list[Text] = [meaning]
    if summary.k in (0, summary.n):
        notes.append(_why_the_error_fails(summary))
    kind = "Intervals"
    if summary.decision:
        kind = f"{side_name(summary.recipes[0].alternative).capitalize()} interval"
    header = ("Method", "Lower", "Upper", "Least coverage")
    rows = tuple(_interval_row(summary, interval) for interval in summary.intervals.values())
    return Table(
        title=(f"The rate {summary.k}/{summary.n} = ", number_text(summary, summary.estimate)),
        caption=_verdict(summary, summary.decision) if summary.decision else "",
        blocks=(
            Block(header, rows, f"{kind} at {level}, rounded outwards", align="lllr"),
            _errors(summary),
        ),
        notes=tuple(notes),
        label=f"rate-{summary.k}-of-{summary.n}",
    )


def _verdict(summary: Summary, decision: Decision) -> Text:
    side, value = summary.recipes[0].alternative, decision.test.rate_text
    p = value_text(decision.log_pvalue, decision.alpha, decision.significant)
    test = f"(exact binomial test, {side_name(side)}, $p = {p}$)"
    level = percent_text(decision.alpha)
    if decision.significant:
        claim = "above" if Fraction(summary.k, summary.n) > decision.test.rate else "below"
        return prose(f"Significant at {level}: the rate is {claim} {value} {test}.")
    claim = {"two-sided": "differs from", "greater": "is above", "less": "is below"}[side]
    return prose(
        f"Undecided at {level}: the data do not show that the rate {claim} {value} {test}."
    )


def _interval_row(summary: Summary, interval: Interval) -> tuple[Text, ...]:
    recipe = interval.recipe
    if interval.least_coverage is not None:
        least = coverage_text(interval.least_coverage, recipe.level)
    else:
        least = f"{recipe.level.percent} or more" if recipe.method.holds_level else "not assured"
    lower, upper = (
        limit_text(summary, interval.lower, DOWN),
        limit_text(summary, interval.upper, UP),
    )
    return recipe.label, lower, upper, least


def _errors(summary: Summary) -> Block:
    posterior, prior = summary.posterior, summary.recipes[0].prior
    binomial = Math("√(p(1 − p)/N)", r"\sqrt{p(1-p)/N}")
    values: tuple[tuple[Text, float], ...] = (
        (("Estimate ", Math("p = K/N", "p = K/N")), summary.estimate),
        (("Binomial error ", binomial), summary.binomial_error),
        (("Poisson error ", Math("(√K)/N", r"\sqrt{K}/N")), summary.poisson_error),
        ("Posterior mode", posterior.mode),
        ("Posterior mean", posterior.mean),
        ("Posterior deviation", posterior.deviation),
    )
    rows = tuple((name, number_text(summary, value)) for name, value in values)
    return Block(("Quantity", "Value"), rows, f"Errors, with the {prior.name} prior", align="ll")


def _why_the_error_fails(summary: Summary) -> Text:
    k, n = summary.k, summary.n
    even_odds = 0.5 ** (1 / n) if k else -np.expm1(np.log(0.5) / n)
    return (
        "The binomial error is 0 only because it takes ",
        ESTIMATE,
        f" = {k // n} for the true rate, at which ",
        K,
        " cannot vary. Yet a rate of ",
        number_text(summary, even_odds),
        f" gives {k}/{n} half the time. Quote an interval instead.",
    )


def limit_text(summary: Summary, limit: float, way: int) -> Text:
    if 0 < limit < TINY:
        digits = _digits(summary, limit)
        return _scientific(significant(np.array([limit]), digits, way)[0], digits)
    return fixed(np.array([limit]), decimals(summary), way)[0]


def number_text(summary: Summary, value: float) -> Text:
    if 0 < value < TINY:
        return _scientific(value, _digits(summary, value))
    return f"{value:.{0 if value in (0, 1) else decimals(summary)}f}"


def _scientific(value: float, digits: int) -> Math:
    mantissa, power = f"{value:.{digits - 1}e}".split("e")
    return Math(f"{mantissa}e{int(power)}", rf"{mantissa} \times 10^{{{int(power)}}}")


def _digits(summary: Summary, value: float) -> int:
    """Three, or more where the uncertainty is smaller than the value."""
    return max(3, 1 + floor(log10(value)) + _last_place(summary))


def _last_place(summary: Summary) -> int:
    """Enough for three digits of the uncertainty, and to keep a rejected value outside."""
    place = 2 - floor(log10(summary.posterior.deviation))
    if summary.decision and summary.decision.significant:
        (interval,), rate = summary.intervals.values(), float(summary.decision.test.rate)
        gap = max(interval.lower - rate, rate - interval.upper)
        # Any closer, and p equals the level: the value is the limit itself.
        if gap > slack(np.array(rate)):
            return max(place, -floor(log10(gap)))
    return place
