"""Holm's and Benjamini and Hochberg's corrections, on logarithms and with exact verdicts."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Literal, get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tablegen.basics.arrays import Flags, Floats

Correction = Literal["holm", "bh", "none"]

CORRECTIONS: tuple[Correction, ...] = get_args(Correction)
_TOO_CLOSE = 1e-8


def correct(
    log_p: Floats,
    family: NDArray[np.intp],
    correction: str,
    alpha: Fraction,
    rejects: Callable[[int, Fraction], bool],
) -> tuple[Floats, Flags]:
    """The logarithms of the adjusted p-values, and which are significant.

    `family` numbers the families, in sorted order. `rejects(i, level)` says exactly whether the
    i-th p-value is at most `level`, and is asked only where floats cannot tell.
    """
    order = np.arange(len(family)) if correction == "none" else np.lexsort((log_p, family))
    size = np.bincount(family)[family]
    rank = np.arange(len(family)) - np.searchsorted(family, family)
    one = np.ones_like(size)
    # A p-value is held against alpha * under / over.
    over, under = {"holm": (size - rank, one), "bh": (size, rank + 1), "none": (one, one)}[
        correction
    ]
    scaled = log_p[order] + np.log(over / under)
    log_alpha = math.log(alpha)
    passes = scaled <= log_alpha
    for i in np.flatnonzero(np.abs(scaled - log_alpha) < _TOO_CLOSE):
        passes[i] = rejects(int(order[i]), alpha * int(under[i]) / int(over[i]))
    # Put each value on the side of alpha that was proved, so that the verdicts follow from them.
    scaled = np.where(
        passes, np.minimum(scaled, log_alpha), np.maximum(scaled, np.nextafter(log_alpha, 0))
    )
    if correction == "holm":
        scaled = _running_maximum(scaled, family)
    elif correction == "bh":
        scaled = -_running_maximum(-scaled[::-1], family[::-1])[::-1]
    adjusted = np.empty_like(scaled)
    adjusted[order] = np.minimum(scaled, 0)
    return adjusted, adjusted <= log_alpha


def _running_maximum(values: Floats, family: NDArray[np.intp]) -> Floats:
    if not family.any():
        return np.maximum.accumulate(values)
    return np.asarray(pd.Series(values).groupby(family).cummax())
