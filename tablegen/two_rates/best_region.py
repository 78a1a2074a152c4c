"""The integer program behind the rule `optimal`.

Limiting the size at some rates only is a relaxation. So when its best staircase turns out to hold
the level at every rate, no other that does can be better. Otherwise the worst rate is added.
The solver's choice among regions that tie is never used.
"""

from fractions import Fraction
from functools import lru_cache
from math import log

import numpy as np

from tablegen.numerics.staircase_chance import binomial_law
from tablegen.numerics.staircase_size import highest_point
from tablegen.two_rates.highs import maximise
from tablegen.two_rates.outcomes import as_cells, last_behind_row, log_max_s
from tablegen.two_rates.power import ahead_chances
from tablegen.two_rates.size import conditional_chances, holds_level

# HiGHS closes its gap to 1e-6, which this makes 1e-10 of an outcome's weight.
_WEIGHT_UNIT = 1e4
# Regions tie when their weights are this close.
_TIE = 1e-8
# How many outcomes one solve ranks. Its weights are powers of two, which must stay exact.
_RANKED = 12


@lru_cache(maxsize=4096)
def best_region(n_a: int, n_b: int, both: bool, alpha: Fraction) -> tuple[int, ...]:
    """b_max of the best staircase, whose size counts its other half too if `both`."""
    return tuple(_Program(n_a, n_b, both, alpha).solve().tolist())


class _Program:
    def __init__(self, n_a: int, n_b: int, both: bool, alpha: Fraction) -> None:
        self.n_a, self.n_b, self.both, self.alpha = n_a, n_b, both, alpha
        a, self.b = np.arange(n_a + 1)[:, None], np.arange(n_b + 1)
        # A staircase holds the whole corner of each of its outcomes, whose size is max S.
        corners = log_max_s(as_cells(a, n_a, self.b, n_b))[0].reshape(n_a + 1, -1)
        most = (corners <= log(alpha) + 1e-9).sum(axis=1) - 1
        self.least, self.most = np.full(n_a + 1, -1), np.minimum(most, last_behind_row(n_a, n_b))
        # Swapping the methods mirrors a two-sided region, and must change no verdict.
        self.symmetric = both and n_a == n_b
        # An outcome and its other half weigh 1 together.
        self.weights = np.ones(corners.shape) if both else ahead_chances(n_a, n_b)
        self.needed = 0.0  # the least weight of a region that is still of interest
        # Four rates to a standard deviation seldom need another. Both halves make it symmetric.
        points = 4 + int(12 * (n_a + n_b) ** 0.5) // (1 + both)
        angles = np.linspace(0, np.pi / (2 + 2 * both), points)
        self.loads = [self.load(p) for p in np.sin(angles[1 : None if both else -1]) ** 2]
        self.cuts: list[tuple[np.ndarray, float]] = []  # each outcome's term, and their limit

    def cells(self, b_max: np.ndarray) -> np.ndarray:
        return self.b <= b_max[:, None]

    def load(self, p: float) -> np.ndarray:
        """Each outcome's chance at the common rate p, as a share of the level."""
        chances = np.outer(binomial_law(self.n_a, p), binomial_law(self.n_b, p))
        return (chances + chances[::-1, ::-1] * self.both) / float(self.alpha)

    def holds(self, b_max: np.ndarray) -> bool:
        return holds_level(b_max, self.n_b, self.both, self.alpha)

    def weight(self, b_max: np.ndarray) -> float:
        return self.weights[self.cells(b_max)].sum()

    def mirrored(self, b_max: np.ndarray) -> np.ndarray:
        """The mirror image, where the region must equal it. Otherwise the region itself."""
        return self.cells(b_max)[:, ::-1].sum(axis=0) - 1 if self.symmetric else b_max

    def free(self) -> np.ndarray:
        return self.cells(self.most) & ~self.cells(self.least)

    def solve(self) -> np.ndarray:
        if self.holds(self.most):
            return self.most
        free = self.free()
        shares, prices = maximise(self.weights[free], *self.constraints())
        whole = np.zeros_like(free)
        whole[free] = shares > 1 - 1e-6
        best = self.greedy(np.maximum.accumulate(whole.sum(axis=1)) - 1)
        prices = np.maximum(prices[: len(self.loads)], 0)
        self.narrow(prices, best)
        best = self.improve(best, self.weights * _WEIGHT_UNIT)
        self.narrow(prices, best)
        return self.first_of_ties(best)

    def first_of_ties(self, best: np.ndarray) -> np.ndarray:
        """Of the regions that tie with `best`, the one that holds the strongest outcomes.

        Going through the outcomes by strength, keep each that some remaining region holds.
        """
        self.needed = self.weight(best) - _TIE
        while (free := self.free()).any():
            a, b = np.transpose(sorted(np.argwhere(free).tolist(), key=self.rank)[:_RANKED])
            gains = np.zeros(free.shape)
            gains[a, b] = 2.0 ** np.arange(len(a))[::-1]
            best = self.improve(best, gains)
            kept = b <= best[a]
            np.maximum.at(self.least, a[kept], b[kept])
            np.minimum.at(self.most, a[~kept], b[~kept] - 1)
            self.close_up()
        return best

    def rank(self, outcome: list[int]) -> tuple[Fraction, int]:
        """First the larger pooled z, and then the smaller a."""
        a, b = outcome
        spread = (a + b) * (self.n_a + self.n_b - a - b)
        return -Fraction((a * self.n_b - b * self.n_a) ** 2, spread), a

    def close_up(self) -> None:
        """Fix the outcomes that follow from those already fixed."""
        least = np.maximum.accumulate(self.least)
        most = np.minimum.accumulate(self.most[::-1])[::-1]
        self.least = np.maximum(least, self.mirrored(least))
        self.most = np.minimum(most, self.mirrored(most))

    def improve(self, known: np.ndarray, gains: np.ndarray) -> np.ndarray:
        """The staircase of greatest gain that holds the level, given one that holds it."""
        while (free := self.free()).any():
            chosen = np.zeros_like(free)
            chosen[free] = (
                maximise(gains[free], *self.constraints(), self.cells(known)[free])[0] > 0.5
            )
            b_max = self.least + chosen.sum(axis=1)
            # A staircase found wanting must not come back within the solver's tolerance.
            if self.weight(b_max) < self.needed:
                self.cuts.append((-1.0 * ~self.cells(b_max), -1))
            elif self.holds(b_max):
                return b_max
            else:
                h, _ = conditional_chances(b_max, self.n_b, self.both)
                self.loads.append(self.load(highest_point(h, 0.0, 1.0, 0.0)[1]))
                corners = (self.b == b_max[:, None]) & (np.diff(b_max, prepend=-1) > 0)[:, None]
                self.cuts.append((1.0 * corners, corners.sum() - 1))
        return known

    def constraints(self) -> tuple[np.ndarray, np.ndarray]:
        """The rows A and limits u of A x ≤ u, over the outcomes that are still free."""
        fixed, free = self.cells(self.least), self.free()
        sums = [(load, 1 + 1e-9) for load in self.loads] + self.cuts
        if self.needed:
            sums.append((-_WEIGHT_UNIT * self.weights, -_WEIGHT_UNIT * self.needed))
        terms, limits = map(np.array, zip(*sums, strict=True))
        index, unit = free.cumsum().reshape(free.shape) - 1, np.eye(free.sum())
        rows = [terms[:, free]]
        # (a, b) needs (a + 1, b) and (a, b − 1), and perhaps its mirror image.
        for cell, needed in ((np.s_[:-1], np.s_[1:]), (np.s_[:, 1:], np.s_[:, :-1])):
            linked = free[cell] & free[needed]
            rows.append(unit[index[cell][linked]] - unit[index[needed][linked]])
        if self.symmetric:
            rows.append(unit - unit[index[::-1, ::-1].T[free]])
        links = np.zeros(sum(map(len, rows[1:])))
        return np.vstack(rows), np.r_[limits - terms[:, fixed].sum(axis=1), links]

    def narrow(self, prices: np.ndarray, known: np.ndarray) -> None:
        """Fix each outcome that is in, or out of, every staircase as good as one that we know.

        Put a price on the size at each rate, from the linear relaxation. A staircase within the
        level is worth at most its weight less its cost, plus the price of the whole level; and
        the best of that with one column's height given is found by dynamic programming.
        """
        costs = np.tensordot(prices, self.loads[: len(prices)], 1)
        gains = np.where(self.cells(self.most), self.weights - costs, -np.inf)
        worth = np.c_[np.zeros(self.n_a + 1), gains.cumsum(axis=1)]  # by a and height
        before, after = np.zeros((2, *worth.shape))
        for a in range(self.n_a):
            before[a + 1] = np.maximum.accumulate(before[a] + worth[a])
            after[-2 - a] = np.maximum.accumulate((after[-1 - a] + worth[-1 - a])[::-1])[::-1]
        possible = before + worth + after + prices.sum() >= self.weight(known) - 1e-6
        self.least = possible.argmax(axis=1) - 1
        self.most = self.n_b - possible[:, ::-1].argmax(axis=1)
        self.close_up()

    def greedy(self, b_max: np.ndarray) -> np.ndarray:
        """A good staircase that holds the level, from one that nearly does."""
        loads = np.array(self.loads)
        while not self.holds(b_max):
            corners = np.flatnonzero(np.diff(b_max, prepend=-1) > 0)
            used = loads[:, self.cells(b_max)].sum(axis=1)
            b_max[corners[loads[used.argmax(), corners, b_max[corners]].argmax()]] -= 1
        room = self.most.copy()
        while len(open_ := np.flatnonzero(b_max < np.minimum(room, np.r_[b_max[1:], self.n_b]))):
            spare = 1 - loads[:, self.cells(b_max)].sum(axis=1)
            strain = (loads[:, open_, b_max[open_] + 1] / np.maximum(spare, 1e-12)[:, None]).max(
                axis=0
            )
            a = open_[strain.argmin()]
            if strain.min() > 1:
                break
            b_max[a] += 1
            if not self.holds(b_max):
                room[a] = b_max[a] = b_max[a] - 1
        return np.minimum(b_max, self.mirrored(b_max))
