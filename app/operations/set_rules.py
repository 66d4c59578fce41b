"""The rule of a term set: branches as SNOMED CT's constraint language writes them, and class expressions."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ontocarve.formats import manchester
from ontocarve.formats.concepts import read_concept
from ontocarve.operations.classifications import classification_of
from ontocarve.operations.ontology import OpenOntology
from ontocarve.operations.queries import QueryRequest, query
from ontocarve.owl.arrays import Array
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import Class
from ontocarve.owl.hierarchy import Hierarchy
from ontocarve.owl.terms import Terms

_DEEPEST = 50
_OPERATORS_IN_A_LABEL = 5
_TOKEN = re.compile(
    r"""<\w+:\S*?>|\|[^|]*\||(?<!\w)'[^']*'|"[^"]*"|[()]|(?<![^\s)])(?:AND|OR|MINUS)(?![^\s(])""", re.I
)
_BRANCH = re.compile(r"(<<|<(?!\w+:\S*>))\s*(.+)", re.DOTALL)
_IRI = re.compile(r"(?<=[<'])\w+:[^\s<>']+(?=[>'])")
_OPERATIONS: dict[str, Callable[..., set[str]]] = {
    "AND": set.intersection,
    "OR": set.union,
    "MINUS": set.difference,
}


class RuleMatches(NamedTuple):
    iris: set[str]
    rule: str
    """The rule with an IRI for each name, so that it survives a change of label."""
    excluded: frozenset[str] = frozenset()
    """What MINUS takes out."""


def apply_rule(ontology: OpenOntology, rule: str, depth: int = 0) -> RuleMatches:
    """The terms that a rule matches. An operation that calls this must set `derives`."""
    if not (rule := rule.strip()) or depth > _DEEPEST:
        raise InputError(
            "bad_rule", "The rule has an empty part, or nests too deeply. Try `<< A MINUS << B`."
        )
    operands, operators = _split(ontology.terms, rule)
    if len(set(operators)) > 1:
        raise InputError("bad_rule", f"{' and '.join(sorted(set(operators)))} need parentheses between them.")
    if operators:
        parts = [apply_rule(ontology, operand, depth + 1) for operand in operands]
        iris = _OPERATIONS[operators[0]](*(part.iris for part in parts))
        out = [
            each.iris if place and operators[0] == "MINUS" else each.excluded
            for place, each in enumerate(parts)
        ]
        resolved = f" {operators[0]} ".join(f"({part.rule})" for part in parts)
        return RuleMatches(iris, resolved, frozenset[str]().union(*out) - iris)
    if rule[0] + rule[-1] == "()" and _is_balanced(rule[1:-1]):
        return apply_rule(ontology, rule[1:-1], depth + 1)
    return _clause(ontology, rule)


def renamed(resolved_rule: str, successors: Callable[[str], list[str]]) -> str:
    """The rule, with each IRI that has exactly one successor replaced by it."""
    return _IRI.sub(lambda iri: found[0] if len(found := successors(iri[0])) == 1 else iri[0], resolved_rule)


def _clause(ontology: OpenOntology, text: str) -> RuleMatches:
    terms, stored = ontology.terms, ontology.stored
    if branch := _BRANCH.fullmatch(text):
        head = terms.resolve_one(branch[2])
        iris = {
            stored.iris[each] for each in _below(ontology, head).tolist() if branch[1] == "<<" or each != head
        }
        return RuleMatches(iris, f"{branch[1]} <{stored.iris[head]}>")
    if terms.meanings(text):
        iri = stored.iris[terms.resolve_one(text)]
        return RuleMatches({iri}, f"<{iri}>")
    expression = manchester.render(read_concept(terms, text), lambda entity: entity.iri)
    found = query.run(
        ontology, QueryRequest.model_construct(expression=expression, limit=stored.entity_count)
    )
    ids = stored.find_all(Class(term.iri) for term in found.items)
    return RuleMatches({stored.iris[each] for each in _usable(ontology, ids).tolist()}, expression)


def _below(ontology: OpenOntology, head: int) -> Array:
    if not isinstance(ontology.stored.entity(head), Class):
        ids = Hierarchy.of(ontology.stored).descendants(head)
        return ids[~ontology.stored.deprecated[ids]]
    return _usable(ontology, classification_of(ontology).descendants([head]))


def _usable(ontology: OpenOntology, ids: Array) -> Array:
    """Leaves out deprecated classes, and unsatisfiable ones, which are under every class."""
    ids = np.setdiff1d(ids, classification_of(ontology).unsatisfiable)
    return ids[~ontology.stored.deprecated[ids] & ~ontology.stored.built_in[ids]]


def _split(terms: Terms, rule: str) -> tuple[list[str], list[str]]:
    """The operands of the rule's outermost operators, and those operators in upper case."""
    words, depth = [], 0
    for token in _TOKEN.finditer(rule):
        depth += (token[0] == "(") - (token[0] == ")")
        if token[0].upper() in _OPERATIONS and not depth:
            words.append(token)
    ends = [*(word.start() for word in words), len(rule)]
    operands, operators, start = [], [], 0
    for place, word in enumerate(words):
        if not word[0].isupper():
            # In lower case it may be a word of a label, such as "labium minus"...
            longer = (rule[start:end].strip() for end in ends[place + 1 : place + 1 + _OPERATORS_IN_A_LABEL])
            if any(terms.meanings(text.lstrip("< ")) for text in longer):
                continue
            # ...and with no branch beside it, `and` or `or` belongs to a class expression.
            sides = (rule[at:].lstrip("( \t\n") for at in (start, word.end()))
            if word[0].upper() != "MINUS" and not any(map(_BRANCH.match, sides)):
                continue
        operands.append(rule[start : word.start()])
        operators.append(word[0].upper())
        start = word.end()
    return [*operands, rule[start:]], operators


def _is_balanced(text: str) -> bool:
    depths = np.cumsum([(token == "(") - (token == ")") for token in _TOKEN.findall(text)])
    return bool((depths >= 0).all())
