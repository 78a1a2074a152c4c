"""A t test and BEST as tables."""

from collections.abc import Iterable
from fractions import Fraction
from math import floor, isinf, log, log10

from tablegen.basics.digits import value_text
from tablegen.basics.inputs import exact_number, percent_text
from tablegen.basics.sides import side_name
from tablegen.tables.model import Block, Math, Table, Text
from tablegen.two_means.best import Best
from tablegen.two_means.t_test import MOST_FOR_SHAPIRO, Check, TTest

SYMBOLS = {
    "mu1": Math("μ₁", r"\mu_1"),
    "mu2": Math("μ₂", r"\mu_2"),
    "difference": Math("μ₁ − μ₂", r"\mu_1 - \mu_2"),
    "sigma1": Math("σ₁", r"\sigma_1"),
    "sigma2": Math("σ₂", r"\sigma_2"),
    "sigma_difference": Math("σ₁ − σ₂", r"\sigma_1 - \sigma_2"),
    "nu": Math("ν", r"\nu"),
    "effect_size": Math("Effect size", r"\mathrm{Effect\ size}"),
}
_TITLES = {
    "welch": "Welch's",
    "student": "Student's",
    "paired": "Paired",
    "one-sample": "One-sample",
}
_CLAIMS = {"two-sided": "differs from", "greater": "is above", "less": "is below"}
_VERDICTS = {
    "greater": "Greater: the HDI of {} lies above {}.",
    "less": "Less: the HDI of {} lies below {}.",
    "equivalent": "Practically equivalent: the HDI of {} lies inside {}.",
    "undecided": "Undecided: the HDI of {} overlaps {}.",
}
_T, _P = Math("t", "t"), Math("p", "p")


def t_test_layout(result: TTest) -> tuple[Table, Table]:
    names = [group.name for group in result.groups]
    subject = f"mean of {names[0]}" if len(names) == 1 else f"mean difference, {' − '.join(names)},"
    claim = f"the {subject} {_CLAIMS[result.alternative]} {_signed(f'{result.mu:.12g}')}"
    alpha = exact_number(result.alpha, "alpha")
    level = percent_text(alpha)
    verdict = f"Undecided at {level}: the data do not show that {claim}."
    if result.significant:
        verdict = f"Significant at {level}: {claim}."
    reach = min(abs(end - result.estimate) for end in result.interval)
    scale = min(reach, *(group.sd or reach for group in result.groups))
    groups = tuple(
        (g.name, str(g.n), number(g.mean, scale), number(g.sd, scale)) for g in result.groups
    )
    row = (
        number(result.estimate, reach),
        interval(result.interval, reach, [result.mu]),
        number(result.statistic, 1),
        f"{result.df:.2f}".removesuffix(".00"),
        _pvalue(result.pvalue, alpha),
        number(result.effect_size, 1),
    )
    header = (
        "Mean" if len(names) == 1 else "Difference",
        f"{percent_text(1 - alpha)} interval",
        *(_T, "df", _P, ("Cohen's ", Math("d", "d"))),
    )
    test = Table(
        title=(f"{_TITLES[result.test]} ", _T, f" test, {side_name(result.alternative)}"),
        caption=verdict,
        blocks=(
            Block(("Group", "n", "Mean", "SD"), groups, align="lrrr"),
            Block(header, (row,), stub=0),
        ),
        label="t-test",
    )
    return test, _checks_layout(result.checks, alpha)


def best_layout(result: Best) -> Table:
    rows = []
    for name, estimate in result.estimates().items():
        symbol: Text = SYMBOLS[name]
        if name[-1].isdigit():
            symbol = (symbol, f" ({result.names[int(name[-1]) - 1]})")
        # The effect size's interval is known to two digits of its length.
        scale = (estimate.hdi[1] - estimate.hdi[0]) * (5 if name == "effect_size" else 0.5)
        marks = (result.rope or [result.mu]) if estimate is result.difference else ()
        rows.append((symbol, number(estimate.mean, scale), interval(estimate.hdi, scale, marks)))
    subject = SYMBOLS["difference" if result.mu2 else "mu1"]
    null = _signed(f"{result.mu:.12g}")
    target, chances = null, f"is above {null} with probability {_chance(result.p_greater)}"
    if result.rope and result.p_rope is not None:
        target = _signed("the ROPE [{:.12g}, {:.12g}]".format(*result.rope))
        chances += f", and inside the ROPE with probability {_chance(result.p_rope)}"
    before, after = _VERDICTS[result.verdict].split("{}", 1)
    return Table(
        title="Bayesian estimation (BEST)",
        caption=(before, subject, after.format(target), " ", subject, f" {chances}."),
        blocks=(Block(("Quantity", "Mean", hdi_name(result)), tuple(rows), align="lrr"),),
        notes=(
            "HDI: the shortest interval that holds this much of the posterior."
            + (" ROPE: the region of practical equivalence." if result.rope else ""),
        ),
        label="best",
    )


def hdi_name(result: Best) -> str:
    return f"{percent_text(exact_number(result.level, 'level'))} HDI"


def number(value: float, scale: float) -> str:
    """`value`, down to the third digit of `scale`."""
    if isinf(value):
        return "∞" if value > 0 else "−∞"
    if not scale:
        return _signed(f"{value:.12g}")
    places = 2 - floor(log10(scale))
    if -3 <= places <= 8 and abs(value) < 1e15:
        return _signed(f"{value:z.{max(places, 0)}f}")
    digits = floor(log10(abs(value) or scale)) + places
    return _signed(f"{value:z.{min(max(digits, 0), 15)}e}")


def interval(ends: tuple[float, float], scale: float, marks: Iterable[float] = ()) -> str:
    """With digits enough to show on which side of each mark, such as the null, its ends lie."""
    scale = min([scale, *(100 * abs(end - mark) for mark in marks for end in ends if end != mark)])
    return f"[{number(ends[0], scale)}, {number(ends[1], scale)}]"


def _checks_layout(checks: tuple[Check, ...], alpha: Fraction) -> Table:
    rows = tuple(
        (
            check.test,
            f"{check.group} is normal" if check.test == "Shapiro–Wilk" else "equal variances",
            "–" if check.statistic is None else _signed(f"{check.statistic:#.4g}".rstrip(".")),
            ", ".join(map(str, check.df)),
            "–" if check.pvalue is None else _pvalue(check.pvalue, alpha),
        )
        for check in checks
    )
    gaps = (
        "A dash marks a check that these data do not allow: each needs values that vary, and "
        f"Shapiro–Wilk needs 3 to {MOST_FOR_SHAPIRO:,} of them."
    )
    return Table(
        title="Checks of the assumptions",
        caption=("A small ", _P, " speaks against the assumption. No check changes the test."),
        blocks=(Block(("Check", "Assumption", "Statistic", "df", _P), rows, align="llrrr"),),
        notes=(gaps,) if any(check.pvalue is None for check in checks) else (),
        label="t-test-checks",
    )


def _pvalue(p: float, alpha: Fraction) -> str:
    if p < 1e-300:
        return "< 1e-300"
    text, padded = value_text(log(p), alpha, p <= float(alpha)), f"{p:#.3g}"
    return padded if float(padded) == float(text) else text


def _chance(p: float) -> str:
    return "over 0.9999" if p > 0.9999 else "under 0.0001" if p < 0.0001 else f"{p:.4f}"


def _signed(text: str) -> str:
    return text.replace("-", "−").replace("e−", "e-")
