"""The usual names of columns, and the columns of a sheet that have no role yet."""

import re
import shlex
from collections.abc import Iterable

from tablegen.basics import inputs
from tablegen.basics.errors import InputError
from tablegen.reading.sheet import Sheet, listing

Names = str | Iterable[str] | None

# Matched against a name in lower case, with `_` for spaces and punctuation.
_COUNT_OF = r"((n|no|nb|num|number|total)_?(of_)?)?"
USUAL = {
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
LOOSE = {"success": "k|result|outcome|ok", "runs": "n|total"}
# Columns that are computed from the results, or that describe a problem.
SUMMARY = (
    r"(grand_|row_)?(total|sum|mean|average|avg|median)(_\w+)?|all|overall|best|worst|min|max|sd"
    r"|std|diff|difference|delta|gain|improvement|rank|p_?value"
)
NO_METHOD = rf"{SUMMARY}|n|size|dim|dimensions?|optimum|(\w+_)?(time|seconds|runs|trials)"
REMARKS = r"(note|comment|remark|description)s?|column_\d+"


class FreeColumns:
    """The columns that have no role yet."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.free = list(sheet.columns)

    def take(self, names: Names) -> list[str]:
        """Columns by name. An item that is not itself a name is split at its commas."""
        known = {column.casefold() for column in self.sheet.columns}
        found = [
            self.sheet.find(name)
            for item in name_list(names)
            for name in ([item] if item.strip().casefold() in known else item.split(","))
        ]
        for column in found:
            if column not in self.free:
                raise InputError(f"The column {column} is named twice. Give it one role.")
            self.free.remove(column)
        return found

    def usual(self, role: str, patterns: dict[str, str] = USUAL) -> list[str]:
        """The one column, if any, with a usual name for the role."""
        found = list(dict.fromkeys(c for c in self.free if is_named(c, patterns[role])))
        if len(found) > 1:
            option = "runs" if role == "failures" else role
            both = f", or --{role} {quoted(found)}" if role in ("method", "problem") else ""
            raise self.unclear(
                f"which of {listing(found)} is the {role} column",
                f"Pass one, as in --{option} {quoted(found[:1])}{both}",
            )
        return self.take(found)

    def free_of_run_names(self) -> list[str]:
        """Less those that only number the runs or the rows."""
        return [
            column
            for column in self.free
            if not is_named(column, USUAL["run"])
            and not (column == "column 1" and self.sheet.is_numeric(column))
        ]

    def unclear(self, question: str, mend: str) -> InputError:
        sheet = self.sheet
        return InputError(f"Cannot tell {question} in {sheet.name}. {sheet.seen()} {mend}.")


def is_named(column: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, re.sub(r"[\W_]+", "_", column.casefold()).strip("_")))


def name_list(names: Names) -> list[str]:
    """Unlike `inputs.listed`, this keeps a name with commas whole."""
    if names is None:
        return []
    return [names] if isinstance(names, str) else [str(name) for name in inputs.listed(names)]


def quoted(columns: list[str]) -> str:
    return shlex.quote(",".join(columns))
