"""McNemar's test: of the pairs where the two methods disagree, A wins some and B the rest."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import count
from math import comb, exp, log, log1p
from statistics import NormalDist

import numpy as np

from tablegen.basics.inputs import whole_number
from tablegen.numerics.binomial import log_upper_tail
from tablegen.paired.paired_rule import PairedRule, facing
from tablegen.two_rates import precise
from tablegen.two_rates.power import upper_tails

PAIRED_RULES = ("mcnemar", "mcnemar-midp")
PAIRED_TITLES = {"mcnemar": "McNemar's exact test", "mcnemar-midp": "McNemar's mid-p test"}


def names_paired_rule(name: object) -> bool:
    """Whether a rule's name, as typed, asks for McNemar's test."""
    return str(name).lower().startswith("mcnemar")


def paired_log_pvalue(rule: str, alternative: str, wins_a: int, wins_b: int) -> float:
    """log p. With no discordant pair, p is 1."""
    wins, losses = facing(alternative, wins_a, wins_b)
    if wins + losses == 0:
        return 0.0
    # Uncompiled, this is quick enough for one sum, and numba is never started.
    log_tail, own_share = log_upper_tail(wins, wins + losses, 0.5, 0.5)
    if rule == "mcnemar-midp":
        log_tail += log1p(-own_share / 2)
    return min(log_tail + (log(2) if alternative == "two-sided" else 0), 0.0)


def paired_rejects(rule: str, alternative: str, wins_a: int, wins_b: int, alpha: Fraction) -> bool:
    """Whether p ≤ α, decided exactly."""
    wins, losses = facing(alternative, wins_a, wins_b)
    if wins <= losses:
        return False
    excess = paired_log_pvalue(rule, alternative, wins_a, wins_b) - log(alpha)
    if abs(excess) > 1e-9:
        return excess < 0
    n = wins + losses
    if n <= precise.MOST_EXACT_RUNS:
        own = Fraction(comb(n, wins), 2**n)
        tail = Fraction(sum(comb(n, k) for k in range(wins, n + 1)), 2**n)
    else:
        mp = precise.context()
        tail, own = precise.binomial_tail(wins, n, mp.one / 2, mp)
    if rule == "mcnemar-midp":
        tail -= own / 2
    return precise.sign(tail, alpha / 2 if alternative == "two-sided" else alpha) <= 0


def most_losses(rule: str, alternative: str, n: np.ndarray, alpha: Fraction) -> np.ndarray:
    """The most of `n` discordant pairs that A can lose and still be significantly ahead, or −1."""
    level = alpha / 2 if alternative == "two-sided" else alpha

    def passes(n: np.ndarray, losses: np.ndarray) -> np.ndarray:
        log_tail, own_share = upper_tails(n - losses, n, 0.5)
        excess = log_tail + np.log1p(-own_share / 2) * (rule == "mcnemar-midp") - log(level)
        result = (excess < 0) & (2 * losses < n)
        for i in (abs(excess) <= 1e-9).nonzero()[0]:
            result[i] = paired_rejects(rule, alternative, n[i] - losses[i], losses[i], alpha)
        return result

    inside, outside = np.full_like(n, -1), (n + 1) // 2
    # The normal law is rarely out by more than one, so look there before bisecting.
    trial = ((n + NormalDist().inv_cdf(float(level)) * np.sqrt(n)) / 2).astype(np.int64)
    for attempt in count():
        if not len(open_ := (outside - inside > 1).nonzero()[0]):
            break
        trial = (inside + outside) // 2 if attempt > 3 else np.clip(trial, inside + 1, outside - 1)
        passed = passes(n[open_], trial[open_])
        inside[open_[passed]], outside[open_[~passed]] = trial[open_[passed]], trial[open_[~passed]]
    return inside


def true_size(alternative: str, n: int, losses: int) -> float:
    """The chance that, of n fair pairs, a winner loses no more than `losses`."""
    return exp(paired_log_pvalue("mcnemar", alternative, n - losses, losses))


class _McNemar(PairedRule):
    def log_pvalues(self, cells: np.ndarray, alternative: str) -> np.ndarray:
        return np.array([paired_log_pvalue(self.name, alternative, *x[:2]) for x in cells.tolist()])

    def rejects(self, counts: Sequence[int], alternative: str, alpha: Fraction) -> bool:
        return paired_rejects(self.name, alternative, counts[0], counts[1], alpha)

    def most_losses(self, pairs: int, alternative: str, alpha: Fraction) -> np.ndarray:
        return most_losses(self.name, alternative, np.arange(pairs + 1), alpha)

    def check_runs(self, runs: int) -> None:
        whole_number(runs, "The number of pairs", most=self.most_runs)


MCNEMAR = _McNemar(
    name="mcnemar",
    title="McNemar's exact test",
    summary="Critical counts for paired runs (the sign test).",
    holds_level=True,
)
MCNEMAR_MID_P = _McNemar(
    name="mcnemar-midp",
    title="McNemar's mid-p test",
    summary="The same by mid-p, which does not hold its level.",
    holds_level=False,
)
