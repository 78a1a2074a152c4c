"""Many methods on many problems: every comparison, corrected."""
