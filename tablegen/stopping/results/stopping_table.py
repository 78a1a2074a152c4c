"""`tablegen.stopping_table`: a table that is made to be read after every run."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from tablegen.basics.errors import InputError, choose
from tablegen.basics.inputs import Number, counts, parse_chance, whole_number
from tablegen.basics.sides import TABLE_SIDES, TableSide
from tablegen.paired.pair_chances import checked_discordant, pair_chances
from tablegen.stopping.boundaries import Boundaries, State
from tablegen.stopping.checks import check_within, checked_boundaries
from tablegen.stopping.results.phrases import table_name
from tablegen.stopping.results.stopping_layout import sheet
from tablegen.tables.columns import ALPHA, ALTERNATIVE, Batch, Column
from tablegen.tables.model import Table
from tablegen.tables.result import Result

Decision = Literal["stop", "go on", "give up"]

DECISIONS: dict[State, Decision] = {
    State.A_WINS: "stop",
    State.B_WINS: "stop",
    State.GO_ON: "go on",
    State.GIVE_UP: "give up",
}
N_MAX = Column("n_max", "integer", "The most runs each, or discordant pairs, fixed beforehand.")
N = Column("n", "integer", "The runs each, or discordant pairs, so far.")
_A = Column("a", "integer", "Successes, or pairs won, of A; in a two-sided table, of the leader.")
_B_MAX = Column("b_max", "integer", "Stop with a verdict if the other's count b ≤ this; -1: never.")
_B_QUIT = Column("b_quit", "integer", "Give up if b ≥ this; n + 1: never.")


@dataclass(frozen=True, eq=False, repr=False)
class StoppingTable(Result):
    """After each run of both methods: stop with a verdict, give up, or go on."""

    boundaries: Boundaries

    @property
    def n_max(self) -> int:
        """The most runs each or, with paired runs, the most pairs that disagree."""
        return self.boundaries.n_max

    @property
    def alpha(self) -> float:
        """The level."""
        return float(self.boundaries.alpha)

    @property
    def alternative(self) -> TableSide:
        """Whether either method can win, or only A."""
        return "two-sided" if self.boundaries.two_sided else "greater"

    @property
    def paired(self) -> bool:
        """Whether the table counts the pairs that disagree."""
        return self.boundaries.paired

    @property
    def true_size(self) -> float:
        """The greatest chance of ever reaching a verdict at equal rates, if nobody gives up."""
        return self.boundaries.true_size

    def decide(self, a: int, b: int, n: int | None = None) -> Decision:
        """What to do when A has `a` successes and B has `b`, after `n` runs each.

        "stop" is a verdict for the method that leads. With paired runs, `a` and `b` are the pairs
        that each method alone won, and `n` is their sum and may be left out.
        """
        if self.paired:
            a, b = whole_number(a, "a"), whole_number(b, "b")
            if n is not None and whole_number(n, "n") != a + b:
                raise InputError(f"n counts only the pairs that disagree, {a + b}. Leave it out.")
            n = a + b
        elif n is None:
            raise InputError("Give the runs that each method has had, as in decide(14, 6, n=20).")
        else:
            (a, n), (b, _) = counts(a, n, ("a", "n")), counts(b, n, ("b", "n"))
        check_within(self.boundaries, n)
        return DECISIONS[self.boundaries.state(n, a, b)]

    def power(self, p_a: Number, p_b: Number, discordant: Number | None = None) -> float:
        """The chance of a verdict at these true rates, if one gives up when the table says so.

        With paired runs, `discordant` is the chance that a pair disagrees. The default supposes
        its two runs independent.
        """
        return self.boundaries.outlook(*self._chances(p_a, p_b, discordant)).power

    def expected_runs(self, p_a: Number, p_b: Number, discordant: Number | None = None) -> float:
        """The mean runs of each method, as for `power`. Pairs that agree count too."""
        return self.boundaries.outlook(*self._chances(p_a, p_b, discordant)).runs

    def _chances(self, p_a: Number, p_b: Number, discordant: Number | None) -> tuple[float, float]:
        rates = [parse_chance(p_a, "p_a"), parse_chance(p_b, "p_b")]
        share = checked_discordant(discordant, rates, self.paired)
        rate_a, rate_b = map(float, rates)
        return pair_chances(rate_a, rate_b, share) if self.paired else (rate_a, rate_b)

    def tables(self) -> tuple[Table, ...]:
        return (sheet(self.boundaries),)

    def columns(self) -> tuple[Column, ...]:
        return (ALTERNATIVE, ALPHA, N_MAX, N, _A, _B_MAX, _B_QUIT)

    def batches(self) -> Iterator[Batch]:
        test = {"alternative": self.alternative, "alpha": self.boundaries.alpha}
        for n in range(1, self.n_max + 1):
            b_max, b_quit = self.boundaries.limits(n, a := np.arange(n + 1))
            yield test | {"n_max": self.n_max, "n": n, "a": a, "b_max": b_max, "b_quit": b_quit}

    def row_count(self) -> int:
        return self.n_max * (self.n_max + 3) // 2

    def as_dict(self) -> dict[str, Any]:
        return {"paired": self.paired, "true_size": self.true_size, "rows": self.records()}

    def __repr__(self) -> str:
        return f"<{table_name(self.boundaries)}, alpha = {self.alpha:g}>"


def stopping_table(
    n: int | str, alpha: Number = 0.05, alternative: TableSide = "two-sided", paired: bool = False
) -> StoppingTable:
    """A table to read after every run of two methods: stop with a verdict, give up, or go on.

    Its size is proved to be at most `alpha`, however often it is read. The same request gives the
    same table on every machine and in every release.

    Parameters
    ----------
    n : int
        The most runs of each method, up to 1,000. It must be fixed before the first run.
    alpha : float or str
        The level.
    alternative : {"two-sided", "greater"}
        With "greater", only A can win.
    paired : bool
        Both methods are run on the same cases. Then `n` is the most pairs that disagree.

    Returns
    -------
    StoppingTable
        With `decide`, `true_size`, `power` and `expected_runs`, and every format.

    Raises
    ------
    InputError
        If `n` is not a whole number from 1 to 1,000, or `alpha` is not between 0 and 0.5.

    Examples
    --------
    >>> import tablegen
    >>> table = tablegen.stopping_table(50)
    >>> table.decide(14, 6, n=20), table.decide(16, 5, n=20), table.decide(20, 20, n=40)
    ('go on', 'stop', 'give up')
    >>> round(table.power(0.9, 0.5), 3), round(table.expected_runs(0.9, 0.5), 1)
    (0.995, 21.2)
    """
    side = choose(alternative, TABLE_SIDES, "alternative")
    return StoppingTable(checked_boundaries(n, "n", alpha, side, paired))
