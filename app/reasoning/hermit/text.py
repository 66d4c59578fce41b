"""Our axioms as the functional syntax that HermiT reads."""

import re
from collections.abc import Iterable
from hashlib import sha256

from ontocarve.formats.functional import render
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.signature import rewritten
from ontocarve.owl.vocabulary import DATATYPE_MAP, XSD
from ontocarve.reasoning.hermit.counterexamples import FRESH, SOME_VALUE
from ontocarve.reasoning.hermit.datatypes import is_opaque

MOST_PAIRED = 100
"""HermiT takes a disjointness apart into pairs, so a longer one is told in another way."""
_DATATYPE = re.compile(r'"\^\^<([^>]*)>')


def as_text(axioms: Iterable[ax.Axiom]) -> str:
    plain = (each for axiom in axioms for part in _without_repeats(axiom) for each in _without_pairs(part))
    return "\n".join(map(_line, plain))


def has_opaque_literals(text: str) -> bool:
    """Whether a result of `as_text` stands for any. This spares most ontologies a walk over every axiom."""
    return f"{FRESH}value" in text or SOME_VALUE.datatype in text


def _line(axiom: ax.Axiom) -> str:
    text = render(axiom)
    if all(iri in DATATYPE_MAP or iri == SOME_VALUE.datatype for iri in _DATATYPE.findall(text)):
        return text
    told = [rewritten(axiom, _comparable)]
    # HermiT never relates an opaque constant to a data range, so an assertion is told in both ways.
    match axiom:
        case ax.DataPropertyAssertion(p, a, value):
            told.append(ax.ClassAssertion(rewritten(ex.DataHasValue(p, value), _comparable), a))
        case ax.NegativeDataPropertyAssertion(p, a, value):
            lacks = ex.ObjectComplementOf(ex.DataHasValue(p, value))
            told = [ax.ClassAssertion(rewritten(lacks, _comparable), a)]
    return "\n".join(map(render, told))


def _comparable(value: ex.Node) -> ex.Node | None:
    """Each opaque literal becomes a set of its own in its datatype, or a constant where one must be."""
    match value:
        case ex.DataHasValue(p, literal) if is_opaque(literal):
            return ex.DataSomeValuesFrom(p, _singleton(literal))
        case ex.DataOneOf(literals) if any(map(is_opaque, literals)):
            sets = [_singleton(each) if is_opaque(each) else ex.DataOneOf((each,)) for each in literals]
            return ex.junction(ex.DataUnionOf, sets)
        case ex.Literal() if is_opaque(value):
            return ex.Literal(_digest(value), SOME_VALUE.datatype)
    # A bound stays as it is.
    return value if isinstance(value, ex.Facet) else None


def _singleton(literal: ex.Literal) -> ex.DataRange:
    return ex.DataIntersectionOf(
        (ex.Datatype(f"{FRESH}value{_digest(literal)}"), ex.Datatype(literal.datatype))
    )


def _without_pairs(axiom: ax.Axiom) -> list[ax.Axiom]:
    """Many things differ if a fresh functional property gives each a number of its own."""
    match axiom:
        case ax.DisjointUnion(defined, operands) if len(operands) > MOST_PAIRED:
            covering = ax.EquivalentClasses((defined, ex.ObjectUnionOf(operands)))
            return [covering, *_without_pairs(ax.DisjointClasses(operands))]
        case ax.DisjointClasses(operands) | ax.DifferentIndividuals(operands) if len(operands) > MOST_PAIRED:
            key = ex.DataProperty(f"{FRESH}key{_digest(axiom)}")
            numbered = [(each, ex.Literal(str(n), XSD + "integer")) for n, each in enumerate(axiom.operands)]
            return [
                ax.FunctionalDataProperty(key),
                *(
                    ax.DataPropertyAssertion(key, each, number)
                    if isinstance(each, ex.Individual)
                    else ax.SubClassOf(each, ex.DataHasValue(key, number))
                    for each, number in numbered
                ),
            ]
    return [axiom]


def _digest(node: ex.Node) -> str:
    return sha256(repr(node).encode()).hexdigest()[:24]


def _without_repeats(axiom: ax.Axiom) -> list[ax.Axiom]:
    """HermiT's parser merges equal operands, which would lose "disjoint from itself"."""
    match axiom:
        case ax.DisjointClasses((a, b)) if a == b:
            return [ax.SubClassOf(a, ex.NOTHING)]
        case ax.DisjointUnion(defined, (a, b)) if a == b:
            return [ax.SubClassOf(a, ex.NOTHING), ax.SubClassOf(defined, ex.NOTHING)]
        case ax.DisjointObjectProperties((r, s)) if r == s:
            return [ax.ObjectPropertyDomain(r, ex.NOTHING)]
        case ax.DisjointDataProperties((p, q)) if p == q:
            return [ax.DataPropertyDomain(p, ex.NOTHING)]
        case ax.DifferentIndividuals((x, y)) if x == y:
            return [ax.ClassAssertion(ex.NOTHING, x)]
    return [axiom]
