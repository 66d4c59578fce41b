"""From a whole graph to an ontology: the header, the axioms, and the annotations on both."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from ontocarve.formats.context import Context
from ontocarve.formats.rdf import vocabulary as v
from ontocarve.formats.rdf.axioms import Axioms
from ontocarve.formats.rdf.bulk_mapping import BulkMapping, joined
from ontocarve.formats.rdf.expressions import Expressions
from ontocarve.formats.rdf.graph import DEFAULT_BASE, PARSING_SHARE, Graph, Resource, Term, Triple, shown
from ontocarve.formats.rdf.kinds import Kinds
from ontocarve.formats.rdf.rules import Rules
from ontocarve.formats.rdf.triple_usage import TripleUsage
from ontocarve.formats.rdf.triples import Triples
from ontocarve.formats.rdf.vocabulary import owl, rdf, swrl
from ontocarve.owl.axioms import Annotation, Axiom, FunctionalDataProperty
from ontocarve.owl.expressions import AnnotationProperty, DataProperty, ObjectProperty
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.vocabulary import OWL, RDFS

_SUBJECTS_PER_REPORT = 20_000


def ontology_of(triples: Triples, context: Context) -> Ontology:
    return _Mapping(triples, context).ontology()


class _Mapping:
    def __init__(self, triples: Triples, context: Context) -> None:
        self._imports, self._prefixes = triples.imports(), triples.prefixes
        imported = list(context.imported_entities(self._imports))
        bulk = BulkMapping(triples, imported)
        self._stated, self._reified = bulk.stated, bulk.reified
        self._typed: defaultdict[Term, list[Resource]] = defaultdict(list)
        for kind, names in bulk.declared.items():
            self._typed[kind] += names
        rest, shared = ~bulk.taken, bulk.shared
        del bulk
        self._graph = graph = triples.graph(rest)
        self._context = context
        imports: list[Triple] = []
        self._reifiers: dict[Resource, None] = {}
        for triple in graph.triples_with(frozenset({rdf.type, owl.imports, owl.annotatedSource})):
            subject, predicate, value = triple
            if predicate == rdf.type:
                self._typed[value].append(subject)
            elif predicate == owl.annotatedSource:
                self._reifiers[subject] = None
            elif isinstance(value, str):
                imports.append(triple)
        self._header = _header(graph, self._typed[owl.Ontology] + [subject for subject, _, _ in imports])
        self._axiom_nodes = {node: kind for kind in sorted(v.AXIOM_NODE_TYPES) for node in self._typed[kind]}
        self._kinds = Kinds(graph, self._typed, imported)
        self._usage = TripleUsage(context)
        self._read = Expressions(graph, self._kinds, self._usage)
        for node in shared:
            self._usage.attempt(self._read.class_expression, node)
        self._axioms = Axioms(self._read, context)
        self._rules = Rules(self._read, set(self._typed[swrl.Variable]))
        self._predicates: dict[str, bool] = {}
        """Each predicate met, with whether it can only annotate."""
        self._nested: defaultdict[tuple[Term, ...], list[Resource]] = defaultdict(list)
        """The nodes that annotate an annotation, by its triple."""
        self._annotated: set[Resource] = set()
        """The nodes whose triples were read as annotations."""

    def ontology(self) -> Ontology:
        # These nodes carry annotations of their own, where any other would get annotation assertions.
        carriers = {self._header, *self._reifiers, *self._axiom_nodes}
        annotated = self._reified_axioms(carriers)
        self._reified.extend(axiom for versions in annotated.values() for axiom in versions)
        axioms: list[Axiom] = []
        for node, node_type in self._axiom_nodes.items():
            if axiom := self._usage.attempt(self._node_axiom, node, node_type):
                axioms.append(axiom)
        annotations: tuple[Annotation, ...] = ()
        if self._header is not None:
            annotations = self._usage.attempt(self._annotations, self._header) or ()
        subjects = self._graph.statements
        for done, subject in enumerate(subjects):
            if not done % _SUBJECTS_PER_REPORT:
                self._context.progress(PARSING_SHARE + (1 - PARSING_SHARE) * done / len(subjects), "parsing")
            if subject in carriers:
                axioms += self._axioms_on_carrier(subject)
            else:
                # A triple that an annotated axiom spells out is not a second, plain axiom.
                axioms += [axiom for axiom in self._axioms_about(subject) if axiom not in annotated]
        # On a punned name, one triple makes both properties functional.
        axioms += [
            FunctionalDataProperty(self._read.data_property(name))
            for name in self._typed[owl.FunctionalProperty]
            if self._kinds.of_property(name)[:2] == (ObjectProperty, DataProperty)
        ]
        self._stated.extend(axioms)
        self._usage.close()
        self._warn_of_guesses()
        iri = self._header if isinstance(self._header, str) and self._header != DEFAULT_BASE else None
        version = self._graph.value(iri, owl.versionIRI) if iri else None
        return Ontology(
            iri=iri,
            version_iri=version if isinstance(version, str) else None,
            imports=self._imports,
            annotations=tuple(sorted(set(annotations), key=repr)),
            axioms=joined(self._stated, self._reified),
            prefixes=self._prefixes,
        )

    def _reified_axioms(self, carriers: set[Resource | None]) -> dict[Axiom, list[Axiom]]:
        """Each reified axiom with its annotated versions.

        The axiom is read from the reifying node itself, since tools often copy the blank nodes of the
        main triple instead of sharing them, or leave that triple out.
        """
        triples: dict[Resource, Any] = {}
        for node in self._reifiers:
            source, predicate, target = (self._graph.value(node, part) for part in v.REIFYING)
            if not isinstance(source, Resource) or not isinstance(predicate, str) or target is None:
                continue
            if source in carriers and predicate not in v.AXIOM_PREDICATES:
                self._nested[source, predicate, target].append(node)
            else:
                triples[node] = source, predicate, target
        annotated: dict[Axiom, list[Axiom]] = {}
        for node, triple in triples.items():
            if axiom := self._usage.attempt(self._axioms.of_triple, *triple):
                notes = self._usage.attempt(self._annotations, node) or ()
                annotated.setdefault(axiom, []).append(replace(axiom, annotations=notes))
        return annotated

    def _node_axiom(self, node: Resource, node_type: str) -> Axiom:
        axiom = self._rules.rule(node) if node_type == swrl.Imp else self._axioms.of_node(node, node_type)
        return replace(axiom, annotations=self._annotations(node))

    def _annotations(self, node: Any) -> tuple[Annotation, ...]:
        self._read.spend(node)
        self._annotated.add(node)
        annotations = []
        for predicate, value in self._graph.about(node):
            if predicate in v.MAPPED_PREDICATES:
                continue
            property = self._read.entity(AnnotationProperty, predicate)
            stated = self._axioms.annotation_value(value)
            if self._nested and (node, predicate, value) in self._nested:
                annotations += [
                    Annotation(property, stated, annotations=self._read.nested(inner, self._annotations))
                    for inner in self._nested[node, predicate, value]
                ]
            else:
                annotations.append(Annotation(property, stated))
        return tuple(annotations)

    def _axioms_about(self, subject: Resource) -> Iterator[Axiom]:
        is_part = isinstance(subject, int) and self._is_part(subject)
        for predicate, value in self._graph.about(subject):
            if predicate not in self._predicates:
                self._predicates[predicate] = self._only_annotates(predicate)
            if self._is_part_triple(subject, predicate, value, is_part):
                self._usage.parts.append((subject, predicate, value))
            elif axiom := self._axiom(subject, predicate, value):
                yield axiom

    def _axioms_on_carrier(self, node: Resource) -> Iterator[Axiom]:
        """What is said of the ontology or of an axiom's node, apart from its annotations."""
        was_read = node in self._annotated
        reified: dict[str, Term] = {}
        for predicate, value in self._graph.about(node):
            if predicate == rdf.type and value == owl.Ontology:
                continue
            if predicate in v.AXIOM_PREDICATES and not (predicate == rdf.type and value in v.PART_TYPES):
                if predicate == owl.versionIRI and node == self._header and isinstance(value, str):
                    continue
                if axiom := self._axiom(node, predicate, value):
                    yield axiom
            elif was_read and predicate in v.REIFYING:
                if reified.setdefault(predicate, value) != value:
                    self._usage.leave_out(node, predicate, value)
            elif not was_read or predicate in v.PART_PREDICATES:
                self._usage.parts.append((node, predicate, value))

    def _is_part(self, node: int) -> bool:
        """Whether a blank node is an expression or list, and so no individual."""
        for predicate, value in self._graph.about(node):
            if predicate in v.PART_PREDICATES or (predicate == rdf.type and value in v.EXPRESSION_TYPES):
                return True
        return False

    def _is_part_triple(self, subject: Resource, predicate: str, value: Term, is_part: bool) -> bool:
        if isinstance(subject, str):
            return predicate in v.PART_PREDICATES and predicate not in v.CONSTRUCTORS
        if predicate == rdf.type:
            return is_part and value not in v.CHARACTERISTICS
        if predicate == owl.inverseOf:
            return isinstance(value, str)
        return is_part and predicate not in v.AXIOM_PREDICATES

    def _axiom(self, subject: Resource, predicate: str, value: Term) -> Axiom | None:
        if self._axioms.adds_nothing(subject, predicate, value):
            return None
        axiom = self._usage.attempt(self._axioms.of_triple, subject, predicate, value)
        if axiom is None:
            self._usage.leave_out(subject, predicate, value)
        return axiom

    def _only_annotates(self, predicate: str) -> bool:
        return predicate not in v.MAPPED_PREDICATES and self._kinds.of_property(predicate) == (
            AnnotationProperty,
        )

    def _warn_of_guesses(self) -> None:
        for name, kind in self._kinds.inferred.items():
            detail = "Undeclared properties were given the kind that their use shows."
            self._context.warn("undeclared_properties", detail, f"{kind.__name__}({shown(name)})")
        for name in self._kinds.undeclared_links(iri for iri, plain in self._predicates.items() if plain):
            detail = (
                "Undeclared properties between individuals were read as annotations, as OWL API reads them. "
                "Declare each an owl:ObjectProperty to make its assertions part of the logic."
            )
            self._context.warn("undeclared_links", detail, shown(name))
        for name in dict.fromkeys((*self._predicates, *self._typed)):
            if isinstance(name, str) and name.startswith((OWL, RDFS)) and name not in v.KNOWN_TERMS:
                detail = "Names that OWL and RDFS do not define were read as the ontology's own. Misspelt?"
                self._context.warn("unknown_vocabulary", detail, shown(name))
        site = DEFAULT_BASE.rpartition("/")[0]
        for subject in self._graph.names:
            if subject.startswith(site) and subject != DEFAULT_BASE:
                detail = (
                    f"The file has relative IRIs and no base, so they were read against <{DEFAULT_BASE}>."
                )
                self._context.warn("relative_iris", detail, subject)


def _header(graph: Graph, candidates: list[Resource]) -> Resource | None:
    """The ontology that no other refers to: OWL 1 files also type the ones that they import."""
    distinct = dict.fromkeys(candidates)
    referred = {value for node in distinct for _, value in graph.about(node) if value != node}
    return min(distinct, key=referred.__contains__, default=None)
