"""A checked question about an experiment, with independent or paired runs."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil

from tablegen.basics.errors import InputError, choose
from tablegen.basics.inputs import Number, exact_number, parse_alpha, parse_chance, whole_number
from tablegen.basics.sides import ALTERNATIVES
from tablegen.paired.mcnemar import PAIRED_RULES, names_paired_rule
from tablegen.planning.paired_design import MOST_PAIRS, PairedDesign
from tablegen.planning.search import Design, Needed, detectable_rate
from tablegen.two_rates.rules import find_rule

MOST_RATIO = 100
MOST_RUNS = 1_000_000


@dataclass(frozen=True)
class PlanRequest:
    """One of `p_a`, `sizes` and the power is the unknown."""

    rule: str
    design: Design | PairedDesign
    p_a: float | None
    p_b: float
    sizes: tuple[int, int] | None
    ratio: Fraction
    target: float
    discordant: Fraction | None  # None for independent runs, within a pair too

    @classmethod
    def checked(
        cls,
        *,
        p_a: Number | None,
        p_b: Number | None,
        power: Number | None,
        n_a: int | str | None,
        n_b: int | str | None,
        ratio: Number | None,
        rule: str | None,
        alternative: str,
        alpha: Number,
        paired: bool,
        discordant: Number | None,
    ) -> "PlanRequest":
        level, scale = parse_alpha(alpha), _ratio(ratio)
        rates, sizes = parse_rates(p_a, p_b), parse_runs(n_a, n_b, scale)
        if ratio is not None and n_a is not None and n_b is not None:
            raise InputError("n_a and n_b leave no room for a ratio. Leave one of the three out.")
        share = None if discordant is None else parse_chance(discordant, "discordant")
        design: Design | PairedDesign
        if paired or names_paired_rule(rule):
            name = choose(rule or "mcnemar", PAIRED_RULES, "rule for paired runs")
            design = PairedDesign(name, choose(alternative, ALTERNATIVES, "alternative"), level)
            if scale != 1 or (sizes and sizes[0] != sizes[1]):
                raise InputError("Paired runs are equal in number. Give the pairs as n_a alone.")
            whole_number(max(sizes or [1]), "The number of pairs", most=MOST_PAIRS)
        else:
            found = find_rule(rule or "calibrated")
            name, side = found.name, found.check_alternative(alternative, ALTERNATIVES)
            design = Design(found, side, level, scale)
            if share is not None:
                raise InputError("The share of discordant pairs is for paired runs. Add paired.")
            found.check_runs(whole_number(max(sizes or [1]), "The number of runs", most=MOST_RUNS))
        _check_question(rates, sizes, design.alternative, power)
        if share is not None:
            _check_discordant(share, rates)
        rate_a = float(rates[0]) if len(rates) == 2 else None
        target = parse_power(0.8 if power is None else power)
        return cls(name, design, rate_a, float(rates[-1]), sizes, scale, target, share)

    def runs(self, n_a: int) -> tuple[int, int]:
        return n_a, ceil(n_a * self.ratio)

    def power(self, sizes: tuple[int, int], p_a: float) -> float:
        if isinstance(self.design, PairedDesign):
            return self.design.power(sizes[0], *self._wins(p_a))
        return self.design.power(*sizes, p_a, self.p_b)

    def needed(self, p_a: float, threads: int) -> Needed:
        if isinstance(self.design, PairedDesign):
            return self.design.needed(*self._wins(p_a), self.target)
        return self.design.needed(p_a, self.p_b, self.target, threads)

    def detectable(self, sizes: tuple[int, int], side: str) -> float | None:
        """The nearest rate of A that has the power, of those `side` ("greater" or "less") B's."""
        if self.design.alternative not in (side, "two-sided"):
            return None
        p_b, end = self.p_b, float(side == "greater")
        if self.discordant is not None:
            share = float(self.discordant)
            end = min(p_b + share, 2 - p_b - share) if end else abs(p_b - share)
        return detectable_rate(lambda p_a: self.power(sizes, p_a), p_b, end, self.target)

    @property
    def discordant_share(self) -> float | None:
        """As given, or as the two rates imply."""
        if self.discordant is not None:
            return float(self.discordant)
        implied = isinstance(self.design, PairedDesign) and self.p_a is not None
        return sum(self._wins(self.p_a or 0.0)) if implied else None

    def _wins(self, p_a: float) -> tuple[float, float]:
        """The chances that only A succeeds in a pair, and only B."""
        if self.discordant is None:
            return p_a * (1 - self.p_b), self.p_b * (1 - p_a)
        share, lead = float(self.discordant), p_a - self.p_b
        return max(share + lead, 0) / 2, max(share - lead, 0) / 2


def parse_rates(p_a: Number | None, p_b: Number | None) -> list[Fraction]:
    """The rates that were given. A lone one is B's."""
    given = [p for p in (p_a, p_b) if p is not None]
    return list(map(parse_chance, given, ("p_a", "p_b")[-len(given) :]))


def parse_power(power: Number) -> float:
    target = parse_chance(power, "power")
    if not 0 < target <= Fraction(999_999, 10**6):
        raise InputError(
            f"power must be over 0 and at most 0.999999, but is {power}. The usual is 0.8."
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
    runs_a = 0 if n_a is None else whole_number(n_a, "n_a", least=1)
    runs_b = 0 if n_b is None else whole_number(n_b, "n_b", least=1)
    if not runs_a + runs_b:
        return None
    return runs_a or ceil(runs_b / ratio), runs_b or ceil(runs_a * ratio)


def _check_question(
    rates: list[Fraction], sizes: tuple[int, int] | None, side: str, power: Number | None
) -> None:
    if not rates or (len(rates) == 1 and not sizes):
        raise InputError(
            "Give two rates, such as 0.9 and 0.5, or one rate and the runs n_a to find the "
            "smallest difference that they can detect."
        )
    check_rates(rates, side)
    if len(rates) == 2 and sizes and power is not None:
        raise InputError("The rates and the runs fix the power. Leave out the power or the runs.")


def check_rates(rates: list[Fraction], side: str) -> None:
    """Refuse one rate or two that leave the alternative `side` nothing to detect."""
    if len(rates) == 1:
        if (side, rates[0]) in (("greater", 1), ("less", 0)):
            raise InputError(
                f"No rate is {side} than {rates[0]}. Change B's rate, or the alternative."
            )
        return
    if rates[0] == rates[1]:
        raise InputError(
            "The two rates are equal, so there is no difference to detect. Give the smallest "
            "difference that would matter."
        )
    if side == ("less" if rates[0] > rates[1] else "greater"):
        raise InputError(
            f"The alternative {side} cannot detect rates that differ the other way. Swap the "
            "rates, or change the alternative."
        )


def _check_discordant(share: Fraction, rates: list[Fraction]) -> None:
    """With one rate, the share must suit every rate of A near it."""
    p_a, p_b = rates[0], rates[-1]
    least, most = abs(p_a - p_b), min(p_a + p_b, 2 - p_a - p_b)
    if not share:
        raise InputError("With no discordant pair, no difference can show. Give a share over 0.")
    if not least <= share <= most:
        raise InputError(
            f"With {'these rates' if rates[1:] else 'this rate'}, between {float(least):g} and "
            f"{float(most):g} of the pairs must be discordant, not {float(share):g}. Give a share "
            "in that range, or leave it out."
        )
