"""Small ontologies for the tests of modules, written as bare axioms in functional syntax."""

from collections.abc import Iterable
from io import BytesIO

import numpy as np

from ontocarve.extraction.fragment import store_fragment
from ontocarve.extraction.index import LocalityIndex
from ontocarve.extraction.locality import Locality, ModuleType
from ontocarve.extraction.modules import extract
from ontocarve.extraction.options import ModuleOptions
from ontocarve.formats import functional
from ontocarve.owl.arrays import Ragged
from ontocarve.owl.axioms import Axiom, LogicalAxiom, bare
from ontocarve.owl.code import Encoder
from ontocarve.owl.expressions import Entity
from ontocarve.owl.shapes import Shapes
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.storing import store_ontology

NAMESPACE = "http://example.org/m#"


def document(axioms, namespace=NAMESPACE):
    return f"Prefix(:=<{namespace}>) Ontology(<http://example.org/m> {axioms})"


def ontology(axioms, namespace=NAMESPACE):
    return functional.parse(document(axioms, namespace))


def axiom_set(axioms):
    return set(ontology(axioms).axioms)


def iris(names):
    return [name if ":" in name else NAMESPACE + name for name in names.split()]


def as_bytes(written):
    out = BytesIO()
    functional.write(written, out)
    return out.getvalue()


def indexed(path, *documents):
    store_ontology(path, documents)
    return LocalityIndex.build(StoredOntology(path))


def fragment_of(index, path, terms, **options):
    """The stored fragment for IRIs. Its counts must be those that were foretold."""
    chosen = ModuleOptions(**options)
    content = extract(index, index.stored.with_iris(terms), chosen)
    store_fragment(path, index.stored, content, chosen)
    fragment = StoredOntology(path)
    assert fragment.counts() == content.counts(index.stored)
    return fragment


def module_of(
    axioms: Iterable[Axiom], signature: Iterable[Entity], type: ModuleType = "star"
) -> list[LogicalAxiom]:
    """The module of axioms that are held in memory, in their own order."""
    logical = [axiom for axiom in axioms if isinstance(axiom, LogicalAxiom)]
    encoder = Encoder()
    code = Ragged.of([encoder.encode(bare(axiom)) for axiom in logical])
    entities = list(encoder.entities)
    built_in = np.array([entity.built_in for entity in entities], np.bool_)
    shapes = Shapes(code, built_in, entities.__getitem__, list(encoder.texts).__getitem__)
    signatures = shapes.entities(np.arange(len(logical)))
    seeds = np.array([encoder.entities[e] for e in signature if e in encoder.entities], np.int32)
    module = Locality.compile(shapes, signatures, len(entities)).module(seeds, type)
    return [logical[place] for place in module.axiom_ids.tolist()]
