"""One test's verdict on two methods, from independent or paired runs, for one outcome or many."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property
from math import exp
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from tablegen.basics.digits import is_close_call, value_text
from tablegen.basics.errors import InputError
from tablegen.basics.sides import Alternative
from tablegen.basics.significance import SignificanceTest
from tablegen.basics.work import with_progress
from tablegen.comparison.claims import interval_of, takes_margin, with_margin
from tablegen.comparison.evidence import Evidence, Runs
from tablegen.comparison.results import comparison_words as words
from tablegen.comparison.results.comparison_columns import (
    COUNTS,
    INTERVAL,
    columns_of,
    interval_batch,
)
from tablegen.difference.intervals import Interval, IntervalMethod, Scale
from tablegen.planning.search import advised_runs
from tablegen.tables.columns import Batch, Chances, Column, records
from tablegen.tables.model import Table
from tablegen.tables.result import Result
from tablegen.two_rates.outcomes import log_max_s

if TYPE_CHECKING:
    import pandas


def _count(name: str) -> Any:
    def count(self: "Comparison") -> Any:
        names = self.evidence.names
        return (
            self._shaped(self.evidence.cells.rows[:, names.index(name)]) if name in names else None
        )

    return property(count, doc=COUNTS[name].meaning)


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Result):
    """One rule's verdict. `print` gives it in words.

    Where the counts were arrays, so is each attribute, and `result[i]` is a single comparison.
    What does not apply, such as `max_s` to paired runs, is None.
    """

    evidence: Evidence
    test: SignificanceTest
    alternative: Alternative
    exact_alpha: Fraction
    log_values: np.ndarray  # for each outcome, of what the test sets against its level
    scale: Scale = "difference"
    method: IntervalMethod = "exact"  # of the interval, as it was asked for
    every_rule: bool = False
    with_intervals: bool | None = None

    a, n_a, b, n_b = _count("a"), _count("n_a"), _count("b"), _count("n_b")
    wins_a, wins_b, pairs = _count("wins_a"), _count("wins_b"), _count("pairs")

    @classmethod
    def of(
        cls,
        evidence: Evidence,
        test: SignificanceTest,
        alternative: Alternative,
        alpha: Fraction,
        scale: Scale = "difference",
        method: IntervalMethod = "exact",
    ) -> Self:
        logs = test.log_pvalues_of_many(evidence.cells.rows, alternative)
        return cls(evidence, test, alternative, alpha, logs, scale, method)

    @property
    def shape(self) -> tuple[int, ...]:
        """That of the counts, after broadcasting."""
        return self.evidence.cells.shape

    @property
    def rule(self) -> str:
        """The test's name."""
        return self.test.name

    @property
    def alpha(self) -> float:
        """The level."""
        return self.exact_alpha.numerator / self.exact_alpha.denominator

    @property
    def margin(self) -> float | None:
        """How much worse A may be, if that is the question."""
        return float(self.test.margin) or None

    @property
    def holds_level(self) -> bool:
        """Whether a rejection shows significance."""
        return self.test.holds_level

    @property
    def significant(self) -> Any:
        """Whether the rule rejects, decided exactly."""
        return self._shaped(self._passed)

    @property
    def equivalent(self) -> Any:
        """With a margin and two sides: whether A passes against B, and B against A."""
        return None if self._equivalent is None else self._shaped(self._equivalent)

    @property
    def pvalue(self) -> Any:
        """On the verdict's side of `alpha`, however close. None for a rule that has no p-value."""
        if not self.test.has_pvalue:
            return None
        if self.shape or is_close_call(value := exp(self.log_values.item()), self.alpha):
            return self._shaped(self._values.floats())
        return value

    @property
    def log_pvalue(self) -> Any:
        """Its natural logarithm, which never underflows."""
        return self._shaped(self.log_values) if self.test.has_pvalue else None

    @property
    def max_s(self) -> Any:
        """For the side that is tested or, if both are, for the side that is ahead."""
        return None if self._peak is None else self._shaped(np.exp(self._peak[0]))

    @property
    def log_max_s(self) -> Any:
        """Its natural logarithm."""
        return None if self._peak is None else self._shaped(self._peak[0])

    @property
    def at_p(self) -> Any:
        """The common rate at which S peaks."""
        return None if self._peak is None else self._shaped(self._peak[1])

    @property
    def difference(self) -> Any:
        """A's rate less B's. Paired runs need the number of pairs for it."""
        differences = self.evidence.differences()
        return None if differences is None else self._shaped(differences)

    @property
    def estimate(self) -> Any:
        """The difference, the ratio or the conditional odds ratio, as `scale` says."""
        if self.scale == "difference":
            return self.difference
        return self._shaped(np.array([each.estimate for each in self.intervals]))

    @property
    def interval(self) -> Any:
        """The lower and the upper limit on that scale, at the level 1 − `alpha`."""
        if self.difference is None:
            return None
        limits = [(each.lower, each.upper) for each in self.intervals]
        return tuple(map(self._shaped, np.reshape(limits, (-1, 2)).T))

    @cached_property
    def intervals(self) -> list[Interval]:
        """For each outcome: `estimate`, `lower`, `upper`, `method` and `is_exact`."""
        if self.difference is None:
            return []
        how = self.alternative, self.exact_alpha, self.scale, self.method
        once = cache(lambda counts: interval_of(self.test, counts, *how))
        rows = self.evidence.cells.rows.tolist()
        return list(with_progress(map(once, map(tuple, rows)), len(rows), "Finding intervals"))

    @cached_property
    def advised_runs(self) -> Any:
        """Runs a side that give a new experiment 80% power at the rates seen, if quick to find."""
        return None if self.test.paired else self._each(Comparison._advice)

    @cached_property
    def advised_pairs(self) -> Any:
        """The same in pairs: all of them if their number was given, or else discordant ones."""
        return self._each(Comparison._advice) if self.test.paired else None

    @property
    def verdict(self) -> Any:
        """The verdict in words."""
        return self._each(lambda one: words.verdict_of(one).plain)

    @property
    def sentence(self) -> Any:
        """The result with its interval, ready for a paper."""
        return self._each(words.sentence)

    @property
    def short_sentence(self) -> Any:
        """The same without the interval."""
        return self._each(lambda one: words.sentence(one, with_interval=False))

    @property
    def value_text(self) -> Any:
        """Such as `p = 0.0228`; empty for a rule that is only a region."""
        return self._each(Comparison._value_text)

    @cached_property
    def all(self) -> dict[str, "Comparison"]:
        """The same counts under every rule that has this alternative and takes these sizes."""
        most = self.evidence.cells.rows[:, : len(self.evidence.names)].max(initial=0)
        tests, margin = self.evidence.tests(), self.test.margin
        if margin:
            tests = [with_margin(test, margin) for test in tests if takes_margin(test)]
        return {
            test.name: self.under(test)
            for test in tests
            if self.alternative in test.alternatives and most <= test.most_runs
        }

    def under(self, test: SignificanceTest) -> Self:
        """The same counts under another test."""
        return self.of(
            self.evidence, test, self.alternative, self.exact_alpha, self.scale, self.method
        )

    def singles(self) -> Iterator[Self]:
        """A comparison for each outcome."""
        return map(self._single, range(len(self.log_values))) if self.shape else iter([self])

    def view(self, *, all: bool = False, intervals: bool | None = None) -> Self:
        """`all` sets every rule side by side. `intervals` adds those, as a single outcome does."""
        view = copy(self)  # which keeps what has been worked out
        vars(view).update(every_rule=all, with_intervals=intervals)
        return view

    @property
    def shows_intervals(self) -> bool:
        """Whether this view has them."""
        wanted = not self.shape if self.with_intervals is None else self.with_intervals
        return wanted and self.difference is not None

    def tables(self) -> tuple[Table, ...]:
        return (words.array_table(self) if self.shape else words.rules_table(self),)

    def shown(self) -> list["Comparison"]:
        """Under this rule alone or, if the view asks for it, under each."""
        return list(self.all.values()) if self.every_rule else [self]

    def columns(self) -> tuple[Column, ...]:
        return columns_of(self)

    def batches(self) -> Iterator[Batch]:
        for each in self.shown():
            yield dict(zip(self.evidence.names, self.evidence.cells.rows.T, strict=False)) | {
                "rule": each.rule,
                "alternative": self.alternative,
                "alpha": self.exact_alpha,
                "pvalue": each._values if each.test.has_pvalue else None,
                "significant": each._passed,
                "holds_level": each.holds_level,
                "value": each._values,
                "margin": self.test.margin,
                "equivalent": each._equivalent,
                **(interval_batch(each if self.margin else self) if self.shows_intervals else {}),
            }

    def row_count(self) -> int:
        return len(self.log_values)

    def to_frame(self, **options: Any) -> "pandas.DataFrame":
        """A row for each outcome. Counts from the columns of a frame lend it their index."""
        frame, labels = super().to_frame(**options), self.evidence.cells.labels
        if labels is None or not len(labels):
            return frame
        return frame.set_axis(labels.take(np.arange(len(frame)) % len(labels)))

    def as_dict(self) -> dict[str, Any]:
        if self.shape:
            return super().as_dict()
        result = self._brief() | {"difference": self.difference, "interval": None}
        more = "advised_pairs" if self.test.paired else "max_s log_max_s at_p advised_runs"
        result |= {name: getattr(self, name) for name in more.split()}
        if self.intervals:
            (record,) = records(INTERVAL, interval_batch(self))
            level = float(1 - self.exact_alpha)
            result["interval"] = {"method": record.pop("interval"), "level": level} | record
        result |= {"verdict": self.verdict.replace("\n", " "), "sentence": self.sentence}
        return result | ({"all": [x._brief() for x in self.shown()]} if self.every_rule else {})

    def text(self) -> str:
        return repr(self) if self.shape else words.whole_text(self)

    def __repr__(self) -> str:
        seen, verdict = f"{len(self.log_values):,} comparisons", f"{self._passed.sum():,} rejected"
        if not self.shape:
            seen = words.counts_text(self)
            verdict = ", ".join(filter(None, (self.value_text, f"significant={self.significant}")))
        return f"<{seen}, {self.rule}, {self.alternative}, {verdict}>"

    def __getitem__(self, index: int | tuple[int, ...]) -> Self:
        place = np.arange(len(self.log_values)).reshape(self.shape)[index]
        if np.ndim(place):
            raise InputError("An index must pick one comparison. For several, use to_frame().")
        return self._single(int(place))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Comparison) and self._question == other._question

    def __hash__(self) -> int:
        return hash(self._question)

    @property
    def _question(self) -> tuple[object, ...]:
        counts = self.evidence.names, self.shape, self.evidence.cells.rows.tobytes()
        return *counts, self.test, self.alternative, self.exact_alpha, self.scale, self.method

    @cached_property
    def _passed(self) -> np.ndarray:
        rows = self.evidence.cells.rows
        return self.test.verdicts(rows, self.log_values, self.alternative, self.exact_alpha)

    @cached_property
    def _equivalent(self) -> np.ndarray | None:
        if not self.test.margin or self.alternative != "two-sided":
            return None
        both, rows = self._passed.copy(), self.evidence.cells.rows[self._passed]
        logs = self.test.log_pvalues_of_many(rows, "less")
        both[self._passed] = self.test.verdicts(rows, logs, "less", self.exact_alpha / 2)
        return both

    @property
    def _values(self) -> Chances:
        level = self.test.level(self.alternative, self.exact_alpha)
        return Chances(self.log_values, level, self._passed, strict=not self.test.has_pvalue)

    @cached_property
    def _peak(self) -> np.ndarray | None:
        if not isinstance(self.evidence, Runs):
            return None
        cells = self.evidence.cells.rows
        swap = (
            self.test.leads(cells) < 0
            if self.alternative == "two-sided"
            else self.alternative == "less"
        )
        return log_max_s(np.where(np.reshape(swap, (-1, 1)), cells[:, [2, 3, 0, 1]], cells))

    def _single(self, index: int) -> Self:
        logs = self.log_values[index : index + 1]
        return replace(self, evidence=self.evidence.row(index), log_values=logs)

    def _shaped(self, values: np.ndarray) -> Any:
        return values.reshape(self.shape).copy() if self.shape else values.item()

    def _each(self, function: Callable[["Comparison"], Any]) -> Any:
        return self._shaped(np.array([*map(function, self.singles())], object))

    def _advice(self) -> int | None:
        return advised_runs(self.test, self.alternative, self.exact_alpha, *self.evidence.chances())

    def _value_text(self) -> str:
        if not self.test.value_name:
            return ""
        level = self.test.level(self.alternative, self.exact_alpha)
        strict = not self.test.has_pvalue
        text = value_text(self.log_values.item(), level, self.significant, strict=strict)
        return f"{self.test.value_name} = {text}"

    def _brief(self) -> dict[str, Any]:
        (record,) = self.view(intervals=False).records()
        return record | {"log_pvalue": self.log_pvalue, "value_text": self.value_text}
