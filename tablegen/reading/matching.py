"""Runs of different methods that share a seed, or whatever else `--pair-by` names."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tablegen.basics.errors import InputError
from tablegen.reading.outcome_cells import Outcomes
from tablegen.reading.sheet import Sheet, listing

MOST_SLOTS = 10**9
_BATCH = 2**22  # float32 sums are exact below 2**24

Indices = NDArray[np.intp]


class MatchedRuns:
    """Gather runs with `add`, call `arrange` once, and then `tally` each pair of methods."""

    def __init__(self, sheet: Sheet, columns: list[str], methods: int) -> None:
        self.columns = columns
        self._sheet = sheet
        self._keys = sheet.groups(columns[0])[0]
        for column in columns[1:]:
            self._keys = pd.factorize(self._keys * len(sheet) + sheet.groups(column)[0])[0]
        self._methods = methods
        self._added: list[tuple[Indices, Indices, Indices, NDArray[np.int8]]] = []
        self._by_problem: list[NDArray[np.int8]] = []

    def add(self, problem: Indices, method: Indices, outcomes: Outcomes) -> None:
        rows = np.flatnonzero(outcomes.runs)
        signs = (2 * outcomes.successes[rows] - 1).astype(np.int8)
        self._added.append((rows, problem[rows], method[rows], signs))

    def arrange(self, problems: Indices, methods: Indices) -> None:
        """Make a matrix for each problem kept: a row per key; 1 success, -1 failure, 0 not run."""
        rows, problem, method, signs = map(np.concatenate, zip(*self._added, strict=True))
        self._added.clear()
        keys = int(self._keys.max()) + 1
        unit, units = pd.factorize(problem * keys + self._keys[rows], sort=True)
        if len(units) * self._methods > MOST_SLOTS:
            raise InputError(
                f"{len(units):,} values of --pair-by for {self._methods:,} methods is past the "
                f"limit of {MOST_SLOTS:,} runs. Split the file."
            )
        table = np.zeros((len(units), self._methods), np.int8)
        table[unit, method] = signs
        if np.count_nonzero(table) < len(rows):
            slots = unit * self._methods + method
            twice = rows[slots == slots[pd.Index(slots).duplicated().argmax()]]
            raise InputError(
                f"{self._sheet.name}, {self._sheet.where(*twice.tolist())}: runs of one method on "
                f"one problem share their {listing(self.columns)}, so their matches are unclear. "
                "Add the column that tells them apart to --pair-by, or remove the repeats."
            )
        starts, ends = np.searchsorted(units // keys, [problems, problems + 1])
        self._by_problem = [table[i:j, methods] for i, j in zip(starts, ends, strict=True)]

    def tally(self, problem: Indices, first: Indices, second: Indices) -> NDArray[np.int64]:
        """Four rows: matched runs, and those that both, only the first, only the second solved.

        `problem` is sorted.
        """
        tallies = np.zeros((4, len(problem)), np.int64)
        bounds = np.searchsorted(problem, np.arange(len(self._by_problem) + 1))
        for table, start, end in zip(self._by_problem, bounds, bounds[1:], strict=False):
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
