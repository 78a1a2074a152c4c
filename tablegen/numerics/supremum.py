"""The proved supremum over p of f(p) = Σ h[k] Binomial(k; N, p), for 0 ≤ h.

Between two points, f is its cubic Hermite interpolant to within width⁴ max|f⁗| / 384, and f⁗ has
two simple bounds (docs/method.md). Branch and bound on that is a proof, not a search. The code
uses plain arithmetic only, so that it also runs uncompiled on numbers of higher precision.
"""

import numpy as np

from tablegen.numerics.jit import inner, quick

TOLERANCE = 1e-11
# A size within this share of the level is too close for floats.
CLOSE = 1e-9
# Each halving gains a factor of 16, so this depth serves any precision in use.
DEPTH = 100


@inner
def first_pieces(n: int) -> int:
    """How many pieces make each about one and a half standard deviations wide."""
    return 2 + int(2 * n**0.5)


@inner
def span_pieces(n: int, length: float) -> int:
    """How many such pieces cover a span of this length."""
    return 1 + int((first_pieces(n) - 1) * length)


@inner
def rate_at(u: float) -> float:
    """Even steps in u, from 0 to 1, are about even in standard deviations."""
    return u * u * (3 - 2 * u)


@inner
def mixture(h: np.ndarray, p: float, cutoff: float) -> tuple[float, float]:
    """f(p) and its slope, leaving out terms under `cutoff` times the greatest."""
    n, q = len(h) - 1, 1 - p
    if p <= 0:
        return h[0], n * (h[1] - h[0])
    if q <= 0:
        return h[n], n * (h[n] - h[n - 1])
    mode = min(int((n + 1) * p), n)
    total, value, moment = p / p, h[mode], 0 * p
    for direction in (1, -1):
        odds = p / q if direction == 1 else q / p
        room = n - mode if direction == 1 else mode
        weight, above, below = p / p, room + 0 * p, n - room + 1 + 0 * p
        k, offset = mode, 0 * p
        while above > 0 and weight > cutoff:
            weight *= odds * above / below
            above, below, k, offset = above - 1, below + 1, k + direction, offset + direction
            part = weight * h[k]
            total, value, moment = total + weight, value + part, moment + part * offset
    return value / total, (moment + value * (mode - n * p)) / (total * p * q)


@inner
def cubic_peak(left: float, lean: float, right: float, end_lean: float) -> tuple[float, float]:
    """The top on [0, 1] of the cubic with these values and slopes at its ends, and its place."""
    square = 3 * (right - left) - 2 * lean - end_lean
    cube = lean + end_lean - 2 * (right - left)
    top, place = (left, 0 * left) if left >= right else (right, 0 * left + 1)
    discriminant = square * square - 3 * cube * lean
    if discriminant > 0:
        root = discriminant**0.5
        # The same zero of the slope in two forms; each is stable where it is used.
        above, below = (lean, root - square) if square <= 0 else (root + square, -3 * cube)
        if 0 < above < below:
            t = above / below
            value = left + t * (lean + t * (square + t * cube))
            if value > top:
                return value, t
    return top, place


@inner
def cubic_error(n: int, left: float, right: float) -> float:
    """How far f can be from its cubic between two rates, as a share of the greatest h."""
    stretch = n * (right - left) * (right - left)
    least_pq = min(left * (1 - left), right * (1 - right))
    scale = stretch / least_pq if n * least_pq > 0.6 else n * stretch
    return (2.45 if n * least_pq > 0.6 else 8) * scale * scale / 384


@inner
def greatest(h: np.ndarray) -> float:
    highest = h[0]
    for k in range(len(h)):
        highest = max(highest, h[k])
    return highest


@inner
def _set_node(nodes: np.ndarray, i: int, h: np.ndarray, p: float, tolerance: float) -> None:
    nodes[i, 0] = p
    nodes[i, 1], nodes[i, 2] = mixture(h, p, tolerance / 1000)


@inner
def search(
    h: np.ndarray,
    span: tuple[float, float],
    levels: tuple[float, float],
    tolerance: float,
    nodes: np.ndarray,
) -> tuple[float, float]:
    """A value that f reaches, and roughly where, for p = `rate_at`(u) with u within `span`.

    With `levels` = (floor, ceiling): either the value is over the ceiling, or f is nowhere over
    both the floor and (1 + tolerance) times the value. `nodes` is room for first_pieces + DEPTH
    rows of three.
    """
    n, (start, stop), h, nodes = len(h) - 1, span, quick(h), quick(nodes)
    pieces, best, where = span_pieces(n, stop - start), 0 * start, start
    for i in range(pieces + 1):
        _set_node(nodes, i, h, rate_at(start + (stop - start) * i / pieces), tolerance)
        if nodes[i, 1] > best:
            best, where = nodes[i, 1], nodes[i, 0]
            if best > levels[1]:
                return best, where
    return refine(h, greatest(h), (best, where), levels, tolerance, nodes, pieces)


@inner
def refine(
    h: np.ndarray,
    highest: float,
    found: tuple[float, float],
    levels: tuple[float, float],
    tolerance: float,
    nodes: np.ndarray,
    top: int,
) -> tuple[float, float]:
    """Improve on the value and place `found`, by halving the pieces between nodes 0 to `top`."""
    n, (best, where), (floor, ceiling) = len(h) - 1, found, levels
    while top > 0 and best <= ceiling and best + best * tolerance < highest:
        left, right = nodes[top - 1, 0], nodes[top, 0]
        width = right - left
        error = highest * cubic_error(n, left, right)
        peak, t = cubic_peak(
            nodes[top - 1, 1] / highest,
            nodes[top - 1, 2] * width / highest,
            nodes[top, 1] / highest,
            nodes[top, 2] * width / highest,
        )
        peak *= highest
        if peak - error > best:
            best, where = peak - error, left + t * width
        if peak + error > max(best + best * tolerance, floor):
            for field in range(3):
                nodes[top + 1, field] = nodes[top, field]
            _set_node(nodes, top, h, (left + right) / 2, tolerance)
            top += 1
        else:
            top -= 1
    return best, where
