"""McNemar's test: of the pairs where the two methods disagree, A wins some and B the rest."""

from collections.abc import Sequence
from fractions import Fraction
from math import exp

import numpy as np

from tablegen.basics.inputs import whole_number
from tablegen.basics.sides import per_side
from tablegen.one_rate.binomial_test import BinomialTest
from tablegen.paired.paired_rule import PairedRule

_AT_ONE_HALF = {
    "mcnemar": BinomialTest(Fraction(1, 2)),
    "mcnemar-midp": BinomialTest(Fraction(1, 2), mid_p=True),
}


def most_losses(rule: str, alternative: str, n: np.ndarray, alpha: Fraction) -> np.ndarray:
    """The most of `n` discordant pairs that A can lose and still be significantly ahead, or −1."""
    return n - _AT_ONE_HALF[rule].fewest_successes(n, per_side(alpha, alternative))


def true_size(alternative: str, n: int, losses: int) -> float:
    """The chance that, of n fair pairs, a winner loses no more than `losses`."""
    return exp(_AT_ONE_HALF["mcnemar"].log_pvalue(n - losses, n, alternative))


class _McNemar(PairedRule):
    def log_pvalues(self, cells: np.ndarray, alternative: str) -> np.ndarray:
        test, wins = _AT_ONE_HALF[self.name], cells[:, :2].tolist()
        return np.array([test.log_pvalue(a, a + b, alternative) for a, b in wins])

    def rejects(self, counts: Sequence[int], alternative: str, alpha: Fraction) -> bool:
        a, b = map(int, counts[:2])
        return _AT_ONE_HALF[self.name].rejects(a, a + b, alternative, alpha)

    def most_losses(self, pairs: int, alternative: str, alpha: Fraction) -> np.ndarray:
        return most_losses(self.name, alternative, np.arange(pairs + 1), alpha)

    def check_runs(self, runs: int) -> None:
        whole_number(runs, "The number of pairs", most=self.most_runs)


MCNEMAR = _McNemar(
    name="mcnemar",
    title="McNemar's exact test",
    holds_level=True,
)
MCNEMAR_MID_P = _McNemar(
    name="mcnemar-midp",
    title="McNemar's mid-p test",
    holds_level=False,
)
