"""Reads a document in two passes, because a name's kind may be declared after its use."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import partial
from itertools import pairwise
from typing import Any, BinaryIO

from msgspec.structs import replace

from ontocarve.formats.context import Context
from ontocarve.formats.grammar import Malformed, too_deep
from ontocarve.formats.manchester.equivalents import restored
from ontocarve.formats.manchester.expressions import END, ExpressionParser, Named, is_literal
from ontocarve.formats.manchester.keywords import CHARACTERISTICS, FRAMES, SHORT_DATATYPES, TOKEN, built_in
from ontocarve.formats.manchester.rules import read_rule
from ontocarve.formats.names import declared_iri, expanded
from ontocarve.formats.tokens import Tokens, text_blocks
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.progress import within

_FIRST_PASS = 0.2

Section = Callable[[Any], ax.Axiom]
"""Reads one item of a frame's section, and makes its axiom about the frame's subject."""


def read(stream: BinaryIO, context: Context) -> Ontology:
    names = _DeclaredNames()
    names.scan(Tokens(TOKEN, text_blocks(stream, within(context.progress, 0, _FIRST_PASS))))
    tokens = Tokens(TOKEN, text_blocks(stream, within(context.progress, _FIRST_PASS, 1)))
    parser = ExpressionParser(tokens, names)
    with parser.located():
        ontology = _Document(parser, names).read(context)
        stream.seek(-1, 2)
        if not stream.read().isspace() and names.ends_in_part_of_a_name():
            raise Malformed("the last line has no line end, and its last name is the start of another one")
    return ontology


class _DeclaredNames:
    def __init__(self) -> None:
        self.prefixes: dict[str, str] = {}
        self._framed: set[tuple[str, type[ex.Entity]]] = set()
        self._kinds: defaultdict[str, set[type[ex.Entity]]] = defaultdict(set)
        self._entities: dict[tuple[str, type[ex.Entity]], Any] = {}
        self._last = ""

    def scan(self, tokens: Tokens) -> None:
        depth = 0
        for previous, token in pairwise(tokens):
            self._last = token
            if previous in FRAMES:
                self._framed.add((token, FRAMES[previous]))
            # The second pass applies the exact limit. This check only refuses a hopeless file early.
            depth += (token == "(") - (token == ")")
            if depth > 2 * ex.MAX_NESTING:
                raise tokens.located(too_deep())

    def ends_in_part_of_a_name(self) -> bool:
        """The syntax has no closing mark, so this is the only sign of a cut inside a name."""
        framed = {token for token, _ in self._framed}
        return self._last not in framed and any(token.startswith(self._last) for token in framed)

    def declare(self, imported: Iterable[ex.Entity]) -> None:
        """Fixes the kinds of the names, once the prefixes and imports are known."""
        for entity in imported:
            self._kinds[entity.iri].add(type(entity))
        for token, kind in self._framed:
            if iri := self.expanded(token):
                self._kinds[iri].add(kind)

    def expanded(self, token: str) -> str | None:
        if token.startswith("<"):
            return token[1:-1]
        return None if token.startswith("'") else expanded(token, self.prefixes)

    def kinds(self, token: str) -> Collection[type[ex.Entity]]:
        iri = self.expanded(token) or ""
        if entity := built_in(iri):
            return (type(entity),)
        return self._kinds.get(iri) or ((ex.Datatype,) if token in SHORT_DATATYPES else ())

    def entity(self, token: str, kind: type[Named]) -> Named:
        if (token, kind) not in self._entities:
            self._entities[token, kind] = kind(self._iri(token, kind))
        return self._entities[token, kind]

    def _iri(self, token: str, kind: type[ex.Entity]) -> str:
        if kind is ex.Datatype and token in SHORT_DATATYPES:
            return SHORT_DATATYPES[token].iri
        if token.startswith("'"):
            raise Malformed(f"{token[:80]} is a label, and a file must name terms by IRI or prefixed name")
        return token[1:-1] if token.startswith("<") else declared_iri(token, self.prefixes)


class _Document:
    def __init__(self, parser: ExpressionParser, names: _DeclaredNames) -> None:
        self._parser, self._names = parser, names
        self._axioms: list[ax.Axiom] = []
        self._sections = self._frame_sections()
        self._statements: dict[str, Callable[[], ax.Axiom]] = {
            "EquivalentClasses:": lambda: ax.EquivalentClasses(parser.listed(parser.description)),
            "DisjointClasses:": lambda: ax.DisjointClasses(parser.listed(parser.description)),
            "EquivalentProperties:": partial(
                self._properties, ax.EquivalentObjectProperties, ax.EquivalentDataProperties
            ),
            "DisjointProperties:": partial(
                self._properties, ax.DisjointObjectProperties, ax.DisjointDataProperties
            ),
            "SameIndividual:": lambda: ax.SameIndividual(parser.listed(parser.individual)),
            "DifferentIndividuals:": lambda: ax.DifferentIndividuals(parser.listed(parser.individual)),
            "Rule:": partial(read_rule, parser),
        }

    def read(self, context: Context) -> Ontology:
        parser = self._parser
        while parser.accept("Prefix:"):
            if not parser.token.endswith(":"):
                raise parser.expected("a prefix name with its colon")
            name = parser.advance()[:-1]
            self._names.prefixes[name] = self._full_iri()
        iri = version_iri = None
        if parser.accept("Ontology:") and parser.token.startswith("<"):
            iri = self._full_iri()
            version_iri = self._full_iri() if parser.token.startswith("<") else None
        imports = []
        annotations: list[ax.Annotation] = []
        while parser.token in ("Import:", "Annotations:"):
            if parser.accept("Import:"):
                imports.append(self._iri())
            else:
                annotations += self._annotations()
        self._names.declare(context.imported_entities(imports) if imports else ())
        while parser.token != END:
            if parser.token in FRAMES:
                self._frame(FRAMES[parser.advance()])
            elif parser.token in self._statements:
                self._add(self._statements[parser.advance()])
            else:
                raise parser.expected("a section of this frame, or a frame such as 'Class:'")
        return Ontology(
            iri=iri,
            version_iri=version_iri,
            imports=tuple(imports),
            annotations=ex.as_set(annotations),
            axioms=self._axioms,
            prefixes=self._names.prefixes,
        )

    def _frame(self, kind: type[ex.Entity]) -> None:
        parser, sections = self._parser, self._sections[kind]
        annotations = self._annotations()
        readers: dict[type, Callable[[], ex.Node]] = {
            ex.Class: parser.description,
            ex.ObjectProperty: parser.object_property,
            ex.NamedIndividual: parser.individual,
        }
        subject = readers[kind]() if kind in readers else parser.entity(kind)
        if isinstance(subject, ex.Entity):
            self._axioms.append(ax.Declaration(subject, annotations=annotations))
        while parser.token in sections:
            parser.listed(partial(self._add, partial(sections[parser.advance()], subject)))

    def _add(self, read_axiom: Callable[[], ax.Axiom]) -> None:
        annotations = self._annotations()
        axiom = read_axiom()
        self._axioms.append(
            restored(replace(axiom, annotations=ex.as_set(annotations))) if annotations else axiom
        )

    def _frame_sections(self) -> dict[type[ex.Entity], dict[str, Section]]:
        parser = self._parser
        concept, role, individual = parser.description, parser.object_property, parser.individual
        attribute, note = (
            partial(parser.entity, ex.DataProperty),
            partial(parser.entity, ex.AnnotationProperty),
        )
        sections: dict[type[ex.Entity], dict[str, Section]] = {
            ex.Class: {
                "SubClassOf:": lambda subject: ax.SubClassOf(subject, concept()),
                "SuperClassOf:": lambda subject: ax.SubClassOf(concept(), subject),
                "EquivalentTo:": lambda subject: ax.EquivalentClasses((subject, concept())),
                "DisjointWith:": lambda subject: ax.DisjointClasses((subject, concept())),
                "DisjointUnionOf:": lambda subject: ax.DisjointUnion(_named(subject), parser.listed(concept)),
                "HasKey:": self._key,
            },
            ex.ObjectProperty: {
                "SubPropertyOf:": lambda subject: ax.SubObjectPropertyOf(subject, role()),
                "SuperPropertyOf:": lambda subject: ax.SubObjectPropertyOf(role(), subject),
                "SubPropertyChain:": lambda subject: ax.SubObjectPropertyOf(
                    ax.ObjectPropertyChain(parser.listed(role, "o")), subject
                ),
                "EquivalentTo:": lambda subject: ax.EquivalentObjectProperties((subject, role())),
                "DisjointWith:": lambda subject: ax.DisjointObjectProperties((subject, role())),
                "InverseOf:": lambda subject: ax.InverseObjectProperties((subject, role())),
                "Domain:": lambda subject: ax.ObjectPropertyDomain(subject, concept()),
                "Range:": lambda subject: ax.ObjectPropertyRange(subject, concept()),
                "Characteristics:": partial(self._characteristic, CHARACTERISTICS),
            },
            ex.DataProperty: {
                "SubPropertyOf:": lambda subject: ax.SubDataPropertyOf(subject, attribute()),
                "EquivalentTo:": lambda subject: ax.EquivalentDataProperties((subject, attribute())),
                "DisjointWith:": lambda subject: ax.DisjointDataProperties((subject, attribute())),
                "Domain:": lambda subject: ax.DataPropertyDomain(subject, concept()),
                "Range:": lambda subject: ax.DataPropertyRange(subject, parser.data_range()),
                "Characteristics:": partial(self._characteristic, {"Functional": ax.FunctionalDataProperty}),
            },
            ex.AnnotationProperty: {
                "SubPropertyOf:": lambda subject: ax.SubAnnotationPropertyOf(subject, note()),
                "Domain:": lambda subject: ax.AnnotationPropertyDomain(subject, self._iri()),
                "Range:": lambda subject: ax.AnnotationPropertyRange(subject, self._iri()),
            },
            ex.NamedIndividual: {
                "Types:": lambda subject: ax.ClassAssertion(concept(), subject),
                "Facts:": self._fact,
                "SameAs:": lambda subject: ax.SameIndividual((subject, individual())),
                "DifferentFrom:": lambda subject: ax.DifferentIndividuals((subject, individual())),
            },
            ex.Datatype: {
                "EquivalentTo:": lambda subject: ax.DatatypeDefinition(subject, parser.data_range())
            },
        }
        return {kind: {"Annotations:": self._assertion, **own} for kind, own in sections.items()}

    def _characteristic(self, known: dict[str, Any], subject: ex.Node) -> ax.Axiom:
        if self._parser.token not in known:
            raise self._parser.expected(" or ".join(known))
        return known[self._parser.advance()](subject)

    def _fact(self, subject: ex.Individual) -> ax.Axiom:
        parser = self._parser
        negative = parser.accept("not")
        if is_literal(parser.ahead):
            on_data = ax.NegativeDataPropertyAssertion if negative else ax.DataPropertyAssertion
            return on_data(parser.entity(ex.DataProperty), subject, parser.literal())
        on_object = ax.NegativeObjectPropertyAssertion if negative else ax.ObjectPropertyAssertion
        return on_object(parser.object_property(), subject, parser.individual())

    def _key(self, subject: ex.ClassExpression) -> ax.Axiom:
        properties = [self._property()]
        # The W3C grammar has no commas here, and OWL API needs them.
        while self._parser.accept(",") or self._parser.at_name():
            properties.append(self._property())
        on_data = tuple(each for each in properties if isinstance(each, ex.DataProperty))
        on_objects = tuple(each for each in properties if not isinstance(each, ex.DataProperty))
        return ax.HasKey(subject, on_objects, on_data)

    def _properties(self, on_objects: Any, on_data: Any) -> ax.Axiom:
        properties = self._parser.listed(self._property)
        if not any(isinstance(each, ex.DataProperty) for each in properties):
            return on_objects(properties)
        named = [each for each in properties if isinstance(each, ex.Entity)]
        if len(named) < len(properties) or any(
            ex.ObjectProperty in self._names.kinds(f"<{each.iri}>") for each in named
        ):
            raise Malformed("the list before this mixes object and data properties")
        return on_data(tuple(ex.DataProperty(each.iri) for each in named))

    def _property(self) -> ex.ObjectPropertyExpression | ex.DataProperty:
        kinds = self._names.kinds(self._parser.token)
        if ex.DataProperty in kinds and ex.ObjectProperty not in kinds:
            return self._parser.entity(ex.DataProperty)
        return self._parser.object_property()

    def _assertion(self, subject: ex.Node) -> ax.Axiom:
        about = subject if isinstance(subject, ex.AnonymousIndividual) else _named(subject).iri
        return ax.AnnotationAssertion(self._parser.entity(ex.AnnotationProperty), about, self._value())

    def _annotations(self, depth: int = 0) -> tuple[ax.Annotation, ...]:
        if not self._parser.accept("Annotations:"):
            return ()
        if depth >= ex.MAX_NESTING:
            raise too_deep()
        annotations: list[ax.Annotation] = []
        while not annotations or self._parser.accept(","):
            own = self._annotations(depth + 1)
            property = self._parser.entity(ex.AnnotationProperty)
            annotations.append(ax.Annotation(property, self._value(), annotations=own))
        return tuple(annotations)

    def _value(self) -> ax.AnnotationValue:
        if is_literal(self._parser.token):
            return self._parser.literal()
        value = self._parser.individual()
        return value.iri if isinstance(value, ex.NamedIndividual) else value

    def _iri(self) -> str:
        return self._parser.entity(ex.NamedIndividual).iri

    def _full_iri(self) -> str:
        if not (self._parser.token.startswith("<") and self._parser.token.endswith(">")):
            raise self._parser.expected("an <IRI>")
        return self._parser.advance()[1:-1]


def _named(subject: ex.Node) -> Any:
    if not isinstance(subject, ex.Entity):
        raise Malformed("this section needs a frame about a name, not about an expression")
    return subject
