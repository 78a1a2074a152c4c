"""Compiled numerics that know no question, and the one JIT policy."""
