"""Groups of measurements, checked, and put in a unit in which nothing overflows."""

import logging
from dataclasses import dataclass
from math import frexp, ldexp, sqrt
from typing import Any

import numpy as np

from tablegen.basics.arrays import Floats
from tablegen.basics.errors import InputError
from tablegen.basics.inputs import exact_number

LARGEST = 1e300


@dataclass(frozen=True)
class Samples:
    """One or two named groups. Paired groups have equal lengths and match place by place."""

    names: tuple[str, ...]
    groups: tuple[Floats, ...]
    paired: bool = False

    def compared(self) -> "Samples":
        """The groups that a test sees: pairs become one group of differences."""
        if not self.paired:
            return self
        return Samples((" − ".join(self.names),), (self.groups[0] - self.groups[1],))


def checked_samples(names: list[str], groups: list[Any], paired: bool) -> Samples:
    """Leave out missing values, with a note, and refuse what no test can use."""
    arrays = [_floats(group, name) for group, name in zip(groups, names, strict=True)]
    if paired:
        if len(arrays) != 2:
            raise InputError("A paired test needs two groups, but there is one. Give the other.")
        if len(arrays[0]) != len(arrays[1]):
            raise InputError(
                f"A paired test needs groups of one length, but {names[0]} has {len(arrays[0])} "
                f"values and {names[1]} has {len(arrays[1])}. Give both values of each pair."
            )
        whole = ~np.isnan(arrays[0] + arrays[1])
        _note_missing(int((~whole).sum()), "incomplete pair", " and ".join(names))
        arrays = [values[whole] for values in arrays]
    for i, name in enumerate(names):
        missing = np.isnan(arrays[i])
        _note_missing(int(missing.sum()), "missing value", name)
        arrays[i] = arrays[i][~missing]
        if len(arrays[i]) < 2:
            amount = "only one" if len(arrays[i]) else "no"
            cause = f"There is {amount} whole pair" if paired else f"{name} has {amount} value"
            raise InputError(f"{cause}, so the spread is unknown. Give at least two.")
    samples = Samples(tuple(names), tuple(arrays), paired)
    _refuse_constant(samples)
    return samples


def real_number(value: object, name: str) -> float:
    number = exact_number(value, name)
    if abs(number) > LARGEST:
        raise InputError(f"{name} is {value}, past the limit of {LARGEST:g}. Use a larger unit.")
    return float(number)


def standardised(values: Floats) -> tuple[float, float, Floats]:
    """The mean, the deviation (ddof 0), and the values in deviations from the mean."""
    unit = ldexp(1, max(frexp(max(values.max(), -values.min()))[1], -1000))
    origin = float(values[0]) / unit
    scores = values / unit - origin  # exact for close values, so a large offset costs no digits
    shift = float(scores.mean())
    scores -= shift
    spread = sqrt(np.square(scores).mean())
    scores /= spread or 1
    return (origin + shift) * unit, spread * unit, scores


def _floats(group: Any, name: str) -> Floats:
    try:
        if np.iscomplexobj(group) or np.asarray(group).dtype.kind in "mM":
            raise InputError(f"{name} must hold real numbers. Convert it first.")
        values: Floats = np.ma.filled(np.ma.asarray(group, dtype=float), np.nan)
    except InputError:
        raise
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must hold only numbers ({error}). Mend or drop it.") from None
    if values.ndim != 1:
        raise InputError(f"{name} must be a flat list of numbers, but has shape {values.shape}.")
    if (huge := np.abs(values) > LARGEST).any():
        raise InputError(
            f"{name} holds {values[huge][0]}, past the limit of {LARGEST:g}. Mend or drop it."
        )
    return values


def _note_missing(count: int, kind: str, name: str) -> None:
    if count:
        plural = "s" if count > 1 else ""
        logging.getLogger("tablegen").info("Left out %d %s%s of %s.", count, kind, plural, name)


def _refuse_constant(samples: Samples) -> None:
    # Differences of decimals that are equal on paper still differ in their last bits.
    largest = [np.abs(values).max() for values in samples.groups]
    noise = 4 * np.finfo(float).eps * np.array([max(largest)] if samples.paired else largest)
    compared = samples.compared()
    if np.all([np.ptp(values) for values in compared.groups] <= noise):
        causes = (
            f"every value of {name} is {values[0]:.12g}"
            for name, values in zip(compared.names, compared.groups, strict=True)
        )
        raise InputError(
            f"The data are constant: {' and '.join(causes)}. With no spread there is nothing to "
            "judge a difference by. Check the column, or record more digits."
        )
