"""Moving staircases into a sweep's one flat array, as they are and mirrored."""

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
        steps[np.uint32(n_b - b_max[np.uint32(len(b_max) - 1 - failures)])] = failures + 1
    highest = steps[n_b + 1] * 0
    for i in range(n_b + 1):
        highest = max(highest, steps[i])
        mirrored[i] = highest - 1


@kernel
def store_rows(
    rows: np.ndarray, sizes_b: np.ndarray, starts: np.ndarray, ranks: np.ndarray, store: np.ndarray
) -> None:
    """Store each staircase for (n_a, n_b) and for (n_b, n_a), as far as they are wanted.

    The pair (m, n) begins at starts[m] + ranks[n] (m + 1), and is unwanted if either is −1.
    """
    n_a = rows.shape[1] - 1
    steps = np.empty(sizes_b[-1] + 2, np.int64)
    for i in range(len(sizes_b)):
        n_b, row = sizes_b[i], rows[i]
        if starts[n_a] >= 0 and ranks[n_b] >= 0:
            target = store[starts[n_a] + ranks[n_b] * (n_a + 1) :]
            for a in range(n_a + 1):
                target[a] = row[a]
        if n_b != n_a and starts[n_b] >= 0 and ranks[n_a] >= 0:
            start = starts[n_b] + ranks[n_a] * (n_b + 1)
            _mirror(row, steps, store[start : start + n_b + 1])
