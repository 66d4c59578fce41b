"""A reasoner for OWL 2 EL that works on the stored arrays.

`classification` answers questions from a stored result, and `theory` reasons over any set of axioms.
The modules with compiled loops import numba, so `classification` imports them only when it needs them.
"""
