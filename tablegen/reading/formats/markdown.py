"""A Markdown table as CSV, line for line."""

import csv
import re
from io import StringIO

from tablegen.reading.stops import Offer, Stop

_RULE = re.compile(r"^(?=.*\|)[ \t]*\|?(?:[ \t]*:?-+:?[ \t]*(?:\||$))+[ \t]*$", re.MULTILINE)
_QUOTED = re.compile(r'(^|[,;\t])"', re.MULTILINE)
_BAR = re.compile(r"(?<!\\)\|")
_EMPHASIS = re.compile(
    r"(?<![\w\\])(\*{1,3}|_{1,3}|`)(?=\S)(.+?)(?<=[^\s\\])\1(?!\w)|<(b|strong|i|em|u)>(.*?)</\3>"
)
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")


def has_table(text: str) -> bool:
    """A table inside a quoted cell of CSV does not count."""
    rule = "|" in text and _RULE.search(text)
    if not rule:
        return False
    return text.count('"', 0, rule.start()) % 2 == 0 or not _QUOTED.search(text, 0, rule.start())


def table_text(text: str, name: str, number: str | None) -> str:
    """`number` chooses among several tables, from 1."""
    lines = text.split("\n")
    rules = {i for i, line in enumerate(lines) if i and _RULE.match(line) and "|" in lines[i - 1]}
    rules = {i for i in rules if i < 2 or "|" not in lines[i - 2]}  # Lower down, dashes are cells.
    heads = {str(count): i - 1 for count, i in enumerate(sorted(rules), 1)}
    if (head := heads.get(number or ("1" if len(heads) == 1 else ""))) is None:
        raise Stop(
            f"{name} has {len(heads)} tables. Choose one by its number.",
            [Offer(f"The table on line {i + 1}", sheet=count) for count, i in heads.items()],
        )
    rows: list[list[str]] = [[]] * head + [_cells(lines[head]), []]
    for line in lines[head + 2 :]:
        if "|" not in line:
            break
        rows.append(_cells(line))
    csv.writer(out := StringIO(), lineterminator="\n").writerows(rows)
    return out.getvalue()


def _cells(line: str) -> list[str]:
    cells = _BAR.split(line.strip().removeprefix("|"))
    plain = (_EMPHASIS.sub(r"\2\4", cell.strip()) for cell in cells[: None if cells[-1] else -1])
    return [_ESCAPE.sub(r"\1", cell) for cell in plain]
