"""Compiled numerics. Nothing here checks its input."""
