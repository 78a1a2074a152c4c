"""What a page shows of a result that was computed in the browser, in parts by their cost."""

import re
import shlex
from dataclasses import replace
from typing import Any

import tablegen
from tablegen.basics.digits import from_log
from tablegen.basics.errors import InputError
from tablegen.publish.site import limits
from tablegen.publish.site.words import (
    DOWNLOADS,
    MAX_S_LABEL,
    RATE_VERDICT,
    rate_caveat,
    value_label,
)
from tablegen.tables.text import plain

Answer = dict[str, Any]  # see `present` in desk.js


def answer(words: tuple[str, ...], result: Any, options: dict[str, Any], part: str) -> Answer:
    """`options` are those with which the command would write its `result`."""
    command = words[0]
    if command == "table":
        return _table(words, result, options, part)
    if command == "rate":
        return _rate(result, part)
    if command == "compare" and isinstance(result, tablegen.Comparison):
        return {"answer": _verdict, "region": _region, "interval": _interval}[part](result)
    return _from_text(result)


def _from_text(result: Any) -> Answer:
    """A plan or a stopping verdict, from what the command prints: columns, and then prose."""
    rows: list[list[str]] = []
    prose = []
    for paragraph in result.text().split("\n\n"):
        if "  " in paragraph:
            rows += [re.split(" {2,}", line) for line in paragraph.splitlines()]
        elif not paragraph.startswith("For a paper"):
            prose += paragraph.splitlines()
    if isinstance(result, tablegen.Plan) and result.checked_to:
        prose.insert(0, f"Runs needed: {next(row[1] for row in rows if row[0] == 'Runs')}.")
    verdict, *rest = prose or [": ".join(rows.pop())]
    return {
        "verdict": verdict,
        "caveat": " ".join(rest),
        "rows": rows,
        "sentence": getattr(result, "sentence", ""),
        "tone": getattr(result, "winner", "A") or "none",
    }


def _verdict(one: "tablegen.Comparison") -> Answer:
    from tablegen.comparison.results.comparison_words import verdict_of

    verdict, _, caveat = one.verdict.partition("\n")
    winner = verdict_of(one).winner if one.significant and not one.margin else "none"
    facts, later = {value_label(one.test): one.value_text.partition(" = ")[2]}, []
    if not (one.test.paired or one.margin):
        facts.setdefault(MAX_S_LABEL, from_log(one.log_max_s, 3))
        if max(one.n_a, one.n_b) <= limits.REGION_RUNS:
            later.append(("region", "Drawing the region"))
    if one.difference is not None:
        later.append(("interval", "Computing the interval"))
    return {
        "verdict": verdict,
        "caveat": caveat,
        "sentence": one.short_sentence,
        "tone": winner if one.holds_level else "caution",
        "facts": facts,
        "later": later,
    }


def _region(one: "tablegen.Comparison") -> Answer:
    from tablegen.publish.site.two_rates import encoded
    from tablegen.two_rates.results.wording import size_text
    from tablegen.two_rates.rules import RULES

    n_a, n_b = sorted((one.n_a, one.n_b))
    rule, side = RULES[one.rule].name, "greater" if one.alternative == "less" else one.alternative
    regions = tablegen.critical_values(rule, n_a, n_b, one.exact_alpha, side).regions()
    (region,) = encoded(regions, n_a)
    size = "" if one.holds_level else size_text(regions, n_a, n_b)
    return {"region": region, "facts": {"True size": size}}


def _interval(one: "tablegen.Comparison") -> Answer:
    from tablegen.comparison.results.interval_words import disagreement, interval_fact

    facts = dict([interval_fact(one)])
    return {"facts": facts, "sentence": one.sentence, "note": disagreement(one)}


def _rate(result: "tablegen.Rate", part: str) -> Answer:
    from tablegen.one_rate.results.rate_layout import number_text

    if part != "methods":  # The least coverage of each method takes a while.
        result = replace(result, recipes=result.recipes[:1])
    (table,) = result.tables()
    rows = [[plain(cell) for cell in row[1:]] for row in table.blocks[0].rows]
    if part == "methods":
        return {"intervals": dict(zip(result.intervals, rows, strict=True))}
    estimate, (lower, upper, _) = plain(number_text(result, result.estimate)), rows[0]
    seen = RATE_VERDICT.format(k=result.k, n=result.n, estimate=estimate, lower=lower, upper=upper)
    if result.against is not None:
        tone = "A" if result.significant else "none"
        return {"verdict": plain(table.caption), "caveat": seen, "tone": tone}
    caveat, later = rate_caveat(result.recipes[0]), [("methods", "Computing the other intervals")]
    return {"verdict": seen, "caveat": caveat, "later": later, "tone": "A"}


def _table(words: tuple[str, ...], result: Any, options: dict[str, Any], part: str) -> Answer:
    from tablegen.tables.html import figure

    for kind in DOWNLOADS:
        if kind.part == part:
            # LaTeX opens with the command that makes it.
            flags = ["--format", kind.format, *["--standalone"] * kind.standalone]
            command = shlex.join(["tablegen", *words, *flags])
            chunks = result.chunks(kind.format, kind.standalone, command=command, **options)
            return {"text": b"".join(chunks).decode()}
    if (rows := result.row_count()) > limits.TABLE_ROWS:
        return {"unavailable": f"It has {rows:,} rows, and the page takes {limits.TABLE_ROWS:,}."}
    view = result.view(**options)
    try:
        tables = view.tables()
    except InputError as error:  # It may be too large to print, and still come as CSV.
        return {"verdict": "This table cannot be printed.", "caveat": str(error), "tone": "none"}
    return {
        "verdict": "Your table is below.",
        "html": "\n".join(map(figure, tables)),
        "stem": tables[0].label,
        "tone": "A",
    }
