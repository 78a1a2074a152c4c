"""CSV of modest size, from Python rows."""

import csv
from collections.abc import Iterable, Sequence
from io import StringIO

from tablegen.basics.labels import visible

_FORMULA_STARTS = ("=", "+", "-", "@")


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """One header line and the rows. Pass each user's label through `inert` first."""
    text = StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(rows)
    return text.getvalue().encode()


def inert(label: str) -> str:
    """A label that no spreadsheet runs as a formula, and no terminal as a command."""
    label = visible(label)
    return f"'{label}" if label.lstrip().startswith(_FORMULA_STARTS) else label
