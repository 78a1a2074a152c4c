"""A Frictionless Data Package that describes a folder's CSV files."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

_RULE = {
    "rule": ("string", "The test."),
    "alternative": ("string", "greater (A is better) or two-sided."),
    "alpha": ("number", "The nominal level."),
}
_SIZES = {"n_a": ("integer", "Runs of A."), "n_b": ("integer", "Runs of B.")}
_A = {"a": ("integer", "Successes of A.")}

# For each kind of file, the type and meaning of every column that it may have.
_COLUMNS: dict[str, dict[str, tuple[str, str]]] = {
    "critical": {
        **_RULE,
        **_SIZES,
        **_A,
        "b_max": (
            "integer",
            "a/n_a beats every b/n_b with b <= b_max; -1 if it beats none. In a two-sided table, "
            "where B is ahead, look up the failures n_a - a and n_b - b.",
        ),
        "also_b": ("string", "Further b that are beaten, with spaces between them."),
        "true_size": ("number", "The greatest chance of a verdict when the rates are equal."),
    },
    "max_s": {
        **_SIZES,
        **_A,
        "b": ("integer", "Successes of B."),
        "max_s": ("number", "The maximum over p of P(X >= a) P(Y <= b). It is not a p-value."),
        "at_p": ("number", "The common rate p at which that maximum lies."),
    },
    "mcnemar": {
        **_RULE,
        "n": ("integer", "Pairs on which the two methods disagree."),
        "b_max": ("integer", "The most of them that the winner may lose; -1 if none."),
    },
    "runs": {
        **_RULE,
        "power": ("number", "The chance of a verdict that is wanted."),
        "p_a": ("number", "The true rate of A."),
        "p_b": ("number", "The true rate of B."),
        "n_first": ("integer", "The fewest runs a side that reach the power."),
        "n_steady": ("integer", "The runs a side from which it stays reached."),
        "checked_to": ("integer", "The last number of runs that was checked."),
    },
    "efficiency": {
        "method": ("string", "The kind of interval."),
        "level": ("number", "Its confidence level or posterior mass."),
        "n": ("integer", "Trials."),
        "k": ("integer", "Successes."),
        "estimate": ("number", "k/n."),
        "lower": ("number", "The lower limit, rounded down."),
        "upper": ("number", "The upper limit, rounded up."),
    },
    "t": {
        "df": ("number", "Degrees of freedom; inf for the normal law."),
        "alpha_one_sided": ("number", "The chance that t is above the critical value."),
        "alpha_two_sided": ("number", "The chance that |t| is above it."),
        "critical": ("number", "The critical value."),
    },
    "chi2": {
        "df": ("number", "Degrees of freedom."),
        "upper_tail": ("number", "The chance that χ² is above the critical value."),
        "critical": ("number", "The critical value."),
    },
    "f": {
        "alpha": ("number", "The chance that F is above the critical value."),
        "df1": ("number", "Degrees of freedom of the numerator; may be inf."),
        "df2": ("number", "Degrees of freedom of the denominator; may be inf."),
        "critical": ("number", "The critical value."),
    },
}


def describe_folder(folder: Path, files: Iterable[tuple[str, str, str]]) -> str:
    """The text of datapackage.json, for files given as (path, title, kind)."""
    resources = []
    for path, title, kind in files:
        with open(folder / path, "rb") as stream:
            names = stream.readline().decode().strip().split(",")
            stream.seek(0)
            digest = hashlib.file_digest(stream, "sha256").hexdigest()
        columns = ((name, *_COLUMNS[kind][name]) for name in names)
        fields = [dict(zip(("name", "type", "description"), x, strict=True)) for x in columns]
        resources.append(
            {
                "name": Path(path).stem,
                "path": path,
                "title": title,
                "profile": "tabular-data-resource",
                "format": "csv",
                "mediatype": "text/csv",
                "encoding": "utf-8",
                "bytes": (folder / path).stat().st_size,
                "hash": f"sha256:{digest}",
                "schema": {"fields": fields},
            }
        )
    package = {
        "name": "significance-tables",
        "title": "Significance tables, computed by tablegen",
        "profile": "tabular-data-package",
        "resources": resources,
    }
    return json.dumps(package, indent=1, ensure_ascii=False) + "\n"
