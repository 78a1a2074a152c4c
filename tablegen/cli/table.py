"""`tablegen table`: a rule's critical values, and the group of all other tables."""

import click
from click.core import ParameterSource

from tablegen.basics.errors import choose
from tablegen.cli.lazy import LazyGroup
from tablegen.cli.options import (
    alphas_option,
    margin_option,
    option,
    size_options,
    table_side_option,
    threads_option,
)
from tablegen.cli.output import Output, output_options

_TABLES = {
    "mcnemar": "table_mcnemar:mcnemar",
    "mcnemar-midp": "table_mcnemar:mcnemar_midp",
    "stopping": "stopping:table",
    "difference": "table_difference:difference",
    "runs": "plan:runs",
    "rules": "table_rules:rules",
    "binomial": "one_rate:binomial",
    "efficiency": "one_rate:efficiency",
    "t": "table_classical:t",
    "chi2-quantiles": "table_classical:chi2_quantiles",
    "f": "table_classical:f",
}


@click.command()
@size_options
@alphas_option("0.05")
@table_side_option
@margin_option
@option("--layout", "blocks", "NAME", "blocks or pairs; for n_a = n_b, equal or lead.")
@click.option("--size", is_flag=True, help="Add each row's true size.")
@threads_option
@output_options
def critical(
    na: str,
    nb: str,
    alpha: str,
    alternative: str | None,
    margin: str | None,
    layout: str,
    size: bool,
    threads: str | None,
    output: Output,
) -> None:
    """For each a, n_a and n_b, the greatest b such that a/n_a beats b/n_b.

    A rule that does not hold its level prints its true sizes in any case, except in CSV.

    \b
    Examples:
      tablegen table taillard -o appendix.tex
      tablegen table calibrated --na 1-100 --layout lead --alternative two-sided
      tablegen table calibrated --margin 0.1 --na 50,100 --nb 50,100
      tablegen table boschloo --na 1-200 --nb 1-200 --alpha 5%,1% -o big.csv
    """
    from tablegen.comparison.claims import with_margin
    from tablegen.two_rates.request import Request
    from tablegen.two_rates.results.critical_layout import EQUAL_LAYOUTS, LAYOUTS
    from tablegen.two_rates.results.critical_values import CriticalValues
    from tablegen.two_rates.rules import find_rule

    context, layout = click.get_current_context(), choose(layout, LAYOUTS, "layout")
    n_a, n_b = (
        None if context.get_parameter_source(name) is ParameterSource.DEFAULT else sizes
        for name, sizes in (("na", na), ("nb", nb))
    )
    if layout == "lead" and n_a is n_b is None:
        n_a = "1-100"
    rule = with_margin(find_rule(str(context.info_name)), margin)
    request = Request.checked(rule, n_a, n_b, alpha, alternative, layout in EQUAL_LAYOUTS, threads)
    output.write(CriticalValues(request), layout=layout, size=size)


class _Tables(LazyGroup):
    """Every rule's name leads to the one command above."""

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return super().get_command(ctx, cmd_name) or critical

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name = args[0]
        if name not in self.homes:
            from tablegen.two_rates.rules import RULES

            name = choose(name, [*RULES, *self.homes], "rule or table")
        return name, self.get_command(ctx, name), args[1:]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0].startswith("-") and args[0] not in ctx.help_option_names:
            ctx.fail("Name the rule first, as in: tablegen table calibrated --na 1-15 --nb 1-13")
        return super().parse_args(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from tablegen.two_rates.rules import RULES

        with formatter.section("Rules for two independent rates (* does not hold its level)"):
            formatter.write_dl(
                [
                    (name + "*" * (not rule.holds_level), rule.summary)
                    for name, rule in RULES.items()
                ]
            )
        super().format_commands(ctx, formatter)


@click.group(cls=_Tables, homes=_TABLES, subcommand_metavar="RULE|COMMAND [OPTIONS]")
def table() -> None:
    """Print a table of critical values.

    If in doubt, use calibrated. `tablegen table calibrated --help` gives the options of any rule.
    """
