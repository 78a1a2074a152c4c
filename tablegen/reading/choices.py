"""What the user said about a file of successes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tablegen.basics.errors import InputError, option
from tablegen.reading.expressions import names_in
from tablegen.reading.names import USUAL, Names, is_named, is_typed, last_part, name_list
from tablegen.reading.sources import Reading

RunsOption = str | int | Sequence[str | int] | Mapping[str, int] | None


@dataclass(kw_only=True)
class Choices(Reading):
    """The reading options of `tablegen report`. docs/reading.md describes them."""

    method: Names = None
    problem: Names = None
    success: str | None = None
    success_if: str | None = None
    runs: RunsOption = None
    methods: Names = None
    problems: Names = None
    percent: bool = False
    proportion: bool = False
    counts: bool = False
    pair_by: Names = None

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("method", "problem", "methods", "problems", "pair_by"):
            if getattr(self, name) is not None:  # A pandas Index, say, has no truth value.
                setattr(self, name, name_list(getattr(self, name)))
        if isinstance(self.runs, Mapping):
            self.runs = [f"{name}={number}" for name, number in self.runs.items()]
        for first, *others in (
            ("percent", "proportion", "counts", "success_if"),
            ("proportion", "counts", "success_if"),
            ("methods", "method", "success", "problems"),
            ("problems", "problem", "success"),
            ("success_if", "success", "runs"),
        ):
            for other in others:
                if getattr(self, first) and getattr(self, other):
                    raise InputError(
                        f"{option(first)} and {option(other)} are for different kinds of file. "
                        "Pass only one kind."
                    )

    @property
    def unit(self) -> str:
        return "percentages" if self.percent else "proportions" if self.proportion else "counts"

    def is_result(self, column: str) -> bool:
        named = name_list(self.methods or self.problems or self.success)
        named = named or names_in(self.success_if or "")
        return is_typed(column, named) if named else is_named(last_part(column), USUAL["success"])
