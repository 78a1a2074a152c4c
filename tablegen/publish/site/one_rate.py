"""The data behind the look-up for one rate."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tablegen.basics.work import with_progress
from tablegen.one_rate.coverage import least_coverage
from tablegen.one_rate.methods import METHODS, Recipe
from tablegen.one_rate.results.rate_layout import TINY, decimals, limit_text, number_text
from tablegen.one_rate.results.rounding import DOWN, UP, coverage_text, fixed
from tablegen.one_rate.settings import parse_level
from tablegen.one_rate.summary import Summary
from tablegen.publish.site.store import Piece
from tablegen.publish.site.words import RATE_VERDICT, rate_caveat
from tablegen.tables.text import plain

LEVELS = {text: parse_level(text) for text in ("1sigma", "0.9", "0.95", "0.99")}


def pieces(most: int) -> Iterator[Piece]:
    """A piece for each n: by level and method, the limits for k = 0…n and the least coverage."""
    recipes = {text: [Recipe(name, level) for name in METHODS] for text, level in LEVELS.items()}
    for n in with_progress(range(1, most + 1), most, "Intervals"):
        seen = [Summary(k, n, tuple(recipes["0.95"])) for k in range(n + 1)]
        shared = {
            "verdict": RATE_VERDICT,
            "estimates": " ".join(plain(number_text(each, each.estimate)) for each in seen),
        }
        places = np.array([*map(decimals, seen)])
        content = {
            text: shared
            | {"caveat": rate_caveat(listed[0])}
            | {"belts": {recipe.name: _belt(recipe, seen, places) for recipe in listed}}
            for text, listed in recipes.items()
        }
        yield "rate", n, content


def _belt(recipe: Recipe, seen: list[Summary], places: np.ndarray) -> dict[str, Any]:
    def texts(limits: np.ndarray, way: int) -> str:
        # The command words one limit at a time, which for all of these would take a minute.
        found = fixed(limits, usual := int(places.min()), way)
        for k in np.flatnonzero((places > usual) | (limits < TINY)):
            found[k] = plain(limit_text(seen[k], limits[k], way))
        return " ".join(found)

    lower, upper = recipe.belt(len(seen) - 1)
    coverage = coverage_text(least_coverage(lower, upper), recipe.level)
    return {"lower": texts(lower, DOWN), "upper": texts(upper, UP), "coverage": coverage}
