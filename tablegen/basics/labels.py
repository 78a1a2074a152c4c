"""A user's text, made safe to show: in a table, a CSV file, a figure or a message."""

import logging
import re

_BREAKS = re.compile(r"[\t-\r\x85\u2028\u2029]+")
# Controls, overrides that would reverse the figures in the next cell, and what XML cannot hold.
_UNSAFE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_FORMULA_STARTS = ("=", "+", "-", "@")


def visible(label: str) -> str:
    r"""`label` on one line. Other control characters are spelled out, so it stays distinct.

    >>> print(visible("a\x1b[31m\r\nb \ud83d"))
    a\x1b[31m b \ud83d
    """
    return label if label.isprintable() else visible_lines(_BREAKS.sub(" ", label))


def visible_lines(message: str) -> str:
    """The same for a message that quotes labels. It keeps its own line breaks and tabs."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], message)


def inert(label: str) -> str:
    """A label that no spreadsheet runs as a formula, and no terminal as a command."""
    label = visible(label)
    return f"'{label}" if label.lstrip().startswith(_FORMULA_STARTS) else label


def _visible_note(record: logging.LogRecord) -> bool:
    record.msg, record.args = visible_lines(record.getMessage()), ()
    return True


# Notes quote labels too, and end in a terminal.
logging.getLogger("tablegen").addFilter(_visible_note)
