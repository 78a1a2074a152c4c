"""Verdicts over many problems."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

import tablegen
from benchmarks.harness import Row, baseline, measured, seconds
from benchmarks.r_exact import r_seconds
from tablegen.numerics.noncentral import log_upper_tails, odds_ratio
from tablegen.reports.results.report_grid import marked_rows
from tablegen.reports.sign_flip import SignFlip
from tablegen.reports.study import Study


def strata(problems: int, runs: int = 500) -> np.ndarray:
    random = np.random.default_rng(0)
    rates = random.uniform(0.2, 0.8, problems)
    a, b = random.binomial(runs, [rates + 0.01, rates])
    return np.column_stack([a, 0 * a + runs, b, 0 * b + runs])


def stratified(rows: np.ndarray) -> object:
    return log_upper_tails(rows, np.array([0, len(rows)])), odds_ratio(*rows.T, 0.025)


def r_stratified(rows: np.ndarray) -> float | None:
    a, n_a, b, n_b = rows.T
    cells = ",".join(map(str, np.column_stack([a, b, n_a - a, n_b - b]).ravel()))
    return r_seconds(f"mantelhaen.test(array(c({cells}), c(2, 2, {len(a)})), exact = TRUE)")


def counts(runs: int, problems: int = 100, methods: int = 20) -> pd.DataFrame:
    random = np.random.default_rng(0)
    names = [f"problem{i}" for i in range(problems)], [f"method{i}" for i in range(methods)]
    index = pd.MultiIndex.from_product(names, names=["problem", "method"])
    successes = random.binomial(runs, random.uniform(0.05, 0.95, len(index)))
    return pd.DataFrame({"successes": successes, "runs": runs}, index).reset_index()


def overall_row(done: Study) -> object:
    """All that the row adds to a report whose other rows are done."""
    fresh = Study(done.counts, done.procedure, done.baseline, done.threads)
    vars(fresh)["tallies"] = done.tallies
    return marked_rows(fresh, is_overall=True)


def items(count: int, samples: range) -> tuple[np.ndarray, ...]:
    random = np.random.default_rng(0)
    rates, (n_a, n_b) = random.beta(0.5, 0.5, count), random.choice(samples, (2, count))
    return random.binomial(n_a, rates**0.98), n_a, random.binomial(n_b, rates), n_b


def rows() -> Iterator[Row]:
    stratified(strata(30_000, 2))  # So large a job loads the kernels at once.
    if peer := r_stratified(strata(100)):
        yield measured(
            "The stratified test with its interval, 100 problems of 500 runs",
            partial(stratified, strata(100)),
            "R's `mantelhaen.test(exact = TRUE)`",
            peer,
            target=20,
            tenfold=partial(stratified, strata(1000)),
        )
    for runs in (30, 100, 500):
        frame = counts(runs)
        tablegen.report(frame).to_latex()
        whole = seconds(lambda frame=frame: tablegen.report(frame, threads=1).to_latex())
        added = seconds(partial(overall_row, tablegen.report(frame, threads=1)._study))
        work = f"The Overall row of 20 methods on 100 problems, at {runs} runs"
        yield Row(work, added, "the rest of that report", whole - added, target=4)
    for samples, words, target in ((range(10, 11), "10", 100), (range(1, 11), "1 to 10", None)):
        yield measured(
            f"The sign-flip test, 15,000 items of {words} samples",
            partial(SignFlip, *items(15_000, samples)),
            "B",
            baseline(),
            target,
            tenfold=partial(SignFlip, *items(150_000, samples)),
        )
