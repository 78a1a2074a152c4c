"""One sweep for every rule: each pair of sizes is solved once, and mirrored when it is read."""

from fractions import Fraction

from tablegen.basics.work import in_threads
from tablegen.two_rates.regions import Regions
from tablegen.two_rates.rule import Rule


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
    if entry_count(n_a, n_b, equal) < rule.batch:
        threads = 1
    for _ in in_threads(regions.solve, regions.pairs, threads, f"Sweeping {rule.name}"):
        pass
    return regions


def single_region(rule: Rule, alternative: str, alpha: Fraction, n_a: int, n_b: int) -> Regions:
    return sweep(rule, alternative, alpha, (n_a,), (n_b,))
