"""The commands for one rate: `rate`, its two tables and its figures."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import click

import tablegen
from tablegen.basics.errors import InputError
from tablegen.basics.inputs import exact_number, parse_rate
from tablegen.cli.options import (
    TAKES_NEGATIVES,
    Decorator,
    alphas_option,
    option,
    side_option,
    stacked,
    typed_rates,
)
from tablegen.cli.output import Output, figure_option, json_option, output_options

if TYPE_CHECKING:
    from matplotlib.figure import Figure

METHOD_NAMES = (
    "clopper-pearson, blaker or feldman-cousins, which hold their level; mid-p, wilson, "
    "agresti-coull or wald, which do not; or the posterior's shortest or central."
)

level_option = option("--level", "0.95", "LEVEL", "0.95, 95% or 1sigma.")
prior_option = click.option(
    "--prior",
    metavar="PRIOR",
    help="The posterior's prior: uniform, jeffreys, or A,B for Beta(A, B).  [default: uniform]",
)
rate_side_option = side_option("two-sided, greater or less.")


def _trials_option(default: str) -> Decorator:
    return option("--n", default, "N", "Trials.")


def _belt_options(methods: str) -> Decorator:
    """The options of a figure of every interval at one N."""
    method = option("--method", methods, "NAMES", f"One or more, with commas: {METHOD_NAMES}")
    return stacked(_trials_option("20"), method, level_option, prior_option)


def _sums(texts: Iterable[str]) -> tuple[list[float], list[float]]:
    """What passed and all, from sums of weights typed as `7.5/10`."""
    pairs = [text.split("/") for text in texts]
    if any(len(pair) != 2 for pair in pairs):
        raise InputError("Write each pair of sums as passed/all, such as 7.5/10.")
    passed, total = ([float(exact_number(x[i], "A sum")) for x in pairs] for i in (0, 1))
    return passed, total


@click.command(context_settings=TAKES_NEGATIVES)
@click.argument("observed", metavar="K/N", nargs=-1, required=True)
@click.option("--method", metavar="NAME", help=f"Show only one: {METHOD_NAMES}")
@click.option("--level", metavar="LEVEL", help="0.95, 95% or 1sigma.  [default: 0.95]")
@prior_option
@click.option("--against", metavar="RATE", help="Test exactly against this: 0.5, 90% or 1/6.")
@rate_side_option
@click.option("--alpha", metavar="LEVEL", help="1 − level, to give in place of --level.")
@json_option
@output_options
def rate(observed: tuple[str, ...], output: Output, **options: Any) -> None:
    """Give the errors and intervals of one rate, K successes in N trials, or test it.

    If in doubt, quote the first interval, clopper-pearson.

    \b
    Examples:
      tablegen rate 9/10
      tablegen rate 24/90 --against 0.5
      tablegen rate 400/400 --method shortest --level 1sigma
      tablegen rate 3/1e9 --json
    """
    k, n = typed_rates(observed, ("k", "n"))
    output.write(tablegen.rate(k, n, **options))


@click.command()
@option("--n", "1-100", "SIZES", "Trials: 10, 1-20 or 10,50-55.")
@option("--against", "0.5", "RATE", "The rate under the null hypothesis: 0.5, 90% or 1/6.")
@alphas_option("0.05,0.01")
@rate_side_option
@output_options
def binomial(output: Output, **options: Any) -> None:
    """The exact test of one rate against a value.

    \b
    Examples:
      tablegen table binomial -o binomial.tex
      tablegen table binomial --n 10,20,50 --against 90% --alternative greater
    """
    output.write(tablegen.binomial_table(**options))


@click.command()
@option("--n", "1-20", "SIZES", "Trials: 10, 1-20 or 10,50-55.")
@option("--method", "clopper-pearson", "NAME", METHOD_NAMES)
@level_option
@prior_option
@output_options
def efficiency(output: Output, **options: Any) -> None:
    """Intervals for one rate, K successes in N trials.

    Limits are rounded outwards, and a printed table gives each N's exact least coverage.

    \b
    Examples:
      tablegen table efficiency --n 10
      tablegen table efficiency --method shortest --level 1sigma -o table.tex
      tablegen table efficiency --n 1-1000 --method blaker -o limits.csv
    """
    output.write(tablegen.efficiency_table(**options))


@click.command("efficiency")
@click.argument("observed", metavar="K/N...", nargs=-1, required=True)
@click.option("--edges", metavar="LIST", help="Of the bins, such as 0,10,20,50.")
@click.option("--xlabel", metavar="TEXT", help="What the bins divide.")
@click.option("--sumw2", metavar="LIST", help="For weighted events: each bin's Σw², as passed/all.")
@click.option("--method", metavar="NAME", help="[default: clopper-pearson, or wilson if weighted]")
@level_option
@prior_option
@figure_option
def by_bin(
    observed: tuple[str, ...],
    edges: str | None,
    xlabel: str | None,
    sumw2: str | None,
    **options: Any,
) -> "Figure":
    """The efficiency in each bin, with its interval.

    With --sumw2, each K/N is a pair of sums of weights, and the intervals are approximate.

    \b
    Examples:
      tablegen plot efficiency 2/40 19/35 28/30 --edges 0,10,20,50 -o efficiency.pdf
      tablegen plot efficiency 3.5/12 10/15 --sumw2 2.1/9.6,20/25 -o weighted.png
    """
    from tablegen.plots.one_rate import efficiency_figure

    if sumw2 is None:
        k, n = zip(*((0, 0) if x == "0/0" else parse_rate(x) for x in observed), strict=True)
        result = tablegen.efficiency(k, n, **options)
    else:
        result = tablegen.efficiency(*_sums(observed), sumw2=_sums(sumw2.split(",")), **options)
    return efficiency_figure(result, edges and edges.split(","), xlabel)


@click.command()
@click.argument("observed", metavar="K/N...", nargs=-1, required=True)
@option("--method", "shortest", "NAME", "The shaded interval.")
@level_option
@prior_option
@figure_option
def posterior(observed: tuple[str, ...], method: Any, level: str, prior: str | None) -> "Figure":
    """The posterior of one or more rates, with its interval shaded.

    \b
    Examples:
      tablegen plot posterior 9/10 -o posterior.pdf
      tablegen plot posterior 0/10 5/10 10/10 --level 1sigma -o posterior.png
    """
    from tablegen.plots.one_rate import posterior_figure

    return posterior_figure([parse_rate(text) for text in observed], method, level, prior)


@click.command()
@_belt_options("clopper-pearson")
@figure_option
def belt(n: str, method: str, level: str, prior: str | None) -> "Figure":
    """The confidence belt: the interval for each count of successes.

    \b
    Examples:
      tablegen plot belt --n 400 -o belt.pdf
      tablegen plot belt --n 10 --method feldman-cousins,wald -o belt.png
    """
    from tablegen.plots.one_rate import belt_figure

    return belt_figure(n, method, level, prior)


@click.command()
@_belt_options("clopper-pearson,wilson,wald,shortest")
@figure_option
def coverage(n: str, method: str, level: str, prior: str | None) -> "Figure":
    """How often each method's interval holds the true rate, exactly.

    \b
    Examples:
      tablegen plot coverage --n 50 -o coverage.pdf
      tablegen plot coverage --n 10 --method shortest --level 1sigma -o coverage.png
    """
    from tablegen.plots.one_rate import coverage_figure

    return coverage_figure(n, method, level, prior)


@click.command()
@_trials_option("400")
@option("--p", "0.5,0.25,0.1,0.005", "RATES", "True rates, a panel each.")
@option("--experiments", "1000000", "M", "Per rate.")
@option("--seed", "0", "SEED", "For the draws.")
@figure_option
def toy(n: str, p: str, experiments: str, seed: str) -> "Figure":
    """A toy Monte Carlo of K/N, over the exact binomial law.

    \b
    Examples:
      tablegen plot toy -o toy.pdf
      tablegen plot toy --n 10 --p 0.5,95% --seed 7 -o toy.png
    """
    from tablegen.plots.one_rate import toy_figure

    return toy_figure(n, p, experiments, seed)
