"""`tablegen plot`: the group of all figures."""

import click

from tablegen.cli.lazy import LazyGroup

_FIGURES: dict[str, str] = {}


@click.group(cls=LazyGroup, homes=_FIGURES)
def plot() -> None:
    """Draw a figure, as PDF, SVG or PNG."""
