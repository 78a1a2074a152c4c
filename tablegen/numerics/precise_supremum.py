"""A binomial mixture against a level, where its supremum is too close for floats."""

from fractions import Fraction
from itertools import pairwise
from math import exp, log

import numpy as np

from tablegen.numerics import many_digits
from tablegen.numerics.staircase_size import highest_point
from tablegen.numerics.supremum import CLOSE, DEPTH, first_pieces, search


def mixture_holds(
    h: list, rough: np.ndarray, log_unit: float, alpha: Fraction, symmetric: bool = False
) -> bool:
    """Whether the binomial mixture of `h`, in 60 digits, is nowhere over α.

    `rough` is `h` in floats, in units of exp(`log_unit`), and clears most of the rates.
    """
    mp = many_digits.context()
    floor = exp(log(alpha) - log_unit) * (1 - CLOSE)
    tolerance = mp.mpf(10) ** -45
    level = mp.convert(alpha) * (1 + tolerance)
    nodes = np.empty((first_pieces(len(h)) + DEPTH, 3), object)
    ends = np.linspace(0, 0.5 if symmetric else 1, first_pieces(len(h)) + 1).tolist()
    for start, stop in pairwise(ends):
        if highest_point(rough, start, stop, floor)[0] > floor * (1 - CLOSE):
            span = mp.mpf(start), mp.mpf(stop)
            if search(h, span, (level, level), tolerance / 1000, nodes)[0] > level:  # type: ignore[arg-type]
                return False
    return True
