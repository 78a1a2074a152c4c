"""The result of `tablegen.report`."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from tablegen.basics.errors import InputError, option
from tablegen.basics.labels import visible
from tablegen.basics.phrasing import listing
from tablegen.reports.results import report_columns as data
from tablegen.reports.results import report_messages as messages
from tablegen.reports.results import report_words as words
from tablegen.reports.results.report_cells import CellKind, Layout, Style
from tablegen.reports.results.report_grid import grid
from tablegen.reports.results.report_pairs import overall, overall_caption, pairs
from tablegen.reports.study import Study
from tablegen.tables.columns import Batch, Column, frame, records
from tablegen.tables.model import Table, Text
from tablegen.tables.result import Result

_LAYOUTS = {"grid": grid, "pairs": pairs, "overall": overall}


@dataclass(frozen=True, eq=False, repr=False)
class Report(Result):
    """Methods compared on each problem, and over all of them.

    Every format takes `layout`, `cells`, `intervals`, `transpose` and `raw_labels` as `report`
    does. The data have a row for each comparison or, with ``layout="overall"``, for each pair.
    """

    _study: Study
    _style: Style
    _slug: str
    _is_gate: bool

    def __post_init__(self) -> None:
        study, style = self._study, self._style
        if study.is_single and (style.layout != "grid" or study.baseline is not None):
            asked = option("baseline") if style.layout == "grid" else option("layout", style.layout)
            raise InputError(
                f"There are results for only one method, so {asked} has nothing to compare. Leave "
                f"it out, or check {option('method')}."
            )
        if style.layout == "overall" and study.procedure.margin:
            raise InputError(
                f"A margin is tested on each problem, and {option('layout', 'overall')} shows none "
                f"of them. Leave out that, or {option('margin')}."
            )

    @property
    def alpha(self) -> float:
        """The level."""
        return float(self._study.procedure.alpha)

    @property
    def counts(self) -> pd.DataFrame:
        """The columns problem, method, successes and runs, for every cell that was run."""
        counts = data.count_data(self._study)
        return frame(tuple(counts), data.in_batches(counts))

    @property
    def failures(self) -> list[str]:
        """With `fail_if`, a line for each reason to fail. The command exits 1 if there is any."""
        if not self._is_gate:
            return []
        return [*map(visible, messages.failures(self._shown, self._style))]

    def advice(self) -> str:
        """What keeps the nearest undecided pairs from a verdict: the correction, or the runs."""
        study = self._shown
        if study.is_single:
            return ""
        if self._style.layout == "overall":
            lines = messages.correction_advice(study, study.overall)
        else:
            lines = messages.correction_advice(study, study.comparisons) + messages.runs_advice(
                study
            )
        return "\n".join(map(visible, lines))

    def view(
        self,
        *,
        layout: Layout | None = None,
        cells: CellKind | None = None,
        intervals: bool | None = None,
        transpose: bool | None = None,
        raw_labels: bool | None = None,
    ) -> Self:
        """The same report, arranged otherwise. Nothing is tested twice."""
        if intervals and self._style.layout == "grid" and not self._study.is_single:
            layout = layout or "pairs"
        options: dict[str, Any] = {"layout": layout, "cells": cells, "intervals": intervals}
        options |= {"transpose": transpose, "raw_labels": raw_labels}
        given = {name: value for name, value in options.items() if value is not None}
        return replace(self, _style=replace(self._style, **given))

    def tables(self) -> tuple[Table, ...]:
        study, style = self._shown, self._style
        layouts = [_LAYOUTS[style.layout]]
        if style.layout == "grid" and style.intervals and not study.is_single:
            layouts.append(pairs)
        titled: list[tuple[str, Study]] = [("", study)]
        if study.by_item and study.by_item.counts.matched:
            by_item = f"By {listing(study.by_item.counts.matched.columns)}"
            titled = [("These items only", study), (by_item, study.by_item)]
        parts = [(title, layout(each, style)) for title, each in titled for layout in layouts]

        caption: list[Text]
        if study.is_single:
            caption, notes = ["With one method, nothing is tested."], []
        elif style.layout == "overall":
            caption, notes = overall_caption(study, style), words.overall_findings(study)
        else:
            caption, notes = words.procedure_text(study, style), words.findings(study, style)
        caption += words.samples_text(study, style)
        caption += dict.fromkeys(text for _, part in parts for text in part.legend)
        notes += dict.fromkeys(text for _, part in parts for text in part.notes)
        blocks = tuple(replace(x, title=title) for title, part in parts for x in part.blocks)
        slug = self._slug + f"-{style.layout}" * (style.layout != "grid")
        return (
            Table(words.title(study, style), blocks, words.joined(caption), tuple(notes), slug),
        )

    def columns(self) -> tuple[Column, ...]:
        return tuple(self._data)

    def batches(self) -> Iterable[Batch]:
        return data.in_batches(self._data)

    def row_count(self) -> int:
        return data.row_count(self._data)

    def as_dict(self) -> dict[str, Any]:
        study, procedure = self._study, self._study.procedure
        if study.is_single:
            return super().as_dict()
        found = {
            "rule": self._rule_name(),
            "alternative": procedure.alternative,
            "alpha": self.alpha,
            "correction": procedure.correction,
            "family": procedure.family,
            "baseline": None if study.baseline is None else study.counts.methods[study.baseline],
            "margin": procedure.margin and float(procedure.margin),
            "counts": _records(data.count_data(study)),
            "rows": self.records(),
        }
        if study.unsummed.has_overall:
            found["overall_rates"] = _records(data.overall_rate_data(study.unsummed))
            found["overall"] = _records(data.overall_data(study.unsummed))
        return found | ({"failures": self.failures} if self._is_gate else {})

    def text(self) -> str:
        return self.to_markdown()

    def _repr_html_(self) -> str | None:
        # The data of a grid are many more rows than it prints.
        return self.to_html() if self._style.layout == "grid" else super()._repr_html_()

    def __repr__(self) -> str:
        problems, methods = self._study.counts.runs.shape
        passed = () if self._study.is_single else self._study.comparisons.significant
        return (
            f"Report(problems={problems}, methods={methods}, comparisons={len(passed)}, "
            f"significant={np.count_nonzero(passed)})"
        )

    def _rule_name(self) -> str:
        """That of the test behind the rows."""
        study = self._shown
        if study.tallies.is_sampled:
            return "sign-flip"
        if self._style.layout == "overall" or study.is_summed:
            return "mcnemar" if study.counts.matched else "stratified"
        return study.procedure.rule.name

    @property
    def _shown(self) -> Study:
        return self._study.unsummed if self._style.layout == "overall" else self._study

    @cached_property
    def _data(self) -> data.Data:
        if self._study.is_single:
            return data.rate_data(self._study)
        if self._style.layout == "overall":
            return data.overall_data(self._shown)
        return data.comparison_data(self._study, self._style.intervals)


def _records(values: data.Data) -> list[dict[str, Any]]:
    return [row for batch in data.in_batches(values) for row in records(tuple(values), batch)]
