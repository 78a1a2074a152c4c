"""Distribution functions as cubic pieces: mixed, subtracted, inverted and searched."""

from typing import NamedTuple

import numpy as np

from tablegen.basics.arrays import Floats
from tablegen.numerics.jit import inner, kernel
from tablegen.two_means.quadrature import rule

_NEGLIGIBLE = 1e-10


class Curves(NamedTuple):
    """A law in each row: its distribution function and density at the increasing points `x`."""

    x: Floats
    cdf: Floats
    pdf: Floats

    def mixture(self, weights: Floats, points: Floats) -> Floats:
        """The distribution function and density, at `points`, of the weighted sum of the rows."""
        result = np.zeros((2, len(points)))
        _mix(*self, weights, np.ascontiguousarray(points), result)
        return result

    def less(self, other: "Curves", weights: Floats, points: Floats) -> Floats:
        """As `mixture`, for each row's variable less an independent one from `other`."""
        result = np.zeros((2, len(points)))
        _subtract(*self, *other, weights, np.ascontiguousarray(points), result)
        return result


def tabulate(x: Floats, step: Floats, mass: Floats) -> Curves:
    """Curves at the finer nodes `x` from the mass at each node. `step` is dx per whole node."""
    matrices = rule(mass.shape[-1])
    return normalised(x, mass @ matrices.fine_cumulative, mass @ matrices.fine_values / step)


def normalised(x: Floats, integral: Floats, density: Floats) -> Curves:
    """Curves that rise from 0 to 1, without the ripples that a spline leaves in empty tails."""
    total = integral[..., -1:]
    cdf = np.maximum.accumulate(np.clip(integral / total, 0, 1), axis=-1)
    return Curves(x, cdf, np.maximum(density / total, 0))


@inner
def cell_of(ordered: Floats, value: float) -> int:
    """The last i with ordered[i] ≤ value, kept within the cells."""
    first, length = 0, len(ordered) - 1
    while length > 1:
        half = length >> 1
        first += half if ordered[first + half] <= value else 0
        length -= half
    return first


@inner
def _cubic(x: Floats, cdf: Floats, pdf: Floats, i: int) -> tuple[float, float, float]:
    """The rise across cell i as t·(a + t·(b + t·c)), with slopes capped to keep it monotone."""
    width, rise = x[i + 1] - x[i], cdf[i + 1] - cdf[i]
    start, end = min(pdf[i] * width, 3 * rise), min(pdf[i + 1] * width, 3 * rise)
    return start, 3 * rise - 2 * start - end, start + end - 2 * rise


@inner
def _at(x: Floats, cdf: Floats, pdf: Floats, i: int, point: float) -> tuple[float, float]:
    a, b, c = _cubic(x, cdf, pdf, i)
    scale = 1 / (x[i + 1] - x[i])
    t = (point - x[i]) * scale
    return cdf[i] + t * (a + t * (b + t * c)), (a + t * (2 * b + 3 * t * c)) * scale


@inner
def quantile(x: Floats, cdf: Floats, pdf: Floats, p: float, steps: int) -> float:
    """The point with probability p below it, after `steps` of Newton's method."""
    i = cell_of(cdf, p)
    a, b, c = _cubic(x, cdf, pdf, i)
    wanted = p - cdf[i]
    t = wanted / (a + b + c + 1e-300)
    for _ in range(steps):
        step = (t * (a + t * (b + t * c)) - wanted) / (a + t * (2 * b + 3 * t * c) + 1e-300)
        t = min(max(t - step, t / 2), (1 + t) / 2)
    return x[i] + min(t, 1.0) * (x[i + 1] - x[i])


@kernel
def _mix(x: Floats, cdf: Floats, pdf: Floats, weights: Floats, points: Floats, out: Floats) -> None:
    for k in range(len(weights)):
        for j in range(len(points)):
            if points[j] > x[k, -1]:
                out[0, j] += weights[k]
            elif points[j] >= x[k, 0]:
                below, density = _at(x[k], cdf[k], pdf[k], cell_of(x[k], points[j]), points[j])
                out[0, j] += weights[k] * below
                out[1, j] += weights[k] * density


@kernel
def _subtract(
    x: Floats,
    x_cdf: Floats,
    x_pdf: Floats,
    y: Floats,
    y_cdf: Floats,
    y_pdf: Floats,
    weights: Floats,
    points: Floats,
    out: Floats,
) -> None:
    """P(X − Y ≤ d) = ∫ P(X ≤ y + d) dP(y), by Gauss's rule between the knots of both curves.

    Cutting at both sets of knots keeps it right when one law is far narrower than the other.
    """
    for k in range(len(weights)):
        if weights[k] < _NEGLIGIBLE:
            continue
        a, a_cdf, a_pdf, b, b_cdf, b_pdf = x[k], x_cdf[k], x_pdf[k], y[k], y_cdf[k], y_pdf[k]
        for n in range(len(points)):
            d = points[n]
            last = min(max(a[-1] - d, b[0]), b[-1])
            below, density = 1 - _at(b, b_cdf, b_pdf, cell_of(b, last), last)[0], 0.0
            start = max(a[0] - d, b[0])
            i, j = cell_of(a, start + d), cell_of(b, start)
            while start < last and i < len(a) - 1 and j < len(b) - 1:
                end = min(a[i + 1] - d, b[j + 1])
                half = (end - start) / 2
                for offset in (1 - 3**-0.5, 1 + 3**-0.5):
                    point = start + half * offset
                    mass = half * _at(b, b_cdf, b_pdf, j, point)[1]
                    inner_below, inner_density = _at(a, a_cdf, a_pdf, i, point + d)
                    below += mass * inner_below
                    density += mass * inner_density
                if end == b[j + 1]:
                    j += 1
                else:
                    i += 1
                start = end
            out[0, n] += weights[k] * below
            out[1, n] += weights[k] * density


@kernel
def shortest(x: Floats, cdf: Floats, pdf: Floats, level: float) -> tuple[float, float]:
    """The shortest interval that holds `level`: a scan of the mass below it, then closer scans."""
    first, last, count = 0.0, 1 - level, 128
    low = high = best = 0.0
    for _ in range(12):
        step, length = (last - first) / count, np.inf
        for i in range(count + 1):
            p = first + i * step
            start, end = quantile(x, cdf, pdf, p, 8), quantile(x, cdf, pdf, min(p + level, 1.0), 8)
            if end - start < length:
                low, high, best, length = start, end, p, end - start
        first, last, count = max(best - step, 0.0), min(best + step, 1 - level), 8
    return low, high
