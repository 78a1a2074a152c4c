"""Numbers in, the neutral table model out. Nothing here knows a format."""
