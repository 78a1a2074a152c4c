"""The stopping table for two methods that are run in turn."""

from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from tablegen.numerics.jit import kernel
from tablegen.stopping import certificate
from tablegen.stopping.aims import verdict_worth
from tablegen.stopping.boundaries import Boundaries, Outlook
from tablegen.stopping.passes import fill_quits
from tablegen.stopping.prices import winning_edge


class Cells(NamedTuple):
    edge: np.ndarray
    b_max: np.ndarray
    b_quit: np.ndarray


@lru_cache(maxsize=16)
def one_sided_cells(n_max: int, level: Fraction) -> Cells:
    edge, merit = winning_edge(n_max, level)
    b_max = certificate.staircases(edge)
    b_quit = np.ones_like(b_max)
    fill_quits(b_max, verdict_worth(n_max, merit), b_quit)
    return Cells(edge, b_max, b_quit)


class IndependentBoundaries(Boundaries):
    """At look n each method has had n runs, with a and b successes."""

    paired = False

    @cached_property
    def _cells(self) -> Cells:
        return one_sided_cells(self.n_max, self.level)

    def limits(self, n: Any, a: Any) -> tuple[Any, Any]:
        return self._cells.b_max[n, a], self._cells.b_quit[n, a]

    @cached_property
    def true_size(self) -> float:
        # The level is proved, so anything over it is rounding.
        return min(certificate.true_size(self._cells.edge, self.two_sided), float(self.alpha))

    def outlook(self, p_a: float, p_b: float) -> Outlook:
        power, looks = _follow(self._cells.b_max, self._cells.b_quit, self.two_sided, p_a, p_b)
        return Outlook(min(power, 1.0), looks, looks)


@kernel
def _follow(
    b_max: np.ndarray, b_quit: np.ndarray, both: bool, p_a: float, p_b: float
) -> tuple[float, float]:
    """The chance of a verdict, and the mean number of looks."""
    n_max, q_a, q_b = len(b_max) - 1, 1 - p_a, 1 - p_b
    # Padded in front. Each row is empty outside its span.
    alive, spans = np.zeros((n_max + 2, n_max + 2)), np.zeros((n_max + 2, 2), np.int64)
    for a in range(n_max + 2):
        spans[a, 0] = n_max
    alive[1, 1], spans[1, 0] = 1.0, 0
    power, looks = 0.0, 1.0
    for n in range(1, n_max + 1):
        wins, quits = b_max[n], b_quit[n]
        for a in range(n, -1, -1):
            row, below = alive[a + 1], alive[a]
            first, last = min(spans[a, 0], spans[a + 1, 0]), max(spans[a, 1], spans[a + 1, 1]) + 1
            least, most = n_max, 0
            for b in range(last, first - 1, -1):
                chance = q_b * (q_a * row[b + 1] + p_a * below[b + 1])
                chance += p_b * (q_a * row[b] + p_a * below[b])
                row[b + 1] = 0.0
                leader, other = (b, a) if both and b > a else (a, b)
                if other <= wins[leader]:
                    power += chance
                elif other < quits[leader] and chance > 1e-290:
                    row[b + 1], looks, least, most = chance, looks + chance, b, max(most, b)
            spans[a + 1, 0], spans[a + 1, 1] = least, most
    return power, looks
