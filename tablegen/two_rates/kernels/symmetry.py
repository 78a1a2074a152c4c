"""The two symmetries of an outcome: swapping A and B, and its mirror image."""

import numpy as np

from tablegen.numerics.jit import inner, kernel

GREATER, LESS, TWO_SIDED = range(3)
SIDE_CODES = {"greater": GREATER, "less": LESS, "two-sided": TWO_SIDED}


@inner
def facing(a: int, n_a: int, b: int, n_b: int, side: int) -> tuple[int, int, int, int]:
    """The same outcome, with the method that `side` would favour put first."""
    if side == LESS or (side == TWO_SIDED and a * n_b < b * n_a):
        return b, n_b, a, n_a
    return a, n_a, b, n_b


@inner
def canonical(a: int, n_a: int, b: int, n_b: int) -> tuple[int, int, int, int]:
    """Of an outcome and its mirror image, which every rule treats alike, the narrower."""
    if n_a > n_b or (n_a == n_b and a > n_b - b):
        return n_b - b, n_b, n_a - a, n_a
    return a, n_a, b, n_b


@kernel
def orient(cells: np.ndarray, side: int, out: np.ndarray) -> None:
    """Each row facing `side`, and then canonical."""
    for i in range(len(cells)):
        a, n_a, b, n_b = facing(cells[i, 0], cells[i, 1], cells[i, 2], cells[i, 3], side)
        out[i, 0], out[i, 1], out[i, 2], out[i, 3] = canonical(a, n_a, b, n_b)
