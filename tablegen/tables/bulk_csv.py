"""CSV of millions of rows, written by kernels."""

from collections.abc import Sequence

import numpy as np

from tablegen.tables.csv_kernels import staircase_lines, value_lines


def staircase_csv(
    head: str, sizes_b: np.ndarray, rows: np.ndarray, tail: str, log_sizes: np.ndarray
) -> memoryview:
    """`head`, then n_b,a,b_max, then `tail` and the row's size if `log_sizes` is not empty."""
    out = np.empty(rows.size * (len(head) + len(tail) + 22 + 24 * bool(len(log_sizes))), np.uint8)
    return out[: staircase_lines(_bytes(head), sizes_b, rows, _bytes(tail), log_sizes, out)].data


def values_csv(cells: np.ndarray, logs: np.ndarray, digits: Sequence[int]) -> memoryview:
    """n_a,n_b,a,b and a probability for each row of `logs`, to that many significant digits."""
    out = np.empty(len(cells) * (28 + 24 * len(digits)), np.uint8)
    return out[: value_lines(cells, logs, np.array(digits), out)].data


def _bytes(text: str) -> np.ndarray:
    return np.frombuffer(text.encode(), np.uint8)
