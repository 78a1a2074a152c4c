"""`tablegen.plan`: the runs needed, the power, or the smallest difference that can be found."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from math import ceil, floor
from typing import Any

from tablegen.api.printable import Printable
from tablegen.basics.errors import InputError, choose
from tablegen.basics.files import Chunks
from tablegen.basics.inputs import (
    Number,
    exact_number,
    parse_alpha,
    parse_chance,
    whole_number,
)
from tablegen.basics.work import thread_count
from tablegen.layout.model import Block, Table
from tablegen.layout.verdict import describe_test
from tablegen.render.csv_rows import csv_bytes
from tablegen.two_rates.paired import PAIRED_RULES, PAIRED_TITLES
from tablegen.two_rates.paired_planning import MOST_PAIRS, PairedDesign
from tablegen.two_rates.planning import Design, detectable_rate
from tablegen.two_rates.rule import ALTERNATIVES
from tablegen.two_rates.rules import RULES, find_rule

MOST_RATIO = 100


@dataclass(frozen=True)
class Plan(Printable):
    """`print` gives it in words. With paired runs, `n_a` and `n_b` are both the pairs."""

    rule: str
    alternative: str
    alpha: float
    p_a: float | None  # None when the smallest detectable difference was asked for
    p_b: float
    target: float | None  # the power asked for
    discordant: float | None = None  # with paired runs, the chance that a pair disagrees
    n_a: int = 0  # if runs were asked for, those from which the power stays reached
    n_b: int = 0
    power: float | None = None  # at n_a and n_b
    first_n_a: int | None = None  # the fewest runs that reach the power
    first_n_b: int | None = None
    first_power: float | None = None
    checked_to: int | None = None  # the last n_a that was checked
    above: float | None = None  # the least p_a over p_b that is found with the power asked for
    below: float | None = None  # the greatest under it

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return asdict(self)

    def tables(self, **options: Any) -> tuple[Table, ...]:
        facts, _, words = str(self).partition("\n\n")
        rows = tuple((line[:12].strip(), line[12:]) for line in facts.splitlines())
        block = Block(("", "plan"), rows, align="ll")
        return (
            Table("The plan of an experiment", (block,), " ".join(words.split()), label="plan"),
        )

    def csv_chunks(self, **options: Any) -> Chunks:
        return [csv_bytes(list(self.to_dict()), [list(self.to_dict().values())])]

    def __str__(self) -> str:
        paired = self.rule in PAIRED_RULES
        title = PAIRED_TITLES[self.rule] if paired else RULES[self.rule].title
        lines = [f"Test        {describe_test(title, self.alternative)}, alpha = {self.alpha:g}"]
        if self.rule != "mcnemar" and (paired or not RULES[self.rule].holds_level):
            lines.append("            This rule does not hold its level, which flatters its power.")
        if self.p_a is None:
            lines += [f"Runs        {self._runs(self.n_a, self.n_b)}", f"Rate of B   {self.p_b:g}"]
            return "\n".join([*lines, "", self._detectable()])
        lines.append(f"Rates       {self.p_a:g} for A, {self.p_b:g} for B")
        if paired:
            lines.append(f"Discordant  {self.discordant:.4g} of the pairs")
        lines.append(f"Runs        {self._runs(self.n_a, self.n_b)}")
        lines.append(f"Power       {_percent(self.power)}")
        if self.first_n_a and self.first_n_b and self.target:
            target = f"{100 * self.target:g}%"
            first = f"These are the fewest runs that give {target} power."
            if self.first_n_a < self.n_a:
                first = (
                    f"{self._runs(self.first_n_a, self.first_n_b)} first reach {target} power "
                    f"({_percent(self.first_power)}), but some larger numbers fall short again."
                )
            stays = (
                f"From {self.n_a} it stays at {target} or more, checked up to {self.checked_to}."
            )
            lines += ["", first, stays]
        return "\n".join(lines)

    def _runs(self, n_a: int, n_b: int) -> str:
        if self.rule in PAIRED_RULES:
            return f"{n_a} pairs"
        return f"{n_a} each" if n_a == n_b else f"{n_a} for A and {n_b} for B"

    def _detectable(self) -> str:
        power = f"{100 * (self.target or 0):g}% power"
        rates = []
        # Rounded away from p_b, so that what is printed has the power.
        for rate, outwards, words in (
            (self.above, ceil, "or more"),
            (self.below, floor, "or less"),
        ):
            if rate is not None:
                scale = 10**4 if abs(rate - self.p_b) > 0.01 else 10**8
                shown = outwards(rate * scale) / scale
                rates.append(f"{shown:.8g} {words} ({100 * (shown - self.p_b):+.4g} points)")
        if not rates:
            return f"No rate of A is found with {power}. More runs are needed."
        return f"There is {power} when the rate of A is {', or '.join(rates)}."


def _percent(power: float | None) -> str:
    """Rounded down, so that 79.99% does not read as 80%."""
    return f"{floor(1000 * (power or 0) + 1e-9) / 10:.1f}%"


def plan(
    p_a: Number | None = None,
    p_b: Number | None = None,
    *,
    power: Number | None = None,
    n_a: int | str | None = None,
    n_b: int | str | None = None,
    ratio: Number | None = None,
    rule: str | None = None,
    alternative: str = "two-sided",
    alpha: Number = 0.05,
    paired: bool = False,
    discordant: Number | None = None,
    threads: int | str | None = None,
) -> Plan:
    """Plan an experiment, from exact power.

    With two rates, find the runs needed. With two rates and the runs, find the power. With one
    rate, taken as B's, and the runs, find the nearest rates of A that would be detected.

    Parameters
    ----------
    p_a, p_b : float or str
        The true success rates that you suppose.
    power : float or str, optional
        The chance of a verdict that you want. The default is 0.8.
    n_a, n_b : int, optional
        The runs, or the pairs. Either alone stands for both.
    ratio : float, optional
        B's runs for each run of A, rounded up.
    rule, alternative, alpha
        As for `compare`. The default rule is "calibrated", or "mcnemar" if `paired`.
    paired : bool
        Both methods are run on the same cases.
    discordant : float or str, optional
        The chance that a pair disagrees. The default supposes its two runs independent.
    threads : int, optional

    Examples
    --------
    >>> import tablegen
    >>> tablegen.plan(0.9, 0.5).n_a
    20
    >>> round(tablegen.plan(0.9, 0.5, n_a=10).power, 3)
    0.471
    """
    paired = paired or str(rule).lower().startswith("mcnemar")
    if paired:
        name = choose(rule or "mcnemar", PAIRED_RULES, "rule for paired runs")
        side = choose(alternative, ALTERNATIVES, "alternative")
    else:
        name = find_rule(rule or "calibrated").name
        side = RULES[name].check_alternative(alternative, ALTERNATIVES)
    level, scale = parse_alpha(alpha), _ratio(ratio)
    rates = [parse_chance(p, label) for p, label in ((p_a, "p_a"), (p_b, "p_b")) if p is not None]
    sizes = _sizes(n_a, n_b, scale)
    _check_question(rates, sizes, side, power)
    if discordant is not None and not paired:
        raise InputError("The share of discordant pairs is for paired runs. Add paired.")
    if paired and (scale != 1 or (sizes and sizes[0] != sizes[1])):
        raise InputError("Paired runs are equal in number. Give the pairs as n_a alone.")
    if ratio is not None and n_a is not None and n_b is not None:
        raise InputError("n_a and n_b leave no room for a ratio. Leave one of the three out.")

    target = parse_power(0.8 if power is None else power)
    rate_a, rate_b = float(rates[0]), float(rates[-1])
    result = Plan(name, side, float(level), rate_a, rate_b, target)
    share = None if discordant is None else parse_chance(discordant, "discordant")
    power_at: Callable[[int, int, float], float]
    if paired:
        pairs = PairedDesign(name, side, level)
        if sizes:
            whole_number(sizes[0], "The number of pairs", most=MOST_PAIRS)
        _check_discordant(share, rates[0], rates[-1])
        result = replace(
            result, discordant=sum(_wins(rate_a, rate_b, share)) if rates[1:] else None
        )

        def power_at(n_a: int, n_b: int, rate: float) -> float:
            return pairs.power(n_a, *_wins(rate, rate_b, share))
    else:
        design = Design(RULES[name], side, level, scale)
        design.rule.check_runs(max(sizes or [1]))
        if sizes:
            whole_number(max(sizes), "The number of runs", most=1_000_000)

        def power_at(n_a: int, n_b: int, rate: float) -> float:
            return design.power(n_a, n_b, rate, rate_b)

    if not sizes:
        if paired:
            needed = pairs.needed(*_wins(rate_a, rate_b, share), target)
        else:
            needed = design.needed(rate_a, rate_b, target, thread_count(threads))
        first, steady = ((n, ceil(n * scale)) for n in (needed.first, needed.steady))
        return replace(
            result,
            n_a=steady[0],
            n_b=steady[1],
            power=power_at(*steady, rate_a),
            first_n_a=first[0],
            first_n_b=first[1],
            first_power=power_at(*first, rate_a),
            checked_to=needed.checked,
        )
    result = replace(result, n_a=sizes[0], n_b=sizes[1])
    if len(rates) == 2:
        return replace(result, target=None, power=power_at(*sizes, rate_a))
    above, below = (
        None
        if side == barred
        else detectable_rate(lambda p: power_at(*sizes, p), rate_b, end, target)
        for end, barred in zip(_reach(rate_b, share), ("less", "greater"), strict=True)
    )
    return replace(result, p_a=None, above=above, below=below)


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


def _sizes(n_a: object, n_b: object, ratio: Fraction) -> tuple[int, int] | None:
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
    if len(rates) == 1:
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
    if sizes and power is not None:
        raise InputError("The rates and the runs fix the power. Leave out the power or the runs.")


def _check_discordant(share: Fraction | None, p_a: Fraction, p_b: Fraction) -> None:
    least, most = abs(p_a - p_b), min(p_a + p_b, 2 - p_a - p_b)
    if share is not None and p_a != p_b and not least <= share <= most:
        raise InputError(
            f"With these rates, between {float(least):g} and {float(most):g} of the pairs must be "
            f"discordant, not {float(share):g}."
        )


def _wins(p_a: float, p_b: float, discordant: Fraction | None) -> tuple[float, float]:
    """The chances that only A succeeds in a pair, and only B."""
    if discordant is None:
        return p_a * (1 - p_b), p_b * (1 - p_a)
    share = float(discordant)
    return max(share + p_a - p_b, 0) / 2, max(share + p_b - p_a, 0) / 2


def _reach(p_b: float, discordant: Fraction | None) -> tuple[float, float]:
    """The greatest and least p_a that can go with p_b."""
    if discordant is None:
        return 1.0, 0.0
    share = float(discordant)
    if share > 2 * min(p_b, 1 - p_b):
        raise InputError(
            f"With a rate of {p_b:g}, at most {2 * min(p_b, 1 - p_b):g} of the pairs can be "
            "discordant for every small difference. Give a smaller share, or leave it out."
        )
    return min(p_b + share, 2 - p_b - share), max(p_b - share, share - p_b)
