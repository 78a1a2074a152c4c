"""Which pairs of sizes a sweep solves, and where it stores each one's staircase."""

from collections.abc import Iterator

import numpy as np

Job = tuple[int, np.ndarray]  # a first size, and some of its partners


class Pairs:
    """With `mirrors`, (n_a, n_b) and (n_b, n_a) are one pair, whose smaller size is its first.

    Each first size has partners in rising order, which are the end of one of three lists. Its
    staircases lie in that order, up to its place in `ends`. As jobs, the pairs come in short
    runs; there can be millions, so they are made as they are needed.
    """

    def __init__(
        self, n_a: tuple[int, ...], n_b: tuple[int, ...], equal: bool, mirrors: bool, batch: int
    ) -> None:
        self.mirrors, self._equal, self._batch = mirrors, equal, batch
        sizes = np.arange(max(n_a[-1], n_b[-1]) + 1)
        listed = np.zeros((3, len(sizes)), bool)
        listed[0, n_b], listed[1, n_a] = True, True
        self.in_b, self.in_a, listed[2] = listed[0], listed[1], listed[0] | listed[1]
        # In a browser an index has 32 bits, too few for the products of sizes.
        self._partners = [row.nonzero()[0].astype(np.int64) for row in listed]
        # For each size: its list, and how many of each list are that size or larger.
        self.lists = (self.in_b * (1 + self.in_a)) * mirrors
        self.remaining = listed[:, ::-1].cumsum(axis=1)[:, ::-1].clip(0, 1 if equal else None)
        counts = self.remaining[self.lists, sizes * mirrors] * (listed[2] if mirrors else self.in_a)
        self.ends = (counts * (sizes + 1)).cumsum()
        self._firsts = list(
            zip(sizes[counts > 0].tolist(), counts[counts > 0].tolist(), strict=True)
        )

    def start(self, first: int, second: int) -> int:
        return self.ends[first] - self.remaining[self.lists[first], second] * (first + 1)

    def __len__(self) -> int:
        return sum(-(-count // self._step(first)) for first, count in self._firsts)

    def __iter__(self) -> Iterator[Job]:
        for first, count in self._firsts:
            partners = self._partners[self.lists[first]]
            if self._equal:
                partners = np.array([first], np.int64)
            step = self._step(first)
            for start in range(len(partners) - count, len(partners), step):
                yield first, partners[start : start + step]

    def _step(self, first: int) -> int:
        return max(1, self._batch // (first + len(self.ends) // 4))
