"""From a results file to a report."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import timeit

import numpy as np
import pandas as pd
from scipy.stats import binomtest, boschloo_exact

import tablegen
from benchmarks.harness import Row, command, command_megabytes, import_time, seconds
from tablegen.reading.choices import Choices
from tablegen.reading.counts import Counts, read_counts
from tablegen.reports.procedure import Procedure
from tablegen.reports.study import Study

KIM = Path(__file__).parents[1] / "tests" / "data" / "results" / "kim.csv"
LOOP = "a loop over scipy's boschloo_exact, from a sample"


def per_run(seeds: int, problems: int = 100, methods: int = 20) -> pd.DataFrame:
    random = np.random.default_rng(0)
    names = [f"problem{i}" for i in range(problems)], [f"method{i}" for i in range(methods)]
    index = pd.MultiIndex.from_product([*names, range(seeds)], names=["problem", "method", "seed"])
    rates = random.uniform(0.05, 0.95, problems * methods).repeat(seeds)
    return pd.DataFrame({"success": 1 * (random.random(len(index)) < rates)}, index).reset_index()


def counts_of(source: Path | pd.DataFrame) -> Counts:
    return read_counts(source, Choices())


def boschloo_loop(pairs: pd.DataFrame, sample: int) -> float:
    chosen = pairs.sample(sample, random_state=0)
    tables = [[[r.a, r.b], [r.n_a - r.a, r.n_b - r.b]] for r in chosen.itertuples()]
    return seconds(lambda: [boschloo_exact(table) for table in tables]) * len(pairs) / sample


def comparing(frame: pd.DataFrame, path: Path) -> Iterator[Row]:
    loop = boschloo_loop(tablegen.report(frame, rule="z").to_frame(), 3)
    counts = counts_of(frame)
    for rule in ("calibrated", "boschloo"):
        procedure = Procedure.checked(rule, "two-sided", 0.05, "holm", "table", None, False)
        tablegen.report(KIM, rule=rule)  # Loads the kernels, so that one long run is enough.
        ours = timeit(partial(getattr, Study(counts, procedure, None, 1), "comparisons"), number=1)
        yield Row(f"19,000 comparisons at 500 runs, `{rule}`", ours, LOOP, loop, target=1000)
    arguments = ("report", path, "--baseline", "method0", "--format", "tex", "--threads", 1)
    yield Row(
        "`report --baseline` on a million runs, to LaTeX",
        seconds(lambda: command(*arguments)),
        LOOP,
        loop / 10,
        megabytes=command_megabytes(*arguments),
    )
    yield Row(
        '`tablegen.report` on a million runs, `pair_by="seed"`',
        seconds(lambda: tablegen.report(frame, pair_by="seed")),
        "a loop over scipy's binomtest, from a sample",
        19_000 * seconds(lambda: binomtest(90, 210)),
    )


def rows() -> Iterator[Row]:
    yield Row(
        "`tablegen.report` on six methods and six problems",
        seconds(lambda: tablegen.report(KIM, threads=1).to_latex()),
        LOOP,
        boschloo_loop(tablegen.report(KIM).to_frame(), 10),
    )
    yield Row(
        "`report` on the same",
        seconds(lambda: command("report", KIM)),
        "importing pandas and scipy.stats",
        import_time("pandas, scipy.stats"),
        megabytes=command_megabytes("report", KIM),
    )
    frame = per_run(500)
    with TemporaryDirectory() as folder:
        frame.to_csv(path := Path(folder, "runs.csv"), index=False)
        yield from comparing(frame, path)
