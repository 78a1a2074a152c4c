"""`tablegen plot`: the group of all figures."""

import click

from tablegen.cli.lazy import LazyGroup

_FIGURES = {
    "regions": "plot_two_rates:regions",
    "size": "plot_two_rates:size",
    "power": "plot_two_rates:power",
    "s": "plot_two_rates:s",
    "stopping": "stopping:plot",
    "posterior": "plot_efficiency:posterior",
    "belt": "plot_efficiency:belt",
    "coverage": "plot_efficiency:coverage",
    "toy": "plot_efficiency:toy",
    "best": "means:plot_best",
}


@click.group(cls=LazyGroup, homes=_FIGURES)
def plot() -> None:
    """Draw a figure, as PDF, SVG or PNG."""
