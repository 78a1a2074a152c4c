"""Counts, sizes and levels as users type them. Nothing is rounded or truncated."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import groupby, islice
from math import ceil, floor

from tablegen.basics.errors import InputError, option

Number = int | float | str | Fraction | Decimal
Sizes = int | str | Iterable[int]
Levels = Number | Iterable[Number]

SMALLEST_ALPHA = Fraction(1, 10**100)

# The digits are bounded so that no input can ask for a huge integer.
_DECIMAL = re.compile(r"[+-]?(\d{1,200}\.?\d{0,200}|\.\d{1,200})([eE][+-]?\d{1,3})?")
_RANGE = re.compile(r"(.*?\d)\s*(?:-|–|\.\.)\s*(.+)")


def exact_number(value: object, name: str) -> Fraction:
    """The decimal that was typed: the float 0.05 gives 1/20."""
    if isinstance(value, Fraction):
        return value
    return _read_decimal(str(value).strip().replace("−", "-"), name)


@lru_cache(maxsize=256)
def _read_decimal(text: str, name: str) -> Fraction:
    if not _DECIMAL.fullmatch(text):
        raise InputError(f"{name} must be a number, not {text[:40]!r}.")
    return Fraction(text)


def whole_number(value: object, name: str, least: int = 0, most: int | None = None) -> int:
    """A count between `least` and `most`. 9.0 is 9; 7.9 is refused."""
    number = value if type(value) is int else exact_number(value, name)
    if number.denominator != 1:
        raise InputError(f"{name} must be a whole number, not {value}.")
    if number < least:
        bound = f"must be at least {least}" if least else "cannot be negative"
        raise InputError(f"{name} {bound}, but is {value}.")
    if most is not None and number > most:
        raise InputError(f"{name} is {value}, past the limit of {most:,}. Ask for less.")
    return int(number)


def counts(successes: object, runs: object, names: tuple[str, str] = ("k", "n")) -> tuple[int, int]:
    """Successes and runs, with 0 ≤ successes ≤ runs and at least one run."""
    if type(successes) is int and type(runs) is int and 0 <= successes <= runs > 0:
        return successes, runs
    k_name, n_name = names
    n = whole_number(runs, f"The number of runs {n_name} in {successes}/{runs}", least=1)
    k = whole_number(successes, f"The number of successes {k_name} in {successes}/{runs}")
    if k > n:
        raise InputError(
            f"{successes}/{runs} has more successes than runs. Give the successes first."
        )
    return k, n


def count_from_percent(percent: str, runs: int) -> int:
    """The count that is exactly `percent` of `runs`, or else the only one that rounds to it."""
    text = percent.strip().removesuffix("%").strip()
    value = exact_number(text, "A percentage")
    if not 0 <= value <= 100:
        raise InputError(f"{text}% is not between 0% and 100%.")
    count = value * runs / 100
    if count.denominator == 1:
        return int(count)
    last_digit = Fraction(10) ** int(Decimal(text).as_tuple().exponent)
    slack = last_digit / 2 * runs / 100
    first, last = max(ceil(count - slack), 0), min(floor(count + slack), runs)
    if first == last:
        return first
    cause = f"could be any count from {first} to {last}" if first < last else "is no whole count"
    raise InputError(f"{text}% of {runs} runs {cause}. Give the number of successes.")


def parse_rate(text: str, names: tuple[str, str] = ("k", "n")) -> tuple[int, int]:
    """Successes and runs from `9/10`, `9 / 10` or `90%/10`."""
    parts = [part.strip() for part in text.split("/")]
    if len(parts) != 2:
        raise InputError(f"Cannot read {text!r} as successes/runs. Write it as 9/10 or 90%/10.")
    successes, runs = parts
    if successes.endswith("%"):
        n = whole_number(runs, f"The number of runs {names[1]} in {text}", least=1)
        return count_from_percent(successes, n), n
    return counts(successes, runs, names)


def parse_sizes(sizes: Sizes, keyword: str, limit: int) -> tuple[int, ...]:
    """Sorted, distinct sizes from a number, an iterable, or text such as `10,20,50-55`."""
    name = option(keyword)

    def size(value: object) -> int:
        return whole_number(value, f"A size in {name}", least=1, most=limit)

    found: set[int] = set()
    for item in islice(listed(sizes), 100 * limit):
        if isinstance(item, str) and (ends := _RANGE.fullmatch(item)):
            first, last = size(ends[1]), size(ends[2])
            if first > last:
                raise InputError(f"The range {item} in {name} is reversed. Write {last}-{first}.")
            found.update(range(first, last + 1))
        else:
            found.add(item if type(item) is int and 0 < item <= limit else size(item))
    if not found:
        raise InputError(f"{name} holds no size. Give a list such as 10, 1-15 or 10,20,50-55.")
    return tuple(sorted(found))


def describe_sizes(sizes: Iterable[int], dash: str = "-", comma: str = ",") -> str:
    """The inverse of `parse_sizes`: `10,20,50-55`."""
    runs = ([n for _, n in run] for _, run in groupby(enumerate(sizes), lambda x: x[1] - x[0]))
    return comma.join(f"{run[0]}{dash}{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def parse_proportion(value: Number, name: str) -> Fraction:
    """`0.05` or `5%`, exactly. The caller checks the range."""
    if isinstance(value, str) and value.strip().endswith("%"):
        return exact_number(value.strip()[:-1], name) / 100
    return exact_number(value, name)


def parse_chance(value: Number, name: str) -> Fraction:
    """A rate from 0 to 1, as `0.9`, `90%` or `9/10`."""
    if isinstance(value, str) and "/" in value:
        return Fraction(*parse_rate(value))
    chance = parse_proportion(value, name)
    if not 0 <= chance <= 1:
        mend = f" For {value}%, write {decimal_text(chance / 100)}." if 1 < chance <= 100 else ""
        raise InputError(f"{name} must lie between 0 and 1, but is {value}.{mend}")
    return chance


def parse_alpha(value: Number) -> Fraction:
    """A significance level, with 0 < α < 0.5."""
    return _read_alpha(value if type(value) in (float, Fraction) else str(value))


@lru_cache(maxsize=256, typed=True)
def _read_alpha(value: Number) -> Fraction:
    alpha = parse_proportion(value, "alpha")
    if alpha >= SMALLEST_ALPHA and 2 * alpha.numerator < alpha.denominator:
        return alpha
    if 0 < alpha < SMALLEST_ALPHA:
        raise InputError(f"alpha is {value}, below the limit of {float(SMALLEST_ALPHA)}.")
    mend = "The usual level is 0.05, or 5%."
    if 1 <= alpha < 50:
        mend = f"For {decimal_text(alpha)}%, write {decimal_text(alpha / 100)}."
    elif Fraction(1, 2) < alpha < 1:
        mend = f"For {percent_text(alpha)} confidence, write {decimal_text(1 - alpha)}."
    raise InputError(f"alpha must lie between 0 and 0.5, but is {value}. {mend}")


def parse_alphas(levels: Levels) -> tuple[Fraction, ...]:
    """Distinct levels in the order given, from one level, an iterable, or `0.05,1%`."""
    if isinstance(levels, str) and re.fullmatch(r"\s*0,\d+\s*%?\s*", levels):
        raise InputError(
            f"alpha {levels} has a decimal comma, but commas separate levels. "
            f"Write {levels.replace(',', '.')}."
        )
    alphas = tuple(dict.fromkeys(parse_alpha(item) for item in listed(levels)))
    if not alphas:
        raise InputError("alpha holds no level. Give one, such as 0.05 or 5%.")
    return alphas


def decimal_text(value: Fraction) -> str:
    """A level as it was typed: 1/20 gives `0.05`. One with no finite decimal is rounded."""
    for places in range(value.denominator.bit_length()):
        if 10**places % value.denominator == 0:
            digits = Decimal(f"{value * 10**places}e-{places}")
            return format(digits, "f" if abs(value) >= 1e-6 else "g")
    return repr(float(value))


def percent_text(value: Fraction) -> str:
    """1/20 gives `5%`. A level that was computed, such as 0.05 / 3, is cut to six digits."""
    text = decimal_text(value * 100)
    computed = value < 0.5 and len(Decimal(text).as_tuple().digits) > 14
    return f"{float(text):.6g}%" if computed else f"{text}%"


def points_text(margin: Fraction) -> str:
    """1/10 gives `10 points`."""
    number = percent_text(margin).removesuffix("%")
    return f"{number} point{'s' * (number != '1')}"


def listed(items: object) -> Iterable:
    """The items of a list, of text with commas, or a lone item."""
    if isinstance(items, str):
        return [item.strip() for item in items.split(",") if item.strip()]
    if isinstance(items, Iterable) and getattr(items, "ndim", None) != 0:
        return items
    return [items]
