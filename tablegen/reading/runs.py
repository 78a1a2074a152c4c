"""How many runs each cell of results stands for."""

import re

from tablegen.basics.errors import option
from tablegen.basics.phrasing import listing
from tablegen.reading.cells import is_missing, one_run, plain_number
from tablegen.reading.entries import is_unique, key_of
from tablegen.reading.names import LOOSE, USUAL, is_named, words
from tablegen.reading.outcome_cells import RATES, Runs, is_fraction, is_result
from tablegen.reading.roles import Roles
from tablegen.reading.sheet import Labels
from tablegen.reading.stops import Offer, Stop

_AS_COUNTS = Offer("If they are counts", counts=True)


def settle_runs(roles: Roles) -> None:
    choices = roles.choices
    texts = (text for column in roles.results for text in roles.sheet.labels(column).names)
    values = [text for text in dict.fromkeys(texts) if not is_missing(text)]
    are_binary = all(one_run(text) is not None for text in values if is_result(text))
    if roles.runs is None and not any(map(is_fraction, values)):
        _imply_runs(roles, are_binary and choices.unit == "counts")
    if roles.heads == "method" and roles.runs and len(roles.runs) == 1:
        own = with_own_runs([*roles.results, *roles.free, *map(str, roles.runs)], least=1)
        each = [own.get(column, str(next(iter(roles.runs)))) for column in roles.results]
        if len(set(each)) > 1:
            offer = Offer("If each has its own", runs=each)
            raise roles.unclear("which runs belong to which method", [offer], "runs")
    if roles.runs and not roles.per_run and choices.unit == "counts":
        _refuse_two_readings(roles, values, are_binary)


def _imply_runs(roles: Roles, are_outcomes: bool) -> None:
    if are_outcomes:
        roles.runs = [1]
        sheet, labels = roles.sheet, roles.method + roles.problem
        loose = [c for c in roles.free if is_named(c, LOOSE["runs"]) and sheet.first_numbers(c)]
        is_alone = labels and not roles.pair_by and is_unique(key_of(*map(sheet.codes, labels)))
        if loose and is_alone and max(sheet.first_numbers(loose[0])) > 1:
            raise _outcomes_or_counts(roles, loose[0])
    elif roles.heads != "method" and (found := roles.usual("runs", LOOSE)):
        roles.runs = found
    elif not roles.heads and roles.choices.unit == "counts" and (found := roles.usual("failures")):
        roles.runs, roles.runs_are_failures = found, True
    else:
        own = with_own_runs(roles.results + roles.free)
        offers = [
            Offer(f"If it is {c}", runs=c) for c in roles.unnamed() if roles.sheet.is_numeric(c)
        ]
        if set(own) == set(roles.results):
            offers = [Offer("If each has its own", runs=[own[c] for c in roles.results])]
        odd = roles.sheet.first_cell(roles.results, lambda t: is_result(t) and one_run(t) is None)
        example = f" {odd[0]} is {odd[2]}, which is no outcome of one run." if odd else ""
        raise Stop(
            f"Cannot tell the number of runs in {roles.sheet.name}.{example} Pass "
            f"{option('runs')} with a column or a number, as in {option('runs', 30)}, and for "
            f"rates {option('percent', True)} or {option('proportion', True)}. If each row "
            f"is one run, say what a success is with {option('success_if')}.",
            offers[:2],
        )


def _outcomes_or_counts(roles: Roles, runs: str) -> Stop:
    offers = [
        Offer("If each row is one run, solved or not", runs=1),
        Offer(f"If {runs} counts the runs", runs=runs),
    ]
    if is_named(runs, LOOSE["runs"]) and any(map(roles.sheet.has_decimals, roles.results)):
        offers.reverse()
    name, results = roles.sheet.name, listing(roles.results)
    return Stop(f"In {name}, {results} holds only 0 and 1. Is {runs} the number of runs?", offers)


def _refuse_two_readings(roles: Roles, values: list[str], are_binary: bool) -> None:
    """Bare numbers beside a number of runs may be outcomes or rates, and no counts."""
    sheet, results = roles.sheet, listing(roles.results)
    if are_binary and values and roles.choices.runs is None and isinstance(roles.runs, list):
        runs = str(roles.runs[0])
        is_plain = not roles.is_varied(runs) and is_named(runs, r"\w*runs")
        if max(sheet.first_numbers(runs), default=0) <= 1:
            return
        if not is_plain and not roles.choices.counts:
            raise _outcomes_or_counts(roles, runs)
    if roles.choices.counts:
        return
    if are_binary and any(map(one_run, values)) and any(map(sheet.has_decimals, roles.results)):
        raise Stop(
            f"In {sheet.name}, {results} holds only 0.0 and 1.0. Is 1.0 a count or a proportion?",
            [RATES[0], _AS_COUNTS],
        )
    # Whole percentages would pass for counts, given 100 runs or more.
    says_rate = r"[(\[]\s*%\s*[)\]]" if roles.heads else r"%|rate|ratio|percent|pct|acc"
    for column in roles.results:
        is_bare = any(plain_number(text, ".") for text in sheet.first_values(column))
        if is_bare and re.search(rf"(?<![a-z])({says_rate})", column.casefold()):
            raise Stop(
                f"The column {column} in {sheet.name} seems to hold rates, not counts.",
                [*RATES, _AS_COUNTS],
            )


def runs_of_each(roles: Roles, problems: Labels, methods: Labels) -> list[Runs]:
    """For each column of results. Several numbers go with the problems or with the methods."""
    runs, size = roles.runs, len(roles.results)
    if not isinstance(runs, dict) and (not runs or len(runs) == 1):
        return [runs[0] if runs else None] * size
    owners = {"problem": problems, "method": methods}
    named = {
        r: roles.results if r == roles.heads else list(filter(None, o.names))
        for r, o in owners.items()
    }
    if isinstance(runs, dict):
        fitting = [role for role in owners if named[role] and set(named[role]) <= set(runs)][:1]
    elif isinstance(runs[0], str):
        fitting = [roles.heads] if len(runs) == size else []
    else:
        fitting = [role for role in owners if len(named[role]) == len(runs)]
        fitting = ["problem"] if roles.heads == "problem" and "problem" in fitting else fitting
    if len(fitting) != 1:
        raise Stop(
            f"Cannot tell what each of {option('runs', roles.choices.runs)} belongs to. The "
            f"problems are: {listing(named['problem']) or 'none'}. The methods are: "
            f"{listing(named['method'])}.",
            [
                Offer(
                    f"If to a {r}", runs=[f"{a}={n}" for a, n in zip(named[r], runs, strict=True)]
                )
                for r in fitting
            ],
            "Give one for each problem, or one for each method.",
        )
    role = fitting[0]
    number = runs if isinstance(runs, dict) else dict(zip(named[role], runs, strict=True))
    if role == roles.heads:
        return [number[column] for column in roles.results]  # type: ignore[misc]
    codes, names = owners[role]
    return [Labels(codes, [str(number.get(name, "")) for name in names])] * size


def with_own_runs(columns: list[str], least: int = 2) -> dict[str, str]:
    """Columns such as old_solved, each with its column such as old_runs; or none, if too few."""
    counted = "|".join([USUAL["runs"], LOOSE["runs"], "games|played"])

    def stem(column: str, pattern: str) -> tuple[str, ...]:
        return tuple(word for word in words(column) if not is_named(word, pattern))

    runs = {stem(c, counted): c for c in columns if 0 < len(stem(c, counted)) < len(words(c))}
    stems = {c: stem(c, f"{USUAL['success']}|succ|k|ok") for c in columns if c not in runs.values()}
    found = {column: runs[own] for column, own in stems.items() if own in runs}
    return found if len(found) >= least else {}
