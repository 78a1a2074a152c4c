"""Cut a block into pieces that fit a page, and wrap its long cells."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from math import ceil, inf

from tablegen.basics.errors import InputError, option
from tablegen.tables.limits import MEND
from tablegen.tables.model import Block, Strong, Text
from tablegen.tables.tex import measure
from tablegen.tables.tex.cuts import even_runs, full_runs
from tablegen.tables.tex.page import ACROSS, GROUP_SPACE, Page, Style
from tablegen.tables.text import alignment, figure_and_mark, group_starts, short_title, spans

_MIDRULE = 5.0  # with the space around it
_KEY_SPACE = 2.0  # more between the cells and a keyed block's stub or tail
_SPAN_RULE = 3.5
_WRAPS = (inf, 24, 18, 13, 10, 7, 5)  # column widths to try, in ems
_LONGEST_WORD = 10  # ems; a longer word may be broken
_FIGURES = 18  # ems; a cell of figures up to this wide stays on one line
# In a grid of numbers to look up, the labels come again past these.
_MOST_COLUMNS, _MOST_ROWS = 16, 30
_FEWEST_COLUMNS = 4  # a narrower piece of a triangle looks like a stray


@dataclass(frozen=True)
class Piece:
    """Some rows and columns of a block, under its header."""

    grid: "Grid"
    rows: Sequence[int]
    columns: Sequence[int]
    rooms: Sequence[float]  # the width of each column of the block, in ems
    spaced: set[int]  # rows with space above
    reheaded: set[int]  # rows with the header above
    title: Text
    width: float
    height: float
    starts_a_band: bool = False

    @property
    def block(self) -> Block:
        return self.grid.block


class Grid:
    """A block, measured once."""

    def __init__(self, block: Block, trims: bool) -> None:
        self.block = block
        count = len(block.header)
        self.all, self.all_rows = range(count), range(len(block.rows))
        self.stub = list(range(block.stub))
        self.body = list(range(block.stub, count - block.tail))
        self.tail = list(range(count - block.tail, count))
        self.starts: set[int] = set()
        self._known_rooms: dict[range, list[float]] = {}
        self._known_widths: dict[tuple[object, ...], float] = {}
        self.natural: list[float] = []
        self.least: list[float] = []  # with no word broken
        self.firm: list[float] = []  # with no figures or interval broken
        self.snug: list[float] = []  # with only the heading wrapped, to two lines
        self.marks: list[float] = []  # what hangs beyond the figures
        self.ragged = False  # some cells are blank, as in a triangle
        self.sides = list(alignment(block))
        for j, (head, *cells) in enumerate(zip(block.header, *block.rows, strict=True)):
            distinct = set(cells)
            self.ragged |= block.keyed and j in self.body and "" in distinct
            marks: set[Text] = set()
            if self.sides[j] == "c":  # Figures must end in line.
                self.sides[j] = "r"
                parts = list(map(figure_and_mark, distinct))
                distinct, marks = {figure for figure, _ in parts}, {mark for _, mark in parts}
            widest = max(map(measure.width, distinct), default=0)
            figures = widest if self.sides[j] == "r" and widest < _FIGURES else 0
            self.snug.append(max(widest, measure.width_in_two_lines(head)))
            distinct.add(head)
            self.marks.append(max(map(measure.width, marks), default=0))
            self.natural.append(max(map(measure.width, distinct)))
            longest = max(max(measure.words(cell)) for cell in distinct)
            self.least.append(min(longest, _LONGEST_WORD))
            self.firm.append(max(figures, *map(measure.firm_width, distinct)))
        self.overhang = 0.0  # how far a span can reach past its columns once a split parts them
        self.spanned = [0.0] * count  # each column's share of what stands over it
        for text, under in (span for line in block.over for span in spans(line, self.all)):
            whole = measure.width(text)
            for j in under:
                self.spanned[j] = max(self.spanned[j], whole / len(under))
                self.natural[j] = max(self.natural[j], self.spanned[j])
                self.least[j] = max(self.least[j], self.spanned[j])
                self.snug[j] = max(self.snug[j], self.spanned[j])
                self.overhang = max(self.overhang, whole - self.natural[j])
        self.widest_cell = max((self.natural[j] for j in self.body), default=0)
        self.implied = block.implied if trims or self.ragged else ""
        self.is_dense = block.keyed and self.widest_cell < 3

    def spaces(self, columns: Sequence[int], rooms: Sequence[float], style: Style) -> list[float]:
        """What follows each column, besides the gap."""
        spaces = [max(0, self.marks[j] * style.size - style.gap / 2) for j in columns[:-1]]
        spaces += [self.marks[j] * style.size for j in columns[-1:]]
        if self.block.keyed:
            for place, j in enumerate(columns[1:]):
                inside = len(self.stub) <= j < len(self.all) - len(self.tail)
                apart = place < len(self.stub) or not inside
                spaces[place] += max(_KEY_SPACE * apart, self._padding(j, rooms, style) * inside)
        return spaces

    def width(self, columns: Sequence[int], rooms: Sequence[float], style: Style) -> float:
        key = style, *columns, *[rooms[j] for j in columns]
        if key not in self._known_widths:
            cells = sum(rooms[j] * style.size + style.gap for j in columns) - style.gap
            self._known_widths[key] = cells + sum(self.spaces(columns, rooms, style))
        return self._known_widths[key]

    def best_rooms(self, style: Style, space: Page) -> list[float]:
        """Column widths, narrowed by wrapping only where that makes the whole shorter."""
        width = space.width
        if self.is_dense or self.width(self.all, self.natural, style) <= width:
            return self.natural
        best, shortest = None, inf
        for rooms in self._narrowings(style, width):
            runs = self.column_runs(self.body, rooms, style, width)
            if all(self.width(run, rooms, style) <= width for run in runs):
                height = sum(
                    sum(self._lines(self.all_rows, run, rooms)) + self._header_lines(run, rooms) + 2
                    for run in runs
                )
                # One piece reads better than two of the same total height.
                height *= 1 if len(runs) == 1 else 2
                tallest = max(self._lines(self.all_rows, self.all, rooms), default=0)
                tallest += self._header_lines(self.all, rooms)
                if tallest * style.leading > space.height / 2:
                    height *= 1000  # The last resort, as a row cannot break.
                if height < shortest:
                    best, shortest = rooms, height
        if best is None:
            raise InputError(
                f"The row names and one column need more than {width:g} pt. Give a greater "
                f"{option('width')}, or shorter cells."
            )
        return best

    def shown(self, rows: Sequence[int]) -> list[int]:
        """The body's columns, less those that say nothing in these rows."""
        cells, implied, body = self.block.rows, self.implied, self.body
        if self.ragged:
            body = [j for j in body if any(cells[i][j] != "" for i in rows)]
        first = 0
        while implied and first < len(body) - 1:
            if any(cells[i][body[first]] not in (implied, "") for i in rows):
                break
            first += 1
        return body[first:]

    def column_runs(
        self, body: Sequence[int], rooms: Sequence[float], style: Style, width: float
    ) -> list[list[int]]:
        """The fewest runs of columns that fit, each with stub and tail."""
        whole = self._framed(body)
        if self.width(whole, rooms, style) <= width:
            return [whole]
        frame = self.stub + self.tail + [0] * self._is_wide(body)
        room = width - self.width(frame, rooms, style) - _KEY_SPACE * self.block.keyed
        room -= 2 * self.overhang * style.size
        widths = [
            (rooms[j] + self.marks[j]) * style.size + style.gap + self._padding(j, rooms, style)
            for j in body
        ]
        # In a triangle, the fuller the first run, the fewer rows the next one has.
        runs = full_runs(widths, room)
        if not self.ragged or len(runs[-1]) < _FEWEST_COLUMNS:
            runs = even_runs(widths, room)
        return [self._framed([body[i] for i in run]) for run in runs]

    def pieces(
        self, rooms: Sequence[float], style: Style, space: Page, alone: bool
    ) -> Iterator[Piece]:
        cells, title = self.block.rows, self.block.title
        self.starts = self._spaced(rooms)
        for rows in self._row_runs(rooms, style, space, alone):
            rooms = self._dense_rooms(rows) if self.is_dense else rooms
            body = self.shown(rows) if space.folds else self.body
            runs = self.column_runs(body, rooms, style, space.width)
            for number, columns in enumerate(runs):
                kept: Sequence[int] = rows
                if self.ragged and number:
                    inner = set(columns).intersection(self.body)
                    kept = [i for i in rows if any(cells[i][j] != "" for j in inner)]
                piece = self._piece(
                    kept, columns, rooms, self._continued if number else title, style, space
                )
                if piece.height > space.height:
                    raise InputError(f"One row of the table is taller than a page. {MEND}")
                # A piece with a title would not stand level with one that has none.
                yield replace(piece, starts_a_band=len(runs) > 1 and not title and number < 2)
            title = title and self._continued

    @property
    def _continued(self) -> Text:
        name = short_title(self.block)
        return (name, " (continued)") if name else "(continued)"

    def _dense_rooms(self, rows: range) -> list[float]:
        """The widths that columns have in some rows, which their padding must make up."""
        if rows not in self._known_rooms:
            cells = zip(self.block.header, *(self.block.rows[i] for i in rows), strict=True)
            widths = (max(map(measure.width, set(column))) for column in cells)
            self._known_rooms[rows] = list(map(max, widths, self.spanned))
        return self._known_rooms[rows]

    def _padding(self, j: int, rooms: Sequence[float], style: Style) -> float:
        return round(max(0, style.even - rooms[j]) * style.size, 1)

    def _is_wide(self, body: Sequence[int]) -> bool:
        return self.is_dense and len(body) > _MOST_COLUMNS and not self.ragged

    def _framed(self, body: Sequence[int]) -> list[int]:
        return [*self.stub, *body, *self.tail, *[0] * self._is_wide(body)]

    def _spaced(self, rooms: Sequence[float]) -> set[int]:
        """The rows with space above: all of them, if cells wrap, or rows would run together."""
        if max(self._lines(self.all_rows, self.all, rooms), default=1) == 1:
            return group_starts(self.block)
        return set(self.all_rows[1:])

    def _narrowings(self, style: Style, width: float) -> Iterator[list[float]]:
        """Column widths to try, the least wrapped first."""

        def capped(wrap: float, widths: Sequence[float]) -> list[float]:
            limits = zip(widths, self.least, self.firm, strict=True)
            return [min(full, max(wrap, least, firm)) for full, least, firm in limits]

        tried = []
        for widths in (self.natural, self.snug):
            # Besides the usual wraps, the widest that still gives one piece.
            wraps = range(ceil(min(max(widths), width / style.size)), int(_WRAPS[-1]), -1)
            fitting = (w for w in wraps if self.width(self.all, capped(w, widths), style) <= width)
            for wrap in sorted([*_WRAPS, next(fitting, inf)], reverse=True):
                if (rooms := capped(wrap, widths)) not in tried:
                    tried.append(rooms)
                    yield rooms
        if max(self.least) == _LONGEST_WORD:
            pairs = zip(self.natural, self.firm, strict=True)
            yield [min(natural, max(firm, _WRAPS[-1])) for natural, firm in pairs]

    def _lines(
        self, rows: Sequence[int], columns: Sequence[int], rooms: Sequence[float]
    ) -> list[int]:
        narrowed = [j for j in columns if rooms[j] < self.natural[j]]
        if self.is_dense or not narrowed:
            return [1] * len(rows)
        cells = self.block.rows
        return [max(measure.lines(cells[i][j], rooms[j]) for j in narrowed) for i in rows]

    def _header_lines(self, columns: Sequence[int], rooms: Sequence[float]) -> int:
        return max(measure.lines(self.block.header[j], rooms[j]) for j in columns)

    def _header_height(self, columns: Sequence[int], rooms: Sequence[float], style: Style) -> float:
        over = len(self.block.over) * (style.leading + _SPAN_RULE)
        return self._header_lines(columns, rooms) * style.leading + over

    def _reheadings(self, rows: float, space: Page) -> int:
        """How often the header comes again among so many rows."""
        far = self.is_dense and len(self.body) >= _MOST_COLUMNS / 2 and space.folds
        return max(0, ceil(rows / _MOST_ROWS) - 1) * far

    def _piece(
        self,
        rows: Sequence[int],
        columns: Sequence[int],
        rooms: Sequence[float],
        title: Text,
        style: Style,
        space: Page,
    ) -> Piece:
        title_width = min(measure.width(Strong(title)) * style.size, space.width)
        width = self.width(columns, rooms, style)
        if len(columns) < len(self.all):
            width += 2 * self.overhang * style.size
        width = min(max(width, title_width), space.width)
        lines = sum(self._lines(rows, columns, rooms))
        if title:
            lines += measure.lines(Strong(title), width / style.size)
        spaced = self.starts.intersection(rows[1:])
        parts = 1 + self._reheadings(len(rows), space) * bool(spaced)
        evenly = (rows[len(rows) * part // parts] for part in range(1, parts))
        reheaded = {min(spaced, key=lambda i: (abs(i - row), i)) for row in evenly}
        height = lines * style.leading + GROUP_SPACE * len(spaced - reheaded)
        height += parts * (self._header_height(columns, rooms, style) + space.rules)
        height += _MIDRULE * (len(self.block.rows) - self.block.foot in rows)
        return Piece(self, rows, columns, rooms, spaced, reheaded, title, width, height)

    def _folds(self, style: Style, space: Page) -> int:
        """How many equal runs of rows can stand side by side."""
        count = len(self.block.rows)
        for across in range(2, count // 10 + 2):
            runs = [range(count * k // across, count * (k + 1) // across) for k in range(across)]
            shown = [self._framed(self.shown(run)) for run in runs]
            widths = (self.width(columns, self.natural, style) + 2 * ACROSS for columns in shown)
            if sum(widths) > space.width + ACROSS:
                break
        return across - 1

    def _row_runs(
        self, rooms: Sequence[float], style: Style, space: Page, alone: bool
    ) -> list[range]:
        """Runs of rows that fit the page, cut between groups where a group fits."""
        count = len(self.block.rows)
        shown = self._framed(self.shown(self.all_rows))
        header = self._piece([], shown, rooms, self.block.title and self._continued, style, space)
        room = space.height - header.height - style.leading * (1 + (header.width >= space.width))
        again = self._reheadings(min(count, room / style.leading), space)
        room -= again * (self._header_height(self.all, rooms, style) + space.rules)
        heights = [
            lines * style.leading + GROUP_SPACE * (i in self.starts)
            for i, lines in enumerate(self._lines(self.all_rows, self.all, rooms))
        ]
        # A long, narrow block on its own is folded into columns, like a newspaper.
        across = self._folds(style, space) if alone and count > 30 and space.folds else 1
        if across == 1 and sum(heights) <= room:
            return [range(count)]
        tops = [0, *accumulate(heights)]
        cuts = [0]
        for end in [*sorted(self.starts), count]:
            fits = tops[end] - tops[cuts[-1]] <= room / 2
            cuts += [end] if fits else range(cuts[-1] + 1, end + 1)
        groups = [tops[end] - tops[start] for start, end in pairwise(cuts)]
        runs = even_runs(groups, room, across)
        return [range(cuts[run.start], cuts[run.stop]) for run in runs]
