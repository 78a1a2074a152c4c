"""What every result that prints as a table can do."""

from abc import ABC, abstractmethod
from io import BytesIO
from typing import TYPE_CHECKING, Any

from tablegen.basics.errors import InputError
from tablegen.basics.files import Chunks, PathLike, write_file
from tablegen.tables.formats import format_of, render
from tablegen.tables.model import Table
from tablegen.tables.printing import Printing

if TYPE_CHECKING:
    import pandas

MOST_FRAME_ROWS = 100_000_000


def check_frame_rows(rows: int) -> None:
    if rows > MOST_FRAME_ROWS:
        raise InputError(
            f"{rows:,} rows are past the limit of {MOST_FRAME_ROWS:,} for a DataFrame. "
            'Use save("file.csv"), or ask for fewer sizes.'
        )


class Printable(ABC):
    """A subclass gives its tables and its CSV; `options` go to whichever of them is needed.

    The `to_…` methods return their result. To write a file, use `save`.
    """

    @abstractmethod
    def tables(self) -> tuple[Table, ...]:
        """The result in the neutral model that the renderers read."""

    @abstractmethod
    def csv_chunks(self) -> Chunks:
        """The CSV as a stream of bytes."""

    def chunks(self, format: str, standalone: bool = False, **options: Any) -> Chunks:
        """The result in any format, as a stream of bytes."""
        printing = Printing.taken_from(options, standalone)
        if format == "csv":
            return self.csv_chunks(**options)
        return [render(self.tables(**options), format, printing)]

    def save(self, path: PathLike, standalone: bool = False, **options: Any) -> None:
        """Write a file, whole or not at all, in the format that its ending names."""
        write_file(path, self.chunks(format_of(path), standalone, **options))

    def to_csv(self, **options: Any) -> str:
        return self._text("csv", False, options)

    def to_markdown(self, **options: Any) -> str:
        return self._text("md", False, options)

    def to_latex(self, *, standalone: bool = False, **options: Any) -> str:
        """A fragment for `\\input` that needs only booktabs, or a whole document."""
        return self._text("tex", standalone, options)

    def to_html(self, *, standalone: bool = False, **options: Any) -> str:
        return self._text("html", standalone, options)

    def to_frame(self, **options: Any) -> "pandas.DataFrame":
        """The rows and columns of the CSV."""
        import pandas

        text = BytesIO(b"".join(self.csv_chunks(**options)))
        return pandas.read_csv(text)

    def _repr_html_(self) -> str | None:
        return self.to_html()

    def _text(self, format: str, standalone: bool, options: dict[str, Any]) -> str:
        return b"".join(self.chunks(format, standalone, **options)).decode()
