"""Limits and coverages as text, never rounded in their own favour."""

from math import floor

import numpy as np

from tablegen.one_rate.coverage import slack
from tablegen.one_rate.methods import Recipe
from tablegen.one_rate.settings import Level

CSV_HEADER = ("method", "level", "n", "k", "estimate", "lower", "upper")
CSV_DIGITS = 8
DOWN, UP = -1, 1


def fixed(limits: np.ndarray, places: int, way: int) -> list[str]:
    """Limits to `places` decimals, rounded DOWN or UP. Exactly 0 and exactly 1 stay bare."""
    pairs = zip(limits.tolist(), _rounded(limits, places, way).tolist(), strict=True)
    return [f"{near:.{0 if exact in (0, 1) else places}f}" for exact, near in pairs]


def significant(limits: np.ndarray, digits: int, way: int) -> np.ndarray:
    """Limits to `digits` significant digits, rounded DOWN or UP."""
    places = digits - 1 - np.floor(np.log10(np.maximum(limits, 1e-280)))
    return _rounded(limits, places, way)


def coverage_text(coverage: float, level: Level) -> str:
    """A percentage, rounded down. One that equals the level is written as the level is."""
    places = level.percent_places + bool(level.sigmas)
    error = 1e-9 * level.alpha + 3e-16
    floored = floor((coverage + error) * 10 ** (places + 2)) / 10**places
    if floored < 100 * level.value <= 100 * (coverage + error) and level.sigmas:
        return level.percent
    return f"{floored:.{places}f}%"


def csv_lines(
    recipe: Recipe, n: np.ndarray, k: np.ndarray, lower: np.ndarray, upper: np.ndarray, digits: int
) -> bytes:
    """Lines under CSV_HEADER. No cell needs quoting."""
    # The last digits of a level in sigmas could vary by machine.
    level = f"{recipe.level.value:.{max(12, recipe.level.percent_places + 3)}g}"
    shape = f"{recipe.name},{level},%d,%d" + f",%.{digits}g" * 3 + "\n"
    limits = significant(lower, digits, DOWN), significant(upper, digits, UP)
    cells = np.column_stack([n, k, k / n, *limits]).ravel().tolist()
    return (shape * len(n) % tuple(cells)).encode()


def _rounded(limits: np.ndarray, places: np.ndarray | int, way: int) -> np.ndarray:
    # Without the slack, a limit of exactly 0.025 would print differently from machine to machine.
    scale = 10.0**places
    return np.abs(np.ceil((way * limits - slack(limits)) * scale)) / scale
