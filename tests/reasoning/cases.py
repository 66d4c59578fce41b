from itertools import combinations

from ontocarve.formats.functional import parse

NS = "http://example.org/t#"


def axioms(text):
    return parse(f"Prefix(:=<{NS}>) Ontology({text})").axioms


def _pigeons(holes):
    pigeons = range(holes + 1)
    perches = [f"ObjectUnionOf({' '.join(f':P{p}H{h}' for h in range(holes))})" for p in pigeons]
    alone = [
        f"DisjointClasses(:P{p}H{h} :P{q}H{h})" for h in range(holes) for p, q in combinations(pigeons, 2)
    ]
    return " ".join([f"SubClassOf(:Crowded {perch})" for perch in perches] + alone)


PIGEONS = _pigeons(14)
"""Crowded is unsatisfiable, which no tableau shows in a lifetime."""
