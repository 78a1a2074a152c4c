"""The one call to the HiGHS solver."""

import json
import sys

import numpy as np

from tablegen.basics.errors import InputError
from tablegen.basics.work import interruptible

MOST_SECONDS = 600.0

_OPTIONS = {
    "output_flag": False,
    "mip_rel_gap": 0.0,
    "time_limit": MOST_SECONDS,
    # We bring a good first solution, and these cost more than they save.
    "mip_heuristic_run_feasibility_jump": False,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_rens": False,
    "mip_heuristic_run_root_reduced_cost": False,
    "mip_allow_cut_separation_at_nodes": False,
}


def maximise(
    weights: np.ndarray, rows: np.ndarray, limits: np.ndarray, start: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The x in [0, 1] with `rows` x ≤ `limits` and the greatest weight, and each row's price.

    Given a feasible `start`, x is whole. A result that is not proved optimal is an error.
    """
    if sys.platform == "emscripten":
        return _maximise_in_browser(weights, rows, limits, start)
    import highspy

    solver, count = highspy.Highs(), len(weights)
    for option, value in (_OPTIONS | {"threads": 1}).items():
        solver.setOptionValue(option, value)
    columns = np.arange(count, dtype=np.int32)
    solver.addVars(count, np.zeros(count), np.ones(count))
    solver.changeColsCost(count, columns, -weights)
    row, column = rows.nonzero()
    starts, no_floor = row.searchsorted(np.arange(len(rows))), np.full(len(rows), -np.inf)
    solver.addRows(len(rows), no_floor, limits, len(row), starts, column, rows[row, column])
    if start is not None:
        solver.changeColsIntegrality(count, columns, np.ones(count, np.uint8))
        solver.setSolution(count, columns, start.astype(float))
    # HiGHS fixes its thread count for each calling thread, so the caller's must not be used.
    interruptible(solver.run, long=True)
    if (status := solver.getModelStatus()) != highspy.HighsModelStatus.kOptimal:
        raise _unproved(solver.modelStatusToString(status))
    solution = solver.getSolution()
    return np.array(solution.col_value), -np.array(solution.row_dual)


def _maximise_in_browser(
    weights: np.ndarray, rows: np.ndarray, limits: np.ndarray, start: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """The same solver, compiled for the web. The site's worker provides it."""
    from highs_js import solve  # type: ignore[import-not-found]

    (height, count), (row, column) = rows.shape, rows.nonzero()
    shape = {"numRows": height, "numCols": count}
    matrix = {"format": "csr", "starts": row.searchsorted(np.arange(height + 1))}
    model = shape | {
        "matrix": shape | matrix | {"indices": column, "values": rows[row, column]},
        "colCost": -weights,
        "colLower": np.zeros(count),
        "colUpper": np.ones(count),
        "rowUpper": limits,
        "integrality": [int(start is not None)] * count,
    }
    problem = {"model": model, "options": _OPTIONS, "start": None if start is None else 1.0 * start}
    proved, shares, prices = json.loads(solve(json.dumps(problem, default=np.ndarray.tolist)))
    if not proved:
        raise _unproved("the solver stopped")
    return np.array(shares), -np.array(prices)


def _unproved(cause: str) -> InputError:
    return InputError(
        f"The region could not be proved optimal ({cause}). Use the rule csm, which is nearly as "
        "powerful."
    )
