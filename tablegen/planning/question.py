"""A checked question about an experiment, with independent or paired runs."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil

from tablegen.basics.errors import InputError, option
from tablegen.basics.inputs import Number, exact_number, parse_alpha, parse_chance, whole_number
from tablegen.basics.sides import ALTERNATIVES
from tablegen.basics.significance import SignificanceTest
from tablegen.difference.margin import ORDERS, MarginRule
from tablegen.paired.pair_chances import checked_discordant, pair_chances
from tablegen.paired.registry import find_paired_rule, names_paired_rule
from tablegen.planning.search import Design, Needed, can_show, detectable_rate
from tablegen.two_rates.rules import find_rule

MOST_POWER = 0.999999
MOST_RATIO = 100
MOST_RUNS = 1_000_000
MOST_PAIRS = 20_000


@dataclass(frozen=True)
class PlanRequest:
    """One of `p_a`, `sizes` and the power is the unknown."""

    design: Design
    p_a: float | None
    p_b: float
    sizes: tuple[int, int] | None
    target: float
    discordant: Fraction | None  # None for independent runs, within a pair too

    @classmethod
    def checked(
        cls,
        *,
        rates: list[Fraction],
        power: Number | None,
        n_a: int | str | None,
        n_b: int | str | None,
        ratio: Number | None,
        rule: str | None,
        alternative: str,
        alpha: Number,
        paired: bool,
        discordant: Number | None,
        margin: Number | None = None,
        stopping: bool = False,
    ) -> "PlanRequest":
        level, scale = parse_alpha(alpha), _ratio(ratio)
        sizes = parse_runs(n_a, n_b, scale)
        if ratio is not None and n_a is not None and n_b is not None:
            raise InputError(
                f"{option('n_a')} and {option('n_b')} leave no room for {option('ratio')}. Leave "
                "one of the three out."
            )
        test: SignificanceTest = (
            find_paired_rule(rule)
            if paired or names_paired_rule(rule)
            else find_rule(rule or "calibrated")
        )
        if margin is not None:
            if test.paired:
                raise InputError(
                    f"Only independent runs are planned with a margin. Leave out "
                    f"{option('margin')}, or plan the runs as independent."
                )
            test = MarginRule.checked(test, margin)
        design = Design(test, test.check_alternative(alternative, ALTERNATIVES), level, scale)
        if test.paired and (scale != 1 or (sizes and sizes[0] != sizes[1])):
            raise InputError(
                f"Paired runs are equal in number. Give the pairs as {option('n_a')} alone."
            )
        unit, most = ("pairs", MOST_PAIRS) if test.paired else ("runs", MOST_RUNS)
        test.check_runs(whole_number(max(sizes or [1]), f"The number of {unit}", most=most))
        _check_question(rates, sizes, power)
        if test.margin:
            _check_within_margin(design, rates)
        else:
            check_rates(rates, design.alternative, test.name in ORDERS and not stopping)
        share = checked_discordant(discordant, rates, test.paired)
        rate_a = float(rates[0]) if len(rates) == 2 else None
        target = parse_power(0.8 if power is None else power)
        return cls(design, rate_a, float(rates[-1]), sizes, target, share)

    def runs(self, n_a: int) -> tuple[int, int]:
        return n_a, self.design.n_b(n_a)

    def power(self, sizes: tuple[int, int], p_a: float) -> float:
        return self.design.power(*sizes, *self.chances(p_a))

    def needed(self, p_a: float, threads: int) -> Needed:
        return self.design.needed(*self.chances(p_a), self.target, threads)

    def detectable(self, sizes: tuple[int, int], side: str) -> float | None:
        """The nearest rate of A that has the power, of those `side` ("greater" or "less") B's."""
        margin = float(self.design.rule.margin)
        if self.design.alternative not in (side, "two-sided"):
            return None
        if margin and (side, self.design.alternative) == ("less", "two-sided"):
            return None
        p_b, end = self.p_b, float(side == "greater")
        base = max(p_b - margin, 0.0) if end else min(p_b + margin, 1.0)
        if self.discordant is not None:
            share = float(self.discordant)
            end = min(p_b + share, 2 - p_b - share) if end else abs(p_b - share)
        return detectable_rate(lambda p_a: self.power(sizes, p_a), base, end, self.target)

    @property
    def discordant_share(self) -> float | None:
        """As given, or as the two rates imply."""
        if self.discordant is not None:
            return float(self.discordant)
        implied = self.design.rule.paired and self.p_a is not None
        return sum(self.chances(self.p_a or 0.0)) if implied else None

    def chances(self, p_a: float) -> tuple[float, float]:
        """The rates or, for paired runs, the chances that only A succeeds and that only B does."""
        paired = self.design.rule.paired
        return pair_chances(p_a, self.p_b, self.discordant) if paired else (p_a, self.p_b)


def parse_rates(
    rates: tuple[Number | None, ...], p_a: Number | None, p_b: Number | None
) -> list[Fraction]:
    """The rates that were given, by position or by name. A lone one is B's."""
    if len(rates) > 2 - (p_b is not None) or (rates and p_a is not None):
        listed = ", ".join(str(p) for p in (*rates, p_a, p_b) if p is not None)
        raise InputError(f"Give one or two rates, A's first, such as 0.9 and 0.5; not {listed}.")
    if p_a is not None and p_b is None:
        raise InputError(
            "With one rate, the answer is the rates of A that can be told from B's. Call the "
            f"method whose rate you know B, and give {option('p_b', p_a)}."
        )
    given = [p for p in (*rates, p_a, p_b) if p is not None]
    return list(map(parse_chance, given, ("p_a", "p_b")[-len(given) :]))


def parse_power(power: Number) -> float:
    target = parse_chance(power, "power")
    if not 1 <= target * 10**6 <= 999_999:
        raise InputError(
            f"The power must lie between 0.000001 and 0.999999, but is {power}. The usual is 0.8."
        )
    return float(target)


def _ratio(ratio: Number | None) -> Fraction:
    scale = exact_number(1 if ratio is None else ratio, "ratio")
    if not Fraction(1, MOST_RATIO) <= scale <= MOST_RATIO:
        raise InputError(
            f"ratio must lie between {1 / MOST_RATIO} and {MOST_RATIO}, but is {ratio}."
        )
    return scale


def parse_runs(n_a: object, n_b: object, ratio: Fraction = Fraction(1)) -> tuple[int, int] | None:
    """Both sizes, from either or both."""
    runs_a = 0 if n_a is None else whole_number(n_a, "The number of runs of A", least=1)
    runs_b = 0 if n_b is None else whole_number(n_b, "The number of runs of B", least=1)
    if not runs_a + runs_b:
        return None
    return runs_a or ceil(runs_b / ratio), runs_b or ceil(runs_a * ratio)


def _check_question(
    rates: list[Fraction], sizes: tuple[int, int] | None, power: Number | None
) -> None:
    if not rates or (len(rates) == 1 and not sizes):
        raise InputError(
            f"Give two rates, such as 0.9 and 0.5, or one rate and the runs, {option('n_a')}, to "
            "find the smallest difference that they can detect."
        )
    if len(rates) == 2 and sizes and power is not None:
        raise InputError(
            f"The rates and the runs fix the power. Leave out {option('power')} or the runs."
        )


def check_rates(rates: list[Fraction], side: str, takes_margin: bool = False) -> None:
    """Refuse one rate or two that leave the alternative `side` nothing to detect."""
    if len(rates) == 1:
        if (side, rates[0]) in (("greater", 1), ("less", 0)):
            raise InputError(
                f"No rate is {side} than {rates[0]}. Change B's rate, or the alternative."
            )
        return
    if rates[0] == rates[1]:
        instead = f" or, to show that A is no worse, {option('margin')}" * takes_margin
        raise InputError(
            "The two rates are equal, so there is no difference to detect. Give the smallest "
            f"difference that would matter{instead}."
        )
    if side == ("less" if rates[0] > rates[1] else "greater"):
        raise InputError(
            f"The alternative {side} cannot detect rates that differ the other way. Swap the "
            "rates, or change the alternative."
        )


def _check_within_margin(design: Design, rates: list[Fraction]) -> None:
    if len(rates) == 2 and not can_show(design.rule, design.alternative, *rates):
        worse = "B" if design.alternative == "less" else "A"
        raise InputError(
            f"At these rates {worse} is worse by the margin or more, so no number of runs can show "
            "that it is not. Give a wider margin, or other rates."
        )
