"""A user's file in, counts and pairwise comparisons out."""
