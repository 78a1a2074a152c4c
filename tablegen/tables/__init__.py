"""The table model, the base of every result, and a file for each format."""
