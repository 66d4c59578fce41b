"""A small ontology of nothing but labelled classes."""

from pathlib import Path
from tempfile import TemporaryDirectory

from ontocarve.owl.axioms import AnnotationAssertion, Declaration
from ontocarve.owl.expressions import AnnotationProperty, Class, Literal
from ontocarve.owl.name_index import store_name_index
from ontocarve.owl.names import Prefixes
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.storing import store_ontology
from ontocarve.owl.terms import Terms
from ontocarve.owl.vocabulary import LABEL, OBO_IN_OWL, SNOMED


def terms_with(labels, *more_labels):
    """`labels` are by CURIE or SNOMED CT id. Like any OBO file, it has a property named `id`."""
    ontology = Ontology(prefixes={"o": "https://example.org/o#"})
    ontology.axioms.append(Declaration(AnnotationProperty(OBO_IN_OWL + "id")))
    for id, label in (labels | {f"X:{n}": label for n, label in enumerate(more_labels)}).items():
        iri = SNOMED + id if id.isdecimal() else Prefixes([ontology]).iri(id)
        ontology.axioms.append(Declaration(Class(iri)))
        if label:
            ontology.axioms.append(AnnotationAssertion(AnnotationProperty(LABEL), iri, Literal(label)))
    with TemporaryDirectory() as folder:
        store_ontology(Path(folder, "axioms"), [ontology])
        stored = StoredOntology(Path(folder, "axioms"))
        store_name_index(Path(folder, "names"), stored)
        return Terms(Path(folder, "names"), stored)
