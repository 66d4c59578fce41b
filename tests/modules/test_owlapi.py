"""Modules against OWL API's, which are right but for the cases that docs/modules.md lists."""

import json
from functools import cache
from random import Random

import pytest

from ontocarve.extraction.fragment import with_provenance
from ontocarve.extraction.modules import extract_module
from ontocarve.formats import functional
from ontocarve.formats.reading import read_upload
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.signature import parts
from ontocarve.owl.vocabulary import is_reserved
from tests.modules.documents import as_bytes, fragment_of, indexed, module_of
from tests.oracles.owlapi import owlapi
from tests.random_ontologies import PROFILES, random_ontology, random_signature
from tests.shared_reasoner import shared_reasoner

pytestmark = pytest.mark.slow

TYPES = ("bot", "top", "star")
CLASSIC = ("bbc-sport.ttl", "dolce.owl", "koala.owl", "obi_core.owl", "people-pets.owl", "pizza.owl")
CLASSIC += ("sio.owl", "tambis.owl", "wine.owl", "galen.owl", "brick-1.2.ttl")
QUICK_TO_CLASSIFY = ("koala.owl", "people-pets.owl", "pizza.owl", "obi_core.owl")


def is_listed(axiom):
    """Whether OWL API may wrongly call it local."""
    if isinstance(axiom, ax.HasKey | ax.DatatypeDefinition | ax.DisjointUnion | ax.SameIndividual):
        return True
    if isinstance(axiom, ax.DisjointObjectProperties):
        return any(isinstance(operand, ex.ObjectInverseOf) for operand in axiom.operands)
    return isinstance(axiom, ax.DifferentIndividuals) or any(map(is_listed_part, parts(axiom)))


def is_listed_part(part):
    match part:
        case ex.ObjectProperty(iri) | ex.DataProperty(iri):
            return is_reserved(iri)
        case ex.ObjectMinCardinality(number):
            return number >= 2
        case ex.ObjectCardinality(number):
            return number >= 1
        case ex.DataAllValuesFrom(_, ex.Datatype(iri)):
            return not is_reserved(iri)
    return isinstance(part, ex.DataAllValuesFrom)


def theirs(loaded, iris, type):
    with loaded.module(iris, type) as module:
        return set(functional.parse(module.functional(logical=True)).axioms)


def compare(axioms, signatures):
    """Ours hold OWL API's modules, and equal them once the listed kinds of axiom are taken out."""
    # OWL API renames anonymous individuals, and reads DisjointClasses(A A) as another axiom.
    axioms = [a for a in axioms if not any(isinstance(part, ex.AnonymousIndividual) for part in parts(a))]
    axioms = [a for a in axioms if not isinstance(a, ax.NaryAxiom) or len(set(a.operands)) > 1]
    for chosen, exact in ((axioms, False), ([a for a in axioms if not is_listed(a)], True)):
        with owlapi().load(as_bytes(Ontology(axioms=chosen)), "functional") as loaded:
            for seeds in signatures:
                for type in TYPES:
                    ours = set(map(ax.bare, module_of(chosen, seeds, type)))
                    expected = theirs(loaded, [entity.iri for entity in seeds], type)
                    assert ours == expected if exact else ours >= expected, (type, seeds)


@pytest.mark.parametrize("profile", PROFILES)
def test_generated_ontologies(profile):
    for seed in range(12):
        source = random_ontology(seed, profile, size=14, classes=14)
        compare(source.axioms, [random_signature(seed, source, 0.2)])


@pytest.mark.parametrize("type", [*TYPES, "mireot"])
def test_a_fragment_of_a_dl_ontology_is_dl(tmp_path, type):
    for seed in range(4):
        source = random_ontology(seed, size=20, annotated=True)
        terms = [entity.iri for entity in random_signature(seed, source, 0.2)]
        fragment = fragment_of(indexed(tmp_path / f"{seed}", source), tmp_path / "f", terms, type=type)
        with owlapi().load(
            as_bytes(with_provenance(fragment.load(), "0", terms, {})), "functional"
        ) as loaded:
            assert loaded.violations() == []


@pytest.fixture(scope="module")
def index_of(corpus, tmp_path_factory):
    @cache
    def index(name):
        documents = read_upload(corpus / name, ignore_missing_imports=True).documents
        return indexed(tmp_path_factory.mktemp("source") / "o", *documents)

    return index


def drawn(stored, size):
    ids = Random(size).sample(stored.ids_of(ex.Class).tolist(), size)
    return set(map(stored.entity, ids))


@pytest.mark.parametrize("name", CLASSIC)
def test_classic_ontologies(index_of, name):
    stored = index_of(f"classic/{name}.gz").stored
    declarations = [ax.Declaration(stored.entity(i)) for i in range(stored.entity_count)]
    compare([*declarations, *stored.axioms()], [drawn(stored, 8)])


@pytest.mark.parametrize("name", QUICK_TO_CLASSIFY)
def test_hermit_finds_the_same_subsumptions_in_classic_ontologies(index_of, name):
    index = index_of(f"classic/{name}.gz")
    seeds = drawn(index.stored, len(index.stored.ids_of(ex.Class)) // 4)

    def subsumptions(axioms):
        hierarchy = shared_reasoner().load([*axioms, *map(ax.Declaration, seeds)]).hierarchy()
        return {(sub, sup) for sub in seeds for sup in hierarchy.superclasses(sub) & (seeds | {ex.NOTHING})}

    star = extract_module(index, index.stored.find_all(seeds))
    assert subsumptions(index.stored.axioms(star.axiom_ids)) == subsumptions(index.stored.axioms())


def test_recorded_module_sizes(corpus, index_of):
    rows = [json.loads(line) for line in (corpus / "expected/modules.jsonl").read_text().splitlines()]
    assert rows
    for row in rows:
        index = index_of(row["file"])
        module = extract_module(index, index.stored.with_iris(row["terms"]), row["method"])
        assert len(module.axiom_ids) == row["logical_axioms"], (row["file"], row["method"], len(row["terms"]))
