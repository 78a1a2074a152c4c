"""Measurements: the classical critical values, t tests and Kruschke's BEST."""
