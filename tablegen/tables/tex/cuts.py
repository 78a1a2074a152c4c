"""Cut a sequence of lengths, in points, into runs that fit. One that is too long stands alone."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil

_SLACK = 3.0  # so that runs of nearly one length are cut alike


def full_runs(lengths: Sequence[float], room: float) -> list[range]:
    """Each run as long as fits."""
    cuts, used = [0], 0.0
    for i, length in enumerate(lengths):
        if used and used + length > room:
            cuts.append(i)
            used = 0.0
        used += length
    return [range(start, end) for start, end in pairwise([*cuts, len(lengths)])]


def even_runs(lengths: Sequence[float], room: float, multiple: int = 1) -> list[range]:
    """The fewest runs that fit, rounded up to a multiple, with the longest least."""
    if multiple == 1 and sum(lengths) <= room:
        return [range(len(lengths))]
    count = ceil(len(full_runs(lengths, room)) / multiple) * multiple
    low, high = 0.0, room
    while high - low > 4:
        middle = (low + high) / 2
        low, high = (low, middle) if len(full_runs(lengths, middle)) <= count else (middle, high)
    return full_runs(lengths, min(high + _SLACK, room))
