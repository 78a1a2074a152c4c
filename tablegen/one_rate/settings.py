"""Levels, priors and counts as users give them."""

import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from math import erfc, sqrt
from statistics import NormalDist
from typing import Any

import numpy as np

from tablegen.basics.count_arrays import broadcast_numbers, first_index
from tablegen.basics.errors import InputError, option
from tablegen.basics.inputs import (
    Number,
    decimal_text,
    exact_number,
    parse_proportion,
    percent_text,
)

MOST_TRIALS = 10**15  # every count up to here, and its neighbours, is an exact float
SMALLEST_MISS = 1e-15
PRIOR_SHAPES = (0.001, 1e12)
NO_NUMBER = "a count that is missing, infinite or no number. Give an empty bin as 0 of 0."

PriorLike = str | tuple[Number, Number] | None

_SIGMAS = re.compile(r"(.+?)[\s-]*(?:sigmas?|σ)", re.IGNORECASE)


@dataclass(frozen=True)
class Level:
    alpha: float  # 1 − level, kept apart so that 5 sigma loses no digits
    value: float
    sigmas: str = ""  # "1" for 1sigma

    @property
    def z(self) -> float:
        return normal_deviate(self.alpha / 2)

    @property
    def percent(self) -> str:
        """`95%` as typed, or `68.27%` for 1 sigma."""
        if self.sigmas:
            return f"{100 * (1 - Decimal(self.alpha)):.{self.percent_places + 1}f}%"
        return percent_text(Fraction(str(self.value)))

    @property
    def percent_places(self) -> int:
        """Enough decimals to tell a percentage near the level from 100%."""
        return max(1, -int(f"{self.alpha:e}".split("e")[1]) - 1)

    def __str__(self) -> str:
        return f"{self.percent} ({self.sigmas} sigma)" if self.sigmas else self.percent


@dataclass(frozen=True)
class Prior:
    a: float
    b: float
    name: str


UNIFORM = Prior(1.0, 1.0, "uniform")
_NAMED_PRIORS = {"uniform": UNIFORM, "flat": UNIFORM, "jeffreys": Prior(0.5, 0.5, "Jeffreys")}


def normal_deviate(mass: float) -> float:
    """The z that leaves `mass` of the normal law above it."""
    return -NormalDist().inv_cdf(mass)


def parse_level(level: Number) -> Level:
    """A confidence level from `0.95`, `95%` or `1sigma`."""
    return _parse_level(str(float(level) if isinstance(level, Fraction) else level).strip())


@lru_cache
def _parse_level(text: str) -> Level:
    mend = "Write it as 0.95, 95% or 1sigma."
    try:
        in_sigmas = _SIGMAS.fullmatch(text)
        number = exact_number(in_sigmas[1], "") if in_sigmas else parse_proportion(text, "")
    except InputError:
        raise InputError(f"Cannot read {text[:40]!r} as a level. {mend}") from None
    if in_sigmas:
        alpha = erfc(number / sqrt(2)) if 0 < number < 50 else 0.0
        if SMALLEST_MISS <= alpha <= 0.5:
            return Level(alpha, 1 - alpha, decimal_text(number))
    elif 0.5 <= number < 1 and float(1 - number) >= SMALLEST_MISS:
        return Level(float(1 - number), float(number))
    elif 50 <= number < 100:
        mend = f"For {decimal_text(number)}%, write {decimal_text(number / 100)}."
    elif 0 < number < 0.5:
        mend = f"For alpha = {decimal_text(number)}, write {decimal_text(1 - number)}."
    raise InputError(
        f"A level must be at least 50% and short of 100% (8 sigma at most), but is {text}. {mend}"
    )


def parse_prior(prior: PriorLike) -> Prior:
    """A beta prior from its name, `A,B` or a pair. None is the uniform one."""
    if prior is None:
        return UNIFORM
    if named := _NAMED_PRIORS.get(str(prior).strip().lower()):
        return named
    try:
        parts = prior.split(",") if isinstance(prior, str) else prior
        a, b = (exact_number(part, "") for part in parts)
    except (TypeError, ValueError):
        raise InputError(
            f"Cannot read {prior!r} as a prior. Give uniform, jeffreys, or the two shapes of a "
            "beta law, such as 2,5."
        ) from None
    least, most = PRIOR_SHAPES
    name = f"Beta({decimal_text(a)}, {decimal_text(b)})"
    if not (max(a, b) <= most and min(a, b) >= Fraction(str(least))):
        raise InputError(f"The prior {name} needs both shapes between {least} and {most:g}.")
    return Prior(float(a), float(b), name)


def parse_counts(k: Any, n: Any) -> tuple[np.ndarray, np.ndarray]:
    """Whole counts with 0 ≤ k ≤ n, as floats of one shape. A masked bin counts as empty."""
    (successes, trials), labels = read_bins(k=k, n=n)
    whole = (np.rint(successes) == successes) & (np.rint(trials) == trials)
    if (whole & (successes >= 0) & (successes <= trials) & (trials <= MOST_TRIALS)).all():
        return successes, trials
    weighted = f"For weighted events, give the sums of squared weights too, in {option('sumw2')}."
    faults = {
        NO_NUMBER: ~np.isfinite([successes, trials]).all(axis=0),
        f"a fractional count. {weighted}": ~whole,
        "a negative count. Counts, and weighted sums too, start at 0.": np.minimum(
            successes, trials
        )
        < 0,
        "more successes than runs. Give the successes first.": successes > trials,
        f"more trials than the limit of {MOST_TRIALS:.0e}.": trials > MOST_TRIALS,
    }
    raise first_fault(successes, trials, labels, faults)


def read_bins(**given: Any) -> tuple[list[np.ndarray], Any]:
    """Floats of one shape, with 0 in each bin that any of them masks; and their pandas index."""
    arrays, labels = broadcast_numbers(given)
    for values in given.values():
        if hasattr(values, "filled"):
            arrays = [np.where(np.ma.getmaskarray(values), 0.0, each) for each in arrays]
    return [each.astype(float) for each in arrays], labels


def first_fault(k: np.ndarray, n: np.ndarray, labels: Any, faults: dict[str, Any]) -> InputError:
    """The error for the first faulty bin. `faults` has what each can have, and the bins that do."""
    faulty = np.any(list(faults.values()), axis=0)
    place, index = first_index(faulty, labels)
    subject = "/".join(repr(float(counts[place])).removesuffix(".0") for counts in (k, n))
    if index:
        subject += f" at index {index}"
        subject += f" (the first of {faulty.sum():,} faulty bins)" if faulty.sum() > 1 else ""
    return InputError(f"{subject} has {next(x for x, bins in faults.items() if bins[place])}")
