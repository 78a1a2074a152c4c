"""`tablegen.values`: a rule's value for every outcome."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import TypeVar

import numpy as np

from tablegen.basics.errors import InputError
from tablegen.basics.inputs import Sizes, describe_sizes
from tablegen.basics.sides import TABLE_SIDES, TableSide
from tablegen.basics.work import in_threads, thread_count
from tablegen.tables.bulk_csv import values_csv
from tablegen.tables.columns import N_A, N_B, PVALUE, A, B, Batch, Chances, Column
from tablegen.tables.model import Table
from tablegen.tables.result import Result
from tablegen.two_rates.outcomes import as_cells, log_max_s
from tablegen.two_rates.request import SIZES_A, SIZES_B, outcome_count, parse_grid
from tablegen.two_rates.rule import Rule, RuleName
from tablegen.two_rates.rules import find_rule
from tablegen.two_rates.rules.taillard import TAILLARD
from tablegen.two_rates.unconditional import MOST_RANKED, UnconditionalRule

MOST_OUTCOMES = 1_000_000_000
_ROWS_AT_ONCE = 100_000
# Up to this many outcomes, the p-values of two sizes are kept for the same sizes swapped.
_MOST_KEPT = 40_000_000

_MAX_S = Column(
    "max_s", "number", "The maximum over p of P(X >= a) P(Y <= b). It is not a p-value.", 11
)
_AT_P = Column("at_p", "number", "The common rate p at which that maximum lies.", 10)
_PROBABILITY = Column("probability", "number", "The outcome's chance, given its total.", 10)

Job = tuple[int, int, int]  # n_a, and a range of its outcomes in the order n_b, a, b
Part = TypeVar("Part")


@dataclass(frozen=True, repr=False)
class Values(Result):
    """Values are computed as they are written, so a large CSV needs little memory."""

    rule: Rule
    alternative: TableSide
    n_a: tuple[int, ...]
    n_b: tuple[int, ...]
    threads: int

    def row_count(self) -> int:
        return outcome_count(self.n_a, self.n_b)

    def tables(self) -> tuple[Table, ...]:
        raise InputError("Values come as CSV only. For print, use a table of critical values.")

    def columns(self) -> tuple[Column, ...]:
        return (N_A, N_B, A, B, *self._value_columns)

    def batches(self) -> Iterator[Batch]:
        names = ["a", "n_a", "b", "n_b", *(column.name for column in self._value_columns)]
        for cells, logs in self._each(lambda *part: part):
            yield dict(zip(names, [*cells.T, *map(Chances, logs)], strict=True))

    def csv_body(self) -> Iterator[memoryview]:
        digits = [column.digits or 0 for column in self._value_columns]
        return self._each(lambda cells, logs: values_csv(cells, logs, digits))

    def __repr__(self) -> str:
        sizes = f"n_a = {describe_sizes(self.n_a)}, n_b = {describe_sizes(self.n_b)}"
        return f"<{self.row_count():,} values of {self.rule.name}, {self.alternative}, {sizes}>"

    def _repr_html_(self) -> None:
        return None

    @property
    def _value_columns(self) -> tuple[Column, ...]:
        if self.rule == TAILLARD:
            return _MAX_S, _AT_P
        return (PVALUE if self.rule.has_pvalue else _PROBABILITY,)

    def _each(self, finish: Callable[[np.ndarray, np.ndarray], Part]) -> Iterator[Part]:
        """`finish` of some cells and the logs of their values, for all cells in order."""
        threads = min(self.threads, 8) if self.row_count() > 1000 else 1
        if isinstance(self.rule, UnconditionalRule) and self.n_a[-1] * self.n_b[-1] <= MOST_RANKED:
            return (finish(*part) for part in self._ranked(self.rule, threads))
        return in_threads(lambda job: finish(*self._solve(job)), self._jobs(), threads, "Values")

    def _ranked(
        self, rule: UnconditionalRule, threads: int
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        pairs, kept = list(product(self.n_a, self.n_b)), dict[tuple[int, int], np.ndarray]()
        keep = self.row_count() <= _MOST_KEPT

        def grid(pair: tuple[int, int]) -> np.ndarray:
            if (logs := kept.pop(sizes := (min(pair), max(pair)), None)) is None:
                logs = rule.log_pvalue_grid(*sizes, self.alternative)
                if keep and pair[0] < pair[1]:
                    kept[sizes] = logs
            return (logs if sizes == pair else logs[::-1, ::-1].T).ravel()

        threads = threads if self.n_a[-1] * self.n_b[-1] < MOST_RANKED // 10 else 1  # for memory
        for (n_a, n_b), logs in zip(pairs, in_threads(grid, pairs, threads, "Values"), strict=True):
            for start in range(0, len(logs), _ROWS_AT_ONCE):
                part = logs[start : start + _ROWS_AT_ONCE]
                a, b = np.divmod(np.arange(start, start + len(part)), n_b + 1)
                yield as_cells(a, n_a, b, n_b), part[None]

    def _jobs(self) -> list[Job]:
        jobs, width = [], sum(self.n_b) + len(self.n_b)
        for n_a in self.n_a:
            total, step = (n_a + 1) * width, self.rule.outcomes_per_job(n_a + self.n_b[-1])
            step = max(step, total // 10_000) if self.row_count() > 100_000 * step else step
            jobs += [(n_a, start, min(start + step, total)) for start in range(0, total, step)]
        return jobs

    def _solve(self, job: Job) -> tuple[np.ndarray, np.ndarray]:
        n_a, start, stop = job
        sizes_b, index = np.array(self.n_b), np.arange(start, stop)
        ends = ((n_a + 1) * (sizes_b + 1)).cumsum()
        pair = ends.searchsorted(index, side="right")
        n_b = sizes_b[pair]
        a, b = np.divmod(index - ends[pair] + (n_a + 1) * (n_b + 1), n_b + 1)
        cells = as_cells(a, n_a, b, n_b)
        if self.rule != TAILLARD:
            return cells, self.rule.log_pvalues(cells, self.alternative)[None]
        logs = log_max_s(cells)
        with np.errstate(divide="ignore"):
            logs[1] = np.log(logs[1])
        return cells, logs


def values(
    rule: RuleName,
    n_a: Sizes = SIZES_A,
    n_b: Sizes = SIZES_B,
    alternative: TableSide | None = None,
    threads: int | str | None = None,
) -> Values:
    """The p-value of every outcome or, for "taillard", max S and the p at which it peaks.

    Parameters
    ----------
    rule, n_a, n_b, alternative, threads
        As for `critical_values`.

    Returns
    -------
    Values
        Use `to_frame`, `to_csv` or `save`.

    Raises
    ------
    InputError
        If the rule has no values, or there are more than a billion outcomes.

    Examples
    --------
    >>> import tablegen
    >>> print(tablegen.values("taillard", 1, 1).to_csv(), end="")
    n_a,n_b,a,b,max_s,at_p
    1,1,0,0,1,0
    1,1,0,1,1,0
    1,1,1,0,0.25,0.5
    1,1,1,1,1,1
    """
    found = find_rule(rule)
    if not found.value_name:
        raise InputError(f"The rule {found.name} is a region and has no values. Use calibrated.")
    side = found.check_alternative(alternative, TABLE_SIDES)
    if found is TAILLARD and side != "greater":
        raise InputError("max S has no two-sided value. Leave out the alternative.")
    result = Values(found, side, *parse_grid(found, n_a, n_b), thread_count(threads))
    if (count := result.row_count()) > MOST_OUTCOMES:
        raise InputError(
            f"That is {count:,} outcomes, past the limit of {MOST_OUTCOMES:,}. Ask for fewer "
            "sizes, or for a table of critical values."
        )
    return result
