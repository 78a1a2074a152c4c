"""The booklet's tables, in order, under the questions that they answer."""

from collections.abc import Callable
from functools import partial

import tablegen
from tablegen.basics.sides import TableSide
from tablegen.tables.result import Result

# By name. Each is computed only when it is wanted.
Tables = dict[str, Callable[[], Result]]

_LEVELS = (0.05, 0.01)


def _lead(side: TableSide, alpha: float, margin: float | None = None) -> Result:
    table = tablegen.critical_values(
        "calibrated", "1-100", None, alpha, side, equal=True, margin=margin
    )
    return table.view(layout="lead")


def _unequal(side: TableSide, alpha: float) -> Result:
    return tablegen.critical_values("calibrated", "1-20", "1-20", alpha, side)


def _published(side: TableSide, alpha: float) -> Result:
    return tablegen.critical_values("taillard", alpha=alpha, alternative=side)


def _levels(stem: str, make: Callable[[TableSide, float], Result], side: TableSide) -> Tables:
    return {f"{stem}-{alpha}": partial(make, side, alpha) for alpha in _LEVELS}


def _runs(stem: str, side: TableSide) -> Tables:
    return {
        f"{stem}-{power}": partial(tablegen.runs_table, alternative=side, power=power)
        for power in (0.8, 0.9, 0.95)
    }


def _intervals(level: str) -> Tables:
    return {
        f"intervals-{level}-{name}": partial(tablegen.efficiency_table, n, level=level)
        for name, n in (("small", "1-24"), ("large", "30,50,100"))
    }


PARTS: dict[str, dict[str, Tables]] = {
    "Two methods, equal numbers of runs": {
        "Do their rates of success differ? Up to 100 runs each. If in doubt, start here.": _levels(
            "lead-two-sided", _lead, "two-sided"
        ),
        "Is A better, where A was chosen beforehand?": _levels("lead-one-sided", _lead, "greater"),
    },
    "Two methods, unequal numbers of runs": {
        "Do their rates differ? Up to 20 runs of each.": _levels(
            "unequal-two-sided", _unequal, "two-sided"
        ),
        "Is A better, where A was chosen beforehand?": _levels(
            "unequal-one-sided", _unequal, "greater"
        ),
    },
    "Stopping early": {
        "May I stop now? For at most 20, 30, 50 or 100 runs each, fixed beforehand.": {
            f"stopping-{n}": partial(tablegen.stopping_table, n) for n in (20, 30, 50, 100)
        },
        "May I stop now, when both methods run on the same cases?": {
            f"stopping-paired-{n}": partial(tablegen.stopping_table, n, paired=True)
            for n in (20, 30, 50, 100)
        },
    },
    "Margins": {
        "Is A no worse than B by more than 5, 10 or 20 points? Up to 100 runs each.": {
            f"margin-{margin}": partial(_lead, "greater", 0.05, margin)
            for margin in (0.05, 0.1, 0.2)
        },
    },
    "Paired runs": {
        "Both methods ran on the same cases. Do they differ?": {"mcnemar": tablegen.mcnemar_table},
    },
    "Planning": {
        "How many runs will show that two rates differ?": _runs("runs-two-sided", "two-sided"),
        "How many will show that A is better?": _runs("runs-one-sided", "greater"),
    },
    "The published rule of Taillard, Wälti and Zuber": {
        "What does a paper that cites $max S < 0.05$ claim, and at what true size?": {
            **_levels("taillard-one-sided", _published, "greater"),
            **_levels("taillard-two-sided", _published, "two-sided"),
        },
    },
    "One rate": {
        "Where does the true rate lie, at 95%? Up to 24 trials, and 30, 50 and 100.": _intervals(
            "0.95"
        ),
        "What is the error bar of a rate? Clopper–Pearson at 1 sigma holds its level.": _intervals(
            "1sigma"
        ),
        "Does the rate differ from one half?": {"binomial": tablegen.binomial_table},
    },
    "Measurements": {
        "Do two means differ? Student's $t$.": {"t": tablegen.t_table},
        "Is a variance, or a set of counts, as supposed? $χ²$.": {
            "chi2-quantiles": tablegen.chi2_table
        },
        "Do two variances differ? $F$, their ratio.": {"f": tablegen.f_table},
    },
}
TABLES: Tables = {
    name: make for part in PARTS.values() for each in part.values() for name, make in each.items()
}
