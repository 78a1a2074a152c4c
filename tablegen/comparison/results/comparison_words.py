"""A comparison in words, and as a small table."""

import re
from typing import TYPE_CHECKING

from tablegen.basics.digits import from_log, rate_text
from tablegen.basics.inputs import points_text
from tablegen.basics.significance import SignificanceTest
from tablegen.comparison.results import interval_words
from tablegen.difference.results.margin_verdict import MarginVerdict
from tablegen.paired.mcnemar import MCNEMAR, MCNEMAR_MID_P
from tablegen.tables.limits import check_cells
from tablegen.tables.model import Block, Table
from tablegen.two_rates.results.verdict import DISCORDANT, SEEN, SEEN_IN_PAIRS, Verdict

if TYPE_CHECKING:
    from tablegen.comparison.results.comparison import Comparison

_PAIRED_LABELS: dict[SignificanceTest, str] = {MCNEMAR: "exact p", MCNEMAR_MID_P: "mid-p"}
_CHOOSE_FIRST = "Only a rule that holds its level, chosen beforehand, shows significance."


def verdict_of(one: "Comparison") -> Verdict:
    test, ahead = one.test, one.test.leads(one.evidence.cells.rows)[0] > 0
    parts = (
        test.title,
        test.holds_level,
        one.alternative,
        one.exact_alpha,
        test.criterion(one.exact_alpha, one.alternative),
        one.significant,
        "A" if ahead else "B",
    )
    return (
        MarginVerdict(*parts, test.margin, bool(one.equivalent)) if test.margin else Verdict(*parts)
    )


def counts_text(one: "Comparison") -> str:
    if not one.test.paired:
        return f"{one.a}/{one.n_a} against {one.b}/{one.n_b}"
    return f"{one.wins_a} wins against {one.wins_b}" + f" in {one.pairs} pairs" * bool(one.pairs)


def sentence(one: "Comparison", with_interval: bool = True) -> str:
    if one.test.paired:
        pairs = f"{one.pairs} pairs" if one.pairs else DISCORDANT.format(one.wins_a + one.wins_b)
        seen = SEEN_IN_PAIRS.format(pairs=pairs, a=one.wins_a, b=one.wins_b)
    else:
        rates = {"rate_a": rate_text(one.a, one.n_a), "rate_b": rate_text(one.b, one.n_b)}
        seen = SEEN.format(a=one.a, n_a=one.n_a, b=one.b, n_b=one.n_b, **rates)
    if not (with_interval and one.intervals):
        return verdict_of(one).sentence(seen, one.value_text)
    said = verdict_of(one).sentence(seen + interval_words.interval_clause(one), one.value_text)
    return f"{said} {interval_words.disagreement(one)}".rstrip()


def whole_text(one: "Comparison") -> str:
    facts = _paired_facts(one) if one.test.paired else _independent_facts(one)
    parts = [
        "\n".join(f"{name:11} {value}" for name, value in facts),
        f"{one.verdict}\n{interval_words.disagreement(one)}".rstrip(),
        f"For a paper: {one.sentence}",
    ]
    if advised := one.advised_runs or one.advised_pairs:
        discordant = one.test.paired and not one.pairs
        unit = "discordant pairs" if discordant else "pairs" if one.test.paired else "runs each"
        shown = "a split like this one" if discordant else "a difference of this size"
        shown = "this at the rates seen" if one.margin else shown
        parts.append(
            f"For a new experiment: {advised} {unit} would have an 80% chance of showing {shown}."
        )
    return "\n\n".join(parts)


def rules_table(one: "Comparison") -> Table:
    rows = tuple(
        (each.rule, each.value_text or "no value", _yes(each.significant), _yes(each.holds_level))
        for each in one.shown()
    )
    tests = one.evidence.tests() if one.every_rule and not one.margin else ()
    left_out = ", ".join(test.name for test in tests if test.name not in one.all)
    notes = [f"Left out, for their side or size limit: {left_out}."] * bool(left_out)
    if one.shows_intervals:
        notes += [
            "{}: {}.".format(*_printed_interval(one)),
            interval_words.disagreement(one),
        ]
    return Table(
        f"{counts_text(one)}, {verdict_of(one).setting}",
        (Block(("rule", "value", "rejects", "holds its level"), rows, align="llll"),),
        _CHOOSE_FIRST if one.every_rule else one.verdict,
        tuple(filter(None, notes)),
        label="compare-" + "-".join(map(str, one.evidence.counts)),
    )


def array_table(many: "Comparison") -> Table:
    if not many.row_count():
        return Table("No comparisons", ())
    check_cells(4 * many.row_count() * len(many.shown()))
    rows: tuple[tuple[str, ...], ...] = tuple(
        (counts_text(one), one.rule, one.value_text or "no value", _yes(one.significant))
        for each in many.shown()
        for one in each.singles()
    )
    header: tuple[str, ...] = ("A against B", "rule", "value", "rejects")
    if many.shows_intervals:
        facts = [_printed_interval(one) for x in many.shown() for one in x.singles()]
        header += (facts[0][0],)
        rows = tuple((*row, text) for row, (_, text) in zip(rows, facts, strict=True))
    flawed = ", ".join(each.rule for each in many.shown() if not each.holds_level)
    return Table(
        f"{many.row_count()} comparisons, {verdict_of(next(many.singles())).setting}",
        (Block(header, rows, align="l" * len(header)),),
        "Each row is tested by itself, with no correction for their number.",
        (f"These rules do not hold their level: {flawed}.",) if flawed else (),
        label="comparisons",
    )


def _printed_interval(one: "Comparison") -> tuple[str, str]:
    """In print, a hyphen is no minus sign."""
    name, text = interval_words.interval_fact(one)
    return name, re.sub(r"(?<!\w)-(?=\d)", "−", text)


def _independent_facts(one: "Comparison") -> list[tuple[str, str]]:
    facts = [
        ("A", f"{one.a}/{one.n_a} = {rate_text(one.a, one.n_a)}"),
        ("B", f"{one.b}/{one.n_b} = {rate_text(one.b, one.n_b)}"),
        *_size_facts(one),
    ]
    name, _, value = one.value_text.partition(" = ")
    if value and name != "max S":
        facts.append(("p-value" if name == "p" else "chance", value))
    if one.margin:
        return facts
    max_s = value if name == "max S" else from_log(one.log_max_s, 3)
    return [*facts, ("max S", f"{max_s}, at a common rate of {one.at_p:.4g} (not a p-value)")]


def _paired_facts(one: "Comparison") -> list[tuple[str, str]]:
    facts = [("A alone", str(one.wins_a)), ("B alone", str(one.wins_b))]
    if one.pairs:
        facts += [("Pairs", str(one.pairs)), *_size_facts(one)]
    for each in [one] if one.test not in _PAIRED_LABELS else map(one.under, _PAIRED_LABELS):
        warning = "" if each.holds_level else " (does not hold its level)"
        value = each.value_text.removeprefix("p = ")
        facts.append((_PAIRED_LABELS.get(each.test, "p-value"), value + warning))
    return facts


def _size_facts(one: "Comparison") -> list[tuple[str, str]]:
    margin = [("Margin", points_text(one.test.margin))] if one.margin else []
    return [interval_words.interval_fact(one), *margin]


def _yes(flag: bool) -> str:
    return "yes" if flag else "no"
