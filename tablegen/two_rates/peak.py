"""`tablegen.max_s` and `tablegen.log_max_s`."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tablegen.basics.count_arrays import Cells, broadcast_counts
from tablegen.basics.inputs import counts
from tablegen.basics.work import in_threads, thread_count
from tablegen.two_rates import outcomes
from tablegen.two_rates.rule import Rule
from tablegen.two_rates.rules.taillard import TAILLARD


def max_s(a: ArrayLike, n_a: ArrayLike, b: ArrayLike, n_b: ArrayLike) -> Any:
    """The maximum over p of P(X ≥ a | n_a, p) · P(Y ≤ b | n_b, p). It is not a p-value.

    Parameters
    ----------
    a, n_a, b, n_b : int or array_like
        A has `a` successes in `n_a` runs and B has `b` in `n_b`. Arrays broadcast.

    Returns
    -------
    float or ndarray
        Good to 1e-10 relative. For values under 1e-300, use `log_max_s`.

    Raises
    ------
    InputError
        If a count is not valid. In an array, it is named by its index.

    References
    ----------
    É. Taillard, Ph. Wälti and J. Zuber, "Un nouveau test statistique pour la comparaison de
    proportions", FRANCORO 2004.

    Examples
    --------
    >>> import tablegen
    >>> round(tablegen.max_s(9, 10, 4, 10), 5)
    0.00819
    """
    value = np.exp(log_max_s(a, n_a, b, n_b))
    return value if value.ndim else float(value)


def log_max_s(a: ArrayLike, n_a: ArrayLike, b: ArrayLike, n_b: ArrayLike) -> Any:
    """The natural logarithm of `max_s`, which never underflows.

    Parameters
    ----------
    a, n_a, b, n_b : int or array_like
        As for `max_s`.

    Returns
    -------
    float or ndarray
        Good to 1e-10 or, for a large logarithm, to 1e-12 of it.

    Raises
    ------
    InputError
        If a count is not valid.

    Examples
    --------
    >>> import tablegen
    >>> round(tablegen.log_max_s(600, 600, 0, 600), 3)
    -831.777
    """
    cells, shape, _ = checked_cells(a, n_a, b, n_b)
    if not shape:
        return float(outcomes.log_max_s(cells)[0, 0])
    step = TAILLARD.outcomes_per_job(2 * cells.max(initial=0)) // 5
    jobs = [cells[start : start + step] for start in range(0, len(cells) or 1, step)]
    parts = in_threads(lambda job: outcomes.log_max_s(job)[0], jobs, thread_count(None), "max S")
    return np.concatenate(list(parts)).reshape(shape)


def checked_outcome(
    a: object, n_a: object, b: object, n_b: object, *, rule: Rule = TAILLARD
) -> outcomes.Outcome:
    outcome = outcomes.Outcome(*counts(a, n_a, ("a", "n_a")), *counts(b, n_b, ("b", "n_b")))
    rule.check_runs(max(outcome))
    return outcome


def checked_cells(a: Any, n_a: Any, b: Any, n_b: Any, rule: Rule = TAILLARD) -> Cells:
    def is_sound(a: np.ndarray, n_a: np.ndarray, b: np.ndarray, n_b: np.ndarray) -> np.ndarray:
        in_range = (np.minimum(n_a, n_b) >= 1) & (np.maximum(n_a, n_b) <= rule.most_runs)
        return in_range & (a <= n_a) & (b <= n_b)

    given = {"a": a, "n_a": n_a, "b": b, "n_b": n_b}
    return broadcast_counts(given, partial(checked_outcome, rule=rule), is_sound)
