"""An ontology as descriptions of nodes, grouped and ordered as in the files that Protégé saves."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import count, filterfalse, groupby
from typing import Any

from msgspec.structs import astuple, replace
from pyoxigraph import NamedNode

from ontocarve.formats.losses import with_losses_noted
from ontocarve.formats.names import node_id, usable_prefixes
from ontocarve.formats.rdf import vocabulary as v
from ontocarve.formats.rdf.statements import Description, MainTriple, Value, main_triples, value_of
from ontocarve.formats.rdf.vocabulary import owl, rdf, rdfs, swrl
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.rules import Variable
from ontocarve.owl.signature import signature
from ontocarve.owl.vocabulary import DC, DCTERMS, OBO, OBO_IN_OWL, SKOS, SWRL, is_reserved

_SECTIONS: dict[type, str] = {
    ex.AnnotationProperty: "Annotation properties",
    ex.Datatype: "Datatypes",
    ex.ObjectProperty: "Object properties",
    ex.DataProperty: "Data properties",
    ex.Class: "Classes",
    ex.NamedIndividual: "Individuals",
    ex.AnonymousIndividual: "Anonymous individuals",
    str: "Annotations",
    Variable: "Rule variables",
}
_RANKS = {subject_type: rank for rank, subject_type in enumerate(_SECTIONS)}
_FAMILIAR_PREFIXES = {
    "obo": OBO,
    "oboInOwl": OBO_IN_OWL,
    "skos": SKOS,
    "dc": DC,
    "dcterms": DCTERMS,
    "swrl": SWRL,
}
_ASSERTIONS = (ax.AnnotationAssertion, ax.ObjectPropertyAssertion, ax.DataPropertyAssertion, ax.Annotation)

Name = ex.Entity | ex.AnonymousIndividual | Variable
Annotations = tuple[ax.Annotation, ...]
Versions = dict[MainTriple, set[Annotations]]
"""The ways in which each triple is annotated."""


class Layout:
    """A syntax that cannot spell every text or predicate says which it can."""

    def __init__(
        self,
        ontology: Ontology,
        holds_text: Callable[[str], bool] = lambda text: True,
        holds_predicate: Callable[[str], bool] = lambda iri: True,
    ) -> None:
        self.left_out: list[ax.Axiom] = []
        self.predicates: set[str] = set()
        """Those that the mapping's own vocabulary may not have."""
        self.iris = {iri for iri in (ontology.iri, ontology.version_iri, *ontology.imports) if iri}
        self._holds_text = holds_text
        self._holds_predicate = holds_predicate
        self._names: set[Name] = set()
        header = replace(ontology, annotations=tuple(self._header_annotations(ontology)))
        self._axioms = list(self._writable(dict.fromkeys(ontology.axioms)))
        lost = [axiom for axiom in self.left_out if not self._admit(ax.bare(axiom))]
        self._ontology = with_losses_noted(header, self.left_out, lost)
        for note in self._ontology.annotations:
            self._admit(note)
        self.iris.update(name.iri for name in self._names if not isinstance(name, ex.AnonymousIndividual))
        self.prefixes = _prefixes(ontology.prefixes, self.iris | self.predicates, self._axioms)
        taken = {blank_label(name) for name in self._names if isinstance(name, ex.AnonymousIndividual)}
        self._labels = (label for number in count(1) if (label := f"genid{number}") not in taken)

    def sections(self) -> Iterator[tuple[str, Iterable[Description]]]:
        """Each section's title and descriptions, which are made as they are asked for."""
        by_subject, general, nodes = self._grouped()
        yield "Ontology", self._header()
        subjects = sorted(by_subject, key=lambda name: (_RANKS[type(name)], _name(name)))
        for subject_type, group in groupby(subjects, type):
            blocks = (self._block(subject, by_subject.pop(subject)) for subject in group)
            yield _SECTIONS[subject_type], (description for block in blocks for description in block)
        if general or nodes:
            yield "General axioms", self._general(general, nodes)

    def _header_annotations(self, ontology: Ontology) -> Iterator[ax.Annotation]:
        for note in ontology.annotations:
            if self._admit(note):
                yield note
            else:
                lost = ax.AnnotationAssertion(note.property, ontology.iri or "", note.value)
                self.left_out.append(replace(lost, annotations=note.annotations))

    def _writable(self, axioms: Iterable[ax.Axiom]) -> Iterator[ax.Axiom]:
        for axiom in axioms:
            if self._admit(axiom):
                yield axiom
                continue
            self.left_out.append(axiom)
            # A stray character in a comment must not cost the axiom that it is on.
            if axiom.annotations and self._admit(ax.bare(axiom)):
                yield ax.bare(axiom)

    def _admit(self, node: ax.Annotated) -> bool:
        """Whether the node can be written. If so, its names are noted."""
        names: list[Name] = []
        iris, predicates, texts = [], [], []
        pending: list[Any] = [node]
        for part in pending:
            if isinstance(part, ex.Entity | Variable):
                names.append(part)
                texts.append(part.iri)
            elif isinstance(part, ex.Literal):
                iris.append(part.datatype)
                texts += part.text, part.language
            elif isinstance(part, str):
                iris.append(part)
            elif isinstance(part, tuple):
                pending += part
            elif isinstance(part, ex.AnonymousIndividual):
                names.append(part)
            elif not isinstance(part, int):
                if isinstance(part, _ASSERTIONS):
                    predicates.append(ex.named_property(part.property).iri)  # type: ignore[arg-type]
                    if predicates[-1] in v.MAPPED_PREDICATES:
                        return False
                elif isinstance(part, ex.Facet):
                    predicates.append(part.iri)
                pending += astuple(part)
        if _reads_as_another(node) or not self._holds_text("".join(texts + iris)):
            return False
        if not all(map(self._holds_predicate, predicates)):
            return False
        self._names.update(names)
        self.iris.update(iris)
        self.predicates.update(predicates)
        return True

    def _grouped(self) -> tuple[dict[Any, list[tuple[MainTriple, Annotations]]], Versions, list[ax.Axiom]]:
        """Main triples by named subject, those about expressions, and the axioms with nodes of their own."""
        by_subject: defaultdict[Any, list[tuple[MainTriple, Annotations]]] = defaultdict(list)
        general: Versions = {}
        nodes = []
        entities = sorted((n for n in self._names if isinstance(n, ex.Entity)), key=lambda n: _RANKS[type(n)])
        homes = {entity.iri: entity for entity in entities}
        declared = {axiom.entity for axiom in self._axioms if isinstance(axiom, ax.Declaration)}
        missing = [
            ax.Declaration(name) for name in entities if name not in declared and _needs_declaring(name)
        ]
        misleading = set(
            map(
                ax.Declaration,
                _incidental_annotation_properties(self._ontology.annotations, self._axioms, entities),
            )
        )
        for axiom in filterfalse(misleading.__contains__, (*self._axioms, *missing)):
            triples = main_triples(axiom)
            if not triples:
                nodes.append(axiom)
            for triple in triples:
                subject = triple[0]
                if type(subject) in _SECTIONS:
                    by_subject[homes.get(subject, subject)].append((triple, axiom.annotations))
                else:
                    general.setdefault(triple, set()).add(axiom.annotations)
        for name in self._names:
            if isinstance(name, Variable):
                by_subject[name].append(((name, rdf.type, swrl.Variable), ()))
        return by_subject, general, nodes

    def _header(self) -> list[Description]:
        ontology = self._ontology
        pairs = [(rdf.type, owl.Ontology)]
        if ontology.iri and ontology.version_iri:
            pairs.append((owl.versionIRI, ontology.version_iri))
        pairs += [(owl.imports, iri) for iri in ontology.imports]
        return self._annotated(Description(ontology.iri or None, tuple(pairs)), ontology.annotations)

    def _block(self, subject: Any, triples: list[tuple[MainTriple, Annotations]]) -> list[Description]:
        versions: Versions = {}
        for (_, predicate, value), annotations in triples:
            versions.setdefault((subject, predicate, value), set()).add(annotations)
        return self._described(Description(value_of(subject), ()), versions, owl.Axiom)  # type: ignore[arg-type]

    def _general(self, versions: Versions, nodes: list[ax.Axiom]) -> Iterator[Description]:
        for triple in sorted(versions, key=repr):
            yield from self._described(_node(triple[0]), {triple: versions[triple]}, owl.Axiom)
        for axiom in sorted(nodes, key=repr):
            yield from self._annotated(_node(axiom), axiom.annotations)

    def _annotated(self, node: Description, annotations: Annotations) -> list[Description]:
        versions: Versions = {}
        for note in annotations:
            versions.setdefault((None, note.property.iri, note.value), set()).add(note.annotations)
        return self._described(node, versions, owl.Annotation)

    def _described(self, node: Description, versions: Versions, reifier_type: str) -> list[Description]:
        """The node with the given triples added, and then the nodes that annotate those."""
        subject, pairs, following = node.subject, list(node.pairs), []
        for triple in sorted(versions, key=_order):
            _, predicate, stated = triple
            value = value_of(stated)
            if any(versions[triple]):
                subject = subject or self.new_blank()
                # OWL API reads a shared data range as an error, but matches two copies.
                is_copied = predicate == rdfs.range and isinstance(stated, ex.DataRange)
                if isinstance(value, Description | tuple) and value and not is_copied:
                    shared = _first_cell(value) if isinstance(value, tuple) else value
                    value = self.new_blank()
                    following.append(Description(value, shared.pairs))
                reified = zip(v.REIFYING, (subject, predicate, value), strict=True)
                reifier = Description(None, ((rdf.type, reifier_type), *reified))
                # Beside an annotated version, only a reifier without annotations can show the plain one.
                for annotations in sorted(versions[triple], key=repr):
                    following += self._annotated(reifier, annotations)
            pairs.append((predicate, value))
        return [Description(subject, tuple(pairs)), *following]

    def new_blank(self) -> ex.AnonymousIndividual:
        return ex.AnonymousIndividual(next(self._labels))


def blank_label(node: ex.AnonymousIndividual) -> str:
    """RDF/XML wants an XML name, which cannot start with a digit."""
    label = node_id(node.id)
    return f"_{label[0].encode().hex()}_{label[1:]}" if label[0].isdigit() else label


def _name(subject: Any) -> str:
    return subject if isinstance(subject, str) else astuple(subject)[0]


def _node(node: ex.Node) -> Description:
    description = value_of(node)
    assert isinstance(description, Description)
    return description


def _first_cell(members: tuple[Value, ...]) -> Description:
    return Description(None, ((rdf.first, members[0]), (rdf.rest, members[1:])))


def _order(triple: MainTriple) -> tuple[bool, bool, str, bool, str]:
    """The declaration, other types, logic, and then assertions."""
    _, predicate, value = triple
    is_assertion = predicate not in v.AXIOM_PREDICATES
    return predicate != rdf.type, is_assertion, predicate, value not in v.DECLARATIONS, repr(value)


def _incidental_annotation_properties(
    header: Annotations, axioms: list[ax.Axiom], entities: list[ex.Entity]
) -> set[ex.Entity]:
    """The logical properties that also annotate, but only where a reader can take them for nothing else.

    OWL API gives the domain and range of a name that is declared twice to the annotation property.
    """
    names = set(entities)
    punned: set[ex.Entity] = {
        name
        for name in entities
        if type(name) is ex.AnnotationProperty
        and {ex.ObjectProperty(name.iri), ex.DataProperty(name.iri)} & names
    }
    if not punned:
        return punned
    used, needed = signature(header), set[ex.Entity]()
    for axiom in axioms:
        used |= signature(axiom.annotations)
        if isinstance(axiom, ax.AnnotationAssertion):
            logical = ex.DataProperty if isinstance(axiom.value, ex.Literal) else ex.ObjectProperty
            (needed if logical(axiom.property.iri) in names else used).add(axiom.property)
        elif not isinstance(axiom, ax.Declaration | ax.LogicalAxiom):
            needed |= signature([ax.bare(axiom)])
    return punned & used - needed


def _needs_declaring(entity: ex.Entity) -> bool:
    """RDF tells a property's kind, and a class from a datatype, only by declarations."""
    if isinstance(entity, ex.ObjectProperty | ex.DataProperty | ex.AnnotationProperty):
        return v.BUILT_IN_PROPERTIES.get(entity.iri) is not type(entity)
    # XML Schema's too, as OWL API takes those that it does not know for classes.
    if isinstance(entity, ex.Datatype):
        return entity.iri not in v.BUILT_IN_DATATYPES
    return not is_reserved(entity.iri)


def _reads_as_another(axiom: ax.Annotated) -> bool:
    """Whether its triples would say something else, as x rdf:type owl:Class does, or nothing."""
    if isinstance(axiom, ax.ClassAssertion):
        return isinstance(axiom.expression, ex.Class) and axiom.expression.iri in v.MAPPED_TYPES
    return isinstance(axiom, ax.NaryAxiom) and len(axiom.operands) == 1 and not main_triples(axiom)


def _prefixes(own: dict[str, str], iris: set[str], axioms: list[ax.Axiom]) -> dict[str, str]:
    """The ontology's own, and familiar ones for namespaces that it uses."""
    if any(isinstance(axiom, ax.DLSafeRule) for axiom in axioms):
        iris = iris | {SWRL}
    familiar = {
        name: namespace
        for name, namespace in _FAMILIAR_PREFIXES.items()
        if namespace not in own.values() and any(iri.startswith(namespace) for iri in iris)
    }
    return usable_prefixes(familiar | {name: iri for name, iri in own.items() if _is_valid(iri)})


def _is_valid(iri: str) -> bool:
    try:
        NamedNode(iri)
    except ValueError:
        return False
    return True
