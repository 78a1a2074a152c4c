"""A user's files in, tidy rows out. No statistics."""
