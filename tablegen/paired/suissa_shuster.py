"""Suissa and Shuster's unconditional test, which orders by (wins − losses) / √(wins + losses)."""

from collections.abc import Sequence
from fractions import Fraction
from math import log

import numpy as np

from tablegen.basics.sides import per_side
from tablegen.numerics import many_digits
from tablegen.numerics.precise_supremum import mixture_holds
from tablegen.numerics.staircase_chance import upper_tails
from tablegen.numerics.staircase_size import highest_point
from tablegen.numerics.supremum import CLOSE
from tablegen.paired.paired_rule import PairedRule, facing


class _SuissaShuster(PairedRule):
    def log_pvalues(self, cells: np.ndarray, alternative: str) -> np.ndarray:
        return np.array([_log_pvalue(alternative, *counts) for counts in cells.tolist()])

    def rejects(self, counts: Sequence[int], alternative: str, alpha: Fraction) -> bool:
        wins, losses = facing(alternative, *counts[:2])
        level = per_side(alpha, alternative)
        return wins > losses and _holds(_as_extreme(wins, losses, counts[2]), level)

    def outcomes_per_job(self, runs: int) -> int:
        return 1 + 20_000 // (runs + 100)

    def most_losses(self, pairs: int, alternative: str, alpha: Fraction) -> np.ndarray:
        level, n = per_side(alpha, alternative), np.arange(pairs + 1)
        inside, possible = np.full_like(n, -1), (n - 1) // 2
        while len(open_ := (possible > inside).nonzero()[0]):
            # The median of the columns' midpoints rules out a good share of what is left.
            trials = (inside[open_] + possible[open_] + 1) // 2
            i = np.argsort((open_ - 2 * trials) / np.sqrt(open_))[len(open_) // 2]
            outcome = int(open_[i] - trials[i]), int(trials[i]), pairs
            if _holds(region := _as_extreme(*outcome), level):
                inside = region
            else:
                possible = _as_extreme(*outcome, ties=False)
        return inside


def _log_pvalue(alternative: str, wins_a: int, wins_b: int, pairs: int) -> float:
    wins, losses = facing(alternative, wins_a, wins_b)
    if wins <= losses:
        return 0.0  # When no pair ever disagrees, every outcome is as extreme as this.
    log_size = _log_size(*_chances(_as_extreme(wins, losses, pairs)))
    return min(log_size + log(2) * (alternative == "two-sided"), 0.0)


def _as_extreme(wins: int, losses: int, pairs: int, ties: bool = True) -> np.ndarray:
    """For each number of discordant pairs, the most losses that are as extreme, or else −1."""
    n = np.arange(pairs + 1)
    # The least square of a lead, in integers. It is under 2^52, so its root rounds rightly.
    square = np.maximum(((wins - losses) ** 2 * n - ties) // (wins + losses) + 1, 1)
    lead = np.ceil(np.sqrt(square)).astype(np.int64)
    return np.maximum((n - lead) // 2, -1)


def _chances(most_losses: np.ndarray) -> tuple[np.ndarray, float]:
    """A region's chance given each number of discordant pairs, and log of the unit it is in."""
    n, chances = (most_losses >= 0).nonzero()[0], np.zeros(len(most_losses))
    logs = upper_tails(n - most_losses[n], n, 0.5)[0]
    chances[n] = np.exp(logs - logs.max())
    return chances, float(logs.max())


def _log_size(chances: np.ndarray, log_unit: float) -> float:
    return log_unit + log(highest_point(chances, 0.0, 1.0, 0.0)[0])


def _holds(most_losses: np.ndarray, level: Fraction) -> bool:
    rough = _chances(most_losses)
    if abs(excess := _log_size(*rough) - log(level)) > CLOSE:
        return excess < 0
    mp = many_digits.context()
    # Each tail follows from the last by Pascal's rule, in integers.
    exact, count, k, term = [], 1, 0, 1  # count = Σ C(n, 0…k), and term = C(n, k)
    for n, losses in enumerate(most_losses.tolist()):
        if n:
            count, term = 2 * count - term, term * n // (n - k)
        while k < losses:
            term = term * (n - k) // (k + 1)
            count, k = count + term, k + 1
        exact.append(mp.ldexp(count, -n) if losses >= 0 else mp.zero)
    return mixture_holds(exact, *rough, level)


SUISSA_SHUSTER = _SuissaShuster(
    name="mcnemar-unconditional",
    title="Suissa and Shuster's unconditional test",
    holds_level=True,
    needs_pairs=True,
    most_runs=100_000,
    most_planned=1_000,
)
