"""What the text of one cell means: nothing, an outcome, or a number as people write it."""

import re
import unicodedata
from collections.abc import Iterable

SAMPLE_ROWS = 500  # enough to see what a column holds

NOTHING = {"", "-", "--", "---", "–", "—", "−", "?", "na", "n/a", "n.a.", "#n/a", "<na>", "nan"}
NOTHING |= {"null", "none"}
_YES = "1 true t yes y success succeeded solved pass passed correct win ok wahr vrai ✓ ✔"
_NO = "0 false f no n failure fail failed unsolved incorrect loss falsch faux ✗ ✘"
_WORDS = dict.fromkeys(_YES.split(), 1) | dict.fromkeys(_NO.split(), 0)
_ZERO_OR_ONE = re.compile(r"([01])([.,]0+)?([eE][+-]?0+)?")
_PLAIN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_FRACTIONAL = re.compile(r"[+-]?\d*([.,])\d+([eE][+-]?\d+)?\s*%?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,'’\s])\d{3}(?:\1\d{3})*(?:(?!\1)([.,])\d+)?")
_TWO_WAYS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


def clean(text: str) -> str:
    """Without padding, and with one spelling of each accent."""
    return unicodedata.normalize("NFC", " ".join(text.strip("\ufeff\u200b").split()))


def is_missing(text: str) -> bool:
    """Whether a cell that should hold a value is empty, a dash, `NA` or the like."""
    return text.casefold() in NOTHING


def one_run(text: str) -> int | None:
    """1 or 0 for the outcome of a single run; None for any other text."""
    if decimal := _ZERO_OR_ONE.fullmatch(text):
        return int(decimal[1])
    return _WORDS.get(text.casefold())


def decimal_mark(cells: Iterable[str]) -> str:
    """The decimal marks that the cells prove to be in use. `1,234` proves nothing."""
    marks = set()
    for text in cells:
        if grouped := _GROUPED.fullmatch(text):
            marks.add(grouped[2] or "")
        elif fractional := _FRACTIONAL.fullmatch(text):
            marks.add(fractional[1])
    return "".join(sorted(marks))


def plain_number(text: str, mark: str) -> str | None:
    """The number in `text` with a decimal point and no grouping, its digits kept; else None.

    `1,234` and `1.234` are read only if `mark`, the file's decimal mark, is known.
    """
    text = text.replace("−", "-")
    if _TWO_WAYS.fullmatch(text):
        if len(mark) != 1:
            return None
        if mark not in text:
            return text[:-4] + text[-3:]
    elif grouped := _GROUPED.fullmatch(text):
        text = text.replace(grouped[1], "")
    text = text.replace(",", ".")
    return text if _PLAIN.fullmatch(text) else None


def leading_number(text: str, mark: str) -> str | None:
    """As `plain_number`, but also the 9 of `9/10` and the 90 of `90%`."""
    return plain_number(text.partition("/")[0].removesuffix("%").strip(), mark)


def last_digit(number: str) -> float:
    """The unit of a plain number's last digit: 0.01 for `2.50`."""
    digits, _, exponent = number.lower().partition("e")
    return float(f"1e{exponent[:9] or 0}") * 0.1 ** len(digits.partition(".")[2])


def has_two_readings(text: str, mark: str) -> bool:
    """Whether `mark` may be either the decimal or the thousands mark, as in `1,234`."""
    return mark in text and bool(_TWO_WAYS.fullmatch(text))


def why_no_number(text: str) -> str:
    """The end of a sentence about a cell that `plain_number` refused."""
    if _TWO_WAYS.fullmatch(text):
        return (
            f"{text!r} could be a decimal or {text[:-4] + text[-3:]}; "
            "save the file with commas between cells, decimal points and no thousands marks"
        )
    return f"{text[:40]!r} is not a number"
