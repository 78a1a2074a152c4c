"""What a report says beside its table: warnings, advice, and the reasons to fail a job."""

import numpy as np

from tablegen.basics.errors import option
from tablegen.basics.labels import visible
from tablegen.basics.phrasing import plural
from tablegen.reports.comparisons import Comparisons
from tablegen.reports.results.report_cells import Style, lead_text, pvalue_text
from tablegen.reports.results.report_words import MOST_NAMED, margin_claim
from tablegen.reports.study import Study


def unmatched_text(study: Study) -> str:
    """For standard error: the comparisons that leave runs out."""
    tallies, spare, counts = study.tallies, study.unmatched, study.counts
    affected, shared = np.flatnonzero(spare.any(axis=0)), tallies.cells[:, 2]
    lines = [f"Runs without a match are left out of {plural(len(affected), 'comparison')}:"]
    for i in affected[:10]:
        name = counts.problems[tallies.problem[i]]
        lines.append(
            f"  {name + ': ' if name else ''}{spare[0, i]:,} of {counts.methods[tallies.first[i]]} "
            f"and {spare[1, i]:,} of {counts.methods[tallies.second[i]]}; "
            f"{shared[i]:,} pairs remain"
        )
    if len(affected) > 10:
        lines.append(f"  and {len(affected) - 10:,} more")
    return "\n".join(map(visible, lines))


def correction_advice(study: Study, found: Comparisons) -> list[str]:
    """Lines on the comparisons that only the correction keeps from a verdict."""
    held = np.flatnonzero(found.alone & ~found.significant)
    if not len(held):
        return []
    procedure, is_overall = study.procedure, found.tallies.parts is not None
    total = plural(len(found.tallies), "overall comparison" if is_overall else "comparison")
    lines = [
        f"The correction is what leaves {len(held):,} of {total} undecided: alone, "
        f"{'each' if len(held) > 1 else 'it'} would be significant."
    ]
    for i in held[np.argsort(found.log_pvalue[held], kind="stable")[:MOST_NAMED]].tolist():
        alone = pvalue_text(found.log_pvalue[i], procedure.alpha, True, in_full=True)
        adjusted = pvalue_text(found.log_adjusted[i], procedure.alpha, False)
        lines.append(f"  {_pair_text(study, found, i)}: p = {alone}, adjusted {adjusted}")
    smaller = []
    if procedure.baseline is None:
        smaller.append(f"{option('baseline', 'NAME')} compares each method with one only")
    if procedure.family == "table" and study.has_overall and not is_overall:
        smaller.append(f"{option('family', 'problem')} corrects within each problem")
    if smaller:
        lines.append(
            f"A smaller family costs less, if it was planned beforehand: {'; '.join(smaller)}."
        )
    return lines


def runs_advice(study: Study) -> list[str]:
    """Lines on the runs that a new experiment would take, where a test alone is undecided."""
    if not (needed := study.advised()):
        return []
    runs_of = "Matched runs" if study.counts.matched else "Runs"
    return [
        f"{runs_of} of each method that would give a new experiment on one pair, uncorrected, an "
        "80% chance of showing a difference of the size seen (the largest seen tend to overstate "
        "it):",
        *(
            f"  {runs:,} for {_pair_text(study, study.comparisons, i)}"
            for i, runs in needed.items()
        ),
    ]


def failures(study: Study, style: Style) -> list[str]:
    """Each significant loss to the baseline or, with a margin, each doubt about one."""
    if study.procedure.margin:
        found = study.comparisons
        doubts = [_pair_text(study, found, i) for i in np.flatnonzero(~found.significant).tolist()]
        doubts += [
            f"{_pair_text(study, found, i)}, if the runs that it lacks are failures"
            for i in np.flatnonzero(found.significant & ~study.significant_at_worst).tolist()
        ]
        unshown = f"Not shown to be {margin_claim(study)}: "
        return [unshown + text for text in doubts + skipped(study)]
    families = [study.comparisons, study.overall] if study.has_overall else [study.comparisons]
    lines = [
        f"Significantly worse{' overall' * bool(found.tallies.parts)}: "
        + _pair_text(study, found, i)
        for found in families
        for i in np.flatnonzero(found.significant & (found.tallies.lead < 0)).tolist()
    ]
    if style.layout == "overall":
        found, lead = study.record.in_general, study.record.mean_lead
        lines += [
            f"Significantly worse on problems like these: {_pair_text(study, found, i)}"
            for i in np.flatnonzero(found.significant & (lead < 0)).tolist()
        ]
    return lines


def skipped(study: Study) -> list[str]:
    """Each problem that the baseline ran, with each method that has no test against it there."""
    counts, tallies = study.by_problem, study.tallies
    is_baseline = np.arange(len(counts.methods)) == study.baseline
    missing = (counts.runs[:, is_baseline] > 0) & ~is_baseline
    missing[tallies.problem, tallies.first] = False
    places = [f" on {name}" * bool(name) for name in counts.problems]
    return [
        f"{counts.methods[method]} has no runs to compare{places[problem]}"
        for problem, method in np.argwhere(missing).tolist()
    ]


def _pair_text(study: Study, found: Comparisons, i: int) -> str:
    """Such as "GA (9/10) against Tabu (4/10) on tai20a"."""
    tallies, counts = found.tallies, study.counts
    first, second = counts.methods[tallies.first[i]], counts.methods[tallies.second[i]]
    problem = "" if tallies.parts is not None else counts.problems[tallies.problem[i]]
    where = f" on {problem}" if problem else ""
    if tallies.is_weighted:
        return f"{first} against {second}{where} ({lead_text(tallies.lead[i])} points)"
    a, n_a, b, n_b = tallies.outcome[:, i]
    return f"{first} ({a}/{n_a}) against {second} ({b}/{n_b}){where}"
