"""A results file as successes and runs for each problem and method."""

import logging
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tablegen.basics.errors import InputError
from tablegen.reading.columns import USUAL, is_named
from tablegen.reading.matching import Items
from tablegen.reading.outcome_cells import OutcomeReader, one_run
from tablegen.reading.roles import Choices, Roles, assign_roles
from tablegen.reading.sheet import Labels, Sheet, listing
from tablegen.reading.summaries import leave_out_summaries, refuse_unlabelled_summary

MOST_CELLS = 10**7

_log = logging.getLogger("tablegen")

Integers = NDArray[np.int64]


@dataclass(frozen=True)
class Counts:
    """A row for each problem and a column for each method. No runs means "not run"."""

    problems: list[str]  # [""] if the file names none
    methods: list[str]
    successes: Integers
    runs: Integers
    problem_heading: str
    method_heading: str
    matched: Items | None = None  # by the key of `pair_by`
    by_item: Items | None = None  # if that key also names the samples of an item: without them
    strata: "Counts | None" = None  # the problems that were added up, with the same methods


def read_counts(sheet: Sheet, choices: Choices) -> Counts:
    """Add up a sheet, and say in notes how it was read."""
    leave_out_summaries(sheet)
    return _counted(sheet, choices, True)


def _counted(sheet: Sheet, choices: Choices, speaks: bool) -> Counts:
    roles = assign_roles(sheet, choices)
    if not roles.per_run:
        runs_column = [roles.runs] if isinstance(roles.runs, str) else []
        refuse_unlabelled_summary(sheet, roles.results + runs_column)
    problems, methods = _key(sheet, roles.problem), _key(sheet, roles.method)
    is_wide = not roles.method
    if is_wide and not roles.per_run and not choices.pool and not _sums_rows(choices, roles):
        problems = _row_by_row(sheet, problems, bool(roles.problem))
    problem_names = roles.results if roles.problems_across else problems.names
    method_names = roles.results if is_wide else methods.names
    shape = len(problem_names), len(method_names)
    if (size := shape[0] * shape[1]) > MOST_CELLS:
        raise InputError(
            f"{sheet.name} has {shape[0]:,} problems and {shape[1]:,} methods, past the limit of "
            f"{MOST_CELLS:,} cells. Check --problem and --method, or split the file."
        )

    reader = OutcomeReader(sheet, roles.runs, choices.unit, roles.runs_are_failures)
    added = []
    totals = np.zeros((2, size), np.int64)
    was_run = np.zeros(len(sheet), np.bool_)
    empty = 0
    for index, column in enumerate(roles.results):
        outcomes = reader.read(column)
        problem = np.full(len(sheet), index) if roles.problems_across else problems.codes
        method = np.full(len(sheet), index) if is_wide else methods.codes
        cells = problem * shape[1] + method
        for total, values in zip(totals, outcomes, strict=True):
            np.add.at(total, cells, values.astype(np.int64))
        ran = outcomes.runs > 0
        was_run |= ran
        empty += len(sheet) - int(np.count_nonzero(ran))
        added.append((problem, method, outcomes))
    reader.refuse_faults()
    _refuse_blanks(sheet, roles.method[:1] + roles.problem[:1] + roles.pair_by, was_run)
    if not (is_wide or roles.pair_by or roles.per_run or choices.pool or _sums_rows(choices, roles)):
        _refuse_repeats(sheet, roles, problems, methods, was_run)

    successes, runs = totals.reshape(2, *shape)
    rows = np.flatnonzero(runs.any(axis=1))
    kept = np.flatnonzero(runs.any(axis=0))
    if len(kept) < 2:
        has = f"results for only one method, {method_names[kept[0]]}" if len(kept) else "no results"
        raise InputError(
            f"{sheet.name} has {has}, and a comparison needs two. {sheet.seen()} "
            "Check --method or --methods."
        )
    if is_wide:
        kept = np.arange(shape[1])  # A column that is still empty prints as dashes.
    hidden = [c for c in roles.unused if is_named(c, USUAL["problem"])]
    hidden = hidden if _sums_rows(choices, roles) else []

    def items(columns: list[str]) -> Items:
        key = _key(sheet, hidden + columns)
        table = np.zeros((2, shape[0], len(key.names), shape[1]), np.int64)
        for problem, method, outcomes in added:
            for total, values in zip(table, outcomes, strict=True):
                np.add.at(total, (problem, key.codes, method), values)
        table = table[:, rows][..., kept]
        on, item = np.nonzero(table[1].any(axis=2))
        return Items(columns, on, *table[:, on, item])

    counts = Counts(
        [problem_names[i] for i in rows],
        [method_names[i] for i in kept],
        successes[np.ix_(rows, kept)],
        runs[np.ix_(rows, kept)],
        _heading(roles.problem, "Problem"),
        _heading(roles.method, "Method"),
        items(roles.pair_by) if roles.pair_by else None,
        items(roles.pair_by[:-1]) if roles.pair_by[1:] == ["sample"] else None,
    )
    if hidden and not roles.pair_by:
        counts = replace(counts, strata=_counted(sheet, replace(choices, problem=hidden), False))
    if not speaks:
        return counts
    _log.info(_reading(sheet, roles, counts, choices.unit))
    if empty:
        _log.warning(f"{plural(empty, 'cell')} without a result: taken as not run, not as failure.")
    _note_names(problem_names, set(counts.problems))
    _note_names(method_names, set(counts.methods))
    return counts


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _sums_rows(choices: Choices, roles: Roles) -> bool:
    """Whether the user asked for `--problem none`."""
    return choices.problem is not None and not roles.problem


def _heading(columns: list[str], otherwise: str) -> str:
    if columns in ([], ["column 1"]):
        return otherwise
    return " / ".join(c.capitalize() if re.fullmatch("[a-z]{4,}", c) else c for c in columns)


def _key(sheet: Sheet, columns: list[str]) -> Labels:
    """One label for each row, from any number of columns."""
    if not columns:
        return Labels(np.zeros(len(sheet), np.intp), [""])
    codes, names = sheet.labels(columns[0])
    for column in columns[1:]:
        more_codes, more = sheet.labels(column)
        codes, pairs = pd.factorize(codes * len(more) + more_codes)
        parts = ((names[pair // len(more)], more[pair % len(more)]) for pair in pairs.tolist())
        names = _told_apart([" / ".join(filter(None, part)) for part in parts])
    return Labels(codes, names)


def _row_by_row(sheet: Sheet, problems: Labels, is_named: bool) -> Labels:
    if is_named or len(sheet) == 1:
        names = _told_apart([problems.names[code] for code in problems.codes.tolist()])
    else:
        names = [sheet.where(row) for row in range(len(sheet))]
    return Labels(np.arange(len(sheet)), names)


def _told_apart(names: list[str]) -> list[str]:
    """Mark the second use of a name "(2)", and so on."""
    taken, uses, distinct = set(names), Counter[str](), []
    for name in names:
        uses[name] += 1
        marked = name
        while name and uses[name] > 1 and (marked := f"{name} ({uses[name]})") in taken:
            uses[name] += 1
        distinct.append(marked)
    return distinct


def _refuse_blanks(sheet: Sheet, columns: list[str], was_run: NDArray[np.bool_]) -> None:
    for column in columns:
        _, is_empty = sheet.groups(column)
        if (rows := np.flatnonzero(is_empty & was_run)).size:
            raise InputError(
                f"{sheet.name}, {sheet.where(*rows.tolist())}: there is a result, but {column} is "
                "empty. Fill it in, or remove the row."
            )


def _refuse_repeats(
    sheet: Sheet, roles: Roles, problems: Labels, methods: Labels, was_run: NDArray[np.bool_]
) -> None:
    rows = np.flatnonzero(was_run)
    cells = (problems.codes * len(methods.names) + methods.codes)[rows]
    if not (repeated := np.flatnonzero(np.bincount(cells) > 1)).size:
        return
    rows = rows[cells == repeated[0]]
    problem, method = divmod(int(repeated[0]), len(methods.names))
    on = f" on {problems.names[problem]}" if roles.problem else ""
    others = f" (and so for {len(repeated) - 1:,} more)" if len(repeated) > 1 else ""
    apart = [c for c in roles.unused if len(set(sheet.labels(c).codes[rows])) > 1]
    mend = f", or add a column that tells them apart ({listing(apart)}) to --problem or --method"
    mend = mend if apart else ", or keep one"
    if all(one_run(text) is not None for text in sheet.first_values(roles.results[0])):
        mend += ". If each row is one run, pass --runs 1 instead"
    raise InputError(
        f"{sheet.name}, {sheet.where(*rows.tolist())}: {methods.names[method]}{on} has more than "
        f"one count{others}. Pass --pool to add them up{mend}."
    )


def _note_names(names: list[str], kept: set[str]) -> None:
    if idle := [name for name in names if name and name not in kept]:
        _log.warning(f"Left out, with no result at all: {listing(idle)}.")
    plain = [unicodedata.normalize("NFKC", name).casefold().rstrip(".") for name in names]
    uses = Counter(plain)
    if alike := [name for name, key in zip(names, plain, strict=True) if uses[key] > 1]:
        _log.warning(f"Kept apart, though spelled almost alike: {listing(map(repr, alike))}.")


def _reading(sheet: Sheet, roles: Roles, counts: Counts, unit: str) -> str:
    results = listing(roles.results)
    if not roles.method:
        parts = [f"a column per method ({results})"]
    elif roles.problems_across:
        parts = [f"method from {listing(roles.method)}", f"a column per problem ({results})"]
    else:
        parts = [f"method from {listing(roles.method)}", f"successes from {results}"]
    if roles.problem:
        parts.insert(0, f"problem from {listing(roles.problem)}")
    if isinstance(roles.runs, str):
        parts.append(f"{'failures' if roles.runs_are_failures else 'runs'} from {roles.runs}")
    elif not roles.per_run:
        parts.append(f"{roles.runs} runs each" if roles.runs else "runs from each cell")
    if roles.pair_by:
        parts.append(f"runs matched by {listing(roles.pair_by)}")
    kind = "one row per run" if roles.per_run else unit
    unused = ""
    if roles.unused:
        added = "Not used, so added up over:" if roles.per_run else "Not used:"
        unused = f" {added} {listing(roles.unused, 20)}."
    return (
        f"Read {sheet.name} as {kind}, {len(counts.methods):,} methods on "
        f"{plural(len(counts.problems), 'problem')}: {'; '.join(parts)}.{unused}"
    )
