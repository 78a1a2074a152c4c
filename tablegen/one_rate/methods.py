"""The interval methods. A new one is a function and a line in `METHODS`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial, wraps
from typing import Literal

import numpy as np

from tablegen.basics.errors import InputError, choose, option
from tablegen.basics.inputs import Number
from tablegen.basics.sides import Alternative
from tablegen.basics.work import with_progress
from tablegen.numerics.beta import quantiles
from tablegen.one_rate import belts
from tablegen.one_rate.settings import (
    UNIFORM,
    Level,
    Prior,
    PriorLike,
    normal_deviate,
    parse_level,
    parse_prior,
)
from tablegen.one_rate.shortest import shortest_ends

MethodName = Literal[
    "clopper-pearson",
    "blaker",
    "feldman-cousins",
    "mid-p",
    "wilson",
    "agresti-coull",
    "wald",
    "shortest",
    "central",
]
Limits = tuple[np.ndarray, np.ndarray]
Solver = Callable[[np.ndarray, np.ndarray, Level, Prior], Limits]

_BATCH = 1 << 15  # small enough to stay in cache, and for Ctrl-C to be heard


def around(centre: np.ndarray, half: np.ndarray) -> Limits:
    return np.maximum(centre - half, 0.0), np.minimum(centre + half, 1.0)


def _wald(k: np.ndarray, n: np.ndarray, level: Level, prior: Prior) -> Limits:
    trials = np.maximum(n, 1)
    estimate = k / trials
    return around(estimate, np.where(n > 0, level.z * np.sqrt(estimate * (n - k)) / trials, 1.0))


def _agresti_coull(k: np.ndarray, n: np.ndarray, level: Level, prior: Prior) -> Limits:
    added = level.z**2
    total = n + added
    centre = (k + added / 2) / total
    lower, upper = around(centre, level.z * np.sqrt(centre * (n - k + added / 2)) / total)
    return np.where(k > 0, lower, 0.0), np.where(k < n, upper, 1.0)


def _wilson(k: np.ndarray, n: np.ndarray, level: Level, prior: Prior) -> Limits:
    z, estimate = level.z, k / np.where(n > 0, n, 1)
    far = k + z * z / 2 + z * np.sqrt(estimate * (n - k) + z * z / 4)
    # The lower root comes from the product of the two, which avoids a cancellation.
    return k * estimate / far, np.where(k < n, np.minimum(far / (n + z * z), 1.0), 1.0)


def _quantiles(a: np.ndarray, b: np.ndarray, mass: float) -> np.ndarray:
    out = np.empty(len(a))
    quantiles(a, b, mass, normal_deviate(mass), out)
    return out


def _clopper_pearson(k: np.ndarray, n: np.ndarray, level: Level, prior: Prior) -> Limits:
    return _quantiles(k, n - k + 1, level.alpha / 2), -_quantiles(n - k, k + 1, level.alpha / 2)


def _central(k: np.ndarray, n: np.ndarray, level: Level, prior: Prior) -> Limits:
    a, b = k + prior.a, n - k + prior.b
    return _quantiles(a, b, level.alpha / 2), -_quantiles(b, a, level.alpha / 2)


def _shortest(k: np.ndarray, n: np.ndarray, level: Level, prior: Prior) -> Limits:
    a, b = k + prior.a, n - k + prior.b
    lower, upper = np.full(len(k), -np.inf), np.full(len(k), np.inf)
    shortest_ends(a, b, level.alpha, level.z, lower, upper)
    if (edge := np.minimum(a, b) <= 1).any():
        falling, rising = edge & (a < b), edge & (a > b)
        upper[falling] = -_quantiles(b[falling], a[falling], level.alpha)
        lower[rising] = _quantiles(a[rising], b[rising], level.alpha)
        # An empty bin under a flat or U-shaped symmetric prior has no one shortest interval.
        even = edge & (a == b)
        lower[even], upper[even] = _central(k[even], n[even], level, prior)
    return lower, upper


def _belt(
    lower_limits: Callable[..., None], k: np.ndarray, n: np.ndarray, level: Level, prior: Prior
) -> Limits:
    lower, mirrored = np.full((2, len(k)), -np.inf)
    lower_limits(k, n, level.alpha, level.z, lower)
    lower_limits(n - k, n, level.alpha, level.z, mirrored)
    return lower, -mirrored


def _in_batches(solve: Solver, k: np.ndarray, n: np.ndarray, level: Level, prior: Prior) -> Limits:
    if len(k) <= _BATCH:
        return solve(k, n, level, prior)
    lower, upper = np.empty((2, len(k)))
    starts = range(0, len(k), _BATCH)
    for start in with_progress(starts, len(starts), "Intervals"):
        part = slice(start, start + _BATCH)
        lower[part], upper[part] = solve(k[part], n[part], level, prior)
    return lower, upper


def _searched(solve: Solver) -> Solver:
    """Rates from a costly solver of log-odds, which sees each repeated or mirrored cell once."""

    @wraps(solve)
    def limits(k: np.ndarray, n: np.ndarray, level: Level, prior: Prior) -> Limits:
        if len(k) < 64:
            lower, upper = solve(k, n, level, prior)
        else:
            mirrored = (2 * k > n) & (prior.a == prior.b)
            some_k, some_n, places = _distinct(np.where(mirrored, n - k, k), n)
            low, high = _in_batches(solve, some_k, some_n, level, prior)
            places += mirrored * len(low)
            lower, upper = np.append(low, -high)[places], np.append(high, -low)[places]
        with np.errstate(over="ignore"):
            return 1 / (1 + np.exp(-lower)), 1 / (1 + np.exp(-upper))

    return limits


def _distinct(k: np.ndarray, n: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct cells and each cell's place among them, where they are dense enough to pay."""
    least, width = n.min(), k.max() + 1
    slots = (n.max() - least + 1) * width
    if slots > 16 * len(k) or (np.rint(k) != k).any() or (np.rint(n) != n).any():
        return k, n, np.arange(len(k))
    keys = ((n - least) * width + k).astype(np.intp)
    seen = np.zeros(int(slots), bool)
    seen[keys] = True
    found = np.flatnonzero(seen)
    places = np.empty(len(seen), np.intp)
    places[found] = np.arange(len(found))
    rows, columns = np.divmod(found, int(width))
    return columns.astype(float), rows + least, places[keys]


@dataclass(frozen=True)
class Method:
    title: str
    solve: Solver
    holds_level: bool = False
    bayesian: bool = False
    takes_weights: bool = False  # its counts need not be whole


METHODS: dict[MethodName, Method] = {
    "clopper-pearson": Method("Clopper–Pearson", _searched(_clopper_pearson), holds_level=True),
    "blaker": Method("Blaker", _searched(partial(_belt, belts.blaker)), holds_level=True),
    "feldman-cousins": Method(
        "Feldman–Cousins", _searched(partial(_belt, belts.feldman_cousins)), holds_level=True
    ),
    "mid-p": Method("Mid-p", _searched(partial(_belt, belts.mid_p))),
    "wilson": Method("Wilson", partial(_in_batches, _wilson), takes_weights=True),
    "agresti-coull": Method("Agresti–Coull", partial(_in_batches, _agresti_coull)),
    "wald": Method("Wald", partial(_in_batches, _wald), takes_weights=True),
    "shortest": Method(
        "Shortest posterior", _searched(_shortest), bayesian=True, takes_weights=True
    ),
    "central": Method("Central posterior", _searched(_central), bayesian=True, takes_weights=True),
}


@dataclass(frozen=True)
class Recipe:
    """A method with its level and prior: all that turns counts into limits."""

    name: MethodName
    level: Level
    prior: Prior = UNIFORM
    alternative: Alternative = "two-sided"  # or one limit of an equal-tailed method

    @property
    def method(self) -> Method:
        return METHODS[self.name]

    @property
    def prior_name(self) -> str | None:
        return self.prior.name if self.method.bayesian else None

    @property
    def label(self) -> str:
        """The name, with the prior where it has one."""
        return f"{self.name}, {self.prior_name} prior" if self.prior_name else self.name

    def limits(self, k: np.ndarray, n: np.ndarray) -> Limits:
        """The limits for checked float counts of one shape."""
        prior = self.prior if self.method.bayesian else UNIFORM
        both = self.alternative == "two-sided"
        level = self.level if both else replace(self.level, alpha=2 * self.level.alpha)
        lower, upper = self.method.solve(k.flatten(), n.flatten(), level, prior)
        if self.alternative == "less":
            lower[:] = 0
        elif self.alternative == "greater":
            upper[:] = 1
        return lower.reshape(k.shape), upper.reshape(k.shape)

    def interval(self, k: int, n: int) -> tuple[float, float]:
        lower, upper = self.limits(np.array(float(k)), np.array(float(n)))
        return float(lower), float(upper)

    def belt(self, n: int) -> Limits:
        """The limits for k = 0…n."""
        return self.limits(np.arange(n + 1.0), np.full(n + 1, float(n)))

    def __str__(self) -> str:
        prior = f", {self.prior_name} prior" if self.prior_name else ""
        return f"{self.method.title} intervals at {self.level}{prior}"


def parse_recipes(methods: Iterable[str], level: Number, prior: PriorLike) -> tuple[Recipe, ...]:
    """One recipe for each distinct method. Refuses a prior that all of them would ignore."""
    names = dict.fromkeys(choose(method, METHODS, "method") for method in list(methods) or [""])
    recipes = tuple(Recipe(name, parse_level(level), parse_prior(prior)) for name in names)
    if recipes[0].prior != UNIFORM and not any(recipe.method.bayesian for recipe in recipes):
        raise InputError(
            f"{recipes[0].name} uses no prior. Leave {option('prior')} out, or choose "
            f"{option('method', 'shortest')} or {option('method', 'central')}."
        )
    return recipes
