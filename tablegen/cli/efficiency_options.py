"""The options that the commands for one rate share."""

import click

from tablegen.cli.options import option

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
