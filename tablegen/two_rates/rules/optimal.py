"""The staircase of true size ≤ α with the greatest average power."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from tablegen.basics.errors import InputError
from tablegen.basics.inputs import decimal_text
from tablegen.two_rates.best_region import best_region
from tablegen.two_rates.outcomes import Outcome
from tablegen.two_rates.rule import Rows, Rule


class _Optimal(Rule):
    def rows(self, n_a: int, sizes_b: np.ndarray, both: bool, alpha: Fraction) -> Rows:
        return Rows(
            np.array([best_region(n_a, n, both, alpha) for n in sizes_b.tolist()], np.int32)
        )

    def log_values(self, cells: np.ndarray, both: bool) -> np.ndarray:
        raise InputError("The rule optimal is a region and has no values. Use calibrated.")

    def rejects(self, counts: Sequence[int], alternative: str, alpha: Fraction) -> bool:
        outcome = Outcome(*counts)
        if outcome.n_a != outcome.n_b:
            return super().rejects(outcome, alternative, alpha)
        # At equal sizes a one-sided region need not be its own mirror image.
        return self.settle(outcome.facing(alternative), *self.side(alternative, alpha))

    def settle(self, outcome: Outcome, both: bool, alpha: Fraction) -> bool:
        return outcome.b <= best_region(outcome.n_a, outcome.n_b, both, alpha)[outcome.a]

    def criterion(self, alpha: Fraction, alternative: str) -> str:
        return f"true size ≤ {decimal_text(alpha)}"


OPTIMAL = _Optimal(
    name="optimal",
    title="the optimal region",
    summary="The region of greatest average power.",
    holds_level=True,
    has_pvalue=False,
    value_name="",
    doubles=False,
    most_runs=30,
    most_planned=30,
    batch=1,
)
