"""Kinds and parts, identifiers, verdicts and phrases as evidence of a topic."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontocarve.embedding.branches import Branches
from ontocarve.embedding.identifiers import UNORDERED
from ontocarve.embedding.index import Embedding
from ontocarve.embedding.part_whole import part_whole_properties
from ontocarve.owl.arrays import Ragged
from ontocarve.selection.filters import in_branches, live
from ontocarve.selection.phrases import terms_for
from ontocarve.selection.ranker import Query, Ranker
from ontocarve.selection.reasons import reasons
from tests.selection.ontologies import example, ids, names, ranker_of, stored

KIDNEY = (
    "Kidney LeftKidney RightKidney Nephron Glomerulus Tubule ProximalTubule DistalTubule Pelvis Calyx Capsule"
)


def some(term, property, filler):
    return f"SubClassOf(:{term} ObjectSomeValuesFrom(:{property} :{filler}))"


@cache
def body():
    axioms = [
        "SubObjectPropertyOf(:wraps :partOf) SubClassOf(:Kidney :Organ) SubClassOf(:Liver :Organ)",
        "SubClassOf(:LeftKidney :Kidney) SubClassOf(:RightKidney :Kidney)",
        "SubClassOf(:ProximalTubule :Tubule) SubClassOf(:DistalTubule :Tubule)",
        "EquivalentClasses(:Calyx ObjectIntersectionOf(:Cavity ObjectSomeValuesFrom(:partOf :Pelvis)))",
        *(some(part, "partOf", "Kidney") for part in ("Nephron", "Pelvis")),
        *(some(part, "partOf", "Nephron") for part in ("Glomerulus", "Tubule")),
        some("Capsule", "wraps", "Kidney"),
        # None of these is a part of the kidney.
        some("KidneyArtery", "supplies", "Kidney"),
        some("Kidney", "hasPart", "Cell"),
        "SubClassOf(:KidneyStone ObjectAllValuesFrom(:partOf :Kidney))",
        *(some(f"Lobe{n}", "partOf", "Liver") for n in range(7)),
        *(f"SubClassOf(:Bone{n} :Bone)" for n in range(80)),
    ]
    return ranker_of(" ".join(axioms))


def signature(ranker, seeds, accepted="", rejected=""):
    own = ranker.ontology
    query = Query(ids(own, seeds), accepted=ids(own, accepted), rejected=ids(own, rejected))
    return set(names(own, ranker.rank(query).signature(ranker.automatic_size(query))))


def test_a_general_seed_means_its_kinds_and_parts():
    assert signature(body(), "Kidney") == set(KIDNEY.split())
    assert signature(body(), "Kidney Liver") == {*KIDNEY.split(), "Liver", *(f"Lobe{n}" for n in range(7))}


def test_examples_from_all_over_a_branch_mean_that_branch():
    assert signature(body(), "Glomerulus Calyx LeftKidney") == set(KIDNEY.split())


def test_a_seed_with_nothing_below_it_still_gets_related_terms():
    assert signature(body(), "ProximalTubule") > {"ProximalTubule", "DistalTubule", "Tubule"}


def test_a_rejected_term_takes_its_parts_along_unless_one_is_wanted():
    expected = set(KIDNEY.split()) - {"Pelvis", "Calyx"} | {"KidneyArtery"}
    assert signature(body(), "Kidney", accepted="KidneyArtery", rejected="Pelvis Organ") == expected
    assert signature(body(), "Kidney", "Tubule", "Nephron") == set(KIDNEY.split()) - {"Nephron"}


def test_the_part_whole_properties_may_be_named():
    ranker = replace(body(), part_whole=tuple(ids(body().ontology, "partOf supplies")))
    assert signature(ranker, "Kidney") == {*KIDNEY.split(), "KidneyArtery"}


def test_an_embedding_ranks_alike_when_saved_and_when_it_has_no_outline(tmp_path):
    ranker, query = body(), Query(ids(body().ontology, "Nephron Liver Bone1"))
    old = replace(ranker.embedding, context=replace(ranker.embedding.context, outline=None))
    for name, embedding in (("new", ranker.embedding), ("old", old)):
        (tmp_path / name).mkdir()
        embedding.save(tmp_path / name)
        opened = Ranker(ranker.ontology, Embedding.open(tmp_path / name))
        assert opened.rank(query).scores == pytest.approx(ranker.rank(query).scores, abs=1e-4)


def test_a_branch_follows_only_the_relations_that_are_named():
    ontology = body().ontology

    def branch(relations):
        found = in_branches(ontology, body().kinds, ids(ontology, "Kidney"), ids(ontology, relations))
        return set(names(ontology, np.flatnonzero(found)))

    assert branch("") == {"Kidney", "LeftKidney", "RightKidney"}
    assert branch("wraps") == branch("") | {"Capsule"}
    assert branch("partOf") == set(KIDNEY.split())


def test_reasons_say_where_a_term_stands():
    ontology = body().ontology

    def summaries(seed, terms):
        terms, seed = ids(ontology, terms), ids(ontology, seed)
        return [each.summary for each in reasons(body(), terms, seed.repeat(len(terms)), seed)]

    assert summaries("Kidney", "LeftKidney DistalTubule Organ KidneyArtery") == [
        "kind of Kidney",
        "part of Kidney",
        "has Kidney as a kind",
        "shares words with Kidney: kidney",
    ]
    assert summaries("Glomerulus", "Tubule") == ["part of Nephron, which also has Glomerulus as a part"]


def test_shared_words_are_whole():
    labels = {"A": "renal pelvis", "C": "pelvi ureteric junction"} | dict.fromkeys("BDEF", "bony pelvis")
    ranker = ranker_of(
        " ".join(
            f'Declaration(Class(:{k})) AnnotationAssertion(rdfs:label :{k} "{v}")' for k, v in labels.items()
        )
    )
    seed = ids(ranker.ontology, "A")
    assert reasons(ranker, ids(ranker.ontology, "B"), seed, seed)[0].words == ["pelvis"]


def test_part_whole_properties_are_known_by_iri_by_name_and_by_axioms():
    found = "isPartOf regional_part_of Structure_Is_Physical_Part_Of isLayerOf within inside same BFO_0000050"
    others = (
        "hasPart develops_from_part_of capableOfPartOf lacksPartOf isNotPartOf overlaps holds participatesIn"
    )
    ontology = stored(
        " ".join(
            f"Declaration(ObjectProperty(:{name}))"
            for name in f"{found} {others}".split()[:-1]
            if name[0] != "B"
        )
        + """ SubObjectPropertyOf(:within <http://purl.obolibrary.org/obo/BFO_0000050>)
        SubObjectPropertyOf(:isPartOf :overlaps) SubObjectPropertyOf(:holds :hasPart)
        InverseObjectProperties(:holds :inside) EquivalentObjectProperties(:same :within)
        SubObjectPropertyOf(ObjectPropertyChain(:within :participatesIn) :isPartOf)"""
    )
    assert set(names(ontology, part_whole_properties(ontology))) == set(found.split())


EDGES = st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=12)


@given(EDGES, EDGES)
def test_branches_agree_with_matrix_powers(kinds, parts):
    def paths(edges):
        step = np.eye(8, dtype=int)
        for upper, lower in edges:
            step[upper, lower] = 1
        return np.linalg.matrix_power(step, 8) > 0

    branches = Branches.of(*(Ragged.grouped(*np.array(e, int).reshape(-1, 2).T, 8) for e in (kinds, parts)))
    holds = paths(kinds + parts)
    for term in range(8):
        assert sorted(branches.members[term]) == list(np.flatnonzero(holds[term]))
        assert sorted(branches.heads[term]) == list(np.flatnonzero(holds[:, term]))
        assert list(branches.below(np.array([term]))) == list(holds[term])
    assert list(branches.is_kind) == list(paths(kinds)[branches.heads.values, branches.heads.rows()])


@pytest.mark.parametrize("in_batches", [True, False])
def test_identifiers_count_only_where_they_were_given_in_batches(in_batches):
    numbers = np.arange(400) if in_batches else np.random.default_rng(0).permutation(400)
    ranker = ranker_of(
        " ".join(f"SubClassOf(:T_{n} :Group{'abcdefghij'[i // 40]})" for i, n in enumerate(numbers))
    )
    places = ranker.outline.identifiers[ids(ranker.ontology, "T_9 T_10 T_100")]
    assert list(places - places[0]) == ([0, 1, 91] if in_batches else [0, 0, 0])
    assert (places[0] != UNORDERED) == in_batches


@cache
def colours():
    """Terms are told apart by shape in the hierarchy, and the topic is one colour."""
    shapes, colours = ("Cube", "Ball", "Cone", "Ring", "Disc", "Tube"), ("Crimson", "Azure", "Olive", "Ivory")
    return ranker_of(
        " ".join(f"SubClassOf(:{c}{s}{n} :{s})" for s in shapes for c in colours for n in "ABCDEFGH")
    )


def test_verdicts_teach_what_the_seed_left_open():
    ranker = colours()
    own = ranker.ontology
    wanted = ids(own, "CrimsonCubeB CrimsonCubeC CrimsonBallA")
    seed, wrong = ids(own, "CrimsonCubeA"), ids(own, "AzureCubeA OliveCubeB IvoryCubeC AzureBallA")
    before, after = (
        sum(name.startswith("Crimson") for name in names(own, ranker.rank(query).top(48)))
        for query in (Query(seed), Query(seed, accepted=wanted, rejected=wrong))
    )
    assert after > 1.3 * before


def test_the_estimate_of_what_is_unfound_falls_as_a_review_runs_dry():
    ranker = colours()
    classes = np.flatnonzero(live(ranker.ontology))
    right = np.array([name.startswith("Crimson") for name in names(ranker.ontology, classes)])
    members, others = classes[right][::-1], classes[~right]
    early = Query(members[:1], accepted=members[1::6], rejected=others[::40])
    late = Query(members[:1], accepted=members[1:], rejected=others[::8])
    assert 20 <= ranker.topic(early).unfound <= 80
    assert ranker.topic(late).unfound < ranker.topic(early).unfound * 2 / 3


def test_many_seeds_all_count():
    ranker = colours()
    seeds = ids(
        ranker.ontology, " ".join(f"Olive{s}{n}" for s in ("Cube", "Ball", "Cone") for n in "ABCDEFG")
    )
    found = names(ranker.ontology, ranker.rank(Query(seeds)).top(48))
    assert sum(name.startswith("Olive") for name in found) >= 36


def test_every_term_may_be_judged():
    ranker = ranker_of("SubClassOf(:A :B) SubClassOf(:C :B)")
    assert signature(ranker, "A", "B", "C") == {"A", "B"}


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [("Ball games", "BallGame"), ("a spray that is cooling", "MentholSpray"), ("refereeing", "Referee")],
)
def test_a_phrase_needs_no_encoder(phrase, expected):
    ranker = example()
    [terms] = terms_for(ranker.ontology, ranker.embedding, [phrase], live(ranker.ontology))
    assert names(ranker.ontology, terms)[0] == expected


def test_kinds_that_only_a_reasoner_finds_count_where_the_hierarchy_is_not_stated():
    located = "ObjectIntersectionOf(:Disease ObjectSomeValuesFrom(:site :{}))"
    ranker = ranker_of(
        f"EquivalentClasses(:Cardiopathy {located.format('Heart')}) SubClassOf(:Valve :Heart)"
        + " ".join(f"EquivalentClasses(:D{n} {located.format(f'S{n}')})" for n in range(40))
        + " ".join(f"SubClassOf(:S{n} :{'Valve' if n < 7 else 'Lung'})" for n in range(40))
    )
    assert signature(ranker, "Cardiopathy") == {"Cardiopathy", *(f"D{n}" for n in range(7))}


@pytest.mark.parametrize("phrase", ["hammer", "the big hammers"])
def test_a_phrase_finds_a_word_that_only_one_term_has(phrase):
    ranker = ranker_of("SubClassOf(:Hammer :Tool) SubClassOf(:Saw :Tool)")
    [terms] = terms_for(ranker.ontology, ranker.embedding, [phrase], live(ranker.ontology))
    assert names(ranker.ontology, terms) == ["Hammer"]


@pytest.mark.parametrize("shape", ["chain", "equivalents"])
def test_branches_stay_linear_in_size_and_below_stays_exact(shape):
    terms = np.arange(1, 2000)
    uppers, lowers = (
        (terms - 1, terms) if shape == "chain" else (np.r_[0 * terms, terms], np.r_[terms, 0 * terms])
    )
    branches = Branches.of(Ragged.grouped(uppers, lowers, 2000), Ragged.of([[]] * 2000))
    assert len(branches.heads.values) <= 100 * 2000
    assert branches.below(np.array([0])).all()
