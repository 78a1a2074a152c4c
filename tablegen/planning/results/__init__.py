"""A plan, and the table of runs needed."""
