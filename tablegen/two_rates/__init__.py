"""Tests for two success rates: rules, sweeps, size and power."""
