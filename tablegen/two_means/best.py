"""Kruschke's BEST in the data's own unit, with its verdict."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from tablegen.basics.arrays import Floats
from tablegen.basics.errors import InputError, option
from tablegen.basics.inputs import Number, percent_text
from tablegen.two_means.samples import Samples, real_number

Rope = Number | Iterable[Number] | None
Verdict = Literal["greater", "less", "equivalent", "undecided"]

HIGHEST_LEVEL = Fraction(999, 1000)
MOST_VALUES = 5_000_000


@dataclass(frozen=True)
class Estimate:
    """One quantity's posterior: its mean and its highest-density interval."""

    mean: float
    hdi: tuple[float, float]
    _law: Callable[[Floats], Floats] = field(repr=False, compare=False)
    _origin: float = field(repr=False)
    _unit: float = field(repr=False)

    def cdf(self, points: ArrayLike) -> Floats:
        """The posterior probability of a value at or below each point."""
        return np.clip(self._at(points, 0), 0, 1)

    def pdf(self, points: ArrayLike) -> Floats:
        """The posterior density at each point."""
        return self._at(points, 1) / self._unit

    def _at(self, points: ArrayLike, row: int) -> Floats:
        scores = (np.asarray(points, float) - self._origin) / self._unit
        return self._law(scores.ravel())[row].reshape(scores.shape)[()]


@dataclass(frozen=True)
class Best:
    names: tuple[str, ...]
    level: float
    mu: float
    rope: tuple[float, float] | None
    mu1: Estimate
    mu2: Estimate | None
    difference: Estimate
    sigma1: Estimate
    sigma2: Estimate | None
    sigma_difference: Estimate | None
    nu: Estimate
    effect_size: Estimate
    p_greater: float
    p_rope: float | None
    verdict: Verdict

    def estimates(self) -> dict[str, Estimate]:
        """Each quantity by name. One group has no second μ or σ, and no differences."""
        found = {name: value for name, value in vars(self).items() if isinstance(value, Estimate)}
        return {name: value for name, value in found.items() if self.mu2 or name != "difference"}


def estimate_best(samples: Samples, mu: float, rope: Rope, alpha: Fraction) -> Best:
    from tablegen.two_means.likelihood import PRIOR_REACH
    from tablegen.two_means.posterior import EFFECT_TOLERANCE, posterior
    from tablegen.two_means.scores import standard_scores

    samples, level, region = samples.compared(), 1 - alpha, _parse_rope(rope, mu)
    if level > HIGHEST_LEVEL:
        raise InputError(
            f"BEST's intervals hold at most {percent_text(HIGHEST_LEVEL)}. "
            f"Use {option('alpha', 0.001)} or more."
        )
    if (count := sum(map(len, samples.groups))) > MOST_VALUES:
        raise InputError(
            f"BEST takes at most {MOST_VALUES:,} values, not {count:,}. Use the t test."
        )
    scores = standard_scores(samples.groups)
    centre, unit = scores.centre, scores.unit
    null = (mu - (centre if len(scores.groups) == 1 else 0)) / unit
    if abs(null) > 1e9:
        raise InputError(
            f"{option('mu', mu)} is over 1e9 deviations from the data. Check its unit."
        )
    fitted = posterior(scores, null, float(level))

    found = {}
    for name, marginal in fitted.marginals.items():
        origin = centre if name in ("mu1", "mu2") else 0.0
        scale = 1.0 if name in ("nu", "effect_size") else unit
        mean, low, high = (origin + scale * value for value in (marginal.mean, *marginal.hdi))
        found[name] = Estimate(mean, (low, high), marginal.law, origin, scale)
    note = logging.getLogger("tablegen").info
    for i, name in enumerate(samples.names, 1):
        if fitted.marginals[f"sigma{i}"].hdi[0] < 1.01 / PRIOR_REACH:
            note(
                "σ of %s reaches the prior's floor, a thousandth of the pooled deviation, as ties "
                "or a far wider group can make it. The intervals then reflect that floor.",
                name,
            )
    if fitted.effect_error > EFFECT_TOLERANCE:
        note("The effect size's HDI is good to %.0f%% of its length.", 100 * fitted.effect_error)

    difference = found.get("mu_difference", found["mu1"])
    return Best(
        names=samples.names,
        level=float(level),
        mu=mu,
        rope=region,
        difference=difference,
        mu1=found["mu1"],
        mu2=found.get("mu2"),
        sigma1=found["sigma1"],
        sigma2=found.get("sigma2"),
        sigma_difference=found.get("sigma_difference"),
        nu=found["nu"],
        effect_size=found["effect_size"],
        p_greater=1 - float(difference.cdf(mu)),
        p_rope=float(np.ptp(difference.cdf(region))) if region else None,
        verdict=_verdict(difference.hdi, region or (mu, mu)),
    )


def _verdict(hdi: tuple[float, float], rope: tuple[float, float]) -> Verdict:
    if hdi[0] > rope[1]:
        return "greater"
    if hdi[1] < rope[0]:
        return "less"
    return "equivalent" if rope[0] <= hdi[0] and hdi[1] <= rope[1] else "undecided"


def _parse_rope(rope: Rope, mu: float) -> tuple[float, float] | None:
    if rope is None:
        return None
    parts = rope.split(",") if isinstance(rope, str) else rope
    ends = [real_number(end, "rope") for end in (parts if isinstance(parts, Iterable) else [parts])]
    if len(ends) == 1 and ends[0] > 0:
        return mu - ends[0], mu + ends[0]
    if len(ends) == 2 and ends[0] < ends[1]:
        return ends[0], ends[1]
    raise InputError(
        f"Cannot use {rope} as a ROPE. Give a half-width above 0, as in {option('rope', 0.5)}, "
        f"or the lower and upper ends, as in {option('rope', (-0.2, 0.5))}."
    )
