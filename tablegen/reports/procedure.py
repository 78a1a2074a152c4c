"""How a report compares its methods, and which of them a user means."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Literal, get_args

from tablegen.basics.errors import InputError, choose, option
from tablegen.basics.inputs import Number, listed, parse_alpha
from tablegen.basics.phrasing import listing
from tablegen.basics.sides import ALTERNATIVES, Alternative
from tablegen.basics.significance import SignificanceTest
from tablegen.comparison.claims import with_margin
from tablegen.paired.registry import find_paired_rule, names_paired_rule
from tablegen.reading.counts import Counts
from tablegen.reading.matching import Items
from tablegen.reports.corrections import CORRECTIONS, Correction
from tablegen.two_rates.rules import find_rule

Family = Literal["table", "problem"]
Renaming = Mapping[str, str] | Iterable[str] | str | None


@dataclass(frozen=True)
class Procedure:
    """`checked` makes one from what a user typed."""

    rule: SignificanceTest  # on each problem
    alternative: Alternative
    alpha: Fraction
    correction: Correction
    family: Family
    baseline: str | None
    margin: Fraction | None = None

    @cached_property
    def test(self) -> SignificanceTest:
        """The rule, with the margin if there is one."""
        return with_margin(self.rule, self.margin)

    @property
    def signed_margin(self) -> float | None:
        """A verdict says that A's rate less B's is above minus this or, if negative, below."""
        if self.margin is None:
            return None
        return float(-self.margin if self.alternative == "less" else self.margin)

    @classmethod
    def checked(
        cls,
        rule: str | None,
        alternative: str,
        alpha: Number,
        correction: str,
        family: str,
        baseline: object,
        is_paired: bool,
        margin: Number | None = None,
    ) -> "Procedure":
        side = choose(alternative, ALTERNATIVES, "alternative")
        if side != "two-sided" and baseline is None:
            raise InputError(
                "A one-sided test needs a direction chosen beforehand. Pass "
                f"{option('baseline', 'NAME')}; {side} then says how each method stands to it."
            )
        if margin is not None and baseline is None:
            raise InputError(
                "A margin says how much worse than a baseline a method may be. Pass "
                f"{option('baseline', 'NAME')}."
            )
        test = find_paired_rule(rule) if is_paired else _independent_rule(rule)
        test.check_alternative(side, ALTERNATIVES)
        return cls(
            test,
            side,
            parse_alpha(alpha),
            choose(correction, CORRECTIONS, "correction"),
            choose(family, get_args(Family), "family"),
            None if baseline is None else str(baseline).strip(),
            with_margin(test, margin).margin or None,
        )


def find_method(methods: list[str], name: object, keyword: str) -> int:
    """The method of that name, in any letter case that leaves no doubt."""
    typed = str(name).strip()
    found = [m for m in methods if m == typed]
    found = found or [m for m in methods if m.casefold() == typed.casefold()]
    if len(found) != 1:
        raise InputError(
            f"No method is called {typed!r}. Choose {option(keyword)} from: {listing(methods, 40)}."
        )
    return methods.index(found[0])


def arranged(
    counts: Counts, rename: Renaming, order: Iterable[str] | str | None, baseline: str | None
) -> tuple[Counts, int | None]:
    """The counts with the methods renamed and ordered, and the baseline's place among them.

    `order` and `baseline` may use either name of a method. The file's comes first.
    """
    old, new = counts.methods, _renamed(counts.methods, rename)

    def find(name: object, keyword: str) -> int:
        is_new = str(name) not in old and str(name) in new
        return find_method(new if is_new else old, name, keyword)

    entries = [order] if isinstance(order, str) else [] if order is None else map(str, order)
    names = [name for x in entries for name in ([x] if x in old + new else listed(x))]
    places = list(dict.fromkeys([*(find(name, "order") for name in names), *range(len(old))]))

    def moved(items: Items | None) -> Items | None:
        return items and replace(
            items, successes=items.successes[:, places], runs=items.runs[:, places]
        )

    def rearranged(counts: Counts) -> Counts:
        return replace(
            counts,
            methods=[new[i] for i in places],
            successes=counts.successes[:, places],
            runs=counts.runs[:, places],
            matched=moved(counts.matched),
            by_item=moved(counts.by_item),
            strata=counts.strata and rearranged(counts.strata),
        )

    place = None if baseline is None else places.index(find(baseline, "baseline"))
    return rearranged(counts) if names or new != old else counts, place


def _renamed(methods: list[str], rename: Renaming) -> list[str]:
    if isinstance(rename, Mapping):
        changes = list(rename.items())
    else:
        texts = [rename] if isinstance(rename, str) else rename or ()
        changes = [change for text in texts for change in _changes(methods, text)]
    names = methods.copy()
    for old, new in changes:
        names[find_method(methods, old, "rename")] = str(new).strip()
    if changes and ("" in names or len(set(names)) < len(names)):
        raise InputError(
            f"{option('rename')} must leave each method a name of its own, but gives: "
            f"{listing(map(repr, names), 40)}."
        )
    return names


def _changes(methods: list[str], text: str) -> list[tuple[str, str]]:
    """From OLD=NEW, or several with commas. Either name may itself hold = or a comma."""

    def split(text: str) -> tuple[str, str] | None:
        cuts = [(text[:i].strip(), text[i + 1 :]) for i, sign in enumerate(text) if sign == "="]
        return next((cut for cut in reversed(cuts) if cut[0] in methods), None)

    several = [*map(split, listed(text))]
    if several and all(several):
        return [change for change in several if change]
    old, sign, new = text.partition("=")
    if not sign:
        raise InputError(f"Write {option('rename', 'OLD=NEW')}, not {text!r}.")
    return [split(text) or (old, new)]


def _independent_rule(name: str | None) -> SignificanceTest:
    if names_paired_rule(name):
        raise InputError(
            f"{name} is for matched runs. Name their key, as in {option('pair_by', 'seed')}."
        )
    rule = find_rule(name or "calibrated")
    if not rule.has_pvalue:
        raise InputError(
            f"{rule.name} has no p-value to correct for many comparisons. Use "
            f"{option('rule', 'calibrated')}."
        )
    return rule
