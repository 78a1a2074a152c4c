"""BEST's marginal posteriors, with their means and highest-density intervals."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import ndtr

from tablegen.basics.arrays import Floats
from tablegen.two_means.curves import Curves, shortest
from tablegen.two_means.grid import TOLERANCE, Grid, Slices, fit_grid
from tablegen.two_means.lattice import lattice_points, smooth_curve
from tablegen.two_means.quadrature import rule
from tablegen.two_means.scores import Scores

Law = Callable[[Floats], Floats]  # points -> their distribution function and density

EFFECT_TOLERANCE = 0.01  # of the interval's length, on half the gap between the lattice's halves
MOST_POINTS = 2**20
_SEEDS = ndtr(np.linspace(-3, 3, 7))


@dataclass(frozen=True)
class Marginal:
    mean: float
    hdi: tuple[float, float]
    law: Law


@dataclass(frozen=True)
class Posterior:
    """Everything is on the scale of the scores."""

    marginals: dict[str, Marginal]
    effect_error: float  # what the effect size's check reached, to set against its tolerance


def posterior(scores: Scores, null: float, level: float, tolerance: float = TOLERANCE) -> Posterior:
    """The effect size measures μ₁ − μ₂ from `null`; with one group, it measures μ₁ from it."""
    grid = fit_grid(scores, tolerance)
    weights, found = grid.weights, {}
    points = lattice_points(grid, 2 ** int(np.ceil(np.log2(max(800 / (1 - level), 2**14)))))
    for name, which in (("mu", 0), ("sigma", 1)):
        curves = [(group.mu_curves, group.sigma_curves)[which] for group in grid.groups]
        draws = [point[which][::8] for point in points]
        means = [float(weights @ _moments(group)[which].sum(axis=1)) for group in grid.groups]
        ends = [np.array([rows.x.min(), rows.x.max()]) for rows in curves]
        for i, rows in enumerate(curves):
            law = partial(rows.mixture, weights)
            found[f"{name}{i + 1}"] = Marginal(means[i], _hdi(law, draws[i], ends[i], level), law)
        if len(curves) == 2:
            law = partial(curves[0].less, curves[1], weights)
            hdi = _hdi(law, draws[0] - draws[1], ends[0] - ends[1][::-1], level)
            found[f"{name}_difference"] = Marginal(means[0] - means[1], hdi, law)
    found["nu"] = _from_curve(float(weights @ grid.nu), grid.nu_curve, level)

    mean = _mean_effect(grid, null)
    while True:
        effects = _effects(points, null)
        whole, *halves = (
            _from_curve(mean, smooth_curve(part), level)
            for part in (effects, effects[::2], effects[1::2])
        )
        error = np.abs(np.subtract(halves[0].hdi, halves[1].hdi)).max() / 2 / np.ptp(whole.hdi)
        if error <= EFFECT_TOLERANCE or len(effects) >= MOST_POINTS:
            return Posterior({**found, "effect_size": whole}, float(error))
        points = lattice_points(grid, min(4 * len(effects), MOST_POINTS))


def _from_curve(mean: float, curve: Curves, level: float) -> Marginal:
    hdi = shortest(curve.x[0], curve.cdf[0], curve.pdf[0], level)
    return Marginal(mean, hdi, partial(curve.mixture, np.ones(1)))


def _hdi(law: Law, draws: Floats, support: Floats, level: float) -> tuple[float, float]:
    """Tabulate the law at a few quantiles, then at the interval's ends until they stop moving."""
    seeds = np.sort(draws)[(_SEEDS * len(draws)).astype(int)]
    x = np.unique(np.r_[support, seeds])
    table = law(x)
    for _ in range(200):
        cdf = np.maximum.accumulate(np.clip(table[0], 0, 1))
        ends = np.array(shortest(x, cdf, table[1], level))
        length = ends[1] - ends[0]
        new = ends[np.abs(ends[:, None] - x).min(axis=1) > 1e-5 * length]
        if not len(new):
            new = _guards(x, ends, 0.01 * length)
        if not len(new):
            break
        x, order = np.unique(np.concatenate([x, new]), return_index=True)
        table = np.concatenate([table, law(new)], axis=1).take(order, axis=1)
    return float(ends[0]), float(ends[1])


def _guards(x: Floats, ends: Floats, near: float) -> Floats:
    """Points that cut the wide cells beside each end, where a cubic could hold the end still."""
    guards = []
    for end in ends:
        for beyond in (x[x > end + near / 100], x[x < end - near / 100][::-1]):
            if len(beyond) and abs(gap := beyond[0] - end) > 2 * near:
                steps = near * 8.0 ** np.arange(4)
                guards += list(end + np.sign(gap) * steps[2 * steps < abs(gap)])
    return np.array(guards)


def _moments(group: Slices) -> tuple[Floats, Floats, Floats]:
    """Each σ row's share of its slice's mean of μ, mean of σ and probability."""
    share = rule(group.log_sigma.shape[1]).weights / group.total[:, None]
    mu = (group.mass @ (group.mu * rule(group.u.shape[1]).weights)[:, :, None])[:, :, 0]
    return share * mu, share * group.sigma_mass * np.exp(group.log_sigma), share * group.sigma_mass


def _effects(points: list[tuple[Floats, Floats]], null: float) -> Floats:
    if len(points) == 1:
        return (points[0][0] - null) / points[0][1]
    (mu1, sigma1), (mu2, sigma2) = points
    return (mu1 - mu2 - null) / np.sqrt((sigma1**2 + sigma2**2) / 2)


def _mean_effect(grid: Grid, null: float) -> float:
    mu1, _, mass1 = _moments(grid.groups[0])
    lead, variance1 = mu1 - null * mass1, np.exp(2 * grid.groups[0].log_sigma)
    if len(grid.groups) == 1:
        return float(grid.weights @ (lead / np.sqrt(variance1)).sum(axis=1))
    mu2, _, mass2 = _moments(grid.groups[1])
    variance2 = np.exp(2 * grid.groups[1].log_sigma)
    total = 0.0
    for k, weight in enumerate(grid.weights):
        inverse = np.sqrt(2 / (variance1[k, :, None] + variance2[k]))
        total += weight * (lead[k] @ inverse @ mass2[k] - mass1[k] @ inverse @ mu2[k])
    return float(total)
