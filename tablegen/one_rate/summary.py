"""What is reported of a rate: its posterior, its errors, its intervals, and perhaps a test."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import exp, nextafter, sqrt

import numpy as np

from tablegen.basics.digits import true_to_verdict
from tablegen.numerics.beta import log_weight
from tablegen.one_rate.binomial_test import BinomialTest
from tablegen.one_rate.coverage import least_coverage
from tablegen.one_rate.methods import Recipe
from tablegen.one_rate.settings import Prior

# The least coverage needs every k's interval, which for one rate is worth only a short wait.
MOST_TRIALS_FOR_COVERAGE = 2000


@dataclass(frozen=True)
class Posterior:
    """Beta(a, b), after at least one trial."""

    a: float
    b: float

    @classmethod
    def after(cls, k: int, n: int, prior: Prior) -> "Posterior":
        return cls(k + prior.a, n - k + prior.b)

    @property
    def mode(self) -> float:
        rise, fall = max(self.a - 1, 0.0), max(self.b - 1, 0.0)
        return rise / (rise + fall)

    @property
    def mean(self) -> float:
        return self.a / (self.a + self.b)

    @property
    def deviation(self) -> float:
        total = self.a + self.b
        return sqrt(self.a * self.b / (total + 1)) / total

    def density(self, p: np.ndarray) -> np.ndarray:
        """At rates strictly between 0 and 1."""
        weights = np.array([exp(log_weight(self.a, self.b, x, 1 - x)) for x in p.tolist()])
        return weights * self.mean * self.b / (p * (1 - p))


@dataclass(frozen=True)
class Interval:
    recipe: Recipe
    lower: float
    upper: float
    least_coverage: float | None


@dataclass(frozen=True)
class Decision:
    """The test at the level, and on the side, of the interval that goes with it."""

    test: BinomialTest
    alpha: Fraction
    log_pvalue: float
    significant: bool

    @classmethod
    def of(cls, test: BinomialTest, k: int, n: int, recipe: Recipe) -> "Decision":
        alpha, side = Fraction(str(recipe.level.alpha)), recipe.alternative
        return cls(test, alpha, test.log_pvalue(k, n, side), test.rejects(k, n, side, alpha))

    @property
    def pvalue(self) -> float:
        return true_to_verdict(self.log_pvalue, self.alpha, self.significant)

    def agreeing(self, lower: float, upper: float, estimate: float) -> tuple[float, float]:
        """The limits, kept on their exact side of the rate where rounding could cross it."""
        rate = float(self.test.rate)
        if not self.significant:
            return min(lower, rate), max(upper, rate)
        if estimate > rate:
            return max(lower, nextafter(rate, 1)), upper
        return lower, min(upper, nextafter(rate, 0))


@dataclass(frozen=True)
class Summary:
    k: int
    n: int
    recipes: tuple[Recipe, ...]  # with one level and one prior
    decision: Decision | None = None

    @property
    def estimate(self) -> float:
        return self.k / self.n

    @property
    def binomial_error(self) -> float:
        return sqrt(self.k * (self.n - self.k) / self.n**3)

    @property
    def poisson_error(self) -> float:
        return sqrt(self.k) / self.n

    @property
    def posterior(self) -> Posterior:
        return Posterior.after(self.k, self.n, self.recipes[0].prior)

    @cached_property
    def intervals(self) -> dict[str, Interval]:
        return {recipe.name: self._interval(recipe) for recipe in self.recipes}

    def _limits(self, recipe: Recipe) -> tuple[float, float]:
        limits = recipe.interval(self.k, self.n)
        return self.decision.agreeing(*limits, self.estimate) if self.decision else limits

    def _interval(self, recipe: Recipe) -> Interval:
        least = least_coverage(*recipe.belt(self.n)) if self.n <= MOST_TRIALS_FOR_COVERAGE else None
        return Interval(recipe, *self._limits(recipe), least)
