"""t tests, BEST and the textbook quantiles as tables."""
