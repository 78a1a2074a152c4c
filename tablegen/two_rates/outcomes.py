"""Outcomes (a, n_a, b, n_b), one at a time or as the rows of an array, and their symmetries."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tablegen.two_rates.kernels import symmetry
from tablegen.two_rates.kernels.max_s import peaks
from tablegen.two_rates.kernels.statistics import evaluate


class Outcome(NamedTuple):
    a: int
    n_a: int
    b: int
    n_b: int

    @property
    def lead(self) -> int:
        """Positive when A is ahead, negative when B is."""
        return self.a * self.n_b - self.b * self.n_a

    def swapped(self) -> "Outcome":
        return Outcome(self.b, self.n_b, self.a, self.n_a)

    def facing(self, alternative: str) -> "Outcome":
        """The same outcome, with the side that `alternative` would favour put first."""
        return Outcome(*symmetry.facing(*self, symmetry.SIDE_CODES[alternative]))

    def canonical(self) -> "Outcome":
        """Of this outcome and its mirror image, which every rule treats alike, the narrower."""
        return Outcome(*symmetry.canonical(*self))

    def row(self) -> np.ndarray:
        return np.array([self], np.int64)


def as_cells(a: ArrayLike, n_a: ArrayLike, b: ArrayLike, n_b: ArrayLike) -> np.ndarray:
    """One row for each outcome, after broadcasting."""
    cells = np.empty((*np.broadcast(a, n_a, b, n_b).shape, 4), np.int64)
    cells[..., 0], cells[..., 1], cells[..., 2], cells[..., 3] = a, n_a, b, n_b
    return cells.reshape(-1, 4)


def leads(cells: np.ndarray) -> np.ndarray:
    return cells[:, 0] * cells[:, 3] - cells[:, 2] * cells[:, 1]


def oriented(cells: np.ndarray, alternative: str) -> np.ndarray:
    """`Outcome.facing` and then `Outcome.canonical`, for each row."""
    result = np.empty_like(cells)
    symmetry.orient(cells, symmetry.SIDE_CODES[alternative], result)
    return result


def last_behind_row(n_a: int, n_b: int | np.ndarray) -> np.ndarray:
    """The staircase of all outcomes where A is ahead."""
    return (np.arange(n_a + 1) * n_b - 1) // n_a


def statistic_bounds(kind: int, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    low, high = np.empty((2, len(cells)))
    evaluate(kind, cells, low, high)
    return low, high


def log_max_s(cells: np.ndarray) -> np.ndarray:
    """Two rows: log max S, and the p at which S peaks."""
    result = np.empty((2, len(cells)))
    peaks(cells, result[0], result[1])
    return result
