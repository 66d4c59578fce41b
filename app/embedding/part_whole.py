"""Which of an ontology's properties lead from a part to its whole."""

import re
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from ontocarve.embedding.text import name_of, words
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import Array
from ontocarve.owl.closure import closure
from ontocarve.owl.code import NODE_CODES
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.vocabulary import DCTERMS, OBO, SNOMED

_PART_OF = (
    OBO + "BFO_0000050",
    DCTERMS + "isPartOf",
    *(SNOMED + code for code in ("123005000", "733928003", "774081006")),
    "http://semanticscience.org/resource/SIO_000068",
)
_HAS_PART = (OBO + "BFO_0000051", DCTERMS + "hasPart", "http://semanticscience.org/resource/SIO_000028")

_PART = "(?:part|component|division|subdivision|layer|subprocess)"
# "regional part of" and "structure is physical part of", but not "develops from part of" or "is not part of".
_QUALIFIERS = r"(?:(?!(?:of|from|to|by|with|on|in|at|not?|has|\w+[^su]s) )\w+ ){0,3}"
_PART_OF_NAME = re.compile(rf"(?:(?:.* )?is )?{_QUALIFIERS}{_PART} of(?: \w+)?")
_HAS_PART_NAME = re.compile("has (?:proper |direct )?part")

_Directed = tuple[ex.ObjectProperty, bool]
"""A property, and whether it is read backward."""


def part_whole_properties(ontology: StoredOntology) -> Array:
    """Those with a standard IRI or such a name, their subproperties, and the inverses of `has part`."""
    known = []
    for term in ontology.ids_of(ex.ObjectProperty).tolist():
        iri, name = ontology.iris[term], " ".join(words(name_of(ontology, term)))
        if iri in _PART_OF or _PART_OF_NAME.fullmatch(name):
            known.append((ex.ObjectProperty(iri), False))
        elif iri in _HAS_PART or _HAS_PART_NAME.fullmatch(name):
            known.append((ex.ObjectProperty(iri), True))
    return _implying(ontology, known)


def with_subproperties(ontology: StoredOntology, properties: Iterable[int]) -> Array:
    return _implying(ontology, [(ex.ObjectProperty(ontology.iris[p]), False) for p in properties])


def _implying(ontology: StoredOntology, known: Iterable[_Directed]) -> Array:
    narrower = _narrower(ontology)
    found = closure(known, lambda level: (below for each in level for below in narrower[each]))
    return np.sort(ontology.find_all(property for property, backward in found if not backward))


def _narrower(ontology: StoredOntology) -> defaultdict[_Directed, set[_Directed]]:
    narrower: defaultdict[_Directed, set[_Directed]] = defaultdict(set)

    def add(sub: ex.ObjectPropertyExpression, sup: ex.ObjectPropertyExpression, inverse: bool) -> None:
        turned = inverse ^ isinstance(sub, ex.ObjectInverseOf) ^ isinstance(sup, ex.ObjectInverseOf)
        for backward in (False, True):
            narrower[ex.named_property(sup), backward].add((ex.named_property(sub), backward ^ turned))

    types = (ax.SubObjectPropertyOf, ax.EquivalentObjectProperties, ax.InverseObjectProperties)
    codes = ontology.logic.values[ontology.logic.offsets[1:] - 1]
    for axiom in ontology.axioms(np.flatnonzero(np.isin(codes, [NODE_CODES[each] for each in types]))):
        match axiom:
            case ax.SubObjectPropertyOf(ex.ObjectProperty() | ex.ObjectInverseOf() as sub, sup):
                add(sub, sup, False)
            case ax.EquivalentObjectProperties(operands) | ax.InverseObjectProperties(operands):
                for other in operands[1:]:
                    add(operands[0], other, isinstance(axiom, ax.InverseObjectProperties))
                    add(other, operands[0], isinstance(axiom, ax.InverseObjectProperties))
    return narrower
