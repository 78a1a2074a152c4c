"""Results as successes and runs for each problem and method."""

import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from tablegen.basics.arrays import Integers
from tablegen.basics.errors import InputError, option
from tablegen.basics.phrasing import listing, plural
from tablegen.reading.choices import Choices
from tablegen.reading.entries import Entries, is_unique, key_of
from tablegen.reading.formats.chunk import Rows
from tablegen.reading.identity import Identity
from tablegen.reading.matching import Items
from tablegen.reading.names import ITEM, POSITION, is_named
from tablegen.reading.outcome_cells import Outcomes
from tablegen.reading.outcomes import read_outcomes
from tablegen.reading.roles import Roles
from tablegen.reading.shapes import settle_shape
from tablegen.reading.sheet import Labels, Sheet
from tablegen.reading.sources import Source, interpret
from tablegen.reading.stops import Offer, Stop, offer_only_matched
from tablegen.reading.summaries import data_rows, refuse_subtotals, refuse_unlabelled_summary

MOST_CELLS = 10**8

_log = logging.getLogger("tablegen")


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


def read_counts(source: Source, choices: Choices) -> Counts:
    """Add up the results of files or of a frame, and say in notes how they were read."""
    return interpret(source, choices, _counts)


def _counts(sheet: Sheet, choices: Choices) -> Counts:
    sheet = data_rows(sheet, choices)
    roles = Roles(sheet, choices)
    settle_shape(roles)
    problems, methods = _labels(sheet, roles.problem), _labels(sheet, roles.method)
    outcomes = read_outcomes(roles, problems, methods)
    if by_row := _is_row_by_row(roles):
        problems = _row_by_row(sheet, problems, bool(roles.problem))
    entries, found = _entries(roles, problems, methods, outcomes)
    empty = len(sheet) * len(outcomes) - len(found.runs)
    if not roles.per_run and not choices.all_rows:
        across = roles.results if roles.heads == "problem" else []
        refuse_subtotals(entries, [values.astype(np.intp) for values in found], choices, across)
        runs = [str(column) for column in roles.runs or () if column in sheet.columns]
        refuse_unlabelled_summary(sheet, roles.results + runs, choices)
    entries.refuse_blanks(roles.method[:1] + roles.problem[:1] + roles.pair_by)
    identity = _identity(roles, entries)
    if identity.kept is not None:
        found = Outcomes(*(values[identity.kept] for values in found))

    problem_names = problems.names if roles.problem or by_row else [""]
    problem_names = roles.results if roles.heads == "problem" else problem_names
    method_names = methods.names if roles.method else [sheet.stem or "All"]
    method_names = roles.results if roles.heads == "method" else method_names
    adder = _Adder(roles, identity, found, method_names)
    shown = Labels(identity.entries.problem, problem_names)
    if roles.sums_problems:
        strata = _labels(sheet, identity.strata)
        if by_row:
            strata = _row_by_row(sheet, strata, bool(identity.strata))
        counts = adder.summed(Labels(strata.codes[identity.entries.rows], strata.names))
    else:
        counts = adder.counts(shown, roles.problem)
    _refuse_unshared(counts)

    _log.info(_how_read(roles, identity, counts))
    if empty:
        _log.warning(f"{plural(empty, 'cell')} without a result: taken as not run, not as failure.")
    if not roles.sums_problems:
        _note_names(problem_names, set(counts.problems))
    _note_names(method_names, set(counts.methods))
    return counts


def _is_row_by_row(roles: Roles) -> bool:
    """With counts in a column for each method, a row is a problem, even where a name repeats."""
    has_items = roles.pair_by or any(is_named(column, ITEM) for column in roles.free)
    return roles.heads == "method" and not (roles.per_run or roles.choices.pool or has_items)


def _entries(
    roles: Roles, problems: Labels, methods: Labels, outcomes: list[Outcomes]
) -> tuple[Entries, Outcomes]:
    """The cells that have a result, and their results."""
    sheet = roles.sheet
    rows: Rows | slice = slice(None)
    (found, *more), codes = outcomes, {"method": methods.codes, "problem": problems.codes}
    if roles.heads or not found.runs.all():
        column, rows = np.nonzero([runs for _, runs in outcomes])
        if not len(rows):
            raise InputError(f"{sheet.name} has no results. {sheet.seen()} Check the options.")
        found = Outcomes(*np.array([found, *more])[column, :, rows].T)
        codes = {role: column if role == roles.heads else own[rows] for role, own in codes.items()}
    is_wide, successes = roles.heads == "method", found.successes
    return Entries(sheet, rows, codes["method"], codes["problem"], is_wide, successes), found


def _identity(roles: Roles, entries: Entries) -> Identity:
    def checked() -> Identity:
        columns = roles.method, roles.problem, roles.pair_by, roles.free
        return Identity(entries, roles.choices, *columns, roles.sums_problems)

    sheet, choices = roles.sheet, roles.choices
    # A file for each method, with one run of each task: the tasks are items.
    by_paths = roles.method and set(roles.method) <= set(sheet.path_columns)
    if by_paths and roles.per_run and choices.problem is None and not roles.pair_by:
        if roles.problem and np.bincount(entries.cell).max() == 1:
            roles.free += roles.problem
            tasks, roles.problem = roles.problem, []
            entries = replace(entries, problem=0 * entries.problem)
        else:
            tasks = [] if roles.problem else checked().items[:1]
        if tasks and checked().is_matched(tasks[0]):
            roles.pair_by = tasks
            roles.free.remove(tasks[0])
        elif tasks and tasks != checked().items[:1]:
            raise Stop(
                f"The files of {sheet.name} have one run of each {tasks[0]}, but not of the same.",
                [Offer("To compare on those that they share", pair_by=tasks)],
            )
    identity = checked()
    if roles.per_run:
        identity.check_runs()
        identity.check_design()
        if not roles.pair_by and identity.items and identity.matching_column() in identity.items:
            offer_only_matched(identity.items[0])
        if choices.problem is None and len(roles.problem) == 1 and not roles.pair_by:
            settled = identity.entries
            if settled.problem.any() and settled.method.any() and is_unique(settled.cell):
                offer_only_matched(roles.problem[0])
    else:
        identity.check_counts()
    return identity


class _Adder:
    """Adds up the results of entries whose identity is settled."""

    def __init__(self, roles: Roles, identity: Identity, found: Outcomes, names: list[str]) -> None:
        self._roles, self._identity, self._found = roles, identity, found
        self._method, self._methods = identity.entries.method, names
        if roles.heads != "method":  # An empty column stays, and prints as dashes.
            used, self._method = _in_use(self._method)
            self._methods = [names[i] for i in used]

    def counts(self, problems: Labels, columns: list[str], within: Sequence[str] = ()) -> Counts:
        """`columns` name the problems. Items are matched `within` any that were added up."""
        used, problem = _in_use(problems.codes)
        matched = by_item = None
        if pair_by := self._roles.pair_by:
            matched = self._items(problem, [*within, *pair_by])
            if (coarser := self._identity.item_columns()) != pair_by:
                by_item = self._items(problem, [*within, *coarser])
        return Counts(
            [problems.names[i] for i in used],
            self._methods,
            *self._table(problem, len(used)),
            _heading(columns, "Problem"),
            _heading(self._roles.method, "Method"),
            matched,
            by_item,
        )

    def summed(self, strata: Labels) -> Counts:
        columns = self._identity.strata
        whole = self.counts(Labels(np.zeros_like(strata.codes), [""]), [], columns)
        return (
            replace(whole, strata=self.counts(strata, columns)) if np.ptp(strata.codes) else whole
        )

    def _items(self, problem: Rows, columns: list[str]) -> Items:
        used, item = _in_use(key_of(problem, *map(self._identity.entries.codes, columns)))
        of_item = np.zeros(len(used), np.intp)
        of_item[item] = problem
        order = np.argsort(of_item, kind="stable")
        successes, runs = self._table(item, len(used))
        return Items(columns, of_item[order], successes[order], runs[order])

    def _table(self, row: Rows, rows: int) -> tuple[Integers, Integers]:
        shape = rows, len(self._methods)
        if rows * shape[1] > MOST_CELLS:
            raise InputError(
                f"There are {rows:,} problems or items and {shape[1]:,} methods, past the limit "
                f"of {MOST_CELLS:,} cells. Check the options, or split the file."
            )
        cells, totals = row * shape[1] + self._method, np.zeros((2, *shape), np.int64)
        for total, values in zip(totals, self._found, strict=True):
            np.add.at(total.ravel(), cells, values.astype(np.int64))
        return totals[0], totals[1]


def _in_use(codes: Rows) -> tuple[Rows, Rows]:
    """The codes that occur, and each entry's place among them."""
    is_used = np.bincount(codes) > 0
    return np.flatnonzero(is_used), codes if is_used.all() else (np.cumsum(is_used) - 1)[codes]


def _refuse_unshared(counts: Counts) -> None:
    runs = (counts.matched or counts).runs
    if np.count_nonzero(runs.any(axis=0)) > 1 and np.count_nonzero(runs, axis=1).max() < 2:
        shared = listing(counts.matched.columns) if counts.matched else "problem"
        raise InputError(
            f"There is nothing to compare: no two methods have the same {shared}. Check "
            f"{option('pair_by' if counts.matched else 'problem')} and {option('method')}."
        )


def _heading(columns: list[str], otherwise: str) -> str:
    if not columns or re.fullmatch(r"column 1|key\d*|file|folder\d*", columns[0]):
        return otherwise
    return " / ".join(c.capitalize() if re.fullmatch("[a-z]{4,}", c) else c for c in columns)


def _labels(sheet: Sheet, columns: list[str]) -> Labels:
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
        names = [problems.names[code] for code in problems.codes.tolist()]
    else:
        names = [sheet.where(row).removeprefix(f"{sheet.name}, ") for row in range(len(sheet))]
    return Labels(np.arange(len(sheet)), _told_apart(names))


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


def _note_names(names: list[str], kept: set[str]) -> None:
    if idle := [name for name in names if name and name not in kept]:
        _log.warning(f"Left out, with no result at all: {listing(idle)}.")
    plain = [unicodedata.normalize("NFKC", name).casefold().rstrip(".") for name in names]
    uses = Counter(plain)
    if alike := [name for name, key in zip(names, plain, strict=True) if uses[key] > 1]:
        _log.warning(f"Kept apart, though spelled almost alike: {listing(map(repr, alike))}.")


def _how_read(roles: Roles, identity: Identity, counts: Counts) -> str:
    choices, results = roles.choices, listing(roles.results)
    parts = [
        f"{r} from {listing(c)}"
        for r, c in (("problem", roles.problem), ("method", roles.method))
        if c
    ]
    if roles.heads:
        parts.append(f"a column per {roles.heads} ({results})")
    if choices.success_if or not roles.heads:
        parts.append(
            f"success if {choices.success_if}"
            if choices.success_if
            else f"successes from {results}"
        )
    if not roles.runs:
        parts.append("runs from each cell")
    elif isinstance(roles.runs, dict):
        parts.append(f"runs of {listing(f'{name} {n}' for name, n in roles.runs.items())}")
    elif not roles.per_run:
        runs, kind = (
            listing(map(str, roles.runs)),
            "failures" if roles.runs_are_failures else "runs",
        )
        each = "in that order" if roles.runs[1:] else "each"
        parts.append(
            f"{kind} from {runs}" if isinstance(roles.runs[0], str) else f"{runs} runs {each}"
        )
    if roles.pair_by:
        parts.append(f"runs matched by {listing(roles.pair_by)}")
    if identity.strata:
        parts.append(f"added up over {listing(identity.strata)}")
    note = (
        f"Read {roles.sheet.name} as {'one row per run' if roles.per_run else choices.unit}, "
        f"{plural(len(counts.methods), 'method')} on {plural(len(counts.problems), 'problem')}: "
        f"{'; '.join(parts)}."
    )
    aside = [*identity.strata, *roles.sheet.path_columns, POSITION]
    if unused := [column for column in roles.free if column not in aside]:
        note += f" Not used: {listing(unused, 20)}."
    if roles.per_run and not roles.pair_by:
        is_single = len(roles.problem) == 1 and counts.runs.max() == 1
        if column := roles.problem[0] if is_single else identity.matching_column():
            mend = option("pair_by", column)
            note += f" The methods share each {column}: to match their runs, pass {mend}."
    return note
