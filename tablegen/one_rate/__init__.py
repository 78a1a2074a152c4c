"""One rate, K successes of N: its intervals, their coverage and its posterior.

The kernels work in the log-odds η = log(p / (1 − p)). That keeps full relative accuracy at both
ends, and makes an upper limit the negated lower limit of the failures.
"""
