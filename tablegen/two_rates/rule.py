"""What every rule for two independent rates is, and can do."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from fractions import Fraction
from math import log
from typing import Any, Literal

import numpy as np

from tablegen.basics.errors import InputError, choose
from tablegen.basics.inputs import decimal_text
from tablegen.basics.sides import ALTERNATIVES
from tablegen.two_rates.outcomes import Outcome, canonical, facing, swapped

RuleName = Literal[
    "calibrated", "taillard", "boschloo", "barnard", "csm", "optimal",
    "fisher", "fisher-midp", "z", "chi2", "point",
]  # fmt: skip


@dataclass
class Rows:
    """The regions for one n_a and several n_b."""

    b_max: np.ndarray  # int32, a row for each n_b
    # Outcomes (a, b) that are rejected past a hole, by n_b.
    also: dict[int, list[tuple[int, int]]] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Rule(ABC):
    """A subclass deals only in outcomes that favour A, and in sizes with n_a ≤ n_b.

    Its methods take `both`, which asks for a two-sided test of the rule's own. It is never set
    for a rule that `doubles`.
    """

    name: RuleName
    title: str  # for the middle of a sentence
    summary: str  # for --help
    holds_level: bool
    has_pvalue: bool = True
    value_name: str = "p"  # what `log_values` gives; empty if nothing
    alternatives: tuple[str, ...] = ALTERNATIVES
    doubles: bool = True  # two-sided means the one-sided test at α/2, in either direction
    most_runs: int = 100_000_000  # a side, in one comparison
    most_planned: int = 20_000  # a side, in a search for the runs needed
    batch: int = 200_000  # table entries that take a few hundredths of a second

    @abstractmethod
    def rows(self, n_a: int, sizes_b: np.ndarray, both: bool, alpha: Fraction) -> Rows:
        """The rejected outcomes where A is ahead, for each n_b in rising order."""

    @abstractmethod
    def log_values(self, cells: np.ndarray, both: bool) -> np.ndarray:
        """For each row, log of the value that is set against α: the p-value, if there is one."""

    @abstractmethod
    def settle(self, outcome: Outcome, both: bool, alpha: Fraction) -> bool:
        """Whether an outcome with A ahead is rejected, however close its value is to α."""

    def has_holes(self, alternative: str) -> bool:
        """Whether a region can fail to be a staircase."""
        return False

    def outcomes_per_job(self, runs: int) -> int:
        """How many values take a few hundredths of a second, with this many runs in all."""
        return 100_000 if runs < 10_000 else 5_000

    def criterion(self, alpha: Fraction, alternative: str) -> str:
        """What a rejected outcome satisfies."""
        return f"p ≤ {decimal_text(alpha)}"

    def side(self, alternative: str, alpha: Fraction) -> tuple[bool, Fraction]:
        """`both` and α, as the methods above take them."""
        if alternative != "two-sided":
            return False, alpha
        return (False, alpha / 2) if self.doubles else (True, alpha)

    def log_pvalues(self, cells: np.ndarray, alternative: str) -> np.ndarray:
        """log p for any outcomes and alternative. A value that is no p-value is not doubled."""
        two_sided, cells = alternative == "two-sided", facing(cells, alternative)
        smaller = self.log_values(canonical(cells), two_sided and not self.doubles)
        if not (two_sided and self.doubles and self.has_pvalue):
            return smaller
        if (large := _behind_may_be_smaller(smaller, cells[:, 1], cells[:, 3])).any():
            behind = self.log_values(canonical(swapped(cells[large])), False)
            smaller[large] = np.minimum(smaller[large], behind)
        return np.minimum(smaller + log(2), 0.0)

    def log_value(self, outcome: Outcome, alternative: str) -> float:
        """`log_pvalues` for one outcome, without the cost of its array steps."""
        two_sided, ahead = alternative == "two-sided", outcome.facing(alternative)
        value = float(self.log_values(ahead.canonical().row(), two_sided and not self.doubles)[0])
        if not (two_sided and self.doubles and self.has_pvalue):
            return value
        if _behind_may_be_smaller(value, ahead.n_a, ahead.n_b):
            value = min(value, self.log_value(ahead, "less"))
        return min(value + log(2), 0.0)

    def rejects(self, outcome: Outcome, alternative: str, alpha: Fraction) -> bool:
        """The exact verdict on any outcome."""
        outcome = outcome.facing(alternative).canonical()
        return outcome.lead > 0 and self.settle(outcome, *self.side(alternative, alpha))

    def check_alternative(self, alternative: str | None, allowed: tuple[str, ...]) -> str:
        """The alternative that was asked for, or else the first allowed one that the rule has."""
        if alternative is None:
            return next(name for name in allowed if name in self.alternatives)
        chosen = choose(alternative, ALTERNATIVES, "alternative")
        if chosen not in allowed:
            raise InputError(
                f"There is no table for the alternative {chosen}. Use greater, and call the "
                "method that you expect to be better A."
            )
        if chosen not in self.alternatives:
            raise InputError(
                f"The rule {self.name} has no one-sided form. Use the alternative two-sided, or "
                "another rule."
            )
        return chosen

    def check_runs(self, runs: int) -> None:
        if runs <= self.most_runs:
            return
        mend = "No rule takes more than 100,000,000."
        if runs <= Rule.most_runs:
            serves = "calibrated" if runs <= 1_000_000 else "fisher"
            mend = f"Use the rule {serves}, which takes that many."
        raise InputError(
            f"{runs:,} runs is past the limit of {self.most_runs:,} a side for the rule "
            f"{self.name}. {mend}"
        )


def _behind_may_be_smaller(log_ahead: Any, n_a: Any, n_b: Any) -> Any:
    """The side that is behind has p ≥ 1/4, and at equal sizes it is the less extreme outcome."""
    return (log_ahead > log(0.25)) & (n_a != n_b)
