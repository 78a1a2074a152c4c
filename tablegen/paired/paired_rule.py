"""What the tests for paired runs share."""

from abc import abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Literal

import numpy as np

from tablegen.basics.significance import Power, SignificanceTest
from tablegen.numerics.staircase_chance import binomial_law, upper_tails

PairedRuleName = Literal["mcnemar", "mcnemar-midp", "mcnemar-unconditional"]


@dataclass(frozen=True, kw_only=True)
class PairedRule(SignificanceTest):
    """Of the pairs on which the two methods disagree, A wins some and B the rest."""

    paired: bool = True
    needs_pairs: bool = False  # the pairs that agree count too

    @abstractmethod
    def most_losses(self, pairs: int, alternative: str, alpha: Fraction) -> np.ndarray:
        """For each number of discordant pairs up to `pairs`, the most that the winner may lose."""

    def leads(self, cells: np.ndarray) -> np.ndarray:
        return cells[:, 0] - cells[:, 1]

    def runs_per_unit_shift(self, p_a: float, p_b: float, ratio: Fraction) -> float:
        return (p_a + p_b) / max(abs(p_a - p_b), 1e-100) ** 2

    def power_function(self, alternative: str, alpha: Fraction) -> Power:
        @lru_cache(maxsize=8)
        def region(pairs: int) -> np.ndarray:
            return self.most_losses(pairs, alternative, alpha)

        @lru_cache(maxsize=8)
        def given_discordant(pairs: int, only_a: float, only_b: float) -> np.ndarray:
            losses = region(pairs)
            can, chance = (losses >= 0).nonzero()[0], np.zeros(pairs + 1)
            winners = {"greater": [only_a], "less": [only_b]}.get(alternative, [only_a, only_b])
            for wins in filter(None, winners):
                share = wins / (only_a + only_b)
                tails = upper_tails(can - losses[can], can, share)[0] if share < 1 else 0.0
                chance[can] += np.exp(tails)
            return chance

        def power(pairs: int, _: int, only_a: float, only_b: float) -> float:
            # A conditional test's region serves fewer pairs too, so a search needs only a few.
            most = pairs if self.needs_pairs else 1 << max(pairs.bit_length(), 7)
            law = binomial_law(pairs, min(only_a + only_b, 1.0))
            return min(
                float(np.sum(law * given_discordant(most, only_a, only_b)[: pairs + 1])), 1.0
            )

        return power


def facing(alternative: str, wins_a: int, wins_b: int) -> tuple[int, int]:
    """The wins and losses of the method that `alternative` would favour."""
    swap = alternative == "less" or (alternative == "two-sided" and wins_a < wins_b)
    return (int(wins_b), int(wins_a)) if swap else (int(wins_a), int(wins_b))
