"""The shape of a file whose columns have no usual names: certain from its cells, or a stop."""

from collections import Counter
from typing import Any

import numpy as np

from tablegen.basics.errors import InputError, option
from tablegen.basics.phrasing import listing
from tablegen.reading import names
from tablegen.reading.cells import one_run
from tablegen.reading.names import LOOSE, is_named, last_part
from tablegen.reading.outcome_cells import is_date, is_fraction, is_result
from tablegen.reading.outcomes import word_offers
from tablegen.reading.roles import Roles
from tablegen.reading.runs import with_own_runs
from tablegen.reading.stops import Offer

_MANY = ("numbers", "rates")
_OUTCOMES = {"0", "1", "true", "false"}


def settle_shape(roles: Roles) -> None:
    """Find the results and the method, if names did not."""
    if not roles.results and not roles.choices.success_if:
        _refuse_headless(roles)
        (_take_across if roles.method else _take_wide)(roles)
    if not roles.method and not roles.heads and not roles.says_none(roles.choices.method):
        _find_method(roles)


def _refuse_headless(roles: Roles) -> None:
    """In a list of outcomes with no header, the first would be lost as the column's name."""
    sheet, left = roles.sheet, roles.unnamed()
    if left and (sheet.path_columns or not left[1:]) and {c.casefold() for c in left} <= _OUTCOMES:
        raise InputError(
            f"The first row of {sheet.name} is an outcome ({listing(left)}). Add the header "
            f"success above it; or, if it is the name of a column, pass it to {option('success')}."
        )


def _form(roles: Roles, column: str) -> str:
    """What most of a column's first cells are."""
    values = roles.sheet.first_values(column)
    if values and all(one_run(text) is not None for text in values):
        return "outcomes"
    forms = Counter(
        "fractions" if is_fraction(text) or is_date(text) else
        "text" if not is_result(text) else
        "rates" if text.endswith("%") else "numbers"
        for text in values
    )  # fmt: skip
    return max(forms, key=lambda form: (forms[form], form != "text"), default="empty")


def _take_across(roles: Roles) -> None:
    """Beside the methods' names, cells such as 9/10 are a column for each problem."""
    common = set(roles.sheet.common)
    left = [column for column in roles.unnamed() if column in common]
    forms = {column: _form(roles, column) for column in left}
    results = [c for c in left if forms[c] != "text" and not is_named(c, names.NO_METHOD)]
    if left == results and not roles.problem and set(forms.values()) == {"fractions"}:
        roles.results, roles.heads = roles.take(left), "problem"
        return
    single = [c for c in left if forms[c] in ("outcomes", "fractions")]
    single = sorted(list(filter(roles.is_varied, single)) or single, key=lambda c: "." in c)
    offers = [Offer(f"If it is {column}", success=column) for column in single[:3]]
    offers += [offer for c in left if forms[c] == "text" for offer in word_offers(roles, [c])]
    offers += [Offer(f"If it is {c}", success=c) for c in results[:2] if forms[c] in _MANY]
    if len(results) > 1 and not roles.problem:
        across = Offer("If each problem has a column", problems=results)
        offers.insert(0 if "outcomes" not in forms.values() else len(offers), across)
    if len(results) > 1 and set(roles.method) <= set(roles.sheet.path_columns):
        problem = {"problem": roles.method + roles.problem}
        offers.append(Offer("If each method has a column", methods=results, **problem))
    raise roles.unclear("which column holds the successes", offers, "success", "success_if")


def _take_wide(roles: Roles) -> None:
    """Every column that is left has to be a method."""
    sheet = roles.sheet
    if roles.choices.problem is None and not roles.problem and "column 1" in roles.free:
        roles.problem = [] if sheet.is_numeric("column 1") else roles.take("column 1")
    left = roles.unnamed()
    if paired := with_own_runs(left):
        methods, runs = map(list, zip(*paired.items(), strict=True))
        offer = Offer("If each method has its runs", methods=methods, runs=runs)
        raise roles.unclear("which runs belong to which method", [offer], "methods", "runs")
    forms = {column: _form(roles, column) for column in left}
    text = [column for column in left if forms[column] == "text"]
    numeric = [column for column in left if column not in text]
    loose = [column for column in numeric if is_named(column, LOOSE["runs"])]
    if roles.runs is None and loose and "fractions" not in forms.values():
        rest = [column for column in numeric if column != loose[0]]
        offers = [Offer("If so", runs=loose[0]), Offer("If not", methods=rest)]
        raise roles.unclear(f"whether {loose[0]} is the number of runs", offers, "runs")
    likely = _likely_methods(roles, {column: forms[column] for column in numeric})
    if not text and left and likely == left:
        roles.results, roles.heads = roles.take(left), "method"
        return
    offers = [Offer(f"If the methods are {listing(likely)}", methods=likely)][: len(likely) > 1]
    question = f"whether {listing(c for c in left if c not in likely)} is a method"
    labels = [column for column in text if not is_named(last_part(column), names.MEASURED)]
    if labels and not roles.problem and len(likely) > 1:
        question = f"whether {labels[0]} names the problem or the method"
        given = {"methods": likely} if text[1:] or likely != numeric else {}
        offers = [
            Offer("If it names the problem", problem=labels[:1], **given),
            Offer("If it names the method", method=labels[:1], problems=likely),
        ][:: -1 if labels[0] == names.KEY else 1]
        is_per_run = {forms[column] for column in likely} == {"outcomes"} and roles.runs is None
        if is_per_run and sheet.codes(labels[0]).max() >= 3:
            offers.insert(0, Offer("If it names the items", pair_by=labels[:1], **given))
    if len(likely) < 2:
        question = "which columns hold the results"
        offers += [Offer(f"If {c} holds the successes", success=c) for c in likely]
        words = [set(sheet.first_values(column)) for column in text]
        if len(text) > 1 and set.intersection(*words):  # The same words: a column for each method.
            offers += word_offers(roles, text, "method")
        offers += [offer for column in text for offer in word_offers(roles, [column])]
    if len(numeric) > max(len(likely), 1):
        offers.append(Offer(f"If the methods are {listing(numeric)}", methods=numeric))
    raise roles.unclear(question, offers, "methods", "success")


def _likely_methods(roles: Roles, forms: dict[str, str]) -> list[str]:
    """Less the columns that stand out by their name, form, size or place."""
    sheet = roles.sheet
    likely = [column for column in forms if not is_named(column, names.NO_METHOD)]
    if sum(len(column) > 1 for column in likely) > 1:  # D, beside DE and PSO
        likely = [column for column in likely if len(column) > 1]
    for form in ("fractions", "rates", "outcomes")[: 3 if roles.runs in (None, [1]) else 2]:
        alike = [column for column in likely if forms[column] in (form, "empty")]
        if len(alike) > 1 and form in forms.values() and (form != "outcomes" or len(sheet) > 2):
            return alike
    runs: Any = roles.runs[0] if isinstance(roles.runs, list) else None
    results = [column for column in likely if not _is_regular(roles, column)]
    ends = (sheet.first_numbers(column) or [0] for column in results)
    if len(results) > 1 and any(numbers[-1] <= numbers[0] for numbers in ends):
        likely = results
    if len(likely) > 2 and [c for c in likely if _is_round(roles, c)] == likely[:1]:
        likely = likely[1:]
    for label in filter(sheet.columns.__contains__, [*roles.problem, runs]):
        after = [c for c in likely if sheet.columns.index(c) > sheet.columns.index(label)]
        likely = after if len(after) > 1 else likely
    if runs is not None and roles.choices.unit == "counts":
        most = max(sheet.first_numbers(runs), default=0) if isinstance(runs, str) else runs
        possible = [c for c in likely if np.median(sheet.first_numbers(c) or [0]) <= most]
        likely = possible if len(possible) > 1 else likely
    return likely


def _is_regular(roles: Roles, column: str) -> bool:
    """Whether it rises like a problem's size: 10, 20, 30, or 2, 4, 8, or at each of many rows."""
    sizes = np.array(roles.sheet.first_numbers(column))
    if len(sizes) < max(len(roles.sheet), 3) or sizes[0] <= 0 or np.diff(sizes).min() <= 0:
        return False
    is_even = np.ptp(np.diff(sizes)) == 0 and sizes[1] == 2 * sizes[0]
    return bool(len(sizes) > 5 or is_even or np.ptp(sizes[1:] / sizes[:-1]) == 0)


def _is_round(roles: Roles, column: str) -> bool:
    """Whether it holds only tens, as a size or a setting often does."""
    sizes = np.array(roles.sheet.first_numbers(column))
    return bool(len(sizes) > 1 and sizes.min() > 0 and not np.any(sizes % 10))


def _find_method(roles: Roles) -> None:
    """There is one method, unless a column without a role may name several."""
    sheet = roles.sheet
    found = [
        column
        for column in roles.unnamed()
        if column in sheet.common and roles.is_varied(column)
        if not is_named(last_part(column), names.MEASURED) or column == "results"
        if sheet.codes(column).max() < (12 if sheet.is_numeric(column) else 100)
    ]
    if found[:1] == [names.KEY] and (roles.runs or 2 * sheet.codes(names.KEY).max() < len(sheet)):
        roles.method = roles.take(found[:1])
    elif found:
        found.sort(key=lambda column: (sheet.is_numeric(column), sheet.codes(column).max() > 20))
        offers = [Offer(f"If it is {column}", method=[column]) for column in found[:3]]
        offers.append(Offer("If there is only one method", method=["none"]))
        raise roles.unclear("which column names the method", offers, "method")
