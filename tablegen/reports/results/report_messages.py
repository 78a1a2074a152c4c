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
    if study.procedure.margin and study.baseline is not None:
        found, ran = study.comparisons, study.counts.runs > 0
        unshown = f"Not shown to be {margin_claim(study)}: "
        doubts = np.flatnonzero(~found.significant).tolist()
        lines = [unshown + _pair_text(study, found, i) for i in doubts]
        # A problem that the baseline ran and a method did not must not pass for want of a test.
        missing = ran[:, [study.baseline]] & (np.arange(ran.shape[1]) != study.baseline)
        missing[found.tallies.problem, found.tallies.first] = False
        for problem, method in np.argwhere(missing).tolist():
            where = f" on {name}" if (name := study.counts.problems[problem]) else ""
            lines.append(f"{unshown}{study.counts.methods[method]} has no runs to compare{where}")
        return lines
    families = [] if style.layout == "overall" else [study.comparisons]
    if style.layout == "overall" or study.has_overall:
        families.append(study.overall)
    return [
        f"Significantly worse{' overall' * bool(found.tallies.parts)}: "
        + _pair_text(study, found, i)
        for found in families
        for i in np.flatnonzero(found.significant & (found.tallies.lead < 0)).tolist()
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
