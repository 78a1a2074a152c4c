"""`tablegen.max_s` and `tablegen.log_max_s`."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tablegen.basics.errors import InputError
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

    Examples
    --------
    >>> import tablegen
    >>> round(tablegen.log_max_s(600, 600, 0, 600), 3)
    -831.777
    """
    if all(type(count) is int for count in (a, n_a, b, n_b)):
        return float(outcomes.log_max_s(checked_outcome(a, n_a, b, n_b).row())[0, 0])
    cells, shape = _checked_cells(a, n_a, b, n_b)
    step = TAILLARD.outcomes_per_job(2 * cells.max(initial=0)) // 5
    jobs = [cells[start : start + step] for start in range(0, len(cells) or 1, step)]
    parts = in_threads(lambda job: outcomes.log_max_s(job)[0], jobs, thread_count(None), "max S")
    values = np.concatenate(list(parts)).reshape(shape)
    return values if shape else float(values)


def checked_outcome(
    a: object, n_a: object, b: object, n_b: object, *, rule: Rule = TAILLARD
) -> outcomes.Outcome:
    outcome = outcomes.Outcome(*counts(a, n_a, ("a", "n_a")), *counts(b, n_b, ("b", "n_b")))
    rule.check_runs(max(outcome))
    return outcome


def _checked_cells(*given: ArrayLike) -> tuple[np.ndarray, tuple[int, ...]]:
    try:
        columns = np.broadcast_arrays(*(np.asarray(part, float) for part in given))
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(
            f"a, n_a, b and n_b must be counts, or arrays of counts that broadcast: {error}"
        ) from None
    cells = np.stack(columns, axis=-1).reshape(-1, 4)
    successes, runs = cells[:, ::2], cells[:, 1::2]
    sound = (successes >= 0) & (successes <= runs) & (runs >= 1) & (runs <= TAILLARD.most_runs)
    sound &= (successes == np.rint(successes)) & (runs == np.rint(runs))
    for faulty in cells[~sound.all(axis=1)][:1].tolist():
        checked_outcome(*(repr(count).removesuffix(".0") for count in faulty))
    return cells.astype(np.int64), columns[0].shape
