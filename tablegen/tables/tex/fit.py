"""Fit a table to a page: choose the type, wrap long cells, split blocks, pack the pieces.

Lengths are in TeX points.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from math import inf

from tablegen.basics.errors import InputError
from tablegen.tables.limits import MEND
from tablegen.tables.model import Block, Strong, Table, Text
from tablegen.tables.tex import measure
from tablegen.tables.tex.cuts import even_runs, full_runs
from tablegen.tables.text import alignment, group_starts, spans

GROUP_SPACE = 3.0  # above every fifth row
KEY_SPACE = 2.0  # more between the cells and a keyed block's stub or tail
ACROSS = 11.0  # least between pieces side by side
DOWN = 9.0  # between bands of pieces
CONTINUED = " (continued)"
_RULES = 9.0  # the three rules of a piece, with their space
_SPAN_RULE = 3.5
_WRAPS = (inf, 24, 18, 13, 10, 7, 5)  # column widths to try, in ems
_LONGEST_WORD = 10  # ems; a longer word may be broken


@dataclass(frozen=True)
class Page:
    width: float
    height: float
    least_leading: float = 9  # for rows of small whole numbers


@dataclass(frozen=True)
class Style:
    size: int
    leading: float
    gap: float  # between columns


_STYLES = (Style(9, 11, 12), Style(9, 11, 8), Style(8, 9.6, 7))  # roomiest first


@dataclass(frozen=True)
class Piece:
    """Some rows and columns of a block, under its header."""

    block: Block
    rows: Sequence[int]
    columns: Sequence[int]
    rooms: Sequence[float]  # the width of each column of the block, in ems
    spaced: set[int]  # rows with space above
    title: Text
    width: float
    height: float


@dataclass(frozen=True)
class Fit:
    style: Style
    bands: list[list[Piece]]
    pages: int
    height: float  # of what stands on the last page
    splits: int  # how often a block's columns are cut
    wrapped: bool  # some cell takes more than one line

    @property
    def pieces(self) -> list[Piece]:
        return [piece for band in self.bands for piece in band]


def fit(table: Table, page: Page, above: float, below: float) -> Fit:
    """The roomiest setting that takes no more pages or splits than the tightest.

    `above` and `below` are the heights of the caption and the notes.
    """
    grids = [_Grid(block) for block in table.blocks]
    dense = all(grid.block.keyed and grid.widest_cell < 3 for grid in grids)
    styles = [*_STYLES, *[Style(8, 9.2, 5), Style(8, page.least_leading, 3.6)] * dense]
    fits = [_set(grids, style, page, above, below) for style in styles]
    return min(fits, key=lambda fit: (fit.pages, fit.splits, fit.wrapped))


def band_width(band: Sequence[Piece]) -> float:
    return sum(piece.width + ACROSS for piece in band) - ACROSS


def _set(grids: Sequence["_Grid"], style: Style, page: Page, above: float, below: float) -> Fit:
    # The caption stays with the first band, so any piece leaves room for it.
    space = Page(page.width, max(page.height - above - DOWN, page.height / 2))
    bands: list[list[Piece]] = []
    splits, wrapped = 0, False
    for grid in grids:
        rooms = grid.best_rooms(style, space.width)
        splits += len(grid.column_runs(grid.body, rooms, style, space.width)) - 1
        wrapped |= rooms != grid.natural
        for piece in grid.pieces(rooms, style, space, alone=len(grids) == 1):
            if bands and band_width([*bands[-1], piece]) <= space.width:
                bands[-1].append(piece)
            else:
                bands.append([piece])
    pages, used = 1, above
    for height in [*(max(piece.height for piece in band) + DOWN for band in bands), below]:
        if used + height > page.height:
            pages, used = pages + int(max(1, height // page.height)), 0.0
        used += height
    return Fit(style, bands, pages, used, splits, wrapped)


class _Grid:
    """A block, measured once."""

    def __init__(self, block: Block) -> None:
        self.block = block
        count = len(block.header)
        self.all, self.all_rows = range(count), range(len(block.rows))
        self.stub = list(range(block.stub))
        self.body = list(range(block.stub, count - block.tail))
        self.tail = list(range(count - block.tail, count))
        self.starts: set[int] = set()
        self.natural: list[float] = []
        self.least: list[float] = []
        self.ragged = False  # some cells are blank, as in a triangle
        sides = alignment(block)
        for j, (head, *cells) in enumerate(zip(block.header, *block.rows, strict=True)):
            distinct = set(cells)
            self.ragged |= block.keyed and j in self.body and "" in distinct
            lined_up = sum(measure.figures_and_marks(distinct)) if sides[j] == "c" else 0
            distinct.add(head)
            self.natural.append(max(lined_up, *map(measure.width, distinct)))
            longest = max(max(measure.words(cell)) for cell in distinct)
            self.least.append(min(longest, _LONGEST_WORD))
        self.overhang = 0.0  # how far a span can reach past its columns once a split parts them
        for text, under in (span for line in block.over for span in spans(line, self.all)):
            whole = measure.width(text)
            for j in under:
                self.natural[j] = max(self.natural[j], whole / len(under))
                self.least[j] = max(self.least[j], whole / len(under))
                self.overhang = max(self.overhang, whole - self.natural[j])
        self.widest_cell = max((self.natural[j] for j in self.body), default=0)

    def spaced(self, rooms: Sequence[float]) -> set[int]:
        """The rows with space above: all of them, if cells wrap, or rows would run together."""
        if rooms == self.natural or max(self.lines(self.all_rows, self.all, rooms), default=1) == 1:
            return group_starts(self.block)
        return set(self.all_rows[1:])

    def best_rooms(self, style: Style, width: float) -> list[float]:
        """Column widths, narrowed by wrapping only where that makes the whole shorter."""
        if max(self.natural) <= _WRAPS[-1] or self.width(self.all, self.natural, style) <= width:
            return self.natural
        best, shortest = None, inf
        for rooms in self.narrowings():
            runs = self.column_runs(self.body, rooms, style, width)
            if all(self.width(run, rooms, style) <= width for run in runs):
                height = sum(
                    sum(self.lines(self.all_rows, run, rooms)) + self.header_lines(run, rooms) + 2
                    for run in runs
                )
                # One piece reads better than two of the same total height.
                height *= 1 if len(runs) == 1 else 2
                if height < shortest:
                    best, shortest = rooms, height
        if best is None:
            raise InputError(f"The columns that name a row are wider than the page. {MEND}")
        return best

    def narrowings(self) -> Iterator[list[float]]:
        tried = []
        for wrap, hard in [*((wrap, False) for wrap in _WRAPS), (_WRAPS[-1], True)]:
            rooms = [
                min(natural, wrap if hard else max(wrap, least))
                for natural, least in zip(self.natural, self.least, strict=True)
            ]
            if rooms not in tried and not (hard and max(self.least) < _LONGEST_WORD):
                tried.append(rooms)
                yield rooms

    def width(self, columns: Sequence[int], rooms: Sequence[float], style: Style) -> float:
        keys = KEY_SPACE * self.block.keyed * (len(self.stub) + len(self.tail))
        return sum(rooms[j] * style.size + style.gap for j in columns) - style.gap + keys

    def column_runs(
        self, body: Sequence[int], rooms: Sequence[float], style: Style, width: float
    ) -> list[list[int]]:
        """The fewest runs of columns that fit, each with stub and tail."""
        room = width - self.width(self.stub + self.tail, rooms, style)
        widths = [rooms[j] * style.size + style.gap for j in body]
        if sum(widths) > room:
            room -= 2 * self.overhang * style.size
        # In a triangle, the fuller the first run, the fewer rows the next one has.
        runs = full_runs(widths, room) if self.ragged else even_runs(widths, room)
        return [[*self.stub, *(body[i] for i in run), *self.tail] for run in runs]

    def lines(
        self, rows: Sequence[int], columns: Sequence[int], rooms: Sequence[float]
    ) -> list[int]:
        narrowed = [j for j in columns if rooms[j] < self.natural[j]]
        if not narrowed:
            return [1] * len(rows)
        cells = self.block.rows
        return [max(measure.lines(cells[i][j], rooms[j]) for j in narrowed) for i in rows]

    def header_lines(self, columns: Sequence[int], rooms: Sequence[float]) -> int:
        return max(measure.lines(self.block.header[j], rooms[j]) for j in columns)

    def pieces(
        self, rooms: Sequence[float], style: Style, space: Page, alone: bool
    ) -> Iterator[Piece]:
        cells = self.block.rows
        title = self.block.title
        self.starts = self.spaced(rooms)
        for rows in self.row_runs(rooms, style, space, alone):
            body = self.body
            if self.ragged:
                body = [j for j in body if any(cells[i][j] != "" for i in rows)]
            for number, columns in enumerate(self.column_runs(body, rooms, style, space.width)):
                kept: Sequence[int] = rows
                if self.ragged and number:
                    inner = columns[len(self.stub) : len(columns) - len(self.tail)]
                    kept = [i for i in rows if any(cells[i][j] != "" for j in inner)]
                yield self.piece(kept, columns, rooms, title, style, space)
                title = self.block.title and (self.block.title, CONTINUED)

    def piece(
        self,
        rows: Sequence[int],
        columns: Sequence[int],
        rooms: Sequence[float],
        title: Text,
        style: Style,
        space: Page,
    ) -> Piece:
        title_width = min(measure.width(Strong(title)) * style.size, space.width)
        width = max(self.width(columns, rooms, style), title_width)
        lines = sum(self.lines(rows, columns, rooms)) + self.header_lines(columns, rooms)
        if title:
            lines += measure.lines(Strong(title), width / style.size)
        spaced = self.starts.intersection(rows[1:])
        height = lines * style.leading + GROUP_SPACE * len(spaced) + _RULES
        height += len(self.block.over) * (style.leading + _SPAN_RULE)
        if height > space.height:
            raise InputError(f"One row of the table is taller than a page. {MEND}")
        return Piece(self.block, rows, columns, rooms, spaced, title, width, height)

    def row_runs(
        self, rooms: Sequence[float], style: Style, space: Page, alone: bool
    ) -> list[range]:
        """Runs of rows that fit the page, cut between groups where a group fits."""
        count = len(self.block.rows)
        columns = range(len(rooms))
        title = self.block.title and (self.block.title, CONTINUED)
        header = self.piece([], columns, rooms, title, style, replace(space, height=inf))
        room = space.height - header.height - style.leading
        heights = [
            lines * style.leading + GROUP_SPACE * (i in self.starts)
            for i, lines in enumerate(self.lines(range(count), columns, rooms))
        ]
        # A long, narrow block on its own is folded into columns, like a newspaper.
        across = int((space.width + ACROSS) // (header.width + 2 * ACROSS))
        across = max(1, min(across, count // 10)) if alone and count > 30 else 1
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
