"""How many runs an experiment needs, and what it can find."""
