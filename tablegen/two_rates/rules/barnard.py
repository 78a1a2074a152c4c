"""The unconditional test ordered by the pooled z, or by |z| when two-sided."""

from tablegen.two_rates.kernels.statistics import MINUS_Z
from tablegen.two_rates.unconditional import UnconditionalRule

BARNARD = UnconditionalRule(
    name="barnard",
    title="Barnard's test with the pooled z",
    summary="The exact test ordered by the pooled z.",
    kind=MINUS_Z,
    doubles=False,
)
