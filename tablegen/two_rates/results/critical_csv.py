"""Critical values as CSV, and as the columns of a DataFrame."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from tablegen.basics.inputs import decimal_text
from tablegen.basics.work import in_threads
from tablegen.tables.bulk_csv import staircase_csv
from tablegen.two_rates.regions import Regions
from tablegen.two_rates.request import Request

if TYPE_CHECKING:
    import pandas

Part = tuple[int, np.ndarray, np.ndarray]  # n_a, some n_b, and their staircases

_ROWS_AT_ONCE = 60_000


def critical_csv(
    request: Request, pieces: Iterable[Regions], size: bool
) -> Iterator[bytes | memoryview]:
    holes = request.rule.has_holes(request.alternative)
    more = ",also_b" * holes + ",true_size" * size
    yield f"rule,alternative,alpha,n_a,n_b,a,b_max{more}\n".encode()
    for regions in pieces:
        yield from _piece_lines(regions, holes, size, request.threads)
        del regions  # before the next piece is made


def critical_frame(request: Request, pieces: Iterable[Regions], size: bool) -> "pandas.DataFrame":
    import pandas

    columns: dict[str, list] = defaultdict(list)
    holes: dict[int, str] = {}
    count = 0
    for regions in pieces:
        for n_a, sizes_b, rows in _parts(regions):
            columns["alpha"].append(np.full(rows.size, float(regions.alpha)))
            columns["n_a"].append(np.full(rows.size, n_a))
            columns["n_b"].append(sizes_b.repeat(n_a + 1))
            columns["a"].append(np.tile(np.arange(n_a + 1), len(rows)))
            columns["b_max"].append(rows.ravel().astype(np.int64))
            if size:
                columns["true_size"].append(
                    np.exp(regions.log_sizes(sizes_b, rows)).repeat(n_a + 1)
                )
            for i, _, a, text in _holes(regions, n_a, sizes_b):
                holes[count + i * (n_a + 1) + a] = text
            count += rows.size
    named: dict[str, Any] = {
        name: pandas.Categorical.from_codes(np.zeros(count, np.int8), pandas.Index([value]))
        for name, value in (("rule", request.rule.name), ("alternative", request.alternative))
    }
    named |= {name: np.concatenate(columns.pop(name)) for name in list(columns)}
    frame = pandas.DataFrame(named, copy=False)
    if request.rule.has_holes(request.alternative):
        frame.insert(
            7, "also_b", pandas.Series(holes, dtype=str).reindex(frame.index, fill_value="")
        )
    return frame


def _parts(regions: Regions) -> list[Part]:
    parts = []
    for n_a in regions.n_a:
        sizes_b, rows = regions.block(n_a)
        step = 1 + _ROWS_AT_ONCE // (n_a + 1 + regions.n_b[-1] // 8)
        parts += [
            (n_a, sizes_b[i : i + step], rows[i : i + step]) for i in range(0, len(rows), step)
        ]
    return parts


def _piece_lines(
    regions: Regions, holes: bool, size: bool, threads: int
) -> Iterator[bytes | memoryview]:
    def sizes_of(part: Part) -> np.ndarray:
        return regions.log_sizes(*part[1:]) if size else np.empty(0)

    # The text is made on this thread: the allocator would keep megabytes of it for each other one.
    parts, label = _parts(regions), f"Writing n_a up to {regions.n_a[-1]}"
    log_sizes = in_threads(sizes_of, parts, threads if size else 1, label)
    start = f"{regions.rule.name},{regions.alternative},{decimal_text(regions.alpha)}"
    for (n_a, sizes_b, rows), logs in zip(parts, log_sizes, strict=True):
        head = f"{start},{n_a},"
        lines: bytes | memoryview = staircase_csv(head, sizes_b, rows, "," * (holes + size), logs)
        for i, n_b, a, text in _holes(regions, n_a, sizes_b):
            entry = f"{head}{n_b},{a},{rows[i, a]},".encode()
            lines = bytes(lines).replace(entry, entry + text.encode())
        yield lines


def _holes(regions: Regions, n_a: int, sizes_b: np.ndarray) -> Iterator[tuple[int, int, int, str]]:
    """For each entry that has further b: the index of n_b, n_b, a, and those b with spaces."""
    for i, n_b in enumerate(
        sizes_b.tolist() if regions.rule.has_holes(regions.alternative) else ()
    ):
        further = defaultdict(list)
        for a, b in regions.also_b(n_a, n_b):
            further[a].append(str(b))
        yield from ((i, n_b, a, " ".join(listed)) for a, listed in further.items())
