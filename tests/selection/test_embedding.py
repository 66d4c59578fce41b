import io
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from msgspec.structs import replace
from scipy.sparse import csr_array

from ontocarve.embedding import projection
from ontocarve.embedding.export import numpy_archive, word2vec_text
from ontocarve.embedding.fine_tuning import fine_tune
from ontocarve.embedding.index import Embedding
from ontocarve.embedding.owl2vec import Documents
from ontocarve.embedding.projection import IS_A, Graph
from ontocarve.embedding.spectral import NEAR_ANCESTRY, _ancestors, _truncated_svd
from ontocarve.embedding.text import passages, read_lexicon, words
from ontocarve.owl.arrays import Ragged
from ontocarve.owl.axioms import AnnotationAssertion
from ontocarve.owl.progress import unreported
from ontocarve.owl.vocabulary import IN_SUBSET
from ontocarve.selection.filters import live
from ontocarve.selection.ranker import Query, Ranker
from tests.random_ontologies import random_ontology
from tests.selection.ontologies import example, example_document, ids, names, ranker_of, stored

RELATIONS = {
    getattr(projection, name): name.lower() for name in ("IS_A", "TYPE", "DOMAIN", "RANGE", "INVERSE")
}


@pytest.mark.parametrize(
    ("axioms", "edges"),
    [
        ("SubClassOf(:A :B) SubClassOf(:B owl:Thing)", "A is_a B"),
        ("EquivalentClasses(:A :B)", "A is_a B, B is_a A"),
        ("EquivalentClasses(:A ObjectIntersectionOf(:B ObjectAllValuesFrom(:r :C)))", "A is_a B, A r C"),
        ("EquivalentClasses(:A ObjectUnionOf(:B :C))", "B is_a A, C is_a A"),
        ("SubClassOf(:A ObjectUnionOf(:B ObjectMinCardinality(2 :r :C)))", "A r C"),
        ("SubClassOf(:A ObjectSomeValuesFrom(:r ObjectUnionOf(:B ObjectHasValue(:s :c))))", "A r B, A s c"),
        ("SubClassOf(:A ObjectSomeValuesFrom(ObjectInverseOf(:r) :B))", "B r A"),
        ("SubClassOf(ObjectIntersectionOf(:B ObjectSomeValuesFrom(:r :C)) :A)", "A r C"),
        ("SubClassOf(:A ObjectComplementOf(:B)) DisjointClasses(:A :C)", ""),
        ("ObjectPropertyDomain(:r :A) ObjectPropertyRange(:r :B)", "A r B, r domain A, r range B"),
        ("ClassAssertion(:A :a) ObjectPropertyAssertion(:r :a :b)", "a r b, a type A"),
        ("SubObjectPropertyOf(:r :s) InverseObjectProperties(:s :t)", "r is_a s, s inverse t"),
    ],
)
def test_projection(axioms, edges):
    ontology = stored(axioms)
    graph = projection.project(ontology)
    name = RELATIONS | dict(enumerate(names(ontology, range(ontology.entity_count))))
    triples = zip(graph.sources, graph.relations, graph.targets, strict=True)
    assert ", ".join(sorted(" ".join(name[part] for part in triple) for triple in triples)) == edges


def test_text_is_names_and_descriptions_in_any_language_and_no_bookkeeping():
    ontology = stored(
        """Declaration(Class(:hotDog_stand)) Declaration(Class(:B))
        AnnotationAssertion(rdfs:label :B "Größe"@de) AnnotationAssertion(:shortDescription :B "big")
        AnnotationAssertion(:creationDate :B "2020") AnnotationAssertion(:subsetName :B "slim")
        AnnotationAssertion(rdfs:comment :B "see http://example.org/page")"""
    )
    assert sorted(word for _, _, text in passages(ontology) for word in words(text)) == sorted(
        ["hot", "dog", "stand", "größe", "big", "see"]
    )
    assert words("心脏病, मलेरिया") == ["心", "脏", "病", "मलेरिया"]


@pytest.mark.parametrize("model", ["spectral", "owl2vec"])
def test_subset_tags_change_no_vector(model):
    document = example_document()
    untagged = [
        a for a in document.axioms if not (type(a) is AnnotationAssertion and a.property.iri == IN_SUBSET)
    ]
    assert len(untagged) < len(document.axioms)
    stripped = ranker_of(replace(document, axioms=untagged), model)
    assert np.array_equal(stripped.embedding.units, example(model).embedding.units)


@pytest.mark.parametrize("model", ["spectral", "owl2vec"])
@pytest.mark.parametrize("method", ["blend", "nn-rank"])
def test_the_spray_ranks_high_for_football_because_of_its_text(model, method):
    def place(ranker):
        ranking = ranker.rank(Query(ids(ranker.ontology, "Football"), method))
        return names(ranker.ontology, ranking.top(len(ranking))).index("MentholSpray") / len(ranking)

    assert place(example(model)) < 0.25 < place(_without_the_sprays_definition(model))


@cache
def _without_the_sprays_definition(model):
    def is_its_definition(axiom):
        return "#MentholSpray'" in repr(axiom) and "IAO_0000115" in repr(axiom)

    document = example_document()
    return ranker_of(
        replace(document, axioms=[a for a in document.axioms if not is_its_definition(a)]), model
    )


def test_walks_follow_edges_and_are_bounded():
    ontology = example().ontology
    graph = projection.project(ontology)
    documents = Documents(ontology, graph, read_lexicon(ontology))
    starts = np.flatnonzero(live(ontology))
    walks = documents.walks(starts, 3, np.random.default_rng(0))
    linked = {frozenset(ends) for ends in zip(graph.sources, graph.targets, strict=True)}
    assert [walks[i][0] for i in range(len(walks))] == list(starts)
    assert np.diff(walks.offsets).max() == 7
    assert all(frozenset(step) in linked for i in range(len(walks)) for step in pairwise(walks[i][::2]))


def test_the_truncated_svd_agrees_with_an_exact_one():
    random = np.random.default_rng(0)
    left, right = random.standard_normal((60, 6), np.float32), random.standard_normal((6, 40), np.float32)
    found = _truncated_svd(csr_array(left), csr_array(right), 20, unreported)
    u, values, _ = np.linalg.svd(left @ right, full_matrices=False)
    assert found @ found.T == pytest.approx(u * values @ u.T, abs=0.02)


@pytest.mark.parametrize("model", ["spectral", "fused"])
@pytest.mark.parametrize(
    "axioms", ["", "Declaration(Class(:A))", "Declaration(Class(<urn:>)) SubClassOf(:A :A)"]
)
def test_an_ontology_with_next_to_nothing_is_embedded(model, axioms, tmp_path):
    ranker = ranker_of(axioms, model)
    ranker.embedding.save(tmp_path)
    assert np.isfinite(Embedding.open(tmp_path).units).all()
    assert len(Embedding.open(tmp_path)) == ranker.ontology.entity_count


@pytest.mark.parametrize("seed", range(20))
def test_any_ontology_gets_finite_scores(seed):
    ranker = ranker_of(random_ontology(seed, "everything", annotated=True))
    query = Query(np.flatnonzero(live(ranker.ontology))[:2])
    assert np.isfinite(ranker.rank(query).scores).all()
    assert 2 <= ranker.automatic_size(query) <= len(ranker.rank(query))


def test_structure_alone_ranks_an_ontology_without_labels():
    ranker = ranker_of(" ".join(f"SubClassOf(:{n} :{n % 5})" for n in range(5, 50)))
    top = ranker.rank(Query(ids(ranker.ontology, "7"))).top(10)
    assert {int(name) % 5 for name in names(ranker.ontology, top)} == {2}


def test_a_saved_embedding_ranks_the_same(tmp_path):
    ranker = example()
    ranker.embedding.save(tmp_path)
    query, reopened = (
        Query(ids(ranker.ontology, "Football Soup")),
        Ranker(ranker.ontology, Embedding.open(tmp_path)),
    )
    assert reopened.rank(query).scores == pytest.approx(ranker.rank(query).scores, abs=1e-5)


def test_fine_tuning_draws_a_set_together_and_moves_nothing_else():
    base, members = example().embedding, ids(example().ontology, "Football Soup Flute Rain")
    others = ids(example().ontology, "Aspirin Hotel Opera Ankle")
    tuned = fine_tune(base, Ragged.of([members, others]), epochs=100)

    def spread(embedding):
        return embedding.units[members].var(axis=0).sum()

    assert spread(tuned) < 0.95 * spread(base)
    rest = np.setdiff1d(np.arange(len(base)), [*members, *others])
    assert tuned.units[rest] == pytest.approx(base.units[rest], abs=1e-6)


def test_gensim_and_numpy_read_the_exports(tmp_path):
    ontology, embedding = example().ontology, example().embedding
    (tmp_path / "vectors.txt").write_bytes(b"".join(word2vec_text(ontology, embedding)))
    text = pytest.importorskip("gensim.models").KeyedVectors.load_word2vec_format(tmp_path / "vectors.txt")
    archive = np.load(io.BytesIO(b"".join(numpy_archive(ontology, embedding))), allow_pickle=False)
    assert text.index_to_key == archive["iris"].tolist()
    assert len(text) == sum(ontology.counts().values()) - ontology.axiom_count
    terms = np.array([ontology.iris.equal_to(iri)[0] for iri in text.index_to_key])
    assert np.array_equal(archive["vectors"], embedding.vectors(terms))
    assert text.vectors == pytest.approx(archive["vectors"], abs=1e-5)


def test_a_term_with_many_edges_keeps_its_parents_though_it_passes_none_on():
    # Term 0 has 20 parents, and term 1 has term 0.
    sources, targets = np.array([0] * 20 + [1]), np.array([*range(2, 22), 0])
    found = _ancestors(Graph(22, sources, np.full(21, IS_A), targets), NEAR_ANCESTRY)
    assert np.diff(found.indptr)[:2].tolist() == [21, 1]
