"""Intervals and margins as users see them."""
