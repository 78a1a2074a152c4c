"""From two true rates to the chances that a pair is won by A alone, and by B alone."""

from fractions import Fraction

from tablegen.basics.errors import InputError, option
from tablegen.basics.inputs import Number, parse_chance


def checked_discordant(
    discordant: Number | None, rates: list[Fraction], paired: bool
) -> Fraction | None:
    """The chance that a pair disagrees. With one rate, it must suit every rate of A near it."""
    if discordant is None:
        return None
    share = parse_chance(discordant, "discordant")
    if not paired:
        raise InputError(
            f"{option('discordant')} is for paired runs. Add {option('paired', True)}."
        )
    p_a, p_b = rates[0], rates[-1]
    least, most = abs(p_a - p_b), min(p_a + p_b, 2 - p_a - p_b)
    if not share:
        raise InputError("With no discordant pair, no difference can show. Give a share over 0.")
    if not least <= share <= most:
        raise InputError(
            f"With {'these rates' if rates[1:] else 'this rate'}, between {float(least):g} and "
            f"{float(most):g} of the pairs must be discordant, not {float(share):g}. Give a share "
            "in that range, or leave it out."
        )
    return share


def pair_chances(p_a: float, p_b: float, discordant: Fraction | None) -> tuple[float, float]:
    """Without `discordant`, the two runs of a pair are independent."""
    if discordant is None:
        return p_a * (1 - p_b), p_b * (1 - p_a)
    share, lead = float(discordant), p_a - p_b
    return max(share + lead, 0) / 2, max(share - lead, 0) / 2
