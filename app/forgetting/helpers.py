"""The fresh names that take the place of those which could not be eliminated."""

from collections.abc import Container, Mapping
from hashlib import sha256
from typing import TypeVar

from ontocarve.forgetting.opaque import renamed
from ontocarve.owl.axioms import LogicalAxiom
from ontocarve.owl.expressions import AnnotationProperty, Entity
from ontocarve.owl.signature import signature
from ontocarve.owl.stored import StoredOntology

STANDS_FOR = AnnotationProperty("urn:ontocarve:standsFor")
NAMESPACE = "urn:ontocarve:helper:"
Name = TypeVar("Name", bound=Entity)


def helper_for(name: Name, taken: Container[Entity]) -> Name:
    """A name's helper is the same in every interpolant, so two of one source can be merged soundly."""
    helper = type(name)(f"{NAMESPACE}{name.kind}-{sha256(name.iri.encode()).hexdigest()[:12]}")
    return helper_for(helper, taken) if helper in taken else helper


def with_helpers(axiom: LogicalAxiom, helpers: Mapping[Entity, Entity]) -> LogicalAxiom:
    if not helpers or helpers.keys().isdisjoint(signature([axiom])):
        return axiom
    return renamed(axiom, helpers)


def meanings(fragment: StoredOntology) -> dict[Entity, Entity]:
    """Each helper of a stored interpolant, with the name that it stands for."""
    helpers = {helper_id: fragment.entity(helper_id) for helper_id in fragment.iris.starting_with(NAMESPACE)}
    return {
        helper: type(helper)(iri)
        for helper_id, helper in helpers.items()
        for iri in fragment.values(helper_id, [STANDS_FOR.iri])
    }
