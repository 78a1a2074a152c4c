"""Critical values, p-values and true sizes as tables."""
