"""A report as data: the columns of its CSV, frame and JSON, each beside its values."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from tablegen.reports.comparisons import Comparisons
from tablegen.reports.shown import rate_limits
from tablegen.reports.study import Study
from tablegen.tables.columns import N_A, N_B, PVALUE, A, B, Batch, Chances, Column

Data = dict[Column, Any]

_BATCH_ROWS = 50_000
_PROBLEM = Column("problem", "string", "The problem; empty if there is only one, or for their sum.")
_METHOD = Column("method", "string", "The method.")
_DIFFERENCE = Column("difference", "number", "A's rate less B's, weighted as in the test.", 10)


def count_data(study: Study) -> Data:
    counts = study.counts
    problem, method = cells = np.nonzero(counts.runs)
    return {
        _PROBLEM: np.array(counts.problems, object)[problem],
        _METHOD: np.array(counts.methods, object)[method],
        Column("successes", "integer", "Its successes."): counts.successes[cells],
        Column("runs", "integer", "Its runs."): counts.runs[cells],
    }


def rate_data(study: Study) -> Data:
    data = count_data(study)
    *_, successes, runs = data.values()
    data[Column("rate", "number", "Successes over runs.", 10)] = successes / runs
    return data | _limits("", "the 95% Clopper–Pearson interval", *rate_limits(successes, runs))


def overall_rate_data(study: Study) -> Data:
    return {
        _METHOD: np.array(study.counts.methods, object),
        Column("rate", "number", "Its rate in the Overall row."): study.overall_rates.rate[0],
    }


def comparison_data(study: Study, intervals: bool) -> Data:
    found = study.comparisons
    tallies = found.tallies
    data = {_PROBLEM: np.array(study.counts.problems, object)[tallies.problem]}
    data |= _methods(study, found) | dict(zip((A, N_A, B, N_B), tallies.outcome, strict=True))
    data |= _verdicts(study, found)
    # Without it, counts that are not weighted as the test is could name the wrong winner.
    if intervals or tallies.is_weighted:
        data[_DIFFERENCE] = tallies.lead
    if intervals:
        lower, upper = np.array([(each.lower, each.upper) for each in study.intervals]).T
        data |= _limits("", "the difference's uncorrected interval", lower, upper)
    if study.procedure.margin and study.procedure.alternative == "two-sided":
        meaning = "Whether each is shown to be no worse than the other by more than the margin."
        data[Column("equivalent", "boolean", meaning)] = study.equivalent
    if study.by_item:
        data |= _by_item(study, found, study.by_item.comparisons)
    return data


def overall_data(study: Study) -> Data:
    found, record = study.overall, study.record
    wins, ties, losses = record.tally
    estimate, lower, upper = record.odds_ratio
    data = _methods(study, found) | {
        Column("problems", "integer", "The problems that both ran."): wins + ties + losses,
        Column("wins", "integer", "Those on which A's rate is higher."): wins,
        Column("ties", "integer", "Those on which the rates are equal."): ties,
        Column("losses", "integer", "Those on which B's rate is higher."): losses,
        _DIFFERENCE: found.tallies.lead,
    }
    data |= _verdicts(study, found, "", " on these problems")
    data[Column("odds_ratio", "number", "The common odds ratio, A's over B's.", 10)] = estimate
    data |= _limits("odds_ratio_", "its exact, uncorrected interval", lower, upper)
    data[Column("mean_lead", "number", "The mean of A's leads.", 10)] = record.mean_lead
    data |= _verdicts(study, record.in_general, "_sign_flip", " on problems like these")
    meaning = "Whether some problems are shown to favour each method."
    data[Column("opposed", "boolean", meaning)] = record.is_opposed
    meaning = "The natural logarithm of pvalue, which can be below the range of a float."
    data[Column("log_pvalue", "number", meaning, 12)] = found.log_pvalue
    if study.by_item:
        data |= _by_item(study, found, study.by_item.overall)
    return data


def in_batches(data: Data) -> Iterator[Batch]:
    def part(values: Any, rows: slice) -> Any:
        if isinstance(values, Chances):
            return replace(values, logs=values.logs[rows], passed=values.passed[rows])
        return values[rows]

    for start in range(0, row_count(data), _BATCH_ROWS):
        rows = slice(start, start + _BATCH_ROWS)
        yield {column.name: part(values, rows) for column, values in data.items()}


def row_count(data: Data) -> int:
    return len(next(iter(data.values())))


def _methods(study: Study, found: Comparisons) -> Data:
    names = np.array(study.counts.methods, object)
    return {
        Column("method_a", "string", "Method A."): names[found.tallies.first],
        Column("method_b", "string", "Method B, or the baseline."): names[found.tallies.second],
    }


def _verdicts(study: Study, found: Comparisons, suffix: str = "", claim: str = "") -> Data:
    alpha = study.procedure.alpha
    raw = replace(PVALUE, name=f"pvalue{suffix}", meaning=f"The p-value{claim}.")
    adjusted = replace(raw, name=f"{raw.name}_adjusted", meaning="The same after the correction.")
    passed = Column(f"significant{suffix}", "boolean", "Whether that is at most alpha, exactly.")
    return {
        raw: Chances(found.log_pvalue, alpha, found.alone),
        adjusted: Chances(found.log_adjusted, alpha, found.significant),
        passed: found.significant,
    }


def _by_item(study: Study, found: Comparisons, by_item: Comparisons) -> Data:
    """A pair that shares an item but no sample of it has no row."""
    shape = study.counts.runs.shape + study.counts.runs.shape[1:]
    own, other = (
        np.ravel_multi_index((x.tallies.problem, x.tallies.first, x.tallies.second), shape)
        for x in (found, by_item)
    )
    rows = np.searchsorted(other, own)
    logs = by_item.log_pvalue[rows], by_item.log_adjusted[rows]
    aligned = Comparisons(found.tallies, *logs, by_item.alone[rows], by_item.significant[rows])
    return _verdicts(study, aligned, "_by_item", " by item, from the sign-flip test")


def _limits(prefix: str, interval: str, lower: np.ndarray, upper: np.ndarray) -> Data:
    """They are written in full, so that none is rounded inwards or across a null value."""
    return {
        Column(f"{prefix}lower", "number", f"The lower limit of {interval}."): lower,
        Column(f"{prefix}upper", "number", "Its upper limit."): upper,
    }
