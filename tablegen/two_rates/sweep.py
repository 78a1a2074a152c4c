"""One sweep for every rule: each pair of sizes is solved once, and mirrored."""

from bisect import bisect_left
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from tablegen.basics.work import in_threads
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

    jobs = [(n, np.array([n])) for n in n_a] if equal else list(_jobs(n_a, n_b, rule.batch))
    if entry_count(n_a, n_b, equal) < rule.batch:
        threads = 1
    for _ in in_threads(solve, jobs, threads, f"Sweeping {rule.name}"):
        pass
    return regions


def single_region(rule: Rule, alternative: str, alpha: Fraction, n_a: int, n_b: int) -> Regions:
    return sweep(rule, alternative, alpha, (n_a,), (n_b,))


def _jobs(n_a: tuple[int, ...], n_b: tuple[int, ...], batch: int) -> Iterator[Job]:
    """Each size, with short lists of the sizes no smaller than it that it is paired with."""
    in_a, in_b = set(n_a), set(n_b)
    either = sorted(in_a | in_b)
    partners = {(True, False): n_b, (False, True): n_a, (True, True): tuple(either)}
    arrays = {key: np.array(sizes) for key, sizes in partners.items()}
    for small in either:
        key = small in in_a, small in in_b
        sizes, step = arrays[key], max(1, batch // (small + either[-1] // 4))
        for start in range(bisect_left(partners[key], small), len(sizes), step):
            yield small, sizes[start : start + step]
