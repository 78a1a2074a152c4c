"""The role of each column of successes: as the user says, or by its usual name. Else a stop."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import permutations
from typing import Any

import numpy as np

from tablegen.basics.errors import InputError, option
from tablegen.basics.inputs import whole_number
from tablegen.reading import names
from tablegen.reading.cells import is_missing, leading_number, one_run, plain_number
from tablegen.reading.choices import Choices
from tablegen.reading.expressions import Condition, names_in, term
from tablegen.reading.identity import key_of
from tablegen.reading.names import LOOSE, USUAL, Names, is_named, last_part, name_list, words
from tablegen.reading.outcome_cells import (
    MOST_RUNS,
    RATES,
    is_date,
    is_fraction,
    is_result,
)
from tablegen.reading.sheet import Sheet
from tablegen.reading.stops import Offer, Stop, listing

VALUE = "value"  # in a condition of success, each method's or problem's own column

_NO_SUCCESS = r"(?i)time|^t/?o$|err|crash|fail|unknown|mem|oom|abort|kill|wrong|^(un|in|no|dnf)"
_AS_COUNTS = Offer("If they are counts", counts=True)


@dataclass
class Roles:
    """The columns of each role, and the `free` ones that have none."""

    sheet: Sheet
    choices: Choices
    free: list[str]
    method: list[str] = field(default_factory=list)
    problem: list[str] = field(default_factory=list)
    pair_by: list[str] = field(default_factory=list)
    results: list[str] = field(default_factory=list)
    heads: str = ""  # "method" or "problem", if each has its own column of results
    # Columns or numbers: one for all the results, or one for each. None for cells such as 9/10.
    runs: list[str] | list[int] | dict[str, int] | None = None
    runs_are_failures: bool = False

    @property
    def per_run(self) -> bool:
        return self.runs == [1]

    @property
    def sums_problems(self) -> bool:
        return self._says_none(self.choices.problem)

    @classmethod
    def assigned(cls, sheet: Sheet, choices: Choices) -> "Roles":
        roles = cls(sheet, choices, list(sheet.columns))
        roles._take_named()
        roles._take_usual()
        if not roles.results and not choices.success_if:
            roles._take_across() if roles.method else roles._take_wide()
        if not roles.method and not roles.heads and not roles._says_none(choices.method):
            roles._find_method()
        if not choices.success_if:
            roles._refuse_dates()
            roles._settle_runs()
        return roles

    def _take(self, given: Names) -> list[str]:
        """Columns by name. An item that is not itself a name is split at its commas."""
        found = [
            self.sheet.find(name)
            for item in name_list(given)
            for name in ([item] if self.sheet.matches(item) else item.split(","))
        ]
        for column in found:
            if column not in self.free:
                raise InputError(f"The column {column} is named twice. Give it one role.")
            self.free.remove(column)
        return found

    def _says_none(self, given: Names) -> bool:
        return name_list(given) == ["none"] and "none" not in self.sheet.columns

    def _take_named(self) -> None:
        choices = self.choices
        self.pair_by = self._take(choices.pair_by)
        self.method = [] if self._says_none(choices.method) else self._take(choices.method)
        self.problem = [] if self.sums_problems else self._take(choices.problem)
        self.results = self._take(choices.methods or choices.problems or name_list(choices.success))
        self.heads = "method" if choices.methods else "problem" if choices.problems else ""
        if choices.success_if:
            self.runs = [1]
            if self.heads and VALUE not in names_in(choices.success_if):
                raise InputError(
                    f"With a column for each {self.heads}, {option('success_if')} calls that "
                    f"column {VALUE}, as in: {VALUE} <= 1.01 * optimum."
                )
            own = {VALUE: self.results[0]} if self.heads else None
            used = Condition(self.sheet, choices.success_if, "success_if", own).columns
            roles = "|".join([USUAL["method"], USUAL["problem"], names.ITEM, names.RUN])
            self.free = [c for c in self.free if c not in used or is_named(c, roles)]
        elif choices.runs is not None:
            self._take_runs(choices.runs)

    def _take_runs(self, given: Any) -> None:
        parts = [
            part
            for item in name_list(given)
            for part in (
                [item] if self.sheet.matches(item) or item.count("=") == 1 else item.split(",")
            )
        ]

        def number(text: str) -> int:
            return whole_number(text, option("runs"), least=1, most=MOST_RUNS)

        if all(re.fullmatch(r"[\d\s.+-]+", part) for part in parts):
            self.runs = list(map(number, parts))
        elif all("=" in part and not self.sheet.matches(part) for part in parts):
            pairs = (part.rpartition("=") for part in parts)
            self.runs = {name.strip(): number(text) for name, _, text in pairs}
        else:
            self.runs = list(map(self.sheet.find, parts))
            self._take(dict.fromkeys(self.runs))

    def _usual(self, role: str, patterns: dict[str, str] = USUAL) -> list[str]:
        """The one column, if any, with a usual name for the role."""
        found = [c for c in self.free if is_named(c, patterns[role])]
        # A tool's settings, such as config.model, name no method among several files.
        if not found and (role != "method" or not self.sheet.path_columns) and role != "problem":
            found = [c for c in self.free if is_named(last_part(c), patterns[role])]
        if len(found) > 1:
            keyword = "runs" if role == "failures" else role
            offers = [Offer(f"If it is {column}", **{keyword: column}) for column in found]
            if role in ("method", "problem"):
                offers.sort(key=lambda offer: not self._is_varied(offer.changes[role]))
                together = Offer(f"If together they name the {role}", **{role: found})
                offers.insert(0 if all(map(self._is_varied, found)) else len(offers), together)
            raise self._unclear(f"which of {listing(found)} is the {role} column", offers, keyword)
        return self._take(found)

    def _is_varied(self, column: str) -> bool:
        return bool(self.sheet.codes(column).any())

    def _take_usual(self) -> None:
        choices = self.choices
        if choices.problem is None and self.heads != "problem":
            self.problem = self._usual("problem")
        if self.heads != "method":
            if choices.method is None:
                self.method = self._usual("method")
            if not choices.success_if:
                self.results = self.results or self._usual("success")
                is_long = self.method or self.sheet.path_columns or len(self._unnamed()) == 1
                if is_long and not self.results:
                    self.results = self._usual("success", LOOSE)
            if choices.method is None and self.sheet.path_columns:
                self._take_paths()
        if self.runs is None and (column := self._usual("runs")):
            self.runs = column

    def _take_paths(self) -> None:
        """Paths name the methods, unless a column does."""
        sheet = self.sheet
        varied = [c for c in sheet.path_columns if c in self.free and self._is_varied(c)]
        if self.method and varied and not self._is_varied(self.method[0]):
            raise Stop(
                f"In all of {sheet.name}, {self.method[0]} is {sheet.text(self.method[0], 0)}.",
                [
                    Offer("If the paths name the methods", method=varied),
                    Offer("If the files are runs of one method", method=self.method),
                ],
            )
        if self.method or not varied:
            return
        paths = len(np.unique(key_of(*map(sheet.codes, varied))))
        if all(sheet.codes(column).max() + 1 == paths for column in varied):
            self.method = self._take(varied)
            return
        offers = []
        for method, *rest in permutations(varied):
            # Files such as seed1 are further runs, and no problem.
            rest = [c for c in rest if not re.match(rf"({names.RUN})\W?\d*$", sheet.text(c, 0))]
            problem = (
                {"problem": rest + self.problem} if rest and self.choices.problem is None else {}
            )
            meaning = f"If {method} ({listing(sheet.labels(method).names, 3)}) names the method"
            offers.append(Offer(meaning, method=[method], **problem))
        offers.append(Offer("If each file is a method", method=varied))
        raise self._unclear("which part of the paths names the method", offers, "method")

    def _unnamed(self) -> list[str]:
        """The free columns, less those that number the runs, name the problem or hold remarks."""
        known = "|".join([names.RUN, names.ROW_NUMBER, names.ITEM, names.REMARKS, USUAL["problem"]])
        aside = self.sheet.path_columns
        return [c for c in self.free if not is_named(c, known) and c not in aside]

    def _form(self, column: str) -> str:
        """What most of a column's first cells are."""
        values = self.sheet.first_values(column)
        if values and all(one_run(text) is not None for text in values):
            return "outcomes"
        forms = Counter(
            "fractions" if is_fraction(text) or is_date(text) else
            "text" if not is_result(text) else
            "rates" if text.endswith("%") else "numbers"
            for text in values
        )  # fmt: skip
        return max(forms, key=lambda form: (forms[form], form != "text"), default="empty")

    def _take_across(self) -> None:
        """Beside the methods' names, cells such as 9/10 are a column for each problem."""
        left = self._unnamed()
        forms = {column: self._form(column) for column in left}
        results = [c for c in left if forms[c] != "text" and not is_named(c, names.NO_METHOD)]
        if left == results and not self.problem and set(forms.values()) == {"fractions"}:
            self.results, self.heads = self._take(left), "problem"
            return
        single = [c for c in left if forms[c] in ("outcomes", "fractions")]
        single.sort(key=lambda column: ("." in column, not self._is_varied(column)))
        offers = [Offer(f"If it is {column}", success=column) for column in single[:3]]
        offers += [o for c in left if forms[c] == "text" for o in self._word_offers(c)]
        offers += [Offer(f"If it is {c}", success=c) for c in results[:2] if c not in single]
        if len(results) > 1 and not self.problem:
            across = Offer("If each problem has a column", problems=results)
            offers.insert(0 if "outcomes" not in forms.values() else len(offers), across)
        if len(results) > 1 and set(self.method) <= set(self.sheet.path_columns):
            problem = {"problem": self.method + self.problem}
            offers.append(Offer("If each method has a column", methods=results, **problem))
        raise self._unclear("which column holds the successes", offers, "success", "success_if")

    def _take_wide(self) -> None:
        """Every column that is left has to be a method."""
        sheet = self.sheet
        if self.choices.problem is None and not self.problem and "column 1" in self.free:
            self.problem = [] if sheet.is_numeric("column 1") else self._take("column 1")
        left = self._unnamed()
        if paired := _with_own_runs(left):
            methods, runs = map(list, zip(*paired.items(), strict=True))
            offer = Offer("If each method has its runs", methods=methods, runs=runs)
            raise self._unclear("which runs belong to which method", [offer], "methods", "runs")
        forms = {column: self._form(column) for column in left}
        text = [column for column in left if forms[column] == "text"]
        numeric = [column for column in left if column not in text]
        loose = [column for column in numeric if is_named(column, LOOSE["runs"])]
        if self.runs is None and loose and "fractions" not in forms.values():
            rest = [column for column in numeric if column != loose[0]]
            offers = [Offer("If so", runs=loose[0]), Offer("If not", methods=rest)]
            raise self._unclear(f"whether {loose[0]} is the number of runs", offers, "runs")
        likely = self._likely_methods({column: forms[column] for column in numeric})
        if not text and likely == left and len(left) > 1:
            self.results, self.heads = self._take(left), "method"
            return
        offers = [Offer(f"If the methods are {listing(likely)}", methods=likely)][: len(likely) > 1]
        question = f"whether {listing(c for c in left if c not in likely)} is a method"
        if text and not self.problem:
            question = f"whether {text[0]} names the problem or the method"
            given = {"methods": likely} if text[1:] or likely != numeric else {}
            offers = [
                Offer("If it names the problem", problem=text[:1], **given),
                Offer("If it names the items", pair_by=text[:1], **given),
            ][: 2 * (len(likely) > 1)]
            if {forms[column] for column in likely} == {"outcomes"} and self.runs is None:
                offers.reverse()
        if len(likely) < 2:
            question = "which columns hold the results"
            offers += [Offer(f"If {c} holds the successes", success=c) for c in likely]
            offers += [offer for column in text for offer in self._word_offers(column)]
        elif text:
            offers.append(Offer(f"If {text[0]} names the method", method=text[:1]))
        if len(numeric) > max(len(likely), 1):
            offers.append(Offer(f"If the methods are {listing(numeric)}", methods=numeric))
        raise self._unclear(question, offers, "methods", "success")

    def _likely_methods(self, forms: dict[str, str]) -> list[str]:
        """Less the columns that stand out by their name, form, size or place."""
        sheet = self.sheet
        likely = [column for column in forms if not is_named(column, names.NO_METHOD)]
        if sum(len(column) > 1 for column in likely) > 1:  # D, beside DE and PSO
            likely = [column for column in likely if len(column) > 1]
        for form in ("fractions", "rates", "outcomes")[: 3 if self.runs in (None, [1]) else 2]:
            alike = [column for column in likely if forms[column] in (form, "empty")]
            if len(alike) > 1 and form in forms.values() and (form != "outcomes" or len(sheet) > 2):
                return alike
        runs: Any = self.runs[0] if isinstance(self.runs, list) else None
        if isinstance(runs, str):
            after = [c for c in likely if sheet.columns.index(c) > sheet.columns.index(runs)]
            likely = after if len(after) > 1 else likely
        if runs is not None and self.choices.unit == "counts":
            most = max(self._first_numbers(runs), default=0) if isinstance(runs, str) else runs
            possible = [c for c in likely if np.median(self._first_numbers(c) or [0]) <= most]
            likely = possible if len(possible) > 1 else likely
        return likely

    def _first_numbers(self, column: str) -> list[float]:
        mark = self.sheet.decimal_mark(column)
        return [float(n) for t in self.sheet.first_values(column) if (n := leading_number(t, mark))]

    def _find_method(self) -> None:
        """There is one method, unless a column without a role may name several."""
        sheet = self.sheet
        found = [
            column
            for column in self._unnamed()
            if column in sheet.common and self._is_varied(column)
            if not is_named(last_part(column), names.MEASURED) or column == "results"
            if sheet.codes(column).max() < (12 if sheet.is_numeric(column) else 100)
        ]
        if found[:1] == [names.KEY] and (
            self.runs or 2 * sheet.codes(names.KEY).max() < len(sheet)
        ):
            self.method = self._take(found[:1])
        elif found:
            found.sort(key=sheet.is_numeric)
            offers = [Offer(f"If it is {column}", method=[column]) for column in found[:3]]
            offers.append(Offer("If there is only one method", method=["none"]))
            raise self._unclear("which column names the method", offers, "method")

    def _values(self) -> list[str]:
        texts = (text for column in self.results for text in self.sheet.labels(column).names)
        return [text for text in dict.fromkeys(texts) if not is_missing(text)]

    def _refuse_dates(self) -> None:
        for column in self.results:
            codes, texts = self.sheet.labels(column)
            if dates := [code for code, text in enumerate(texts) if is_date(text)]:
                raise InputError(
                    f"{self.sheet.where(int(np.argmax(codes == dates[0])))}, column {column}: "
                    f"{texts[dates[0]]} is a date. A spreadsheet turns a count such as 9/10 into a "
                    "date, and the count is lost. Format the cells as text and type them again, or "
                    "give the successes and the runs a column each."
                )

    def _settle_runs(self) -> None:
        choices, values = self.choices, self._values()
        are_binary = all(one_run(text) is not None for text in values if is_result(text))
        if self.runs is None and not any(map(is_fraction, values)):
            self._imply_runs(are_binary and choices.unit == "counts")
        if self.per_run and not all(map(is_result, values)):
            odd = [text for text in values if not is_result(text)]
            codes, texts = self.sheet.labels(column := self._column_with(odd[0]))
            raise Stop(
                f"{self.sheet.where(int(np.argmax(codes == texts.index(odd[0]))))}, column "
                f"{column}: {odd[0][:40]!r} is not 0/1, true/false or yes/no.",
                self._word_offers(column),
                f"Say what a success is with {option('success_if')}.",
            )
        if self.heads == "method" and len(self.runs or "  ") == 1:
            own = _with_own_runs([*self.results, *self.free, *map(str, self.runs or ())])
            if set(own) == set(self.results):
                offer = Offer("If each has its own", runs=[own[c] for c in self.results])
                raise self._unclear("which runs belong to which method", [offer], "runs")
        if self.runs and not self.per_run and choices.unit == "counts":
            self._refuse_two_readings(values, are_binary)

    def _column_with(self, text: str) -> str:
        return next(c for c in self.results if text in self.sheet.labels(c).names)

    def _imply_runs(self, are_outcomes: bool) -> None:
        if are_outcomes:
            self.runs = [1]
        elif self.heads != "method" and (found := self._usual("runs", LOOSE)):
            self.runs = found
        elif (
            not self.heads and self.choices.unit == "counts" and (found := self._usual("failures"))
        ):
            self.runs, self.runs_are_failures = found, True
        else:
            own = _with_own_runs(self.results + self.free)
            offers = [
                Offer(f"If it is {c}", runs=c) for c in self._unnamed() if self.sheet.is_numeric(c)
            ]
            if set(own) == set(self.results):
                offers = [Offer("If each has its own", runs=[own[c] for c in self.results])]
            odd = [text for text in self._values() if is_result(text) and one_run(text) is None]
            example = ""
            if odd:
                codes, texts = self.sheet.labels(column := self._column_with(odd[0]))
                place = self.sheet.where(int(np.argmax(codes == texts.index(odd[0]))))
                example = (
                    f" Its rows are not single runs ({place}: {column} is {odd[0][:40]}), unless "
                    f"{option('success_if')} says what a success is."
                )
            raise Stop(
                f"Cannot tell the number of runs in {self.sheet.name}.{example} Pass "
                f"{option('runs')} with a column or a number, as in {option('runs', 30)}, and for "
                f"rates {option('percent', True)} or {option('proportion', True)}.",
                offers[:2],
            )

    def _refuse_two_readings(self, values: list[str], are_binary: bool) -> None:
        """Bare numbers beside a number of runs may be outcomes or rates, and no counts."""
        sheet, results = self.sheet, listing(self.results)
        if are_binary and values and self.choices.runs is None and isinstance(self.runs, list):
            runs = str(self.runs[0])
            is_plain = not self._is_varied(runs) and not is_named(runs, r"\w*attempts")
            if max(self._first_numbers(runs), default=0) <= 1:
                return
            if not is_plain and not self.choices.counts:
                raise Stop(
                    f"In {sheet.name}, {results} holds only 0 and 1. Is {runs} the number of runs?",
                    [
                        Offer("If each row is one run, solved or not", runs=1),
                        Offer(f"If a row counts the successes of its {runs}", runs=runs),
                    ],
                )
        if self.choices.counts:
            return
        if are_binary and any(map(one_run, values)) and any(map(sheet.has_decimals, self.results)):
            raise Stop(
                f"In {sheet.name}, {results} holds only 0.0 and 1.0. Is 1.0 a count or a "
                "proportion?",
                [RATES[0], _AS_COUNTS],
            )
        # Whole percentages would pass for counts, given 100 runs or more.
        says_rate = r"[(\[]\s*%\s*[)\]]" if self.heads else r"%|rate|ratio|percent|pct|acc"
        for column in self.results:
            is_bare = any(plain_number(text, ".") for text in sheet.first_values(column))
            if is_bare and re.search(rf"(?<![a-z])({says_rate})", column.casefold()):
                raise Stop(
                    f"The column {column} in {sheet.name} seems to hold rates, not counts.",
                    [*RATES, _AS_COUNTS],
                )

    def _word_offers(self, column: str) -> list[Offer]:
        """Conditions of success for a column of a few words."""
        texts = [text for text in self.sheet.labels(column).names if not is_missing(text)]
        good = [text for text in texts if one_run(text)]
        is_outcome = len(texts) <= 8 and is_named(last_part(column), names.MEASURED)
        if not (good or is_outcome or any(re.search(_NO_SUCCESS, text) for text in texts[:8])):
            return []
        others = [t for t in texts if not re.search(_NO_SUCCESS, t) and one_run(t) is None]
        if "UNSAT" in map(str.upper, texts):  # A proof that there is no solution is an answer.
            good = [text for text in texts if text.upper() in ("SAT", "UNSAT")]
        subject = VALUE if self.heads else term(column)
        named = {f"{self.heads}s": self.results} if self.heads else {"success": None}
        return [
            Offer(
                f"If a success is {' or '.join(chosen)}",
                success_if=f"{subject} == {chosen[0]!r}"
                if not chosen[1:]
                else f"{subject} in {chosen}",
                runs=None,
                **named,
            )
            for chosen in [good, *([text] for text in others[:3])]
            if chosen
        ]

    def _unclear(self, question: str, offers: list[Offer], *keywords: str) -> Stop:
        cause = f"Cannot tell {question} in {self.sheet.name}. {self.sheet.seen()}"
        return Stop(cause, offers, f"Pass {' or '.join(map(option, keywords))}.")


def _with_own_runs(columns: list[str]) -> dict[str, str]:
    """Columns such as old_solved, each with its column such as old_runs, if there are several."""
    counted = "|".join([USUAL["runs"], LOOSE["runs"]])

    def stem(column: str, pattern: str) -> tuple[str, ...]:
        return tuple(word for word in words(column) if not is_named(word, pattern))

    runs = {stem(c, counted): c for c in columns if 0 < len(stem(c, counted)) < len(words(c))}
    stems = {c: stem(c, f"{USUAL['success']}|k|ok") for c in columns if c not in runs.values()}
    found = {column: runs[own] for column, own in stems.items() if own in runs}
    return found if len(found) > 1 else {}
