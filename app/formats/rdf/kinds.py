"""The kind of each name in a graph: as declared here or in an import, or else as its use shows."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise, takewhile

from ontocarve.formats.rdf import vocabulary as v
from ontocarve.formats.rdf.graph import Graph, Resource, Term
from ontocarve.formats.rdf.vocabulary import owl, rdf, rdfs, swrl
from ontocarve.owl.expressions import (
    ENTITY_TYPES,
    AnnotationProperty,
    Class,
    DataProperty,
    Datatype,
    Entity,
    Literal,
    NamedIndividual,
    ObjectProperty,
)
from ontocarve.owl.vocabulary import DC, DCTERMS, SKOS, XSD

Kind = type[Entity]
PROPERTY_KINDS: tuple[Kind, ...] = (ObjectProperty, DataProperty, AnnotationProperty)

_DESCRIBING = (DC, DCTERMS, SKOS, "http://www.w3.org/2008/05/skos-xl#")
_EVIDENCE = frozenset(
    {rdf.type, rdfs.domain, rdfs.range, rdfs.subPropertyOf, owl.equivalentProperty, owl.propertyDisjointWith}
    | {owl.inverseOf, owl.propertyChainAxiom, owl.hasKey, owl.members, owl.onProperty, owl.assertionProperty}
    | {swrl.propertyPredicate}
)


class Kinds:
    def __init__(self, graph: Graph, typed: dict[Term, list[Resource]], imported: Iterable[Entity]) -> None:
        self._graph = graph
        self.declared: dict[Kind, set[Term]] = {kind: set() for kind in ENTITY_TYPES}
        for rdf_type, kind in (v.DECLARATIONS | v.OLDER_DECLARATIONS).items():
            self.declared[kind].update(typed.get(rdf_type, ()))
        for entity in imported:
            self.declared[type(entity)].add(entity.iri)
        self.declared[Class] -= self.declared[Datatype] - set(typed.get(owl.Class, ()))
        self.declared[Datatype] |= v.BUILT_IN_DATATYPES
        self._properties: dict[Term, tuple[Kind, ...]] = {}
        for iri, kind in v.BUILT_IN_PROPERTIES.items():
            self.declared[kind].add(iri)
        for kind in PROPERTY_KINDS:
            for name in self.declared[kind]:
                self._properties[name] = (*self._properties.get(name, ()), kind)
        self._individuals = self.declared[NamedIndividual].union(
            *(members for name, members in typed.items() if name not in v.MAPPED_TYPES)
        )
        self._uses = _Uses(graph, self.is_data_range)
        self.inferred = self._infer()
        """The undeclared properties that their use shows to be logical ones."""
        self._properties |= {name: (kind,) for name, kind in self.inferred.items()}
        # OWL 1 editors let an object property take data values, which puns it.
        for name in self._uses.on_data:
            if self._properties.get(name) == (ObjectProperty,):
                self._properties[name] = (ObjectProperty, DataProperty)

    def of_property(self, term: Term) -> tuple[Kind, ...]:
        """One kind, or several for a punned name, in the order of `PROPERTY_KINDS`."""
        if isinstance(term, int):
            return (ObjectProperty,)
        return self._properties.get(term, (AnnotationProperty,))

    def for_range(self, subject: Term, value: Term) -> tuple[Kind, ...]:
        """The kinds of a property that a range is meant for.

        Editors write a punned name's annotation property first, in a block of its own.
        """
        kinds = self.of_property(subject)
        if len(kinds) > 1 and AnnotationProperty in kinds:
            before = takewhile((rdfs.range, value).__ne__, self._graph.first_triples(subject))
            types = {name for predicate, name in before if predicate == rdf.type}
            if owl.AnnotationProperty in types and not types & {owl.ObjectProperty, owl.DatatypeProperty}:
                return (AnnotationProperty,)
        return kinds

    def is_declared_property(self, iri: str) -> bool:
        return iri in self._properties and iri not in self.inferred

    def undeclared_links(self, predicates: Iterable[str]) -> list[str]:
        """The properties between individuals that are annotations only because they are undeclared."""
        unknown = {
            iri for iri in predicates if iri not in self._properties and not iri.startswith(_DESCRIBING)
        }
        triples = self._graph.triples_with(unknown) if unknown and self._individuals else ()
        return sorted({link for subject, link, value in triples if {subject, value} <= self._individuals})

    def is_data_range(self, term: Term) -> bool:
        if term in self.declared[Datatype]:
            return term not in self.declared[Class]
        if isinstance(term, str):
            return term.startswith(XSD)
        return term not in self.declared[Class] and any(
            predicate in (owl.onDatatype, owl.datatypeComplementOf)
            or (predicate == owl.oneOf and self._starts_with_literal(value))
            for predicate, value in self._graph.first_triples(term)
        )

    def is_vocabulary(self, term: Term) -> bool:
        """Whether it is declared as a class or property, and not as an individual too."""
        is_term = term in self.declared[Class] or term in self._properties
        return is_term and term not in self.declared[NamedIndividual]

    def _starts_with_literal(self, cell: Term) -> bool:
        return isinstance(dict(self._graph.first_triples(cell)).get(rdf.first), Literal)

    def _infer(self) -> dict[Term, Kind]:
        """Takes the surest evidence first. Properties that an axiom links must be of one kind."""
        uses = self._uses
        undeclared: set[Term] = {
            name for name in uses.names() if isinstance(name, str) and name not in self._properties
        }
        inferred: dict[Term, Kind] = {name: kind for name, kind in uses.certain.items() if name in undeclared}

        def spread(source: Term, kind: Kind) -> None:
            reached = [source]
            for name in reached:
                for linked in uses.links.get(name, ()):
                    is_open = linked in undeclared and linked not in inferred
                    if is_open and (kind is not AnnotationProperty or linked not in uses.logical):
                        inferred[linked] = kind
                        reached.append(linked)

        def settle(guesses: Iterable[tuple[Term, Kind]]) -> None:
            for name, kind in guesses:
                if name in undeclared and name not in inferred:
                    inferred[name] = kind
                    spread(name, kind)

        for name in uses.links:
            if name not in undeclared or name in uses.certain:
                spread(name, inferred.get(name) or self.of_property(name)[0])
        asserted: dict[Term, Kind] = {}
        triples = list(self._graph.triples_with(undeclared)) if undeclared else []
        # As in OWL API, a class as its range makes it link individuals, whatever else it describes.
        settle(
            (predicate, ObjectProperty)
            for subject, predicate, value in triples
            if uses.ranges.get(predicate) is ObjectProperty and {subject, value} <= self._individuals
        )
        for subject, predicate, value in triples:
            asserted.setdefault(predicate, DataProperty if isinstance(value, Literal) else ObjectProperty)
            # Annotation properties have domains and ranges too, and they are what describes a vocabulary.
            if predicate not in uses.logical and (self.is_vocabulary(subject) or subject in undeclared):
                settle([(predicate, AnnotationProperty)])
        settle(uses.ranges.items())
        settle(
            (name, kind) for name, kind in asserted.items() if name in uses.logical or name in uses.domains
        )
        settle(uses.logical.items())
        settle(uses.domains.items())
        return {name: kind for name, kind in inferred.items() if kind is not AnnotationProperty}


class _Uses:
    """What the graph's axioms show about its properties. Each table holds the kind that they suggest."""

    def __init__(self, graph: Graph, is_data_range: Callable[[Term], bool]) -> None:
        self._graph = graph
        self._is_data_range = is_data_range
        self._walked: set[Term] = set()
        self.certain: dict[Term, Kind] = {}
        self.logical: dict[Term, Kind] = {}
        """Used where an object or a data property would do."""
        self.ranges: dict[Term, Kind] = {}
        self.domains: dict[Term, Kind] = {}
        self.on_data: set[Term] = set()
        self.links: defaultdict[Term, list[Term]] = defaultdict(list)
        for triple in graph.triples_with(_EVIDENCE):
            self._note(*triple)

    def names(self) -> set[Term]:
        return {*self.certain, *self.logical, *self.ranges, *self.domains, *self.links}

    def _note(self, subject: Term, predicate: str, value: Term) -> None:
        match predicate:
            case rdf.type if value == owl.FunctionalProperty:
                self.logical[subject] = ObjectProperty
            case rdf.type if value in v.CHARACTERISTICS:
                self.certain[subject] = ObjectProperty
            case rdf.type:
                pass
            case owl.onProperty | owl.assertionProperty | swrl.propertyPredicate:
                if kind := self._kind_in(subject):
                    self._suggest(self.certain, value, kind)
                else:
                    self.logical[value] = ObjectProperty
            case rdfs.range:
                self._suggest(self.ranges, subject, self._kind_for(value))
            case rdfs.domain:
                self.domains[subject] = ObjectProperty
            case rdfs.subPropertyOf:
                self._link([subject, value])
            case owl.inverseOf:
                self.certain |= dict.fromkeys((subject, value), ObjectProperty)
            case owl.propertyChainAxiom:
                self.certain |= dict.fromkeys((subject, *self._cells(value)), ObjectProperty)
            case owl.hasKey:
                self.logical |= dict.fromkeys(self._cells(value), DataProperty)
            case owl.equivalentProperty | owl.propertyDisjointWith:
                self.logical |= dict.fromkeys(self._link([subject, value]), ObjectProperty)
            case owl.members if (rdf.type, owl.AllDisjointProperties) in self._graph.first_triples(subject):
                self.logical |= dict.fromkeys(self._link(list(self._cells(value))), ObjectProperty)

    def _suggest(self, table: dict[Term, Kind], name: Term, kind: Kind) -> None:
        table.setdefault(name, kind)
        if kind is DataProperty:
            self.on_data.add(name)

    def _link(self, names: list[Term]) -> list[Term]:
        for first, second in pairwise(names):
            self.links[first].append(second)
            self.links[second].append(first)
        return names

    def _kind_in(self, node: Term) -> Kind | None:
        """The kind of property that a restriction, negative assertion or rule atom is about."""
        for predicate, value in self._graph.first_triples(node):
            if predicate in v.QUANTIFIERS or predicate == owl.hasValue:
                return self._kind_for(value)
            if predicate in (owl.onDataRange, owl.targetValue) or value == swrl.DatavaluedPropertyAtom:
                return DataProperty
            if predicate in (owl.onClass, owl.hasSelf, owl.targetIndividual):
                return ObjectProperty
            if value == swrl.IndividualPropertyAtom:
                return ObjectProperty
        return None

    def _kind_for(self, filler: Term) -> Kind:
        return DataProperty if isinstance(filler, Literal) or self._is_data_range(filler) else ObjectProperty

    def _cells(self, cell: Term | None) -> Iterator[Term]:
        """The members of a list, as far as it is well formed and no earlier call has walked it."""
        while cell is not None and cell not in self._walked:
            self._walked.add(cell)
            if (member := self._graph.value(cell, rdf.first)) is not None:
                yield member
            cell = self._graph.value(cell, rdf.rest)
