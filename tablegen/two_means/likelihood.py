"""The Student t likelihood of one group, in the unit of the priors."""

import numpy as np
from scipy.special import poch

from tablegen.basics.arrays import Floats
from tablegen.numerics.jit import inner, kernel

PRIOR_REACH = 1000.0  # μ ~ Normal(0, 1000), σ ~ Uniform(1/1000, 1000)
FARTHEST = 1e45  # no value may be larger, so that no one factor overflows
_NEAR = 1e4  # up to here each factor is below 1e16, and eight together cannot overflow
_RESCALE = 2.0**500


def modes(values: Floats, nu: Floats) -> tuple[Floats, Floats]:
    """The likeliest μ and σ for each ν, roughly. With ν ≥ 1 there is no second maximum."""
    mu, sigma = np.empty_like(nu), np.empty_like(nu)
    median = float(np.median(values))
    _climb(values, nu, median, float(np.abs(values - median).mean()), mu, sigma)
    return mu, sigma


def log_density(values: Floats, nu: Floats, log_sigma: Floats, mu: Floats) -> Floats:
    """Likelihood times prior, per unit of μ and log σ, at `[ν, log_sigma[ν, :], mu[ν, :]]`."""
    n = len(values)
    spread = nu[:, None] * np.exp(2 * log_sigma)
    shape = (*log_sigma.shape, mu.shape[1])
    product, rescaled = np.ones(shape), np.zeros(shape)
    _products(values, mu, spread, product.reshape(len(nu), -1), rescaled.reshape(len(nu), -1))
    result = np.log(product, out=product)
    result += np.log(_RESCALE) * rescaled
    result *= -(nu[:, None, None] + 1) / 2
    constant = n * np.log(poch(nu / 2, 0.5) / np.sqrt(nu))
    result += (constant[:, None] - (n - 1) * log_sigma)[:, :, None]
    result -= 0.5 * (mu[:, None, :] / PRIOR_REACH) ** 2
    return result


@kernel
def _products(
    values: Floats, mu: Floats, spread: Floats, product: Floats, rescaled: Floats
) -> None:
    """Lay each slice's nodes out in one line, so that the work on them runs in vector lanes."""
    count, columns = product.shape[1], mu.shape[1]
    each_mu, each_spread, scale = np.empty(count), np.empty(count), np.empty(count)
    for k in range(len(mu)):
        for i in range(spread.shape[1]):
            inverse = 1 / spread[k, i] ** 8
            for j in range(columns):
                node = i * columns + j
                each_mu[node], each_spread[node], scale[node] = mu[k, j], spread[k, i], inverse
        _multiply(values, each_mu, each_spread, scale, product[k], rescaled[k])


@inner
def _multiply(
    values: Floats, mu: Floats, spread: Floats, scale: Floats, product: Floats, rescaled: Floats
) -> None:
    """Π (1 + (x − μ)² / spread) over the values, as `product · _RESCALE ** rescaled`.

    One logarithm then serves a whole group.
    """
    i = 0
    while i < len(values):
        near = i + 8 <= len(values)
        for place in range(i, min(i + 8, len(values))):
            near &= abs(values[place]) <= _NEAR
        if not near:
            for j in range(len(mu)):
                _gather(product, rescaled, j, 1 + (values[i] - mu[j]) ** 2 / spread[j])
            i += 1
            continue
        a, b, c, d = values[i], values[i + 1], values[i + 2], values[i + 3]
        e, f, g, h = values[i + 4], values[i + 5], values[i + 6], values[i + 7]
        for j in range(len(mu)):
            m, r = mu[j], spread[j]
            first = (r + (a - m) ** 2) * (r + (b - m) ** 2) * (r + (c - m) ** 2)
            second = (r + (d - m) ** 2) * (r + (e - m) ** 2) * (r + (f - m) ** 2)
            third = (r + (g - m) ** 2) * (r + (h - m) ** 2) * scale[j]
            _gather(product, rescaled, j, first * second * third)
        i += 8


@inner
def _gather(product: Floats, rescaled: Floats, j: int, factor: float) -> None:
    total = product[j] * factor
    large = total > _RESCALE
    product[j] = total * (1 / _RESCALE if large else 1.0)
    rescaled[j] += 1.0 if large else 0.0


@kernel
def _climb(values: Floats, nu: Floats, m: float, s: float, mu: Floats, sigma: Floats) -> None:
    """Reweighted means and variances (EM), until a step is small beside the posterior's width."""
    close = 0.02 / np.sqrt(len(values))
    s = min(max(s, 1 / PRIOR_REACH), PRIOR_REACH)
    for k in range(len(nu) - 1, -1, -1):
        for _ in range(300):
            total = first = second = 0.0
            spread = nu[k] * s * s
            for value in values:
                weight = 1 / (spread + (value - m) ** 2)
                total += weight
                first += weight * (value - m)
                second += weight * (value - m) ** 2
            step, before = first / total, s
            m += step
            s = min(np.sqrt(max(second / total - step * step, PRIOR_REACH**-2)), PRIOR_REACH)
            if abs(step) + abs(s - before) < close * s:
                break
        mu[k], sigma[k] = m, s
