"""`tablegen table`: the group of all printed tables."""

import click

from tablegen.cli.lazy import LazyGroup

_TABLES: dict[str, str] = {}


@click.group(cls=LazyGroup, homes=_TABLES)
def table() -> None:
    """Print a table of critical values."""
