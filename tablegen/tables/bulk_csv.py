"""CSV of millions of rows, written by kernels."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from tablegen.tables.csv_kernels import size_texts, staircase_lines, value_lines


def staircase_csv(
    head: str, sizes_b: np.ndarray, rows: np.ndarray, tail: str, log_sizes: np.ndarray
) -> memoryview:
    """`head`, then n_b,a,b_max, then `tail` and the row's size if `log_sizes` is not empty."""
    numbers, sizes = _numbers(max(rows.shape[1], int(sizes_b[-1])).bit_length()), _sizes(log_sizes)
    starts = [f"{head}{n_b}," for n_b in sizes_b.tolist()]
    ends = [f"{tail}{size}\n" for size in sizes or [""] * len(rows)]
    joints = _words([end + start for end, start in zip(ends, starts, strict=True)], 32)
    out = np.empty((rows.size + 1) * (joints[1].max() + 16) + 32, np.uint8)
    words = np.ndarray(len(out) - 7, np.uint64, out, strides=1)
    return out[: staircase_lines(_words(starts, 32), rows, joints, numbers, words)].data


def values_csv(cells: np.ndarray, logs: np.ndarray, digits: Sequence[int]) -> memoryview:
    """n_a,n_b,a,b and a probability for each row of `logs`, to that many significant digits."""
    out = np.empty(len(cells) * (28 + 24 * len(digits)), np.uint8)
    return out[: value_lines(cells, logs, np.array(digits), out)].data


def _sizes(log_sizes: np.ndarray) -> list[str]:
    texts = np.zeros((len(log_sizes), 32), np.uint8)
    if len(log_sizes):
        size_texts(log_sizes, texts)
    return texts.view("S32").ravel().astype(str).tolist()


@cache
def _numbers(bits: int) -> tuple[np.ndarray, np.ndarray]:
    words, lengths = _words([f"{number}," for number in range(-1, 2**bits)], 8)
    return words.ravel(), lengths


def _words(texts: list[str], multiple: int) -> tuple[np.ndarray, np.ndarray]:
    """ASCII texts as rows of eight-byte words, a `multiple` of bytes long, and their lengths."""
    lengths = np.fromiter(map(len, texts), np.int64)
    padded = np.array(texts, f"S{-(-lengths.max() // multiple) * multiple}")
    return padded.view(np.uint64).reshape(len(texts), -1), lengths
