"""Many intervals on the page: for every K of each N, or for every bin."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from tablegen.basics.inputs import describe_sizes
from tablegen.one_rate.coverage import least_coverage
from tablegen.one_rate.methods import Limits, Recipe
from tablegen.one_rate.results.rounding import DOWN, UP, coverage_text, fixed
from tablegen.one_rate.weights import Weights
from tablegen.tables.limits import check_cells
from tablegen.tables.model import Block, Math, Table, Text
from tablegen.tables.prose import NONE

K, N, ESTIMATE = Math("K", "K"), Math("N", "N"), Math("K/N", "K/N")

LEAST_COVERAGE = "the exact chance that the interval holds the true rate, at the worst rate"


def interval_table(recipe: Recipe, belts: Mapping[int, Limits]) -> Table:
    places = _places(max(belts))
    return Table(
        title=(f"{recipe}, for ", N, f" = {describe_sizes(belts, '–', ', ')}"),
        blocks=tuple(_block(recipe, n, belt, places) for n, belt in belts.items()),
        caption=(
            *("Limits of the rate behind ", K, " successes in ", N, " trials, rounded outwards. "),
            *("Beside each ", N, f" is its least coverage: {LEAST_COVERAGE}. {_promise(recipe)}"),
        ),
        label=f"efficiency-{recipe.name}-{recipe.level.percent[:-1].replace('.', '-')}",
        head=str(recipe),
    )


def bins_table(
    recipe: Recipe,
    counts: tuple[np.ndarray, np.ndarray],
    limits: Limits,
    weights: Weights | None,
    edges: np.ndarray | None,
) -> Table:
    shape, (k, n) = counts[0].shape, (each.ravel().tolist() for each in counts)
    check_cells(7 * len(n))
    trials = weights.effective.ravel().tolist() if weights else n
    places, style = _places(int(max(trials, default=1))), ".6g" if weights else ".0f"
    columns: dict[Text, list[str]] = {}
    if edges is not None:
        columns["Bin"] = [
            f"{low:.12g} to {high:.12g}".replace("-", "−") for low, high in pairwise(edges)
        ]
    elif shape:
        columns["Bin"] = [", ".join(map(str, index)) for index in np.ndindex(shape)]
    columns["Passed"], columns["Total"] = ([f"{x:{style}}" for x in sums] for sums in (k, n))
    if weights:
        columns["Effective count"] = [f"{count:.1f}" for count in trials]
    columns["Estimate"] = [_estimate(*pair, places) for pair in zip(k, n, strict=True)]
    columns["Lower"] = fixed(limits[0].ravel(), places, DOWN)
    columns["Upper"] = fixed(limits[1].ravel(), places, UP)
    promise = "The events are weighted, so no coverage is assured." if weights else _promise(recipe)
    rows = tuple(zip(*columns.values(), strict=True))
    return Table(
        title=intervals_title(recipe, bool(weights)),
        blocks=(
            Block(
                tuple(columns), rows, stub=len(shape[:1]), align="r" * (len(columns) - 3) + "lll"
            ),
        ),
        caption=f"Limits are rounded outwards. {promise}",
        label="efficiency",
    )


def intervals_title(recipe: Recipe, weighted: bool) -> str:
    return f"{recipe}, approximate for weighted events" if weighted else str(recipe)


def _places(most_trials: int) -> int:
    return min(max(4, len(str(most_trials - 1)) + 2), 15)


def _estimate(k: float, n: float, places: int) -> str:
    return f"{k / n:.{places if 0 < k < n else 0}f}" if n else NONE


def _promise(recipe: Recipe) -> str:
    level = recipe.level.percent
    if recipe.method.holds_level:
        return f"This method never falls below {level}."
    if recipe.method.bayesian:
        return f"Each interval holds {level} of the posterior, which is no promise of coverage."
    return f"This method is approximate, and can fall below {level}."


def _block(recipe: Recipe, n: int, belt: Limits, places: int) -> Block:
    lower, upper = belt
    counts = range(n + 1)
    estimates = [_estimate(k, n, places) for k in counts]
    columns = map(str, counts), estimates, fixed(lower, places, DOWN), fixed(upper, places, UP)
    least = coverage_text(least_coverage(lower, upper), recipe.level)
    title: Text = (Math(f"N = {n}", f"N = {n}"), f" (covers {least})")
    rows = tuple(zip(*columns, strict=True))
    return Block((K, ESTIMATE, "Lower", "Upper"), rows, title, align="rlll")
