"""Bulk CSV rows as bytes. Each kernel returns how much of `out` it has filled."""

from math import exp, floor, inf, log

import numpy as np

from tablegen.numerics.jit import inner, kernel, quick

COMMA, NEWLINE, POINT, MINUS, ZERO, LETTER_E = b",\n.-0e"


@inner
def _put(out: np.ndarray, at: int, byte: int) -> int:
    out[np.uint64(at)] = byte  # An unsigned index spares numba's test for a negative one.
    return at + 1


@inner
def _put_words(words: np.ndarray, at: int, text: np.ndarray, length: int) -> int:
    """Copy 32 bytes at a time. What lands past `length` is overwritten by the next piece."""
    i = 0
    while 8 * i < length:
        for j in range(i, i + 4):
            words[np.uint64(at + 8 * j)] = text[j]
        i += 4
    return at + length


@inner
def _put_digits(out: np.ndarray, at: int, value: int, width: int) -> int:
    rest, ten = np.uint64(value), np.uint64(10)
    for i in range(width):
        out[np.uint64(at + width - 1 - i)] = np.uint64(ZERO) + rest % ten
        rest //= ten
    return at + width


@inner
def _put_integer(out: np.ndarray, at: int, value: int) -> int:
    if value < 0:
        at, value = _put(out, at, MINUS), -value
    width, bound = 1, 10
    while value >= bound:
        width, bound = width + 1, bound * 10
    return _put_digits(out, at, value, width)


@inner
def _put_probability(out: np.ndarray, at: int, log_value: float, digits: int) -> int:
    """exp(`log_value`) in the style of %g, however small it is."""
    if log_value == -inf:
        return _put(out, at, ZERO)
    # Many true values end in an exact half. The nudge rounds them the same way on any machine.
    log_value += 2e-13
    exponent, places = floor(log_value / log(10.0)), digits - 1
    mantissa = int(exp(log_value - exponent * log(10.0)) * 10.0**places + 0.5)
    if mantissa >= 10**digits:
        mantissa, exponent = mantissa // 10, exponent + 1
    while places > 0 and mantissa % 10 == 0:
        mantissa, places = mantissa // 10, places - 1
    if -4 <= exponent < 0:
        places, exponent = places - exponent, 0
    at = _put_integer(out, at, mantissa // 10**places)
    if places:
        at = _put_digits(out, _put(out, at, POINT), mantissa, places)
    return _put_integer(out, _put(out, at, LETTER_E), exponent) if exponent else at


@kernel
def size_texts(log_sizes: np.ndarray, texts: np.ndarray) -> None:
    """Each true size as the start of a row of `texts`."""
    for i in range(len(log_sizes)):
        # A supremum is found from below, so an exact half needs a greater nudge.
        _put_probability(texts[i], 0, log_sizes[i] + 2e-11, 10)


@kernel
def staircase_lines(
    starts: tuple[np.ndarray, np.ndarray],
    rows: np.ndarray,
    joints: tuple[np.ndarray, np.ndarray],
    numbers: tuple[np.ndarray, np.ndarray],
    words: np.ndarray,
) -> int:
    """For each entry: its row's start, a, b_max and its row's end.

    A row's joint is its end and then its start, so that a line needs one copy.
    The texts come as words with lengths. `numbers` has "-1,", "0,", "1," and so on, a word each.
    `words[i]` is the eight bytes of the output from byte i on.
    """
    at, digits, widths = 0, numbers[0], quick(numbers[1])
    for i in range(len(rows)):
        joint, length, row = joints[0][i], int(joints[1][i]), quick(rows[i])
        at = _put_words(words, at, starts[0][i], int(starts[1][i]))
        for a in range(len(row)):
            words[np.uint64(at)] = digits[a + 1]
            at, b = at + widths[a + 1], np.uint64(row[a] + 1)
            words[np.uint64(at)] = digits[b]
            at = _put_words(words, at + widths[b] - 1, joint, length)
        at -= int(starts[1][i])
    return at


@kernel
def value_lines(cells: np.ndarray, logs: np.ndarray, digits: np.ndarray, out: np.ndarray) -> int:
    """n_a,n_b,a,b for each cell, then a probability from each row of `logs`."""
    at, cells, logs, digits = 0, quick(cells), quick(logs), quick(digits)
    for i in range(len(cells)):
        for field in (1, 3, 0, 2):
            at = _put(out, _put_integer(out, at, cells[i, field]), COMMA)
        for column in range(len(logs)):
            at = _put(out, _put_probability(out, at, logs[column, i], digits[column]), COMMA)
        out[at - 1] = NEWLINE
    return at
