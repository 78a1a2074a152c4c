"""One axis of a grid: integration on even nodes, and the range that those nodes should span."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tablegen.basics.arrays import Floats
from tablegen.numerics.jit import kernel

FINER = 3  # a marginal is tabulated at this many times its nodes
DEPTH = 15.0  # a range aims to end where the density has fallen to exp(−DEPTH) of its peak
LEAST_DEPTH = 12.0


class Rule(NamedTuple):
    """Matrices that act on values at the nodes 0, 1, 2, … through their quintic spline."""

    weights: Floats  # the whole integral
    cumulative: Floats  # the integral up to each node
    fine_values: Floats  # the spline at each of the finer nodes
    fine_cumulative: Floats


@lru_cache(maxsize=64)
def rule(count: int) -> Rule:
    from scipy.interpolate import make_interp_spline

    spline = make_interp_spline(np.arange(count), np.eye(count), k=5)
    fine = np.linspace(0, count - 1, FINER * (count - 1) + 1)
    integral = spline.antiderivative()(fine)
    cumulative = integral[::FINER].T.copy()
    return Rule(integral[-1], cumulative, spline(fine).T, integral.T)


@lru_cache(maxsize=64)
def halving_change(count: int) -> Floats:
    """The matrix that gives the change in each running integral when every other node is lost."""
    change = rule(count).cumulative[:, ::2].copy()
    change[::2] -= 2 * rule(count // 2 + 1).cumulative
    return change


def nodes(ends: Floats, count: int) -> Floats:
    """Even nodes across each row's pair of ends."""
    return ends[:, :1] + (ends[:, 1:] - ends[:, :1]) * (np.arange(count) / (count - 1))


def refit(ends: Floats, log_mass: Floats, limits: Floats, shrink: bool) -> Floats:
    """Each row's ends, moved out where they cut off mass and, with `shrink`, in where idle."""
    moves = np.zeros_like(ends)
    _inward_moves(log_mass.max(axis=1, keepdims=True) - log_mass, shrink, moves)
    moved = ends + moves * (ends[:, ::-1] - ends)
    return np.minimum(np.maximum(moved, limits[..., :1]), limits[..., 1:])


@kernel
def _inward_moves(fall: Floats, shrink: bool, moves: Floats) -> None:
    """How far to move each end, as a part of the range, from the fall below the row's peak."""
    last = fall.shape[1] - 1
    for k in range(len(fall)):
        for side in range(2):
            drop = fall[k, :: 1 - 2 * side]
            if drop[0] < LEAST_DEPTH:
                moves[k, side] = -0.6 + 0.5 * drop[0] / LEAST_DEPTH
            elif shrink:
                for i in range(last + 1):
                    left, right = (
                        drop[abs(i - 1)] - drop[i],
                        drop[last - abs(last - i - 1)] - drop[i],
                    )
                    # A peak between two nodes can top both by a quarter of the fall beside it.
                    if min(left, right) >= 0 and drop[i] - max(left, right) / 4 < DEPTH:
                        moves[k, side] = max(i - 1, 0) / last
                        break
                    if drop[i] < DEPTH:
                        if i > 0:  # The root of the fall is linear for a normal law.
                            outer = np.sqrt(drop[i - 1])
                            part = (outer - np.sqrt(DEPTH)) / (outer - np.sqrt(drop[i]))
                            moves[k, side] = (i - 1 + 0.8 * part) / last
                        break


def settled(ends: Floats, moved: Floats) -> bool:
    """Whether no end moved out, and no range lost much of its length."""
    inside = (moved[:, 0] >= ends[:, 0]) & (moved[:, 1] <= ends[:, 1])
    return bool(np.all(inside & (np.diff(moved) > 0.5 * np.diff(ends))[:, 0]))
