"""The compiled searches behind the rules for two rates."""
