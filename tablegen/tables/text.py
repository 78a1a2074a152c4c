"""What every format needs to know about the model's text."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import groupby

from tablegen.basics.labels import visible
from tablegen.tables.model import Block, Math, Raw, Strong, Superscript, Text

_BLANKS = re.compile(" {2,}")
_NUMBER = r"[-+−]?(?:\d{1,12}(?:[.,]\d{1,12}){0,3}(?:e[-+−]?\d{1,3})?|∞|inf)%?"
# Such as 69–97, −5 to +7, [0.1, 0.5] or (87%, 69–97). No line breaks within one.
INTERVAL = re.compile(
    rf"[\[(]{_NUMBER}(?:(?:[,;] | to |–){_NUMBER}){{1,3}}[\])]"
    rf"|(?<![\w.]){_NUMBER}(?: to |–){_NUMBER}"
)
_LONGEST_INTERVAL = 44


def one_line(text: str) -> str:
    """`text` as every format prints it: with no line break, control character or double space."""
    return _BLANKS.sub(" ", visible(text))


def split_words(text: str) -> list[str]:
    """The stretches between the spaces at which a line may break."""
    if " " not in (text := one_line(text)):
        return [text]
    held = INTERVAL.sub(lambda found: found[0].replace(" ", "\0"), text)
    return [word.replace("\0", " ") for word in held.split(" ")]


def is_interval(word: str) -> bool:
    return 2 < len(word) <= _LONGEST_INTERVAL and bool(INTERVAL.search(word))


def plain(text: Text) -> str:
    """The characters, without any markup."""
    match text:
        case str():
            return one_line(text)
        case Math():
            return text.plain
        case Raw() | Strong() | Superscript():
            return plain(text.text)
    return "".join(map(plain, text))


def alignment(block: Block) -> str:
    return block.align or "r" * len(block.header)


def short_title(block: Block) -> Text:
    """The formula that a block's title starts with, or else the whole title."""
    match block.title:
        case (Math() as formula, *_):
            return formula
    return block.title


def spans(line: Sequence[Text], columns: Iterable[int]) -> list[tuple[Text, list[int]]]:
    """Each text of a line above the header, with those of `columns` that it stands over."""
    return [(text, list(under)) for text, under in groupby(columns, line.__getitem__)]


def figure_and_mark(cell: Text) -> tuple[Text, Text]:
    """A cell without its closing superscript, and that superscript."""
    match cell:
        case (figure, Superscript() as mark):
            return figure, mark
    return cell, ""


def asides(block: Block) -> set[int]:
    """The columns of a keyed block that say something of the whole row, and are set apart."""
    count = len(block.header)
    return {*range(1, block.stub), *range(count - block.tail, count)} if block.keyed else set()


def terminal_width(text: str) -> int:
    """The number of character cells that `text` fills."""
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF")
        for c in text
    )


def group_starts(block: Block) -> set[int]:
    """The rows that get a little space above them, to guide the eye along a long block."""
    named = [i for i, row in enumerate(block.rows) if row[0] != ""]
    if block.stub > 1 and len(named) < len(block.rows):
        return set(named) - {0}
    return set(range(5, len(block.rows) - 1, 5)) if len(block.rows) > 10 else set()
