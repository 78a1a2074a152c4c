"""Results as successes and runs for each problem and method."""

import logging
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tablegen.basics.errors import InputError, option
from tablegen.reading.choices import Choices
from tablegen.reading.entries import Entries, key_of
from tablegen.reading.formats.chunk import Rows
from tablegen.reading.identity import Identity
from tablegen.reading.matching import Items
from tablegen.reading.names import POSITION
from tablegen.reading.outcome_cells import Outcomes
from tablegen.reading.outcomes import read_outcomes
from tablegen.reading.roles import Roles
from tablegen.reading.shapes import settle_shape
from tablegen.reading.sheet import Labels, Sheet
from tablegen.reading.sources import Source, interpret
from tablegen.reading.stops import Offer, Stop, listing, plural
from tablegen.reading.summaries import data_rows, refuse_subtotals, refuse_unlabelled_summary

MOST_CELLS = 10**8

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


def read_counts(source: Source, choices: Choices) -> Counts:
    """Add up the results of files or of a frame, and say in notes how they were read."""
    return interpret(source, choices, _counts)


def _counts(sheet: Sheet, choices: Choices) -> Counts:
    sheet = data_rows(sheet, choices)
    roles = Roles(sheet, choices)
    settle_shape(roles)
    problems, methods = _labels(sheet, roles.problem), _labels(sheet, roles.method)
    if not roles.method:
        methods.names[:] = [sheet.stem or "All"]
    outcomes = read_outcomes(roles, problems, methods)
    if not roles.per_run and not choices.all_rows:
        runs = [column for column in roles.runs or () if column in sheet.columns]
        refuse_unlabelled_summary(sheet, roles.results + list(map(str, runs)), choices)
    # With counts in a column for each method, each row is a problem, even where a name repeats.
    by_row = roles.heads == "method" and not (roles.per_run or choices.pool or roles.pair_by)
    if by_row:
        problems = _row_by_row(sheet, problems, bool(roles.problem))
    entries, found, empty = _entries(roles, problems, methods, outcomes)
    entries.refuse_blanks(roles.method[:1] + roles.problem[:1] + roles.pair_by)
    if not roles.per_run and not choices.all_rows:
        refuse_subtotals(entries, [values.astype(np.intp) for values in found], choices)
    identity = _identity(roles, entries)
    entries = identity.entries
    if identity.kept is not None:
        found = Outcomes(*(values[identity.kept] for values in found))
    problem_names = roles.results if roles.heads == "problem" else problems.names
    problem_names = problem_names if roles.problem or roles.heads else [""]
    method_names = roles.results if roles.heads == "method" else methods.names
    counts = _added(roles, identity, found, problem_names, method_names, by_row)

    _log.info(_how_read(roles, identity, counts))
    if empty:
        _log.warning(f"{plural(empty, 'cell')} without a result: taken as not run, not as failure.")
    if not roles.sums_problems:
        _note_names(problem_names, set(counts.problems) if roles.problem or by_row else None)
    _note_names(method_names, set(counts.methods))
    return counts


def _entries(
    roles: Roles, problems: Labels, methods: Labels, outcomes: list[Outcomes]
) -> tuple[Entries, Outcomes, int]:
    """The cells that have a result, their results, and the number of the others."""
    sheet = roles.sheet
    rows: Rows | slice = slice(None)
    (found, *more), codes = outcomes, {"method": methods.codes, "problem": problems.codes}
    if roles.heads or not found.runs.all():
        column, rows = np.nonzero([runs for _, runs in outcomes])
        if not len(rows):
            raise InputError(f"{sheet.name} has no results. {sheet.seen()} Check the options.")
        found = Outcomes(*np.array([found, *more])[column, :, rows].T)
        codes = {role: column if role == roles.heads else own[rows] for role, own in codes.items()}
    return (
        Entries(sheet, rows, codes["method"], codes["problem"], roles.heads == "method"),
        found,
        len(sheet) * len(outcomes) - len(found.runs),
    )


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
            entries = Entries(sheet, entries.rows, entries.method, 0 * entries.problem)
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
    else:
        identity.check_counts()
    return identity


def _added(
    roles: Roles,
    identity: Identity,
    found: Outcomes,
    problems: list[str],
    methods: list[str],
    by_row: bool,
) -> Counts:
    entries, sheet = identity.entries, roles.sheet
    method, ran = entries.method, np.bincount(entries.method, minlength=len(methods)) > 0
    if roles.heads != "method" and not ran.all():  # An empty column stays, and prints as dashes.
        method, methods = (np.cumsum(ran) - 1)[method], [methods[i] for i in np.flatnonzero(ran)]

    def table(key: Rows) -> tuple[Rows, Integers, Integers]:
        """The keys in use, and their successes and runs by method."""
        is_used = np.bincount(key) > 0
        shape = int(is_used.sum()), len(methods)
        if shape[0] * shape[1] > MOST_CELLS:
            raise InputError(
                f"{sheet.name} has {shape[0]:,} problems or items and {shape[1]:,} methods, past "
                f"the limit of {MOST_CELLS:,} cells. Check the options, or split the file."
            )
        cells = (key if is_used.all() else (np.cumsum(is_used) - 1)[key]) * shape[1] + method
        totals = np.zeros((2, shape[0] * shape[1]), np.int64)
        for total, values in zip(totals, found, strict=True):
            np.add.at(total, cells, values.astype(np.int64))
        return np.flatnonzero(is_used), totals[0].reshape(shape), totals[1].reshape(shape)

    def counts(key: Rows, names: list[str], columns: list[str], **more: object) -> Counts:
        used, successes, runs = table(key)
        headings = _heading(columns, "Problem"), _heading(roles.method, "Method")
        return Counts([names[i] for i in used], methods, successes, runs, *headings, **more)  # type: ignore[arg-type]

    def items(on: Rows, columns: list[str]) -> Items:
        key = key_of(on, *map(entries.codes, columns))
        used, successes, runs = table(key)
        problem = np.zeros(used[-1] + 1, np.intp)
        problem[key] = (np.cumsum(np.bincount(on) > 0) - 1)[on]
        order = np.argsort(problem[used], kind="stable")
        if len(methods) > 1 and np.count_nonzero(runs, axis=1).max() < 2:
            raise InputError(
                f"There is nothing to compare: no two methods have the same {listing(columns)}. "
                f"Check {option('pair_by')}."
            )
        return Items(columns, problem[used][order], successes[order], runs[order])

    def matching(on: Rows, within: list[str]) -> dict[str, Items | None]:
        coarser = identity.item_columns()
        by_item = items(on, within + coarser) if coarser != roles.pair_by else None
        return {"matched": items(on, within + roles.pair_by), "by_item": by_item}

    if roles.pair_by:
        key, names = _labels(sheet, identity.strata)
        key, strata = key[entries.rows], None
        if key.min() < key.max():
            strata = counts(key, names, identity.strata, **matching(key, []))
        more = matching(entries.problem, identity.strata)
        return counts(entries.problem, problems, roles.problem, strata=strata, **more)
    if not roles.sums_problems:
        whole = counts(entries.problem, problems, roles.problem)
        if ran.sum() > 1 and np.count_nonzero(whole.runs, axis=1).max() < 2:
            raise InputError(
                "There is nothing to compare: no problem was run by two of the methods. Check "
                f"{option('problem')} and {option('method')}."
            )
        return whole
    key, names = entries.problem, problems
    if not by_row:
        key, names = _labels(sheet, identity.strata)
        key = key[entries.rows]
    strata = counts(key, names, identity.strata) if key.min() < key.max() else None
    return counts(0 * key, [""], [], strata=strata)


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


def _note_names(names: list[str], kept: set[str] | None) -> None:
    if kept is not None and (idle := [name for name in names if name and name not in kept]):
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
