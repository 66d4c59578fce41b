"""The four rules of the guarantee `definitions`, on random ontologies and a brute-force model."""

from itertools import product
from random import Random

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.signature import signature
from ontocarve.reasoning.el.theory import inclusions
from ontocarve.subontologies.carving import carve
from tests.reasoning.cases import axioms as parsed
from tests.reasoning.chase import Chase
from tests.reasoning.el_cases import CLASSES, ROLES, classified, named, random_el


def carved(classification, focus):
    content, supporting = carve(classification, classification.stored.find_all(focus))
    return {*classification.stored.axioms(content.axiom_ids), *content.derived}, named(
        classification, supporting
    )


def follow(questions, axioms):
    pairs = [pair for question in questions for pair in inclusions(question)]
    model = Chase(axioms, [sub for sub, _ in pairs])
    return all(model.holds(sup, sub) for sub, sup in pairs)


def test_random_subontologies_keep_the_definitions_and_invent_nothing(tmp_path):
    tried = 0
    for seed in range(80):
        source = random_el(seed, size=18, individuals=False)
        classification = classified(tmp_path / str(seed), source)
        if not (classification.consistent and classification.complete):
            continue
        focus = Random(seed).sample(CLASSES, 2)
        result, supporting = carved(classification, focus)
        classes, roles = [*focus, *supporting], signature(result).intersection(ROLES)
        assert signature(result).intersection(CLASSES) <= set(classes)
        assert follow(result, source), seed
        own = [
            axiom
            for axiom in source
            if (isinstance(axiom, ax.SubClassOf) and axiom.sub in focus)
            or (isinstance(axiom, ax.EquivalentClasses) and set(focus) & set(axiom.operands))
            or (not isinstance(axiom, ax.Declaration) and signature([axiom]) <= roles)
        ]
        assert follow(own, result), seed
        whole, part = Chase(source, classes), Chase(result, classes)
        links = [ex.ObjectSomeValuesFrom(*each) for each in product(roles, classes)]
        for sub, sup in (*product(classes, classes), *product(focus, links)):
            assert whole.holds(sup, sub) == part.holds(sup, sub), (seed, sub, sup)
        parents = [(a, b) for a, b in product(classes, classes) if ax.SubClassOf(a, b) in result]
        for (a, b), (c, d) in product(parents, parents):
            assert a != c or b == d or not whole.holds(d, b) or whole.is_empty(a), (seed, a)
        tried += 1
    assert tried > 50


def test_axioms_outside_el_stay_as_stated_and_individuals_only_if_named(tmp_path):
    kept = parsed("""SubClassOf(:A ObjectAllValuesFrom(:r :B)) SubClassOf(:A ObjectHasValue(:r :named))
        FunctionalObjectProperty(:r) DisjointClasses(:A :B)""")
    rest = parsed(
        "ClassAssertion(:A :other) SubClassOf(:B ObjectAllValuesFrom(:r :C)) InverseObjectProperties(:r :s)"
    )
    result, _ = carved(classified(tmp_path / "o", kept + rest), [kept[0].sub])
    assert result == set(kept)


def test_disjoint_siblings_do_not_come_along(tmp_path):
    source = parsed(f"DisjointClasses(:A :B {' '.join(f':S{n}' for n in range(20))})")
    (pair,) = parsed("DisjointClasses(:A :B)")
    assert carved(classified(tmp_path / "o", source), pair.operands) == ({pair}, set())
