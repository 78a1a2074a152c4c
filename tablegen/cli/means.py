"""`tablegen means` and `tablegen plot best`."""

from typing import TYPE_CHECKING, Any

import click

import tablegen
from tablegen.cli.options import option, side_option, stacked
from tablegen.cli.output import Output, figure_option, json_option, output_options
from tablegen.cli.reading_options import measurement_options

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_data_options = stacked(
    measurement_options,
    option("--mu", "0", "NUMBER", "The null mean or difference."),
    option("--alpha", "0.05", "LEVEL", "Intervals hold 1 − alpha."),
    click.option(
        "--rope",
        metavar="HALF|LOW,HIGH",
        help="Differences too small to matter, in the data's unit.",
    ),
)


@click.command()
@_data_options
@click.option("--test", metavar="NAME", help="welch (default), student, paired or one-sample.")
@side_option("two-sided, greater (the first mean) or less.")
@click.option("--bayes", is_flag=True, help="Add Kruschke's BEST. Implied by --rope.")
@json_option
@output_options
def means(output: Output, source: Any, **options: Any) -> None:
    """Compare two means: t tests and BEST.

    FILE has a row for each measurement, or a column for each group. Of several files, or a folder,
    each is a group. The difference is the first group less the second.

    \b
    Examples:
      tablegen means times.csv --value seconds --group solver
      tablegen means times.csv --value seconds --group solver --pair-by instance
      tablegen means weights.csv --value before --value after --test paired
      tablegen means weights.csv --value after --mu 70
      tablegen means times.csv --bayes --rope 0.5 -o means.tex
    """
    output.write(tablegen.means(source, **options))


@click.command("best")
@_data_options
@click.option("--paired", is_flag=True, help="Pair two columns row by row.")
@figure_option
def plot_best(source: Any, **options: Any) -> "Figure":
    """BEST's posteriors for the groups in FILE, with their HDIs.

    \b
    Example:
      tablegen plot best times.csv --value seconds --group solver --rope 0.5 -o best.pdf
    """
    from tablegen.plots.best import best_figure

    return best_figure(tablegen.best(source, **options))
