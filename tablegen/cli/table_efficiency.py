"""`tablegen table efficiency`: the interval for every count of successes."""

import click

from tablegen.cli.efficiency_options import METHOD_NAMES, level_option, prior_option
from tablegen.cli.options import option
from tablegen.cli.output import Output, output_options


@click.command()
@option("--n", "1-20", "SIZES", "Trials: 10, 1-20 or 10,50-55.")
@option("--method", "clopper-pearson", "NAME", METHOD_NAMES)
@level_option
@prior_option
@output_options
def efficiency(n: str, method: str, level: str, prior: str | None, output: Output) -> None:
    """Intervals for one rate, K successes in N trials.

    Limits are rounded outwards, and a printed table gives each N's exact least coverage.

    \b
    Examples:
      tablegen table efficiency --n 10
      tablegen table efficiency --method shortest --level 1sigma -o table.tex
      tablegen table efficiency --n 1-1000 --method blaker -o limits.csv
    """
    import tablegen

    output.write(tablegen.efficiency_table(n, method, level, prior))
