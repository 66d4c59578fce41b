from random import Random

import pytest

from ontocarve.distance.committees import Projector
from ontocarve.distance.simplification import Simplifier
from ontocarve.distance.table import concepts_of
from ontocarve.operations import committee_tables
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.errors import InputError, OntocarveWarning
from ontocarve.reasoning.hermit import Reasoner, Verdict
from ontocarve.reasoning.hermit.cells import Cell
from ontocarve.reasoning.hermit.membership import Memberships
from tests.reasoning.cases import NS, axioms
from tests.reasoning.test_membership import inconsistent, plain_cell
from tests.shared_reasoner import shared_reasoner

NOT_PLAIN = "SubClassOf(:Person ObjectSomeValuesFrom(:mother :Person)) ClassAssertion(:Person :p0)"
PLAIN_AXIOMS = [
    "SubClassOf(:A :B)",
    "SubClassOf(:C :D)",
    "EquivalentClasses(:B :E)",
    "DisjointClasses(:A :C :F)",
    "DisjointClasses(:E :F)",
    "ObjectPropertyDomain(:r :A)",
    "ObjectPropertyRange(:s :F)",
    "ObjectPropertyRange(:t :D)",
    "DataPropertyDomain(:size :C)",
    "DataPropertyRange(:size xsd:decimal)",
    "SubDataPropertyOf(:size :value)",
    "SubObjectPropertyOf(:r :t)",
    "InverseObjectProperties(:s :u)",
    "SymmetricObjectProperty(:t)",
    "DifferentIndividuals(:a :b :c)",
]
OTHER_AXIOMS = [
    "FunctionalObjectProperty(:r)",
    "InverseFunctionalObjectProperty(:s)",
    "FunctionalDataProperty(:size)",
    "TransitiveObjectProperty(:u)",
    "SubClassOf(:B ObjectAllValuesFrom(:t :D))",
    "SubClassOf(:D ObjectSomeValuesFrom(:s :F))",
    "SubClassOf(ObjectSomeValuesFrom(:t :C) :B)",
]


def random_data(random, schema):
    def one():
        return random.choice([":a", ":b", ":c", ":d", ":e", ":f", "_:x"])

    numbers = ['"1"^^xsd:integer', '"01"^^xsd:int', '"2.5"^^xsd:decimal', '"7"^^xsd:byte']
    lines = [f"ClassAssertion(:{random.choice('ABCDF')} {one()})" for _ in range(3)]
    lines += [
        f"ObjectPropertyAssertion(:{random.choice('rst')} {one()} :{random.choice('abc')})" for _ in range(4)
    ]
    lines += [f"DataPropertyAssertion(:size {one()} {random.choice(numbers)})" for _ in range(2)]
    lines += [f'DataPropertyAssertion(:value {one()} "{colour}")' for colour in ("red", "red", "blue")]
    return " ".join([*lines, *schema])


def default_table(ontology):
    backend = ontology._backend
    return committee_tables.table_of(backend, backend.product("committee", ontology.medoid().committee))


def cells_of(ontology, feature):
    return [row.memberships[0] for row in ontology.memberships(ontology.committee(features=[feature]))]


@pytest.fixture
def no_hermit(monkeypatch):
    monkeypatch.setattr(Projector, "_started", lambda *_: pytest.fail("HermiT was started."))


@pytest.fixture
def warm_hermit(monkeypatch):
    monkeypatch.setattr(
        Reasoner, "load", lambda _, stated, load=Reasoner.load: load(shared_reasoner(), stated)
    )


@pytest.mark.slow
@pytest.mark.parametrize("beyond", [0, 3], ids=["plain", "beyond"])
def test_every_cell_agrees_with_plain_consistency_checks(loaded, warm_hermit, beyond):
    seen, kinds = set(), set()
    for seed in range(12):
        random = Random(seed)
        text = random_data(random, random.sample(PLAIN_AXIOMS, 8) + random.sample(OTHER_AXIOMS, beyond))
        ontology, stated = loaded(text), axioms(text)
        if inconsistent(stated):
            with pytest.raises(InputError, match="inconsistent"):
                ontology.medoid()
            continue
        table, stored = default_table(ontology), ontology._backend.stored
        features = concepts_of(feature.key for feature in table.features)
        individuals = list(map(stored.entity, stored.ids_of(ex.NamedIndividual).tolist()))
        assert table.cells.tolist() == [[plain_cell(stated, f, a) for a in individuals] for f in features], (
            seed
        )
        assert len({column.tobytes() for column in table.cells}) == len(features)
        seen.update(table.cells.ravel().tolist())
        kinds.update(map(type, features))
    assert seen == {Cell.IN, Cell.OUT, Cell.UNKNOWN}
    assert kinds == {
        ex.Class,
        ex.ObjectSomeValuesFrom,
        ex.ObjectHasValue,
        ex.DataSomeValuesFrom,
        ex.DataHasValue,
    }


@pytest.mark.parametrize(
    ("datatype", "spelling"),
    [
        ("int", "{}"),
        ("double", "{}.5E-3"),
        ("date", "2001-02-1{}"),
        ("gYear", "199{}"),
        ("dateTime", "2001-02-03T1{}:00:00Z"),
        ("dateTime", "2001-02-03T1{}:00:00"),
    ],
)
def test_nearer_values_are_nearer(loaded, no_hermit, datatype, spelling):
    values = (f'DataPropertyAssertion(:at :p{n} "{spelling.format(n)}"^^xsd:{datatype})' for n in range(6))
    ontology = loaded(" ".join(values))
    near = ontology.neighbors("p0")
    assert [(each.iri, each.tied) for each in near] == [(f"{NS}p{n}", 1) for n in range(1, 6)]
    # A feature reads back as it is shown.
    (feature,) = ontology.distance("p2", "p3").features
    assert cells_of(ontology, feature.expression) == ["unknown"] * 3 + ["in"] * 3


def test_hermit_orders_dates_too(loaded, warm_hermit):
    days = (f'DataPropertyAssertion(:born :p{n} "2001-02-1{n}"^^xsd:date)' for n in range(2))
    ontology = loaded(
        f"{' '.join(days)} FunctionalDataProperty(:born) ClassAssertion(:Person :q) {NOT_PLAIN}"
    )
    assert cells_of(ontology, 'born some xsd:date[>= "2001-02-11"^^xsd:date]') == ["out", "in", "unknown"]


def test_equal_literals_are_equal_in_any_datatype(loaded, warm_hermit):
    day = '"2020-01-01"^^xsd:date'
    ontology = loaded(f"DataPropertyAssertion(:born :ann {day}) SubClassOf(DataHasValue(:born {day}) :Baby)")
    assert cells_of(ontology, "Baby") == ["in"]


def test_those_who_differ_two_steps_away_are_apart_and_look_alikes_tie(loaded, no_hermit):
    kinds = {"a": "Oak", "b": "Oak", "c": "Oak", "d": "Elm", "e": "Elm"}
    ontology = loaded(
        " ".join(
            f"ObjectPropertyAssertion(:owns :{who} :{who}Garden) ClassAssertion(:{kind} :{who}Tree) "
            f"ObjectPropertyAssertion(:has :{who}Garden :{who}Tree)"
            for who, kind in kinds.items()
        )
    )
    assert "owns some (has some Oak)" in [each.expression for each in ontology.distance("a", "d").features]
    assert ontology.distance("a", "d").distance > ontology.distance("a", "b").distance
    named = ontology.committee()
    assert [each.expression for each in named.features] == ["Elm", "Oak"]
    assert [(each.distance, each.tied) for each in ontology.neighbors("a", committee=named, limit=1)] == [
        (0, 9)
    ]


def test_a_thousand_rare_values_do_not_drown_a_class(loaded, no_hermit):
    ontology = loaded(
        " ".join(
            f'ClassAssertion(:C{n % 2} :i{n}) DataPropertyAssertion(:tag :i{n} "{n // 2}")'
            for n in range(2000)
        )
    )
    assert len(default_table(ontology).features) < 100
    assert ontology.distance("i0", "i2").distance < ontology.distance("i0", "i1").distance / 4


def test_a_long_list_of_different_individuals_needs_no_pairs(loaded, no_hermit):
    names = [f":i{n}" for n in range(5000)]
    ontology = loaded(
        f"DifferentIndividuals({' '.join(names)})" + "".join(f"ClassAssertion(:C {n})" for n in names)
    )
    assert ontology.committee().features[0].members == 5000
    assert ontology.distance("i1", "i2").distance == 0


def test_a_default_that_timed_out_is_resumed_by_the_next_question(loaded, warm_hermit, monkeypatch):
    ontology, columns = (
        loaded(f"{NOT_PLAIN} ClassAssertion(:Cat :tom) DisjointClasses(:Cat :Person)"),
        Memberships.columns,
    )

    def cut_short(self, features, progress, known):
        """Decides the first feature alone."""
        cells = columns(self, features, progress, known=known)
        cells[1:][cells[1:] == Cell.OUT] = Cell.UNDETERMINED
        return cells

    monkeypatch.setattr(Memberships, "columns", cut_short)
    with pytest.warns(OntocarveWarning, match="undetermined"):
        first = ontology.distance("p0", "tom")
    second, third = ontology.distance("p0", "tom"), ontology.distance("p0", "tom")
    assert (first.undetermined, second.undetermined) == (1, 0)
    assert first.committee != second.committee == third.committee


def test_evidence_says_why_it_finds_no_difference(loaded):
    text = "ClassAssertion(:A :a) ClassAssertion(:B :b)"
    with pytest.warns(OntocarveWarning, match="no negation or disjointness"):
        assert loaded(text).distance("a", "b", measure="evidence").distance == 0
    assert not loaded(f"{text} DisjointClasses(:A :B)").distance("a", "b", measure="evidence").warnings


def random_concept(random, depth):
    if not depth:
        return random.choice([ex.THING, *(ex.Class(NS + name) for name in "AABBC")])
    first, second = (random_concept(random, random.randrange(depth)) for _ in range(2))
    role = ex.ObjectProperty(NS + "r")
    junctions = [ex.ObjectIntersectionOf((first, second)), ex.ObjectUnionOf((first, second))]
    restrictions = [ex.ObjectSomeValuesFrom(role, first), ex.ObjectAllValuesFrom(role, first)]
    return random.choice([ex.ObjectComplementOf(first)] * 2 + junctions * 2 + restrictions)


def test_a_simplified_feature_means_the_same(loaded):
    text = "SubClassOf(:A :B)"
    simplified, theory = Simplifier(loaded(text)._backend.stored), shared_reasoner().load(axioms(text))
    changed = 0
    for seed in range(150):
        concept = random_concept(Random(seed), 5)
        if (shorter := simplified(concept)) != concept:
            changed += 1
            assert theory.entails(ax.EquivalentClasses((concept, shorter))) is Verdict.PROVED, seed
    assert changed > 50
    a, b, r = ex.Class(NS + "A"), ex.Class(NS + "B"), ex.ObjectProperty(NS + "r")
    some = [ex.ObjectSomeValuesFrom(r, each) for each in (a, b, ex.THING)]
    assert simplified(ex.ObjectIntersectionOf((a, b, *some))) == ex.ObjectIntersectionOf((a, some[0]))
