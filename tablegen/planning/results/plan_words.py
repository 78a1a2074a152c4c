"""The plan of an experiment, in words."""

from math import ceil, floor
from typing import TYPE_CHECKING

from tablegen.basics.digits import power_text
from tablegen.difference.results.margin_verdict import claim_text, describe_margin_test
from tablegen.tables.model import Block, Table
from tablegen.two_rates.results.verdict import describe_test

if TYPE_CHECKING:
    from tablegen.planning.results.plan import Plan

FLATTERED = "This rule does not hold its level, which flatters its power."


def plan_text(plan: "Plan") -> str:
    facts = "\n".join(f"{name:12}{value}" for name, value in _facts(plan))
    return "\n\n".join(filter(None, [facts, "\n".join(_sentences(plan))]))


def plan_table(plan: "Plan") -> Table:
    block = Block(("", "Plan"), tuple(_facts(plan)), align="ll")
    return Table("The plan of an experiment", (block,), " ".join(_sentences(plan)), label="plan")


def _facts(plan: "Plan") -> list[tuple[str, str]]:
    describe = describe_margin_test if plan.margin else describe_test
    facts = [("Test", f"{describe(plan.test.title, plan.alternative)}, alpha = {plan.alpha:g}")]
    if plan.margin:
        facts.append(("To show", claim_text(plan.test.margin, plan.alternative)))
    if plan.p_a is None:
        facts.append(("Rate of B", f"{plan.p_b:.10g}"))
    else:
        facts.append(("Rates", f"{plan.p_a:.10g} for A, {plan.p_b:.10g} for B"))
    if plan.test.paired:
        share = plan.discordant and f"{plan.discordant:.4g} of the pairs"
        facts.append(("Discordant", share or "as if a pair's two runs were independent"))
    facts.append(("Runs", _runs(plan, plan.n_a, plan.n_b)))
    return facts if plan.power is None else [*facts, ("Power", power_text(plan.power))]


def _sentences(plan: "Plan") -> list[str]:
    sentences = []
    if plan.target is not None:
        target = f"{100 * plan.target:g}%"
        sentences += [_detectable(plan, target)] if plan.p_a is None else _needed(plan, target)
    return sentences if plan.test.holds_level else [*sentences, FLATTERED]


def _needed(plan: "Plan", target: str) -> list[str]:
    assert plan.first_n_a and plan.first_n_b and plan.first_power
    first = f"These are the fewest runs that give {target} power."
    if plan.first_n_a < plan.n_a:
        first = (
            f"{target} power is first reached with {_runs(plan, plan.first_n_a, plan.first_n_b)} "
            f"({power_text(plan.first_power)}), but some larger numbers fall short again."
        )
    if plan.checked_to == plan.n_a:
        return [first, "More runs are past the size limit, and were not checked."]
    start = plan.n_a if plan.n_a == plan.n_b else f"{plan.n_a} runs of A"
    return [first, f"From {start} it stays at {target} or more, checked up to {plan.checked_to}."]


def _detectable(plan: "Plan", target: str) -> str:
    rates = []
    # Rounded away from p_b, so that what is printed has the power.
    for rate, outwards, words in ((plan.above, ceil, "or more"), (plan.below, floor, "or less")):
        if rate is not None:
            scale = 10**4 if abs(rate - plan.p_b) > 0.01 else 10**8
            shown = outwards(rate * scale) / scale
            rates.append(f"{shown:.8g} {words} ({100 * (shown - plan.p_b):+.4g} points)")
    if not rates:
        return f"No rate of A is found with {target} power. More runs are needed."
    return f"There is {target} power when the rate of A is {', or '.join(rates)}."


def _runs(plan: "Plan", n_a: int, n_b: int) -> str:
    if plan.test.paired:
        return f"{n_a} pair{'s' * (n_a > 1)}"
    return f"{n_a} each" if n_a == n_b else f"{n_a} for A and {n_b} for B"
