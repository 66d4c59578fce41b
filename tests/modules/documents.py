"""Small ontologies for the tests of modules, written as bare axioms in functional syntax."""

from io import BytesIO

from ontocarve.extraction.fragment import store_fragment
from ontocarve.extraction.index import LocalityIndex
from ontocarve.extraction.modules import extract, ids_of_iris
from ontocarve.extraction.options import ModuleOptions
from ontocarve.formats import functional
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
    content = extract(index, ids_of_iris(index.stored, terms), chosen)
    store_fragment(path, index.stored, content, chosen)
    fragment = StoredOntology(path)
    assert fragment.counts() == content.counts(index.stored)
    return fragment
