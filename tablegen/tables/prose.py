"""Our own sentences and formulas, as the model's text."""

import re
from collections.abc import Sequence

from tablegen.basics.inputs import describe_sizes
from tablegen.tables.model import Math, Text

NONE = "–"


def math(formula: str) -> Math:
    """A simple formula, from its plain spelling."""
    tex = re.sub(r"[a-z]{3,}( [a-z]{3,})*", r"\\mbox{\g<0>}", formula)
    tex = tex.replace(r"\mbox{max}", r"\max").replace(" \\ ", r"\backslash ")
    for sign, command in (("≤", r"\le"), ("≥", r"\ge"), ("−", "-"), ("χ", r"\chi "), ("²", "^2")):
        tex = tex.replace(sign, command)
    tex = tex.replace("–", r"\mbox{--}")
    return Math(formula, re.sub(r"(?<=\d)e([-+]\d+)", r"\\mbox{e\1}", tex))


def prose(text: str) -> Text:
    """Our own sentences, with formulas between dollars."""
    return tuple(math(part) if i % 2 else part for i, part in enumerate(text.split("$")) if part)


def sizes_text(name: str, sizes: Sequence[int]) -> str:
    listed = describe_sizes(sizes, "–", ", ")
    if len(listed) > 30:
        return f"${name}$ from {sizes[0]} to {sizes[-1]}"
    return f"${name} = {listed}$"


def sizes_slug(sizes: Sequence[int]) -> str:
    """For a label, so that two tables of one rule in one paper get different ones."""
    return describe_sizes(sizes, "to", ".")
