"""max S < α, as Taillard, Wälti and Zuber published it."""

from math import log

import numpy as np

from tablegen.two_rates.kernels.lanes import max_s_rows
from tablegen.two_rates.kernels.statistics import MAX_S
from tablegen.two_rates.threshold import ThresholdRule

_LOG_QUARTER = log(0.249)


class _Taillard(ThresholdRule):
    def trace(
        self, sizes_b: np.ndarray, threshold: float, rows: np.ndarray, doubts: np.ndarray
    ) -> None:
        trace = max_s_rows if threshold < _LOG_QUARTER else super().trace
        trace(sizes_b, threshold, rows, doubts)


TAILLARD = _Taillard(
    name="taillard",
    title="Taillard's rule",
    summary="max S < alpha, as published.",
    holds_level=False,
    has_pvalue=False,
    kind=MAX_S,
    value_name="max S",
    most_planned=5_000,
    batch=2_000_000,
    steps_through_n_b=True,
)
