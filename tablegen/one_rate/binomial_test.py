"""The exact test of one rate against a value. At one half, it is McNemar's test."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import count
from math import comb, log, log1p
from typing import Any, Self

import numpy as np

from tablegen.basics.errors import InputError, option
from tablegen.basics.inputs import Number, decimal_text, parse_chance
from tablegen.basics.sides import per_side
from tablegen.numerics import many_digits
from tablegen.numerics.binomial import log_upper_tail
from tablegen.numerics.jit import inner, kernel
from tablegen.one_rate.settings import SMALLEST_MISS, normal_deviate

MOST_TRIALS = 10**12  # a tail has some √n terms


@dataclass(frozen=True)
class BinomialTest:
    """Two-sided, it doubles the smaller tail, and so agrees with Clopper and Pearson's interval."""

    rate: Fraction
    mid_p: bool = False  # count only half of the outcome's own chance

    @classmethod
    def against(cls, rate: Number) -> Self:
        """From a rate as the user gave it."""
        chance = parse_chance(rate, option("against").rstrip("="))
        if min(chance, 1 - chance) < Fraction(str(SMALLEST_MISS)):
            raise InputError(
                f"Cannot test against {rate}. Give a rate between 0 and 1, and at least "
                f"{SMALLEST_MISS} from each."
            )
        return cls(chance)

    @property
    def rate_text(self) -> str:
        """`0.5`, or `1/6` where no decimal is exact."""
        text = decimal_text(self.rate)
        return text if Fraction(text) == self.rate else str(self.rate)

    @cached_property
    def of_failures(self) -> "BinomialTest":
        return BinomialTest(1 - self.rate, self.mid_p)

    def log_pvalue(self, k: int, n: int, alternative: str) -> float:
        """log p. With no trials, p is 1."""
        if n == 0:
            return 0.0
        test, k = self._facing(k, n, alternative)
        return min(test._log_tail(k, n) + log(2) * (alternative == "two-sided"), 0.0)

    def rejects(self, k: int, n: int, alternative: str, alpha: Fraction) -> bool:
        """Whether p ≤ α, decided exactly."""
        test, k = self._facing(k, n, alternative)
        return n > 0 and test._passes(k, n, per_side(alpha, alternative))

    def fewest_successes(self, n: np.ndarray, level: Fraction) -> np.ndarray:
        """For each n, the least k whose upper tail is at most `level` < ½; n + 1 if none is."""
        p, q = self._floats
        failing, passing = np.zeros_like(n), n + 1
        # The normal law is rarely out by more than one, so look there before bisecting.
        k = np.ceil(n * p + normal_deviate(float(level)) * np.sqrt(n * p * q)).astype(np.int64)
        for attempt in count():
            if not len(open_ := (passing - failing > 1).nonzero()[0]):
                break
            k = (failing + passing) // 2 if attempt > 3 else np.clip(k, failing + 1, passing - 1)
            excess = np.empty(len(open_))
            _log_tails(k[open_], n[open_], p, q, self.mid_p, excess)
            excess -= log(level)
            passed = excess < 0
            for i in _too_close(excess, n[open_]).nonzero()[0]:
                passed[i] = self._passes(int(k[open_[i]]), int(n[open_[i]]), level)
            passing[open_[passed]], failing[open_[~passed]] = k[open_[passed]], k[open_[~passed]]
        return passing

    @cached_property
    def _floats(self) -> tuple[float, float]:
        return float(self.rate), float(1 - self.rate)

    def _facing(self, k: int, n: int, alternative: str) -> tuple["BinomialTest", int]:
        """The test and count whose upper tail decides. One that holds the mean is ½ or more."""
        low = k * self.rate.denominator < n * self.rate.numerator
        if alternative == "less" or (alternative == "two-sided" and low):
            return self.of_failures, n - k
        return self, k

    def _log_tail(self, k: int, n: int) -> float:
        return _log_tail(k, n, *self._floats, self.mid_p)

    def _passes(self, k: int, n: int, level: Fraction) -> bool:
        if not _too_close(excess := self._log_tail(k, n) - log(level), n):
            return excess < 0
        if n <= many_digits.MOST_EXACT_RUNS:
            up, down = self.rate.numerator, (1 - self.rate).numerator
            own = comb(n, k) * self.rate**k * (1 - self.rate) ** (n - k)
            ratios = ((up * (n - j), down * (j + 1)) for j in range(k, n))
            tail = own * many_digits.series(ratios, None, comb(n, k) * down ** (n - k))
        else:
            mp = many_digits.context()
            tail, own = many_digits.binomial_tail(k, n, mp.convert(self.rate), mp)
        return many_digits.sign(tail - own / 2 if self.mid_p else tail, level) <= 0


def _too_close(excess: Any, n: Any) -> Any:
    """Rounding the rate to a float moves a tail by more as n grows."""
    return abs(excess) <= 1e-9 + 1e-14 * n**0.5


@inner
def _log_tail(k: int, n: int, p: float, q: float, mid_p: bool) -> float:
    log_tail, own_share = log_upper_tail(k, n, p, q)
    return log_tail + log1p(-own_share / 2) if mid_p else log_tail


@kernel
def _log_tails(
    k: np.ndarray, n: np.ndarray, p: float, q: float, mid_p: bool, out: np.ndarray
) -> None:
    for i in range(len(out)):
        out[i] = _log_tail(k[i], n[i], p, q, mid_p)
