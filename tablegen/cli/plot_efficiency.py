"""`tablegen plot posterior`, `belt`, `coverage` and `toy`."""

from typing import TYPE_CHECKING

import click

from tablegen.cli.efficiency_options import METHOD_NAMES, level_option, prior_option
from tablegen.cli.options import Decorator, option
from tablegen.cli.output import figure_option

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _trials_option(default: str) -> Decorator:
    return option("--n", default, "N", "Trials.")


def _belt_options(methods: str) -> Decorator:
    """The options of a figure of every interval at one N."""
    method = option("--method", methods, "NAMES", f"One or more, with commas: {METHOD_NAMES}")
    return lambda draw: _trials_option("20")(method(level_option(prior_option(draw))))


@click.command()
@click.argument("observed", metavar="K/N...", nargs=-1, required=True)
@option("--method", "shortest", "NAME", "The shaded interval.")
@level_option
@prior_option
@figure_option
def posterior(observed: tuple[str, ...], method: str, level: str, prior: str | None) -> "Figure":
    """The posterior of one or more rates, with its interval shaded.

    \b
    Examples:
      tablegen plot posterior 9/10 -o posterior.pdf
      tablegen plot posterior 0/10 5/10 10/10 --level 1sigma -o posterior.png
    """
    from tablegen.basics.inputs import parse_rate
    from tablegen.plots.posterior import posterior_figure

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
    from tablegen.plots.belt import belt_figure

    return belt_figure(n, method.split(","), level, prior)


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
    from tablegen.plots.belt import coverage_figure

    return coverage_figure(n, method.split(","), level, prior)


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
    from tablegen.plots.toy import toy_figure

    return toy_figure(n, p.split(","), experiments, seed)
