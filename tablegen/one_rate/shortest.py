"""The shortest interval that holds a given mass of a beta law with an inner mode.

Its ends have equal density. So one number fixes both: r, where the log density lies r²/2 below
its peak. For a normal law, r would be z.
"""

from math import exp, expm1, inf, log, log1p, sqrt

import numpy as np

from tablegen.numerics.beta import tail
from tablegen.numerics.jit import inner, kernel


@inner
def _end(rise: float, fall: float, r: float) -> tuple[float, float]:
    """How far from the mode, in log-odds, p^rise q^fall is r²/2 down; and the derivative in r.

    The sign of r gives the side. Needs rise ≤ fall.
    """
    total = rise + fall
    mode = rise / total
    variance = mode * (1 - mode)
    w = r / sqrt(total * variance)
    if abs(w) < 1:
        shift = w * (1 - w * ((1 - 2 * mode) / 6 - w * (1 - variance) / 36))
    else:
        shift = w if w < 0 else 2 * log1p(w)
    slope = 1.0
    # The drop is convex in the shift, so Newton's method converges from anywhere on its side.
    for _ in range(200):
        near = min(shift, 500.0)
        growth = expm1(near)
        drop = total * (log1p(mode * growth) + (shift - near)) - rise * shift
        p = mode * (1 + growth) / (1 + mode * growth)
        slope = total * variance * growth / (1 + mode * growth)
        step = (r * r / 2 - drop) / slope
        curve = total * p * (1 - p)
        if abs(step) < 1e-5 * min(abs(shift), 1.0) + 1e-13 * abs(shift):
            step /= 1 + step * curve / (2 * slope)
            return shift + step, r / (slope + step * curve)
        shift += step
    return shift, r / slope


@inner
def _shortest(a: float, b: float, alpha: float, z: float) -> tuple[float, float]:
    """Both ends in log-odds, for 1 < a ≤ b."""
    rise, fall = a - 1, b - 1
    total, mode = rise + fall, log(rise / fall)
    # By Stirling's series, r is nearly normal with this deviation.
    r = z * exp(min((1 / rise + 1 / fall - 1 / total) / 12, 0.1)) * total / (total + 1)
    least, most = 0.0, inf
    lower = upper = mode
    for _ in range(200):
        left, left_speed = _end(rise, fall, -r)
        right, right_speed = _end(rise, fall, r)
        below, left_density = tail(a, b, mode + left)
        above, right_density = tail(b, a, -(mode + right))
        outside = below + above
        step = log(outside / alpha) * outside
        step /= left_density * left_speed + right_density * right_speed
        lower, upper = mode + left - step * left_speed, mode + right + step * right_speed
        if abs(step) < 1e-6 * min(r, 1 / r):
            break
        least, most = (r, most) if outside > alpha else (least, r)
        r = r + step if least < r + step < min(most, 4 * r) else min((least + most) / 2, 4 * r)
    return lower, upper


@kernel
def shortest_ends(
    a: np.ndarray, b: np.ndarray, alpha: float, z: float, lower: np.ndarray, upper: np.ndarray
) -> None:
    """Fill in the log-odds of both ends wherever both shapes exceed 1."""
    for i in range(len(a)):
        if min(a[i], b[i]) > 1:
            left, right = _shortest(min(a[i], b[i]), max(a[i], b[i]), alpha, z)
            lower[i], upper[i] = (left, right) if a[i] <= b[i] else (-right, -left)
