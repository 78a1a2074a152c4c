"""`tablegen.report`: from a results file to a table for a paper."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tablegen.basics.digits import from_log
from tablegen.basics.inputs import Number
from tablegen.basics.work import thread_count
from tablegen.reading.choices import Choices, RunsOption
from tablegen.reading.counts import Integers, read_counts
from tablegen.reading.names import Names
from tablegen.reading.sources import Keep, Source
from tablegen.reading.stops import offers_calls
from tablegen.reports.comparisons import Comparisons, Procedure, advised, compare_all
from tablegen.reports.results.report_layout import Limits, Style, report_table
from tablegen.reports.results.report_words import advice_text, too_few_runs
from tablegen.tables.csv_rows import csv_bytes, inert
from tablegen.tables.model import Table
from tablegen.tables.printable import Printable

_COLUMNS = "problem,method_a,method_b,a,n_a,b,n_b,pvalue,pvalue_adjusted,significant"
_DIGITS = 10
_CHUNK_ROWS = 50_000


@dataclass(frozen=True, eq=False, repr=False)
class Report(Printable):
    """Methods compared on each problem.

    `to_markdown`, `to_latex`, `to_html` and `save` give the table, and take `layout`, `cells`,
    `transpose` and `raw_labels` as `report` does. `to_frame` and `to_csv` list the comparisons.
    """

    _found: Comparisons
    _style: Style
    _slug: str

    @property
    def counts(self) -> pd.DataFrame:
        """The columns problem, method, successes and runs, for every cell that was run."""
        counts = self._found.counts
        problem, method = cells = np.nonzero(counts.runs)
        return pd.DataFrame(
            {
                "problem": np.array(counts.problems, object)[problem],
                "method": np.array(counts.methods, object)[method],
                "successes": counts.successes[cells],
                "runs": counts.runs[cells],
            }
        )

    def advice(self) -> str:
        """The runs that a new experiment would need for the undecided pairs nearest to a verdict.

        Empty where the answer would be slow to find.
        """
        return advice_text(self._found, advised(self._found))

    def tables(self, **options: Any) -> tuple[Table, ...]:
        return (report_table(self._found, replace(self._style, **options), self._slug, _interval),)

    def to_frame(self, **options: Any) -> pd.DataFrame:
        """A row for each comparison, with the columns of the CSV and the labels as typed."""
        found = self._found
        methods = np.array(found.counts.methods, object)
        columns = (
            np.array(found.counts.problems, object)[found.problem],
            methods[found.first],
            methods[found.second],
            *found.outcome,
            np.exp(found.log_pvalue),
            np.exp(found.log_adjusted),
            found.significant,
        )
        return pd.DataFrame(dict(zip(_COLUMNS.split(","), columns, strict=True)))

    def csv_chunks(self, **options: Any) -> Iterator[bytes]:
        found = self._found
        problems, methods = map(_csv_fields, (found.counts.problems, found.counts.methods))
        columns = (found.problem, found.first, found.second, *found.outcome)
        values = (found.log_pvalue, found.log_adjusted, found.significant)
        text = cache(lambda log_value: from_log(log_value, _DIGITS))
        yield f"{_COLUMNS}\n".encode()
        for start in range(0, len(found.problem), _CHUNK_ROWS):
            part = (column[start : start + _CHUNK_ROWS].tolist() for column in (*columns, *values))
            yield "".join(
                f"{problems[on]},{methods[i]},{methods[j]},{a},{n_a},{b},{n_b},"
                f"{text(p)},{text(adjusted)},{passed}\n"
                for on, i, j, a, n_a, b, n_b, p, adjusted, passed in zip(*part, strict=True)
            ).encode()

    def __str__(self) -> str:
        return self.to_markdown()

    def __repr__(self) -> str:
        found = self._found
        problems, methods = found.counts.runs.shape
        return (
            f"Report(problems={problems}, methods={methods}, comparisons={len(found.problem)}, "
            f"significant={found.significant.sum()})"
        )


@offers_calls
def report(
    source: Source,
    *,
    method: Names = None,
    problem: Names = None,
    success: str | None = None,
    success_if: str | None = None,
    runs: RunsOption = None,
    methods: Names = None,
    problems: Names = None,
    percent: bool = False,
    proportion: bool = False,
    counts: bool = False,
    where: str | None = None,
    keep: Keep | None = None,
    pool: bool = False,
    all_rows: bool = False,
    records: str | None = None,
    pair_by: Names = None,
    encoding: str | None = None,
    sheet: str | None = None,
    rule: str | None = None,
    baseline: str | None = None,
    alternative: str = "two-sided",
    alpha: Number = 0.05,
    correction: str = "holm",
    family: str = "table",
    layout: str = "grid",
    cells: str = "counts",
    transpose: bool | None = None,
    raw_labels: bool = False,
    threads: int | None = None,
) -> Report:
    """Compare the success rates of methods on each problem of a results file.

    Columns with usual names need no options. How the source was read is logged, at level INFO,
    to the logger "tablegen".

    Parameters
    ----------
    source : path or DataFrame
        CSV, TSV, .xlsx or JSON Lines, with a row for each run or with counts.
    method, problem : str or list of str, optional
        The columns that name them. ``problem="none"`` adds up all the problems.
    success : str, optional
        The column of outcomes (0/1, true/false, yes/no), counts, or cells such as 9/10.
    runs : str or int, optional
        The column with the number of runs, or that number.
    methods, problems : list of str, optional
        The columns of results, where each method, or each problem, has its own.
    percent, proportion : bool
        The results are rates, from 0 to 100 or from 0 to 1.
    pool : bool
        Add up counts that repeat a problem and method.
    pair_by : str or list of str, optional
        The columns, such as the seed, that match runs across methods for McNemar's test.
    encoding, sheet : str, optional
        The code page of a text file; the worksheet of a workbook.
    rule : str, optional
        Any rule with a p-value. The default is "calibrated", or "mcnemar" with `pair_by`.
    baseline : str, optional
        Compare each method with this one only, instead of all pairs.
    alternative : {"two-sided", "greater", "less"}
        "greater" asks whether each method is above the baseline.
    alpha : float or str
        The level.
    correction : {"holm", "bh", "none"}
        The correction for many comparisons.
    family : {"table", "problem"}
        What the correction covers.
    layout : {"grid", "pairs"}
        Print problems by methods, or a row with p-values for each comparison.
    cells : {"counts", "rate", "interval"}
        Print k/n, add the rate, or add the rate and its 95% interval.
    transpose : bool, optional
        Put methods in rows. The default is whichever fits the page.
    raw_labels : bool
        Labels are the user's own markup, and are not escaped.
    threads : int, optional
        The default is one for each core.

    Examples
    --------
    >>> frame = pd.DataFrame({"problem": ["tai20a"], "GA": ["9/10"], "Tabu": ["4/10"]})
    >>> result = report(frame)
    >>> result
    Report(problems=1, methods=2, comparisons=1, significant=1)
    >>> result.to_frame().pvalue.round(5).tolist()
    [0.02278]
    """
    style = Style(layout, cells, transpose, raw_labels)
    choices = Choices(
        method=method,
        problem=problem,
        success=success,
        success_if=success_if,
        runs=runs,
        methods=methods,
        problems=problems,
        percent=percent,
        proportion=proportion,
        counts=counts,
        pair_by=pair_by,
        where=where,
        keep=keep,
        pool=pool,
        all_rows=all_rows,
        records=records,
        encoding=encoding,
        sheet=sheet,
    )
    counted = read_counts(source, choices)
    procedure = Procedure.checked(
        rule, alternative, alpha, correction, family, baseline, is_paired=bool(counted.matched)
    )
    threads = thread_count(threads)
    found = compare_all(counted, procedure, threads)
    if len(found.hopeless):
        logging.getLogger("tablegen").warning(
            "".join(map(str, too_few_runs(found, raw=False)))
            + " Add runs, or plan fewer comparisons (--baseline)."
        )
    stem = Path(source).stem if isinstance(source, str | Path) else ""
    return Report(found, style, "-".join(["report", *re.findall("[a-z0-9]+", stem.lower())]))


def _interval(successes: Integers, runs: Integers) -> Limits:
    from tablegen.one_rate.results.efficiency import efficiency

    found = efficiency(successes, runs, "clopper-pearson", 0.95)
    return np.asarray(found.lower), np.asarray(found.upper)


def _csv_fields(labels: list[str]) -> list[str]:
    return [csv_bytes([inert(label)], []).decode()[:-1] if label else "" for label in labels]
