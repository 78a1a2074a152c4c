"""The error that users are meant to see, and how its message names their options."""

import shlex
from collections.abc import Collection
from contextvars import ContextVar
from difflib import get_close_matches
from typing import TypeVar, cast

from tablegen.basics.labels import visible_lines

Choice = TypeVar("Choice", bound=str)

at_command_line: ContextVar[bool] = ContextVar("at_command_line", default=False)

# Keywords whose flag is more than their own name with dashes.
_FLAGS = {"n_a": "na", "n_b": "nb"}


class InputError(ValueError):
    """A request that cannot be met. The message gives the cause and the mend."""

    def __str__(self) -> str:
        return visible_lines(super().__str__())


class UnknownOption(InputError, TypeError):
    """A mistyped keyword, which is a TypeError in Python's own functions too."""


def option(keyword: str, value: object = None) -> str:
    """An option as the caller would write it: `--pair-by item`, or `pair_by="item"` in Python.

    With no value it is `--pair-by` or `pair_by=`, and with True `--pool` or `pool=True`.
    """
    if not at_command_line.get():
        if isinstance(value, str) and value.isprintable() and not set(value) & set('"\\'):
            return f'{keyword}="{value}"'
        return f"{keyword}={'' if value is None else repr(value)}"
    flag = f"--{_FLAGS.get(keyword, keyword).replace('_', '-')}"
    if value is None or value is True:
        return flag
    text = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    return f"{flag} {shlex.quote(text)}"


def choose(value: object, choices: Collection[Choice], name: str) -> Choice:
    """Return the choice that `value` names, in any letter case and with `_` for `-`."""
    if type(value) is str and value in choices:
        return cast(Choice, value)
    typed = str(value).strip().lower().replace("_", "-")
    for choice in choices:
        if choice == typed:
            return choice
    near = get_close_matches(typed, choices, n=1)
    hint = f" Did you mean {near[0]}?" if near else ""
    if typed.startswith("one") and "greater" in choices:
        hint = " For a one-sided test that A is better, write greater."
    raise InputError(f"Unknown {name} {value!r}.{hint} Choose from: {', '.join(choices)}.")
