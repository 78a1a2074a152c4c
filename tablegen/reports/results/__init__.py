"""A report in words, tables and columns."""
