"""Which column of a results file is which: as the user says, or by its usual name."""

import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from tablegen.basics.errors import InputError
from tablegen.basics.inputs import whole_number
from tablegen.results.cells import is_missing
from tablegen.results.outcomes import MOST_RUNS, is_fraction, is_result, one_run
from tablegen.results.sheet import Sheet, listing

Names = str | Iterable[str] | None

# Matched against a name in lower case, with `_` for spaces and punctuation.
_COUNT_OF = r"((n|no|nb|num|number|total)_?(of_)?)?"
_USUAL = {
    "method": r"(method|algorithm|algo?|model|solver|approach|policy|agent|system|optimi[sz]er"
    r"|heuristic|planner|strategy|variant)s?(_?(name|id))?",
    "problem": r"(problem|instance|task|benchmark|data_?set|env|environment|function|scenario"
    r"|game|map|domain)s?(_?(name|id))?",
    "success": rf"(is_?)?{_COUNT_OF}(success(es|ful|ful_runs)?|succeeded|solved|pass(ed|es)?"
    r"|correct|wins?|hits?|solutions_found)(_?(count|rate|percent|pct))?",
    "runs": rf"{_COUNT_OF}(runs|trials|attempts|episodes|repetitions|seeds)",
    "failures": rf"{_COUNT_OF}(failures|fails|failed|losses)",
    "run": r"(random_)?(seed|run|trial|episode|rep|repeat|replicate|repetition|fold)"
    r"(_?(id|no|number|index))?|id|index|unnamed_0",
}
# These often mean something else, such as a problem's size, so they count only as a last resort.
_LOOSE = {"success": "k|result|outcome|ok", "runs": "n|total"}
_NO_METHOD = "n|total|sum|mean|average|avg|best|size|dim|dimensions?|time"
_REMARKS = r"(note|comment|remark|description)s?|column_\d+"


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
    pair_by: Names = None
    pool: bool = False

    def __post_init__(self) -> None:
        for name in ("method", "problem", "methods", "problems", "pair_by"):
            if getattr(self, name) is not None:  # A pandas Index, say, has no truth value.
                setattr(self, name, _listed(getattr(self, name)))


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
    columns = _Columns(sheet)
    pair_by, method = columns.take(choices.pair_by), columns.take(choices.method)
    problem = [] if _says_none(sheet, choices.problem) else columns.take(choices.problem)
    results = columns.take(choices.methods or choices.problems or _listed(choices.success))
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
            results = columns.usual("success", _LOOSE)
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
        if problem or not results or not all(map(is_fraction, _values(sheet, results))):
            raise columns.unclear(
                "which column holds the successes",
                "Pass --success COLUMN; or, if each problem or each method has a column, "
                "--problems COLUMNS or --methods COLUMNS",
            )
    if not method and not results:
        problem, results = _wide_columns(columns, problem, choices.problem is None, runs)

    failures = False
    if runs is None:
        runs, failures = _implied_runs(columns, results, bool(method), choices.percent)
    if pair_by and (runs != 1 or choices.percent):
        raise InputError(
            f"--pair-by needs a row for each run, but {sheet.name} holds counts, which do not say "
            "which runs match. Give the runs, or drop --pair-by."
        )
    if runs == 1 and not (problem or across or choices.pool) and choices.problem is None:
        _refuse_hidden_problems(columns, method)
    return Roles(results, method, problem, pair_by, runs, failures, across, columns.free)


class _Columns:
    """The columns that have no role yet."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.free = list(sheet.columns)

    def take(self, names: Names) -> list[str]:
        """Columns by name. An item that is not itself a name is split at its commas."""
        known = {column.casefold() for column in self.sheet.columns}
        found = [
            self.sheet.find(name)
            for item in map(str, _listed(names))
            for name in ([item] if item.strip().casefold() in known else item.split(","))
        ]
        for column in found:
            if column not in self.free:
                raise InputError(f"The column {column} is named twice. Give it one role.")
            self.free.remove(column)
        return found

    def usual(self, role: str, patterns: dict[str, str] = _USUAL) -> list[str]:
        """The one column, if any, with a usual name for the role."""
        found = list(dict.fromkeys(c for c in self.free if _is_named(c, patterns[role])))
        if len(found) > 1:
            option = "runs" if role == "failures" else role
            both = f", or --{role} {_quoted(found)}" if role in ("method", "problem") else ""
            raise self.unclear(
                f"which of {listing(found)} is the {role} column",
                f"Pass one, as in --{option} {_quoted(found[:1])}{both}",
            )
        return self.take(found)

    def free_of_run_names(self) -> list[str]:
        """Less those that only number the runs or the rows."""
        return [
            column
            for column in self.free
            if not _is_named(column, _USUAL["run"])
            and not (column == "column 1" and self.sheet.is_numeric(column))
        ]

    def unclear(self, question: str, mend: str) -> InputError:
        sheet = self.sheet
        return InputError(f"Cannot tell {question} in {sheet.name}. {sheet.seen()} {mend}.")


def _wide_columns(
    columns: _Columns, problem: list[str], find_problem: bool, runs: str | int | None
) -> tuple[list[str], list[str]]:
    """The problem's columns and the methods', where every column left has to be a method."""
    sheet = columns.sheet
    if find_problem and not problem and "column 1" in columns.free_of_run_names():
        problem = columns.take("column 1")
    left = [c for c in columns.free_of_run_names() if not _is_named(c, _REMARKS)]
    values = {column: sheet.first_values(column) for column in left}
    text = [c for c in left if 2 * sum(map(is_result, values[c])) < len(values[c])]
    binary = [c for c in left if values[c] and all(one_run(v) is not None for v in values[c])]
    if runs is None and (loose := [c for c in left if _is_named(c, _LOOSE["runs"])]):
        raise columns.unclear(
            f"whether {loose[0]} is the number of runs",
            f"If so, pass --runs {_quoted(loose[:1])}; if not, pass --methods COLUMNS",
        )
    if text == left[:1] and len(left) > 2 and not problem:
        raise columns.unclear(
            f"whether {text[0]} names the problem or the method",
            f"Pass --problem {_quoted(text)} or --method {_quoted(text)}",
        )
    is_mixed = runs is None and 1 < len(binary) < len(left) and len(sheet) > 2
    is_mixed = is_mixed and not any(is_fraction(v) for c in left for v in values[c])
    if text or is_mixed or len(left) < 2 or any(_is_named(c, _NO_METHOD) for c in left):
        hint = f" (these hold only 0 and 1: {listing(binary)})" if len(binary) > 1 else ""
        counts = "; for counts, --runs gives their number of runs" if is_mixed else ""
        raise columns.unclear(
            "which columns hold the results",
            f"Pass --methods COLUMNS if each method has a column{hint}, or else --method COLUMNS "
            f"and --success COLUMN{counts}",
        )
    return problem, columns.take(left)


def _implied_runs(
    columns: _Columns, results: list[str], is_long: bool, percent: bool
) -> tuple[str | int | None, bool]:
    """`runs` and `runs_are_failures` for a file with no plain column of runs."""
    sheet = columns.sheet
    values = _values(sheet, results)
    if any(map(is_fraction, values)):
        return None, False
    if not percent and all(one_run(text) is not None for text in values if is_result(text)):
        return 1, False
    if is_long and (found := columns.usual("runs", _LOOSE)):
        return found[0], False
    if is_long and not percent and (found := columns.usual("failures")):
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
        + ("" if percent else f", and --percent if the results are percentages{example}"),
    )


def _refuse_hidden_problems(columns: _Columns, method: list[str]) -> None:
    """A column whose few values are equally common, whatever the method, was set by design."""
    sheet = columns.sheet
    for column in columns.free_of_run_names():
        if len(sheet.first_values(column)) > 250:
            continue
        codes, names = sheet.labels(column)
        sizes = np.bincount(codes)
        if len(names) < 2 or sizes.min() < 2 or sizes.min() < 0.9 * sizes.max():
            continue
        if method:
            methods = sheet.labels(method[0])
            if len(np.unique(methods.codes * len(names) + codes)) < len(names) * len(methods.names):
                continue
        raise columns.unclear(
            f"whether {column} names the problem",
            f"Pass --problem {_quoted([column])}, or --problem none to add up all the runs",
        )


def _values(sheet: Sheet, columns: list[str]) -> set[str]:
    return {text for c in columns for text in sheet.labels(c).names if not is_missing(text)}


def _is_named(column: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, re.sub(r"[\W_]+", "_", column.casefold()).strip("_")))


def _listed(names: Names) -> list[str]:
    if names is None:
        return []
    return list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]


def _says_none(sheet: Sheet, names: Names) -> bool:
    return _listed(names) == ["none"] and "none" not in sheet.columns


def _quoted(columns: list[str]) -> str:
    return shlex.quote(",".join(columns))
