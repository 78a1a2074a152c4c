"""`tablegen.report`: from a results file to a table for a paper."""

import logging
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, get_args

from tablegen.basics.errors import InputError, choose, option
from tablegen.basics.inputs import Number
from tablegen.basics.labels import visible
from tablegen.basics.phrasing import listing
from tablegen.basics.sides import Alternative
from tablegen.basics.work import thread_count
from tablegen.paired.paired_rule import PairedRuleName
from tablegen.reading.choices import Choices, RunsOption
from tablegen.reading.counts import read_counts
from tablegen.reading.names import Names
from tablegen.reading.sources import Keep, Source
from tablegen.reading.stops import offers_calls
from tablegen.reports.corrections import Correction
from tablegen.reports.procedure import Family, Procedure, Renaming, arranged
from tablegen.reports.results.report_cells import CellKind, Layout, Style
from tablegen.reports.results.report_messages import skipped, unmatched_text
from tablegen.reports.results.report_result import Report
from tablegen.reports.results.report_words import too_few_runs
from tablegen.reports.study import Study
from tablegen.tables.text import plain
from tablegen.two_rates.rule import RuleName

FailIf = Literal["worse"]

_log = logging.getLogger("tablegen")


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
    rule: RuleName | PairedRuleName | None = None,
    baseline: str | None = None,
    margin: Number | None = None,
    alternative: Alternative = "two-sided",
    alpha: Number = 0.05,
    correction: Correction = "holm",
    family: Family = "table",
    fail_if: FailIf | None = None,
    rename: Renaming = None,
    order: Iterable[str] | str | None = None,
    layout: Layout | None = None,
    cells: CellKind | None = None,
    intervals: bool = False,
    transpose: bool | None = None,
    raw_labels: bool = False,
    threads: int | None = None,
) -> Report:
    """Compare the success rates of methods on each problem of a results file, and over all.

    Columns with usual names need no options. How the source was read is logged, at level INFO,
    to the logger "tablegen". docs/reading.md describes the options up to `sheet`.

    Parameters
    ----------
    source : path, list of paths, or DataFrame
        Files or a folder of results, with a row for each run or with counts.
    method, problem : str or list of str, optional
        The columns that name them. ``problem="none"`` gives one verdict over all the problems.
    success : str, optional
        The column of outcomes (0/1, true/false, yes/no), counts, or cells such as 9/10.
    success_if, where : str, optional
        What a success is, and which rows count, as in ``"best <= 1.01 * optimum"``.
    runs : str, int or list, optional
        The column with the number of runs, or that number; or one for each method or problem.
    methods, problems : list of str, optional
        The columns of results, where each method, or each problem, has its own.
    percent, proportion, counts : bool
        The results are rates from 0 to 100, rates from 0 to 1, or counts that look like rates.
    keep : {"first", "last"}, optional
        Of rows that repeat a run, keep one.
    pool : bool
        Rows that repeat are further runs: add them up.
    all_rows : bool
        Every row is data, even one that looks like a total.
    pair_by : str or list of str, optional
        The columns that name the items or seeds that the methods share. The test is McNemar's, or
        the sign-flip test if an item has several samples.
    records, encoding, sheet : str, optional
        Where the rows lie in nested JSON; the code page of a text file; the worksheet.
    rule : str, optional
        Any rule with a p-value. The default is "calibrated", or "mcnemar" with `pair_by`.
    baseline : str, optional
        Compare each method with this one only, instead of all pairs.
    margin : float or str, optional
        Test that each method is no worse than the baseline by more than this, such as 0.1.
    alternative : {"two-sided", "greater", "less"}
        "greater" asks whether each method is above the baseline.
    alpha : float or str
        The level.
    correction : {"holm", "bh", "none"}
        The correction for many comparisons.
    family : {"table", "problem"}
        What the correction covers. The verdicts over all problems are always a family of their own.
    fail_if : {"worse"}, optional
        List in `failures` each significant loss to the baseline or, with `margin`, each comparison
        that is not shown to be within it.
    rename : dict, optional
        New names for methods, by their names in the file.
    order : list of str, optional
        The methods that come first. The others follow as in the file.
    layout : {"grid", "pairs", "overall"}, optional
        Problems by methods, a row for each comparison, or a row for each pair over all problems.
        The default is "grid", or "pairs" with `intervals`.
    cells : {"counts", "percent", "rate", "interval"}, optional
        k/n; the percentage alone; both; or both with the 95% interval. The default is "counts", or
        "interval" for a single method.
    intervals : bool
        Give each comparison its difference, with an exact interval that is not corrected.
    transpose : bool, optional
        Put methods in rows. The default is whichever fits the page.
    raw_labels : bool
        Labels are the user's own markup, and are not escaped.
    threads : int, optional
        The default is one for each core.

    Returns
    -------
    Report
        It prints as a table, and `to_frame` lists the comparisons.

    Raises
    ------
    InputError
        If the source has two readings or none, if options conflict, or past a limit.

    References
    ----------
    Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian Journal
    of Statistics 6, 65–70.

    Birch, M. W. (1964). The detection of partial association, I: the 2 × 2 case. Journal of the
    Royal Statistical Society B 26, 313–324.

    Examples
    --------
    >>> import pandas
    >>> frame = pandas.DataFrame({"task": ["a", "b"], "GA": ["9/10", "8/10"], "SA": ["4/10"] * 2})
    >>> result = report(frame)
    >>> result
    Report(problems=2, methods=2, comparisons=2, significant=1)
    >>> result.to_frame(layout="overall").pvalue.round(4).tolist()
    [0.0087]
    """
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
    is_paired = counted.matched is not None
    procedure = Procedure.checked(
        rule, alternative, alpha, correction, family, baseline, is_paired, margin
    )
    counted, place = arranged(counted, rename, order, procedure.baseline)
    study = Study(counted, procedure, place, thread_count(threads))
    style = Style(
        layout or ("pairs" if intervals and not study.is_single else "grid"),
        cells or ("interval" if study.is_single else "counts"),
        transpose,
        raw_labels,
        intervals,
    )
    stem = Path(source).stem if isinstance(source, str | Path) else ""
    slug = "-".join(["report", *re.findall("[a-z0-9]+", stem.lower())])
    result = Report(study, style, slug, _is_gate(fail_if, procedure))
    if not study.is_single:
        _check_tests(study, rule)
        if fail_if and not procedure.margin:
            _check_gate(study)
        _warn(study, style)
    return result


def _is_gate(fail_if: str | None, procedure: Procedure) -> bool:
    if fail_if is None:
        return False
    asked = option("fail_if", choose(fail_if, get_args(FailIf), "condition to fail on"))
    if procedure.baseline is None:
        raise InputError(
            f"{asked} needs a method to be worse than. Pass {option('baseline', 'NAME')}."
        )
    if procedure.alternative == ("less" if procedure.margin else "greater"):
        raise InputError(
            f"{option('alternative', procedure.alternative)} does not test whether a method is "
            f"worse, as {asked} asks. Leave it out."
        )
    return True


def _check_gate(study: Study) -> None:
    """No loss can show where nothing is tested, so a job must not pass there in silence."""
    asked, methods = option("fail_if", "worse"), study.counts.methods
    tested = {study.baseline, *study.tallies.first.tolist()}
    if untested := [name for i, name in enumerate(methods) if i not in tested]:
        raise InputError(
            f"{asked} cannot judge {listing(untested)}, for want of runs to compare with the "
            "baseline's. Add them, or leave the method out."
        )
    if lines := skipped(study):
        _log.warning(visible(f"Not checked by {asked}: {listing(lines)}."))


def _check_tests(study: Study, rule: str | None) -> None:
    """Samples of items, and problems that are added up, have one test each."""
    if not (study.tallies.is_sampled or study.is_summed):
        return
    case, test = "items with several samples", "sign-flip"
    if study.is_summed:
        case, test = "problems that are added up", "stratified"
    if study.procedure.margin:
        mend = f"Leave out {option('problem', 'none')}, or" if study.is_summed else "Leave out"
        raise InputError(
            f"There is no exact test with a margin for {case}. {mend} {option('margin')}."
        )
    if rule is not None and study.procedure.rule.name != "mcnemar":
        _log.warning(f"{option('rule', rule)} is not used: {case} get the exact {test} test.")


def _warn(study: Study, style: Style) -> None:
    if study.unmatched.any():
        _log.warning(unmatched_text(study))
    if style.layout != "overall" and len(study.hopeless):
        fewer = f", or plan fewer comparisons ({option('baseline', 'NAME')})" * (
            study.baseline is None
        )
        _log.warning(f"{plain(too_few_runs(study, style))} Add more{fewer}.")
