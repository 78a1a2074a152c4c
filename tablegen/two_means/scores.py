"""The data on the scale of BEST's priors, which wild values do not set."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log

import numpy as np

from tablegen.basics.arrays import Floats
from tablegen.two_means.likelihood import FARTHEST
from tablegen.two_means.samples import standardised

WILD = 50  # typical distances from the group's median


@dataclass(frozen=True)
class Scores:
    """Every value, less `centre` and over `unit`: the mean and deviation of those not wild.

    Far out, the t density is a power of the distance. So a score past `FARTHEST` is brought in
    to it, and `beyond`, the sum of the logs of the factors lost, then bears on ν alone.
    """

    centre: float
    unit: float
    groups: tuple[Floats, ...]
    beyond: float


def standard_scores(groups: Sequence[Floats]) -> Scores:
    centre, unit, _ = standardised(np.concatenate(_tame(groups)))
    offsets, reach = [values - centre for values in groups], FARTHEST * unit
    beyond = sum((np.log(abs(x[abs(x) > reach])) - log(reach)).sum() for x in offsets)
    return Scores(centre, unit, tuple(x.clip(-reach, reach) / unit for x in offsets), beyond)


def _tame(groups: Sequence[Floats]) -> list[Floats]:
    distances = [np.abs(values - np.median(values)) for values in groups]
    # A group that is mostly one value has a median distance of 0, which would make the rest wild.
    pooled = np.concatenate(distances)
    least = np.quantile(pooled[pooled > 0], 0.5, method="lower")
    return [
        values[away <= WILD * max(np.median(away), least)]
        for values, away in zip(groups, distances, strict=True)
    ]
