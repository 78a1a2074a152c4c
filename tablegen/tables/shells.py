"""The templates that make a whole document of rendered tables."""

from functools import cache
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jinja2 import Environment

TEMPLATES = Path(__file__).with_name("templates")


def fill(template: str, **values: object) -> str:
    """The values are already in the template's format, so nothing is escaped here."""
    return _environment().get_template(template).render(values)


def snippet(name: str, **values: object) -> str:
    """A few lines for a fragment, which should not wait for jinja2 to load."""
    return Template((TEMPLATES / name).read_text(encoding="utf-8")).substitute(values)


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    # Braces belong to LaTeX and CSS.
    return Environment(
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
        trim_blocks=True,
        keep_trailing_newline=True,
        undefined=StrictUndefined,
        loader=FileSystemLoader(TEMPLATES),
    )
