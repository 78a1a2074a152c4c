"""The plan of an experiment, in words."""

from dataclasses import dataclass
from math import ceil, floor

from tablegen.paired.mcnemar import PAIRED_RULES, PAIRED_TITLES
from tablegen.tables.model import Block, Table
from tablegen.two_rates.results.verdict import describe_test
from tablegen.two_rates.rules import RULES

FLATTERED = "This rule does not hold its level, which flatters its power."


@dataclass(frozen=True)
class PlanNumbers:
    rule: str
    alternative: str
    alpha: float
    p_a: float | None  # None when the smallest detectable difference was asked for
    p_b: float
    target: float | None  # the power asked for
    discordant: float | None = None  # with paired runs, the chance that a pair disagrees
    n_a: int = 0  # if runs were asked for, those from which the power stays reached
    n_b: int = 0
    power: float | None = None  # at n_a and n_b
    first_n_a: int | None = None  # the fewest runs that reach the power
    first_n_b: int | None = None
    first_power: float | None = None
    checked_to: int | None = None  # the last n_a that was checked
    above: float | None = None  # the least p_a over p_b that is found with the power asked for
    below: float | None = None  # the greatest under it


def plan_text(plan: PlanNumbers) -> str:
    facts = "\n".join(f"{name:12}{value}" for name, value in _facts(plan))
    return "\n\n".join(filter(None, [facts, "\n".join(_sentences(plan))]))


def plan_table(plan: PlanNumbers) -> Table:
    block = Block(("", "Plan"), tuple(_facts(plan)), align="ll")
    return Table("The plan of an experiment", (block,), " ".join(_sentences(plan)), label="plan")


def power_text(power: float) -> str:
    """Rounded down, so that 79.99% does not read as 80%."""
    return f"{floor(1000 * power + 1e-9) / 10:.1f}%"


def _facts(plan: PlanNumbers) -> list[tuple[str, str]]:
    title = PAIRED_TITLES.get(plan.rule) or RULES[plan.rule].title
    facts = [("Test", f"{describe_test(title, plan.alternative)}, alpha = {plan.alpha:g}")]
    if plan.p_a is None:
        facts.append(("Rate of B", f"{plan.p_b:.10g}"))
    else:
        facts.append(("Rates", f"{plan.p_a:.10g} for A, {plan.p_b:.10g} for B"))
    if plan.rule in PAIRED_RULES:
        share = plan.discordant and f"{plan.discordant:.4g} of the pairs"
        facts.append(("Discordant", share or "as if a pair's two runs were independent"))
    facts.append(("Runs", _runs(plan, plan.n_a, plan.n_b)))
    return facts if plan.power is None else [*facts, ("Power", power_text(plan.power))]


def _sentences(plan: PlanNumbers) -> list[str]:
    sentences = []
    if plan.target is not None:
        target = f"{100 * plan.target:g}%"
        sentences += [_detectable(plan, target)] if plan.p_a is None else _needed(plan, target)
    holds_level = RULES[plan.rule].holds_level if plan.rule in RULES else plan.rule == "mcnemar"
    return sentences if holds_level else [*sentences, FLATTERED]


def _needed(plan: PlanNumbers, target: str) -> list[str]:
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


def _detectable(plan: PlanNumbers, target: str) -> str:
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


def _runs(plan: PlanNumbers, n_a: int, n_b: int) -> str:
    if plan.rule in PAIRED_RULES:
        return f"{n_a} pair{'s' * (n_a > 1)}"
    return f"{n_a} each" if n_a == n_b else f"{n_a} for A and {n_b} for B"
