"""The region in which A wins: put a price on the size at many rates, and tune the prices."""

from fractions import Fraction
from math import fsum, isqrt, sqrt

import numpy as np

from tablegen.stopping.aims import BONUS
from tablegen.stopping.certificate import holds_level, verdict_chances
from tablegen.stopping.passes import best_edge

_ROUNDS = 12
# Near misses matter in small tables, where one outcome is a good share of the level.
_FILL_WORK = 24_000


def winning_edge(n_max: int, level: Fraction) -> tuple[np.ndarray, float]:
    """The `edge` of a region that is proved to hold the level, and its merit from 0 to 1."""
    rates = _rates(n_max)
    laws = _folded_laws(n_max, rates)
    reach, alpha = isqrt(n_max) + 1, float(level)
    # The least favourable prior has about this shape, and this weight.
    shape = rates * (1 - rates) / fsum(rates * (1 - rates))
    prices = shape * (0.35 * BONUS * sqrt(n_max) / alpha)
    steps, before = np.ones(len(rates)), np.zeros(len(rates))
    best: tuple[np.ndarray, np.ndarray] | None = None
    best_gain, done = -1.0, 0
    while True:
        done += 1
        edge, miss, gain, sizes = _respond(prices, laws, reach)
        excess = np.clip(_peaks(sizes) / alpha, 0.5, 2) - 1
        fits = not (excess > 0).any()
        if fits and gain > best_gain and (fits := holds_level(edge, level)):
            best, best_gain = (edge, miss), gain
        if done < _ROUNDS:
            # A price that overshot takes shorter steps.
            steps = np.where(excess * before < 0, steps / 2, np.minimum(steps * 1.2, 2))
            change, before = excess * steps, excess
        elif fits and best is not None:
            return _filled(*best, level), 2 * best_gain / ((BONUS + 1) * n_max)
        else:
            # From here on prices only rise, ever faster, so that the search ends.
            over = excess >= min(max(excess), 0)
            change = over * (np.clip(excess, 0, 0.03) + 0.002) * (done - _ROUNDS + 1)
        factors = 1 + np.minimum(abs(change), 1)
        # Near a rate of 0 the size is always small. A price left to vanish there lets 1 beat 0.
        floor = shape * (0.5 * fsum(prices))
        prices = np.maximum(np.where(change > 0, prices * factors, prices / factors), floor)


def _rates(n_max: int) -> np.ndarray:
    """Common rates up to a half, evenly spaced in standard deviations."""
    number = isqrt(25 * n_max) + 2
    u = np.arange(1, number + 1) / (2 * number)
    return u * u * (3 - 2 * u)


def _folded_laws(n_max: int, rates: np.ndarray) -> np.ndarray:
    """At [k, j], the mean of the chances of k and of 2N − k successes at the j-th rate."""
    rests, root = 1 - rates, np.ones(len(rates))
    for _ in range(n_max):
        root = root * rests
    # The chance of no success is root², which can underflow. So one factor comes last.
    terms, odds = [root], rates / rests
    for k in range(2 * n_max):
        terms.append(terms[k] * ((2 * n_max - k) / (k + 1) * odds))
    laws = np.array(terms) * root
    return (laws[: n_max + 1] + laws[: n_max - 1 : -1]) / 2


def _respond(
    prices: np.ndarray, laws: np.ndarray, reach: int
) -> tuple[np.ndarray, np.ndarray, float, np.ndarray]:
    """The best edge at these prices, its misses, its gain, and nearly its size at each rate."""
    n_max = len(laws) - 1
    edge = np.full((n_max + 1, n_max + 2), -1, np.int16)
    miss = np.full(edge.shape, np.inf)
    # Python's `sum` adds the rows in order; numpy's does not say how it adds.
    by_total = np.append(sum((laws * prices).T), [0.0, 0.0])
    profit = best_edge(by_total, BONUS * n_max, reach, edge, miss)
    terms = laws * verdict_chances(edge, reach)[:, None]
    sizes = 2 * sum(terms[:-1]) + terms[-1]
    return edge, miss, profit + fsum(prices * sizes), sizes


def _peaks(sizes: np.ndarray) -> np.ndarray:
    """The sizes, with each local maximum lifted to the top of a parabola through its neighbours."""
    padded = np.concatenate([[0.0], sizes, sizes[-2:-1]])
    rise, fall = sizes - padded[:-2], sizes - padded[2:]
    top, peaks = (rise > 0) & (fall > 0), sizes.copy()
    tilt = (rise - fall)[top]
    peaks[top] += tilt * tilt / (8 * (rise + fall)[top])
    return peaks


def _filled(edge: np.ndarray, miss: np.ndarray, level: Fraction) -> np.ndarray:
    """Spend what is left of the level on the corners that came nearest to winning."""
    n_max = len(edge) - 1
    n, k = np.indices((n_max + 1, n_max + 1))
    corner = (edge[:, 1:] > edge[:, :-1]) & (k > 2 * edge[:, :-1] + 2) & (miss[:, :-1] < np.inf)
    nearest = np.argsort(miss[:, :-1][corner], kind="stable")[: 2 + _FILL_WORK // n_max**2]
    for cell in zip(n[corner][nearest], k[corner][nearest], strict=True):
        edge[cell] += 1
        if not holds_level(edge, level):
            edge[cell] -= 1
    return edge
