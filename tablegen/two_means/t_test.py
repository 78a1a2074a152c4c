"""The four t tests, and the checks of their assumptions."""

from dataclasses import dataclass
from fractions import Fraction
from math import hypot, inf, log, sqrt
from typing import Literal, get_args

import numpy as np
from scipy import special

from tablegen.basics.arrays import Floats
from tablegen.basics.digits import true_to_verdict
from tablegen.basics.sides import Alternative
from tablegen.two_means.quantiles import t_critical
from tablegen.two_means.samples import Samples, standardised

MeansTest = Literal["welch", "student", "paired", "one-sample"]

TESTS: tuple[MeansTest, ...] = get_args(MeansTest)
MOST_FOR_SHAPIRO = 5000  # its p-value is calibrated no further


@dataclass(frozen=True)
class Summary:
    name: str
    n: int
    mean: float
    sd: float


@dataclass(frozen=True)
class Check:
    """`statistic` and `pvalue` are None where the data do not allow the check."""

    test: str
    group: str = ""
    statistic: float | None = None
    df: tuple[int, ...] = ()
    pvalue: float | None = None


@dataclass(frozen=True)
class TTest:
    test: MeansTest
    alternative: Alternative
    alpha: float
    mu: float
    groups: tuple[Summary, ...]
    estimate: float
    interval: tuple[float, float]
    statistic: float
    df: float
    pvalue: float
    significant: bool
    effect_size: float
    checks: tuple[Check, ...]


def t_test(
    samples: Samples, test: MeansTest, mu: float, alternative: Alternative, alpha: Fraction
) -> TTest:
    groups, compared = summaries(samples), samples.compared()
    if len(compared.groups) == 1:
        (only,) = summaries(compared)
        estimate, spread, df = only.mean, only.sd, only.n - 1.0
        error = spread / sqrt(only.n)
    else:
        a, b = groups
        origin = samples.groups[0][0]
        estimate = standardised(samples.groups[0] - origin)[0]
        estimate -= standardised(samples.groups[1] - origin)[0]
        if test == "student":
            df = a.n + b.n - 2.0
            spread = hypot(a.sd * sqrt((a.n - 1) / df), b.sd * sqrt((b.n - 1) / df))
            error = spread * sqrt(1 / a.n + 1 / b.n)
        else:
            spread = hypot(a.sd, b.sd) / sqrt(2)
            error = hypot(a.sd / sqrt(a.n), b.sd / sqrt(b.n))
            df = 1 / sum((g.sd / sqrt(g.n) / error) ** 4 / (g.n - 1) for g in groups)
    t = (estimate - mu) / error
    sides = 2 if alternative == "two-sided" else 1
    toward = {"two-sided": abs(t), "greater": t, "less": -t}[alternative]
    pvalue = sides * float(special.stdtr(df, -toward))
    reach = float(t_critical(df, alpha / sides)) * error
    return TTest(
        test=test,
        alternative=alternative,
        alpha=float(alpha),
        mu=mu,
        groups=groups,
        estimate=estimate,
        interval=(
            -inf if alternative == "less" else estimate - reach,
            inf if alternative == "greater" else estimate + reach,
        ),
        statistic=t,
        df=df,
        pvalue=true_to_verdict(log(pvalue), alpha, pvalue <= alpha) if pvalue else 0.0,
        significant=pvalue <= alpha,
        effect_size=(estimate - mu) / spread,
        checks=(*normality_checks(compared), *variance_checks(compared)),
    )


def summaries(samples: Samples) -> tuple[Summary, ...]:
    found = []
    for name, values in zip(samples.names, samples.groups, strict=True):
        n, (mean, spread, _) = len(values), standardised(values)
        found.append(Summary(name, n, mean, spread * sqrt(n / (n - 1))))
    return tuple(found)


def normality_checks(samples: Samples) -> list[Check]:
    from scipy import stats

    checks = []
    for name, values in zip(samples.names, samples.groups, strict=True):
        if 3 <= len(values) <= MOST_FOR_SHAPIRO and np.ptp(values):
            w, p = stats.shapiro(standardised(values)[2])
            checks.append(Check("Shapiro–Wilk", name, float(w), (), float(p)))
        else:
            checks.append(Check("Shapiro–Wilk", name))
    return checks


def variance_checks(samples: Samples) -> list[Check]:
    """F (for two groups), Levene's test about the medians, and Bartlett's."""
    from scipy import stats

    if len(samples.groups) == 1:
        return []
    parts = [standardised(values)[1:] for values in samples.groups]
    unit = max(spread for spread, _ in parts)
    groups = [scores * (spread / unit) for spread, scores in parts]
    variances = [values.var(ddof=1) for values in groups]
    between, within = len(groups) - 1, sum(map(len, groups)) - len(groups)
    f, levene, bartlett = Check("F"), Check("Levene"), Check("Bartlett")
    if min(variances) > 1e-300:
        ratio, df = float(variances[0] / variances[1]), (len(groups[0]) - 1, len(groups[1]) - 1)
        p = 2 * min(special.fdtr(*df, ratio), special.fdtrc(*df, ratio), 0.5)
        f = Check("F", "", ratio, df, float(p))
        statistic, p = stats.bartlett(*groups)
        bartlett = Check("Bartlett", "", float(statistic), (between,), float(p))
    # Levene divides by the spread of the distances from the median, which is nil in a group of 2.
    if any(map(_distances_vary, groups)):
        statistic, p = stats.levene(*groups, center="median")
        levene = Check("Levene", "", float(statistic), (between, within), float(p))
    return [f, levene, bartlett]


def _distances_vary(values: Floats) -> bool:
    """False when the values are all alike, or are two values that are equally common."""
    lowest, highest = np.sum(values == values.min()), np.sum(values == values.max())
    return bool(lowest != highest or lowest + highest < len(values))
