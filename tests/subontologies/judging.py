"""The corpus's topics, and ELK's judgement of what is carved for them."""

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.signature import signature
from tests.oracles.facts import facts, paths, unproved

SOURCES = {
    "envo": "large/envo-2025.obo.gz",
    "foodon": "large/foodon-merged.owl.gz",
    "galen": "classic/galen.owl.gz",
    "go": "large/go-2019.obo.gz",
    "ncit": "large/ncit-disease-2018.json.gz",
    "uberon": "large/uberon.obo.gz",
}


def source_of(topic):
    """The ontology for a file of `signatures/`."""
    return topic.parents[1] / SOURCES[topic.name.partition("-")[0]]


def logical(axioms):
    return [ax.bare(axiom) for axiom in axioms if isinstance(axiom, ax.LogicalAxiom)]


def named(axioms, kind):
    return {each for each in signature(axioms) if isinstance(each, kind) and not each.built_in}


def with_existentials(axioms):
    """ELK ignores an axiom with a cardinality, so it is also told the ∃ that each one implies."""

    def weakened(concept):
        match concept:
            case ex.ObjectIntersectionOf(operands):
                return [part for operand in operands for part in weakened(operand)]
            case ex.ObjectMinCardinality(n, r, filler) | ex.ObjectExactCardinality(n, r, filler) if n:
                return [ex.ObjectSomeValuesFrom(r, filler)]
            case ex.Class() | ex.ObjectSomeValuesFrom(_, ex.Class()):
                return [concept]
        return []

    sides = (
        (a.sub, a.sup) if isinstance(a, ax.SubClassOf) else a.operands for a in axioms if _is_counting(a)
    )
    return [*axioms, *(ax.SubClassOf(a, part) for a, *rest in sides for b in rest for part in weakened(b))]


def _is_counting(axiom):
    return isinstance(axiom, ax.SubClassOf | ax.EquivalentClasses) and any(
        word in repr(axiom) for word in ("Cardinality(", "AllValuesFrom(")
    )


def broken_rules(source, result, focus):
    """By rule of the guarantee `definitions`, what a subontology lacks or has too much."""
    classes, roles = named(result, ex.Class) | focus, named(result, ex.ObjectProperty)
    expected, found = facts([source, result], classes, paths(classes, roles, 1))
    own = [
        axiom
        for axiom in source
        if (isinstance(axiom, ax.SubClassOf) and axiom.sub in focus)
        or (
            isinstance(axiom, ax.EquivalentClasses | ax.DisjointClasses)
            and focus.intersection(axiom.operands)
        )
    ]
    parents = {(a.sub, a.sup) for a in result if isinstance(a, ax.SubClassOf) and a.sup in classes}
    on_roles = [
        a
        for a in source
        if roles.issuperset(signature([a])) or type(a).__name__.endswith(("Domain", "Range"))
    ]
    return {
        "definitions": unproved(own, result),
        "hierarchy": [fact for fact in expected - found if fact[1] in classes],
        "redundant parents": [
            (a, b)
            for a, b in parents
            for c, d in parents
            if a == c and (d, b) in expected and (b, d) not in expected
        ],
        "relations": [fact for fact in expected - found if fact[0] in focus and fact[1] not in classes],
        "properties": [
            a for a in on_roles if set() < named([a], ex.ObjectProperty) <= roles and a not in result
        ],
        "invented": unproved(result, with_existentials(source)),
    }
