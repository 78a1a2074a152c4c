"""Reading staircases from a sweep's one flat array, as they are or mirrored."""

import numpy as np

from tablegen.numerics.jit import inner, kernel


@inner
def _mirror(b_max: np.ndarray, steps: np.ndarray, mirrored: np.ndarray) -> None:
    """The staircase for swapped sizes: (a, b) becomes (n_b − b, n_a − a)."""
    n_b = len(mirrored) - 1
    for i in range(n_b + 2):
        steps[i] = 0
    # Unsigned indices spare numba's test for negative ones. The last write is the greatest.
    for failures in range(len(b_max)):
        steps[np.uint32(n_b - int(b_max[np.uint32(len(b_max) - 1 - failures)]))] = failures + 1
    highest = steps[n_b + 1] * 0
    for i in range(n_b + 1):
        highest = max(highest, steps[i])
        mirrored[i] = highest - 1


@kernel
def read_rows(
    store: np.ndarray,
    places: tuple[np.ndarray, np.ndarray, np.ndarray],
    mirrors: bool,
    sizes_b: np.ndarray,
    rows: np.ndarray,
) -> None:
    """The staircase for each n_b. If `mirrors`, only those with n_a ≤ n_b are in `store`.

    `places` are the `ends`, `lists` and `remaining` of `Pairs`.
    """
    n_a, (ends, lists, remaining) = rows.shape[1] - 1, places
    steps = np.empty(n_a + 2, np.int64)
    for i in range(len(sizes_b)):
        turned, row = mirrors and sizes_b[i] < n_a, rows[i]
        first, second = (sizes_b[i], n_a) if turned else (n_a, sizes_b[i])
        start = ends[first] - remaining[lists[first], second] * (first + 1)
        b_max = store[start : start + first + 1]
        if turned:
            _mirror(b_max, steps, row)
        else:
            for a in range(n_a + 1):
                row[a] = b_max[a]
