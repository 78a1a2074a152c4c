"""Intervals for a rate, or for every bin of a histogram."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tablegen.basics.inputs import Number
from tablegen.one_rate.methods import parse_recipes
from tablegen.one_rate.settings import PriorLike, parse_counts


@dataclass(frozen=True, eq=False)
class Efficiency:
    """Floats for one rate, or arrays of the counts' shape."""

    estimate: Any  # k/n; NaN in an empty bin
    lower: Any
    upper: Any
    method: str
    level: float

    @property
    def errors(self) -> np.ndarray:
        """The distances down and up from the estimate, never negative: matplotlib's `yerr`."""
        return np.maximum([self.estimate - self.lower, self.upper - self.estimate], 0.0)


def efficiency(
    k: ArrayLike,
    n: ArrayLike,
    method: str = "clopper-pearson",
    level: Number = 0.95,
    prior: PriorLike = None,
) -> Efficiency:
    """An interval for the rate behind k successes in n trials.

    Parameters
    ----------
    k, n : int or array_like
        Unweighted counts with 0 ≤ k ≤ n ≤ 1e15. They broadcast. An empty bin (n = 0) has the
        estimate NaN and the limits 0 and 1, or the prior's own under `shortest` and `central`.
    method : str
        `clopper-pearson`, `blaker` and `feldman-cousins` hold their level at every rate. `mid-p`,
        `wilson`, `agresti-coull` and `wald` do not. `shortest` and `central` hold that much of
        the posterior.
    level : float or str
        Such as 0.95, "95%" or "1sigma".
    prior : str or pair, optional
        For `shortest` and `central`: "uniform" (the default), "jeffreys", or a beta law's shapes.

    Returns
    -------
    Efficiency
        With `estimate`, `lower`, `upper` and `errors`.

    Examples
    --------
    >>> import tablegen
    >>> result = tablegen.efficiency(9, 10)
    >>> round(result.lower, 4), round(result.upper, 4)
    (0.555, 0.9975)
    >>> tablegen.efficiency([0, 5, 10], 10, "shortest", "1sigma").upper.round(3)
    array([0.099, 0.644, 1.   ])
    """
    (recipe,) = parse_recipes([method], level, prior)
    successes, trials = parse_counts(k, n)
    with np.errstate(invalid="ignore"):
        values = (successes / trials, *recipe.limits(successes, trials))
    estimate, lower, upper = values if trials.ndim else map(float, values)
    return Efficiency(estimate, lower, upper, recipe.name, recipe.level.value)
