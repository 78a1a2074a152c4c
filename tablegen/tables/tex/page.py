"""The room that a table has, and the type that it is set in. Lengths are in TeX points."""

from collections.abc import Sequence
from dataclasses import dataclass

from tablegen.tables.model import Table, Text
from tablegen.tables.tex import measure

GROUP_SPACE = 3.0  # above every fifth row
ACROSS = 11.0  # least between pieces side by side
DOWN = 9.0  # between bands of pieces


@dataclass(frozen=True)
class Style:
    size: int
    leading: float
    gap: float  # between columns
    even: float = 0  # narrower columns of numbers to look up are padded to this many ems


@dataclass(frozen=True)
class Page:
    width: float
    height: float
    title_size: float = 10
    title_space: float = 3
    prose_size: float = 9
    rules: float = 9  # the three rules of a piece, with their space
    least_leading: float | None = None  # if a table may be squeezed to save a page
    trims: bool = False  # columns that a block implies are left out
    folds: bool = True  # a long block may be folded into columns, and repeat its labels

    @property
    def prose_room(self) -> float:
        """In ems. Running text is narrower than `measure` allows for."""
        return self.width / (self.prose_size if self.prose_size <= 8 else 0.93 * self.prose_size)

    def centres(self, texts: Sequence[Text]) -> bool:
        """Single lines are centred, like the grid that they belong to."""
        return all(measure.lines(text, self.prose_room) == 1 for text in texts)

    def heading_height(self, table: Table) -> float:
        lines = measure.lines(("Table 10: ", table.title), self.width / self.title_size)
        return 1.21 * self.title_size * lines + self.title_space + self._height(table.caption)

    def notes_height(self, table: Table) -> float:
        return sum(self._height(note) + 3 for note in table.notes) + 3 * bool(table.notes)

    def _height(self, text: Text) -> float:
        return (self.prose_size + 2) * measure.lines(text, self.prose_room) if text else 0
