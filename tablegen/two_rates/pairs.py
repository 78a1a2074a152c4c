"""Which pairs of sizes a sweep solves, and where it stores each one's staircase."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np


class Job(NamedTuple):
    """Some pairs of sizes, whose staircases lie one after another at `place` in the store."""

    first: np.ndarray
    second: np.ndarray
    place: slice


class Pairs:
    """With `mirrors`, (n_a, n_b) and (n_b, n_a) are one pair, whose smaller size is its first.

    Each first size has partners in rising order, which are the end of one of three lists. Its
    staircases lie in that order, up to its place in `ends`. As jobs, the pairs come in runs of
    about `batch` entries, counting some more for each pair's own cost. There can be millions, so
    they are made as they are needed.
    """

    def __init__(
        self, n_a: tuple[int, ...], n_b: tuple[int, ...], equal: bool, mirrors: bool, batch: int
    ) -> None:
        self.mirrors, self._equal, self._batch = mirrors, equal, batch
        # In a browser an index has 32 bits, too few for the products of sizes.
        sizes = np.arange(max(n_a[-1], n_b[-1]) + 1, dtype=np.int64)
        listed = np.zeros((3, len(sizes)), bool)
        listed[0, np.fromiter(n_b, int)] = listed[1, np.fromiter(n_a, int)] = True
        self.in_b, self.in_a, listed[2] = listed[0], listed[1], listed[0] | listed[1]
        # For each size: its list, and how many of each list are that size or larger.
        self.lists = (self.in_b * (1 + self.in_a)) * mirrors
        self.remaining = listed[:, ::-1].cumsum(axis=1)[:, ::-1].clip(0, 1 if equal else None)
        counts = self.remaining[self.lists, sizes * mirrors] * (listed[2] if mirrors else self.in_a)
        self.ends = (counts * (sizes + 1)).cumsum()
        # For each first size: the pairs up to its last, and what they cost.
        self._firsts = firsts = sizes[counts > 0]
        self._costs = np.minimum(firsts + (1 + len(sizes) // 4), batch)
        self._counted, self._spent = (
            counts[firsts].cumsum(),
            (counts[firsts] * self._costs).cumsum(),
        )
        # Pair i has the partner at i + its first size's offset.
        self._partners = np.concatenate([sizes[row] for row in listed])
        list_ends = np.array([len(n_b), len(n_b) + len(n_a), len(self._partners)])
        self._offsets = list_ends[self.lists[firsts]] - self._counted

    def __len__(self) -> int:
        return -(-int(self._spent[-1]) // self._batch)

    def __iter__(self) -> Iterator[Job]:
        start = begin = 0
        for job in range(len(self)):
            spent = min((job + 1) * self._batch, int(self._spent[-1]))
            last = self._spent.searchsorted(spent)
            stop = self._counted[last] + (spent - self._spent[last]) // self._costs[last]
            some = slice(self._counted.searchsorted(start, "right"), last + 1)
            counts = np.minimum(self._counted[some], stop) - start
            counts[1:] -= counts[:-1]
            first = second = self._firsts[some].repeat(counts)
            if not self._equal:
                second = self._partners[np.arange(start, stop) + self._offsets[some].repeat(counts)]
            end = begin + int(first.sum()) + len(first)
            yield Job(first, second, slice(begin, end))
            start, begin = stop, end
