"""The unconditional test ordered by Fisher's one-sided p."""

from tablegen.two_rates.kernels.statistics import FISHER
from tablegen.two_rates.unconditional import UnconditionalRule

BOSCHLOO = UnconditionalRule(
    name="boschloo",
    title="Boschloo's test",
    summary="The exact test ordered by Fisher's p.",
    kind=FISHER,
)
