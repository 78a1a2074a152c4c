"""The table that `make difference` writes."""

import tablegen
from tablegen.basics.files import PathLike
from tablegen.publish.standard import Item, write_set

_ABOUT = (
    "Written by `make difference`, for n_a = 1–15 and n_b = 1–13. To print some of these sizes, "
    "use `tablegen table difference --na 10 --nb 10 -o table.pdf`."
)
_KEY = "`lower` and `upper` are the limits for a/n_a − b/n_b, rounded outwards."


def write(folder: PathLike) -> list[Item]:
    about = "The exact 95% interval for the difference, for every outcome"
    items = [Item("difference-0.95", about, tablegen.difference_table(), ("csv",))]
    return write_set(folder, "difference", items, "Intervals for a difference", [_ABOUT], key=_KEY)
