"""The usual names of columns."""

import re
from collections.abc import Iterable
from functools import lru_cache

from tablegen.basics import inputs

Names = str | Iterable[str] | None

KEY, POSITION = "key", "position"  # what nested JSON calls a key that is data, and a list's index

# Matched against a name in lower case, with `_` for spaces and punctuation.
_COUNT_OF = r"((n|no|nb|num|number|total)_?(of_)?)?"
_NUMBER = r"(_?(id|no|nr|num|number|index|idx|ix))?"
USUAL = {
    "method": r"(method|algorithm|algo?|model|solver|approach|policy|agent|system|optimi[sz]er"
    r"|heuristic|planner|strategy|variant)s?(_?(name|id))?",
    "problem": r"(problem|instance|task|benchmark|data_?set|env|environment|function|scenario"
    r"|game|map|domain)s?(_?(name|id))?",
    "success": rf"(is_?)?{_COUNT_OF}(success(es|ful|ful_runs)?|succeeded|(re)?solved|pass(ed|es)?"
    r"|correct|wins?|hits?|solutions_found)(_?(count|rate|percent|pct|ids))?",
    "runs": rf"{_COUNT_OF}(runs|trials|attempts|episodes|repetitions|seeds)",
    "failures": rf"{_COUNT_OF}(failures|fails|failed|losses)",
}
# These often mean something else, such as a problem's size, so they count only as a last resort.
LOOSE = {"success": "k|result|outcome|ok", "runs": "n|total|(n|num)_samples"}

ITEM = (
    rf"(item|question|doc|example|query|case|test_case|image|patient|participant){_NUMBER}"
    r"|(prompt|subject|test|q)_?(id|idx)"
)
SAMPLE = (
    rf"(sample|attempt|draw|try){_NUMBER}|(completion|gen|generation)_(id|idx|index)|{POSITION}"
)
SEED = r"\w*seed|rng|random_state"
ID = r"id|idx|uid|uuid"  # of a run, or of an item
RUN = (
    rf"{SEED}|(run|trial|ep|episode|rep|repeat|replicate|repetition|rollout|fold){_NUMBER}|{ID}"
    rf"|{SAMPLE}"
)
ROW_NUMBER = r"index|row|unnamed_0|index_level_0"

# Columns that are computed from the results, or that describe a problem.
SUMMARY = (
    r"(grand_|row_)?(total|sum|mean|average|avg|median)(_\w+)?|all|overall|best|worst|min|max|sd"
    r"|std|diff|difference|delta|gain|improvement|rank|p_?value"
)
NO_METHOD = (
    rf"{SUMMARY}|n|(\w+_)?(size|dims?|dimensions?|optimum|opt|time|seconds|runs|trials|budget|year"
    r"|nodes|edges|vars|variables|clauses|jobs|machines|cities|depth|horizon|level|timeout|limit"
    r"|bits|length|width|height|scale|population|threads|steps|iterations|evaluations)"
    r"|\w+_(fails?|failed|failures|losses)|(n|num|no|max)_\w+|bks|best_known"
)
REMARKS = r"(note|comment|remark|description)s?|column_\d+"
PROSE = r"completion|solution|response|output|generation"
# What a run gave, as opposed to what it was given.
MEASURED = (
    r"(?!(\w+_)?(limit|budget|max|min|cutoff|format|style|fn|model)(_|$))"
    r"(\w+_)?(time|timestamp|date|seconds|ms|duration|elapsed|latency|runtime|steps|iterations"
    r"|evaluations|tokens|length|rewards?|return|score|cost|loss|fitness|objective|errors?|status"
    r"|result|outcome|verdict|reason|message|completion|solution|response|output|answer|target"
    r"|label|gold|prediction|pred|generation|hash|paths?|rate|acc|accuracy|ci\w*|failure_mode"
    r"|success(es)?|solved|passed|correct)(_\w+)?"
)


@lru_cache(maxsize=4096)
def is_named(column: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, "_".join(words(column))))


def is_run_name(label: str) -> bool:
    """Whether the name of a file or a folder is like `seed1`."""
    return is_named(label, rf"({RUN})_?\d+")


def words(column: str) -> list[str]:
    return re.findall(r"[^\W_]+", column.casefold())


def last_part(column: str) -> str:
    """`success`, of the nested column `metrics.success`."""
    return column.rpartition(".")[2]


def name_list(names: Names) -> list[str]:
    """Unlike `inputs.listed`, this keeps a name with commas whole."""
    if names is None:
        return []
    return [names] if isinstance(names, str) else [str(name) for name in inputs.listed(names)]


def is_typed(path: str, names: list[str]) -> bool:
    """Whether one of the names, which may hold commas, is a dotted path or its end."""
    typed = (part for name in names for part in (name, *name.split(",")))
    return f".{path.casefold()}".endswith(tuple(f".{name.strip().casefold()}" for name in typed))
