"""`tablegen.rules_table`: the true size and average power of every rule."""

from dataclasses import dataclass
from itertools import product

from tablegen.basics.errors import InputError, choose
from tablegen.basics.inputs import Number, Sizes, parse_alpha, parse_sizes
from tablegen.basics.sides import TABLE_SIDES, TableSide
from tablegen.basics.work import in_threads, thread_count
from tablegen.tables.columns import (
    ALPHA,
    ALTERNATIVE,
    HOLDS_LEVEL,
    N_A,
    N_B,
    RULE,
    Batch,
    Column,
    by_rows,
)
from tablegen.tables.model import Table
from tablegen.tables.result import Result
from tablegen.two_rates.results.critical_csv import TRUE_SIZE
from tablegen.two_rates.results.rules_layout import Merit, rules_layout
from tablegen.two_rates.rule import Rule
from tablegen.two_rates.rules import RULES
from tablegen.two_rates.sweep import single_region

MOST_RUNS = 1000
MOST_PAIRS = 400

_POWER = Column("average_power", "number", "The power, averaged uniformly over p_a > p_b.", 9)


@dataclass(frozen=True, eq=False, repr=False)
class RulesTable(Result):
    """`to_frame` has a row for each pair of sizes and each rule."""

    _merits: tuple[Merit, ...]

    def tables(self) -> tuple[Table, ...]:
        return (rules_layout(self._merits),)

    def columns(self) -> tuple[Column, ...]:
        return (RULE, ALTERNATIVE, ALPHA, N_A, N_B, HOLDS_LEVEL, TRUE_SIZE, _POWER)

    def batches(self) -> list[Batch]:
        rows = (
            (
                *(regions.rule.name, regions.alternative, regions.alpha, *sizes),
                *(regions.rule.holds_level, regions.true_size(*sizes), power),
            )
            for regions, sizes, power in self._merits
        )
        return [by_rows(self.columns(), rows)]

    def __repr__(self) -> str:
        return f"<{len(self._merits)} true sizes and average powers>"


def rules_table(
    n_a: Sizes = 10,
    n_b: Sizes | None = None,
    alpha: Number = 0.05,
    alternative: TableSide = "two-sided",
    threads: int | str | None = None,
) -> RulesTable:
    """The true size of every rule, and its power averaged uniformly over p_a > p_b.

    Parameters
    ----------
    n_a, n_b : int, iterable or str
        The numbers of runs. Without `n_b`, both methods have the same.
    alpha : float or str
        The level.
    alternative : {"two-sided", "greater"}
        A rule is left out if it lacks this side, or the sizes are past its limit.
    threads : int, optional
        The default is one for each core.

    Returns
    -------
    RulesTable
        `to_frame` has a row for each pair of sizes and each rule.

    Raises
    ------
    InputError
        If a size is over 1,000, or there are more than 400 pairs of sizes.

    Examples
    --------
    >>> import tablegen
    >>> frame = tablegen.rules_table(10, alternative="greater").to_frame().set_index("rule")
    >>> frame.average_power[["optimal", "boschloo"]].round(4).tolist()
    [0.4735, 0.4419]
    """
    side, level = choose(alternative, TABLE_SIDES, "alternative"), parse_alpha(alpha)
    sizes_a = parse_sizes(n_a, "n_a", MOST_RUNS)
    pairs = [(n, n) for n in sizes_a]
    if n_b is not None:
        pairs = list(product(sizes_a, parse_sizes(n_b, "n_b", MOST_RUNS)))
    if len(pairs) > MOST_PAIRS:
        raise InputError(
            f"{len(pairs):,} pairs of sizes are past the limit of {MOST_PAIRS}. Ask for fewer."
        )

    def merit(job: tuple[tuple[int, int], Rule]) -> Merit:
        sizes, rule = job
        regions = single_region(rule, side, level, *sizes)
        return Merit(regions, sizes, regions.average_power(*sizes))

    jobs = [
        (sizes, rule)
        for sizes, rule in product(pairs, RULES.values())
        if side in rule.alternatives and max(sizes) <= rule.most_runs
    ]
    return RulesTable(tuple(in_threads(merit, jobs, thread_count(threads), "Comparing rules")))
