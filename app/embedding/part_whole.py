"""Which of an ontology's properties lead from a part to its whole."""

import re
from collections.abc import Iterable

import numpy as np

from ontocarve.embedding.text import name_of, words
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import Array
from ontocarve.owl.closure import closure, successors
from ontocarve.owl.code import NODE_CODES
from ontocarve.owl.hierarchy import property_inclusions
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


def part_whole_properties(ontology: StoredOntology) -> Array:
    """The properties with a part-of IRI or name, their subproperties, and the inverses of `has part`."""
    known: list[ex.Property] = []
    for term in ontology.ids_of(ex.ObjectProperty).tolist():
        iri, name = ontology.iris[term], " ".join(words(name_of(ontology, term)))
        if iri in _PART_OF or _PART_OF_NAME.fullmatch(name):
            known.append(ex.ObjectProperty(iri))
        elif iri in _HAS_PART or _HAS_PART_NAME.fullmatch(name):
            known.append(ex.inverse(ex.ObjectProperty(iri)))
    return _implying(ontology, known)


def with_subproperties(ontology: StoredOntology, properties: Iterable[int]) -> Array:
    return _implying(ontology, [ex.ObjectProperty(ontology.iris[p]) for p in properties])


def _implying(ontology: StoredOntology, known: Iterable[ex.Property]) -> Array:
    """The ids of the named properties that are told to be at or below one of the known ones."""
    types = (ax.SubObjectPropertyOf, ax.EquivalentObjectProperties, ax.InverseObjectProperties)
    codes = ontology.logic.values[ontology.logic.offsets[1:] - 1]
    axioms = ontology.axioms(np.flatnonzero(np.isin(codes, [NODE_CODES[each] for each in types])))
    narrower = successors((sup, sub) for axiom in axioms for sub, sup in property_inclusions(axiom))
    found = closure(known, lambda level: (below for each in level for below in narrower[each]))
    return np.sort(ontology.find_all(each for each in found if isinstance(each, ex.ObjectProperty)))
