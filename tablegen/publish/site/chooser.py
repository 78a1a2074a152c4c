"""The tables that the chooser makes, and the options of `tablegen table` that each takes."""

from dataclasses import dataclass, field

from tablegen.one_rate.methods import METHODS
from tablegen.publish.site.words import by_level_held
from tablegen.two_rates.results.critical_layout import LAYOUTS
from tablegen.two_rates.rules import RULES


@dataclass(frozen=True)
class Field:
    """A list if it has choices, a text if it has an example, and else a tick."""

    label: str
    example: str = ""
    pattern: str = "list"  # see parts.html
    choices: dict[str, str] = field(default_factory=dict)
    start: str = ""  # a choice to start with, in place of the command's default


FIELDS = {
    "na": Field("Runs of A", "20, 1-15 or 10,20,50"),
    "nb": Field("Runs of B", "30, 1-13 or 10,20,50"),
    "n": Field("Runs, or pairs that differ", "20 or 1-50"),
    "rates": Field("True rates", "0.5,0.7,0.9"),
    "against": Field("The rate to test against", "0.5", "number"),
    "alpha": Field("Level", "0.05, 1% or 5%,1%"),
    "level": Field("Confidence", "0.95, 95% or 1sigma", "sigmas"),
    "power": Field("Power", "0.8", "number"),
    "margin": Field("Margin, such as 10%", "0.1", "number"),
    "alternative": Field(
        "Side", choices={"two-sided": "Two-sided", "greater": "One-sided"}, start="two-sided"
    ),
    "layout": Field("Layout", choices={name: name for name in LAYOUTS}),
    "rule": Field("Rule", choices={name: name for name in RULES}),
    "method": Field("Interval", choices={name: each.title for name, each in METHODS.items()}),
    "size": Field("Add each row's true size"),
    "paired": Field("Both run on the same cases"),
}

# Each option comes with the command's default, to show in a blank field.
_FOR_A_RULE = {"na": "1-15", "nb": "1-13", "alpha": "0.05", "layout": "blocks"}
_FOR_PAIRS = {"n": "1-100", "alpha": "0.05,0.01", "alternative": "both"}
_TWO_SIDED = {"alpha": "0.05", "alternative": "two-sided"}
_OTHERS = {
    "stopping": ("When to stop early", {"n": "30", "paired": "", **_TWO_SIDED}),
    "difference": ("Intervals for a difference", {"na": "1-15", "nb": "1-13", "alpha": "0.05"}),
    "mcnemar": ("Paired runs: McNemar's test", _FOR_PAIRS),
    "mcnemar-midp": ("Paired runs: mid-p, which does not hold its level", _FOR_PAIRS),
    "runs": (
        "Runs needed",
        {"rates": "0.1,0.2,…,0.9,0.95,1", "power": "0.8", "rule": "calibrated", **_TWO_SIDED},
    ),
    "rules": ("Size and power of every rule", {"na": "10", "nb": "as A", **_TWO_SIDED}),
    "efficiency": (
        "Intervals for one rate",
        {"n": "1-20", "level": "0.95", "method": "clopper-pearson"},
    ),
    "binomial": ("One rate against a value", {"against": "0.5", **_FOR_PAIRS}),
}


def kinds() -> dict[str, dict[str, str]]:
    """The names and titles of the tables, by heading."""
    rules = by_level_held(RULES.values())
    groups = {f"Two rates: rules that {heading.lower()}": each for heading, each in rules.items()}
    return groups | {"Other tables": {name: title for name, (title, _) in _OTHERS.items()}}


def options() -> dict[str, dict[str, str]]:
    """For each table, its fields and their defaults."""
    found = {}
    for name, rule in RULES.items():
        side = "one-sided" if "greater" in rule.alternatives else "two-sided"
        found[name] = _FOR_A_RULE | {"alternative": side, "margin": "", "size": ""}
    return found | {name: fields for name, (_, fields) in _OTHERS.items()}
