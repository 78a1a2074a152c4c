"""What the reader makes of a source, in forms that a test can spell out."""

import json

from tablegen.reading.choices import Choices
from tablegen.reading.counts import read_counts
from tablegen.reading.sources import Reading, interpret
from tablegen.reading.stops import offers_calls


def read_sheet(source, **options):
    return interpret(source, Reading(**options), lambda sheet, _: sheet)


@offers_calls
def counted(source, **choices):
    """`{(problem, method): "9/10"}`."""
    return cells(read_counts(source, Choices(**choices)))


def cells(counts):
    return {
        (problem, method): f"{counts.successes[i, j]}/{counts.runs[i, j]}"
        for i, problem in enumerate(counts.problems)
        for j, method in enumerate(counts.methods)
        if counts.runs[i, j]
    }


def offered(message):
    """The whole commands, or Python calls, that a stop gives."""
    return [line.strip() for line in str(message).splitlines() if line.startswith("  tablegen")]


def by_method(found):
    """`counted`, on one problem."""
    return {method: cell for (_, method), cell in found.items()}


def table(header, rows):
    return "".join(",".join(map(str, row)) + "\n" for row in [header.split(), *rows])


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)
