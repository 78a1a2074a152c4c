"""`tablegen.compare_paired` and `tablegen.mcnemar_table`."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from tablegen.basics.digits import from_log, true_to_verdict, value_text
from tablegen.basics.errors import InputError, choose
from tablegen.basics.files import Chunks
from tablegen.basics.inputs import (
    Levels,
    Number,
    Sizes,
    decimal_text,
    parse_alpha,
    parse_alphas,
    parse_sizes,
    whole_number,
)
from tablegen.basics.sides import ALTERNATIVES
from tablegen.paired import mcnemar as paired
from tablegen.paired.results.mcnemar_layout import mcnemar_layout
from tablegen.planning.paired_design import advised_pairs
from tablegen.tables.csv_rows import csv_bytes
from tablegen.tables.model import Block, Table
from tablegen.tables.printable import Printable
from tablegen.two_rates.results.verdict import Verdict

MOST_TABLE_PAIRS = 100_000


@dataclass(frozen=True, repr=False)
class PairedComparison(Printable):
    """McNemar's verdict. `print` gives it in words; the tables show the exact and mid-p forms."""

    wins_a: int
    wins_b: int
    rule: str
    alternative: str
    _alpha: Fraction

    @property
    def alpha(self) -> float:
        return float(self._alpha)

    @property
    def holds_level(self) -> bool:
        return self.rule == "mcnemar"

    @cached_property
    def log_pvalue(self) -> float:
        return paired.paired_log_pvalue(self.rule, self.alternative, self.wins_a, self.wins_b)

    @property
    def pvalue(self) -> float:
        return true_to_verdict(self.log_pvalue, self._alpha, self.significant)

    @cached_property
    def significant(self) -> bool:
        wins = self.wins_a, self.wins_b
        return paired.paired_rejects(self.rule, self.alternative, *wins, self._alpha)

    @cached_property
    def advised_pairs(self) -> int | None:
        """Discordant pairs that give a new experiment 80% power at this split, if quick to find."""
        wins = self.wins_a, self.wins_b
        return advised_pairs(self.rule, self.alternative, self._alpha, *wins, sum(wins))

    @property
    def verdict(self) -> str:
        return self._words.plain

    @property
    def sentence(self) -> str:
        """The result, ready for a paper."""
        seen = (
            f"Of the {self.wins_a + self.wins_b} pairs on which they disagreed, A alone succeeded "
            f"in {self.wins_a} and B alone in {self.wins_b}"
        )
        return self._words.sentence(seen, f"p = {self._p_text}")

    @property
    def all(self) -> dict[str, "PairedComparison"]:
        """The same counts under the exact and the mid-p form."""
        return {
            rule: PairedComparison(self.wins_a, self.wins_b, rule, self.alternative, self._alpha)
            for rule in paired.PAIRED_RULES
        }

    def to_dict(self, all: bool = False) -> dict[str, Any]:
        """What `--json` prints."""
        names = "rule pvalue log_pvalue significant holds_level wins_a wins_b alternative alpha"
        result = {name: getattr(self, name) for name in names.split()}
        result["advised_pairs"] = self.advised_pairs
        result |= {"verdict": self.verdict.replace("\n", " "), "sentence": self.sentence}
        return result | ({"all": [each.to_dict() for each in self.all.values()]} if all else {})

    def tables(self, *, all: bool = True) -> tuple[Table, ...]:
        rows = tuple(
            (
                rule,
                each._p_text,
                *("yes" if x else "no" for x in (each.significant, each.holds_level)),
            )
            for rule, each in self.all.items()
            if all or rule == self.rule
        )
        block = Block(("rule", "p", "rejects", "holds its level"), rows, align="llll")
        title = f"McNemar's test of {self.wins_a} wins against {self.wins_b}, {self._words.setting}"
        return (Table(title, (block,), label=f"paired-{self.wins_a}-{self.wins_b}"),)

    def csv_chunks(self, *, all: bool = True) -> Chunks:
        header = "rule,alternative,alpha,wins_a,wins_b,pvalue,significant,holds_level"
        shared = self.alternative, decimal_text(self._alpha), self.wins_a, self.wins_b
        rows = (
            (rule, *shared, from_log(each.log_pvalue, 10), each.significant, each.holds_level)
            for rule, each in self.all.items()
            if all or rule == self.rule
        )
        return [csv_bytes(header.split(","), rows)]

    def __str__(self) -> str:
        exact, mid = self.all.values()
        text = (
            f"A alone     {self.wins_a}\nB alone     {self.wins_b}\n"
            f"exact p     {exact._p_text}\nmid-p       {mid._p_text} (does not hold its level)\n\n"
            f"{self.verdict}\n\nFor a paper: {self.sentence}"
        )
        if self.advised_pairs:
            text += (
                f"\n\nFor a new experiment: {self.advised_pairs} discordant pairs would have an "
                "80% chance of showing a split like this one."
            )
        return text

    def __repr__(self) -> str:
        return (
            f"<{self.wins_a} wins against {self.wins_b}, {self.rule}, {self.alternative}, "
            f"p = {self._p_text}, significant={self.significant}>"
        )

    @property
    def _p_text(self) -> str:
        return value_text(self.log_pvalue, self._alpha, self.significant)

    @property
    def _words(self) -> Verdict:
        title, criterion = paired.PAIRED_TITLES[self.rule], f"p ≤ {decimal_text(self._alpha)}"
        winner = "A" if self.wins_a > self.wins_b else "B"
        return Verdict(
            title,
            self.holds_level,
            self.alternative,
            self._alpha,
            criterion,
            self.significant,
            winner,
        )


def compare_paired(
    wins_a: int | str,
    wins_b: int | str,
    rule: str = "mcnemar",
    alternative: str = "two-sided",
    alpha: Number = 0.05,
) -> PairedComparison:
    """McNemar's test, for two methods that were run on the same cases.

    Parameters
    ----------
    wins_a, wins_b : int
        The cases on which only A succeeded, and only B. Leave out those on which they agree.
    rule : {"mcnemar", "mcnemar-midp"}
    alternative, alpha
        As for `compare`.

    Examples
    --------
    >>> import tablegen
    >>> round(tablegen.compare_paired(8, 1).pvalue, 4)
    0.0391
    """
    return PairedComparison(
        whole_number(wins_a, "The number of pairs that A alone won", most=paired.MOST_WINS),
        whole_number(wins_b, "The number of pairs that B alone won", most=paired.MOST_WINS),
        choose(rule, paired.PAIRED_RULES, "rule for paired runs"),
        choose(alternative, ALTERNATIVES, "alternative"),
        parse_alpha(alpha),
    )


@dataclass(frozen=True, eq=False)
class McNemarTable(Printable):
    """For each number of discordant pairs, the most that the winner may lose."""

    rule: str
    n: tuple[int, ...] = field(repr=False)
    _columns: dict[tuple[str, Fraction], np.ndarray] = field(repr=False)

    def tables(self) -> tuple[Table, ...]:
        return (mcnemar_layout(self.rule, self.n, self._columns),)

    def csv_chunks(self) -> Chunks:
        rows = (
            (self.rule, side, level, n, losses)
            for (side, alpha), column in self._columns.items()
            for level in [decimal_text(alpha)]
            for n, losses in zip(self.n, column.tolist(), strict=True)
        )
        return [csv_bytes(("rule", "alternative", "alpha", "n", "b_max"), rows)]


def mcnemar_table(
    n: Sizes = range(1, 101),
    alpha: Levels = (0.05, 0.01),
    alternative: str | None = None,
    rule: str = "mcnemar",
) -> McNemarTable:
    """The critical counts of McNemar's test, which are those of the sign test.

    Parameters
    ----------
    n : int, iterable or str
        The numbers of discordant pairs.
    alpha : float, str or list
        One or more levels.
    alternative : {"greater", "two-sided"}, optional
        The default is both.
    rule : {"mcnemar", "mcnemar-midp"}

    Examples
    --------
    >>> import tablegen
    >>> tablegen.mcnemar_table([5, 6, 9], 0.05, "two-sided").to_frame().b_max.tolist()
    [-1, 0, 1]
    """
    rule, sizes = choose(rule, paired.PAIRED_RULES, "rule"), parse_sizes(n, "n", MOST_TABLE_PAIRS)
    sides = ("two-sided", "greater")
    sides_asked = sides if alternative is None else (choose(alternative, sides, "alternative"),)
    alphas = parse_alphas(alpha)
    if len(alphas) > 20:
        raise InputError(f"{len(alphas)} levels are past the limit of 20. Ask for fewer.")
    columns = {
        (side, level): paired.most_losses(rule, side, np.array(sizes), level)
        for side in sides_asked
        for level in alphas
    }
    return McNemarTable(rule, sizes, columns)
