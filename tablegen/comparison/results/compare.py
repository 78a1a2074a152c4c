"""`tablegen.compare`: one verdict on two success rates."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import exp, hypot, log
from typing import Any

import numpy as np

from tablegen.basics.digits import from_log, rate_text, true_to_verdict, value_text
from tablegen.basics.errors import InputError
from tablegen.basics.files import Chunks
from tablegen.basics.inputs import Number, decimal_text, parse_alpha, percent_text
from tablegen.basics.sides import ALTERNATIVES
from tablegen.paired.mcnemar import names_paired_rule
from tablegen.planning.search import advised_runs
from tablegen.tables.csv_rows import csv_bytes
from tablegen.tables.model import Block, Table
from tablegen.tables.printable import Printable
from tablegen.two_rates.outcomes import Outcome, log_max_s
from tablegen.two_rates.peak import checked_outcome
from tablegen.two_rates.results.verdict import SEEN, Verdict
from tablegen.two_rates.rule import Rule
from tablegen.two_rates.rules import RULES, find_rule

_COLUMNS = "rule,alternative,alpha,a,n_a,b,n_b,pvalue,significant,holds_level,value"


@dataclass(frozen=True, repr=False)
class Comparison(Printable):
    """One rule's verdict. `print` gives it in words; the table formats take `all=True`."""

    a: int
    n_a: int
    b: int
    n_b: int
    alternative: str
    significant: bool
    _rule: Rule
    _alpha: Fraction
    _log_value: float | None  # of what the rule sets against α

    @property
    def rule(self) -> str:
        return self._rule.name

    @property
    def alpha(self) -> float:
        return float(self._alpha)

    @property
    def holds_level(self) -> bool:
        return self._rule.holds_level

    @property
    def log_pvalue(self) -> float | None:
        """None for a rule that has no p-value."""
        return self._log_value if self._rule.has_pvalue else None

    @property
    def pvalue(self) -> float | None:
        """On the same side of `alpha` as the exact value, however close the two are."""
        if self.log_pvalue is None:
            return None
        return true_to_verdict(self.log_pvalue, self._alpha, self.significant)

    @property
    def log_max_s(self) -> float:
        """For the side that is tested; if both are, for the side that is ahead."""
        return self._peak[0]

    @property
    def max_s(self) -> float:
        return exp(self.log_max_s)

    @property
    def at_p(self) -> float:
        """The common rate at which S peaks."""
        return self._peak[1]

    @property
    def difference(self) -> float:
        """A's rate less B's."""
        return self._outcome.lead / (self.n_a * self.n_b)

    @cached_property
    def interval(self) -> tuple[float, float]:
        """Newcombe's hybrid score interval for the difference, two-sided at 1 − alpha."""
        from tablegen.one_rate.methods import Recipe
        from tablegen.one_rate.settings import Level

        k, n = np.array([[self.a, self.b], [self.n_a, self.n_b]], float)
        lower, upper = Recipe("wilson", Level(self.alpha, 1 - self.alpha)).limits(k, n)
        down, up = k / n - lower, upper - k / n
        return self.difference - hypot(down[0], up[1]), self.difference + hypot(up[0], down[1])

    @cached_property
    def advised_runs(self) -> int | None:
        """Runs a side that give a new experiment 80% power at the rates seen, if quick to find."""
        rates = self.a / self.n_a, self.b / self.n_b
        return advised_runs(self._rule, self.alternative, self._alpha, *rates)

    @property
    def verdict(self) -> str:
        return self._words.plain

    @property
    def sentence(self) -> str:
        """The result, ready for a paper."""
        rate_a, rate_b = rate_text(self.a, self.n_a), rate_text(self.b, self.n_b)
        seen = SEEN.format(**self._outcome._asdict(), rate_a=rate_a, rate_b=rate_b)
        return self._words.sentence(seen, self._value)

    @cached_property
    def all(self) -> dict[str, "Comparison"]:
        """The same outcome under every rule that has this alternative and takes these sizes."""
        return {
            name: _compare(self._outcome, rule, self.alternative, self._alpha)
            for name, rule in RULES.items()
            if self.alternative in rule.alternatives and max(self._outcome) <= rule.most_runs
        }

    def to_dict(self, all: bool = False) -> dict[str, Any]:
        """What `--json` prints."""
        names = "a n_a b n_b alternative alpha difference max_s log_max_s at_p advised_runs"
        low, high = self.interval
        result = self._brief() | {name: getattr(self, name) for name in names.split()}
        result["interval"] = {
            "method": "newcombe",
            "level": float(1 - self._alpha),
            "lower": low,
            "upper": high,
        }
        result |= {"verdict": self.verdict.replace("\n", " "), "sentence": self.sentence}
        return result | ({"all": [each._brief() for each in self.all.values()]} if all else {})

    def tables(self, *, all: bool = False) -> tuple[Table, ...]:
        rows = tuple(
            (
                each.rule,
                each._value or "no value",
                "yes" if each.significant else "no",
                "yes" if each.holds_level else "no",
            )
            for each in (self.all.values() if all else [self])
        )
        left_out = ", ".join(name for name in RULES if name not in self.all) if all else ""
        return (
            Table(
                f"{self.a}/{self.n_a} against {self.b}/{self.n_b}, {self._words.setting}",
                (Block(("rule", "value", "rejects", "holds its level"), rows, align="llll"),),
                "Only a rule that holds its level, chosen beforehand, shows significance.",
                (f"Left out, for their side or size limit: {left_out}.",) if left_out else (),
                label=f"compare-{self.a}-{self.n_a}-{self.b}-{self.n_b}",
            ),
        )

    def csv_chunks(self, *, all: bool = False) -> Chunks:
        rows = (
            (
                *(each.rule, self.alternative, decimal_text(self._alpha), *self._outcome),
                "" if each.log_pvalue is None else from_log(each.log_pvalue, 10),
                *(each.significant, each.holds_level),
                "" if each._log_value is None else from_log(each._log_value, 10),
            )
            for each in (self.all.values() if all else [self])
        )
        return [csv_bytes(_COLUMNS.split(","), rows)]

    def __str__(self) -> str:
        low, high = (f"{100 * end:+.3g}" for end in self.interval)
        max_s = from_log(self.log_max_s, 3)
        lines = [
            f"A           {self.a}/{self.n_a} = {rate_text(self.a, self.n_a)}",
            f"B           {self.b}/{self.n_b} = {rate_text(self.b, self.n_b)}",
            f"A − B       {100 * self.difference:+.3g} points "
            f"({percent_text(1 - self._alpha)} Newcombe interval {low} to {high})",
        ]
        name, _, value = self._value.partition(" = ")
        if name == "max S":
            max_s = value
        elif value:
            lines.append(f"{'p-value' if name == 'p' else 'chance':12}{value}")
        lines.append(f"max S       {max_s}, at a common rate of {self.at_p:.4g} (not a p-value)")
        lines += ["", self.verdict, "", f"For a paper: {self.sentence}"]
        if self.advised_runs:
            lines += [
                "",
                f"For a new experiment: {self.advised_runs} runs each would have an 80% chance of "
                "showing a difference of this size.",
            ]
        return "\n".join(lines)

    def __repr__(self) -> str:
        seen = f"{self.a}/{self.n_a} against {self.b}/{self.n_b}"
        parts = (seen, self.rule, self.alternative, self._value, f"significant={self.significant}")
        return f"<{', '.join(filter(None, parts))}>"

    @property
    def _outcome(self) -> Outcome:
        return Outcome(self.a, self.n_a, self.b, self.n_b)

    @cached_property
    def _peak(self) -> list[float]:
        return log_max_s(self._outcome.facing(self.alternative).row())[:, 0].tolist()

    @property
    def _value(self) -> str:
        """Such as `p = 0.0228`; empty for a rule that is only a region."""
        if self._log_value is None:
            return ""
        level = _level(self._rule, self.alternative, self._alpha)
        return f"{self._rule.value_name} = {value_text(self._log_value, level, self.significant)}"

    @property
    def _words(self) -> Verdict:
        rule, winner = self._rule, "A" if self._outcome.lead > 0 else "B"
        criterion = rule.criterion(self._alpha, self.alternative)
        return Verdict(
            rule.title,
            rule.holds_level,
            self.alternative,
            self._alpha,
            criterion,
            self.significant,
            winner,
        )

    def _brief(self) -> dict[str, Any]:
        names = ("rule", "pvalue", "log_pvalue", "significant", "holds_level")
        return {name: getattr(self, name) for name in names} | {"value_text": self._value}


def compare(
    a: int,
    n_a: int,
    b: int,
    n_b: int,
    rule: str = "calibrated",
    alternative: str = "two-sided",
    alpha: Number = 0.05,
) -> Comparison:
    """Test whether two success rates differ, from independent runs.

    Parameters
    ----------
    a, n_a, b, n_b : int
        A has `a` successes in `n_a` runs and B has `b` in `n_b`.
    rule : str
        Any rule of docs/rules.md.
    alternative : {"two-sided", "greater", "less"}
        "greater" asks whether A's rate is the higher one.
    alpha : float or str
        The level, taken as the decimal that it prints as.

    Returns
    -------
    Comparison
        With `pvalue`, `log_pvalue`, `significant`, `max_s`, `log_max_s`, `at_p`, `difference`,
        `interval`, `verdict`, `sentence`, `advised_runs` and `all`.

    Examples
    --------
    >>> import tablegen
    >>> result = tablegen.compare(9, 10, 4, 10)
    >>> round(result.pvalue, 5), result.significant
    (0.02278, True)
    """
    if names_paired_rule(rule):
        raise InputError(f"{rule} is for paired runs. Use --paired, or compare_paired in Python.")
    found = find_rule(rule)
    outcome = checked_outcome(a, n_a, b, n_b, rule=found)
    side = found.check_alternative(alternative, ALTERNATIVES)
    return _compare(outcome, found, side, parse_alpha(alpha))


def _level(rule: Rule, alternative: str, alpha: Fraction) -> Fraction:
    """What the rule's value is set against. Only a p-value is doubled for two sides."""
    return alpha if rule.has_pvalue else rule.side(alternative, alpha)[1]


def _compare(outcome: Outcome, rule: Rule, alternative: str, alpha: Fraction) -> Comparison:
    log_value, facing = None, outcome.facing(alternative)
    if rule.value_name:
        log_value = rule.log_value(outcome, alternative)
    excess = 0.0 if log_value is None else log_value - log(_level(rule, alternative, alpha))
    if abs(excess) > 1e-8:
        significant = excess < 0 < facing.lead
    else:
        significant = bool(rule.rejects(outcome, alternative, alpha))
    return Comparison(*outcome, alternative, significant, rule, alpha, log_value)
