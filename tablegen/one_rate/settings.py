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
    elif SMALLEST_MISS <= 1 - number <= 0.5:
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
    successes, trials = aligned(k=k, n=n)
    whole = (np.rint(successes) == successes) & (np.rint(trials) == trials)
    sound = whole & (successes >= 0) & (successes <= trials) & (trials <= MOST_TRIALS)
    if not sound.all():
        raise InputError(_fault(*first_bin(successes, trials, ~sound)))
    return successes, trials


def aligned(**named: Any) -> list[np.ndarray]:
    """The arrays as floats of one shape, with 0 in each bin that any of them masks."""
    arrays = [_numbers(values, name) for name, values in named.items()]
    if len({each.shape for each in arrays}) > 1:
        try:
            arrays = list(np.broadcast_arrays(*arrays))
        except ValueError:
            shapes = (f"{name} has shape {x.shape}" for name, x in zip(named, arrays, strict=True))
            raise InputError(
                f"{' and '.join(shapes)}. Give one n for each k, or one n for all."
            ) from None
    for values in named.values():
        if hasattr(values, "filled"):
            arrays = [np.where(np.ma.getmaskarray(values), 0.0, each) for each in arrays]
    return arrays


def _numbers(values: Any, name: str) -> np.ndarray:
    try:
        if values is not None and not np.iscomplexobj(values):
            return np.asarray(values, dtype=float)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"{name} must be a count or an array of counts, not {str(values)[:40]!r}.")


def first_bin(
    successes: np.ndarray, trials: np.ndarray, faulty: np.ndarray
) -> tuple[str, float, float]:
    """The first faulty bin: as a message names it, and its two counts."""
    index = np.unravel_index(faulty.argmax(), faulty.shape)
    k, n = float(successes[index]), float(trials[index])
    subject = "/".join(repr(count).removesuffix(".0") for count in (k, n))
    if index:
        others = int(faulty.sum()) - 1
        subject += f" at index {', '.join(map(str, index))}"
        subject += f" (the first of {others + 1:,} faulty bins)" if others else ""
    return subject, k, n


def _fault(subject: str, k: float, n: float) -> str:
    if not np.isfinite([k, n]).all():
        return f"{subject} has a missing or infinite count. Give an empty bin as 0 of 0."
    if min(k, n) < 0 or not (k.is_integer() and n.is_integer()):
        return (
            f"{subject} has a {'negative' if min(k, n) < 0 else 'fractional'} count. For weighted "
            f"events, give the sums of the squared weights too, in {option('sumw2')}."
        )
    if k > n:
        return f"{subject} has more successes than runs. Give the successes first."
    return f"{subject} is past the limit of {MOST_TRIALS:.0e} trials."
