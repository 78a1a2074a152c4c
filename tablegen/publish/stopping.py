"""The tables that `make stopping` writes."""

from collections.abc import Iterator

import tablegen
from tablegen.basics.files import PathLike
from tablegen.basics.sides import PRINTED_SIDES, side_name
from tablegen.publish.standard import Item, write_set

STANDARD_RUNS = (20, 30, 50, 100)

_ABOUT = (
    "Written by `make stopping`. Read one of these after every run: it says stop with a verdict, "
    "give up, or go on. Choose the table, and so the most runs, before the first run."
)
_KEY = (
    "In a CSV, after n runs each, A wins if `b <= b_max`, and one gives up if `b >= b_quit`; −1 "
    "and n + 1 mean never. In a two-sided table, a is the count of the method that leads. In a "
    "paired one, n counts the pairs that disagree, a and b those that each won, and b = n − a."
)


def stopping_items() -> Iterator[Item]:
    for paired in (False, True):
        for side in PRINTED_SIDES:
            for n in STANDARD_RUNS:
                stem = f"stopping-{'paired-' * paired}{n}-{side_name(side)}-0.05"
                most = f"{n} discordant pairs" if paired else f"{n} runs each"
                table = tablegen.stopping_table(n, 0.05, side, paired)
                yield Item(stem, f"At most {most}, {side_name(side)}, 5%", table)


def write(folder: PathLike) -> list[Item]:
    items = list(stopping_items())
    return write_set(folder, "stopping", items, "Stopping tables", [_ABOUT], _KEY)
