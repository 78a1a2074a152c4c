"""The rejection regions of one rule, side and level over a grid of sizes."""

from fractions import Fraction
from math import exp

import numpy as np

from tablegen.basics.errors import InputError
from tablegen.basics.inputs import describe_sizes
from tablegen.two_rates import size
from tablegen.two_rates.kernels.storage import read_rows
from tablegen.two_rates.pairs import Job, Pairs
from tablegen.two_rates.power import ahead_chances, power
from tablegen.two_rates.rule import Holes, Rule

_MOST_PRINTED = 20_000  # entries


class Regions:
    """Staircases for each n_a and n_b or, if `equal`, for the pairs (n, n) alone.

    They hold the outcomes where A is ahead. A two-sided region is that and its other half, the
    outcomes (n_a − a, n_b − b). With a margin, A need not be ahead, and there is no other half.
    """

    def __init__(
        self,
        rule: Rule,
        alternative: str,
        alpha: Fraction,
        n_a: tuple[int, ...],
        n_b: tuple[int, ...],
        equal: bool,
    ) -> None:
        self.rule, self.alternative, self.alpha = rule, alternative, alpha
        self.n_a, self.n_b, self.equal = n_a, n_b, equal
        self.two_sided = alternative == "two-sided" and not rule.margin
        # Where one n_b follows from the last, a few n_a are quicker solved as they stand.
        mirrors = equal or not (rule.steps_through_n_b and 8 * len(n_a) < len(n_b))
        self.pairs = Pairs(n_a, n_b, equal, mirrors, rule.batch)
        self._sizes_b = np.array(n_b)
        short = max(n_a[-1], n_b[-1]) < 2**15
        self._store = np.empty(self.pairs.ends[-1], np.int16 if short else np.int32)
        self._known_sizes: dict[tuple[int, int], float] = {}
        self._also: Holes = {}

    def solve(self, job: Job) -> None:
        """Find and store the regions of one job of `pairs`."""
        side = self.rule.side(self.alternative, self.alpha)
        holes = self.rule.fill(job.first, job.second, self._store[job.place], *side)
        for (n_a, n_b), cells in holes.items():
            self._also[n_b, n_a] = sorted((n_b - b, n_a - a) for a, b in cells)
            self._also[n_a, n_b] = sorted(cells)

    def partners(self, n_a: int) -> np.ndarray:
        """Each n_b that goes with `n_a`."""
        return np.array([n_a]) if self.equal else self._sizes_b

    def staircases(self, n_a: int, sizes_b: np.ndarray) -> np.ndarray:
        """A row for each of some `partners` of `n_a`."""
        rows, pairs = np.empty((len(sizes_b), n_a + 1), np.int32), self.pairs
        places = pairs.ends, pairs.lists, pairs.remaining
        read_rows(self._store, places, pairs.mirrors, sizes_b, rows)
        return rows

    def block(self, n_a: int) -> tuple[np.ndarray, np.ndarray]:
        """All `partners` of `n_a`, and their staircases."""
        return self.partners(n_a), self.staircases(n_a, self.partners(n_a))

    def b_max(self, n_a: int, n_b: int) -> np.ndarray:
        """For each a, the end of the unbroken run of rejected b from 0; −1 for none."""
        pairs = self.pairs
        held = max(n_a, n_b) < len(pairs.ends) and pairs.in_a[n_a] and pairs.in_b[n_b]
        if not held or (self.equal and n_a != n_b):
            raise InputError(
                f"The table has no sizes n_a = {n_a}, n_b = {n_b}. It holds n_a "
                f"{describe_sizes(self.n_a)} and n_b "
                f"{'equal to n_a' if self.equal else describe_sizes(self.n_b)}."
            )
        return self.staircases(n_a, np.array([n_b]))[0].astype(np.int64)

    def also_b(self, n_a: int, n_b: int) -> list[tuple[int, int]]:
        """The outcomes (a, b) that are rejected although b is past `b_max`."""
        return self._also.get((n_a, n_b), [])

    def true_size(self, n_a: int, n_b: int) -> float:
        return exp(self.log_sizes(np.array([n_b]), self.b_max(n_a, n_b)[None])[0])

    def log_sizes(self, sizes_b: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """log of the true size of some `staircases`. A small table keeps them for each format."""
        if len(self._store) > _MOST_PRINTED:
            return self._log_sizes(sizes_b, rows)
        pairs = [(rows.shape[1] - 1, n_b) for n_b in sizes_b.tolist()]
        if any(pair not in self._known_sizes for pair in pairs):
            self._known_sizes.update(zip(pairs, self._log_sizes(sizes_b, rows), strict=True))
        return np.array([self._known_sizes[pair] for pair in pairs])

    def _log_sizes(self, sizes_b: np.ndarray, rows: np.ndarray) -> np.ndarray:
        result = self.rule.log_sizes(rows, sizes_b, self.two_sided)
        for i, n_b in enumerate(sizes_b.tolist() if self._also else ()):
            if also := self.also_b(rows.shape[1] - 1, n_b):
                result[i] = size.log_size_with(rows[i], n_b, self.two_sided, also)
        return result

    def power(self, n_a: int, n_b: int, p_a: float, p_b: float) -> float:
        return power(self.b_max(n_a, n_b), self.also_b(n_a, n_b), n_b, self.two_sided, p_a, p_b)

    def average_power(self, n_a: int, n_b: int) -> float:
        """The power averaged uniformly over p_a > p_b."""
        rejected = self.rejected(n_a, n_b)
        return float(2 * ahead_chances(n_a, n_b)[rejected].sum() / rejected.size)

    def rejected(self, n_a: int, n_b: int) -> np.ndarray:
        """The whole region, as a truth value for each [a, b]."""
        half = np.arange(n_b + 1) <= self.b_max(n_a, n_b)[:, None]
        for cell in self.also_b(n_a, n_b):
            half[cell] = True
        return half | half[::-1, ::-1] if self.two_sided else half

    def exceeds_level(self, n_a: int, n_b: int) -> bool:
        """Whether the true size is over α, decided exactly."""
        if self.rule.holds_level:
            return False
        b_max = self.b_max(n_a, n_b)
        known = self.log_sizes(np.array([n_b]), b_max[None])[0]
        return not size.holds_level(b_max, n_b, self.two_sided, self.alpha, known)
