"""The base of every result."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import chain
from typing import TYPE_CHECKING, Any, Self

from tablegen.basics.console import for_console
from tablegen.basics.errors import InputError, UnknownOption
from tablegen.basics.files import Chunks, PathLike, write_file
from tablegen.tables import columns as data
from tablegen.tables.columns import Batch, Column
from tablegen.tables.formats import format_of, render
from tablegen.tables.model import Table
from tablegen.tables.printing import KEYWORDS, Printing

if TYPE_CHECKING:
    import pandas

MOST_FRAME_ROWS = 100_000_000
MOST_RECORDS = 5_000_000
_MOST_NOTEBOOK_ROWS = 20_000


class Result(ABC):
    """What every result can do.

    The `to_…` methods return their text or data, and only `save` writes a file. Each of them takes
    the options of the result's `view`, and refuses any other. Those that print a table, which are
    `to_markdown`, `to_latex`, `to_html` and `save`, also take these:

    caption : str
        Your own caption, as plain text. The rule, the side and the level move to a note.
    label : str
        The whole name for `\\ref`, or the anchor in HTML and Markdown, such as "tab:results".
    width : str or float
        "column", "text", "page", "slide", a length such as "84mm", or TeX points.
    bare : bool
        The grid alone, without float, caption or notes.
    """

    @abstractmethod
    def tables(self) -> tuple[Table, ...]:
        """The result in the neutral model that every printed format reads."""

    @abstractmethod
    def columns(self) -> tuple[Column, ...]:
        """The columns of the CSV, the frame, the JSON and the Data Package schema."""

    @abstractmethod
    def batches(self) -> Iterable[Batch]:
        """The unrounded values of those columns, some rows at a time."""

    def view(self) -> Self:
        """The same result, arranged as its keywords ask. Here there are none."""
        return self

    def row_count(self) -> int:
        """The number of rows, from a result that can have very many."""
        return 0

    def csv_body(self) -> Chunks:
        """The lines below the header. A result with millions of them writes them by a kernel."""
        columns = self.columns()
        return (data.csv_lines(columns, batch) for batch in self.batches())

    def as_dict(self) -> dict[str, Any]:
        """What `to_dict` gives. A result that is one answer puts its values at the top."""
        return {"rows": self.records()}

    def text(self) -> str:
        """What `print` shows."""
        return repr(self)

    def records(self) -> list[dict[str, Any]]:
        """A dictionary for each row."""
        self._check_rows(MOST_RECORDS, "a dictionary or JSON")
        columns = self.columns()
        return [record for batch in self.batches() for record in data.records(columns, batch)]

    def chunks(self, format: str, standalone: bool = False, **options: Any) -> Chunks:
        """The result in any format, as a stream of bytes."""
        options.setdefault("command", _call(self, standalone, options))
        printing = Printing.taken_from(options, standalone)
        if format in ("csv", "json"):
            printing.refuse_for(format)
        if format == "json":
            import json

            return [f"{json.dumps(self.to_dict(**options), indent=2)}\n".encode()]
        view = self._viewed(options)
        if format == "csv":
            header = ",".join(column.name for column in view.columns())
            return chain([f"{header}\n".encode()], view.csv_body())
        return [render(view.tables(), format, printing)]

    def save(self, path: PathLike, standalone: bool = False, **options: Any) -> None:
        """Write a file, whole or not at all, in the format that its ending names."""
        write_file(path, self.chunks(format_of(path), standalone, **options))

    def to_csv(self, **options: Any) -> str:
        """One header line, and the rows."""
        return self._decoded("csv", False, options)

    def to_markdown(self, **options: Any) -> str:
        """GitHub-flavoured Markdown."""
        return self._decoded("md", False, options)

    def to_latex(self, *, standalone: bool = False, **options: Any) -> str:
        """A fragment for `\\input` that needs only booktabs, or a whole document."""
        return self._decoded("tex", standalone, options)

    def to_html(self, *, standalone: bool = False, **options: Any) -> str:
        """A fragment, or a whole page."""
        return self._decoded("html", standalone, options)

    def to_json(self, **options: Any) -> str:
        """`to_dict`, as `--json` prints it."""
        return self._decoded("json", False, options)

    def to_dict(self, **options: Any) -> dict[str, Any]:
        """Every number, unrounded, in plain Python types."""
        return self._viewed(options).as_dict()

    def to_frame(self, **options: Any) -> "pandas.DataFrame":
        """The rows and columns of the CSV, unrounded and with labels as typed."""
        view = self._viewed(options)
        view._check_rows(MOST_FRAME_ROWS, "a DataFrame")
        return data.frame(view.columns(), view.batches())

    def schema(self, **options: Any) -> dict[str, Any]:
        """The Table Schema of the CSV, as a Data Package holds it."""
        return {"fields": [column.schema() for column in self._viewed(options).columns()]}

    def __str__(self) -> str:
        return for_console(self.text())

    def _repr_html_(self) -> str | None:
        return self.to_html() if self.row_count() <= _MOST_NOTEBOOK_ROWS else None

    def _viewed(self, options: dict[str, Any]) -> Self:
        if not options:
            return self
        known = list(inspect.signature(self.view).parameters)
        for name in options:
            if name in KEYWORDS:
                raise UnknownOption(f"The option {name} is for a printed table, not for data.")
            if name not in known:
                close = get_close_matches(name, [*known, *KEYWORDS], n=1)
                near = "".join(f" Did you mean {x}?" for x in close)
                takes = f" It takes {', '.join(known)}." if known else ""
                raise UnknownOption(f"{type(self).__name__} has no option {name}.{near}{takes}")
        return self.view(**options)

    def _check_rows(self, most: int, holder: str) -> None:
        if (rows := self.row_count()) > most:
            raise InputError(
                f"{rows:,} rows are past the limit of {most:,} for {holder}. Write a .csv file, "
                "or ask for fewer."
            )

    def _decoded(self, format: str, standalone: bool, options: dict[str, Any]) -> str:
        return b"".join(self.chunks(format, standalone, **options)).decode()


def _call(result: Result, standalone: bool, options: dict[str, Any]) -> str:
    """What stands for the command, in the comment that opens LaTeX."""
    given = {"standalone": True} if standalone else {}
    listed = ", ".join(f"{name}={value!r}" for name, value in (given | options).items())
    return f"{type(result).__name__}.to_latex({listed}) in Python"
