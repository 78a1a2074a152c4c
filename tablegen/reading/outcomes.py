"""The successes and runs of each row: from its cells, or by the condition of success."""

import re

import numpy as np

from tablegen.basics.errors import InputError, option
from tablegen.reading import names
from tablegen.reading.cells import is_missing, one_run
from tablegen.reading.expressions import UNKNOWN, Condition, both, equal_to, term
from tablegen.reading.names import is_named, last_part
from tablegen.reading.outcome_cells import OutcomeReader, Outcomes, is_date, is_result
from tablegen.reading.roles import VALUE, Roles
from tablegen.reading.runs import runs_of_each, settle_runs
from tablegen.reading.sheet import Labels
from tablegen.reading.stops import Offer, Stop

_NO_SUCCESS = r"(?i)time|^t/?o$|err|crash|fail|unknown|mem|oom|abort|kill|wrong|^(un|in|no|dnf)"


def read_outcomes(roles: Roles, problems: Labels, methods: Labels) -> list[Outcomes]:
    """Those of each column of results."""
    if roles.choices.success_if:
        return [_judged(roles, column) for column in roles.results or [""]]
    if date := roles.sheet.first_cell(roles.results, is_date):
        raise InputError(
            f"{date[0]}: {date[2]} is a date. A spreadsheet turns a count such as 9/10 into a "
            "date, and the count is lost. Format the cells as text and type them again, or give "
            "the successes and the runs a column each."
        )
    settle_runs(roles)
    word = roles.sheet.first_cell(roles.results, lambda text: not is_result(text))
    if word and roles.per_run:
        raise Stop(
            f"{word[0]}: {word[2]!r} is not 0/1, true/false or yes/no.",
            word_offers(roles, roles.results, roles.heads),
            f"Say what a success is with {option('success_if')}.",
        )
    reader = OutcomeReader(roles.sheet, roles.choices.unit, roles.runs_are_failures)
    found = list(map(reader.read, roles.results, runs_of_each(roles, problems, methods)))
    reader.refuse_faults()
    return found


def _judged(roles: Roles, column: str) -> Outcomes:
    """By the condition of success. In a method's own column, an empty cell is "not run"."""
    sheet, choices, expression = roles.sheet, roles.choices, str(roles.choices.success_if)
    own = {VALUE: column} if column else None
    condition = Condition(sheet, expression, "success_if", own)
    truth = condition.truth()
    is_run = Condition(sheet, f"{VALUE}.notna()", "", own).holds() if own else np.True_
    if labels := roles.method + roles.problem:  # A footnote lacks a label, and has no values.
        is_bare = np.any(list(map(sheet.blank, labels)), axis=0)
        if is_bare.any():
            is_run = is_run & ~(is_bare & np.all(list(map(sheet.blank, condition.columns)), axis=0))
    if len(rows := np.flatnonzero(is_run & (truth == UNKNOWN))):
        cells = {name: sheet.text(name, rows[0]) for name in condition.columns}
        cause = min(cells, key=lambda name: (not is_missing(cells[name]), is_result(cells[name])))
        subject, text = VALUE if cause == column else term(cause), cells[cause]
        known = f"{subject}.notna()" if is_missing(text) else equal_to(subject, [text], True)
        offers = [Offer("If such a run failed", success_if=both(expression, known))]
        if is_missing(text):
            offers.append(Offer("If it was never run", where=both(choices.where, known)))
        raise Stop(
            f"{sheet.where(*rows.tolist())}: {expression} has no answer, since {cause} is "
            f"{text[:40] or 'empty'}.",
            offers,
            "Mend the cells.",
        )
    runs = np.broadcast_to(is_run, len(sheet)).astype(np.int32)
    return Outcomes(runs * (truth == 1), runs)


def word_offers(roles: Roles, columns: list[str], heads: str = "") -> list[Offer]:
    """Conditions of success for a few words: in one column, or in a column for each of `heads`."""
    cells = dict.fromkeys(text for column in columns for text in roles.sheet.labels(column).names)
    texts, column = [text for text in cells if not is_missing(text)], columns[0]
    good = [text for text in texts if one_run(text)]
    is_outcome = len(texts) <= 8 and is_named(last_part(column), names.MEASURED)
    if len(texts) < 2 - bool(roles.results):
        return []
    if not (good or is_outcome or any(re.search(_NO_SUCCESS, text) for text in texts[:8])):
        return []
    others = [t for t in texts if not re.search(_NO_SUCCESS, t) and one_run(t) is None]
    if "UNSAT" in map(str.upper, texts):  # A proof that there is no solution is an answer.
        good = [text for text in texts if text.upper() in ("SAT", "UNSAT")]
    elif not good and 1 < len(others) < len(texts):
        good = others
    subject = VALUE if heads else term(column)
    named = {f"{heads}s": columns} if heads else {"success": None}
    return [
        Offer(
            f"If a success is {' or '.join(chosen)}",
            success_if=equal_to(subject, chosen),
            runs=None,
            **named,
        )
        for chosen in [good, *([text] for text in others[:3])]
        if chosen
    ]
