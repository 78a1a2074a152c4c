"""Counts that come as numbers, arrays or the columns of a frame."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from tablegen.basics.errors import InputError


class Cells(NamedTuple):
    """A row of counts for each entry of the broadcast arguments."""

    rows: np.ndarray
    shape: tuple[int, ...] = ()
    labels: Any = None  # the index of a pandas column


def broadcast_counts(
    given: Mapping[str, Any],
    check: Callable[..., Sequence[int]],
    is_sound: Callable[..., np.ndarray],
) -> Cells:
    """`check` reads one row, or says what is wrong with it. `is_sound` screens whole columns."""
    if all(map(_is_scalar, given.values())):
        return Cells(np.array([check(*given.values())], np.int64))
    columns, labels = broadcast_numbers(given)
    sound = is_sound(*columns)
    for array in columns:
        sound &= array >= 0 if array.dtype.kind != "f" else (array >= 0) & (array == array.round())
    if not sound.all():
        place, index = first_index(~sound, labels)
        try:
            check(*(str(column[place]).removesuffix(".0") for column in columns))
        except InputError as error:
            raise InputError(f"At index {index}: {error}") from None
    rows = np.stack(columns, axis=-1, dtype=np.int64, casting="unsafe")
    return Cells(rows.reshape(-1, len(columns)), columns[0].shape, labels)


def broadcast_numbers(given: Mapping[str, Any]) -> tuple[Sequence[np.ndarray], Any]:
    """Arrays of one shape, with NaN for what is no number; and their pandas index, if any."""
    arrays = {name: _numbers(values, name) for name, values in given.items()}
    try:
        columns = np.broadcast_arrays(*arrays.values())
    except ValueError:
        shapes = ", ".join(f"{name} {array.shape}" for name, array in arrays.items())
        raise InputError(f"These shapes do not broadcast: {shapes}.") from None
    return columns, _labels(given, columns[0].shape)


def first_index(faulty: np.ndarray, labels: Any = None) -> tuple[tuple[Any, ...], str]:
    """The place of the first fault, and its index as a message gives it."""
    place = np.unravel_index(faulty.argmax(), faulty.shape)
    return place, ", ".join(map(str, place)) if labels is None else repr(labels.tolist()[place[0]])


def _is_scalar(value: Any) -> bool:
    return type(value) is int or (not isinstance(value, list | tuple) and np.ndim(value) == 0)


def _numbers(values: Any, name: str) -> np.ndarray:
    try:
        if np.ma.is_masked(values):
            return values.astype(float).filled(np.nan)
        array = np.asarray(values)
        if array.dtype.kind in "OUS":
            return np.array([*map(_number, array.ravel().tolist())]).reshape(array.shape)
        if array.dtype.kind in "iuf":
            return array
    except ValueError:
        pass
    raise InputError(f"{name} must be a count or an array of counts, not {str(values)[:40]!r}.")


def _number(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return np.nan


def _labels(given: Mapping[str, Any], shape: tuple[int, ...]) -> Any:
    """pandas matches rows by label and numpy by place, so the two must come to the same."""
    indexes = {
        name: values.index
        for name, values in given.items()
        if hasattr(values, "iloc") and values.shape == shape
    }
    first = next(iter(indexes), None)
    for name, index in indexes.items():
        if not index.equals(indexes[str(first)]):
            raise InputError(
                f"{first} and {name} have different indexes. Align them or, to match their rows "
                "by position, pass .to_numpy()."
            )
    return indexes[first] if first and len(shape) == 1 else None
