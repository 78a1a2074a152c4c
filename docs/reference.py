"""Write the Python reference from the docstrings: `make reference`."""

import inspect
import pkgutil
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from importlib import import_module
from pathlib import Path
from textwrap import dedent
from typing import Any

import tablegen
import tablegen.plots

PAGE = Path(__file__).with_suffix(".md")

_INTRODUCTION = """\
# Python reference

`make reference` writes this page from the docstrings. Bad input raises `tablegen.InputError`, a
`ValueError`. `tablegen.__version__` is the version.
"""
_LISTS = ("Parameters", "Returns", "Raises", "Attributes")
# What a result class implements for its base; users call the `to_…` methods instead.
_HOOKS = {"tables", "columns", "batches", "row_count", "csv_body", "as_dict", "text", "chunks"}


def public_functions() -> dict[str, Callable[..., Any]]:
    """Each function that users call, by its full name."""
    found = {f"tablegen.{name}": getattr(tablegen, name) for name in tablegen.__all__}
    for module in pkgutil.iter_modules(tablegen.plots.__path__, "tablegen.plots."):
        for name, value in vars(import_module(module.name)).items():
            draws = name.endswith("_figure") and module.name != "tablegen.plots.figure"
            if draws and not name.startswith("_") and value.__module__ == module.name:
                found[f"{module.name}.{name}"] = value
    found["tablegen.publish.site.write_site"] = import_module("tablegen.publish.site").write_site
    found["tablegen.publish.booklet.booklet"] = import_module("tablegen.publish.booklet").booklet
    return {name: value for name, value in found.items() if inspect.isfunction(value)}


def sections(documented: object) -> dict[str, str]:
    """The sections of a numpydoc docstring. The summary has the heading ""."""
    parts = ["", *re.split(r"^(\w+)\n-{3,}\n", inspect.getdoc(documented) or "", flags=re.M)]
    return {name: body.strip() for name, body in zip(parts[::2], parts[1::2], strict=True)}


def entries(section: str) -> list[tuple[str, str]]:
    """The heading and the indented text of each entry."""
    found = re.findall(r"^(\S.*)((?:\n(?: .*|$))*)", section, flags=re.M)
    return [(head, " ".join(dedent(text).split())) for head, text in found]


def page() -> str:
    parts = [_INTRODUCTION, "## Functions\n"]
    for name, function in public_functions().items():
        parts += [f"### {name}\n", f"```python\n{_call(function)}\n```\n", *_described(function)]
    parts.append("## Results\n")
    classes = (getattr(tablegen, name) for name in tablegen.__all__)
    results = [
        each for each in classes if inspect.isclass(each) and each is not tablegen.InputError
    ]
    for each in sorted(results, key=lambda each: each is not tablegen.Result):
        parts += [f"### tablegen.{each.__name__}\n", *_described(each), "".join(_members(each))]
    return "\n".join(filter(None, parts))


def _call(function: Callable[..., Any]) -> str:
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name != "self"
    ]
    return f"{function.__name__}{inspect.Signature(parameters)}"


def _described(documented: object) -> Iterator[str]:
    for name, body in sections(documented).items():
        if name in _LISTS:
            body = "\n".join(_item(*entry) for entry in entries(body))
        elif name == "Examples":
            body = f"```python\n{body}\n```"
        yield f"**{name}**\n\n{body}\n" if name else f"{body}\n"


def _item(head: str, text: str) -> str:
    name, _, kind = head.partition(" : ")
    return f"- `{name}`" + f" ({kind})" * bool(kind) + f": {text}" * bool(text)


def _members(result: type) -> Iterator[str]:
    for name, member in vars(result).items():
        if name.startswith("_") or name in _HOOKS or not getattr(member, "__doc__", None):
            continue
        if inspect.isfunction(member) or isinstance(member, property | cached_property):
            shown = _call(member) if inspect.isfunction(member) else name
            yield _item(shown, " ".join(sections(member)[""].split())) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
