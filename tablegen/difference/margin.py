"""The exact test that A is no worse than B by more than a margin."""

from bisect import bisect_left
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import log
from statistics import NormalDist

import numpy as np

from tablegen.basics.errors import InputError, option
from tablegen.basics.inputs import Number, decimal_text, parse_proportion
from tablegen.difference.line_size import holds_level, log_size
from tablegen.difference.lines import Line, margin_line
from tablegen.difference.orders import as_extreme, statistic, statistics, tie_width
from tablegen.numerics.supremum import CLOSE
from tablegen.two_rates.kernels.statistics import MAX_S, MINUS_Z
from tablegen.two_rates.outcomes import Outcome, as_cells

KINDS = {"calibrated": MAX_S, "barnard": MINUS_Z}
MOST_RUNS = 100_000
# A margin any nearer to 0 or to 1 is lost in the rounding of the rates.
_FINEST = Fraction(1, 10**9)


@dataclass(frozen=True)
class Margin:
    """The one-sided test of p_a − p_b ≤ −`size`, in the order of one of `KINDS`."""

    rule: str
    size: Fraction

    @classmethod
    def checked(cls, rule: str, margin: Number) -> "Margin":
        size = parse_margin(margin)
        if rule not in KINDS:
            raise InputError(
                f"The rule {rule} has no test with a margin. Use {' or '.join(KINDS)}, or leave "
                f"out {option('margin')}."
            )
        return cls(rule, size)

    @property
    def kind(self) -> int:
        return KINDS[self.rule]

    @cached_property
    def line(self) -> Line:
        return margin_line(self.size)

    def log_pvalue(self, seen: Outcome) -> float:
        # The outcomes as extreme include the corner whose greatest chance is max S.
        floor = statistic(MAX_S, *seen, self.line)
        return log_size(self._as_extreme(seen), seen.n_b, self.line, floor, 0.0)

    def rejects(self, seen: Outcome, alpha: Fraction, log_pvalue: float | None = None) -> bool:
        """The exact verdict. The p-value, if it is known, mostly spares the work."""
        if not self.is_within(seen):
            return False
        if log_pvalue is not None and abs(log_pvalue - log(alpha)) > CLOSE:
            return log_pvalue < log(alpha)
        return holds_level(self._as_extreme(seen), seen.n_b, self.size, alpha)

    def is_within(self, seen: Outcome) -> bool:
        """Whether A trailed by less than the margin. No other outcome is ever rejected."""
        return seen.lead > -self.size * seen.n_a * seen.n_b

    def region(self, n_a: int, n_b: int, alpha: Fraction) -> np.ndarray:
        """For each a, the greatest b that is rejected; −1 for none."""
        small, large = self._bracket(n_a, n_b, alpha)
        a = np.repeat(np.arange(n_a + 1), large - small)
        b = small[a] + 1 + np.arange(len(a)) - np.searchsorted(a, a)
        values = statistics(self.kind, as_cells(a, n_a, b, n_b), self.line)

        def up_to(value: float) -> np.ndarray:
            tied_or_less = values <= value + tie_width(self.kind, value)
            return small + np.bincount(a[tied_or_less], minlength=n_a + 1)

        def exceeds(value: float) -> bool:
            return not holds_level(up_to(value), n_b, self.size, alpha)

        ranked = np.sort(values).tolist()
        held = bisect_left(ranked, True, key=exceeds)
        b_max = up_to(ranked[held - 1]) if held else small
        top, bottom = self.size.as_integer_ratio()
        within = [((i * bottom + top * n_a) * n_b - 1) // (n_a * bottom) for i in range(n_a + 1)]
        return np.minimum(b_max, within)

    def _as_extreme(self, seen: Outcome) -> np.ndarray:
        value = statistic(self.kind, *seen, self.line)
        return as_extreme(self.kind, seen.n_a, seen.n_b, self.line, value)

    def _bracket(self, n_a: int, n_b: int, alpha: Fraction) -> tuple[np.ndarray, np.ndarray]:
        """A staircase that holds the level, and one near it that does not."""
        z = NormalDist().inv_cdf(float(alpha))
        # A first guess: in large samples, the p-value is about 2 + 0.9 |z| times max S.
        value = z if self.kind == MINUS_Z else log(alpha) - log(2 - 0.9 * z)
        step = (1 if self.kind == MINUS_Z else -z + 1) * min(n_a, n_b) ** -0.5
        found: dict[bool, np.ndarray] = {}
        while len(found) < 2:
            trial = as_extreme(self.kind, n_a, n_b, self.line, value)
            holds = holds_level(trial, n_b, self.size, alpha)
            found[holds] = trial
            value, step = value + (step if holds else -step), 2 * step
        return found[True], found[False]


def parse_margin(margin: Number) -> Fraction:
    """A difference of rates between 0 and 1, as `0.1` or `10%`."""
    size = parse_proportion(margin, option("margin"))
    if _FINEST <= size <= 1 - _FINEST:
        return size
    mend = "For 10 points, write 0.1 or 10%."
    if 1 <= size < 100:
        mend = f"For {decimal_text(size)} points, write {decimal_text(size / 100)}."
    elif -1 < size < 0:
        mend = f"It is how much worse A may be: write {decimal_text(-size)}."
    elif size == 0:
        mend = "Leave it out to test for any difference."
    elif 0 < size < 1:
        mend = f"It must also stay {float(_FINEST):g} away from both."
    raise InputError(f"The margin must lie between 0 and 1, but is {margin}. {mend}")
