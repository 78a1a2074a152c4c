"""One sweep for every rule: each pair of sizes is solved once, and mirrored."""

from bisect import bisect_left
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from tablegen.basics.work import Jobs, in_threads
from tablegen.two_rates.regions import Regions
from tablegen.two_rates.rule import Rule

Job = tuple[int, np.ndarray]


def entry_count(n_a: tuple[int, ...], n_b: tuple[int, ...], equal: bool) -> int:
    return (sum(n_a) + len(n_a)) * (1 if equal else len(n_b))


def sweep(
    rule: Rule,
    alternative: str,
    alpha: Fraction,
    n_a: tuple[int, ...],
    n_b: tuple[int, ...],
    equal: bool = False,
    threads: int = 1,
) -> Regions:
    """The regions for sorted sizes. With `equal`, both lists are the same."""
    regions = Regions(rule, alternative, alpha, n_a, n_b, equal)
    both, level = rule.side(alternative, alpha)

    def solve(job: Job) -> None:
        regions.put(*job, rule.rows(*job, both, level))

    jobs: Jobs[Job] = [(n, np.array([n])) for n in n_a] if equal else _Jobs(n_a, n_b, rule.batch)
    if entry_count(n_a, n_b, equal) < rule.batch:
        threads = 1
    for _ in in_threads(solve, jobs, threads, f"Sweeping {rule.name}"):
        pass
    return regions


def single_region(rule: Rule, alternative: str, alpha: Fraction, n_a: int, n_b: int) -> Regions:
    return sweep(rule, alternative, alpha, (n_a,), (n_b,))


class _Jobs:
    """Each size, with short lists of the sizes no smaller than it that it is paired with.

    There can be millions, so they are made as they are needed.
    """

    def __init__(self, n_a: tuple[int, ...], n_b: tuple[int, ...], batch: int) -> None:
        in_a, in_b = set(n_a), set(n_b)
        either = sorted(in_a | in_b)
        partners = {(True, False): n_b, (False, True): n_a, (True, True): tuple(either)}
        arrays = {key: np.array(sizes) for key, sizes in partners.items()}
        self._runs = []
        for small in either:
            key, step = (small in in_a, small in in_b), max(1, batch // (small + either[-1] // 4))
            starts = range(bisect_left(partners[key], small), len(partners[key]), step)
            if starts:
                self._runs.append((small, arrays[key], starts))

    def __len__(self) -> int:
        return sum(len(starts) for _, _, starts in self._runs)

    def __iter__(self) -> Iterator[Job]:
        for small, sizes, starts in self._runs:
            for start in starts:
                yield small, sizes[start : start + starts.step]
