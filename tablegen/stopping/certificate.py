"""The true size of a table for independent runs, and the proof that it holds a level."""

from fractions import Fraction
from math import comb

import numpy as np

from tablegen.numerics.staircase_size import highest_point
from tablegen.numerics.supremum import CLOSE
from tablegen.stopping.passes import fill_verdict_chances

# Only a size that touches the level at a rate with no finite binary form needs more.
_MOST_HALVINGS = 100


def verdict_chances(edge: np.ndarray, reach: int, both: bool = False) -> np.ndarray:
    """The chance of ever winning, given k successes in all 2N runs, for k = 0…N."""
    h = np.empty(len(edge))
    fill_verdict_chances(edge, reach, both, h)
    return h


def true_size(edge: np.ndarray, both: bool = False) -> float:
    """The greatest chance at equal rates that A ever wins, or either method if `both`."""
    h = verdict_chances(edge, len(edge), both)
    return highest_point(np.concatenate([h, h[-2::-1]]), 0.0, 0.5, 0.0)[0] if h.any() else 0.0


def holds_level(edge: np.ndarray, level: Fraction) -> bool:
    """Whether the size is at most `level`. The answer is exact, so no rounding can change it."""
    excess = true_size(edge) / float(level) - 1
    return excess < 0 if abs(excess) > CLOSE else holds_exactly(staircases(edge), level)


def staircases(edge: np.ndarray) -> np.ndarray:
    """`b_max[n, a]`, the greatest b that a beats after n runs each, or −1."""
    b_max = np.full((len(edge), len(edge)), -1, np.int16)
    for n in range(1, len(edge)):
        counts, half = np.arange(n + 1), edge[n, : n + 1]
        a_on_diagonal = np.concatenate([counts - half, n - half[-2::-1]])
        b_max[n, : n + 1] = np.searchsorted(a_on_diagonal, counts, "right") - 1 - counts
    return b_max


def holds_exactly(b_max: np.ndarray, level: Fraction) -> bool:
    """`holds_level` in whole numbers.

    The level less the size is Σ c[k] pᵏ(1 − p)ᴺ⁻ᵏ. It is nowhere negative if no c[k] is, and is
    negative at an end if c[k] is there. In any other case, halve the range of p.
    """
    won = _winning_paths(b_max)
    paths = np.array([comb(len(won) - 1, k) for k in range(len(won))], object)
    pieces = [(_lower_half(paths * level.numerator - won * level.denominator), 1)]
    while pieces:
        margin, halvings = pieces.pop()
        if min(margin[0], margin[-1]) < 0 or halvings > _MOST_HALVINGS:
            return False
        if min(margin) < 0:
            pieces += [(_lower_half(side), halvings + 1) for side in (margin, margin[::-1])]
    return True


def _winning_paths(b_max: np.ndarray) -> np.ndarray:
    """How many sequences of all 2N runs ever win, by their number of successes."""
    alive, won = np.ones((1, 1), object), np.zeros(1, object)
    for n in range(1, len(b_max)):
        alive, won = _one_more_run(_one_more_run(alive).T).T, _one_more_run(_one_more_run(won))
        for a, wins in enumerate(b_max[n, : n + 1].tolist()):
            won[a : a + wins + 1] += alive[a, : wins + 1]
            alive[a, : wins + 1] = 0
    return won


def _one_more_run(paths: np.ndarray) -> np.ndarray:
    return np.concatenate([paths[:1], paths[:-1] + paths[1:], paths[-1:]])


def _lower_half(margin: np.ndarray) -> np.ndarray:
    """The coefficients for p / 2 in place of p, but for a positive factor."""
    half = margin.copy()
    for end in range(len(half), 0, -1):
        half[:end] = np.cumsum(half[:end])
    return np.array([c << (len(half) - 1 - k) for k, c in enumerate(half)], object)
