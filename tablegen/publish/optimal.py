"""The tables that `make optimal` writes."""

from tablegen.basics.files import PathLike
from tablegen.publish.standard import Item, critical_items, write_set
from tablegen.two_rates.request import SIZES_A, SIZES_B

_ABOUT = (
    "Written by `make optimal`, for n_a = 1–15 and n_b = 1–13. Of all staircase regions whose "
    "true size is at most 5%, each has the greatest average power."
)


def write(folder: PathLike) -> list[Item]:
    items = list(critical_items("optimal", SIZES_A, SIZES_B, 0.05))
    return write_set(folder, "optimal", items, "Optimal tables", [_ABOUT])
