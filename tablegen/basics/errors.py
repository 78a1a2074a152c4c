"""The one error that users are meant to see."""

from collections.abc import Collection
from difflib import get_close_matches

from tablegen.basics.labels import visible_lines


class InputError(ValueError):
    """A request that cannot be met. The message gives the cause and the mend."""

    def __str__(self) -> str:
        return visible_lines(super().__str__())


def choose(value: object, choices: Collection[str], name: str) -> str:
    """Return the choice that `value` names, in any letter case and with `_` for `-`."""
    typed = str(value).strip().lower().replace("_", "-")
    if typed in choices:
        return typed
    near = get_close_matches(typed, choices, n=1)
    hint = f" Did you mean {near[0]}?" if near else ""
    if typed.startswith("one") and "greater" in choices:
        hint = " For a one-sided test that A is better, write greater."
    raise InputError(f"Unknown {name} {value!r}.{hint} Choose from: {', '.join(choices)}.")
