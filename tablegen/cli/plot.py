"""`tablegen plot`: the group of all figures."""

import click

from tablegen.cli.lazy import LazyGroup

_FIGURES = {
    "report": "report:plot_report",
    "regions": "plot_two_rates:regions",
    "size": "plot_two_rates:size",
    "power": "plot_two_rates:power",
    "s": "plot_two_rates:s",
    "stopping": "stopping:plot",
    "efficiency": "one_rate:by_bin",
    "posterior": "one_rate:posterior",
    "belt": "one_rate:belt",
    "coverage": "one_rate:coverage",
    "toy": "one_rate:toy",
    "best": "means:plot_best",
}


@click.group(cls=LazyGroup, homes=_FIGURES)
def plot() -> None:
    """Draw a figure, as PDF, SVG or PNG."""
