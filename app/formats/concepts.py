"""Class expressions in an ontology's own labels: read from a request, and shown in a reply."""

import re
from collections.abc import Callable, Iterable
from typing import TypeVar

from ontocarve.formats import manchester
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import ENTITY_TYPES, Class, ClassExpression, Entity, NamedIndividual, Node
from ontocarve.owl.search import Kinds
from ontocarve.owl.terms import Terms

_OPERATOR = re.compile(r"[({]|\b(and|or|not|that|some|only|value|min|max|exactly|self)\b", re.IGNORECASE)
_CURLY_QUOTED = re.compile("‘([^‘’']*)’")
T = TypeVar("T")


def read_subjects(terms: Terms, *texts: str) -> list[NamedIndividual | ClassExpression]:
    return _read_each(_read_subject, terms, texts, [Class, NamedIndividual], force=False)[0]


def _read_subject(terms: Terms, text: str) -> NamedIndividual | ClassExpression:
    """A name that is both an individual and a class means the individual, unless it is in parentheses."""
    found = {terms.ontology.entity(i) for i in terms.meanings(text, [Class, NamedIndividual])}
    if not any(isinstance(entity, NamedIndividual) for entity in found):
        return read_concept(terms, text)
    terms.resolve([text], [Class, NamedIndividual])
    return NamedIndividual(found.pop().iri)


def read_concept(terms: Terms, text: str) -> ClassExpression:
    """A class's name or label or, failing that, a Manchester expression."""

    def meanings(name: str) -> list[Entity]:
        return [terms.ontology.entity(i) for kind in ENTITY_TYPES for i in terms.meanings(name, [kind])]

    if not terms.meanings(text, [Class]):
        try:
            return manchester.parse_class_expression(_CURLY_QUOTED.sub(r"'\1'", text), meanings)
        except InputError as error:
            if _OPERATOR.search(text):
                if error.code == "unknown_term" and not meanings(error.fields["term"]):
                    _refuse_name(terms, error.fields["term"], text)
                raise
    return Class(terms.ontology.iris[terms.resolve_one(text, [Class])])


def _refuse_name(terms: Terms, name: str, expression: str) -> None:
    """Raises the error for an unknown name, with its near matches."""
    try:
        terms.resolve([name])
    except InputError as error:
        hint = " Put a label with spaces in 'single quotes'." * (f"'{name}'" not in expression)
        raise error.saying(error.detail + hint) from None


def read_concepts(terms: Terms, texts: Iterable[str], force: bool) -> tuple[list[ClassExpression], list[str]]:
    """The concepts, and the texts that were skipped because of `force`."""
    return _read_each(read_concept, terms, filter(str.strip, texts), [Class], force=force)


def _read_each(
    read: Callable[[Terms, str], T], terms: Terms, texts: Iterable[str], kinds: Kinds, *, force: bool
) -> tuple[list[T], list[str]]:
    """One error names every plain term that is unknown, with its near matches of these kinds."""
    found, refused = [], {}
    for text in texts:
        try:
            found.append(read(terms, text))
        except InputError as error:
            if _OPERATOR.search(text) and not (force and error.code == "unresolved_terms"):
                raise
            refused[text] = error
    if refused and not force:
        terms.resolve(refused, kinds)
        raise next(iter(refused.values()))
    return found, list(refused)


def shown(terms: Terms, node: Node) -> str:
    """Manchester syntax, with the most readable name that reads back as the same entity."""

    def name(entity: Entity) -> str:
        term = terms.describe(entity)
        names = (term["label"], re.split("[#/]", entity.iri)[-1], term["curie"])
        wanted = [terms.ontology.find(entity)]
        return next((n for n in names if n and terms.meanings(n, [type(entity)]) == wanted), entity.iri)

    return manchester.render(node, name)
