"""The EL reasoner on ELK's own test cases, and beside ELK on public ontologies."""

import zipfile
from itertools import product

import pytest

from ontocarve.formats import functional
from ontocarve.formats.reading import read_upload
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.closure import reachable, successors
from ontocarve.owl.signature import signature
from ontocarve.reasoning.el.classification import is_queryable
from ontocarve.reasoning.el.theory import entailed, superclasses
from tests.oracles.elk import classify_with_elk
from tests.reasoning.el_cases import classified, named

pytestmark = pytest.mark.slow

# ELK reads DisjointClasses(A B A) as making A empty. In OWL 2's structure, operands are a set.
LEFT_OUT = {"classification/DisjointSelf.taxonomy"}


@pytest.fixture
def cases(corpus):
    def with_suffix(suffix):
        with zipfile.ZipFile(corpus / "elk-tests.zip") as archive:
            names = [name for name in archive.namelist() if name.endswith(suffix)]
            names = [name for name in names if name not in LEFT_OUT]
            assert names
            for name in names:
                texts = (archive.read(each).decode() for each in (name.removesuffix(suffix) + ".owl", name))
                yield name, *(functional.parse(text).axioms for text in texts)

    return with_suffix


def order_of(expected, top, bottom):
    """A test for x ⊑ y in an expected taxonomy."""
    edges = []
    for axiom in expected:
        match axiom:
            case ax.SubClassOf(x, y) | ax.SubObjectPropertyOf(x, y) | ax.ClassAssertion(y, x):
                edges.append((x, y))
            case ax.NaryAxiom(sides):
                edges += product(sides, sides)
    following = successors(edges)

    def is_under(x, y):
        return not {y, bottom}.isdisjoint({x, top, *reachable(x, following), *reachable(top, following)})

    return is_under


def sides_of(axiom):
    match axiom:
        case ax.SubClassOf(sub, sup):
            return sub, sup
        case ax.EquivalentClasses(sides):
            return sides
    return ()


def entities(axioms, kind):
    return {entity for entity in signature(axioms) if isinstance(entity, kind) and not entity.built_in}


@pytest.mark.parametrize("suffix", [".taxonomy", ".instancetaxonomy"])
def test_expected_taxonomies(tmp_path, cases, suffix):
    for number, (name, axioms, expected) in enumerate(cases(suffix)):
        ours, is_under = classified(tmp_path / str(number), axioms), order_of(expected, ex.THING, ex.NOTHING)
        assert ours.consistent != is_under(ex.THING, ex.NOTHING), name
        classes, empty = entities(axioms, ex.Class), named(ours, ours.unsatisfiable)
        if ours.consistent:
            assert empty == {each for each in classes if is_under(each, ex.NOTHING)}, name
            kinds = ex.Class if suffix == ".taxonomy" else ex.Class | ex.NamedIndividual
            for each in entities(axioms, kinds) - empty:
                found = named(ours, ours.ancestors([ours.stored.find(each)]))
                assert found == {other for other in classes if is_under(each, other)}, (name, each)


def test_expected_property_taxonomies(cases):
    top, bottom = ex.TOP_OBJECT_PROPERTY, ex.BOTTOM_OBJECT_PROPERTY
    for name, axioms, expected in cases(".propertytaxonomy"):
        roles, is_under = [top, bottom, *entities(axioms, ex.ObjectProperty)], order_of(expected, top, bottom)
        pairs = list(product(roles, roles))
        found = entailed([ax.SubObjectPropertyOf(*pair) for pair in pairs], axioms)
        assert found == [is_under(*pair) for pair in pairs], name


def test_expected_query_answers(tmp_path, cases):
    for number, (name, axioms, expected) in enumerate(cases(".classquery")):
        ours = classified(tmp_path / str(number), axioms)
        is_under = order_of(expected, ex.THING, ex.NOTHING)
        assert ours.consistent != is_under(ex.THING, ex.NOTHING), name
        stated = [side for axiom in expected for side in sides_of(axiom)]
        queries = {side for side in stated if not isinstance(side, ex.Class)}
        classes = entities(axioms, ex.Class) - named(ours, ours.unsatisfiable)
        for query in filter(is_queryable, queries if ours.consistent else ()):
            above = superclasses(query, ours.stored)
            assert (above is None) == is_under(query, ex.NOTHING), name
            if above is not None:
                under = ours.under(query)
                same = named(ours, above) & named(ours, ours.classes(under))
                strict = [
                    ids[[ours.stored.entity(i) not in same for i in ids]]
                    for ids in (above, ours.classes(under))
                ]
                assert same == {c for c in classes if is_under(c, query) and is_under(query, c)}, name
                assert named(ours, ours.lowest(strict[0])) == {
                    c for c in classes if ax.SubClassOf(query, c) in expected
                }, name
                assert named(ours, ours.highest(strict[1])) == {
                    c for c in classes if ax.SubClassOf(c, query) in expected
                }, name
                members = {a for a in entities(axioms, ex.NamedIndividual) if is_under(a, query)}
                assert members <= named(ours, ours.individuals(under)), name


@pytest.mark.parametrize(("suffix", "follows"), [(".entailed", True), (".notentailed", False)])
def test_expected_entailments(cases, suffix, follows):
    for name, axioms, expected in cases(suffix):
        questions = [axiom for axiom in expected if isinstance(axiom, ax.LogicalAxiom)]
        found = entailed(questions, axioms)
        assert [q for q, answer in zip(questions, found, strict=True) if answer != follows] == [], name


def test_no_subsumption_of_elks_is_missing(tmp_path, corpus):
    files = [
        corpus / "classic/galen.owl.gz",
        corpus / "large/envo-2025.obo.gz",
        *sorted(corpus.glob("bioportal/*")),
    ]
    uploads = (read_upload(file, ignore_missing_imports=True) for file in files)
    sources = [
        [a for d in each.documents for a in d.axioms if isinstance(a, ax.LogicalAxiom)] for each in uploads
    ]
    for file, axioms, theirs in zip(files, sources, classify_with_elk(*sources), strict=True):
        ours = classified(tmp_path / file.name, axioms)
        for class_id in set(ours.stored.ids_of(ex.Class).tolist()) - set(ours.unsatisfiable.tolist()):
            found = {ours.stored.iris[each] for each in ours.ancestors([class_id]).tolist()}
            assert set(theirs.above[ours.stored.iris[class_id]]) <= found | {ex.THING.iri}, file.name
