"""The neutral model of a book of tables."""

from dataclasses import dataclass

from tablegen.tables.model import Table, Text


@dataclass(frozen=True)
class Question:
    """What a reader may want to know, and the tables that answer it."""

    text: Text
    tables: tuple[Table, ...]


@dataclass(frozen=True)
class Part:
    title: str
    questions: tuple[Question, ...]

    @property
    def tables(self) -> tuple[Table, ...]:
        return tuple(table for question in self.questions for table in question.tables)


@dataclass(frozen=True)
class Booklet:
    title: str
    subtitle: Text
    imprint: tuple[Text, ...]  # at the foot of the title page
    edition: Text  # on the title page and the guide
    terms: tuple[tuple[Text, Text], ...]  # defined below the questions, on the same page
    parts: tuple[Part, ...]
