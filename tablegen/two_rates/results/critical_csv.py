"""Critical values as columns, and as the lines of a CSV."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from tablegen.basics.inputs import decimal_text
from tablegen.basics.work import in_threads
from tablegen.tables.bulk_csv import staircase_csv
from tablegen.tables.columns import ALPHA, ALTERNATIVE, MARGIN, N_A, N_B, RULE, A, Batch, Column
from tablegen.two_rates.regions import Regions
from tablegen.two_rates.request import Request
from tablegen.two_rates.sweep import entry_count

_Part = tuple[int, np.ndarray]  # an n_a, and some of its partners
_ROWS_AT_ONCE = 60_000
_B_MAX = Column(
    "b_max",
    "integer",
    "a/n_a beats every b/n_b with b <= b_max; -1 if it beats none. In a two-sided table, "
    "where B is ahead, look up the failures n_a - a and n_b - b.",
)
_ALSO_B = Column("also_b", "string", "Further b that are beaten, with spaces between them.")
_MARGIN_B_MAX = Column(
    "b_max",
    "integer",
    "a/n_a is no worse by the margin than every b/n_b with b <= b_max; -1 for none.",
)
_MARGIN_SIZE = Column(
    "true_size", "number", "The greatest chance of a verdict when A is worse by the margin.", 9
)
TRUE_SIZE = Column(
    "true_size", "number", "The greatest chance of a verdict when the rates are equal.", 9
)


def critical_columns(request: Request, size: bool) -> tuple[Column, ...]:
    if request.rule.margin:
        return (
            RULE,
            ALTERNATIVE,
            ALPHA,
            MARGIN,
            N_A,
            N_B,
            A,
            _MARGIN_B_MAX,
            *[_MARGIN_SIZE] * size,
        )
    holes = request.rule.has_holes(request.alternative)
    return (RULE, ALTERNATIVE, ALPHA, N_A, N_B, A, _B_MAX, *[_ALSO_B] * holes, *[TRUE_SIZE] * size)


def critical_lines(
    request: Request, pieces: Iterable[Regions], size: bool
) -> Iterator[bytes | memoryview]:
    holes = request.rule.has_holes(request.alternative)
    for regions in pieces:
        yield from _piece_lines(regions, holes, size, request.threads)
        del regions  # before the next piece is made


def critical_batches(regions: Regions, size: bool) -> Iterator[Batch]:
    for n_a, sizes_b in _parts(regions):
        rows = regions.staircases(n_a, sizes_b)
        batch: dict[str, Any] = {
            "rule": regions.rule.name,
            "alternative": regions.alternative,
            "alpha": regions.alpha,
            "margin": regions.rule.margin,
            "n_a": n_a,
            "n_b": sizes_b.repeat(n_a + 1),
            "a": np.tile(np.arange(n_a + 1), len(rows)),
            "b_max": rows.ravel(),
        }
        if regions.rule.has_holes(regions.alternative):
            batch["also_b"] = np.full(rows.size, "", object)
            for i, _, a, text in _holes(regions, n_a, sizes_b):
                batch["also_b"][i * (n_a + 1) + a] = text
        if size:
            batch["true_size"] = np.exp(regions.log_sizes(sizes_b, rows)).repeat(n_a + 1)
        yield batch


def _parts(regions: Regions) -> list[_Part]:
    parts = []
    for n_a in regions.n_a:
        sizes_b = regions.partners(n_a)
        step = 1 + _ROWS_AT_ONCE // (n_a + 1 + regions.n_b[-1] // 8)
        parts += [(n_a, sizes_b[i : i + step]) for i in range(0, len(sizes_b), step)]
    return parts


def _piece_lines(
    regions: Regions, holes: bool, size: bool, threads: int
) -> Iterator[bytes | memoryview]:
    start = f"{regions.rule.name},{regions.alternative},{decimal_text(regions.alpha)}"
    if regions.rule.margin:
        start += f",{decimal_text(regions.rule.margin)}"

    def read(part: _Part) -> tuple[np.ndarray, np.ndarray]:
        rows = regions.staircases(*part)
        return rows, regions.log_sizes(part[1], rows) if size else np.empty(0)

    def text(part: _Part, found: tuple[np.ndarray, np.ndarray]) -> bytes | memoryview:
        (n_a, sizes_b), (rows, logs) = part, found
        head = f"{start},{n_a},"
        lines: bytes | memoryview = staircase_csv(head, sizes_b, rows, "," * (holes + size), logs)
        for i, n_b, a, further in _holes(regions, n_a, sizes_b):
            entry = f"{head}{n_b},{a},{rows[i, a]},".encode()
            lines = bytes(lines).replace(entry, entry + further.encode())
        return lines

    parts, label = _parts(regions), f"Writing n_a up to {regions.n_a[-1]}"
    if entry_count(regions.n_a, regions.n_b, regions.equal) < _ROWS_AT_ONCE:
        threads = 1
    # Few threads make text: the allocator keeps megabytes of it for each.
    if size:
        return map(text, parts, in_threads(read, parts, threads, label))
    return in_threads(lambda part: text(part, read(part)), parts, min(threads, 2), label)


def _holes(regions: Regions, n_a: int, sizes_b: np.ndarray) -> Iterator[tuple[int, int, int, str]]:
    """For each entry that has further b: the index of n_b, n_b, a, and those b with spaces."""
    for i, n_b in enumerate(
        sizes_b.tolist() if regions.rule.has_holes(regions.alternative) else ()
    ):
        further = defaultdict(list)
        for a, b in regions.also_b(n_a, n_b):
            further[a].append(str(b))
        yield from ((i, n_b, a, " ".join(listed)) for a, listed in further.items())
