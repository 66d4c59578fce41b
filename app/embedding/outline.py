"""How an ontology's terms are arranged: in branches, and in the order of their identifiers."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ontocarve.embedding.branches import Branches
from ontocarve.embedding.identifiers import identifier_places
from ontocarve.embedding.part_whole import part_whole_properties
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import Array, Ragged
from ontocarve.owl.hierarchy import Hierarchy, told_links
from ontocarve.owl.shapes import Shapes, asserted_links, asserted_types
from ontocarve.owl.stored import StoredOntology

if TYPE_CHECKING:
    from ontocarve.reasoning.el.classification import Classification

# A large release that went through a reasoner states a superclass for each defined class, and need not wait
# for ours. SNOMED CT's axioms and editors' files have many defined classes with none.
_SMALL = 5_000
_UNPLACED_SHARE = 0.02


@dataclass(frozen=True)
class Outline:
    branches: Branches
    identifiers: Array
    """See `identifier_places`."""

    @classmethod
    def of(
        cls, ontology: StoredOntology, namespaces: Array, kinds: Ragged, part_whole: Array | None = None
    ) -> "Outline":
        """`part_whole` has the properties from a part to its whole. By default they are found."""
        properties = part_whole_properties(ontology) if part_whole is None else part_whole
        branches = Branches.of(kinds, told_sources(ontology, properties))
        return cls(branches, identifier_places(ontology, namespaces, branches))

    @classmethod
    def stored(cls, arrays: Mapping[str, Array]) -> "Outline | None":
        """An embedding of the first release has none."""
        return cls(Branches.stored(arrays), arrays["identifiers"]) if "identifiers" in arrays else None

    def arrays(self) -> dict[str, Array]:
        return {**self.branches.arrays(), "identifiers": self.identifiers}


def entailed_kinds(ontology: StoredOntology, classified: Callable[[], "Classification | None"]) -> Ragged:
    """`told_kinds`, and the reasoner's too if the ontology does not already state them."""
    told = told_kinds(ontology)
    if not _seems_unclassified(ontology):
        return told
    from ontocarve.reasoning.el.classifying import classify

    classification = classified() or classify(ontology)
    if not classification.consistent:
        return told
    children, parents = np.concatenate([classification.hierarchy(), (told.values, told.rows())], axis=1)
    return Ragged.grouped(parents, children, ontology.entity_count)


def _seems_unclassified(ontology: StoredOntology) -> bool:
    shapes, classes = Shapes.of(ontology), len(ontology.ids_of(ex.Class))
    defined = shapes.matches(_defined, 1)[:, 1]
    if classes < _SMALL:
        return bool(len(defined))
    return len(np.setdiff1d(defined, shapes.matches(_placed, 1)[:, 1])) > _UNPLACED_SHARE * classes


def _defined(axiom: ax.Axiom) -> Iterator[tuple[ex.Entity]]:
    match axiom:
        case ax.EquivalentClasses((ex.Class() as named, *_, definition)) | ax.SubClassOf(
            definition, ex.Class() as named
        ):
            if not isinstance(definition, ex.Class):
                yield (named,)


def _placed(axiom: ax.Axiom) -> Iterator[tuple[ex.Entity]]:
    match axiom:
        case ax.SubClassOf(ex.Class() as named, ex.Class() as parent) if not parent.built_in:
            yield (named,)


def told_kinds(ontology: StoredOntology) -> Ragged:
    """By entity id, its subclasses, subproperties, narrower concepts and instances."""
    types = asserted_types(ontology, ontology.ids_of(ex.NamedIndividual))
    types = types[~ontology.built_in[types[:, 1]]]
    children, parents = np.concatenate([Hierarchy.of(ontology).edges, types.T], axis=1)
    return Ragged.grouped(parents, children, ontology.entity_count)


def told_sources(ontology: StoredOntology, properties: Array) -> Ragged:
    """By entity id, the classes and individuals that have one of the properties to it."""
    links = np.empty((0, 3), np.int32)
    if len(properties):
        links = np.concatenate([told_links(ontology), asserted_links(ontology, properties)])
    links = links[np.isin(links[:, 1], properties) & ~ontology.built_in[links[:, 2]]]
    return Ragged.grouped(links[:, 2], links[:, 0], ontology.entity_count)
