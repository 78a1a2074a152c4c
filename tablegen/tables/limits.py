"""How much is worth printing."""

from collections.abc import Iterable

from tablegen.basics.errors import InputError
from tablegen.tables.model import Table

MOST_CELLS = 1_000_000
MOST_PAGES = 1_000
MEND = "Ask for less, or write CSV, to a file whose name ends in .csv."


def check_cells(cells: int) -> None:
    if cells > MOST_CELLS:
        raise InputError(
            f"That is about {cells:,} cells, past the limit of {MOST_CELLS:,} "
            f"for a printed table. {MEND}"
        )


def check_tables(tables: Iterable[Table]) -> None:
    check_cells(sum(len(b.header) * len(b.rows) for table in tables for b in table.blocks))
