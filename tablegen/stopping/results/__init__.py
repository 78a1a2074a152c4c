"""Stopping tables, verdicts and plans, as users see them."""
