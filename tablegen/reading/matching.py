"""The items that methods share: a seed, a question, or whatever else `--pair-by` names."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Items:
    """A row for each item and a column for each method. No runs means "not run"."""

    columns: list[str]  # those that name an item
    problem: Indices  # of each item, sorted
    successes: NDArray[np.int64]
    runs: NDArray[np.int64]

    def of(self, problem: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The successes and the runs of one problem's items."""
        start, end = np.searchsorted(self.problem, [problem, problem + 1])
        return self.successes[start:end], self.runs[start:end]
