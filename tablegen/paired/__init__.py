"""Two methods that were run on the same cases."""
