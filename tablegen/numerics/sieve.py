"""Whether f(p) = Σ h[k] Binomial(k; N, p) stays under a level, as h changes by a few terms.

f and its slope are kept at fixed nodes, 0.8 standard deviations apart. A change to a block of eight
terms is added to a window of nodes around it, side by side in vector registers. Those values clear
nearly all rates, and `refine` settles the others.
"""

from math import cos, pi, sin, sqrt
from typing import NamedTuple

import numpy as np

from tablegen.numerics.jit import inner, kernel, quick
from tablegen.numerics.supremum import (
    CLOSE,
    DEPTH,
    TOLERANCE,
    cubic_error,
    greatest,
    mixture,
    refine,
)
from tablegen.numerics.vectors import whole_vectors

# The nodes are even in arcsin √p. At each, the terms over _REACH nodes away sum to under 2e-13.
_REACH, _WINDOW = 14, 32
# The rows of `nodes`: each one's rate, its sums so far, f and its slope, and the piece after it.
_P, _ODDS, _WEIGHT, _SCALE, _VALUE, _MOMENT, _HEIGHT, _SLOPE, _ERROR, _TOP, _STATE = range(11)
# A piece needs no more looks, needs them, or was under the level at this look.
_DONE, _SUSPECT, _CLEAR = 0.0, 1.0, 2.0

Eight = tuple[float, float, float, float, float, float, float, float]


class Sieve(NamedTuple):
    """At a node, Binomial(8m + i; N, p) is its scale times `weights`[m] `ways`[8m + i] oddsⁱ."""

    h: np.ndarray  # for the caller to write
    held: np.ndarray  # the h whose sums the nodes hold
    ways: np.ndarray
    weights: np.ndarray  # for each block, at the nodes of its window
    firsts: np.ndarray  # for each block, where its window begins
    nodes: np.ndarray
    stack: np.ndarray  # room for `refine`


class Shape(NamedTuple):
    n: int
    nodes: int
    blocks: int  # that reach any node


@kernel
def new_sieve(most: int) -> Sieve:
    """Room for any N up to `most`."""
    blocks = most // 8 + 1
    return Sieve(
        np.zeros(8 * blocks),
        np.empty(8 * blocks),
        np.empty(8 * blocks),
        np.empty((blocks, _WINDOW)),
        np.empty(blocks, np.int64),
        np.empty((_STATE + 1, _pieces(most) + 4)),
        np.empty((DEPTH + 2, 3)),
    )


@inner
def lay_out(sieve: Sieve, n: int, symmetric: bool) -> Shape:
    """Set the nodes and weights for N = `n`. A symmetric f needs only those up to p = ½."""
    nodes, pieces = sieve.nodes, _pieces(n)
    count, angle = 1 + (pieces // 2 if symmetric else pieces), pi / (2 * pieces)
    whole, rates, odds = whole_vectors(count), quick(nodes[_P]), quick(nodes[_ODDS])
    across, along, x, y = sin(angle), cos(angle), 0.0, 1.0
    for j in range(whole):
        rates[j] = x * x if j < pieces else 1.0
        x, y = x * along + y * across, y * along - x * across
    for j in range(whole):
        odds[j] = rates[j] / (1 - rates[j]) if j < pieces else 0.0
    for j in range(count - 1):
        nodes[_ERROR, j], nodes[_STATE, j] = cubic_error(n, rates[j], rates[j + 1]), _SUSPECT
    last = int(n * sin(min((count + _REACH) * angle, pi / 2)) ** 2 + 0.5)
    shape = Shape(n, count, last // 8 + 1)
    _weigh(sieve, shape)
    return shape


@inner
def forget(sieve: Sieve, shape: Shape) -> None:
    """Sum h afresh at the next look. Changes leave rounding errors, which a far smaller h feels."""
    for j in range(whole_vectors(shape.nodes)):
        sieve.nodes[_VALUE, j] = sieve.nodes[_MOMENT, j] = 0.0
    for k in range(8 * shape.blocks):
        sieve.held[k] = 0.0


@inner
def screen(sieve: Sieve, shape: Shape, level: float) -> float:
    """A value that f reaches, which places its supremum against `level` to within `CLOSE`.

    If it is over, the pieces that are under are not looked at again, as they will be under for any
    smaller h too.
    """
    (n, count, _), nodes, stack = shape, quick(sieve.nodes), quick(sieve.stack)
    h, floor, ceiling = quick(sieve.h[: n + 1]), level * (1 - CLOSE), level * (1 + CLOSE)
    highest = greatest(h)
    if highest > sqrt(2 * n) * ceiling:
        return highest / sqrt(2 * n)  # One term reaches this, and the bounds would be too loose.
    _take_in(sieve, shape)
    _bound_pieces(sieve.nodes, count, h, highest)
    best = greatest(quick(sieve.nodes[_HEIGHT, :count]))
    # Where sums are long, looking on past a value that is over spares them at every later look.
    if best > ceiling and n < 1000:
        return best
    for j in range(count - 1):
        if nodes[_TOP, j] > floor and nodes[_STATE, j] != _DONE:
            for end in range(2):
                stack[end, 0], stack[end, 1] = nodes[_P, j + end], nodes[_HEIGHT, j + end]
                stack[end, 2] = nodes[_SLOPE, j + end]
            found = max(stack[0, 1], stack[1, 1]), 0.0
            value = refine(h, highest, found, (floor, ceiling), TOLERANCE, stack, 1)[0]
            best = max(best, value)
            nodes[_STATE, j] = _CLEAR if value * (1 + TOLERANCE) <= floor else _SUSPECT
    for j in range(count - 1):
        if nodes[_STATE, j] == _CLEAR:
            nodes[_STATE, j] = _DONE if best > ceiling else _SUSPECT
    return best


@inner
def _pieces(n: int) -> int:
    return 2 * int(2 * sqrt(n))


@inner
def _eight(c: np.ndarray, k: int) -> Eight:
    return c[k], c[k + 1], c[k + 2], c[k + 3], c[k + 4], c[k + 5], c[k + 6], c[k + 7]


@inner
def _polynomial(c: Eight, x: float) -> float:
    y = x * x
    low, high = c[0] + x * c[1] + y * (c[2] + x * c[3]), c[4] + x * c[5] + y * (c[6] + x * c[7])
    return low + y * y * high


@inner
def _weigh(sieve: Sieve, shape: Shape) -> None:
    """A node's weight is 1 where it enters a window, and its scale makes the terms sum to 1."""
    n, nodes, ways, whole = shape.n, sieve.nodes, quick(sieve.ways), whole_vectors(shape.nodes)
    lanes, first = min(whole, _WINDOW), 0
    for j in range(whole):
        nodes[_WEIGHT, j], nodes[_SCALE, j] = 1.0, 0.0
    for m in range(shape.blocks):
        while first + lanes < whole and n * nodes[_P, first + _REACH] < 8 * m:
            first += 1
        sieve.firsts[m], way = first, 1.0
        for k in range(8 * m, 8 * m + 8):
            ways[k], way = way, way * ((n - k) / (k + 1))
        terms, row, odds = _eight(ways, 8 * m), quick(sieve.weights[m]), quick(nodes[_ODDS, first:])
        weights, totals = quick(nodes[_WEIGHT, first:]), quick(nodes[_SCALE, first:])
        for i in range(lanes):
            weight, square = weights[i], odds[i] * odds[i]
            totals[i] += weight * _polynomial(terms, odds[i])
            row[i], weights[i] = weight, weight * (way * (square * square) * (square * square))
    for j in range(whole):
        nodes[_SCALE, j] = 1 / nodes[_SCALE, j]


@inner
def _take_in(sieve: Sieve, shape: Shape) -> None:
    """Bring the sums at the nodes up to date with h."""
    h, held, ways, nodes = quick(sieve.h), quick(sieve.held), quick(sieve.ways), sieve.nodes
    for m in range(shape.blocks):
        start, changed = np.uint64(8 * m), False
        for k in range(start, start + np.uint64(8)):
            changed |= h[k] != held[k]
        if not changed:
            continue
        for k in range(8 * m, 8 * m + 8):
            held[k] = (h[k] - held[k]) * ways[k]
        c, first, row = _eight(held, 8 * m), sieve.firsts[m], quick(sieve.weights[m])
        for k in range(8 * m, 8 * m + 8):
            held[k] = h[k]
        tilts = 0.0, c[1], 2 * c[2], 3 * c[3], 4 * c[4], 5 * c[5], 6 * c[6], 7 * c[7]
        rates, odds = quick(nodes[_P, first:]), quick(nodes[_ODDS, first:])
        values, moments = quick(nodes[_VALUE, first:]), quick(nodes[_MOMENT, first:])
        for i in range(min(whole_vectors(shape.nodes), _WINDOW)):
            value, tilt = _polynomial(c, odds[i]), _polynomial(tilts, odds[i])
            values[i] += row[i] * value
            moments[i] += row[i] * (tilt + value * (8 * m - shape.n * rates[i]))


@inner
def _bound_pieces(nodes: np.ndarray, count: int, h: np.ndarray, highest: float) -> None:
    """Find f and its slope at each node, and an upper bound on f up to the next."""
    rates, scales, errors = quick(nodes[_P]), quick(nodes[_SCALE]), quick(nodes[_ERROR])
    heights, slopes, tops = quick(nodes[_HEIGHT]), quick(nodes[_SLOPE]), quick(nodes[_TOP])
    values, moments = quick(nodes[_VALUE]), quick(nodes[_MOMENT])
    for j in range(whole_vectors(count)):
        heights[j], spread = values[j] * scales[j], rates[j] * (1 - rates[j])
        slopes[j] = moments[j] * scales[j] / spread if spread else 0.0
    heights[0], slopes[0] = mixture(h, 0.0, 0.0)
    if rates[count - 1] == 1:
        heights[count - 1], slopes[count - 1] = mixture(h, 1.0, 0.0)
    # A cubic lies under the greatest of its Bernstein coefficients.
    for j in range(count - 1):
        third = (rates[j + 1] - rates[j]) * (1 / 3)
        left = heights[j] + max(slopes[j] * third, 0.0)
        right = heights[j + 1] - min(slopes[j + 1] * third, 0.0)
        tops[j] = max(left, right) + highest * errors[j]
