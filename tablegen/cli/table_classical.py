"""`tablegen table t`, `chi2-quantiles` and `f`."""

import click

import tablegen
from tablegen.cli.options import given
from tablegen.cli.output import Output, output_options


@click.command()
@click.option(
    "--df", metavar="LIST", help="Degrees of freedom.  [default: 1-30,40,50,60,80,100,120,inf]"
)
@click.option("--alpha", metavar="LIST", help="One-sided levels.  [default: 0.1 down to 0.0005]")
@output_options
def t(output: Output, **options: str | None) -> None:
    """Critical values of Student's t, one- and two-sided.

    \b
    Examples:
      tablegen table t -o t.tex
      tablegen table t --df 1-10,inf --alpha 0.05,0.025
    """
    output.write(tablegen.t_table(**given(options)))


@click.command("chi2-quantiles")
@click.option("--df", metavar="LIST", help="Degrees of freedom.  [default: 1-30, tens to 100]")
@click.option("--alpha", metavar="LIST", help="Levels of each tail.  [default: 0.1 down to 0.005]")
@output_options
def chi2_quantiles(output: Output, **options: str | None) -> None:
    """Quantiles of the χ² law, in both tails.

    \b
    Examples:
      tablegen table chi2-quantiles -o chi2.tex
      tablegen table chi2-quantiles --df 1-5 --alpha 5%
    """
    output.write(tablegen.chi2_table(**given(options)))


@click.command()
@click.option("--df1", metavar="LIST", help="Of the numerator.  [default: 1-10,20,inf]")
@click.option("--df2", metavar="LIST", help="Of the denominator.  [default: 1-30,40,60,120,inf]")
@click.option("--alpha", metavar="LIST", help="One-sided levels.  [default: 0.05,0.025,0.01]")
@output_options
def f(output: Output, **options: str | None) -> None:
    """Critical values of F, by its two degrees of freedom.

    \b
    Examples:
      tablegen table f -o f.tex
      tablegen table f --df1 1-4 --df2 10,20,inf --alpha 0.05
    """
    output.write(tablegen.f_table(**given(options)))
