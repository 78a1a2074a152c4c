"""The integer program behind the rule `optimal`.

Limiting the size at some rates only is a relaxation. So when its best staircase turns out to hold
the level at every rate, no other that does can be better. Otherwise the worst rate is added.
"""

from fractions import Fraction
from functools import lru_cache
from math import log

import numpy as np

from tablegen.numerics.staircase_size import highest_point
from tablegen.two_rates.highs import maximise
from tablegen.two_rates.outcomes import as_cells, last_behind_row, log_max_s
from tablegen.two_rates.power import ahead_chances, binomial_law
from tablegen.two_rates.size import conditional_chances, holds_level

# HiGHS closes its gap to 1e-6, which this makes 1e-10 of an outcome's weight.
_WEIGHT_UNIT = 1e4
# Breaking a tie gains no power and can take minutes. A limit on nodes, unlike time, is repeatable.
_TIE_BREAK_NODES = 300


@lru_cache(maxsize=4096)
def best_region(n_a: int, n_b: int, both: bool, alpha: Fraction) -> tuple[int, ...]:
    """b_max of the best staircase, whose size counts its other half too if `both`."""
    program = _Program(n_a, n_b, both, alpha)
    b_max = program.solve()
    if n_a != n_b:
        return tuple(b_max.tolist())
    # The mirror image is as good. Always take the same one of the two.
    mirrored = (b_max[:, None] >= np.arange(n_b, -1, -1)).sum(axis=0) - 1
    return max(tuple(b_max.tolist()), tuple(mirrored.tolist()))


class _Program:
    def __init__(self, n_a: int, n_b: int, both: bool, alpha: Fraction) -> None:
        self.n_a, self.n_b, self.both, self.alpha = n_a, n_b, both, alpha
        a, self.b = np.arange(n_a + 1)[:, None], np.arange(n_b + 1)
        # A staircase holds the whole corner of each of its outcomes, whose size is max S.
        corners = log_max_s(as_cells(a, n_a, self.b, n_b))[0].reshape(n_a + 1, -1)
        most = (corners <= log(alpha) + 1e-9).sum(axis=1) - 1
        self.least, self.most = np.full(n_a + 1, -1), np.minimum(most, last_behind_row(n_a, n_b))
        self.ahead = ahead_chances(n_a, n_b)
        # An outcome and its other half weigh 1 together.
        self.weights = np.ones_like(self.ahead) if both else self.ahead
        # Four rates to a standard deviation seldom need another. Both halves make it symmetric.
        points = 4 + int(12 * (n_a + n_b) ** 0.5) // (1 + both)
        angles = np.linspace(0, np.pi / (2 + 2 * both), points)
        self.loads = [self.load(p) for p in np.sin(angles[1 : None if both else -1]) ** 2]
        self.refused: list[np.ndarray] = []

    def cells(self, b_max: np.ndarray) -> np.ndarray:
        return self.b <= b_max[:, None]

    def load(self, p: float) -> np.ndarray:
        """Each outcome's chance at the common rate p, as a share of the level."""
        chances = np.outer(binomial_law(self.n_a, p), binomial_law(self.n_b, p))
        return (chances + chances[::-1, ::-1] * self.both) / float(self.alpha)

    def holds(self, b_max: np.ndarray) -> bool:
        return holds_level(b_max, self.n_b, self.both, self.alpha)

    def solve(self) -> np.ndarray:
        if self.holds(self.most):
            return self.most
        best = self.improve(self.narrow(), tie_break=False)
        return self.improve(best, tie_break=True) if self.both else best

    def improve(self, known: np.ndarray, tie_break: bool) -> np.ndarray:
        """The best staircase that holds the level, given one that holds it."""
        while not self.holds(b_max := self.best_on_grid(known, tie_break)):
            h, _ = conditional_chances(b_max, self.n_b, self.both)
            self.loads.append(self.load(highest_point(h, 0.0, 1.0, 0.0)[1]))
            self.refused.append(b_max)
        return b_max

    def constraints(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The outcomes still free, and the rows A and limits u of A x ≤ u over them."""
        fixed = self.cells(self.least)
        free = self.cells(self.most) & ~fixed
        index, unit = free.cumsum().reshape(free.shape) - 1, np.eye(free.sum())
        loads = np.array(self.loads)
        rows, limits = [loads[:, free]], [1 + 1e-9 - loads[:, fixed].sum(axis=1)]
        # (a, b) needs (a + 1, b) and (a, b − 1).
        for cell, needed in ((np.s_[:-1], np.s_[1:]), (np.s_[:, 1:], np.s_[:, :-1])):
            linked = free[cell] & free[needed]
            rows.append(unit[index[cell][linked]] - unit[index[needed][linked]])
            limits.append(np.zeros(linked.sum()))
        # A staircase found too large must not come back within the solver's tolerance.
        for b_max in self.refused:
            corners = (self.b == b_max[:, None]) & (np.diff(b_max, prepend=-1) > 0)[:, None]
            rows.append(corners[free][None])
            limits.append([corners[free].sum() - 1])
        return free, np.vstack(rows), np.concatenate(limits)

    def best_on_grid(self, known: np.ndarray, tie_break: bool) -> np.ndarray:
        free, rows, limits = self.constraints()
        weights, start, nodes = self.weights[free], self.cells(known)[free], None
        if tie_break:
            # Of regions as large as this, seek the one that least often names the wrong winner.
            rows, limits = np.vstack([rows, -weights]), np.r_[limits, -start.sum()]
            weights, nodes = self.ahead[free] - 1, _TIE_BREAK_NODES
        chosen = np.zeros_like(free)
        if free.any():
            chosen[free] = maximise(weights * _WEIGHT_UNIT, rows, limits, start, nodes)[0] > 0.5
        return self.least + chosen.sum(axis=1)

    def narrow(self) -> np.ndarray:
        """Fix each outcome that is in, or out of, every staircase as good as one that we know.

        Put a price on the size at each rate, from the linear relaxation. A staircase within the
        level is worth at most its weight less its cost, plus the price of the whole level; and
        the best of that with one column's height given is found by dynamic programming.
        Return the known staircase.
        """
        free, rows, limits = self.constraints()
        shares, prices = maximise(self.weights[free], rows, limits)
        prices = np.maximum(prices[: len(self.loads)], 0)
        costs = np.tensordot(prices, self.loads, 1)
        gains = np.where(free, self.weights - costs, -np.inf)
        worth = np.c_[np.zeros(self.n_a + 1), gains.cumsum(axis=1)]  # by a and height
        before, after = np.zeros((2, *worth.shape))
        for a in range(self.n_a):
            before[a + 1] = np.maximum.accumulate(before[a] + worth[a])
            after[-2 - a] = np.maximum.accumulate((after[-1 - a] + worth[-1 - a])[::-1])[::-1]
        whole = np.zeros_like(free)
        whole[free] = shares > 1 - 1e-6
        known = self.greedy(np.maximum.accumulate(whole.sum(axis=1)) - 1)
        to_beat = self.weights[self.cells(known)].sum() - 1e-6
        possible = before + worth + after + prices.sum() >= to_beat
        self.least = possible.argmax(axis=1) - 1
        self.most = self.n_b - possible[:, ::-1].argmax(axis=1)
        return known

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
        return b_max
