"""Single p-values and regions, on one thread."""

from collections.abc import Iterator
from functools import cache, partial

import exact_tests
import numpy as np
from scipy import stats

import tablegen
from benchmarks.harness import Row, baseline, measured, once, seconds
from benchmarks.r_exact import r_seconds

SCIPY = {"barnard": stats.barnard_exact, "boschloo": stats.boschloo_exact}
R_METHODS = {"barnard": "z-pooled", "boschloo": "boschloo"}


def outcome(n_a: int, n_b: int) -> tuple[int, int, int, int]:
    """A is ahead by about two standard errors."""
    return min(round(n_a * (0.43 + (1 / n_a + 1 / n_b) ** 0.5)), n_a), n_a, round(0.43 * n_b), n_b


def ours(rule: str, n_a: int, n_b: int):
    return lambda: tablegen.compare(*outcome(n_a, n_b), rule).pvalue


@cache
def theirs(test, n_a: int, n_b: int) -> float:
    a, _, b, _ = outcome(n_a, n_b)
    work = partial(test, [[a, b], [n_a - a, n_b - b]])
    return first if (first := once(work)) > 1 else seconds(work, budget=0.3)


def fisher_arrays(least: int, most: int) -> Row:
    random = np.random.default_rng(0)
    n_a, n_b = random.integers(least, most, (2, 100_000))
    counts = random.binomial(n_a, 0.45), n_a, random.binomial(n_b, 0.4), n_b
    listed, fisher = np.transpose(counts).tolist(), exact_tests.fisher_exact
    peer = seconds(lambda: [fisher([[a, m - a], [b, n - b]]) for a, m, b, n in listed], budget=0.3)
    work = f"`compare`, 100,000 Fisher tables of {least} to {most:,} runs a side"
    return measured(
        work, lambda: tablegen.compare(*counts, "fisher").pvalue, "a loop over exact-tests", peer, 1
    )


def fisher_edge_walk(most: int) -> int:
    """Count Fisher's rejections, with one p-value for each step along each staircase's edge."""
    fisher, total = exact_tests.fisher_exact, 0
    for n_a in range(1, most + 1):
        for n_b in range(1, most + 1):
            b = 0
            for a in range(1, n_a + 1):
                while b <= n_b and fisher([[a, n_a - a], [b, n_b - b]], "greater") <= 0.05:
                    b += 1
                total += b
    return total


def max_s_on_a_grid(a: np.ndarray, n: int) -> np.ndarray:
    p = np.linspace(0, 1, 201)
    return (stats.binom.sf(a[:, None] - 1, n, p) * stats.binom.cdf(n // 3, n, p)).max(axis=1)


def rows() -> Iterator[Row]:
    for rule, test in SCIPY.items():
        for n_a, n_b, target in ((100, 100, 50), (500, 500, 500), (8, 2000, None)):
            work, tenfold = f"`compare`, `{rule}`, {n_a} + {n_b}", ours(rule, 10 * n_a, 10 * n_b)
            yield measured(
                work, ours(rule, n_a, n_b), "scipy", theirs(test, n_a, n_b), target, tenfold
            )
    for rule in ("calibrated", *SCIPY):
        work = f"`compare`, `{rule}`, 100,000 + 100,000"
        yield measured(work, ours(rule, 100_000, 100_000), "B", baseline())
    near_tie = partial(tablegen.compare, 500_000, 1_000_000, 499_999, 999_999)
    yield Row("`compare`, 500000/1000000 499999/999999", seconds(near_tie, 0), "B", baseline(), 1)
    plan = partial(tablegen.plan, 0.5142, 0.5, threads=1)
    tablegen.plan(0.55, 0.5)
    yield Row("`plan(0.5142, 0.5)`, about 19,500 runs", once(plan), "B", baseline(), 1)

    for n in (100, 10_000_000):
        for rule, name, test in (
            ("fisher", "exact-tests", exact_tests.fisher_exact),
            ("chi2", "scipy", stats.chi2_contingency),
        ):
            work, peer = f"`compare`, `{rule}`, {n:,} + {n + 7:,}", theirs(test, n, n + 7)
            yield measured(work, ours(rule, n, n + 7), name, peer, None, ours(rule, 9 * n, 10 * n))
    yield fisher_arrays(10, 200)
    yield fisher_arrays(100, 2000)
    paired = seconds(partial(stats.binomtest, 520, 1000))
    yield measured(
        "`compare_paired`, 520 + 480",
        lambda: tablegen.compare_paired(520, 480).pvalue,
        "scipy",
        paired,
    )

    for rule, method in R_METHODS.items():
        for n in (100, 300):
            peer = r_seconds(f"exact.reject.region({n}, {n}, 'greater', method='{method}')")
            if peer:
                region = partial(tablegen.critical_values, rule, n, n, threads=1)
                yield measured(f"`{rule}` region, ({n}, {n})", region, "R Exact", peer, 200)

    sizes = range(1, 101)
    sweep = partial(tablegen.critical_values, "fisher", sizes, sizes, threads=1)
    walk = seconds(partial(fisher_edge_walk, 100))
    yield measured("`fisher`, sizes 1–100", sweep, "edge walk over exact-tests", walk, 10)

    a = np.arange(1, 1001)
    grid = seconds(partial(max_s_on_a_grid, a, 1000))
    yield measured(
        "`max_s`, 1,000 outcomes",
        partial(tablegen.max_s, a, 1000, 333, 1000),
        "scipy, on a grid",
        grid,
    )
    n = np.arange(1, 10_001)
    quantiles = seconds(
        lambda: [stats.binom.ppf(level, n, 0.5) for level in (0.05, 0.025, 0.01, 0.005)]
    )
    yield measured(
        "`mcnemar_table`, n to 10,000",
        partial(tablegen.mcnemar_table, "1-10000"),
        "scipy's quantiles",
        quantiles,
        tenfold=partial(tablegen.mcnemar_table, "1-100000"),
    )
