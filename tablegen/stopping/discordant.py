"""The stopping table for matched runs: the same method, on the pairs that disagree.

At equal rates each such pair is a toss of a fair coin. So one price on the size is enough, and the
size is counted in whole numbers.
"""

from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import accumulate
from math import comb, inf, sqrt
from typing import Any

import numpy as np

from tablegen.stopping.aims import BONUS, verdict_worth
from tablegen.stopping.boundaries import Boundaries, Outlook, State

_BISECTIONS = 16
_FILL_WORK = 30_000


class PairedBoundaries(Boundaries):
    """At look n, that many pairs have disagreed. A won a of them, and B the other b."""

    paired = True

    @cached_property
    def _cells(self) -> tuple[np.ndarray, np.ndarray]:
        return one_sided_limits(self.n_max, self.level)

    def limits(self, n: Any, a: Any) -> tuple[Any, Any]:
        return self._cells[0][n], self._cells[1][n]

    @cached_property
    def true_size(self) -> float:
        return float(_size(self._cells[0], self.two_sided))

    def outlook(self, p_a: float, p_b: float) -> Outlook:
        if p_a + p_b == 0:
            return Outlook(0.0, 0.0, inf)
        shares = np.array([p_a, p_b]) / (p_a + p_b)
        alive, power, looks = np.ones(1), 0.0, 0.0
        for n in range(1, self.n_max + 1):
            looks += alive.sum()
            alive, b = np.convolve(alive, shares), np.arange(n + 1)
            states = self.states(n, n - b, b)
            power += alive[states >= State.A_WINS].sum()
            alive[states != State.GO_ON] = 0
        return Outlook(min(float(power), 1.0), float(looks), float(looks) / (p_a + p_b))


@lru_cache(maxsize=16)
def one_sided_limits(n_max: int, level: Fraction) -> tuple[np.ndarray, np.ndarray]:
    """b_max and b_quit for each n."""
    evidence = _evidence(n_max)
    # No table gains more than this times the level, so at this price the size is within it.
    high = (BONUS + 1) * n_max / float(level)
    low, (b_max, misses) = high / 10**6, _best_limits(evidence, high)
    for _ in range(_BISECTIONS):
        price = sqrt(low) * sqrt(high)
        trial = _best_limits(evidence, price)
        if _size(trial[0]) <= level:
            high, (b_max, misses) = price, trial
        else:
            low = price
    # Spend what is left of the level on the outcomes that came nearest to winning.
    for n in np.argsort(misses, kind="stable")[: _FILL_WORK // n_max].tolist():
        # An outcome that wins must still win after one more pair for A.
        if misses[n] < inf and (n == n_max or b_max[n] < b_max[n + 1]):
            b_max[n] += 1
            b_max[n] -= _size(b_max) > level
    return b_max, _quits(b_max, verdict_worth(n_max, _merit(b_max)))


def _step_back(value: np.ndarray) -> np.ndarray:
    """The mean over the next pair, under a uniform prior on A's share of the pairs."""
    wins_b = np.arange(1, len(value))
    return (value[:-1] * wins_b[::-1] + value[1:] * wins_b) / len(value)


def _evidence(n_max: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each n and b, the chance that A is better, and the odds of a fair coin on the prior."""
    tails = accumulate(comb(n_max + 1, b) for b in range(n_max + 1))
    better = np.array([(2 ** (n_max + 1) - tail) / 2 ** (n_max + 1) for tail in tails])
    fair = np.array([(n_max + 1) * comb(n_max, b) / 2**n_max for b in range(n_max + 1)])
    evidence = [(better, fair)]
    for _ in range(n_max):
        evidence.append((_step_back(evidence[-1][0]), _step_back(evidence[-1][1])))
    return evidence[::-1]


def _best_limits(
    evidence: list[tuple[np.ndarray, np.ndarray]], price: float
) -> tuple[np.ndarray, np.ndarray]:
    """The best b_max at this price, and how far each next b fell short, as a share of its cost."""
    n_max = len(evidence) - 1
    b_max, misses, value = np.full(n_max + 1, -1), np.full(n_max + 1, inf), np.zeros(n_max + 2)
    for n in range(n_max, 0, -1):
        better, fair = evidence[n]
        value, stop = _step_back(value), (n_max - n + BONUS * n_max) * better - price * fair
        wins = stop > value
        wins[(n + 1) // 2 :] = False
        b = int(np.argmin(wins))
        b_max[n], value[:b] = b - 1, stop[:b]
        if 2 * b < n:
            misses[n] = (value[b] - stop[b]) / (price * fair[b])
    return b_max, misses


def _size(b_max: np.ndarray, both: bool = False) -> Fraction:
    """The chance that a fair coin ever lets A win, or either method if `both`."""
    alive, won = np.zeros(len(b_max) + 1, object), 0
    alive[1] = 1
    for n, wins in enumerate(b_max[1:].tolist(), 1):
        alive[1 : n + 2] = alive[1 : n + 2] + alive[: n + 1]
        won = 2 * won + sum(alive[1 : wins + 2]) * (1 + both)
        alive[1 : wins + 2] = 0
        if both:
            alive[n + 1 - wins : n + 2] = 0
    return Fraction(won, 2 ** (len(b_max) - 1))


def _merit(b_max: np.ndarray) -> float:
    """Roughly the chance of a verdict where A is better."""
    value = np.zeros(len(b_max) + 1)
    for wins in b_max[::-1].tolist():
        value = _step_back(value)
        value[: wins + 1] = 1
    return 2 * float(value[0])


def _quits(b_max: np.ndarray, worth: float) -> np.ndarray:
    """Give up where the pairs to come cost more than the chance of a verdict is `worth`."""
    b_quit, value = np.ones_like(b_max), np.zeros(len(b_max) + 1)
    for n in range(len(b_max) - 1, 0, -1):
        value = _step_back(value) - 1
        value[: b_max[n] + 1] = worth
        b_quit[n] = np.argmin(np.append(value > 0, False))
        value[b_quit[n] :] = 0
    return b_quit
