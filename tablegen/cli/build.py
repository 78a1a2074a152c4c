"""`tablegen build`: what the make targets run."""

import logging
from importlib import import_module

import click

from tablegen.basics.phrasing import plural
from tablegen.cli.options import alphas_option, option, size_options

# Sets of tables that take no options. `write(folder)` in tablegen/publish/NAME.py makes each.
_SETS = {
    "difference": "The exact 95% interval for every outcome, for sizes up to 15 and 13.",
    "optimal": "The optimal regions at 5%, for sizes up to 15 and 13.",
    "stopping": "The stopping tables at 5%, for 20, 30, 50 and 100 runs.",
}


@click.group()
def build() -> None:
    """Write the standard tables, the booklet or the look-up site."""


@build.command()
@size_options
@alphas_option("0.05,0.01")
@option("--out", "output", "DIR", "The folder.")
def tables(na: str, nb: str, alpha: str, out: str) -> None:
    """The standard tables in every format, with an index."""
    from tablegen.publish.standard import write_tables

    _done(f"{len(write_tables(out, na, nb, alpha))} tables; start at {out}/README.md")


def _add_set(name: str, about: str) -> None:
    @build.command(name, help=about)
    @option("--out", f"output/{name}", "DIR", "The folder.")
    def command(out: str) -> None:
        items = import_module(f"tablegen.publish.{name}").write(out)
        _done(f"{plural(len(items), 'table')}; start at {out}/README.md")


for _name, _about in _SETS.items():
    _add_set(_name, _about)


@build.command()
@click.argument("names", nargs=-1, metavar="[TABLE]...")
@option("--paper", "a4", "SIZE", "a4 or letter.")
@option("--out", "output", "DIR", "The folder, for booklet.pdf or handout.pdf.")
@click.option("-o", "--output", "path", metavar="FILE", help="Write this .pdf file instead.")
@click.option("--list", "lists", is_flag=True, help="Name the booklet's tables, and stop.")
def pdf(names: tuple[str, ...], paper: str, out: str, path: str | None, lists: bool) -> None:
    """The printed booklet, or a numbered handout of some tables. It needs pdflatex.

    A TABLE is the name of one in the booklet, the first words of several names, or in quotes any
    command that prints a table.

    \b
    Examples:
      tablegen build pdf
      tablegen build pdf lead-two-sided mcnemar t -o handout.pdf
      tablegen build pdf "table calibrated --layout lead --na 10-40" "report results.csv"
    """
    from tablegen.basics.files import replacing, write_file
    from tablegen.cli.output import check_ending, tables_of
    from tablegen.publish.booklet import booklet
    from tablegen.publish.booklet_tables import TABLES
    from tablegen.publish.folder import staged

    def made() -> bytes:
        each = (tables_of(name) if name.split()[1:] else name.split(",") for name in names)
        return booklet(paper, [table for some in each for table in some] if names else None)  # type: ignore[arg-type]

    if lists:
        click.echo("\n".join(TABLES))
    elif path:
        check_ending(path, "pdf")
        with replacing(path) as stream:
            stream.write(made())
    else:
        build, name = ("handout-pdf", "handout.pdf") if names else ("pdf", "booklet.pdf")
        with staged(out, build, [name]) as stage:
            write_file(stage / name, [made()])
        _done(f"{out}/{name}")


@build.command()
@option("--verdicts", "100", "N", "Store verdicts, and intervals, for up to this many runs a side.")
@option("--values", "30", "N", "Store p-values and max S for up to this many runs a side.")
@click.option("--booklet", metavar="FILE", help="A PDF to offer, such as output/booklet.pdf.")
@click.option("--no-runtime", is_flag=True, help="Fetch no Python: give stored answers only.")
@option("--out", "output/site", "DIR", "The folder.")
def site(verdicts: str, values: str, booklet: str | None, no_runtime: bool, out: str) -> None:
    """The look-up site, a folder for any static host.

    \b
    Examples:
      tablegen build site
      tablegen build site --verdicts 200 --values 50 --out public
    """
    from tablegen.publish.site import write_site

    _done(f"the site; open {write_site(out, verdicts, values, booklet, runtime=not no_runtime)}")


def _done(what: str) -> None:
    logging.getLogger("tablegen").info(f"Wrote {what}")
