"""`compare(…, up_to=)`: what a stopping table says of the counts so far."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from tablegen.basics.count_arrays import Cells
from tablegen.basics.digits import rate_text
from tablegen.basics.inputs import Number, percent_text
from tablegen.basics.sides import Alternative
from tablegen.stopping.boundaries import State
from tablegen.stopping.checks import checked_boundaries, checked_looks
from tablegen.stopping.results.phrases import entries, looks_text, name_with_side, too_short
from tablegen.stopping.results.stopping_table import DECISIONS, N_MAX, N, StoppingTable
from tablegen.tables.columns import ALPHA, ALTERNATIVE, SIGNIFICANT, Batch, Column
from tablegen.tables.limits import check_cells
from tablegen.tables.model import Block, Table
from tablegen.tables.result import Result
from tablegen.two_rates.results.verdict import DISCORDANT, SEEN, SEEN_IN_PAIRS

if TYPE_CHECKING:
    import pandas

_COLUMNS = (
    *(ALTERNATIVE, ALPHA, N_MAX, N),
    Column("a", "integer", "Successes of A, or the pairs that it alone won."),
    Column("b", "integer", "The same for B."),
    Column("decision", "string", "stop, go on or give up."),
    SIGNIFICANT,
    Column("winner", "string", "A or B, if there is a verdict."),
)
_NO_VALUE = "No p-value or interval is given: those for a fixed number of runs do not hold here."


class _Look(NamedTuple):
    n: int
    a: int
    b: int
    decision: str
    winner: str | None


@dataclass(frozen=True, eq=False, repr=False)
class StoppingVerdict(Result):
    """Stop, go on or give up. With arrays of counts, each attribute is an array of their shape.

    It has no p-value and no interval: those for a fixed number of runs do not hold after stopping.
    """

    table: StoppingTable
    alternative: Alternative
    _cells: Cells  # rows of n, a, b

    @property
    def alpha(self) -> float:
        """The level."""
        return self.table.alpha

    @property
    def decision(self) -> Any:
        """One of "stop", "go on" and "give up"."""
        return self._each(lambda look: look.decision)

    @property
    def significant(self) -> Any:
        """Whether there is a verdict."""
        return self._each(lambda look: look.winner is not None)

    @property
    def winner(self) -> Any:
        """The better method, "A" or "B", or None without a verdict."""
        return self._each(lambda look: look.winner)

    @property
    def verdict(self) -> Any:
        """What to do, in plain words."""
        return self._each(self._verdict)

    @property
    def sentence(self) -> Any:
        """The result, for a paper."""
        return self._each(self._sentence)

    def text(self) -> str:
        if self._cells.shape:
            return self.to_markdown()
        facts = "\n".join(f"{name:11} {value}" for name, value in self._facts(*self._looks()))
        return "\n\n".join([facts, self.verdict, f"For a paper: {self.sentence}", _NO_VALUE])

    def tables(self) -> tuple[Table, ...]:
        check_cells(4 * self.row_count())
        rows = tuple(
            (*map(str, look[:3]), f"stop: {look.winner} wins" if look.winner else look.decision)
            for look in self._looks()
        )
        block = Block(("n", "a", "b", "decision"), rows, align="rrrl")
        title = f"By the {self._test}, at the {self._level} level"
        caption = _NO_VALUE if self._cells.shape else self.sentence
        return (Table(title, (block,), caption, label="stopping-verdict"),)

    def columns(self) -> tuple[Column, ...]:
        return _COLUMNS

    def batches(self) -> list[Batch]:
        looks, boundaries = list(self._looks()), self.table.boundaries
        batch: dict[str, Any] = {x: [getattr(look, x) for look in looks] for x in _Look._fields}
        batch["significant"] = [look.winner is not None for look in looks]
        test = {"alternative": self.alternative, "alpha": boundaries.alpha}
        return [batch | test | {"n_max": boundaries.n_max}]

    def row_count(self) -> int:
        return len(self._cells.rows)

    def to_frame(self, **options: Any) -> "pandas.DataFrame":
        frame = super().to_frame(**options)
        return frame if self._cells.labels is None else frame.set_axis(self._cells.labels)

    def as_dict(self) -> dict[str, Any]:
        table = {"paired": self.table.paired, "true_size": self.table.true_size}
        if self._cells.shape:
            return table | {"rows": self.records()}
        return self.records()[0] | table | {"verdict": self.verdict, "sentence": self.sentence}

    def __repr__(self) -> str:
        said = f"{self.row_count()} looks" if self._cells.shape else self.decision
        return f"<{said}, by the {self._test}, alpha = {self.alpha:g}>"

    @property
    def _level(self) -> str:
        return percent_text(self.table.boundaries.alpha)

    @property
    def _test(self) -> str:
        return name_with_side(self.table.boundaries, self.alternative)

    def _looks(self) -> Iterator[_Look]:
        n, a, b = self._cells.rows.T
        # "less" is the one-sided table with the methods swapped.
        (a, b), names = ((b, a), "BA") if self.alternative == "less" else ((a, b), "AB")
        winners = dict(zip((State.A_WINS, State.B_WINS), names, strict=True))
        states = self.table.boundaries.states(n, a, b).tolist()
        for (n, a, b), state in zip(self._cells.rows.tolist(), states, strict=True):
            yield _Look(n, a, b, DECISIONS[state], winners.get(state))

    def _each(self, function: Callable[[_Look], Any]) -> Any:
        values = [*map(function, self._looks())]
        return np.reshape(values, self._cells.shape) if self._cells.shape else values[0]

    def _facts(self, look: _Look) -> list[tuple[str, str]]:
        n, a, b = look[:3]
        facts = [("A alone", str(a)), ("B alone", str(b))]
        if not self.table.paired:
            facts = [(name, f"{k}/{n} = {rate_text(k, n)}") for name, k in (("A", a), ("B", b))]
        turned = self.alternative == "less" or (self.alternative == "two-sided" and b > a)
        [(b_max, b_quit)] = entries(self.table.boundaries, n, b if turned else a)
        other = "A" if turned else "B"
        never = f"not at this look, whatever {other} has"
        stop = f"if {other} has at most {b_max}" if b_max >= 0 else never
        give_up = f"if {other} has at least {b_quit}" if b_quit >= 0 else never
        return [*facts, ("Stop", stop), ("Give up", give_up)]

    def _verdict(self, look: _Look) -> str:
        boundaries, test = self.table.boundaries, f"at the {self._level} level ({self._test})"
        left = looks_text(boundaries, boundaries.n_max - look.n)
        if look.winner:
            return f"Stop: {look.winner} is significantly better {test}."
        if look.decision == "go on":
            return f"Go on: no verdict yet {test}.\nUp to {left} may still be added."
        why = "The limit is reached."
        if look.n < boundaries.n_max:
            why = f"A verdict within {looks_text(boundaries, boundaries.n_max)} is now unlikely."
        return (
            f"Give up: no verdict {test}.\n{too_short(boundaries) or why} "
            "This does not show that the rates are equal."
        )

    def _sentence(self, look: _Look) -> str:
        n, a, b = look[:3]
        if self.table.paired:
            seen = SEEN_IN_PAIRS.format(pairs=DISCORDANT.format(n), a=a, b=b)
        else:
            seen = SEEN.format(
                a=a, n_a=n, b=b, n_b=n, rate_a=rate_text(a, n), rate_b=rate_text(b, n)
            )
        better = {"greater": "that A is better", "less": "that B is better"}
        claim = better.get(self.alternative, "a difference")
        found = f"the experiment ended without establishing {claim}"
        if look.winner:
            found = f"the experiment stopped there, with {look.winner} significantly better"
        elif look.decision == "go on":
            found = f"the experiment is unfinished, and has not yet established {claim}"
        return f"{seen}; {found} at the {self._level} level (sequential test by a {self._test})."


def stopping_verdict(
    cells: Cells, up_to: object, alternative: Alternative, alpha: Number, paired: bool
) -> StoppingVerdict:
    """For rows of a, n_a, b, n_b or, if `paired`, rows that start with each method's wins."""
    boundaries = checked_boundaries(up_to, "up_to", alpha, alternative, paired)
    return StoppingVerdict(StoppingTable(boundaries), alternative, checked_looks(boundaries, cells))
