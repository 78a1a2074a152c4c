"""max S < α, as Taillard, Wälti and Zuber published it."""

from fractions import Fraction

import numpy as np

from tablegen.two_rates.kernels.max_s_sweep import max_s_staircases
from tablegen.two_rates.kernels.statistics import MAX_S
from tablegen.two_rates.rule import Holes
from tablegen.two_rates.threshold import ThresholdRule


class _Taillard(ThresholdRule):
    def fill(
        self, n_a: np.ndarray, n_b: np.ndarray, store: np.ndarray, both: bool, alpha: Fraction
    ) -> Holes:
        if float(alpha) > 0.249:
            return super().fill(n_a, n_b, store, both, alpha)
        doubts = np.empty(len(n_a), np.int64)
        max_s_staircases(n_a, n_b, self.threshold(alpha), store, doubts)
        for i in (doubts >= 0).nonzero()[0]:
            super().fill(n_a[i : i + 1], n_b[i : i + 1], store[doubts[i] :], both, alpha)
        return {}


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
