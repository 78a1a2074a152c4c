"""The unconditional test ordered by max S."""

from tablegen.two_rates.kernels.statistics import MAX_S
from tablegen.two_rates.unconditional import UnconditionalRule

CALIBRATED = UnconditionalRule(
    name="calibrated",
    title="the calibrated max S test",
    summary="The exact test ordered by max S.",
    kind=MAX_S,
)
