"""The table model in, text out. Nothing here knows a rule."""
