"""Which column of a results file is which: as the user says, or by its usual name."""

import re
from dataclasses import dataclass

import numpy as np

from tablegen.basics.errors import InputError
from tablegen.basics.inputs import whole_number
from tablegen.reading.cells import is_missing, plain_number
from tablegen.reading.columns import (
    LOOSE,
    NO_METHOD,
    REMARKS,
    SUMMARY,
    USUAL,
    FreeColumns,
    Names,
    is_named,
    name_list,
    quoted,
)
from tablegen.reading.outcome_cells import MOST_RUNS, is_fraction, is_result, one_run
from tablegen.reading.sheet import Sheet, listing


@dataclass
class Choices:
    """What the user said about the file. The fields are the options of `tablegen report`."""

    method: Names = None
    problem: Names = None
    success: str | None = None
    runs: str | int | None = None
    methods: Names = None
    problems: Names = None
    percent: bool = False
    proportion: bool = False
    pair_by: Names = None
    pool: bool = False

    def __post_init__(self) -> None:
        for name in ("method", "problem", "methods", "problems", "pair_by"):
            if getattr(self, name) is not None:  # A pandas Index, say, has no truth value.
                setattr(self, name, name_list(getattr(self, name)))
        if self.percent and self.proportion:
            raise InputError(
                "Pass --percent for rates up to 100 or --proportion for rates up to 1."
            )

    @property
    def unit(self) -> str:
        return "percentages" if self.percent else "proportions" if self.proportion else "counts"


@dataclass(frozen=True)
class Roles:
    """The columns of each role. `results` are headed by methods if `method` is empty."""

    results: list[str]
    method: list[str]
    problem: list[str]
    pair_by: list[str]
    runs: str | int | None  # a column; a number, 1 for a row per run; None for cells like 9/10
    runs_are_failures: bool
    problems_across: bool  # `results` are headed by problems
    unused: list[str]

    @property
    def per_run(self) -> bool:
        return self.runs == 1


def assign_roles(sheet: Sheet, choices: Choices) -> Roles:
    """Raise an `InputError` that names the option to pass wherever there are two readings."""
    if choices.methods and (choices.method or choices.success or choices.problems):
        raise InputError(
            "--methods is for a file with a column per method, and --method, --success and "
            "--problems are for one with a column of method names. Pass only one kind."
        )
    if choices.problems and (choices.problem or choices.success):
        raise InputError("--problems takes the place of --problem and --success. Drop those.")
    columns = FreeColumns(sheet)
    pair_by, method = columns.take(choices.pair_by), columns.take(choices.method)
    problem = [] if _says_none(sheet, choices.problem) else columns.take(choices.problem)
    results = columns.take(choices.methods or choices.problems or name_list(choices.success))
    runs: str | int | None = choices.runs
    if isinstance(runs, str) and not re.fullmatch(r"[\d\s.+-]+", runs):
        runs = columns.take([runs])[0]
    elif runs is not None:
        runs = whole_number(runs, "--runs", least=1, most=MOST_RUNS)

    if choices.problem is None and not choices.problems:
        problem = columns.usual("problem")
    if not choices.methods:
        method = method or columns.usual("method")
        results = results or columns.usual("success")
        if method and not results:
            results = columns.usual("success", LOOSE)
        if results and not method:
            raise columns.unclear(
                "which column names the method",
                "Pass --method COLUMNS, or --methods COLUMNS if each method has a column",
            )
    if runs is None:
        runs = next(iter(columns.usual("runs")), None)
    across = bool(choices.problems)
    if method and not results:
        results, across = columns.take(columns.free_of_run_names()), True
        is_unclear = problem or not results or any(is_named(c, SUMMARY) for c in results)
        if is_unclear or not all(map(is_fraction, _values(sheet, results))):
            raise columns.unclear(
                "which column holds the successes",
                "Pass --success COLUMN; or, if each problem or each method has a column, "
                "--problems COLUMNS or --methods COLUMNS",
            )
    if not method and not results:
        problem, results = _wide_columns(columns, problem, choices.problem is None, runs)

    failures, are_rates = False, choices.unit != "counts"
    if runs is None:
        runs, failures = _implied_runs(columns, results, bool(method), are_rates)
    if runs != 1 and not are_rates:
        _refuse_rates(sheet, results, bool(method) and not across)
    if runs == 1 and not (problem or across or choices.pool) and choices.problem is None:
        _refuse_hidden_problems(columns, method)
    return Roles(results, method, problem, pair_by, runs, failures, across, columns.free)


def _wide_columns(
    columns: FreeColumns, problem: list[str], find_problem: bool, runs: str | int | None
) -> tuple[list[str], list[str]]:
    """The problem's columns and the methods', where every column left has to be a method."""
    sheet = columns.sheet
    if find_problem and not problem and "column 1" in columns.free_of_run_names():
        problem = columns.take("column 1")
    aside = f"{REMARKS}|{USUAL['problem']}"
    left = [c for c in columns.free_of_run_names() if not is_named(c, aside)]
    values = {column: sheet.first_values(column) for column in left}
    text = [c for c in left if 2 * sum(map(is_result, values[c])) < len(values[c])]
    binary = [c for c in left if values[c] and all(one_run(v) is not None for v in values[c])]
    if runs is None and (loose := [c for c in left if is_named(c, LOOSE["runs"])]):
        raise columns.unclear(
            f"whether {loose[0]} is the number of runs",
            f"If so, pass --runs {quoted(loose[:1])}; if not, pass --methods COLUMNS",
        )
    if text == left[:1] and len(left) > 2 and not problem:
        raise columns.unclear(
            f"whether {text[0]} names the problem or the method",
            f"Pass --problem {quoted(text)} or --method {quoted(text)}",
        )
    is_mixed = runs is None and 1 < len(binary) < len(left) and len(sheet) > 2
    is_mixed = is_mixed and not any(is_fraction(v) for c in left for v in values[c])
    if text or is_mixed or len(left) < 2 or any(is_named(c, NO_METHOD) for c in left):
        hint = f" (these hold only 0 and 1: {listing(binary)})" if len(binary) > 1 else ""
        counts = "; for counts, --runs gives their number of runs" if is_mixed else ""
        raise columns.unclear(
            "which columns hold the results",
            f"Pass --methods COLUMNS if each method has a column{hint}, or else --method COLUMNS "
            f"and --success COLUMN{counts}",
        )
    return problem, columns.take(left)


def _implied_runs(
    columns: FreeColumns, results: list[str], is_long: bool, are_rates: bool
) -> tuple[str | int | None, bool]:
    """`runs` and `runs_are_failures` for a file with no plain column of runs."""
    sheet = columns.sheet
    values = _values(sheet, results)
    if any(map(is_fraction, values)):
        return None, False
    if not are_rates and all(one_run(text) is not None for text in values if is_result(text)):
        return 1, False
    if is_long and (found := columns.usual("runs", LOOSE)):
        return found[0], False
    if is_long and not are_rates and (found := columns.usual("failures")):
        return found[0], True
    example = ""
    for column in results:
        codes, texts = sheet.labels(column)
        odd = (i for i, text in enumerate(texts) if is_result(text) and one_run(text) is None)
        if not example and (code := next(odd, None)) is not None:
            place = sheet.where(int(np.argmax(codes == code)))
            example = f". If each row is one run, mend {place}: {column} is {texts[code][:40]}"
    raise columns.unclear(
        "the number of runs",
        "Pass --runs with a column or a number"
        + ("" if are_rates else f", and --percent or --proportion for rates{example}"),
    )


def _refuse_rates(sheet: Sheet, results: list[str], is_success_column: bool) -> None:
    """Whole percentages would pass for counts, given 100 runs or more."""
    says_rate = r"%|rate|ratio|percent|pct" if is_success_column else r"[(\[]\s*%\s*[)\]]"
    for column in results:
        is_bare = any(plain_number(text, ".") for text in sheet.first_values(column))
        if is_bare and re.search(rf"(?<![a-z])({says_rate})", column.casefold()):
            raise InputError(
                f"The column {column} in {sheet.name} seems to hold rates, not counts. Pass "
                "--percent or --proportion; if it holds counts, rename it."
            )


def _refuse_hidden_problems(columns: FreeColumns, method: list[str]) -> None:
    """A column of few values that each method meets about equally often was set by design."""
    sheet = columns.sheet
    for column in columns.free_of_run_names():
        if len(sheet.first_values(column)) > 250:
            continue
        codes, names = sheet.labels(column)
        sizes = np.bincount(codes)
        if len(names) < 2 or sizes.min() < 2:
            continue
        met = sizes[None]
        if method:
            methods = sheet.labels(method[0])
            cells = methods.codes * len(names) + codes
            if len(methods.names) * len(names) > len(sheet):
                continue
            met = np.bincount(cells, minlength=len(methods.names) * len(names))
            met = met.reshape(-1, len(names))
        is_even = met.all() and sizes.min() >= 0.9 * sizes.max()
        is_label = not (sheet.is_numeric(column) or is_named(column, REMARKS) or "" in names)
        is_shared = len(met) > 1 and np.all(met.min(axis=0) >= 0.9 * met.max(axis=0))
        if not (is_even or (is_label and is_shared)):
            continue
        raise columns.unclear(
            f"whether {column} names the problem",
            f"Pass --problem {quoted([column])}, or --problem none to add up all the runs",
        )


def _values(sheet: Sheet, columns: list[str]) -> set[str]:
    return {text for c in columns for text in sheet.labels(c).names if not is_missing(text)}


def _says_none(sheet: Sheet, names: Names) -> bool:
    return name_list(names) == ["none"] and "none" not in sheet.columns
