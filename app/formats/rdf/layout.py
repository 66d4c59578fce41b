"""An ontology as descriptions of nodes, grouped and ordered as in the files that Protégé saves."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import count
from typing import Any, NamedTuple

from msgspec.structs import astuple
from pyoxigraph import NamedNode

from ontocarve.formats.losses import Writable
from ontocarve.formats.names import node_id, usable_prefixes
from ontocarve.formats.outline import Entry, Frame, Outline
from ontocarve.formats.patterns import Pattern, Patterns
from ontocarve.formats.rdf import vocabulary as v
from ontocarve.formats.rdf.statements import Description, MainTriple, Value, main_triples, value_of
from ontocarve.formats.rdf.vocabulary import owl, rdf, rdfs, swrl
from ontocarve.formats.slot_values import Values
from ontocarve.formats.slots import SERIAL
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.coded import CodedAxioms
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

Annotations = tuple[ax.Annotation, ...]
Versions = dict[MainTriple, Collection[Annotations]]
"""The ways in which each triple is annotated."""


class Item(NamedTuple):
    """One triple of a subject's block or, without a predicate, a whole description."""

    subject: Any
    predicate: str
    value: Value
    is_unstated: bool = False
    """Whether it declares an entity that the ontology only mentions."""
    text: str = ""
    """The item's text in the syntax being written."""


class Layout:
    """The file's structure. `holds_text` and `holds_predicate` say what the syntax can write."""

    def __init__(
        self,
        ontology: Ontology,
        holds_text: Callable[[str], bool] | None = None,
        holds_predicate: Callable[[str], bool] = lambda iri: True,
    ) -> None:
        self.predicates: set[str] = set()
        """The predicates in use, beyond the fixed vocabulary of the mapping."""
        self._holds_text, self._holds_predicate = holds_text, holds_predicate
        self._parts: set[Any] = set()
        """What is written of the patterns, other than entities: IRIs, variables and anonymous individuals."""
        axioms = CodedAxioms.of(ontology.axioms).with_all_entities(signature(ontology.annotations))
        values = Values(axioms)
        values.fix_asserted_relations()
        if holds_text:
            values.require(holds_text, values.is_iri | values.is_text)
        self._patterns = Patterns(values)
        self._writable = Writable(ontology, self._patterns, self._admit)
        self.left_out = self._writable.left_out
        for note in self._writable.header.annotations:
            self._admit(note)
        named = (iri for iri in (ontology.iri, ontology.version_iri, *ontology.imports) if iri)
        fixed = (part for part in self._parts if type(part) is str)
        self.iris = sorted([*axioms.strings[values.is_iri].tolist(), *named, *fixed])
        has_rules = any(isinstance(each.axiom, ax.DLSafeRule) for each in self._patterns)
        self.prefixes = _prefixes(ontology.prefixes, self.iris, has_rules)
        taken = [blank_label(part) for part in self._parts if isinstance(part, ex.AnonymousIndividual)]
        stems = ("genid" + "_" * length for length in count())
        stem = next(stem for stem in stems if not any(label.startswith(stem) for label in taken))
        self._blank, self._blanks = stem + self._patterns.slots.slot(SERIAL), count(1)

    def chunks(
        self, spell: Callable[[Item], str], framed: Callable[[Item, Frame[Item], str], str]
    ) -> Iterator[bytes]:
        """`framed` gives an item's text in its place, and is told the title of its section."""

        def spelled(entries: Iterable[Entry[Item]]) -> list[Entry[Item]]:
            self._blanks = count(1)
            return [each._replace(item=each.item._replace(text=spell(each.item))) for each in entries]

        writable = self._writable
        misleading = _incidental_annotation_properties(
            writable.header.annotations, writable.patterns, self._patterns
        )
        entries = (spelled(self._entries(each, misleading) if each else ()) for each in writable.patterns)
        titles = [*_SECTIONS.values(), "General axioms", "Ontology"]
        outline = Outline(self._patterns, entries, spelled(self._loose_entries()))
        if self.left_out:
            # An entity that only left-out axioms mention needs no declaration.
            mentioned = {iri for (iri,) in self._patterns.matches(self._written_iris)[1]}
            mentioned.update(entity.iri for entity in signature(writable.header.annotations))
            outline.keep(outline.flags(lambda entry: not entry.item.is_unstated) | outline.about(mentioned))
        return outline.chunks(lambda entry, frame: framed(entry.item, frame, titles[entry.section]))

    def new_blank(self) -> ex.AnonymousIndividual:
        """Its label has the number of the axiom, so each axiom of a pattern gets its own."""
        number = next(self._blanks)
        label = self._blank if number == 1 else f"{self._blank}_{number}"
        return ex.AnonymousIndividual(self._patterns.slots.template(label))

    def _admit(self, node: ax.Annotated) -> bool:
        """Whether the node can be written. If so, its parts are noted."""
        found, predicates, texts = list[Any](), [], []
        pending: list[Any] = [node]
        for part in pending:
            if isinstance(part, ex.Entity):
                texts.append(part.iri)
            elif isinstance(part, ex.Literal):
                found.append(part.datatype)
                texts += part.text, part.language, part.datatype
            elif isinstance(part, str):
                found.append(part)
                texts.append(part)
            elif isinstance(part, tuple):
                pending += part
            elif isinstance(part, ex.AnonymousIndividual):
                found.append(part)
            elif not isinstance(part, int):
                if isinstance(part, _ASSERTIONS):
                    predicates.append(ex.named_property(part.property).iri)  # type: ignore[arg-type]
                    if predicates[-1] in v.MAPPED_PREDICATES:
                        return False
                elif isinstance(part, ex.Facet):
                    predicates.append(part.iri)
                elif isinstance(part, Variable):
                    found.append(part)
                pending += astuple(part)
        if _reads_as_another(node) or (self._holds_text and not self._holds_text("".join(texts))):
            return False
        if not all(map(self._holds_predicate, predicates)):
            return False
        self._parts.update(found)
        self.predicates.update(predicates)
        return True

    def _written_iris(self, axiom: ax.Axiom) -> list[tuple[str]]:
        written = next(filter(self._writable.holds, (axiom, ax.bare(axiom))), None)
        return [(entity.iri,) for entity in signature([written] if written else [])]

    def _loose_entries(self) -> Iterator[Entry[Item]]:
        yield from (Entry(Item(None, "", description), -1) for description in self._header())
        for part in self._parts:
            if isinstance(part, Variable):
                yield Entry(Item(part.iri, rdf.type, swrl.Variable), _RANKS[Variable], part.iri)

    def _entries(self, pattern: Pattern, misleading: set[ex.Entity]) -> Iterator[Entry[Item]]:
        axiom, versions, _ = pattern
        if isinstance(axiom, ax.Declaration):
            versions = versions or [()] * _needs_declaring(axiom.entity)
            versions = [notes for notes in versions if notes or axiom.entity not in misleading]
        triples = main_triples(axiom) if versions else []
        general = (
            [] if triples else [each for notes in versions for each in self._annotated(_node(axiom), notes)]
        )
        for triple in triples:
            subject, predicate, _ = triple
            if not isinstance(subject, tuple(_SECTIONS)):
                general += self._described(_node(subject), {triple: versions}, owl.Axiom)
                continue
            name = value_of(subject)
            block, *following = self._described(Description(name, ()), {triple: versions}, owl.Axiom)  # type: ignore[arg-type]
            # An IRI's annotations go with the last kind of entity that it names.
            kinds: list[Any] = (
                (self._patterns.kinds(subject) or [str]) if isinstance(subject, str) else [type(subject)]
            )
            place = max(map(_RANKS.__getitem__, kinds)), _name(subject)
            *group, order = _order(triple)[:-1]
            yield Entry(
                Item(name, predicate, block.pairs[0][1], not pattern.versions), *place, 0, tuple(group), order
            )
            yield from (Entry(Item(None, "", each), *place, 1, tuple(group), order) for each in following)
        yield from (Entry(Item(None, "", each), len(_SECTIONS), part=not triples) for each in general)

    def _header(self) -> list[Description]:
        ontology = self._writable.header
        pairs = [(rdf.type, owl.Ontology)]
        if ontology.iri and ontology.version_iri:
            pairs.append((owl.versionIRI, ontology.version_iri))
        pairs += [(owl.imports, iri) for iri in ontology.imports]
        return self._annotated(Description(ontology.iri or None, tuple(pairs)), ontology.annotations)

    def _annotated(self, node: Description, annotations: Annotations) -> list[Description]:
        versions: dict[MainTriple, Any] = {}
        for note in annotations:
            versions.setdefault((None, note.property.iri, note.value), {})[note.annotations] = None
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
                for annotations in versions[triple]:
                    following += self._annotated(reifier, annotations)
            pairs.append((predicate, value))
        return [Description(subject, tuple(pairs)), *following]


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


def _order(triple: MainTriple) -> tuple[bool, bool, str, bool, bool, str]:
    """The declaration, other types, logic, and then assertions. JSON-LD has named types apart."""
    _, predicate, value = triple
    is_assertion = predicate not in v.AXIOM_PREDICATES
    is_expression = predicate == rdf.type and not isinstance(value, str | ex.Entity)
    return (
        predicate != rdf.type,
        is_assertion,
        predicate,
        is_expression,
        value not in v.DECLARATIONS,
        repr(value),
    )


def _incidental_annotation_properties(
    header: Annotations, written: list[Pattern | None], patterns: Patterns
) -> set[ex.Entity]:
    """The logical properties that also annotate, but only where a reader can take them for nothing else.

    OWL API gives the domain and range of a name that is declared twice to the annotation property.
    """
    entities = (each.axiom.entity for each in patterns if isinstance(each.axiom, ax.Declaration))
    punned: set[ex.Entity] = {
        name
        for name in entities
        if type(name) is ex.AnnotationProperty
        and {ex.ObjectProperty, ex.DataProperty} & {*patterns.kinds(name.iri)}
    }
    if not punned:
        return punned
    used, needed = signature(header), set[ex.Entity]()
    for axiom in (axiom for each in written if each for axiom in each.stated):
        used |= signature(axiom.annotations)
        if isinstance(axiom, ax.AnnotationAssertion):
            logical = ex.DataProperty if isinstance(axiom.value, ex.Literal) else ex.ObjectProperty
            (needed if logical in patterns.kinds(axiom.property.iri) else used).add(axiom.property)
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


def _prefixes(own: dict[str, str], iris: list[str], has_rules: bool) -> dict[str, str]:
    """The ontology's own, and familiar ones for namespaces that the sorted IRIs use."""

    def is_used(namespace: str) -> bool:
        place = bisect_left(iris, namespace)
        return "".join(iris[place : place + 1]).startswith(namespace) or (namespace == SWRL and has_rules)

    familiar = {
        name: namespace
        for name, namespace in _FAMILIAR_PREFIXES.items()
        if namespace not in own.values() and is_used(namespace)
    }
    return usable_prefixes(familiar | {name: iri for name, iri in own.items() if _is_valid(iri)})


def _is_valid(iri: str) -> bool:
    try:
        NamedNode(iri)
    except ValueError:
        return False
    return True
