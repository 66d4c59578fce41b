"""Makes each element's node when the element ends, so the XML tree is never held."""

from collections.abc import Callable
from functools import partial
from typing import Any, BinaryIO

from ontocarve.formats.context import Context
from ontocarve.formats.grammar import Constructor, Malformed, cardinality, constructors, describe, too_deep
from ontocarve.formats.names import declared_iri
from ontocarve.formats.xml import SCHEME, XML, XML_BASE, guarded_parser, parse_xml, resolve
from ontocarve.owl import expressions as ex
from ontocarve.owl.axioms import Annotation, Axiom
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.vocabulary import OWL, RDF

_XML_LANG = f"{XML} lang"
_MAX_DEPTH = ex.MAX_NESTING + 3  # The ontology, the axiom and the innermost name stand outside the count.

Attributes = dict[str, str]
Builder = Callable[[Attributes, list[Any]], Any]
"""Makes an element's node from its attributes and its children's nodes."""


def read(stream: BinaryIO, context: Context) -> Ontology:
    parser, document = guarded_parser(), _Document()
    parser.StartElementHandler = document.start
    parser.EndElementHandler = document.end
    parser.CharacterDataHandler = document.text.append
    try:
        parse_xml(parser, stream, context.progress)
    except Malformed as fault:
        raise fault.at(parser.CurrentLineNumber) from None
    return document.ontology()


class _Document:
    def __init__(self) -> None:
        self.text: list[str] = []
        self._open: list[tuple[Builder, Attributes, list[Any]]] = []
        self._root: Attributes = {}
        self._bases: list[str] = [""]
        self._prefixes: dict[str, str] = {}
        self._imports: list[str] = []
        self._annotations: list[Annotation] = []
        self._axioms: list[Axiom] = []
        self._builders = {f"{OWL} {name}": builder for name, builder in self._elements().items()}

    def ontology(self) -> Ontology:
        return Ontology(
            iri=self._root.get("ontologyIRI") or None,
            version_iri=self._root.get("versionIRI") or None,
            imports=tuple(self._imports),
            annotations=ex.as_set(self._annotations),
            axioms=self._axioms,
            prefixes=self._prefixes,
        )

    def start(self, name: str, attributes: Attributes) -> None:
        builder = self._builders.get(name)
        if builder is None or (name == f"{OWL} Ontology") == bool(self._open):
            namespace, _, local = name.rpartition(" ")
            foreign = "" if namespace == OWL else f"; its namespace is '{namespace[:200]}', not '{OWL}'"
            raise Malformed(f"<{local[:80]}> cannot stand here in OWL/XML{foreign}")
        if len(self._open) >= _MAX_DEPTH:
            raise too_deep()
        if not self._open:
            self._root = attributes
        if XML_BASE in attributes:
            self._bases.append(resolve(self._bases[-1], attributes[XML_BASE]))
        self._open.append((builder, attributes, []))
        self.text.clear()

    def end(self, name: str) -> None:
        builder, attributes, children = self._open.pop()
        node = builder(attributes, children)
        if XML_BASE in attributes:
            self._bases.pop()
        if len(self._open) > 1:
            self._open[-1][2].append(node)
        elif isinstance(node, Axiom):
            self._axioms.append(node)
        elif isinstance(node, Annotation):
            self._annotations.append(node)
        elif node is not None:
            raise Malformed(f"{describe(node)} stands where an axiom should")

    def _elements(self) -> dict[str, Builder]:
        table = constructors()
        facet, key = table.pop("Facet"), table.pop("HasKey")
        elements: dict[str, Builder] = {}
        for name, construct in table.items():
            if name.endswith("Cardinality"):
                elements[name] = partial(_cardinality, construct)
            elif name in ("Variable", "BuiltInAtom", *(kind.__name__ for kind in ex.ENTITY_TYPES)):
                elements[name] = partial(self._named, construct)
            else:
                elements[name] = partial(_plain, construct)
        return elements | {
            "Ontology": lambda attributes, children: None,
            "Prefix": self._prefix,
            "Import": lambda attributes, children: self._imports.append(self._iri(self._content(children))),
            "IRI": lambda attributes, children: self._iri(self._content(children)),
            "AbbreviatedIRI": lambda attributes, children: declared_iri(
                self._content(children).strip(), self._prefixes
            ),
            "AnonymousIndividual": _anonymous,
            "Literal": self._literal,
            "FacetRestriction": lambda attributes, children: facet(
                [_required(attributes, "facet"), *children]
            ),
            "HasKey": partial(_key, key),
            "Body": partial(_plain, tuple),
            "Head": partial(_plain, tuple),
        }

    def _named(self, construct: Constructor, attributes: Attributes, children: list[Any]) -> Any:
        if "abbreviatedIRI" in attributes:
            return construct([declared_iri(attributes["abbreviatedIRI"], self._prefixes), *children])
        return construct([self._iri(_required(attributes, "IRI")), *children])

    def _prefix(self, attributes: Attributes, children: list[Any]) -> None:
        self._prefixes[_required(attributes, "name").removesuffix(":")] = _required(attributes, "IRI")

    def _literal(self, attributes: Attributes, children: list[Any]) -> ex.Literal:
        text, datatype = self._content(children), attributes.get("datatypeIRI")
        # Here the language is an attribute, so an @ in a plain literal is part of its text.
        if datatype is None or datatype == RDF + "PlainLiteral":
            return ex.literal(text, language=attributes.get(_XML_LANG))
        return ex.literal(text, self._iri(datatype), attributes.get(_XML_LANG))

    def _content(self, children: list[Any]) -> str:
        if children:
            raise Malformed(f"{describe(children[0])} stands where only text should")
        return "".join(self.text)

    def _iri(self, reference: str) -> str:
        reference, base = reference.strip(), self._bases[-1]
        if SCHEME.match(reference):
            return reference
        if reference.startswith(("./", "../", "//")):
            return resolve(base, reference)
        # OWL API, which writes nearly all OWL/XML, cuts the base off an IRI at any character.
        return (base or (self._root.get("ontologyIRI", "") if reference.startswith("#") else "")) + reference


def _required(attributes: Attributes, name: str) -> str:
    if name not in attributes:
        raise Malformed(f"this element needs the attribute {name}")
    return attributes[name]


def _plain(construct: Constructor, attributes: Attributes, children: list[Any]) -> Any:
    return construct(children)


def _cardinality(construct: Constructor, attributes: Attributes, children: list[Any]) -> Any:
    return construct([cardinality(_required(attributes, "cardinality").strip()), *children])


def _anonymous(attributes: Attributes, children: list[Any]) -> ex.AnonymousIndividual:
    return ex.AnonymousIndividual(_required(attributes, "nodeID").removeprefix("_:"))


def _key(construct: Constructor, attributes: Attributes, children: list[Any]) -> Any:
    start = 1 + sum(isinstance(child, Annotation) for child in children)
    on_data = tuple(child for child in children[start:] if isinstance(child, ex.DataProperty))
    on_objects = tuple(child for child in children[start:] if not isinstance(child, ex.DataProperty))
    return construct([*children[:start], on_objects, on_data])
