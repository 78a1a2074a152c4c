"""Figures, with matplotlib from the `plot` extra."""
