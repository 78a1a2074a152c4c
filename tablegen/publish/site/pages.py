"""The site's HTML."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tablegen.basics.inputs import decimal_text
from tablegen.one_rate.methods import METHODS, Recipe
from tablegen.one_rate.settings import MOST_TRIALS
from tablegen.paired.registry import PAIRED_TESTS
from tablegen.publish.site import chooser, limits, one_rate, two_rates, words
from tablegen.publish.site.shelves import Shelf
from tablegen.publish.site.two_rates import Offer
from tablegen.publish.site.wheel import WHEEL
from tablegen.tables.html import figure, style_sheet
from tablegen.two_rates.rules import RULES

STATIC = Path(__file__).with_name("static")

_DESK = ("store", "form", "engine", "desk")  # the scripts of every page with a form


@dataclass(frozen=True)
class Site:
    """What a build holds, for its pages to offer."""

    offers: list[Offer]
    shelves: list[Shelf]
    first_keys: dict[str, list[int]]  # of the store's bundles
    file_keys: dict[str, int]
    runtime: dict[str, object] | None
    booklet: bool
    version: str


def pages(site: Site) -> Iterator[tuple[str, str]]:
    """The path and text of each page, and of the tables' style sheet."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals |= {
        "version": site.version,
        "wheel": WHEEL,
        "limits": limits,
        "downloads": words.DOWNLOADS,
        "keys": site.file_keys,
    }

    def page(
        path: str,
        template: str,
        scripts: tuple[str, ...],
        series: tuple[str, ...] = (),
        settings: dict[str, Any] | None = None,
        **values: Any,
    ) -> tuple[str, str]:
        root = "../" * path.count("/")
        keys = {name: first for name, first in site.first_keys.items() if name.startswith(series)}
        shared = {"root": root, "version": site.version, "runtime": site.runtime, "wheel": WHEEL}
        values |= {"settings": shared | {"firstKeys": keys} | (settings or {})}
        return path, environment.get_template(template).render(values, root=root, scripts=scripts)

    rules, paired = (words.by_level_held(tests.values()) for tests in (RULES, PAIRED_TESTS))
    look_up = {
        "rules": {offer.rule.name: _rule(offer) for offer in site.offers},
        "levels": [decimal_text(alpha) for alpha in two_rates.LEVELS],
        "pairBase": two_rates.PAIR_BASE,
        "maxSLabel": words.MAX_S_LABEL,
    }
    scripts, series = (*_DESK, "region", "compare"), ("words", "regions", "values")
    yield page("index.html", "compare.html", scripts, series, look_up, rules=rules)
    yield page("paired.html", "paired.html", (*_DESK, "paired"), rules=paired)
    every = {heading: group | paired[heading] for heading, group in rules.items()}
    yield page("plan.html", "plan.html", (*_DESK, "plan"), rules=every)

    recipes = [Recipe(name, one_rate.LEVELS["0.95"]) for name in METHODS]
    most = max(offer.verdicts for offer in site.offers)
    reach = {"most": most, "limit": MOST_TRIALS, "levels": list(one_rate.LEVELS)}
    yield page("rate.html", "rate.html", (*_DESK, "rate"), ("rate",), reach, recipes=recipes)

    yield page(
        "tables/make.html",
        "chooser.html",
        (*_DESK, "tables", "chooser"),
        settings={"kinds": chooser.options()},
        kinds=chooser.kinds(),
        fields=chooser.FIELDS,
    )
    shelf = ("store", "tables"), ("files",), None
    yield page(
        "tables/index.html", "tables.html", *shelf, shelves=site.shelves, booklet=site.booklet
    )
    yield "tables/tables.css", style_sheet()
    for item in (item for each in site.shelves for item in each.items if "md" in item.formats):
        figures = [figure(table) for table in item.result.tables()]
        yield page(f"tables/{item.stem}.html", "table.html", *shelf, item=item, figures=figures)


def _rule(offer: Offer) -> dict[str, Any]:
    rule = offer.rule
    return {
        "holdsLevel": rule.holds_level,
        "hasPvalue": rule.has_pvalue,
        "valueLabel": words.value_label(rule),
        "sides": rule.alternatives,
        "verdicts": offer.verdicts,
        "values": offer.values,
        "computed": limits.computed_runs(rule),
        "limit": rule.most_runs,
    }
