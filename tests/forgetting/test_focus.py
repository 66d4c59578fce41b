"""Forgetting from a part of the module gives an interpolant of the whole."""

from random import Random
from types import SimpleNamespace

import pytest

from ontocarve.extraction.folder import OpenFragment
from ontocarve.extraction.index import LocalityIndex
from ontocarve.forgetting import focus, folder, interpolants, redaction
from ontocarve.forgetting.helpers import meanings
from ontocarve.forgetting.opaque import renamed
from ontocarve.forgetting.provenance import Provenance
from ontocarve.owl.axioms import Annotation, AnnotationAssertion, SubClassOf
from ontocarve.owl.expressions import AnnotationProperty, Class, Literal
from ontocarve.owl.name_index import store_name_index
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.storing import store_ontology
from ontocarve.owl.terms import Terms
from ontocarve.owl.vocabulary import COMMENT, LABEL, OBO
from ontocarve.reasoning.el.profile import is_plain_el
from ontocarve.reasoning.el.theory import entailed
from tests.forgetting.finite_models import Interpretations, every
from tests.forgetting.trials import BEYOND_TABLES, EXAMPLES, axioms_of, names_in, problem
from tests.random_ontologies import PROFILES


@pytest.fixture(autouse=True)
def parts_left_out(monkeypatch):
    """Focuses on modules of any size, and lists how many axioms each run left alone."""
    counts = []

    def counting(index, module, forgotten):
        places = focus.focus(index, module, forgotten)
        counts.append(len(module) - len(places))
        return places

    monkeypatch.setattr(focus, "SMALLEST_MODULE", 0)
    monkeypatch.setattr(focus, "LARGEST_SHARE", 1)
    monkeypatch.setattr(interpolants, "focus", counting)
    return counts


def forget(path, axioms, iri, helpers="allow"):
    path.mkdir()
    store_ontology(path / "source", [Ontology(axioms=list(axioms))])
    stored = StoredOntology(path / "source")
    store_name_index(path / "names", stored)
    source = SimpleNamespace(terms=Terms(path / "names", stored), sha256="")
    parameters = {"forget": [iri], "helpers": helpers, "time_limit": 60}
    return folder.save_interpolant(path, source, LocalityIndex.build(stored), parameters), OpenFragment(
        path
    ).stored


@pytest.mark.parametrize("profile", PROFILES)
def test_models_and_sources_agree_with_brute_force(tmp_path, parts_left_out, profile):
    checked = 0
    for seed in range(60):
        axioms, _ = problem(seed, profile, size=8, leave_out=BEYOND_TABLES)
        if not names_in(axioms):
            continue
        gone, path = Random(seed).choice(names_in(axioms)), tmp_path / str(seed)
        _, fragment = forget(path, axioms, gone.iri)
        assert fragment.find(gone) is None
        helpers, module = meanings(fragment), Provenance(path)
        meant = [renamed(axiom, helpers) for axiom in fragment.axioms()]
        tables = Interpretations(
            axioms, set(names_in(axioms)) - {gone} | set(helpers.values()), 2, Random(seed)
        )
        if tables.fits:
            assert tables.projected(every(map(tables.satisfies, axioms))) == tables.models(meant), seed
            for number, axiom in enumerate(meant):
                premises = every(map(tables.satisfies, module.stored.axioms(module.sources(number)[0])))
                assert not premises & ~tables.satisfies(axiom), (seed, axiom)
            checked += parts_left_out[-1] > 0
    assert checked > 10


def test_a_property_that_is_not_simple_is_not_counted(tmp_path):
    axioms = axioms_of("""SubClassOf(:Twin ObjectMinCardinality(2 :r)) SubObjectPropertyOf(:r :s)
        SubObjectPropertyOf(ObjectPropertyChain(:p :q) :s)""")
    _, fragment = forget(tmp_path / "out", axioms, EXAMPLES + "r")
    assert axioms_of("SubClassOf(:Twin ObjectMinCardinality(2 :s))")[0] not in fragment.axioms()


def test_without_helpers_a_name_that_resists_leaves_the_whole_exact_to_a_depth(tmp_path, parts_left_out):
    axioms = axioms_of("""SubClassOf(:A :X) SubClassOf(:X ObjectSomeValuesFrom(:r :X)) SubClassOf(:X :B)
        SubClassOf(:Far :Away) SubClassOf(:Away :Off) SubClassOf(:Far :Off)""")
    result, fragment = forget(tmp_path / "out", axioms, EXAMPLES + "X", "forbid")
    assert (result["guarantee"], parts_left_out) == ("depth-exact", [3])
    assert set(axioms[3:]) < set(fragment.axioms())
    assert set(axioms_of("SubClassOf(:A :B) SubClassOf(:Far :Away)")) < set(fragment.axioms())


def test_a_part_states_in_el_what_its_rewriting_hides(tmp_path, parts_left_out):
    axioms = axioms_of("""SubClassOf(:A ObjectSomeValuesFrom(:r :X)) SubClassOf(:X :B) SubClassOf(:C :X)
        EquivalentClasses(:D ObjectIntersectionOf(:E ObjectSomeValuesFrom(:r :X))) SubClassOf(:A :E)
        SubClassOf(:Far :Away)""")
    result, fragment = forget(tmp_path / "out", axioms, EXAMPLES + "X", "forbid")
    assert (result["guarantee"], parts_left_out) == ("model-exact", [1])
    facts = axioms_of("SubClassOf(:A :D) SubClassOf(:D ObjectSomeValuesFrom(:r :B)) SubClassOf(:Far :Away)")
    assert all(entailed(facts, filter(is_plain_el, fragment.axioms())))
    assert fragment.axioms() == sorted(fragment.axioms(), key=repr)


@pytest.mark.parametrize("most_sought", [0, 100])
def test_searching_the_texts_finds_every_mention(tmp_path, monkeypatch, most_sought):
    monkeypatch.setattr(redaction, "_MOST_SOUGHT", most_sought)
    gone, kept = Class(OBO + "GO_0001"), Class(OBO + "GO_0002")
    secrets = [
        "see GO:0001.",
        "obo:GO_0001",
        gone.iri,
        "A GROSSE, heart-valve",
        "große heart valve",
        "go:0001",
    ]
    harmless = ["grosse valve heart", "GO:00011", "", "große"]

    def note(text):
        return Annotation(AnnotationProperty(COMMENT), Literal(text))

    axioms = [
        SubClassOf(gone, kept),
        AnnotationAssertion(AnnotationProperty(LABEL), gone.iri, Literal("grosse heart valve")),
        SubClassOf(kept, Class(OBO + "GO_0003"), annotations=(note(secrets[0]), note(harmless[0]))),
        *(AnnotationAssertion(AnnotationProperty(COMMENT), kept.iri, Literal(t)) for t in secrets + harmless),
    ]
    _, fragment = forget(tmp_path / "out", axioms, gone.iri)
    assert sorted(fragment.values(fragment.find(kept), [COMMENT])) == sorted(harmless)
    assert [each.annotations for each in fragment.load().axioms if isinstance(each, SubClassOf)] == [
        (note(harmless[0]),)
    ]
    assert set(fragment.texts).isdisjoint(secrets)
