"""The most runs to allow, so that a stopping table has a given power."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import cache
from itertools import count
from statistics import NormalDist

from tablegen.basics.errors import InputError
from tablegen.basics.work import with_progress
from tablegen.stopping.aims import MOST_RUNS
from tablegen.stopping.boundaries import Boundaries

# Powers are good to about 1e-13, and one that is exactly the target reaches it.
_SLACK = 1e-12
_GUESSES = 5


def with_power(like: Boundaries, p_a: float, p_b: float, target: float) -> Boundaries:
    """The smallest table found that has the power, starting from the size of `like`.

    Power rises with the size, but for ripples of a few runs. Those are looked through up to 300
    runs; beyond that, they are a small share of the answer.
    """
    trials = with_progress(count(), None, "Stopping tables")

    @cache
    def power(n_max: int) -> float:
        next(trials)
        return replace(like, n_max=n_max).outlook(p_a, p_b).power + _SLACK

    with closing(trials):  # type: ignore[type-var]
        enough = _crossing(power, target, like.n_max, float(like.level))
        n_max = enough - 1
        while enough <= MOST_RUNS and n_max >= max(enough - (5 if enough <= 300 else 1), 1):
            if power(n_max) >= target:
                enough = n_max
            n_max -= 1
    if enough > MOST_RUNS:
        unit = "discordant pairs" if like.paired else "runs each"
        raise InputError(
            f"That power needs a stopping table past the limit of {MOST_RUNS:,} {unit}. Plan for "
            "a larger difference or less power, or for a fixed number of runs."
        )
    return replace(like, n_max=enough)


def _crossing(power: Callable[[int], float], target: float, guess: int, level: float) -> int:
    """A size that has the power while the one below has not, or one past the limit."""

    def shift(chance: float) -> float:
        quantile = NormalDist().inv_cdf
        return max(quantile(min(chance, 1 - _SLACK)) - quantile(level), 0.1)

    short, enough, tried = 0, MOST_RUNS + 1, 0
    while enough - short > 1:
        n_max, tried = min(max(guess, short + 1), enough - 1), tried + 1
        short, enough = (short, n_max) if power(n_max) >= target else (n_max, enough)
        # By the normal law, the shift grows as the root of the runs. If that fails, bisect.
        guess = min(round(n_max * (shift(target) / shift(power(n_max))) ** 2), 4 * n_max)
        if tried >= _GUESSES:
            step = 1 << (tried - _GUESSES + 1)
            middle = (short + enough) // 2
            guess = min(max(middle, n_max - step), n_max + step)
    return enough
