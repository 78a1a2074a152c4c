"""How far apart two independent rates are: exact intervals, and tests with a margin."""
