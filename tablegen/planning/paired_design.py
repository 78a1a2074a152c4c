"""The power of McNemar's test, and the pairs that it needs."""

from fractions import Fraction

import numpy as np

from tablegen.basics.errors import InputError
from tablegen.paired.mcnemar import most_losses
from tablegen.planning.search import ADVISED_POWER, Needed, normal_shift, scan
from tablegen.two_rates.power import binomial_law, upper_tails

MOST_PAIRS = 20_000
_MOST_ADVISED = 2_000


class PairedDesign:
    """A pair is won by A with chance `only_a`, by B with chance `only_b`, and otherwise drawn."""

    def __init__(self, rule: str, alternative: str, alpha: Fraction) -> None:
        self.rule, self.alternative, self.alpha = rule, alternative, alpha
        self._losses = np.empty(0, np.int64)

    def power(self, pairs: int, only_a: float, only_b: float) -> float:
        return _average(self._given_discordant(pairs, only_a, only_b), pairs, only_a + only_b)

    def estimate(self, only_a: float, only_b: float, target: float) -> float:
        """Roughly the pairs needed, by the normal approximation. It decides no answer."""
        gap = max(abs(only_a - only_b), 1e-100)
        shift = normal_shift(self.alternative, self.alpha, target)
        return max((only_a + only_b) * (shift / gap) ** 2, target / gap)

    def needed(self, only_a: float, only_b: float, target: float) -> Needed:
        """The pairs that give the power `target`, for chances that differ."""
        known = np.empty(0)

        def power_at(pairs: int) -> float:
            nonlocal known
            if pairs >= len(known):
                known = self._given_discordant(min(4 * pairs + 100, MOST_PAIRS), only_a, only_b)
            return _average(known, pairs, only_a + only_b)

        far = self.estimate(only_a, only_b, target) > MOST_PAIRS / 2
        hopeless = far and power_at(MOST_PAIRS) < target
        found = None if hopeless else scan(power_at, target, range(1, MOST_PAIRS + 1))
        if found is None:
            raise InputError(
                f"The pairs needed for that power are past the limit of {MOST_PAIRS:,}. Plan for a "
                "larger difference or less power."
            )
        return found

    def _given_discordant(self, most: int, only_a: float, only_b: float) -> np.ndarray:
        """The chance of a verdict for each number of discordant pairs up to `most`."""
        n = np.arange(most + 1)
        if len(self._losses) <= most:
            self._losses = most_losses(self.rule, self.alternative, n, self.alpha)
        losses, chance = self._losses[: most + 1], np.zeros(most + 1)
        can = losses >= 0
        winners = {"greater": [only_a], "less": [only_b]}.get(self.alternative, [only_a, only_b])
        for wins in filter(None, winners):
            share = wins / (only_a + only_b)
            tails = upper_tails(n[can] - losses[can], n[can], share)[0] if share < 1 else 0.0
            chance[can] += np.exp(tails)
        return chance


def advised_pairs(
    rule: str, alternative: str, alpha: Fraction, wins_a: int, wins_b: int, pairs: int
) -> int | None:
    """Pairs for 80% power at the shares seen, or None where that is slow to find or has none."""
    if wins_a == wins_b or alternative == ("less" if wins_a > wins_b else "greater"):
        return None
    design = PairedDesign(rule, alternative, alpha)
    question = wins_a / pairs, wins_b / pairs, ADVISED_POWER
    return None if design.estimate(*question) > _MOST_ADVISED else design.needed(*question).steady


def _average(given_discordant: np.ndarray, pairs: int, discordant: float) -> float:
    law = binomial_law(pairs, min(discordant, 1.0))
    return min(float(np.sum(law * given_discordant[: pairs + 1])), 1.0)
