"""One rate, and its intervals, as tables."""
