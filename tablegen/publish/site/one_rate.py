"""The data behind the look-up for one rate."""

from collections.abc import Iterator
from typing import Any

from tablegen.basics.work import with_progress
from tablegen.one_rate.coverage import least_coverage
from tablegen.one_rate.methods import METHODS, Recipe
from tablegen.one_rate.results.limits import DOWN, UP, coverage_text, fixed
from tablegen.one_rate.settings import parse_level

LEVELS = {text: parse_level(text) for text in ("1sigma", "0.9", "0.95", "0.99")}
_PLACES = 4


def pieces(most: int) -> Iterator[tuple[str, Any]]:
    """A piece for each n and level: by method, the limits for k = 0…n and the least coverage."""
    for n in with_progress(range(1, most + 1), most, "Intervals"):
        for text, level in LEVELS.items():
            yield f"rate/{text}/{n}", {name: _belt(Recipe(name, level), n) for name in METHODS}


def _belt(recipe: Recipe, n: int) -> dict[str, str]:
    lower, upper = recipe.belt(n)
    return {
        "lower": " ".join(fixed(lower, _PLACES, DOWN)),
        "upper": " ".join(fixed(upper, _PLACES, UP)),
        "coverage": coverage_text(least_coverage(lower, upper), recipe.level),
    }
