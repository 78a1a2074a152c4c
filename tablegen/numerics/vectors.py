"""What loops need in order to compile to vector code."""

from tablegen.numerics.jit import inner


@inner
def whole_vectors(count: int) -> int:
    """A loop is quicker over a few spare items than with a remainder."""
    return (count + 3) & ~3
