"""What was seen: successes in independent runs, or wins in paired ones. Either may be an array."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from tablegen.basics.count_arrays import Cells, broadcast_counts
from tablegen.basics.errors import InputError, option
from tablegen.basics.inputs import whole_number
from tablegen.basics.significance import SignificanceTest
from tablegen.paired.paired_rule import PairedRule
from tablegen.paired.registry import PAIRED_TESTS
from tablegen.two_rates.peak import checked_cells
from tablegen.two_rates.rule import Rule
from tablegen.two_rates.rules import RULES


@dataclass(frozen=True, eq=False)
class Evidence(ABC):
    """The methods that speak of one outcome are for `cells` with a single row."""

    cells: Cells

    @property
    @abstractmethod
    def names(self) -> tuple[str, ...]:
        """Of the counts that are known, in the order of a row."""

    @abstractmethod
    def tests(self) -> list[SignificanceTest]:
        """Every test for evidence of this kind."""

    @abstractmethod
    def chances(self) -> tuple[float, float]:
        """The two shares seen, as a plan takes them."""

    @abstractmethod
    def differences(self) -> np.ndarray | None:
        """A's rate less B's, if that is known."""

    @property
    def counts(self) -> list[int]:
        return self.cells.rows[0].tolist()

    def row(self, index: int) -> Self:
        return replace(self, cells=Cells(self.cells.rows[index : index + 1]))


class Runs(Evidence):
    names = ("a", "n_a", "b", "n_b")

    @classmethod
    def checked(cls, a: Any, n_a: Any, b: Any, n_b: Any, rule: Rule) -> Self:
        return cls(checked_cells(a, n_a, b, n_b, rule))

    def tests(self) -> list[SignificanceTest]:
        return list(RULES.values())

    def chances(self) -> tuple[float, float]:
        a, n_a, b, n_b = self.counts
        return a / n_a, b / n_b

    def differences(self) -> np.ndarray:
        a, n_a, b, n_b = self.cells.rows.T
        return (a * n_b - b * n_a) / (n_a * n_b)


@dataclass(frozen=True, eq=False)
class Pairs(Evidence):
    """Unless the number of pairs is known, those that disagree stand for it."""

    has_pairs: bool

    @classmethod
    def checked(cls, wins_a: Any, wins_b: Any, pairs: Any, rule: PairedRule) -> Self:
        if pairs is None and rule.needs_pairs:
            raise InputError(
                f"{rule.title[0].upper()}{rule.title[1:]} counts the pairs that agree too. Give "
                f"the number of all pairs as {option('pairs')}."
            )

        def check(wins_a: object, wins_b: object, *pairs: object) -> list[int]:
            wins = [
                whole_number(count, f"The number of pairs that {name} alone won", most=most)
                for count, name in ((wins_a, "A"), (wins_b, "B"))
            ]
            total = [whole_number(count, "The number of pairs", least=1) for count in pairs]
            if total and total[0] < sum(wins):
                raise InputError(
                    f"{total[0]} pairs cannot hold {wins[0]} + {wins[1]} wins. Count all pairs in "
                    f"{option('pairs')}, also those on which the methods agree."
                )
            rule.check_runs(max(wins + total))
            return wins + total

        def is_sound(wins_a: np.ndarray, wins_b: np.ndarray, *pairs: np.ndarray) -> np.ndarray:
            if not pairs:
                return np.maximum(wins_a, wins_b) <= most
            return (np.maximum(wins_a + 1.0 * wins_b, 1) <= pairs[0]) & (pairs[0] <= rule.most_runs)

        most, given = SignificanceTest.most_runs, {"wins_a": wins_a, "wins_b": wins_b}
        if pairs is not None:
            return cls(broadcast_counts(given | {"pairs": pairs}, check, is_sound), True)
        cells = broadcast_counts(given, check, is_sound)
        return cls(cells._replace(rows=np.c_[cells.rows, cells.rows.sum(axis=1)]), False)

    @property
    def names(self) -> tuple[str, ...]:
        return ("wins_a", "wins_b", "pairs")[: 2 + self.has_pairs]

    def tests(self) -> list[SignificanceTest]:
        return [rule for rule in PAIRED_TESTS.values() if self.has_pairs or not rule.needs_pairs]

    def chances(self) -> tuple[float, float]:
        wins_a, wins_b, pairs = self.counts
        return wins_a / max(pairs, 1), wins_b / max(pairs, 1)

    def differences(self) -> np.ndarray | None:
        wins_a, wins_b, pairs = self.cells.rows.T
        return (wins_a - wins_b) / pairs if self.has_pairs else None
