"""Fit a table to a page: choose the type, and pack the pieces of its blocks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tablegen.basics.errors import InputError
from tablegen.tables.limits import MEND, MOST_PAGES
from tablegen.tables.model import Table
from tablegen.tables.tex.grid import Grid, Piece
from tablegen.tables.tex.page import ACROSS, DOWN, Page, Style

Band = list[Piece]  # side by side

# Roomiest first.
_STYLES = (Style(9, 11, 12), Style(9, 11, 8), Style(8, 10, 7))
_DENSE_STYLES = (Style(9, 11, 9), Style(9, 11, 6.5), Style(8, 10.6, 5), Style(8, 9.2, 5))
_MOST_SQUEEZED_PAGES = 12


@dataclass(frozen=True)
class Fit:
    page: Page
    style: Style
    sheets: list[list[Band]]  # for each page; the last may hold only notes
    pages: int
    height: float  # of what stands on the last page
    splits: int  # how often a block's columns are cut
    wrapped: bool  # some cell takes more than one line

    @property
    def pieces(self) -> list[Piece]:
        return [piece for bands in self.sheets for band in bands for piece in band]

    @property
    def width(self) -> float:
        return max((band_width(band) for bands in self.sheets for band in bands), default=0)

    @property
    def faults(self) -> tuple[int, int, bool]:
        return self.pages, self.splits, self.wrapped


def fit(table: Table, page: Page) -> Fit:
    """The roomiest setting that takes no more pages or splits than the tightest."""
    grids = [Grid(block, page.trims) for block in table.blocks]
    dense = all(grid.is_dense for grid in grids)
    around = page.heading_height(table), page.notes_height(table)
    # In a grid of small whole numbers, every column gets the same width.
    widest = max((grid.widest_cell for grid in grids), default=0) * dense
    styles = [replace(style, even=widest) for style in (_DENSE_STYLES if dense else _STYLES)]
    fits = []
    for style in styles:
        try:
            fits.append(_set(grids, style, page, *around))
        except InputError:
            if fits or style is not styles[-1]:
                continue
            if not any(block.tail for block in table.blocks):
                raise
            # There is no room to repeat the last columns in each piece.
            blocks = tuple(replace(block, tail=0) for block in table.blocks)
            return fit(replace(table, blocks=blocks), page)
        else:
            if fits[-1].faults == (1, 0, False):
                break
    best = min(fits, key=lambda each: each.faults)
    if page.least_leading and 1 < best.pages <= _MOST_SQUEEZED_PAGES:
        tighter = _squeezed(page.least_leading, widest, to_one_page=best.pages == 2)
        squeezed = (_set(grids, style, page, *around) for style in tighter)
        best = next((each for each in squeezed if each.pages < best.pages), best)
    if best.pages > MOST_PAGES:
        raise InputError(
            f"That is about {best.pages:,} pages, past the limit of {MOST_PAGES:,}. {MEND}"
        )
    return best


def banded(pieces: Sequence[Piece], width: float) -> list[Band]:
    bands: list[Band] = []
    for piece in pieces:
        if bands and not piece.starts_a_band and band_width([*bands[-1], piece]) <= width:
            bands[-1].append(piece)
        else:
            bands.append([piece])
    return bands


def band_width(band: Band) -> float:
    return sum(piece.width + ACROSS for piece in band) - ACROSS


def height_of(bands: Sequence[Band]) -> float:
    return sum(max(piece.height for piece in band) + DOWN for band in bands)


def _squeezed(leading: float, widest: float, to_one_page: bool) -> Iterator[Style]:
    """Settings that are worth using only if they save a page."""
    if not widest:
        yield Style(8, leading + 0.4, 7)
        return
    # A gap is still wider than a digit, unless the whole table can then be seen at once.
    yield from (Style(8, leading, 4.4, widest * share) for share in (1, 0.9, 0.8))
    if to_one_page:
        yield from (Style(8, leading, 3.6, widest * share / 20) for share in range(20, 9, -1))


def _set(grids: Sequence[Grid], style: Style, page: Page, above: float, below: float) -> Fit:
    # The caption stays with the first band, so any piece leaves room for it.
    space = replace(page, height=max(page.height - above - DOWN, page.height / 2))
    pieces: list[Piece] = []
    splits, wrapped = 0, False
    for grid in grids:
        rooms = grid.best_rooms(style, space)
        splits += len(grid.column_runs(grid.shown(grid.all_rows), rooms, style, space.width)) - 1
        wrapped |= rooms != grid.natural
        pieces += grid.pieces(rooms, style, space, alone=len(grids) == 1)
    sheets: list[list[Band]] = [[]]
    used = above
    for band in [*banded(pieces, space.width), []]:
        height = height_of([band]) if band else below
        if height and used + height > page.height:
            sheets.append([])
            used = page.title_space
        sheets[-1] += [band] if band else []
        used += height
    return Fit(page, style, sheets, len(sheets) + int(below // page.height), used, splits, wrapped)
