"""The neutral, frozen table that every layout makes and every renderer reads."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Math:
    """A formula of the product's own, never a user's text."""

    plain: str  # Unicode, with `_` before a subscript: "n_a ≤ 15"
    tex: str  # without dollars: r"n_a \le 15"


@dataclass(frozen=True)
class Strong:
    text: "Text"
    boxed: bool = False  # the cell of a worked example


@dataclass(frozen=True)
class Superscript:
    text: "Text"


@dataclass(frozen=True)
class Raw:
    """A user's own markup, passed through unescaped."""

    text: str


# A plain `str` is always escaped. A tuple is its parts, one after the other.
Text = str | Math | Strong | Superscript | Raw | tuple["Text", ...]


@dataclass(frozen=True)
class Block:
    """One grid of cells. A renderer splits it when it is too wide or too long."""

    header: tuple[Text, ...]
    rows: tuple[tuple[Text, ...], ...]
    title: Text = ""
    stub: int = 1  # leading columns that name the row, repeated in each piece of a split
    # For each column "l", "r", or "c" for figures whose closing superscripts hang beyond them.
    align: str = ""  # all "r" when empty
    tail: int = 0  # trailing columns about the whole row, repeated like the stub
    foot: int = 0  # trailing rows about the whole table, set off by a rule
    keyed: bool = False  # the header and the first column are numbers to look up: print them bold
    key: Text = ""  # what the first column counts, for a running head; its header when empty
    # Lines above the header, each with a text for every column. Equal neighbours merge into a span.
    over: tuple[tuple[Text, ...], ...] = ()
    implied: Text = ""  # the first columns may be left out while they hold only this

    def cut(self, height: int = 35) -> tuple["Block", ...]:
        """Blocks to stand side by side. By default 100 rows make three, which fit a paper."""
        starts = range(0, len(self.rows), height)
        return tuple(replace(self, rows=self.rows[start : start + height]) for start in starts)


@dataclass(frozen=True)
class Table:
    title: Text  # one line; the caption's first sentence
    blocks: tuple[Block, ...]
    caption: Text = ""  # how to read it
    notes: tuple[Text, ...] = ()  # printed below
    label: str | Raw = ""  # an ASCII slug, which starts the \label and the anchor
    head: Text = ""  # a short title for the top of each page; the title when empty
    label_is_whole: bool = False  # it names all that the table depends on, so needs no digest
