"""The standard tables that `make tables` writes, and their index."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tablegen
from tablegen.basics.errors import InputError
from tablegen.basics.files import PathLike, make_folder, write_file
from tablegen.basics.inputs import (
    Levels,
    Sizes,
    decimal_text,
    describe_sizes,
    parse_alphas,
    percent_text,
)
from tablegen.basics.sides import PRINTED_SIDES, side_name
from tablegen.basics.work import with_progress
from tablegen.numerics.jit import without_compiling
from tablegen.publish.datapackage import describe_folder
from tablegen.publish.folder import staged
from tablegen.tables.result import Result
from tablegen.two_rates.request import Request, outcome_count
from tablegen.two_rates.results.critical_values import CriticalValues

PRINTED = ("md", "tex", "csv")
FORMAT_NAMES = {"md": "Markdown", "tex": "LaTeX", "csv": "CSV"}

# Past these, a file is more than anyone would print or open.
MOST_PRINTED_CELLS = 125_000
MOST_VALUES = 30_000_000
# The default set is done sooner than its kernels would compile.
_MOST_PLAIN_ENTRIES = 4000

_RULE_KEY = (
    "In a rule's CSV, a/n_a beats every b/n_b with `b <= b_max`, and −1 means that it beats none."
)


@dataclass(frozen=True)
class Item:
    """One table, and the files that it is written to."""

    stem: str
    about: str
    result: Result
    formats: tuple[str, ...] = PRINTED
    options: dict[str, Any] = field(default_factory=dict)  # for the CSV


def critical_items(
    rule: str, n_a: Sizes, n_b: Sizes, alpha: Levels, sides: Sequence[str] = PRINTED_SIDES
) -> Iterator[Item]:
    for side in sides:
        for level in parse_alphas(alpha):
            request = Request.checked(rule, n_a, n_b, level, side, equal=False, threads=None)
            small = sum(request.n_a) * len(request.n_b) <= MOST_PRINTED_CELLS
            about = f"`{rule}`, {side_name(side)}, {percent_text(level)}"
            if not request.rule.holds_level:
                about = f"`{rule}`, {side_name(side)}, {request.rule.criterion(level, side)}"
            stem = f"{rule}-{side_name(side)}-{decimal_text(level)}"
            yield Item(
                stem, about, CriticalValues(request), PRINTED if small else ("csv",), {"size": True}
            )


def lead_items(alpha: Levels, most: int = 100) -> Iterator[Item]:
    """The calibrated test at equal sizes, each table on one page."""
    sizes = range(1, most + 1)
    for side in PRINTED_SIDES:
        for level in parse_alphas(alpha):
            request = Request.checked("calibrated", sizes, sizes, level, side, True, threads=None)
            yield Item(
                f"calibrated-lead-{side_name(side)}-{decimal_text(level)}",
                f"`calibrated`, {side_name(side)}, {percent_text(level)}, equal sizes to {most}",
                CriticalValues(request).view(layout="lead"),
                options={"size": True},
            )


def standard_items(n_a: Sizes, n_b: Sizes, alpha: Levels) -> list[Item]:
    items = [
        item
        for rule in ("calibrated", "taillard")
        for item in critical_items(rule, n_a, n_b, alpha)
    ]
    request = Request.checked("taillard", n_a, n_b, alpha, None, equal=False, threads=None)
    if outcome_count(request.n_a, request.n_b) <= MOST_VALUES:
        values = tablegen.values("taillard", n_a, n_b)
        items.append(Item("max-s", "max S of every outcome", values, ("csv",)))
    return [
        *items,
        Item("mcnemar", "McNemar's test, for paired runs", tablegen.mcnemar_table(alpha=alpha)),
        Item(
            "efficiency-clopper-pearson-0.95",
            "One rate: Clopper–Pearson intervals at 95%",
            tablegen.efficiency_table(),
        ),
        Item(
            "efficiency-shortest-1sigma",
            "One rate: shortest posterior intervals at 1 sigma",
            tablegen.efficiency_table(method="shortest", level="1sigma"),
        ),
        Item("t", "Student's t", tablegen.t_table()),
    ]


def write_tables(folder: PathLike, n_a: Sizes, n_b: Sizes, alpha: Levels) -> list[Item]:
    """Write the standard tables, their index and their description."""
    request = Request.checked("taillard", n_a, n_b, alpha, None, equal=False, threads=None)
    small = request.entries <= _MOST_PLAIN_ENTRIES and max(request.n_b) <= 30
    with without_compiling() if small and len(request.alphas) <= 2 else nullcontext():
        return _write_tables(folder, request)


def _write_tables(folder: PathLike, request: Request) -> list[Item]:
    alpha = request.alphas
    items = standard_items(request.n_a, request.n_b, alpha)
    _check_room(make_folder(folder), request)
    sizes = f"n_a = {describe_sizes(request.n_a, '–')} and n_b = {describe_sizes(request.n_b, '–')}"
    lines = [
        f"Written by `make tables`. The tables for unequal sizes cover {sizes}.",
        "",
        "For a new comparison use `calibrated`, two-sided: it holds its level. `taillard` is the "
        "published rule of Taillard, Wälti and Zuber (FRANCORO 2004). Its true size is often over "
        "the nominal one, so each of its rows shows that size.",
    ]
    if "md" not in items[0].formats:
        lines += ["", "These sizes are too many to print, so those tables come as CSV only."]
    if not any(item.stem == "max-s" for item in items):
        lines += ["", "They also have too many outcomes to list; `tablegen values taillard` does."]
    arguments = (
        f"--na {describe_sizes(request.n_a)} --nb {describe_sizes(request.n_b)} "
        f"--alpha {','.join(map(decimal_text, request.alphas))}"
    )
    items = [*lead_items(alpha), *items]
    return write_set(folder, "tables", items, "Tables", lines, arguments=arguments)


def _check_room(folder: Path, request: Request) -> None:
    """Refuse now, and not hours from now, a build that the disk cannot hold."""
    # Two rules and two sides, at some 50 bytes a row. The old set stays until the new is whole.
    needed = 4 * 50 * request.entries
    if needed > (free := shutil.disk_usage(folder).free):
        raise InputError(
            f"These tables need about {needed / 1e9:,.1f} GB, but {folder} has room for "
            f"{free / 1e9:,.1f}. Ask for fewer sizes or levels, or for one table: tablegen table."
        )


def save_items(folder: PathLike, items: list[Item], command: str = "build site") -> Path:
    """Write each item in its formats, and the datapackage.json that describes them."""
    target = make_folder(folder)
    for item in with_progress(items, len(items), "Tables"):
        for format in item.formats:
            options = item.options if format == "csv" else {"command": f"tablegen {command}"}
            item.result.save(target / f"{item.stem}.{format}", **options)
    described = [
        (f"{item.stem}.csv", item.about.replace("`", ""), item.result.schema(**item.options))
        for item in items
    ]
    write_file(target / "datapackage.json", describe_folder(target, described))
    return target


def write_set(
    folder: PathLike,
    build: str,
    items: list[Item],
    title: str,
    introduction: list[str],
    key: str = _RULE_KEY,
    arguments: str = "",
) -> list[Item]:
    """Replace what `build` last wrote in a folder. `key` says in the index how to read a CSV."""
    index = [f"# {title}", "", *introduction, "", "| Table | Files |", "|---|---|"]
    for item in items:
        links = (f"[{FORMAT_NAMES[format]}]({item.stem}.{format})" for format in item.formats)
        index.append(f"| {item.about} | {' · '.join(links)} |")
    if any("tex" in item.formats for item in items):
        key = f"A LaTeX file is a fragment for `\\input` that needs only `booktabs`. {key}"
    index += [
        "",
        f"{key} "
        "[datapackage.json](datapackage.json) describes every column and holds the checksums.",
    ]
    names = [f"{item.stem}.{format}" for item in items for format in item.formats]
    with staged(folder, build, [*names, "README.md", "datapackage.json"]) as stage:
        save_items(stage, items, f"build {build} {arguments}".rstrip())
        write_file(stage / "README.md", "\n".join(index) + "\n")
    return items
