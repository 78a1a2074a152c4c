"""The planning table: runs needed, by the two true rates."""

from fractions import Fraction

from tablegen.basics.inputs import decimal_text, percent_text
from tablegen.basics.sides import side_name
from tablegen.planning.results.plan_words import FLATTERED
from tablegen.planning.search import Design, Needed
from tablegen.tables.model import Block, Strong, Table, Text
from tablegen.tables.prose import math, prose
from tablegen.two_rates.results.wording import rule_name

Rates = tuple[Fraction, Fraction]


def runs_layout(design: Design, power: float, needed: dict[Rates, Needed | None]) -> Table:
    rule, chance = design.rule, f"{100 * power:g}%"
    rates_a, rates_b = (sorted({pair[i] for pair in needed}) for i in (0, 1))
    example = min(needed, key=lambda x: (not needed[x], abs(x[0] - 0.9) + abs(x[1] - 0.5)))

    def cell(pair: Rates) -> Text:
        if (found := needed.get(pair)) is None:
            return f">{rule.most_planned}" if pair in needed else ""
        steady: Text = Strong(str(found.steady), True) if pair == example else str(found.steady)
        return steady if found.first == found.steady else (f"({found.first}) ", steady)

    header: tuple[Text, ...] = (math("p_a \\ p_b"), *map(_rate, rates_b))
    rows = tuple((_rate(p_a), *(cell((p_a, p_b)) for p_b in rates_b)) for p_a in rates_a)
    side = side_name(design.alternative)
    test = f"{rule_name(rule)}, {side}, {percent_text(design.alpha)} level"
    if not rule.holds_level:
        test = f"{rule_name(rule)}, {side}: ${rule.criterion(design.alpha, design.alternative)}$"
    caption = [
        "If the true success rates are $p_a$ and $p_b$, each method needs this many runs for the "
        f"chance of a verdict to be at least {chance}."
    ]
    if found := needed[example]:
        rates = " against ".join(map(_rate, example))
        caption.append(f"Example (marked): {rates} needs {found.steady} runs each.")
    caption.append(
        "Power does not rise steadily with the runs. It holds from the entry $n$ on, as far as was "
        "checked: for 20 or more further runs, within the rule's size limit. A number in brackets "
        "reaches it sooner, but some between the two do not."
    )
    if not rule.holds_level:
        caption.append(FLATTERED)
    return Table(
        prose(f"Runs needed for {chance} power with {test}"),
        (Block(header, rows, keyed=True, key=math("p_a")),),
        prose(" ".join(caption)),
        label=f"runs-{rule.name}-{side}-{decimal_text(design.alpha)}-{power:g}",
        head=prose(f"Runs for {chance} power: {test}"),
    )


def _rate(rate: Fraction) -> str:
    return f"{float(rate):.6g}"
