"""A comparison in words, tables and columns."""
