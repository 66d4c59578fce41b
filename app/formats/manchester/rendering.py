"""Axioms and expressions on one line, as Protégé shows them."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from msgspec.structs import astuple

from ontocarve.formats.grammar import arguments_of
from ontocarve.formats.manchester.keywords import (
    BARE_LITERAL,
    CHARACTERISTICS,
    FACETS,
    NAME,
    OPERATORS,
    RESTRICTIONS,
)
from ontocarve.formats.manchester.rules import VARIABLES
from ontocarve.formats.names import Abbreviations, bracketed, literal_text, node_id, quoted
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl import rules
from ontocarve.owl.vocabulary import STANDARD_PREFIXES, XSD, is_reserved

_KEYWORDS: dict[type, str] = {kind: keyword for keyword, kinds in RESTRICTIONS.items() for kind in kinds}
_FACET_SIGNS = {iri: sign for sign, iri in FACETS.items()}
_NEEDS_NO_QUOTES = re.compile(rf"(?!_:|->){NAME}(?<!:)|<[^<>\s]+>")
_SELF_CONTAINED = (
    *(ex.Entity, ex.AnonymousIndividual, ex.Literal),
    *(ex.ObjectOneOf, ex.DataOneOf, ex.DatatypeRestriction),
)

# The word between a pair, and the heading of a longer list.
NARY: dict[type, tuple[str, str]] = {
    ax.EquivalentClasses: ("EquivalentTo", "EquivalentClasses"),
    ax.DisjointClasses: ("DisjointWith", "DisjointClasses"),
    ax.EquivalentObjectProperties: ("EquivalentTo", "EquivalentProperties"),
    ax.EquivalentDataProperties: ("EquivalentTo", "EquivalentProperties"),
    ax.DisjointObjectProperties: ("DisjointWith", "DisjointProperties"),
    ax.DisjointDataProperties: ("DisjointWith", "DisjointProperties"),
    ax.InverseObjectProperties: ("InverseOf", ""),
    ax.SameIndividual: ("SameAs", "SameIndividual"),
    ax.DifferentIndividuals: ("DifferentFrom", "DifferentIndividuals"),
}
# The word between an axiom's first argument and the rest.
INFIX: dict[type, str] = {
    ax.SubClassOf: "SubClassOf",
    ax.DisjointUnion: "DisjointUnionOf",
    ax.HasKey: "HasKey",
    ax.DatatypeDefinition: "EquivalentTo",
    **dict.fromkeys(
        (ax.SubObjectPropertyOf, ax.SubDataPropertyOf, ax.SubAnnotationPropertyOf), "SubPropertyOf"
    ),
    **dict.fromkeys((ax.ObjectPropertyDomain, ax.DataPropertyDomain, ax.AnnotationPropertyDomain), "Domain"),
    **dict.fromkeys((ax.ObjectPropertyRange, ax.DataPropertyRange, ax.AnnotationPropertyRange), "Range"),
}
CHARACTERISTIC_WORDS: dict[type, str] = {
    **{kind: word for word, kind in CHARACTERISTICS.items()},
    ax.FunctionalDataProperty: "Functional",
}
NEGATIVE_FACTS = (ax.NegativeObjectPropertyAssertion, ax.NegativeDataPropertyAssertion)


def render(node: ex.Node, name: Callable[[ex.Entity], str]) -> str:
    """An axiom, without its annotations, or an expression. A name is put in quotes where it needs them."""
    standard = Abbreviations(STANDARD_PREFIXES).name

    def shown(entity: ex.Entity) -> str:
        text = standard(entity.iri) if is_reserved(entity.iri) else name(entity)
        plain = (
            _NEEDS_NO_QUOTES.fullmatch(text) and text not in OPERATORS and not BARE_LITERAL.fullmatch(text)
        )
        return text if plain else quoted(text, "'")

    def literal(value: ex.Literal) -> str:
        bare = BARE_LITERAL.fullmatch(value.text)
        if bare and value.datatype == f"{XSD}{bare.lastgroup}" and bare.lastgroup != "float":
            return value.text
        return literal_text(value, standard)

    renderer = Renderer(shown, literal)
    return renderer.axiom(node) if isinstance(node, ax.Axiom) else renderer.text(node)


class Renderer:
    def __init__(self, name: Callable[[ex.Entity], str], literal: Callable[[ex.Literal], str]) -> None:
        self._name, self._literal = name, literal

    def axiom(self, axiom: Any) -> str:
        kind, text = type(axiom), self.text
        if kind in NARY:
            infix, heading = NARY[kind]
            operands = arguments_of(axiom)
            return (
                self.joined(operands, f" {infix} ") if len(operands) == 2 else f"{heading}: {text(operands)}"
            )
        if kind in INFIX:
            first, *rest, _ = astuple(axiom)
            return f"{text(first)} {INFIX[kind]} {self.joined(filter(None, rest))}"
        if kind in CHARACTERISTIC_WORDS:
            return f"{CHARACTERISTIC_WORDS[kind]}: {text(axiom.property)}"
        if kind is ax.Declaration:
            return f"{type(axiom.entity).__name__.removeprefix('Named')}: {text(axiom.entity)}"
        if kind is ax.ClassAssertion:
            return f"{text(axiom.individual)} Type {text(axiom.expression)}"
        if kind is ax.DLSafeRule:
            return f"{text(axiom.body)} -> {text(axiom.head)}".strip()
        fact = self.joined((axiom.subject, axiom.property, axiom.value), " ")
        return f"not ({fact})" if kind in NEGATIVE_FACTS else fact

    def joined(self, values: Iterable[Any], separator: str = ", ") -> str:
        return separator.join(map(self.text, values))

    def text(self, node: Any) -> str:
        match node:
            case ex.Entity():
                return self._name(node)
            case ex.Literal():
                return self._literal(node)
            case str():
                return bracketed(node)
            case tuple():
                return self.joined(node)
            case ex.ObjectIntersectionOf() | ex.DataIntersectionOf():
                return " and ".join(map(self._operand, arguments_of(node)))
            case ex.ObjectUnionOf() | ex.DataUnionOf():
                return " or ".join(map(self._operand, arguments_of(node)))
            case _ if type(node) in _KEYWORDS:
                return self._restriction(node)
            case ex.ObjectComplementOf(operand) | ex.DataComplementOf(operand):
                return f"not {self._operand(operand)}"
            case ex.ObjectOneOf(members) | ex.DataOneOf(members):
                return f"{{{self.joined(members)}}}"
            case ex.ObjectHasSelf(property):
                return f"{self.text(property)} Self"
            case ex.ObjectInverseOf(property):
                return f"inverse ({self.text(property)})"
            case ex.AnonymousIndividual(name):
                return f"_:{node_id(name)}"
            case ex.DatatypeRestriction(datatype, facets):
                return f"{self.text(datatype)}[{self.joined(facets)}]"
            case ex.Facet(iri, value):
                return f"{_FACET_SIGNS.get(iri) or bracketed(iri)} {self.text(value)}"
            case ax.ObjectPropertyChain(properties):
                return self.joined(properties, " o ")
            case ax.Annotation(property, value):
                return f"{self.text(property)} {self.text(value)}"
        return self._rule_part(node)

    def _restriction(self, node: Any) -> str:
        keyword = _KEYWORDS[type(node)]
        if isinstance(node, ex.ObjectCardinality | ex.DataCardinality):
            keyword += f" {node.cardinality}"
        return f"{self.text(node.property)} {keyword} {self._operand(astuple(node)[-1])}"

    def _operand(self, node: ex.Node) -> str:
        return self.text(node) if isinstance(node, _SELF_CONTAINED) else f"({self.text(node)})"

    def _rule_part(self, node: ex.Node) -> str:
        match node:
            case rules.Variable(iri):
                name = iri.removeprefix(VARIABLES)
                return f"?{name}" if name != iri and name.isidentifier() else f"?{bracketed(iri)}"
            case rules.SameIndividualAtom():
                return f"SameAs({self.joined(astuple(node))})"
            case rules.DifferentIndividualsAtom():
                return f"DifferentFrom({self.joined(astuple(node))})"
            case rules.ClassAtom(expression, argument) if not isinstance(expression, ex.Class):
                return f"({self.text(expression)})({self.text(argument)})"
            case rules.DataRangeAtom(range, argument):
                return f"{self._operand(range)}({self.text(argument)})"
        predicate, *arguments = arguments_of(node)
        return f"{self.text(predicate)}({self.joined(arguments)})"
