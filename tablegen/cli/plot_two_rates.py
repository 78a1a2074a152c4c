"""`tablegen plot regions`, `size`, `power` and `s`."""

from typing import TYPE_CHECKING, Any

import click

from tablegen.cli.options import (
    TAKES_NEGATIVES,
    Decorator,
    alpha_option,
    option,
    positional,
    side_option,
    stacked,
    typed_rates,
)
from tablegen.cli.output import figure_option

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_COUNTS = ("a", "n_a"), ("b", "n_b")


def _overlay_options(rules: str, runs: str) -> Decorator:
    return stacked(
        click.option("--na", "n_a", metavar="N", help=f"Runs of A.  [default: {runs}]"),
        click.option("--nb", "n_b", metavar="N", help="Runs of B.  [default: as many as A]"),
        click.option(
            "--rule",
            "rules",
            multiple=True,
            default=[rules],
            callback=lambda context, parameter, typed: ",".join(typed),
            metavar="RULES",
            help=f"Up to six, with commas.  [default: {rules}]",
        ),
        side_option("two-sided or greater."),
        alpha_option,
    )


@click.command(context_settings=TAKES_NEGATIVES)
@click.argument("seen", metavar="[A/N_A B/N_B]", nargs=-1)
@_overlay_options("calibrated,fisher", "those seen, or 10")
@click.option("--mcnemar", is_flag=True, help="Add McNemar's region for a − b wins against none.")
@figure_option
def regions(seen: tuple[str, ...], **options: Any) -> "Figure":
    """Rejection regions overlaid, with the outcome seen.

    \b
    Examples:
      tablegen plot regions 9/10 4/10 --mcnemar -o regions.pdf
      tablegen plot regions --na 500 --rule calibrated,taillard,fisher -o regions.png
    """
    from tablegen.plots.regions import regions_figure

    return regions_figure(observed=typed_rates(seen, *_COUNTS) if seen else None, **options)


@click.command()
@_overlay_options("calibrated,taillard,fisher", "10")
@figure_option
def size(**options: Any) -> "Figure":
    """The chance of a false verdict, against the common rate.

    \b
    Example:
      tablegen plot size --na 14 --nb 12 --alternative greater -o size.pdf
    """
    from tablegen.plots.size import size_figure

    return size_figure(**options)


@click.command(context_settings=TAKES_NEGATIVES)
@click.argument("rates", metavar="[[P_A] P_B]", nargs=-1)
@_overlay_options("calibrated,fisher", "20, or with two rates enough")
@option("--power", "0.8", "CHANCE", "Marked by a line.")
@figure_option
def power(rates: tuple[str, ...], **options: Any) -> "Figure":
    """Power, against the runs or against A's rate.

    With two rates, the runs grow up to --na and --nb. With B's rate alone, 0.5 unless given, the
    runs are fixed and A's rate varies.

    \b
    Examples:
      tablegen plot power 0.9 0.5 -o runs.pdf
      tablegen plot power 0.5 --na 30 --rule csm,boschloo,fisher -o power.pdf
    """
    from tablegen.plots.power import power_figure

    return power_figure(*positional(rates), **options)


@click.command(context_settings=TAKES_NEGATIVES)
@click.argument("seen", metavar="A/N_A B/N_B", nargs=-1, required=True)
@figure_option
def s(seen: tuple[str, ...]) -> "Figure":
    """S against the common rate, with the pooled rate and max S.

    \b
    Example:
      tablegen plot s 9/10 4/10 -o s.pdf
    """
    from tablegen.plots.s_curve import s_figure

    return s_figure(*typed_rates(seen, *_COUNTS))
