import pytest

from tablegen.tables.model import Strong, Superscript
from tablegen.tables.text import plain


@pytest.fixture
def printed():
    """A report's grid as it prints: for each problem and method, (figure, is bold, mark)."""

    def cell(text):
        text, mark = (text[0], plain(text[1])) if _is_marked(text) else (text, "")
        return plain(text), isinstance(text, Strong), mark

    def printed(result, block=0, **options):
        grid = result.view(transpose=False, **options).tables()[0].blocks[block]
        return {
            plain(name): dict(zip(map(plain, grid.header[1:]), map(cell, row), strict=True))
            for name, *row in grid.rows
        }

    return printed


def _is_marked(text):
    return isinstance(text, tuple) and isinstance(text[-1], Superscript)
