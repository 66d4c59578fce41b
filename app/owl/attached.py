"""Labels and definitions that are not plain annotations: those on a linked node, or in assertions."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, Protocol

from ontocarve.owl.expressions import AnonymousIndividual, Literal
from ontocarve.owl.vocabulary import (
    CODE_PROPERTIES,
    DEFINITION_PROPERTIES,
    LABEL,
    LABEL_PROPERTIES,
    RDF,
    SKOS,
    SKOS_XL,
    SYNONYM_PROPERTIES,
)

Resource = str | AnonymousIndividual
Triple = tuple[Resource, str, Resource | Literal]

_PLAIN_FORM = {SKOS_XL + name: SKOS + name for name in ("prefLabel", "altLabel", "hiddenLabel")}
_WORDING = (*LABEL_PROPERTIES, *SYNONYM_PROPERTIES, *DEFINITION_PROPERTIES, *CODE_PROPERTIES, *_PLAIN_FORM)
_NODE_TEXT = (SKOS_XL + "literalForm", RDF + "value", LABEL)


class Triples(Protocol):
    def __call__(self, property_iris: Iterable[str], nodes: Iterable[Resource]) -> Iterable[Triple]:
        """The triples with these properties. It may omit plain-text values, except on the given nodes."""


class AttachedText(NamedTuple):
    property: str
    """The annotation property that would state it directly."""
    text: Literal
    node: Resource | None


def attached_texts(triples: Triples) -> dict[str, list[AttachedText]]:
    """Each term's attached texts, by its IRI."""
    links = list(triples(_WORDING, ()))
    nodes = {value for _, _, value in links if not isinstance(value, Literal)}
    texts: defaultdict[Resource, list[Literal]] = defaultdict(list)
    for node, _, text in triples(_NODE_TEXT, nodes) if nodes else ():
        if node in nodes and isinstance(text, Literal):
            texts[node].append(text)
    found: defaultdict[str, list[AttachedText]] = defaultdict(list)
    for term, stated, value in links:
        if isinstance(term, str):
            property = _PLAIN_FORM.get(stated, stated)
            if isinstance(value, Literal):
                found[term].append(AttachedText(property, value, None))
            else:
                found[term] += (AttachedText(property, text, value) for text in texts.get(value, ()))
    return {term: attached for term, attached in found.items() if attached}
