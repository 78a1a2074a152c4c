"""BEST's posterior on a grid that finds its own ranges and refines until it passes its check.

Given ν the groups are independent, so each has one slice in (log σ, μ) for each node in ν. In a
slice μ = centre + width · sinh(u) with u even, which follows both a spike at a tied value and the
long tails of a tiny group. The check drops every other node of one axis at a time.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tablegen.basics.arrays import Floats
from tablegen.basics.errors import InputError
from tablegen.two_means.curves import Curves, tabulate
from tablegen.two_means.likelihood import PRIOR_REACH, log_density, modes
from tablegen.two_means.quadrature import FINER, halving_change, nodes, refit, rule, settled
from tablegen.two_means.scores import Scores

TOLERANCE = 2e-3  # on a probability from half the nodes; all of them do some 100 times better
MOST_NODES = 12_000_000
_MOST_ROUNDS = 40
_NU_MEAN = 29.0
_NU_SHIFT = 0.75  # the axis is log(ν − shift), which crowds the nodes where ties pile up mass
_NU_LIMITS = np.log(np.array([1, 1e6]) - _NU_SHIFT)
_SIGMA_LIMITS = np.log([1 / PRIOR_REACH, PRIOR_REACH])


@dataclass(frozen=True)
class Slices:
    """One group's posterior given each ν. Arrays are indexed [ν], [ν, node] or [ν, σ, μ]."""

    centre: Floats
    width: Floats
    u: Floats
    log_sigma: Floats
    log_density: Floats

    @cached_property
    def mu(self) -> Floats:
        return self.centre[:, None] + self.width[:, None] * np.sinh(self.u)

    @cached_property
    def mu_step(self) -> Floats:
        """dμ from one node to the next."""
        return self.width[:, None] * np.cosh(self.u) * (self.u[:, 1:2] - self.u[:, :1])

    @cached_property
    def mass(self) -> Floats:
        """The density per node, with a peak near 1 in each slice."""
        fall = self.log_density - self.log_density.max(axis=(1, 2), keepdims=True)
        return np.exp(np.maximum(fall, -600)) * np.cosh(self.u)[:, None, :]

    @cached_property
    def mu_mass(self) -> Floats:
        return rule(self.log_sigma.shape[1]).weights @ self.mass

    @cached_property
    def sigma_mass(self) -> Floats:
        return self.mass @ rule(self.u.shape[1]).weights

    @cached_property
    def total(self) -> Floats:
        return self.mu_mass @ rule(self.u.shape[1]).weights

    @property
    def log_evidence(self) -> Floats:
        cell = self.width * np.diff(self.u[:, :2])[:, 0] * np.diff(self.log_sigma[:, :2])[:, 0]
        return self.log_density.max(axis=(1, 2)) + np.log(self.total * cell)

    @cached_property
    def mu_curves(self) -> Curves:
        u, width = _finer(self.u), self.width[:, None]
        step = width * np.cosh(u) * np.diff(self.u[:, :2])
        return tabulate(self.centre[:, None] + width * np.sinh(u), step, self.mu_mass)

    @cached_property
    def sigma_curves(self) -> Curves:
        sigma = np.exp(_finer(self.log_sigma))
        return tabulate(sigma, sigma * np.diff(self.log_sigma[:, :2]), self.sigma_mass)

    def errors(self) -> tuple[Floats, Floats]:
        """For each slice, the probability that moves when the σ axis, or the μ axis, is halved."""
        _, rows, columns = self.mass.shape
        by_sigma = np.abs(halving_change(rows).T @ self.mass).max(axis=1) @ rule(columns).weights
        by_mu = np.abs(self.mass @ halving_change(columns)).max(axis=2) @ rule(rows).weights
        return by_sigma / self.total, by_mu / self.total


@dataclass(frozen=True)
class Grid:
    axis: Floats  # log(ν − shift), with the shape [1, ν]
    groups: tuple[Slices, ...]
    beyond: float  # as in `Scores`

    @property
    def nu(self) -> Floats:
        return _nu(self.axis[0])

    @cached_property
    def log_mass(self) -> Floats:
        evidence = sum(group.log_evidence for group in self.groups)
        return self.axis - self.nu * (1 / _NU_MEAN + self.beyond) + evidence

    @cached_property
    def mass(self) -> Floats:
        mass = np.exp(self.log_mass[0] - self.log_mass.max())
        return mass / (mass @ rule(len(mass)).weights)

    @property
    def weights(self) -> Floats:
        """The probability of each slice."""
        return self.mass * rule(len(self.mass)).weights

    @property
    def nu_curve(self) -> Curves:
        axis = _finer(self.axis)
        return tabulate(_nu(axis), np.exp(axis) * np.diff(self.axis[:, :2]), self.mass[None])

    def nu_error(self) -> float:
        """The most that halving the ν axis moves a probability about ν, a μ or a σ."""
        change = halving_change(len(self.mass))
        errors = [np.abs(self.mass @ change).max()]
        for group in self.groups:
            for curves in (group.mu_curves, group.sigma_curves):
                medians = curves.x[np.arange(len(curves.x)), np.argmax(curves.cdf > 0.5, axis=1)]
                errors.append(np.abs(curves.mixture(self.mass * change[:, -1], medians)[0]).max())
        return float(max(errors))


def fit_grid(scores: Scores, tolerance: float = TOLERANCE) -> Grid:
    """The posterior for one or two groups."""
    samples = scores.groups
    ends = np.array([[_NU_LIMITS[0], np.log(600)]])
    for _ in range(_MOST_ROUNDS):
        axis = nodes(ends, 13)
        rough = Grid(axis, tuple(_scout(values, _nu(axis[0])) for values in samples), scores.beyond)
        before, ends = ends, refit(ends, rough.log_mass, _NU_LIMITS, shrink=True)
        if settled(before, ends):
            break

    count, shapes = 29, [(29, 33)] * len(samples)
    scouts: list[Slices] = []
    for _ in range(_MOST_ROUNDS):
        if count * sum(rows * columns for rows, columns in shapes) > MOST_NODES:
            break
        axis = nodes(ends, count)
        nu = _nu(axis[0])
        if not scouts:
            scouts = [_scout(values, nu) for values in samples]
            groups = list(scouts)
        for i, values in enumerate(samples):
            if groups[i].mass.shape[1:] != shapes[i]:
                groups[i] = _cover(values, nu, groups[i], shapes[i])
        grid = Grid(axis, tuple(groups), scores.beyond)
        moved = refit(ends, grid.log_mass, _NU_LIMITS, shrink=True)
        needed = [
            tuple(
                _enough(size, float(grid.weights @ error), tolerance)
                for size, error in zip(shape, group.errors(), strict=True)
            )
            for shape, group in zip(shapes, groups, strict=True)
        ]
        if not settled(ends, moved):
            ends, scouts = moved, []
        elif needed != shapes:
            shapes = [(rows, columns) for rows, columns in needed]
        elif (more := _enough(count, grid.nu_error(), tolerance)) > count:
            count, scouts = more, []
        else:
            return grid
    raise InputError(
        "BEST cannot resolve the posterior of these data to its stated accuracy. "
        "Look for wild values or groups that are nearly constant, or use the t test."
    )


def _enough(count: int, error: float, tolerance: float) -> int:
    """An odd count of nodes that should bring `error` within the tolerance."""
    if error <= tolerance:
        return count
    return 2 * round(count // 2 * min(1.15 * (error / tolerance) ** 0.15, 2)) + 1


def _scout(values: Floats, nu: Floats) -> Slices:
    """Coarse slices whose ranges hold all of the mass and little else."""
    n = len(values)
    centre, sigma = modes(values, nu)
    width = 3 * sigma / np.sqrt(n + 30)
    # Seven standard errors, by Fisher's information, and more for the skew of a small group.
    reach = 7 * np.sqrt((nu + 3) / (2 * n * nu))[:, None] * [-1, 1] + [0, 14 / n]
    sigma_ends = np.clip(np.log(sigma)[:, None] + reach, *_SIGMA_LIMITS)
    reach = np.arcsinh(7 * sigma * np.sqrt((nu + 3) / (n * (nu + 1))) / width) + 14 / n
    u_ends = np.clip(reach[:, None] * [-1, 1], *_u_limits(width).T[:, :, None])
    for _ in range(_MOST_ROUNDS):
        slices = _evaluate(values, nu, centre, width, (sigma_ends, u_ends), (13, 13))
        before = sigma_ends, u_ends
        sigma_ends, u_ends = _refit(slices, shrink=True)
        if settled(before[0], sigma_ends) and settled(before[1], u_ends):
            break
    return slices


def _cover(values: Floats, nu: Floats, slices: Slices, shape: tuple[int, int]) -> Slices:
    """The slices at another number of nodes, widened until their edges hold no mass."""
    ends = _refit(slices, shrink=True)
    while True:
        slices = _evaluate(values, nu, slices.centre, slices.width, ends, shape)
        before, ends = ends, _refit(slices, shrink=False)
        if np.allclose(before, ends, rtol=0, atol=1e-9):
            return slices


def _evaluate(
    values: Floats,
    nu: Floats,
    centre: Floats,
    width: Floats,
    ends: tuple[Floats, Floats],
    shape: tuple[int, int],
) -> Slices:
    log_sigma, u = nodes(ends[0], shape[0]), nodes(ends[1], shape[1])
    mu = centre[:, None] + width[:, None] * np.sinh(u)
    return Slices(centre, width, u, log_sigma, log_density(values, nu, log_sigma, mu))


def _refit(slices: Slices, shrink: bool) -> tuple[Floats, Floats]:
    """Ranges in log σ and u. The far tails count for more, as they do in the means."""
    u, log_sigma = slices.u, slices.log_sigma
    by_sigma = np.log(slices.sigma_mass * (np.exp(log_sigma) + 3 * slices.width[:, None]))
    by_u = np.log(slices.mu_mass * (np.cosh(u) + 3))
    return (
        refit(log_sigma[:, [0, -1]], by_sigma, _SIGMA_LIMITS, shrink),
        refit(u[:, [0, -1]], by_u, _u_limits(slices.width), shrink),
    )


def _u_limits(width: Floats) -> Floats:
    return np.arcsinh(20 * PRIOR_REACH / width)[:, None] * [-1, 1]


def _nu(axis: Floats) -> Floats:
    return np.exp(axis) + _NU_SHIFT


def _finer(axis: Floats) -> Floats:
    return nodes(axis[:, [0, -1]], FINER * (axis.shape[1] - 1) + 1)
