"""What a report says about itself: how it was tested, and what was found."""

from typing import NamedTuple

import numpy as np

from tablegen.basics.inputs import decimal_text, points_text
from tablegen.basics.phrasing import listing, plural
from tablegen.basics.sides import side_name
from tablegen.reports.comparisons import Comparisons
from tablegen.reports.results.report_cells import Style, common_runs, pvalue_text
from tablegen.reports.shown import Marks
from tablegen.reports.study import Study
from tablegen.tables.model import Block, Math, Text

OVERALL = "Overall"
UNDECIDED = "A difference that is not significant is undecided, not shown to be absent."

_CORRECTIONS = {
    "holm": "Holm's correction",
    "bh": "the Benjamini–Hochberg correction (false discovery rate)",
}
MOST_NAMED = 3


class Part(NamedTuple):
    """Blocks, with the sentences for the caption and the notes that they need."""

    blocks: list[Block]
    legend: list[Text]
    notes: list[Text]


def joined(texts: list[Text], between: str = " ", total: int = 0) -> Text:
    """`total` says how many there would be, if these are only the first."""
    more = f" and {total - len(texts):,} more" if total > len(texts) else ""
    return (*[part for text in texts for part in (between, text)][1:], more)


def who_text(study: Study, style: Style) -> Text:
    if study.baseline is None:
        return "All pairs of methods are compared"
    return ("Each method is compared with ", style.label(study.counts.methods[study.baseline]))


def level_text(study: Study) -> Text:
    """The side and the level."""
    procedure = study.procedure
    side = side_name(procedure.alternative)
    if side == "one-sided" and not procedure.margin:
        side += f" (for a {'higher' if procedure.alternative == 'greater' else 'lower'} rate)"
    level = decimal_text(procedure.alpha)
    return (f"{side}, at ", Math(f"α = {level}", rf"\alpha = \mbox{{{level}}}"))


def correction_text(study: Study, scope: str) -> str:
    correction = study.procedure.correction
    return "no correction" if correction == "none" else f"{_CORRECTIONS[correction]} {scope}"


def matching_text(study: Study) -> str:
    if not (items := study.counts.matched):
        return ""
    return f" on {_unit(study)}s matched by {listing(items.columns)}"


def overall_test(study: Study) -> str:
    if study.tallies.is_sampled:
        return "the exact sign-flip test over all items"
    if study.counts.matched:
        return "McNemar's exact test over all matched runs"
    return "the exact stratified test"


def procedure_text(study: Study, style: Style) -> list[Text]:
    """The rule, side, level, correction and family, and what the Overall row claims."""
    procedure, tallies = study.procedure, study.comparisons.tallies
    test = "the exact sign-flip test" if tallies.is_sampled else procedure.test.title
    within = " within each problem" * study.has_overall
    if strata := study.counts.strata:
        test = overall_test(study) if study.is_summed else test
        within = f" within the {len(strata.problems):,} problems that are added up,"
    if procedure.margin:
        test += f" with a margin of {points_text(procedure.margin)}"
    total = plural(len(tallies), "comparison")
    correction = correction_text(study, f"over the whole table ({total})")
    if procedure.correction == "none":
        correction += f" for the table's {total}"
    elif procedure.family == "problem" and not study.is_summed:
        correction = correction_text(study, "for each problem separately")
    how = f"{within} by {test}{matching_text(study)}, "
    said: list[Text] = [(who_text(study, style), how, level_text(study), f", with {correction}.")]
    if study.is_summed:
        said.append("A verdict claims a difference on these problems only.")
    if study.has_overall:
        family = f"a family of their own ({plural(len(study.overall.tallies), 'comparison')})"
        said.append(
            f"{OVERALL} verdicts come from {overall_test(study)}{_no_margin(study)}, as {family}, "
            "and claim a difference on these problems only."
        )
    return said


def samples_text(study: Study, style: Style) -> list[Text]:
    """What holds only for these items, since it takes their samples as separate runs."""
    said: list[Text] = []
    if study.by_item and study.by_item.counts.matched:
        said.append(
            "The first verdict takes the samples of an item as separate runs, so it is about these "
            f"items only. The verdict by {listing(study.by_item.counts.matched.columns)} is about "
            f"items like these, and comes from the exact sign-flip test{_no_margin(study)}."
        )
    if style.cells == "interval" and study.has_samples:
        said.append("The intervals of the rates are for these items only.")
    return said


def title(study: Study, style: Style) -> str:
    if style.layout == "overall":
        return "Verdicts over all problems"
    is_list = style.layout == "pairs"
    runs = common_runs(study.comparisons.tallies.outcome[1::2] if is_list else study.rates.runs)
    if study.is_summed and not study.rates.is_count[0]:
        return "Rates of success"
    of_runs = "runs" if runs is None else plural(runs, "run")
    return {
        "counts": f"Successes out of {of_runs}",
        "percent": f"Successes as a percentage of {of_runs}",
        "rate": f"Successes out of {of_runs}, and the rate",
        "interval": f"Successes out of {of_runs}, and the rate with its 95% Clopper–Pearson "
        "interval",
    }[style.cells]


def margin_claim(study: Study, than: str = "") -> str:
    """What a verdict with a margin says of a rate."""
    word = "better" if study.procedure.alternative == "less" else "worse"
    return f"no {word}{than} by more than {points_text(study.procedure.test.margin)}"


def tally_text(study: Study, found: Comparisons) -> str:
    """Such as "3 of 7 comparisons"."""
    text = f"{found.significant.sum():,} of {plural(len(found.tallies), 'comparison')}"
    if found.significant.any():
        return text
    adjusted = "" if study.procedure.correction == "none" else "adjusted "
    least = pvalue_text(found.log_adjusted.min(), study.procedure.alpha, False)
    return f"{text} (smallest {adjusted}p-value: {least})"


def findings(study: Study, style: Style) -> list[Text]:
    """The notes below a grid or a list of pairs."""
    procedure, found = study.procedure, study.comparisons
    summary = f"Shown to be {margin_claim(study)}: " if procedure.margin else "Significant: "
    summary += f"{tally_text(study, found)}."
    if study.has_overall:
        summary += f" {OVERALL}{_no_margin(study)}: {tally_text(study, study.overall)}."
    if study.by_item:
        summary += f" By item: {tally_text(study.by_item, study.by_item.comparisons)}."
    if not found.significant.all():
        unshown = "What is not shown is undecided, and may still be so."
        summary += f" {unshown if procedure.margin else UNDECIDED}"
    notes: list[Text] = [summary]
    if len(study.hopeless):
        notes.append(too_few_runs(study, style))
    if not (procedure.test.holds_level or found.tallies.is_weighted):
        notes.append("This test is approximate: its rate of false alarms can exceed the level.")
    return notes + unmatched_notes(study)


def overall_findings(study: Study) -> list[Text]:
    is_decided = study.overall.significant & study.record.in_general.significant
    return [*([] if is_decided.all() else [UNDECIDED]), *unmatched_notes(study)]


def unmatched_notes(study: Study) -> list[Text]:
    notes: list[Text] = []
    if unmatched := int(study.unmatched.any(axis=0).sum()):
        notes.append(f"Runs without a match are left out of {plural(unmatched, 'comparison')}.")
    if study.untested:
        notes.append(f"Not tested, for want of matched runs: {plural(study.untested, 'pair')}.")
    return notes


def coverage_notes(study: Study) -> list[Text]:
    """What the rates of a grid count, where that is not simply every run."""
    notes, rates, unit = list[Text](), study.rates, _unit(study)
    if study.counts.matched:
        if (rates.counted < rates.units).any():
            notes.append(f"Cells count only the {unit}s that all methods on their problem share.")
        if not rates.is_shared.all():
            notes.append(f"Where they share under half, a cell counts all its method's {unit}s.")
        if not rates.is_count.all():
            notes.append("Samples differ in number, so a percentage is the mean over the items.")
    if study.has_overall or study.is_summed:
        overall = study.overall_rates
        name = f"An {OVERALL} rate" if study.has_overall else "A rate"
        unit = unit if study.counts.matched else "problem"
        if not overall.is_shared[0]:
            notes.append(
                f"{name} covers the {unit}s that its own method ran, which differ between methods; "
                "each pair is tested on those that it shares."
            )
        elif overall.counted[0] < overall.units[0]:
            notes.append(
                f"{name} covers the {overall.counted[0]:,} of {overall.units[0]:,} {unit}s that "
                "every method ran; each pair is tested on all that it shares."
            )
        if not (study.counts.matched or overall.is_count[0]):
            notes.append(
                f"{name} is not a sum of counts, since the runs differ between methods: a problem "
                "has one weight for all methods, the harmonic mean of their runs."
            )
    return [joined(notes)] if notes else []


def withheld_text(study: Study, style: Style, marked: list[Marks]) -> list[Text]:
    """The verdicts and the bold that would have pointed against the rates of a grid."""
    notes: list[Text] = []
    entries = [(kind, i) for kind, each in enumerate(marked) for i in each.withheld.tolist()]
    if entries:
        named = [
            verdict_text(study, style, study.overall if kind else study.comparisons, i)
            for kind, i in entries[:MOST_NAMED]
        ]
        opening = "Significant on the runs that the pair shares, but not marked, since the rates "
        notes.append(
            (opening, "shown weigh other runs too: ", joined(named, "; ", len(entries)), ".")
        )
    if any(each.is_best_withheld for each in marked):
        notes.append("A highest rate is not bold where it may owe its place to the runs it covers.")
    return [joined(notes)] if notes else []


def verdict_text(study: Study, style: Style, found: Comparisons, i: int) -> Text:
    """Such as "GA above Tabu on tai20a"."""
    tallies = found.tallies
    first, second = (
        style.label(study.counts.methods[x[i]]) for x in (tallies.first, tallies.second)
    )
    has_margin = study.procedure.margin and tallies.parts is None
    relation = " against " if has_margin else " above " if tallies.lead[i] > 0 else " below "
    if tallies.parts is not None:
        return (first, relation, second, " overall")
    problem = study.counts.problems[tallies.problem[i]]
    return (first, relation, second, (" on ", style.label(problem)) if problem else "")


def too_few_runs(study: Study, style: Style) -> Text:
    where: Text = ""
    if len(study.hopeless) < len(np.unique(study.tallies.problem)):
        names = [style.label(study.counts.problems[i]) for i in study.hopeless[:5]]
        where = (" on ", joined(names, ", ", len(study.hopeless)))
    after = "" if study.procedure.correction == "none" else " after the correction"
    return (
        f"There are too few {_unit(study)}s",
        where,
        f" for any outcome{' within a problem' * study.has_overall} to be significant{after}, "
        "even all successes against none.",
    )


def _unit(study: Study) -> str:
    items = study.counts.matched
    return "item" if items and items.runs.max() > 1 else "run"


def _no_margin(study: Study) -> str:
    return " with no margin" * bool(study.procedure.margin)
