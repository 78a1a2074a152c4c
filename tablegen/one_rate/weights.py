"""Weighted events, from sums of weights or from histograms. No interval for them is exact."""

from dataclasses import dataclass
from typing import Any, Protocol, Self

import numpy as np

from tablegen.basics.errors import InputError, option
from tablegen.one_rate.methods import METHODS, Limits, Recipe, around
from tablegen.one_rate.settings import MOST_TRIALS, NO_NUMBER, first_fault, read_bins

# Sums of the same weights, taken in another order or in single precision, differ by this share.
_ROUNDING = 1e-6


@dataclass(frozen=True)
class Weights:
    """The sums of w, and of w², over the events that pass and over all."""

    passed: np.ndarray
    total: np.ndarray
    passed_w2: np.ndarray
    total_w2: np.ndarray

    @classmethod
    def checked(cls, passed: Any, total: Any, sumw2: Any) -> Self:
        try:
            passed_w2, total_w2 = sumw2
        except (TypeError, ValueError):
            raise InputError(
                f"{option('sumw2')} takes two sums of squared weights: that of the events that "
                "pass, and that of all."
            ) from None
        sums, labels = read_bins(k=passed, n=total, passed_w2=passed_w2, total_w2=total_w2)
        p, w, p2, w2 = sums
        negative = "Negative weights can do that: merge or mask the bin."
        with np.errstate(all="ignore"):
            faults = {
                NO_NUMBER: ~np.isfinite(sums).all(0),
                f"a negative sum of weights. {negative}": (p < 0) | (w < 0),
                f"more weight passed than in all. Give what passed first. {negative}": (
                    p > w * (1 + _ROUNDING)
                ),
                "sums of squares that cannot belong to it. Give that of what passed first.": (
                    (p2 < 0) | (p2 > w2 * (1 + _ROUNDING)) | (p2 == 0) & (p > 0)
                ),
                f"an effective count past {MOST_TRIALS:.0e}.": w * w > MOST_TRIALS * w2,
            }
        if np.any(list(faults.values())):
            raise first_fault(p, w, labels, faults)
        return cls(np.minimum(p, w), w, np.minimum(p2, w2), w2)

    @property
    def effective(self) -> np.ndarray:
        """The number of unweighted events that would say as much."""
        return self.total**2 / np.where(self.total > 0, self.total_w2, 1)

    def limits(self, recipe: Recipe) -> Limits:
        if recipe.name not in (suited := [x for x in METHODS if METHODS[x].takes_weights]):
            raise InputError(
                f"{recipe.name} needs whole counts, but these events are weighted. Leave "
                f"{option('method')} out, or choose from: {', '.join(suited)}."
            )
        filled = self.total > 0
        total = np.where(filled, self.total, 1)
        rate, effective = self.passed / total, self.effective
        if recipe.name != "wald":
            return recipe.limits(rate * effective, effective)
        squares = self.passed_w2 * (1 - rate) ** 2 + (self.total_w2 - self.passed_w2) * rate**2
        return around(rate, np.where(filled, recipe.level.z * np.sqrt(squares) / total, 1.0))


class Histogram(Protocol):
    """One with the interface that hist, boost-histogram and uproot share."""

    def variances(self) -> Any: ...


def is_histogram(counts: object) -> bool:
    return hasattr(counts, "variances")


def read_histograms(passed: Any, total: Any) -> tuple[Any, Any, Any, np.ndarray | None]:
    """Their sums; their sums of squares, if weighted; and the edges of their one axis, if any."""
    pair = passed, total
    if not all(map(is_histogram, pair)) or any(each.kind != "COUNT" for each in pair):
        raise InputError("Give two histograms of counts or weights: what passed, and then all.")
    bins, total_bins = ([list(axis) for axis in each.axes] for each in pair)
    if bins != total_bins:
        raise InputError("The two histograms have different bins. Fill both on the same axes.")
    sums, squares = [each.values() for each in pair], [each.variances() for each in pair]
    if any(each is None for each in squares):
        raise InputError(
            "A histogram was weighted or scaled, but kept no sums of squared weights. Fill it "
            'again with storage="weight".'
        )
    unweighted = np.array_equal(sums, squares) and np.array_equal(sums, np.rint(sums))
    edges = None
    if len(bins) == 1 and bins[0] and not total.axes[0].traits.discrete:
        edges = np.append(np.array(bins[0])[:, 0], bins[0][-1][1])
    return sums[0], sums[1], None if unweighted else squares, edges
