"""The toy Monte Carlo: many experiments at a known rate, beside the exact law."""

from dataclasses import dataclass
from math import ceil, exp, floor, sqrt

import numpy as np

from tablegen.basics.work import with_progress
from tablegen.numerics.binomial import log_pmf

_BATCH = 1 << 20


@dataclass(frozen=True)
class Toy:
    n: int
    p: float
    counts: np.ndarray  # a run of values of K that holds every one drawn
    simulated: np.ndarray  # the share of the experiments that gave each
    exact: np.ndarray

    @property
    def binomial_error(self) -> float:
        return sqrt(self.p * (1 - self.p) / self.n)

    @property
    def mean(self) -> float:
        """Of the simulated K/N."""
        return float(self.simulated @ self.counts) / self.n

    @property
    def deviation(self) -> float:
        """Of the simulated K/N."""
        return sqrt(self.simulated @ (self.counts / self.n - self.mean) ** 2)


def simulate(n: int, p: float, experiments: int, seed: int) -> Toy:
    random = np.random.default_rng(seed)
    tally = np.zeros(n + 1, np.int64)
    starts = range(0, experiments, _BATCH)
    for start in with_progress(starts, len(starts), "Experiments"):
        tally += np.bincount(random.binomial(n, p, min(_BATCH, experiments - start)), None, n + 1)
    drawn, reach = np.flatnonzero(tally), 4 * sqrt(n * p * (1 - p))
    first = max(min(drawn[0], floor(n * p - reach)), 0)
    last = min(max(drawn[-1], ceil(n * p + reach)), n)
    counts = np.arange(first, last + 1)
    exact = np.array([exp(log_pmf(k, n, p, 1 - p)) for k in range(first, last + 1)])
    return Toy(n, p, counts, tally[counts] / experiments, exact)
