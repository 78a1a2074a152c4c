"""Margins and intervals straight from their definitions, in floats, with nothing from tablegen.

Every outcome gets its statistic, and regions are plain masks. A line is its two ends (p_a, p_b).
"""

import numpy as np
from scipy.special import comb

TIE = 1e-9


def difference_line(delta):
    return (max(delta, 0), max(-delta, 0)), (min(1 + delta, 1), min(1 - delta, 1))


def ratio_line(rho):
    return (0, 0), (min(rho, 1), min(1 / rho, 1))


def rates(line, t):
    return [np.clip(start + (end - start) * t, 0, 1) for start, end in zip(*line, strict=True)]


def law(n, p):
    """P(X = k), with k along a new last axis."""
    k, p = np.arange(n + 1), np.asarray(p, float)[..., None]
    return comb(n, k) * p**k * (1 - p) ** (n - k)


def _where_it_falls(rises, shape):
    low, high = np.zeros(shape), np.ones(shape)
    for _ in range(52):
        middle = (low + high) / 2
        up = rises(middle)
        low, high = np.where(up, middle, low), np.where(up, high, middle)
    return low, high


def max_s(n_a, n_b, line):
    a, b = np.ogrid[: n_a + 1, : n_b + 1]

    def s(t):
        p_a, p_b = rates(line, t)
        upper = (law(n_a, p_a) * (np.arange(n_a + 1) >= a[..., None])).sum(-1)
        return upper * (law(n_b, p_b) * (np.arange(n_b + 1) <= b[..., None])).sum(-1)

    low, high = np.zeros((n_a + 1, n_b + 1)), np.ones((n_a + 1, n_b + 1))
    for _ in range(45):
        left, right = low + (high - low) / 3, high - (high - low) / 3
        up = s(left) < s(right)
        low, high = np.where(up, left, low), np.where(up, high, right)
    return np.max([s(t) for t in (low, high, 0 * low, 0 * low + 1)], axis=0)


def minus_score(n_a, n_b, line):
    a, b = np.ogrid[: n_a + 1, : n_b + 1]
    rise_a, rise_b = np.subtract(line[1], line[0])

    def rises(t):
        p_a, p_b = (np.clip(p, 1e-300, 1 - 1e-16) for p in rates(line, t))
        slope_a, slope_b = a / p_a - (n_a - a) / (1 - p_a), b / p_b - (n_b - b) / (1 - p_b)
        return rise_a * slope_a + rise_b * slope_b > 0

    q_a, q_b = rates(line, np.mean(_where_it_falls(rises, (n_a + 1, n_b + 1)), axis=0))
    rho = rise_a / rise_b
    lead = a / n_a - line[0][0] - rho * (b / n_b - line[0][1])
    return -lead / np.sqrt(q_a * (1 - q_a) / n_a + rho**2 * q_b * (1 - q_b) / n_b + 1e-300)


ORDERS = {"calibrated": max_s, "barnard": minus_score}


def chance(region, p_a, p_b):
    n_a, n_b = np.subtract(region.shape, 1)
    return (law(n_a, p_a) @ region * law(n_b, p_b)).sum(-1)


def size(region, line):
    """The greatest chance along the line, by zooming in on the highest points of a fine grid."""
    grid = np.sin(np.linspace(0, np.pi / 2, 301)) ** 2
    values = np.r_[-1, chance(region, *rates(line, grid)), -1]
    peaks = np.flatnonzero((values[1:-1] >= values[:-2]) & (values[1:-1] >= values[2:]))
    best = 0.0
    for i in sorted(peaks, key=lambda i: -values[i + 1])[:3]:
        near = grid
        for _ in range(4):
            near = np.linspace(near[max(i - 1, 0)], near[min(i + 1, len(near) - 1)], 41)
            found = chance(region, *rates(line, near))
            i, best = found.argmax(), max(best, found.max())
    return best


def as_extreme(values, a, b, rule):
    own = values[a, b]
    return values <= own + TIE * (abs(own) + (rule == "barnard"))


def pvalues(rule, n_a, n_b, line):
    values = ORDERS[rule](n_a, n_b, line)
    return np.array(
        [
            [size(as_extreme(values, a, b, rule), line) for b in range(n_b + 1)]
            for a in range(n_a + 1)
        ]
    )
