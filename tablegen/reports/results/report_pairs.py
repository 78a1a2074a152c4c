"""A report as a list of its comparisons: on each problem, or each pair over all of them."""

import re
from functools import cache
from math import isnan
from typing import NamedTuple

import numpy as np

from tablegen.basics.inputs import percent_text
from tablegen.basics.phrasing import plural
from tablegen.difference.intervals import Interval
from tablegen.difference.results.limit_words import estimate_text, interval_name, limits_text
from tablegen.reports.comparisons import Comparisons
from tablegen.reports.results import report_words as words
from tablegen.reports.results.report_cells import (
    Style,
    lead_text,
    places_apart,
    places_for,
    pvalue_text,
    rate_texts,
    with_minus,
)
from tablegen.reports.results.report_words import OVERALL, Part
from tablegen.reports.study import Study
from tablegen.reports.tallies import NOISE
from tablegen.tables.limits import check_cells
from tablegen.tables.model import Block, Math, Strong, Text
from tablegen.tables.prose import NONE

_P, _DIFFERENCE = Math("p", "p"), ("A ", Math("−", "-"), " B")


class _Column(NamedTuple):
    heading: Text
    align: str
    cells: list


def pairs(study: Study, style: Style) -> Part:
    found, counts = study.comparisons, study.counts
    check_cells(7 * len(found.tallies))
    columns = _pair_columns(study, style, found)
    if study.has_overall:
        below = _pair_columns(study, style, study.overall)
        columns = [x._replace(cells=x.cells + y.cells) for x, y in zip(columns, below, strict=True)]
    if counts.problems != [""]:
        names = [style.label(counts.problems[i]) for i in found.tallies.problem.tolist()]
        names += [OVERALL] * (len(columns[0].cells) - len(names))
        columns.insert(0, _Column(style.label(counts.problem_heading), "l", names))
    block = _block(
        columns, 2 + (counts.problems != [""]), len(columns[0].cells) - len(found.tallies)
    )

    legend: list[Text] = []
    if study.procedure.margin:
        claim = words.margin_claim(study, " than B")
        foot = f"; in an {OVERALL} row, a significant difference" * study.has_overall
        legend.append(f"Bold marks where A is shown to be {claim}{foot}.")
    elif found.significant.any() or (study.has_overall and study.overall.significant.any()):
        legend.append("Bold marks a significant difference.")
    if counts.matched and not found.tallies.is_sampled:
        legend.append(
            "Only A and Only B count the matched runs in which just that method succeeded."
        )
    if found.tallies.is_weighted or study.has_overall:
        legend.append(_weights_text(study))
    return Part([block], legend + (_interval_legend(study) if style.intervals else []), [])


def overall(study: Study, style: Style) -> Part:
    found, record, procedure = study.overall, study.record, study.procedure
    tallies = found.tallies
    check_cells(10 * len(tallies))
    columns = _methods(study, style, found)
    columns += [
        _Column(heading, "r", list(map(str, row)))
        for heading, row in zip(("Wins", "Ties", "Losses"), record.tally.tolist(), strict=True)
    ]
    columns.append(_Column(_DIFFERENCE, "r", list(map(lead_text, tallies.lead.tolist()))))
    legend: list[Text] = [
        "Wins, ties and losses count the problems by A's rate against B's.",
        (_DIFFERENCE, " is in points, with each problem weighted as the first test weighs it."),
    ]
    if not tallies.is_sampled:
        level = percent_text(1 - procedure.alpha)
        ratios = [_odds_text(*each) for each in record.odds_ratio.T.tolist()]
        columns.append(_Column("Odds ratio", "r", ratios))
        legend.append(f"The common odds ratio has its exact {level} interval, uncorrected.")
    if (record.in_general.significant & (record.mean_lead * tallies.lead <= 0)).any():
        columns.append(_Column("Mean lead", "r", list(map(lead_text, record.mean_lead.tolist()))))
        legend.append("In the mean lead, as in the second test, every problem weighs the same.")
    in_general = _verdicts(study, style, record.in_general, record.mean_lead)
    verdicts = [
        _Column("On these problems", "l", _verdicts(study, style, found, tallies.lead)),
        _Column("On problems like these", "l", in_general),
    ]
    # One block would be too wide for a page.
    blocks = [_block(columns[:2] + verdicts, stub=2), _block(columns, stub=2)]
    return Part(blocks, legend, _opposed_notes(study, style))


def overall_caption(study: Study, style: Style) -> list[Text]:
    total = plural(len(study.overall.tallies), "comparison")
    correction = words.correction_text(study, f"for each kind of verdict ({total})")
    problems = plural(len(study.counts.problems), "problem")
    over = f" over {problems}{words.matching_text(study)}, "
    return [
        (words.who_text(study, style), over, words.level_text(study), f", with {correction}."),
        f"The verdict on these problems comes from {words.overall_test(study)}. That on problems "
        "like these comes from the exact sign-flip test on the lead in each problem, and takes the "
        "problems as a random sample.",
        ("Beside each is its ", _adjusted(study, "adjusted "), "-value."),
    ]


def _verdicts(study: Study, style: Style, found: Comparisons, leads: np.ndarray) -> list[Text]:
    """In words, each with its p-value in its cell, so that no split of the table parts them."""
    names = [style.label(name) for name in study.counts.methods]
    winners = np.where(leads > 0, found.tallies.first, found.tallies.second).tolist()
    pvalues = _pvalues(study, found.log_adjusted, found.significant, in_full=True)
    return [
        (Strong((names[i], " is better")) if passed else "undecided", f" ({p})")
        for i, passed, p in zip(winners, found.significant.tolist(), pvalues, strict=True)
    ]


def _pair_columns(study: Study, style: Style, found: Comparisons) -> list[_Column]:
    tallies, procedure = found.tallies, study.procedure
    k, n = tallies.outcome[::2], tallies.outcome[1::2]
    is_count = abs(k / n - tallies.rates).max(axis=0) <= NOISE
    places = places_for(n)
    if tallies.is_weighted:
        places = places_apart(tallies.rates, tallies.rates[:, found.significant])
    texts = rate_texts(k, n, tallies.rates, is_count, style.cells, places).tolist()
    columns = _methods(study, style, found)
    columns += [_Column("A", "r", texts[0]), _Column("B", "r", texts[1])]
    if tallies.wins is not None:
        named = {"Items": 2} if tallies.is_sampled else {"Only A": 0, "Only B": 1}
        wins = tallies.wins.astype(str).tolist()
        columns += [_Column(name, "r", wins[row]) for name, row in named.items()]
    if style.intervals:
        columns += _interval_columns(study, found)
    if procedure.correction != "none":
        columns.append(_Column(_P, "r", _pvalues(study, found.log_pvalue, found.alone)))
    adjusted = zip(
        _pvalues(study, found.log_adjusted, found.significant), found.significant, strict=True
    )
    columns.append(_Column(_adjusted(study), "r", [Strong(p) if ok else p for p, ok in adjusted]))
    if procedure.margin:
        columns.append(_Column("Verdict", "l", _margin_verdicts(study, found)))
    return columns


def _margin_verdicts(study: Study, found: Comparisons) -> list[str]:
    if found.tallies.parts is not None:
        said = np.where(found.tallies.lead > 0, "better", "worse")
    else:
        within = "no better" if study.procedure.alternative == "less" else "no worse"
        said = np.where(study.equivalent, "equivalent", within)
    return np.where(found.significant, said, "undecided").tolist()


def _interval_columns(study: Study, found: Comparisons) -> list[_Column]:
    tallies, procedure = found.tallies, study.procedure
    columns = [_Column(_DIFFERENCE, "r", list(map(lead_text, tallies.lead.tolist())))]
    if study.comparisons.tallies.is_weighted:
        return columns
    limits = [NONE] * len(tallies)
    if not tallies.is_weighted:
        text = cache(lambda x: " to ".join(limits_text(x, "difference", procedure.test.margin)))
        limits = [with_minus(text(interval)) for interval in study.intervals]
    return [*columns, _Column(f"{percent_text(1 - procedure.alpha)} interval", "r", limits)]


def _interval_legend(study: Study) -> list[Text]:
    procedure = study.procedure
    if study.comparisons.tallies.is_weighted:
        return [(_DIFFERENCE, " is in points. Weighted as in this test, it has no exact interval.")]
    methods = sorted({interval.method for interval in study.intervals})
    names = [interval_name(name, procedure.alpha, procedure.alternative) for name in methods]
    large = f" ({names[-1]} where the runs are very many)" * (len(names) > 1)
    legend: list[Text] = [
        (
            _DIFFERENCE,
            f" is in points, with its {names[0]} interval{large}. The intervals are "
            "uncorrected, so one can exclude a value that the corrected test does not.",
        )
    ]
    if not procedure.margin and procedure.rule.name not in ("calibrated", "mcnemar"):
        agreeing = "mcnemar" if procedure.rule.paired else "calibrated"
        legend.append(
            f"They follow the rule {agreeing}, so they can also differ from this rule's p."
        )
    return legend


def _weights_text(study: Study) -> str:
    if study.tallies.is_sampled:
        return "Each item weighs the same, whatever its number of samples."
    return "Rates over several problems cover those that the pair shares, weighted as in the test."


def _opposed_notes(study: Study, style: Style) -> list[Text]:
    record, tallies, methods = study.record, study.overall.tallies, study.counts.methods
    if len(opposed := np.flatnonzero(record.is_opposed)):
        named: list[Text] = [
            (
                style.label(methods[tallies.first[i]]),
                " against ",
                style.label(methods[tallies.second[i]]),
            )
            for i in opposed[:5].tolist()
        ]
        return [
            (
                "The problems pull opposite ways for ",
                words.joined(named, ", ", len(opposed)),
                ": each method is shown to be better on some. Opposite effects cancel in both "
                "tests, and no one odds ratio describes them; see the table by problem.",
            )
        ]
    if record.tally[::2].all(axis=0).any():
        return ["Wins and losses cancel in both tests."]
    return []


def _odds_text(estimate: float, lower: float, upper: float) -> str:
    if isnan(estimate):
        return NONE
    found = Interval(estimate, lower, upper, "conditional")
    text = f"{estimate_text(found, 'odds-ratio')} ({'–'.join(limits_text(found, 'odds-ratio'))})"
    return re.sub("infinit[ey]", "∞", text)


def _methods(study: Study, style: Style, found: Comparisons) -> list[_Column]:
    names = [style.label(name) for name in study.counts.methods]
    sides = ("Method A", found.tallies.first), ("Method B", found.tallies.second)
    return [_Column(heading, "l", [names[i] for i in side.tolist()]) for heading, side in sides]


def _adjusted(study: Study, word: str = "Adjusted ") -> Text:
    return (word * (study.procedure.correction != "none"), _P)


def _pvalues(
    study: Study, logs: np.ndarray, passed: np.ndarray, in_full: bool = False
) -> list[str]:
    text = cache(lambda value, ok: pvalue_text(value, study.procedure.alpha, ok, in_full))
    return list(map(text, logs.tolist(), passed.tolist()))


def _block(columns: list[_Column], stub: int, foot: int = 0) -> Block:
    header, align, cells = zip(*columns, strict=True)
    rows = tuple(zip(*cells, strict=True))
    return Block(header, rows, stub=stub, align="".join(align), foot=foot)
