"""The items that methods share: a seed, a question, or whatever else `--pair-by` names."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_BATCH = 2**22  # float32 sums are exact below 2**24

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

    def tally(self, problem: Indices, first: Indices, second: Indices) -> NDArray[np.int64]:
        """Four rows: matched runs, and those that both, only the first, only the second solved.

        `problem` is sorted, and each item has at most one run of a method.
        """
        tallies = np.zeros((4, len(problem)), np.int64)
        for on in np.unique(problem).tolist():
            start, end = np.searchsorted(problem, [on, on + 1])
            successes, runs = self.of(on)
            table = 2 * successes - runs
            i, j = first[start:end], second[start:end]
            step = max(_BATCH // table.shape[1], 1)
            for batch in range(0, len(table), step):
                part = table[batch : batch + step]
                won, lost = (part > 0).astype(np.float32), (part < 0).astype(np.float32)
                alone = won.T @ lost
                found = np.array(
                    [(lost.T @ lost)[i, j], (won.T @ won)[i, j], alone[i, j], alone[j, i]]
                )
                tallies[:, start:end] += found.astype(np.int64)
        tallies[0] = tallies.sum(axis=0)
        return tallies
