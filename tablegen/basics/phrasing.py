"""Lists and counts of things, for a sentence."""

from collections.abc import Iterable


def listing(names: Iterable[str], most: int = 8) -> str:
    """`a, b, c`, cut short when there are many."""
    names = list(names)
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
