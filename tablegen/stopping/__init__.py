"""Tables that are made to be read after every run: stop with a verdict, give up, or go on.

A table is a promise: the same request gives the same cells, everywhere and for good. So the code
that builds one uses only + − × ÷, square roots and comparisons, in a fixed order, and no floats
from other folders. No exp, log or pow, no fused or reordered arithmetic, no numpy sums or products
of matrices. Every constant and every line of it is pinned by the checksums in the tests.
"""
