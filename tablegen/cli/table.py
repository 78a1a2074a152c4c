"""`tablegen table`: the group of all printed tables."""

import click

from tablegen.cli.lazy import LazyGroup

_TABLES: dict[str, str] = {
    "efficiency": "table_efficiency:efficiency",
    "t": "table_classical:t",
    "chi2-quantiles": "table_classical:chi2_quantiles",
    "f": "table_classical:f",
}


@click.group(cls=LazyGroup, homes=_TABLES)
def table() -> None:
    """Print a table of critical values."""
