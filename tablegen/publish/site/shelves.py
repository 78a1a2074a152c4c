"""The tables that the site offers to read and to download, in groups."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import tablegen
from tablegen.basics.sides import PRINTED_SIDES, TableSide, side_name
from tablegen.publish.site.words import DOWNLOADS, title
from tablegen.publish.standard import Item, critical_items, lead_items, standard_items
from tablegen.publish.stopping import stopping_items
from tablegen.two_rates.rules import RULES

_MOST_EQUAL = 50


@dataclass(frozen=True)
class Shelf:
    title: str
    about: str
    items: list[Item]


def shelves(most: int) -> list[Shelf]:
    """The standard tables, those of the other rules and those for planning and for means."""
    n_a, n_b = range(1, min(most, 15) + 1), range(1, min(most, 13) + 1)
    sizes = f"For up to {n_a[-1]} runs of A and {n_b[-1]} of B."
    standard = standard_items(n_a, n_b, (0.05, 0.01))

    def named(*starts: str) -> list[Item]:
        return [item for item in standard if item.stem.startswith(starts)]

    def others(holds_level: bool) -> list[Item]:
        return [
            replace(item, about=f"{title(rule)}: {item.about}")
            for name, rule in RULES.items()
            if rule.holds_level == holds_level and not named(f"{name}-")
            for item in critical_items(
                name, n_a, n_b, 0.05, [side for side in PRINTED_SIDES if side in rule.alternatives]
            )
        ]

    runs = tablegen.runs_table()
    return [
        Shelf(
            "Two rates: the calibrated test",
            f"The test to use for a new comparison: it holds its level. {sizes}",
            named("calibrated-"),
        ),
        Shelf(
            "Two rates: equal numbers of runs",
            "The same test: by the lead of A over B, which is short, or by A's successes.",
            [
                *lead_items(0.05, min(most, 100)),
                *(_equal(min(most, _MOST_EQUAL), side) for side in PRINTED_SIDES),
            ],
        ),
        Shelf(
            "Two rates: Taillard's published rule",
            "For checking work that cites it. Its true size is often over the nominal one, so "
            f"each row shows that size. {sizes}",
            named("taillard-", "max-s"),
        ),
        Shelf("Two rates: other rules that hold their level", sizes, others(True)),
        Shelf(
            "Two rates: rules that do not hold their level",
            f"For checking work that uses them. Each row shows its true size. {sizes}",
            others(False),
        ),
        Shelf(
            "Paired runs, and planning",
            "For two methods run on the same cases, and for an experiment yet to be run.",
            [
                *named("mcnemar"),
                Item("runs", "Runs needed for 80% power, two-sided, 5%", runs),
            ],
        ),
        Shelf(
            "Stopping early",
            "To read after every run: stop, go on or give up. Choose one before the first run.",
            list(stopping_items()),
        ),
        Shelf("One rate", "Limits for the rate behind a count.", named("efficiency-")),
        Shelf(
            "Means and variances",
            "For measurements rather than counts.",
            [
                *(item for item in standard if item.stem == "t"),
                Item("chi2-quantiles", "Quantiles of χ²", tablegen.chi2_table()),
                Item("f", "Critical values of F", tablegen.f_table()),
            ],
        ),
    ]


def stored_files(folder: Path, items: list[Item]) -> Iterator[tuple[str, str]]:
    """The name and text of each download that a page must save by script."""
    for item in items:
        for kind in DOWNLOADS:
            name = item.stem + kind.ending
            if kind.format in item.formats and kind.standalone:
                yield name, item.result.to_latex(standalone=True)
            elif kind.format in item.formats and kind.format != "csv":
                yield name, (folder / name).read_text("utf-8")


def _equal(most: int, side: TableSide) -> Item:
    sizes = range(1, most + 1)
    return Item(
        f"calibrated-equal-{side_name(side)}",
        f"`calibrated`, {side_name(side)}, 5% and 1%, equal sizes to {most}",
        tablegen.critical_values("calibrated", sizes, sizes, (0.05, 0.01), side, equal=True),
        options={"size": True},
    )
