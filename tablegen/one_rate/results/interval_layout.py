"""The printed table of intervals: a block for each N, a row for each K."""

from collections.abc import Mapping

from tablegen.basics.inputs import describe_sizes
from tablegen.one_rate.coverage import least_coverage
from tablegen.one_rate.methods import Limits, Recipe
from tablegen.one_rate.results.limit_digits import DOWN, UP, coverage_text, fixed
from tablegen.tables.model import Block, Math, Table, Text

K, N, ESTIMATE = Math("K", "K"), Math("N", "N"), Math("K/N", "K/N")

LEAST_COVERAGE = "the exact chance that the interval holds the true rate, at the worst rate"


def interval_table(recipe: Recipe, belts: Mapping[int, Limits]) -> Table:
    places = max(4, len(str(max(belts) - 1)) + 2)
    return Table(
        title=(f"{recipe}, for ", N, f" = {describe_sizes(belts, '–').replace(',', ', ')}"),
        blocks=tuple(_block(recipe, n, belt, places) for n, belt in belts.items()),
        caption=(
            *("Limits of the rate behind ", K, " successes in ", N, " trials, rounded outwards. "),
            *("Beside each ", N, f" is its least coverage: {LEAST_COVERAGE}. {_promise(recipe)}"),
        ),
        label=f"efficiency-{recipe.name}-{recipe.level.percent[:-1].replace('.', '-')}",
        head=str(recipe),
    )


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
    estimates = [f"{k / n:.{places if 0 < k < n else 0}f}" for k in counts]
    columns = map(str, counts), estimates, fixed(lower, places, DOWN), fixed(upper, places, UP)
    least = coverage_text(least_coverage(lower, upper), recipe.level)
    title: Text = (Math(f"N = {n}", f"N = {n}"), f" (covers {least})")
    rows = tuple(zip(*columns, strict=True))
    return Block((K, ESTIMATE, "Lower", "Upper"), rows, title, align="rlll")
