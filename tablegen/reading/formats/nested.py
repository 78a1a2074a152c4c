"""Where rows lie in nested records: in a list, under keys that are names, or as lists of ids."""

import re
from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from typing import Any

import numpy as np

from tablegen.basics.errors import InputError, option
from tablegen.basics.phrasing import listing
from tablegen.reading.cells import one_run
from tablegen.reading.formats.chunk import Request, Rows
from tablegen.reading.names import KEY, POSITION, USUAL, is_named, last_part
from tablegen.reading.stops import Offer, Stop

MOST_DEPTH = 100
_SAMPLE = 20

_OF_WHAT = re.compile(r"_(tasks|problems|instances|questions|items)$|(?<=ed)_\w+_ids$")
_ATTEMPTED = (
    r"(all_)?(generated|submitted|attempted|tried|evaluated|completed|total|all)(_ids)?|ids"
)
_FAILED = (
    r"(un(re)?solved|not_(re)?solved|fail(ed|ures)|incorrect|wrong|error(s|ed)?|timeouts?|timed_?out"
    r"|crash(ed|es)|empty_patch|no_generation)(_ids)?"
)

Record = dict[str, Any]
# The dotted keys of the lists that lead to the rows. A last step that ends in a dot stands for
# all the lists of plain values in one object, which are read side by side.
Route = tuple[str, ...]


def too_deep(name: str) -> InputError:
    return InputError(f"{name} is nested past the limit of {MOST_DEPTH} levels. Flatten it.")


def rows_within(
    records: list[Record], name: str, request: Request, is_document: bool
) -> tuple[Rows | slice, list[Record]]:
    """The rows, and the record that each came from. They lie where the results do."""
    if not is_document and not request.records:
        cells = {(c, _is_plain(v)) for r in records[:_SAMPLE] for c, v in _flat(r, name).items()}
        plain = [column for column, is_plain in cells if is_plain]
        if len(plain) == len(cells) or any(map(request.is_result, plain)):
            return slice(None), records

    request.is_nested = True

    def tidied(record: Record) -> list[Record]:
        tidy = _tidy(record, KEY, name, request, 1, may_be_keyed=is_document)
        return tidy if isinstance(tidy, list) else [tidy]

    first = list(map(tidied, records[:_SAMPLE]))
    route = _route(list(chain(*first)), name, request, is_document)
    if route is None:
        return slice(None), records
    groups = [
        [row for record in tidy for row in _expand(record, route, name, request)]
        for tidy in chain(first, map(tidied, records[_SAMPLE:]))
    ]
    return np.repeat(np.arange(len(groups)), list(map(len, groups))), list(chain(*groups))


def _is_plain(value: Any) -> bool:
    return not isinstance(value, dict | list)


def _flat(record: Record, name: str, prefix: str = "", depth: int = 1) -> Record:
    if depth > MOST_DEPTH:
        raise too_deep(name)
    flat: Record = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat |= _flat(value, name, f"{prefix}{key}.", depth + 1)
        else:
            flat[prefix + key] = value
    return flat


def _tidy(
    value: Any, key: str, name: str, request: Request, depth: int, may_be_keyed: bool = True
) -> Any:
    """The same data, in which every collection of rows is a list. `key` leads to `value`."""
    if depth > MOST_DEPTH:
        raise too_deep(name)
    if _is_plain(value):
        return value
    if isinstance(value, list):
        items = (_tidy(item, key, name, request, depth + 1, False) for item in value)
        return list(chain.from_iterable(i if isinstance(i, list) else [i] for i in items))
    if may_be_keyed and _is_column(value):
        return list(value.values())
    if may_be_keyed and _is_keyed(value, key, request, depth):
        rows = []
        for label, inner in value.items():
            inner = _tidy(inner, f"{KEY}{depth + 1}", name, request, depth + 1)
            for row in inner if isinstance(inner, list) else [inner]:
                rows.append({key: label} | (row if isinstance(row, dict) else {"success": row}))
        return rows
    ids = _id_rows(value, name, request)
    if ids is not None:
        return {k: v for k, v in value.items() if not isinstance(v, list)} | {"ids": ids}
    return {k: _tidy(v, k, name, request, depth + 1) for k, v in value.items()}


def _is_column(value: Any) -> bool:
    """Whether this is a column by row number, as pandas' `to_json` writes it."""
    is_numbered = isinstance(value, dict) and list(value) == list(map(str, range(len(value))))
    return is_numbered and all(map(_is_plain, value.values()))


def _is_keyed(record: Record, key: str, request: Request, depth: int) -> bool:
    """Whether the keys are data, such as the names of methods, and not the names of fields."""
    values = list(record.values())
    if not values or any(f"{k.casefold()}." in request.named for k in islice(record, _SAMPLE)):
        return False
    if all(type(value) is bool for value in values):
        return len(values) > 2 and not any(map(request.is_result, record))
    firsts = [value[0] if value and isinstance(value, list) else value for value in values]
    if not all(isinstance(first, dict) or first == [] for first in firsts):
        return False
    fields = [set(first) for first in firsts if first]
    if not fields or all(map(_is_column, values)):
        return False
    if len(values) == 1:
        return (depth == 1 and isinstance(values[0], dict)) or key == request.records
    return all(2 * len(fields[0] & other) >= min(len(fields[0]), len(other)) for other in fields)


def _id_rows(record: Record, name: str, request: Request) -> list[Record] | None:
    """A row for each id, if the record lists those that passed, and those tried or failed.

    An id that only some other list has gets a row without a result, of which a note tells.
    """
    lists = {k: v for k, v in record.items() if isinstance(v, list) and all(map(_is_plain, v))}
    stems = {key: _OF_WHAT.sub("", key) for key in lists}  # solved, of solved_tasks
    passed = [key for key in lists if is_named(stems[key], USUAL["success"])]
    if not passed or len(lists) < 2:
        return None
    won = lists[passed[0]]
    is_parallel = len(set(map(len, lists.values()))) == 1 and not passed[0].endswith("ids")
    are_outcomes = all(one_run(str(value)) is not None for value in won)
    if len(set(won)) < len(won) or any(isinstance(value, bool | float) for value in won):
        return None
    may_be_results = are_outcomes or not all(isinstance(value, str) for value in won)
    if is_parallel and may_be_results and len(set(map(frozenset, lists.values()))) > 1:
        return None
    failed = [key for key in lists if is_named(stems[key], _FAILED)]
    tried = [key for key in lists if is_named(stems[key], _ATTEMPTED)]
    if not tried and not failed and not are_outcomes:
        tried = [key for key, ids in lists.items() if key not in passed and set(ids) >= set(won)]
    if not tried and not failed:
        return None
    ids = dict.fromkeys(chain.from_iterable(lists[key] for key in tried + failed))
    if not failed and (strays := [str(value) for value in won if value not in ids]):
        raise InputError(
            f"{name}: {passed[0]} has ids that {listing(tried)} lacks: {listing(strays)}. Add them."
        )
    sets = {key if request.is_result(key) else stems[key]: set(lists[key]) for key in passed}
    ids |= dict.fromkeys(chain.from_iterable(lists[key] for key in passed))
    rows = [{"id": value} | {key: value in sets[key] for key in sets} for value in ids]
    listed = dict.fromkeys(() if tried else chain.from_iterable(lists.values()))
    return rows + [{"id": value} for value in listed if value not in ids]


def _are_results(values: list[Any]) -> bool:
    """As opposed to names, such as those of the tests that passed."""
    return any(not isinstance(v, str) or one_run(v) is not None for v in values[:_SAMPLE])


def _leaves(records: list[Any], route: Route, name: str) -> Iterator[tuple[Route, str, str]]:
    """For each column: the route to its rows, its name there, and its whole dotted path."""
    for record in islice((r for r in records if isinstance(r, dict)), _SAMPLE):
        for key, value in _flat(record, name).items():
            path = ".".join([*route, key])
            if _is_plain(value):
                yield route, key, path
            elif any(isinstance(item, dict) for item in value[:_SAMPLE]):
                yield from _leaves(value, (*route, key), name)
            elif _are_results(value) or (value and not is_named(last_part(key), USUAL["success"])):
                yield (*route, key.rpartition(".")[0] + "."), key, path


def _route(records: list[Record], name: str, request: Request, is_document: bool) -> Route | None:
    """The deepest route that has results. None leaves the records as they are."""
    leaves = list(dict.fromkeys(_leaves(records, (), name)))
    key = f".{request.records}."
    within = [leaf for leaf in leaves if not request.records or key in f".{leaf[2]}."]
    found = [leaf for leaf in within if request.is_result(leaf[2])]
    if not found and not is_document and not request.records:
        return None
    if (
        not found and not request.records
    ):  # Lists of objects are likelier rows than lists of values.
        within = [leaf for leaf in within if leaf[0] and leaf[0][-1][-1] != "."] or within
    if found or not request.records:
        depth = max((len(route) for route, _, _ in found or within), default=0)
    else:
        depth = min((len(route) for route, _, _ in within), default=0)

    def by_route(chosen: list[tuple[Route, str, str]]) -> dict[Route, str]:
        return {r: path if r[-1].endswith(".") else ".".join(r) for r, _, path in chosen if r}

    best = [leaf for leaf in found or within if len(leaf[0]) == depth]
    # An episode that has an outcome is a run, though each of its steps or tests has one too.
    above = [leaf for leaf in found if len(leaf[0]) < depth and _are_runs(records, leaf, name)]
    for route, _, _ in above:
        if not route or f".{'.'.join(route)}.".endswith(key):
            return route
    best = above + best
    if len({route for route, _, _ in best}) == 1 or not leaves:
        return best[0][0] if best else ()
    places = list(by_route(best or leaves).values())
    cause = "has rows in several places" if best else f"has no rows under {request.records}"
    raise Stop(
        f"{name} {cause}. Its lists are: {listing(places) or 'none'}. Choose with "
        f"{option('records')}.",
        [Offer(f"The rows of {place}", records=place) for place in places],
    )


def _are_runs(records: list[Record], leaf: tuple[Route, str, str], name: str) -> bool:
    """Whether a column has several values, each one outcome. At the top, 0 and 1 may be counts."""
    route, column, _ = leaf
    rows = (row for record in records for row in _expand(record, route, name, Request()))
    values = [row[column] for row in islice(rows, _SAMPLE) if row.get(column) is not None]
    return len(values) > 1 and all(type(v) is bool or (route and v in (0, 1)) for v in values)


def _expand(record: Record, route: Route, name: str, request: Request) -> Iterator[Record]:
    flat = _flat(record, name)
    own = {key: value for key, value in flat.items() if _is_plain(value)}
    if not route:
        yield own
        return
    step = route[0]
    # Above the rows, a number of successes or of runs sums them up.
    totals = f"{USUAL['success']}|{USUAL['runs']}"
    own = {
        key: value
        for key, value in own.items()
        if not is_named(last_part(key), totals) or key.casefold() in request.named.split()
    }
    if step.endswith("."):
        lists = {
            key: value
            for key, value in flat.items()
            if isinstance(value, list) and key.rpartition(".")[0] + "." == step
            if all(map(_is_plain, value))
        }
        for position, values in enumerate(zip_longest(*lists.values())):
            yield own | {POSITION: position} | dict(zip(lists, values, strict=True))
        return
    items = flat.get(step)
    for item in items if isinstance(items, list) else ():
        if not isinstance(item, dict):
            raise InputError(f"{name}: the list {step} mixes objects with other values. Mend it.")
        for row in _expand(item, route[1:], name, request):
            yield own | {f"{step}.{key}" if key in own else key: v for key, v in row.items()}
