"""`tablegen cite`."""

import click

from tablegen.cli.output import check_ending, opened


@click.command()
@click.argument("methods", nargs=-1)
@click.option("-o", "--output", "path", metavar="FILE", help="Write a .bib file.")
def cite(methods: tuple[str, ...], path: str | None) -> None:
    """BibTeX for this software and for METHODS, or else for all.

    Name rules, intervals and corrections as their options do.

    \b
    Examples:
      tablegen cite calibrated holm -o tablegen.bib
      tablegen cite mcnemar melded clopper-pearson
    """
    from tablegen.publish import citations

    check_ending(path, "bib")
    with opened(path) as stream:
        stream.write(citations.cite(*methods).encode())
