"""Our axioms equal OWL API's, apart from those shown here."""

import gzip
import re

import pytest
from msgspec.structs import replace

from ontocarve.formats import functional
from ontocarve.formats.rdf import jsonld, rdfxml, turtle
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from tests.formats.rdf.graphs import read
from tests.oracles.owlapi import owlapi
from tests.random_ontologies import random_ontology

pytestmark = pytest.mark.slow

SYNTAXES = {"owl": rdfxml, "rdf": rdfxml, "ttl": turtle, "jsonld": jsonld}
AGREED = """
    abox/NTNcombined.owl abox/family-benchmark_rich_background.owl abox/financial.owl abox/lymphography.owl
    abox/mammographic.owl classic/brick-1.2.ttl classic/dolce.owl classic/galen.owl classic/koala.owl
    classic/obi_core.owl classic/people-pets.owl classic/pizza.owl classic/sio.owl classic/tambis.owl
    classic/wine.owl robot/annotated.owl robot/filtered.owl robot/uberon_fragment.owl
    syntaxes/bfo-core.owl syntaxes/bfo-core.ttl syntaxes/pizza.jsonld syntaxes/ro.owl
    w3c/consistent001.rdf w3c/consistent002.rdf w3c/support011-A.rdf
"""
PRIMER_DROPS = {
    "DisjointObjectProperties(hasDaughter hasSon)",
    "EquivalentDataProperties(hasAge age)",
    "EquivalentObjectProperties(hasChild child)",
}
# By file: what only we read, and what only OWL API reads.
DISAGREED = {
    # The file states the range inside the owl:ObjectProperty element of a punned name.
    "abox/biopax.owl": (
        {"ObjectPropertyRange(DELTA-G deltaGprimeO)"},
        {"AnnotationPropertyRange(DELTA-G deltaGprimeO)"},
    ),
    # competesIn is declared as an object property.
    "classic/bbc-sport.ttl": (
        {"SubObjectPropertyOf(competesIn agent_in)"},
        {"SubAnnotationPropertyOf(competesIn agent_in)"},
    ),
    # OWL API drops axioms on undeclared names. The Primer's functional-syntax version has them.
    "syntaxes/primer.rdf": (PRIMER_DROPS, set()),
    # OWL API also takes the declared data property hasAge for an object property, and the inverse inside
    # a misspelt owl:subClassOf for an axiom.
    "syntaxes/primer.ttl": (
        PRIMER_DROPS
        | {"EquivalentClasses(Adult Grownup)", "AnnotationAssertion(subClassOf ChildlessPerson _:)"}
        | {"DataPropertyDomain(hasAge Person)", "DataPropertyRange(hasAge NonNegativeInteger)"},
        {"ObjectPropertyDomain(hasAge Person)", "ObjectPropertyRange(hasAge NonNegativeInteger)"}
        | {
            "FunctionalObjectProperty(hasAge)",
            "InverseObjectProperties(ObjectInverseOf(hasParent) hasParent)",
        },
    ),
}


def both_readings(content, syntax):
    with owlapi().load(content, syntax.__name__.rpartition(".")[2]) as loaded:
        theirs = functional.parse(loaded.functional()).axioms
    return read(syntax, content).ontology.axioms, theirs


def corpus_readings(corpus, name):
    return both_readings(
        gzip.decompress((corpus / f"{name}.gz").read_bytes()), SYNTAXES[name.rpartition(".")[2]]
    )


def differences(ours, theirs):
    """By local names. Declarations are left aside, as OWL API makes some up."""

    def shown(axioms):
        texts = (functional.render(axiom) for axiom in axioms if not isinstance(axiom, ax.Declaration))
        return {re.sub(r"_:[\w-]+", "_:", text) for text in texts}

    only_ours, only_theirs = shown(set(ours) - set(theirs)), shown(set(theirs) - set(ours))
    return tuple(
        {re.sub(r"<[^<>]*[/#]([^<>/#]+)>", r"\1", text) for text in texts}
        for texts in (only_ours - only_theirs, only_theirs - only_ours)
    )


@pytest.mark.parametrize("name", [*AGREED.split(), *DISAGREED])
def test_corpus_axioms(corpus, name):
    assert differences(*corpus_readings(corpus, name)) == DISAGREED.get(name, (set(), set()))


@pytest.mark.parametrize("syntax", [rdfxml, turtle], ids=["rdfxml", "turtle"])
@pytest.mark.parametrize("seed", range(10))
def test_what_owl_api_writes_is_read_back(tmp_path, syntax, seed):
    source = random_ontology(seed, "everything", size=30, annotated=True)
    source = replace(source, axioms=[axiom for axiom in source.axioms if is_one_triple_or_node(axiom)])
    with (tmp_path / "source").open("wb") as out:
        functional.write(source, out)
    with owlapi().load(tmp_path / "source", "functional") as loaded:
        loaded.save(tmp_path / "saved", syntax.__name__.rpartition(".")[2])
        stated = functional.parse(loaded.functional(logical=True)).axioms
    found = read(syntax, (tmp_path / "saved").read_bytes()).ontology.axioms
    logic = [ax.bare(axiom) for axiom in found if isinstance(axiom, ax.LogicalAxiom)]
    assert differences(logic, stated) == (set(), set())


def is_one_triple_or_node(axiom):
    """RDF splits longer equivalences, and turns an assertion on an inverse round."""
    if isinstance(axiom, ax.ObjectPropertyAssertion):
        return isinstance(axiom.property, ex.ObjectProperty)
    is_equivalence = type(axiom).__name__.startswith(("Equivalent", "Same"))
    return not is_equivalence or len(set(axiom.operands)) == len(axiom.operands) == 2
