"""A group whose commands are imported only when they are needed."""

from importlib import import_module
from typing import Any

import click


class LazyGroup(click.Group):
    """`homes` maps a command's name to `module:attribute` within `tablegen.cli`."""

    def __init__(self, *args: Any, homes: dict[str, str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.homes = homes

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.homes)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.homes:
            return None
        module, attribute = self.homes[cmd_name].split(":")
        return getattr(import_module(f"tablegen.cli.{module}"), attribute)
