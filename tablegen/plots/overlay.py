"""What the figures of several two-rate rules share: their choice, title and legend."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

from tablegen.basics.errors import InputError, choose
from tablegen.basics.inputs import Number, listed, parse_alpha, percent_text, whole_number
from tablegen.basics.sides import TABLE_SIDES, TableSide, side_name
from tablegen.two_rates.regions import Regions
from tablegen.two_rates.rule import Rule, RuleName
from tablegen.two_rates.rules import find_rule
from tablegen.two_rates.sweep import single_region

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Rules = str | Iterable[RuleName]  # text may hold several, with commas

MOST_RUNS = 20_000
MOST_RULES = 6  # there are this many kinds of dashes


@dataclass(frozen=True)
class Overlay:
    rules: tuple[Rule, ...]
    alternative: TableSide
    alpha: Fraction

    @classmethod
    def checked(cls, names: Rules, alternative: str, alpha: Number) -> "Overlay":
        rules = tuple({rule.name: rule for rule in map(find_rule, listed(names))}.values())
        if not 1 <= len(rules) <= MOST_RULES:
            raise InputError(f"Give from 1 to {MOST_RULES} rules, such as calibrated,fisher.")
        side = choose(alternative, TABLE_SIDES, "alternative for a figure")
        for rule in rules:
            rule.check_alternative(side, TABLE_SIDES)
        return cls(rules, side, parse_alpha(alpha))

    def check_runs(self, runs: int) -> None:
        whole_number(runs, "The number of runs in a figure", most=MOST_RUNS)
        for rule in self.rules:
            rule.check_runs(runs)

    def regions(self, n_a: int, n_b: int) -> list[Regions]:
        self.check_runs(max(n_a, n_b))
        return [single_region(rule, self.alternative, self.alpha, n_a, n_b) for rule in self.rules]

    def finish(self, figure: "Figure", subject: str) -> None:
        """Add the title, and a legend of the first panel's labels."""
        side = side_name(self.alternative)
        figure.suptitle(f"{subject}, {side}, α = {percent_text(self.alpha)}", size="medium")
        handles, labels = figure.axes[0].get_legend_handles_labels()
        figure.legend(
            handles,
            labels,
            loc="outside lower center",
            ncols=2 if max(map(len, labels)) > 20 else 4,
            frameon=False,
            fontsize="small",
            handlelength=3,
        )


def rule_label(rule: Rule) -> str:
    return rule.name if rule.holds_level else f"{rule.name} (does not hold its level)"


def sizes_title(n_a: int, n_b: int) -> str:
    return f"$n_a$ = {n_a:,}, $n_b$ = {n_b:,}"
