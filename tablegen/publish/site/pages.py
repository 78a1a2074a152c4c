"""The site's HTML."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tablegen.basics.inputs import decimal_text, percent_text
from tablegen.one_rate.methods import METHODS, Recipe
from tablegen.one_rate.settings import MOST_TRIALS
from tablegen.publish.site import one_rate, two_rates
from tablegen.publish.site.shelves import Shelf
from tablegen.publish.site.two_rates import Offer
from tablegen.publish.standard import FORMAT_NAMES
from tablegen.tables.html import figure, style_sheet

STATIC = Path(__file__).with_name("static")


def pages(
    offers: list[Offer], most: int, shelves: list[Shelf], booklet: bool, version: str
) -> Iterator[tuple[str, str]]:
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

    def page(path: str, template: str, **values: Any) -> tuple[str, str]:
        shared = {"root": "../" * path.count("/"), "version": version, "formats": FORMAT_NAMES}
        return path, environment.get_template(template).render(shared | values)

    rules = {offer.rule.name: _rule(offer) for offer in offers}
    levels = {decimal_text(alpha): percent_text(alpha) for alpha in two_rates.LEVELS}
    settings = {"rules": rules, "levels": list(levels), "band": two_rates.BAND}
    yield page("index.html", "compare.html", rules=rules, levels=levels, settings=settings)

    recipes = [Recipe(name, one_rate.LEVELS["0.95"]) for name in METHODS]
    reach = {"most": most, "limit": MOST_TRIALS, "levels": list(one_rate.LEVELS)}
    yield page("rate.html", "rate.html", recipes=recipes, levels=one_rate.LEVELS, settings=reach)

    yield page("tables/index.html", "tables.html", shelves=shelves, booklet=booklet)
    yield "tables/tables.css", style_sheet()
    for item in (item for shelf in shelves for item in shelf.items if "md" in item.formats):
        figures = [figure(table) for table in item.result.tables()]
        yield page(f"tables/{item.stem}.html", "table.html", item=item, figures=figures)


def _rule(offer: Offer) -> dict[str, Any]:
    rule = offer.rule
    title = rule.title.removeprefix("the ")
    return {
        "title": title[0].upper() + title[1:],
        "holdsLevel": rule.holds_level,
        "hasPvalue": rule.has_pvalue,
        "valueName": rule.value_name,
        "sides": rule.alternatives,
        "verdicts": offer.verdicts,
        "values": offer.values,
        "limit": rule.most_runs,
    }
