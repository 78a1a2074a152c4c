"""The options that every printed table takes, and the label that it gets."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Any

from tablegen.basics.errors import InputError, option
from tablegen.tables.model import Raw, Table
from tablegen.tables.text import plain

KEYWORDS = ("caption", "label", "width", "bare")
# In TeX points. Each fits the document classes that docs/printing.md lists.
WIDTHS = {"column": 240.0, "text": 340.0, "page": 495.0, "slide": 300.0}
_POINTS = {"": 1, "pt": 1, "mm": 72.27 / 25.4, "cm": 72.27 / 2.54, "in": 72.27}
_NARROWEST, _WIDEST = 100, 3000
_LABEL = re.compile(r"[\w:.+/-]+")


@dataclass(frozen=True)
class Printing:
    """`Result` describes these options."""

    standalone: bool = False
    caption: str | None = None
    label: str | None = None
    width: str | float | None = None
    bare: bool = False
    command: str = ""  # what made the table, for the comment that opens LaTeX

    def __post_init__(self) -> None:
        if self.caption is not None and not (
            isinstance(self.caption, str) and self.caption.strip()
        ):
            raise InputError(f"{option('caption')} needs some text, not {self.caption!r}.")
        if self.label is not None and not (
            isinstance(self.label, str) and _LABEL.fullmatch(self.label)
        ):
            raise InputError(
                f"The label {self.label!r} may hold only letters, digits and : . + / _ -, "
                f"as in {option('label', 'tab:results')}."
            )
        if self.bare and (self.caption or self.label):
            name = option("caption" if self.caption else "label")
            raise InputError(
                f"{option('bare', True)} gives the grid alone, with no place for {name}. "
                "Leave one of them out."
            )
        if self.width is not None:
            points(self.width)

    @classmethod
    def taken_from(cls, options: dict[str, Any], standalone: bool) -> "Printing":
        """Remove from `options` those that are about printing."""
        given = {name: options.pop(name) for name in (*KEYWORDS, "command") if name in options}
        return cls(standalone, **given)

    def refuse_for(self, format: str) -> None:
        """A format of data has no use for any of them."""
        for name in KEYWORDS:
            if getattr(self, name):
                raise InputError(
                    f"{option(name)} is for a printed table, not for {format.upper()}. "
                    "Leave it out, or write md, tex, html or pdf."
                )

    def dress(self, tables: Sequence[Table]) -> Iterator[Table]:
        """The tables under the user's caption and label."""
        for number, table in enumerate(tables, 1):
            if self.caption:
                # Our title has the rule, the side and the level, which the reader still needs.
                note = (table.title, ". ", table.caption) if table.caption else (table.title, ".")
                notes = (note, *table.notes)
                title, head = self.caption.strip(), table.head or table.title
                table = replace(table, title=title, caption="", notes=notes, head=head)
            if self.label:
                table = replace(table, label=Raw(self.label + f"-{number}" * (number > 1)))
            yield table


DEFAULT = Printing()


def points(width: str | float) -> float:
    """A named width, or a length, in TeX points."""
    typed = str(width).strip().lower()
    if typed in WIDTHS:
        return WIDTHS[typed]
    found = re.fullmatch(r"(\d+\.?\d*|\.\d+) ?(pt|mm|cm|in|)", typed)
    if not found or not _NARROWEST <= (length := float(found[1]) * _POINTS[found[2]]) <= _WIDEST:
        raise InputError(
            f"Cannot use {option('width', width)}. Give {', '.join(WIDTHS)}, or a length from "
            f"{_NARROWEST} to {_WIDEST} pt, such as 240pt, 84mm, 12cm or 3.3in."
        )
    return round(length, 1)


def anchor(table: Table, prefix: str = "") -> str:
    """The user's label, or ours. A digest of what is printed keeps two tables' labels apart."""
    if isinstance(table.label, Raw):
        return table.label.text
    if table.label_is_whole:
        return prefix + table.label
    digest = sha256(plain((table.title, table.caption, table.notes)).encode())
    for block in table.blocks:
        for row in ((block.title,), *block.over, block.header, *block.rows):
            digest.update(("\t".join(map(plain, row)) + "\n").encode())
    return f"{prefix}{table.label or 'table'}-{digest.hexdigest()[:6]}"
