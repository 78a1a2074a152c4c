"""What every test of two methods can do, whether their runs are paired or not."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import log

import numpy as np

from tablegen.basics.digits import CLOSE_CALL
from tablegen.basics.errors import Choice, InputError, choose, option
from tablegen.basics.inputs import decimal_text
from tablegen.basics.sides import ALTERNATIVES
from tablegen.basics.work import in_threads, thread_count

# The chance of a verdict, from n_a, n_b and two chances: the rates or, if the runs are paired,
# the chances that only A succeeds and that only B does.
Power = Callable[[int, int, float, float], float]


@dataclass(frozen=True, kw_only=True)
class SignificanceTest(ABC):
    """`cells` has a row of counts for each outcome.

    A row is (a, n_a, b, n_b) or, if the test is `paired`, (wins_a, wins_b, pairs).
    """

    name: str
    title: str  # for the middle of a sentence
    holds_level: bool
    paired: bool = False
    margin: Fraction = Fraction(0)  # if not 0, the claim is that A is no worse by more than this
    has_pvalue: bool = True
    value_name: str = "p"  # what `log_pvalues` gives; empty if nothing
    alternatives: tuple[str, ...] = ALTERNATIVES
    doubles: bool = True  # two-sided means the one-sided test at α/2, in either direction
    most_runs: int = 100_000_000  # a side, in one comparison
    most_planned: int = 20_000  # a side, in a search for the runs needed

    @abstractmethod
    def log_pvalues(self, cells: np.ndarray, alternative: str) -> np.ndarray:
        """log of what is set against `level`: the p-value, if the test has one."""

    @abstractmethod
    def rejects(self, counts: Sequence[int], alternative: str, alpha: Fraction) -> bool:
        """The exact verdict on one outcome, however close its value is to α."""

    @abstractmethod
    def leads(self, cells: np.ndarray) -> np.ndarray:
        """Positive where A is ahead, and negative where B is."""

    @abstractmethod
    def power_function(self, alternative: str, alpha: Fraction) -> Power:
        """The exact power. The function keeps the regions that it has found."""

    @abstractmethod
    def runs_per_unit_shift(self, p_a: float, p_b: float, ratio: Fraction) -> float:
        """Roughly the runs of A at which the difference is one standard error."""

    def level(self, alternative: str, alpha: Fraction) -> Fraction:
        """What the test's value is set against."""
        return alpha

    def criterion(self, alpha: Fraction, alternative: str) -> str:
        """What a rejected outcome satisfies."""
        return f"p ≤ {decimal_text(alpha)}"

    def outcomes_per_job(self, runs: int) -> int:
        """How many values take a few hundredths of a second, with this many runs in all."""
        return 100_000 if runs < 10_000 else 5_000

    def reduced(self, cells: np.ndarray, alternative: str) -> tuple[np.ndarray, str]:
        """Outcomes and a side with the same values, in which those known to tie are equal."""
        return cells, alternative

    def log_pvalues_of_many(
        self, cells: np.ndarray, alternative: str, threads: int | None = None
    ) -> np.ndarray:
        """`log_pvalues` in short jobs, with each distinct outcome worked out once."""
        if not self.value_name or not len(cells):
            return np.full(len(cells), np.nan)
        if len(cells) == 1:
            return self.log_pvalues(cells, alternative)
        cells, side = self.reduced(cells, alternative)
        sizes = cells[:, 2:] if self.paired else cells[:, 1::2]
        order = np.lexsort([*cells.T[::-1], *sizes.T[::-1]])
        cells = cells[order]
        new = np.r_[True, (cells[1:] != cells[:-1]).any(axis=1)]
        runs, which = np.unique(sizes[order[new]].sum(axis=1), return_inverse=True)
        shares = 1 / np.array([*map(self.outcomes_per_job, runs.tolist())])[which]
        jobs = np.split(cells[new], np.diff(shares.cumsum().astype(int)).nonzero()[0] + 1)
        parts = in_threads(
            lambda job: self.log_pvalues(job, side), jobs, thread_count(threads), "Testing"
        )
        result = np.empty(len(cells))
        result[order] = np.concatenate(list(parts))[new.cumsum() - 1]
        return result

    def verdicts(
        self, cells: np.ndarray, logs: np.ndarray, alternative: str, alpha: Fraction
    ) -> np.ndarray:
        """Whether each outcome is rejected, from its log value. A close call is exact."""
        excess = logs - log(self.level(alternative, alpha))
        passed = (excess < 0) & self.may_reject(cells, alternative)
        for i in (~(abs(excess) > CLOSE_CALL)).nonzero()[0]:
            passed[i] = self.rejects(cells[i].tolist(), alternative, alpha)
        return passed

    def may_reject(self, cells: np.ndarray, alternative: str) -> np.ndarray:
        """No verdict comes from equal counts, or from a lead in the wrong direction."""
        leads = self.leads(cells)
        if alternative == "two-sided":
            return leads != 0
        return leads > 0 if alternative == "greater" else leads < 0

    def check_alternative(self, alternative: str | None, allowed: tuple[Choice, ...]) -> Choice:
        """The alternative that was asked for, or else the first allowed one that the test has."""
        if alternative is None:
            return next(name for name in allowed if name in self.alternatives)
        chosen = choose(alternative, ALTERNATIVES, "alternative")
        if chosen not in allowed:
            raise InputError(
                f"There is no table for the alternative {chosen}. Use "
                f"{option('alternative', 'greater')}, and call the method that you expect to be "
                "better A."
            )
        if chosen not in self.alternatives:
            raise InputError(
                f"The rule {self.name} has no one-sided form. Use "
                f"{option('alternative', 'two-sided')}, or another rule."
            )
        return allowed[allowed.index(chosen)]

    def check_runs(self, runs: int) -> None:
        if runs <= self.most_runs:
            return
        mend = "No rule takes more than 100,000,000."
        if runs <= SignificanceTest.most_runs:
            serves = "mcnemar" if self.paired else "calibrated" if runs <= 1_000_000 else "fisher"
            mend = f"Use {option('rule', serves)}, which takes that many."
        raise InputError(
            f"{runs:,} runs is past the limit of {self.most_runs:,} a side for the rule "
            f"{self.name}. {mend}"
        )
