"""`tablegen.efficiency`: intervals for a rate, or for every bin of a histogram."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tablegen.basics.errors import InputError, option
from tablegen.basics.inputs import Number
from tablegen.one_rate.methods import MethodName, Recipe, parse_recipes
from tablegen.one_rate.results.interval_layout import bins_table, intervals_title
from tablegen.one_rate.results.rounding import CSV_DIGITS, Intervals, interval_columns
from tablegen.one_rate.settings import PriorLike, parse_counts
from tablegen.one_rate.weights import Histogram, Weights, is_histogram, read_histograms
from tablegen.tables.columns import Batch, Column
from tablegen.tables.model import Table

_SUMS = (
    Column("n", "number", "The sum of the weights of all events."),
    Column("k", "number", "The sum of the weights of those that pass."),
)
_WEIGHTED = (
    Column("n_effective", "number", "n² over the sum of the squared weights.", CSV_DIGITS),
    Column("approximate", "boolean", "True: no interval for weighted events is exact."),
)


@dataclass(frozen=True, eq=False, repr=False)
class Efficiency(Intervals):
    """Floats for one rate, or arrays of the counts' shape."""

    estimate: Any  # k/n; NaN in an empty bin
    lower: Any
    upper: Any
    edges: np.ndarray | None  # of the bins, from histograms with one continuous axis
    _recipe: Recipe
    _counts: tuple[np.ndarray, np.ndarray]
    _weights: Weights | None

    @property
    def method(self) -> MethodName:
        return self._recipe.name

    @property
    def level(self) -> float:
        return self._recipe.level.value

    @property
    def approximate(self) -> bool:
        """Whether the coverage can fall below the level, as it always can for weighted events."""
        return not self._recipe.method.holds_level

    @property
    def n_effective(self) -> Any:
        """The number of unweighted trials that would say as much."""
        return (self._weights.effective if self._weights else self._counts[1])[()]

    @property
    def errors(self) -> np.ndarray:
        """The distances down and up from the estimate, never negative: matplotlib's `yerr`."""
        return np.maximum([self.estimate - self.lower, self.upper - self.estimate], 0.0)

    @property
    def title(self) -> str:
        """The method and level, and whether weights make it approximate."""
        return intervals_title(self._recipe, bool(self._weights))

    def tables(self) -> tuple[Table, ...]:
        limits = np.asarray(self.lower), np.asarray(self.upper)
        return (bins_table(self._recipe, self._counts, limits, self._weights, self.edges),)

    def columns(self) -> tuple[Column, ...]:
        plain = interval_columns(self._recipe.level)
        return (*plain[:2], *_SUMS, *plain[4:], *_WEIGHTED) if self._weights else plain

    def batches(self) -> list[Batch]:
        k, n = (each.ravel().astype(float if self._weights else np.int64) for each in self._counts)
        batch = {"method": self.method, "level": self.level, "approximate": self.approximate}
        each = ("estimate", "lower", "upper", "n_effective")
        return [{**batch, "n": n, "k": k, **{x: np.ravel(getattr(self, x)) for x in each}}]

    def row_count(self) -> int:
        return np.size(self.lower)

    def __repr__(self) -> str:
        values = f"estimate={self.estimate!r}, lower={self.lower!r}, upper={self.upper!r}"
        return f"<{self.title}: {values}>"


def efficiency(
    k: ArrayLike | Histogram,
    n: ArrayLike | Histogram,
    method: MethodName | None = None,
    level: Number = 0.95,
    prior: PriorLike = None,
    *,
    sumw2: tuple[ArrayLike, ArrayLike] | None = None,
) -> Efficiency:
    """An interval for the rate behind k successes in n trials.

    Parameters
    ----------
    k, n : int, array_like or histogram
        Counts with 0 ≤ k ≤ n ≤ 1e15, which broadcast; or two histograms of the package hist,
        weighted or not. An empty bin (n = 0) has the estimate NaN and the limits 0 and 1, or the
        prior's own under `shortest` and `central`.
    method : str, optional
        `clopper-pearson` (the default), `blaker` and `feldman-cousins` hold their level at every
        rate. `mid-p`, `wilson`, `agresti-coull` and `wald` do not. `shortest` and `central` hold
        that much of the posterior. Weighted events take `wilson` (their default), `wald`,
        `shortest` or `central`, and each is then approximate.
    level : float or str
        Such as 0.95, "95%" or "1sigma".
    prior : str or pair, optional
        For `shortest` and `central`: "uniform" (the default), "jeffreys", or a beta law's shapes.
    sumw2 : pair of float or array_like, optional
        The sums of the squared weights of the events that pass, and of all. `k` and `n` are then
        the sums of their weights.

    Returns
    -------
    Efficiency
        With `estimate`, `lower`, `upper`, `errors`, `approximate` and the `to_…` methods.

    Raises
    ------
    InputError
        If a bin is impossible, or is fractional with no `sumw2`. The message gives its index.

    References
    ----------
    Clopper and Pearson (1934), Biometrika 26, 404–413. Wilson (1927), JASA 22, 209–212.
    Blaker (2000), Canadian Journal of Statistics 28, 783–798. Feldman and Cousins (1998),
    Physical Review D 57, 3873–3889. Paterno (2004), FERMILAB-TM-2286-CD.

    Examples
    --------
    >>> import tablegen
    >>> result = tablegen.efficiency(9, 10)
    >>> round(result.lower, 4), round(result.upper, 4)
    (0.555, 0.9975)
    >>> tablegen.efficiency([0, 5, 10], 10, "shortest", "1sigma").upper.round(3)
    array([0.099, 0.644, 1.   ])
    >>> weighted = tablegen.efficiency(10, 15, sumw2=(20, 25))
    >>> round(weighted.lower, 4), round(weighted.upper, 4), weighted.approximate
    (0.3542, 0.8794, True)
    """
    edges = None
    if is_histogram(k) or is_histogram(n):
        if sumw2 is not None:
            raise InputError(f"Histograms bring their own sums. Leave {option('sumw2')} out.")
        k, n, sumw2, edges = read_histograms(k, n)
    default = "clopper-pearson" if sumw2 is None else "wilson"
    (recipe,) = parse_recipes([default if method is None else method], level, prior)
    weights = None if sumw2 is None else Weights.checked(k, n, sumw2)
    counts = (weights.passed, weights.total) if weights else parse_counts(k, n)
    with np.errstate(invalid="ignore"):
        limits = weights.limits(recipe) if weights else recipe.limits(*counts)
        values = (counts[0] / counts[1], *limits)
    estimate, lower, upper = values if counts[1].ndim else map(float, values)
    return Efficiency(estimate, lower, upper, edges, recipe, counts, weights)
