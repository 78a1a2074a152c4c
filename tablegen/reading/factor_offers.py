"""The roles to offer for a column that the experiment varied."""

import numpy as np
import pandas as pd

from tablegen.basics.errors import option
from tablegen.basics.phrasing import listing
from tablegen.reading.entries import is_unique, sizes_of
from tablegen.reading.expressions import both, equal_to, term
from tablegen.reading.formats.chunk import Rows
from tablegen.reading.free_columns import FreeColumns
from tablegen.reading.names import USUAL, is_named
from tablegen.reading.stops import Offer, Stop


def design_offers(columns: FreeColumns, column: str) -> list[Offer]:
    offers, tasks = _factor_offers(columns, [column]), columns.problem + columns.strata
    if len(tasks) == 1 and is_unique(columns.key([column])):  # One run of each: tasks are items.
        matched = {"problem": None, "pair_by": tasks}
        return [
            *(Offer(o.meaning, **o.changes, **matched) for o in _choices_of(columns, column)),
            Offer(f"If {column} names the problem", problem=[column], pair_by=tasks),
            *(o for o in offers if "method" in o.changes),
        ]
    # Adding up favours no method only where all have each value equally often.
    if columns.entries.crosses(column, columns.key([])) and "pair_by" not in offers[0].changes:
        offers.insert(2, Offer(f"If {column} was only recorded, and not set", pool=True))
    return offers


def factor_stop(columns: FreeColumns, key: Rows, factors: list[str], noun: str) -> Stop:
    twice = np.flatnonzero(key == key[np.argmax(sizes_of(key) > 1)])
    each = listing(columns.pair_by or columns.items[:1]) or "method"
    return Stop(
        f"{columns.entries.where(twice)}: each {each} has a {noun} for each "
        f"{' and '.join(factors)} ({columns.entries.values(factors[0])}), which has no role.",
        _factor_offers(columns, factors, noun == "count"),
        f"Choose rows with {option('where')}.",
    )


def _factor_offers(
    columns: FreeColumns, factors: list[str], are_counts: bool = False
) -> list[Offer]:
    sheet, column = columns.entries.sheet, factors[0]
    shared, count = (
        columns.entries.shared_sizes(column, columns.strata),
        columns.entries.count(column),
    )
    one = [] if column in sheet.thinned else _choices_of(columns, column)
    method = [Offer(f"If {column} is part of the method", method=[*columns.method, column])]
    problem, method = [_as_problem(columns, factors)], method if columns.method else []
    if columns.has_items:
        samples = [Offer(f"If {column} numbers the samples", pool=True)]
        offers = one + problem + (samples if columns.entries.is_counter(column) else method)
        if not columns.pair_by and columns.matching_column() == columns.items[0]:
            for offer in offers:
                offer.changes["pair_by"] = columns.items[:1]
            return offers
        return offers if columns.pair_by else one + problem + method
    if shared is not None and (shared > 0).sum(axis=0).max() == 1:
        return method + one
    if shared is not None and count > max(shared.max(), 3):
        items = [pairing(column)]
        return problem + items if are_counts else items + problem
    summed = Offer(
        f"To add up over {' and '.join(factors)}, and test within each", problem=["none"]
    )
    items = [pairing(column)] if is_named(column, USUAL["problem"]) else []
    return problem + items + method + [summed] + one


def _choices_of(columns: FreeColumns, column: str) -> list[Offer]:
    """Keep the first value that each method has on each problem, or else the last."""
    sheet, codes, offers = columns.entries.sheet, columns.entries.codes(column), []
    cells, names = pd.Index(columns.key([])), sheet.labels(column).names
    for end in ("first", "last"):
        values = [names[code] for code in np.unique(codes[~cells.duplicated(end)])]
        test = equal_to(term(column), values)
        meaning = f"Only where {column} is {listing((value[:40] for value in values), 3)}"
        offers.append(Offer(meaning, where=both(columns.options.where, test)))
    return offers


def _as_problem(columns: FreeColumns, factors: list[str]) -> Offer:
    meaning = f"If {' and '.join(factors)} name{'s' * (len(factors) == 1)} the problem"
    if columns.problem or columns.strata:
        meaning = meaning.replace("the problem", "part of the problem")
    return Offer(meaning, problem=factors + columns.problem + columns.strata)


def pairing(column: str) -> Offer:
    return Offer(f"To compare the methods on each {column}", pair_by=[column])
