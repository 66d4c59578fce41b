"""Reasons, metrics, hierarchy and comparison."""

from itertools import combinations, product

import pytest

from ontocarve.extraction import metrics
from ontocarve.extraction.comparison import changes, listings
from ontocarve.extraction.index import LocalityIndex
from ontocarve.extraction.options import ModuleOptions
from ontocarve.extraction.reasons import NONE, Reasons
from ontocarve.owl import expressions as ex
from ontocarve.owl.hierarchy import Hierarchy
from ontocarve.owl.signature import signature
from tests.modules.documents import axiom_set, fragment_of, indexed, iris, module_of, ontology
from tests.random_ontologies import PROFILES, random_ontology, random_signature

PETS = """
    SubClassOf(:Cat :Pet) SubClassOf(:Pet ObjectSomeValuesFrom(:owner :Person)) SubClassOf(:Person :Agent)
    SubClassOf(:Stone :Object) ClassAssertion(:Planet :earth)
"""


def explained(tmp_path, source, terms, **options):
    fragment = fragment_of(indexed(tmp_path / "source", source), tmp_path / "f", terms, **options)
    return fragment, Reasons(
        LocalityIndex.build(fragment), fragment.with_iris(terms), ModuleOptions(**options)
    )


def test_the_chain_back_to_a_requested_term(tmp_path):
    fragment, reasons = explained(tmp_path, ontology(PETS), iris("Cat Stone"), type="bot")
    agent, planet, cat, stone = fragment.with_iris(iris("Agent Planet Cat Stone"))
    assert [fragment.iris[link.cause] for link in reasons.of_entity(agent)] == iris("Person Pet Cat")
    assert [link.cause for link in reasons.of_entity(planet)] == [NONE]
    assert reasons.contributions() == [(cat, 3, 4), (stone, 1, 1)]


@pytest.mark.parametrize(("profile", "type"), list(product(PROFILES, ("bot", "top", "star"))))
def test_every_axiom_has_a_chain_of_true_links(tmp_path, profile, type):
    for seed in range(6):
        source = random_ontology(seed, profile, size=16, classes=16)
        seeds = random_signature(seed, source, 0.2)
        fragment, reasons = explained(tmp_path, source, [entity.iri for entity in seeds], type=type)
        axioms, always = (
            fragment.axioms(),
            set(module_of(source.axioms, [], "top" if type == "top" else "bot")),
        )
        credited = 0
        for axiom_id in range(len(axioms)):
            *links, last = chain = reasons.of_axiom(axiom_id)
            for link, earlier in zip(links, chain[1:], strict=True):
                assert all(
                    fragment.entity(link.cause) in signature([axioms[k.axiom_id]]) for k in (link, earlier)
                )
            if last.cause == NONE:
                assert axioms[last.axiom_id] in always
            else:
                assert fragment.entity(last.cause) in seeds & signature([axioms[last.axiom_id]])
                credited += 1
        assert sum(contribution.axioms for contribution in reasons.contributions()) == credited
        for dropped in seeds:
            smaller = set(module_of(source.axioms, seeds - {dropped}, type))
            assert reasons.removable(fragment.find(dropped)) == len(axioms) - len(smaller)


def test_a_branch_is_explained_from_its_top(tmp_path):
    source = ontology("SubClassOf(:A :B) SubClassOf(:B :C)")
    fragment, reasons = explained(tmp_path, source, iris("C"), type="mireot", branch_from=iris("C"))
    assert [fragment.iris[link.cause] for link in reasons.of_entity(0)] == iris("B C")
    assert reasons.removable(2) is None


def test_an_interpolants_axiom_may_have_no_chain(tmp_path):
    index = indexed(tmp_path / "o", ontology("SubClassOf(:A :B) SubClassOf(:C :D)"))
    reasons = Reasons(index, index.stored.with_iris(iris("A")), None)
    assert (reasons.of_axiom(0), reasons.of_axiom(1)) == ([(0, 0)], [])


def test_metrics_by_hand(tmp_path):
    # The paths are A–B, B–C, B–r and C–r of length 1, and A–C and A–r of length 2. Nothing reaches D.
    stated = "SubClassOf(:A :B) SubClassOf(:B ObjectSomeValuesFrom(:r :C)) SubClassOf(:D owl:Thing)"
    stored = indexed(tmp_path / "o", ontology(stated + "SubClassOf(:C owl:Thing)")).stored
    assert (metrics.size(stored), metrics.inherent_richness(stored)) == (5, 1 / 4)
    assert metrics.paths(stored) == (8, pytest.approx(5 / 10), None)


@pytest.mark.parametrize("seed", range(5))
def test_path_metrics_equal_floyd_warshall(tmp_path, seed):
    stored = indexed(tmp_path / "o", random_ontology(seed, size=10, classes=14)).stored

    def counted(axioms):
        return {e for e in signature(axioms) if not e.built_in and not isinstance(e, ex.Datatype)}

    entities = counted(stored.load().axioms)
    length = dict.fromkeys(product(entities, repeat=2), float("inf"))
    length |= {pair: 1 for axiom in stored.axioms() for pair in product(counted([axiom]), repeat=2)}
    for via, a, b in product(entities, repeat=3):
        length[a, b] = min(length[a, b], length[a, via] + length[via, b])
    lengths = [length[pair] for pair in combinations(entities, 2)]
    expected = sum(n for n in lengths if n < float("inf")), sum(1 / n for n in lengths) / len(lengths)
    assert metrics.paths(stored)[:2] == pytest.approx(expected)


def test_large_fragments_are_sampled_and_say_so(tmp_path, monkeypatch):
    tree = " ".join(f"SubClassOf(:C{number} :C{number // 3})" for number in range(1, 300))
    stored = indexed(tmp_path / "o", ontology(tree)).stored
    exact = metrics.paths(stored)
    monkeypatch.setattr(metrics, "MOST_EXACT", 150)
    sampled = metrics.paths(stored)
    assert (exact.sampled_from, sampled.sampled_from) == (None, 75)
    assert sampled == metrics.paths(stored)
    assert sampled[:2] == pytest.approx(exact[:2], rel=0.05)


def test_a_cycle_at_the_top_is_among_the_roots(tmp_path):
    stated = "EquivalentClasses(:A :B) SubClassOf(:C :A) SubClassOf(:D owl:Thing)"
    stored = indexed(tmp_path / "o", ontology(stated)).stored
    assert [
        stored.iris[root] for root in stored.ids_of(ex.Class) if Hierarchy.of(stored).is_root[root]
    ] == iris("A B D")


def test_changes_by_section(tmp_path):
    old = indexed(
        tmp_path / "old", ontology('SubClassOf(:A :B) AnnotationAssertion(rdfs:label :A "a")')
    ).stored
    stated = """SubClassOf(Annotation(rdfs:comment "c") :A :B) SubClassOf(:A :C)
        AnnotationAssertion(rdfs:label :A "b")"""
    new = indexed(tmp_path / "new", ontology(stated)).stored
    found = [
        (listing.section, direction, set(listing.axioms(places)))
        for direction, listing, places in changes(listings(old), listings(new))
        if len(places)
    ]
    assert found == [
        ("terms", "added", axiom_set("Declaration(Class(:C))")),
        ("logic", "added", axiom_set("SubClassOf(:A :C)")),
        ("annotations", "added", axiom_set('AnnotationAssertion(rdfs:label :A "b")')),
        ("annotations", "removed", axiom_set('AnnotationAssertion(rdfs:label :A "a")')),
        ("annotations", "added", axiom_set('SubClassOf(Annotation(rdfs:comment "c") :A :B)')),
    ]
