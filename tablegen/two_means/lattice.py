"""A lattice rule over the whole posterior, for the effect size, which mixes all five parameters.

Each point of the unit cube is carried to (ν, σ, μ, σ, μ) by the conditional quantile functions.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri

from tablegen.basics.arrays import Floats
from tablegen.numerics.jit import kernel
from tablegen.two_means.curves import Curves, cell_of, normalised, quantile
from tablegen.two_means.grid import Grid, Slices
from tablegen.two_means.quadrature import rule

# Chosen one component at a time for a small worst-case error at 2¹³ to 2¹⁸ points.
# For any power of two, the points with even numbers are the rule of half the size.
_GENERATOR = np.array([1, 578437, 252467, 829581, 876921])
_SHIFT = np.sqrt([2, 3, 5, 7, 11]) % 1
_SCORE_STEP = 0.02


def lattice_points(grid: Grid, count: int) -> list[tuple[Floats, Floats]]:
    """μ and σ of each group at `count` equally weighted points."""
    cube = _cube(count)
    slice_of = np.searchsorted(np.cumsum(grid.weights)[:-1], cube[0])
    return [
        _carry(group, slice_of, cube[1 + 2 * i], cube[2 + 2 * i])
        for i, group in enumerate(grid.groups)
    ]


def smooth_curve(values: Floats) -> Curves:
    """The law of equally weighted points, from local quartics of value against normal score."""
    count = len(values)
    ordered = np.sort(values)
    steps = int(-ndtri(1 / count) / _SCORE_STEP)
    scores = _SCORE_STEP * np.arange(-steps, steps + 1)
    place = ndtr(scores) * count - 0.5
    below = place.astype(int)
    raw = ordered[below] + (place - below) * (ordered[below + 1] - ordered[below])
    reach = round(7 * count**-0.2 / _SCORE_STEP)
    window = np.linspace(-1, 1, 2 * reach + 1)
    taper = 1 - window**2  # A window with sharp ends would leave ripples in the density.
    powers = np.vander(window * reach * _SCORE_STEP, 5, increasing=True)
    x = np.correlate(raw, np.linalg.pinv(powers * taper[:, None])[0] * taper)
    slope = np.gradient(x, _SCORE_STEP)
    scores = scores[reach:-reach]
    pdf = np.exp(-(scores**2) / 2) / np.sqrt(2 * np.pi) / np.maximum(slope, 1e-300)
    x = np.r_[ordered[0], np.clip(x, ordered[1], ordered[-2]), ordered[-1]]
    rising = np.r_[True, np.diff(np.maximum.accumulate(x)) > 0]
    columns = x, np.r_[0, ndtr(scores), 1], np.r_[0, pdf, 0]
    return Curves(*(column[rising][None] for column in columns))


@lru_cache(maxsize=1)
def _cube(count: int) -> Floats:
    cube = (_GENERATOR[:, None] * np.arange(count) & count - 1) / count + _SHIFT[:, None]
    cube -= np.floor(cube)
    return 1 - np.abs(2 * cube - 1)  # Folding makes the integrand periodic.


def _carry(
    group: Slices, slice_of: NDArray[np.intp], p_sigma: Floats, p_mu: Floats
) -> tuple[Floats, Floats]:
    integral = group.mass @ rule(group.u.shape[1]).cumulative
    offsets = group.mu - group.centre[:, None]
    rows = normalised(offsets, integral, group.mass / group.mu_step[:, None, :])
    mu, sigma = np.empty_like(p_mu), np.empty_like(p_mu)
    _invert(*group.sigma_curves, np.exp(group.log_sigma), *rows, slice_of, p_sigma, p_mu, sigma, mu)
    return mu + group.centre[slice_of], sigma


@kernel
def _invert(
    x: Floats,
    cdf: Floats,
    pdf: Floats,
    row_sigma: Floats,
    offsets: Floats,
    row_cdf: Floats,
    row_pdf: Floats,
    slice_of: NDArray[np.intp],
    p_sigma: Floats,
    p_mu: Floats,
    sigma: Floats,
    mu: Floats,
) -> None:
    """σ given ν, then μ given both: between two rows, a quantile of μ is linear in σ."""
    for n in range(len(slice_of)):
        k = slice_of[n]
        sigma[n] = quantile(x[k], cdf[k], pdf[k], p_sigma[n], 1)
    for n in range(len(slice_of)):
        k = slice_of[n]
        i = cell_of(row_sigma[k], sigma[n])
        part = (sigma[n] - row_sigma[k, i]) / (row_sigma[k, i + 1] - row_sigma[k, i])
        lower = quantile(offsets[k], row_cdf[k, i], row_pdf[k, i], p_mu[n], 2)
        upper = quantile(offsets[k], row_cdf[k, i + 1], row_pdf[k, i + 1], p_mu[n], 2)
        mu[n] = lower + part * (upper - lower)
