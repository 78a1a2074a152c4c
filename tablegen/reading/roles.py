"""The role of each column of successes: as the user says, or by its usual name. Else a stop."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tablegen.basics.errors import InputError, option
from tablegen.basics.inputs import whole_number
from tablegen.basics.phrasing import listing
from tablegen.reading import names
from tablegen.reading.choices import Choices
from tablegen.reading.entries import key_of
from tablegen.reading.expressions import Condition, names_in
from tablegen.reading.names import LOOSE, USUAL, Names, is_named, last_part, name_list
from tablegen.reading.outcome_cells import MOST_RUNS
from tablegen.reading.sheet import Sheet
from tablegen.reading.stops import Offer, Stop

VALUE = "value"  # in a condition of success, each method's or problem's own column


@dataclass
class Roles:
    """The columns of each role, and the `free` ones that have none."""

    sheet: Sheet
    choices: Choices
    free: list[str] = field(init=False)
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
        return self.says_none(self.choices.problem)

    def __post_init__(self) -> None:
        self.free = list(self.sheet.columns)
        self._take_named()
        self._take_usual()

    def take(self, given: Names) -> list[str]:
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

    def says_none(self, given: Names) -> bool:
        return name_list(given) == ["none"] and "none" not in self.sheet.columns

    def _take_named(self) -> None:
        choices = self.choices
        self.pair_by = self.take(choices.pair_by)
        self.method = [] if self.says_none(choices.method) else self.take(choices.method)
        self.problem = [] if self.sums_problems else self.take(choices.problem)
        self.results = self.take(choices.methods or choices.problems or name_list(choices.success))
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
            self.take(dict.fromkeys(self.runs))

    def usual(self, role: str, patterns: dict[str, str] = USUAL) -> list[str]:
        """The one column, if any, with a usual name for the role."""
        found = [c for c in self.free if is_named(c, patterns[role])]
        # A tool's settings, such as config.model, name no method among several files.
        if not found and (role != "method" or not self.sheet.path_columns) and role != "problem":
            found = [c for c in self.free if is_named(last_part(c), patterns[role])]
        if len(found) > 1:
            keyword = "runs" if role == "failures" else role
            offers = [Offer(f"If it is {column}", **{keyword: column}) for column in found]
            if role in ("method", "problem"):
                offers.sort(key=lambda offer: not self.is_varied(offer.changes[role]))
                together = Offer(f"If together they name the {role}", **{role: found})
                offers.insert(0 if all(map(self.is_varied, found)) else len(offers), together)
            raise self.unclear(f"which of {listing(found)} is the {role} column", offers, keyword)
        return self.take(found)

    def is_varied(self, column: str) -> bool:
        return bool(self.sheet.codes(column).any())

    def _take_usual(self) -> None:
        choices = self.choices
        if choices.problem is None and self.heads != "problem":
            self.problem = self.usual("problem")
        if self.heads != "method":
            if choices.method is None:
                self.method = self.usual("method")
            if not choices.success_if:
                self.results = self.results or self.usual("success")
                is_long = self.method or self.sheet.path_columns or len(self.unnamed()) == 1
                if is_long and not self.results:
                    self.results = self.usual("success", LOOSE)
            if choices.method is None and self.sheet.path_columns:
                self._take_paths()
        if self.runs is None and (column := self.usual("runs")):
            self.runs = column

    def _take_paths(self) -> None:
        """Paths name the methods, unless a column does."""
        sheet = self.sheet
        varied = [c for c in sheet.path_columns if c in self.free and self.is_varied(c)]
        if self.method and varied and not self.is_varied(self.method[0]):
            raise Stop(
                f"In all of {sheet.name}, {self.method[0]} is {sheet.text(self.method[0], 0)}.",
                [
                    Offer("If the paths name the methods", method=varied),
                    Offer("If the files are runs of one method", method=self.method),
                ],
            )
        varied = [c for c in varied if not names.is_run_name(sheet.text(c, 0))] or varied
        if self.method or not varied:
            return
        paths = len(np.unique(key_of(*map(sheet.codes, varied))))
        if all(sheet.codes(column).max() + 1 == paths for column in varied):
            self.method = self.take(varied)
            return
        offers = []
        for method in varied:
            rest = [column for column in varied if column != method]
            meaning = f"If {method} ({listing(sheet.labels(method).names, 3)}) names the method"
            problem = self.choices.problem or rest + self.problem
            offers.append(Offer(meaning, method=[method], problem=problem))
        offers.append(Offer("If each file is a method", method=varied))
        raise self.unclear("which part of the paths names the method", offers, "method")

    def unnamed(self) -> list[str]:
        """The free columns, less those that number the runs, name the problem or hold remarks."""
        known = "|".join([names.RUN, names.ROW_NUMBER, names.ITEM, names.REMARKS, USUAL["problem"]])
        aside = self.sheet.path_columns
        return [c for c in self.free if not is_named(c, known) and c not in aside]

    def unclear(self, question: str, offers: list[Offer], *keywords: str) -> Stop:
        cause = f"Cannot tell {question} in {self.sheet.name}. {self.sheet.seen()}"
        example = "best <= 1.01 * optimum"
        ways = (
            option(keyword, example if keyword == "success_if" else None) for keyword in keywords
        )
        return Stop(cause, offers, f"Pass {' or '.join(ways)}.")
