"""The neutral model of a book of tables."""

from dataclasses import dataclass

from tablegen.tables.model import Table, Text


@dataclass(frozen=True)
class Section:
    heading: Text
    paragraphs: tuple[Text, ...]


@dataclass(frozen=True)
class Part:
    title: str
    tables: tuple[Table, ...]


@dataclass(frozen=True)
class Booklet:
    title: str
    subtitle: Text
    imprint: tuple[Text, ...]  # at the foot of the title page
    guide_title: str
    guide: tuple[Section, ...]  # one page
    parts: tuple[Part, ...]
