"""Queries, terms, explanations and subontologies, in a process and on a service."""

import pytest

import ontocarve
from ontocarve.example import EXAMPLE
from ontocarve.formats import functional
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.errors import InputError
from ontocarve.reasoning.el.profile import is_plain_el
from ontocarve.reasoning.el.theory import entailed
from tests.modules.documents import document

BODY = """
    TransitiveObjectProperty(:partOf) ObjectPropertyRange(:partOf :Structure)
    SubClassOf(:Kidney :Organ) SubClassOf(:Organ :Structure) SubClassOf(:LeftKidney :Kidney)
    SubClassOf(:Cortex ObjectSomeValuesFrom(:partOf :Kidney))
    SubClassOf(:Nephron ObjectSomeValuesFrom(:partOf :Cortex))
    SubClassOf(:Podocyte :Cell) SubClassOf(:Podocyte ObjectSomeValuesFrom(:partOf :Nephron))
    EquivalentClasses(:KidneyCell ObjectIntersectionOf(:Cell ObjectSomeValuesFrom(:partOf :Kidney)))
    DisjointClasses(:Cell :Organ) SubClassOf(:Chimera :Podocyte) SubClassOf(:Chimera :Kidney)
    ClassAssertion(:Podocyte :sample) SubClassOf(:Liver :Organ)
    AnnotationAssertion(rdfs:label :partOf "part of") AnnotationAssertion(rdfs:label :Kidney "kidney")
    AnnotationAssertion(<http://purl.obolibrary.org/obo/IAO_0000115> :Kidney "It filters blood.")
    AnnotationAssertion(<http://www.geneontology.org/formats/oboInOwl#hasExactSynonym> :Kidney "ren")
    AnnotationAssertion(<http://www.geneontology.org/formats/oboInOwl#hasDbXref> :Kidney "FMA:7203")
    AnnotationAssertion(owl:deprecated :Renal "true"^^xsd:boolean) Declaration(Class(:Renal))
    AnnotationAssertion(<http://purl.obolibrary.org/obo/IAO_0100001> :Renal :Kidney)
"""
DIET = """
    EquivalentClasses(:Vegan ObjectAllValuesFrom(:eats :Plant)) SubClassOf(:Grass :Plant)
    SubClassOf(:Cow ObjectAllValuesFrom(:eats :Grass)) ClassAssertion(:Cow :daisy)
"""


@pytest.fixture(scope="module")
def written(opened, tmp_path_factory):
    def write(axioms):
        path = tmp_path_factory.mktemp("reasoning") / "ontology.ofn"
        path.write_text(document(axioms))
        return opened(path)

    return write


@pytest.fixture(scope="module")
def body(written):
    return written(BODY)


def names(terms):
    return " ".join(sorted(term.iri.partition("#")[2] for term in terms))


@pytest.mark.parametrize(
    ("expression", "options", "expected"),
    [
        ("'part of' some kidney", {}, "Cortex KidneyCell Nephron Podocyte"),
        ("'part of' some kidney", {"direct": True}, "Cortex KidneyCell Nephron"),
        ("'part of' some kidney", {"find": "individuals"}, "sample"),
        ("kidney", {}, "Kidney LeftKidney"),
        ("Cell and 'part of' some Cortex", {"find": "superclasses"}, "Cell KidneyCell"),
        ("Podocyte", {"find": "superclasses", "direct": True}, "KidneyCell"),
        ("Cell and 'part of' some (kidney and Structure)", {"find": "equivalents"}, "KidneyCell"),
        ("Cell and Liver", {}, "Chimera"),
        (None, {"find": "unsatisfiable"}, "Chimera"),
    ],
)
def test_a_query_in_el(body, expression, options, expected):
    answer = body.query(expression, **options)
    assert (names(answer), answer.complete, answer.reasoner) == (expected, True, "el")
    assert answer.unsatisfiable == (expected == "Chimera")


def test_an_unknown_name_gets_near_matches(body):
    with pytest.raises(InputError, match=r"kidny.*near matches: kidney"):
        body.query("'part of' some kidny")
    with pytest.raises(InputError, match="in 'single quotes'"):
        body.query("part of some kidney")
    assert body.query("‘part of’ some kidney").total == 4


def test_a_term_whole(body):
    kidney = body.get_term("ren")
    assert (kidney.definition, kidney.cross_references) == ("It filters blood.", ["FMA:7203"])
    assert [(each.text, each.property) for each in kidney.synonyms] == [("ren", "hasExactSynonym")]
    assert (names(kidney.parents), names(kidney.children), kidney.complete) == ("Organ", "LeftKidney", True)
    assert names(each.term for each in kidney.inverse_relations) == "Cortex KidneyCell"
    assert body.get_term("ren", inverse=False).inverse_relations == []
    podocyte = body.get_term("Podocyte")
    assert [(str(each.property), names([each.term])) for each in podocyte.relations] == [
        ("part of", "Nephron")
    ]
    assert names(podocyte.parents) == "KidneyCell"
    assert names(body.get_term("sample").parents) == "Podocyte"
    assert names(body.get_term("Renal").replaced_by) == "Kidney"
    assert body.get_term("Chimera").unsatisfiable


def test_an_explanation_is_minimal(body):
    found = body.explain("Nephron", "'part of' some kidney")
    assert (found.verdict, found.minimal) == ("proved", True)
    assert {each.manchester for each in found.axioms} == {
        "Nephron SubClassOf 'part of' some Cortex",
        "Cortex SubClassOf 'part of' some kidney",
        "Transitive: 'part of'",
    }
    assert len(body.explain("Chimera").axioms) == 5
    assert body.explain("Liver", "kidney").verdict == "refuted"


@pytest.mark.slow
def test_hermit_adds_what_el_cannot_say(written):
    diet = written(DIET)
    assert names(diet.get_term("Cow").parents) == "Vegan"
    answer = diet.query("eats only (Plant or Cow)")
    assert (names(answer), answer.complete, answer.reasoner) == ("Cow Vegan", True, "hermit")
    assert names(diet.query("Vegan", find="individuals")) == "daisy"
    assert len(diet.explain("daisy", "Vegan").axioms) == 4
    undecided = diet.query("Cow or eats only Grass", time_limit=0.001)
    assert (names(undecided), undecided.complete) == ("Cow", False)


def test_an_inconsistent_ontology_is_refused_with_its_clash(written):
    broken = written(BODY + "ClassAssertion(:Liver :sample)")
    assert len(broken.explain("owl:Thing").axioms) == 5
    for ask in (
        lambda: broken.query("kidney"),
        lambda: broken.carve(terms=["kidney"]),
        lambda: broken.explain("kidney", "Cell"),
        lambda: broken.similarity("kidney", "Liver"),
        lambda: broken.interpolant(terms=["kidney"]),
        lambda: broken.interpolant(forget=["Cortex"], helpers="allow"),
        lambda: broken.sizes(terms=["kidney"]),
    ):
        with pytest.raises(InputError, match="sample Type Liver") as refusal:
            ask()
        assert (refusal.value.code, len(refusal.value.fields["axioms"])) == ("inconsistent_ontology", 5)


def test_owl_thing_is_a_term_of_an_ontology_that_never_mentions_it(body):
    assert [term.curie for term in body.resolve(["owl:Thing", "owl:Nothing"]).terms] == [
        "owl:Thing",
        "owl:Nothing",
    ]
    assert names(body.get_term("owl:Thing").children) == "Cell Cortex Nephron Renal Structure"
    others = body.create_term_set(name="all", rule="< owl:Thing MINUS << Structure MINUS << Cell")
    assert names(others.terms) == "Cortex Nephron"
    assert body.create_term_set(name="all", rule="< owl:Thing").size == 10
    assert body.similarity("owl:Thing", "kidney").similarity == 0
    assert "Thing" not in body.text()


def test_a_subontology_is_a_fragment_like_the_others(body):
    carved = body.carve(terms=["Podocyte", "KidneyCell"])
    assert (carved.guarantee, carved.method, carved.complete) == ("definitions", "subontology", True)
    assert names(carved.supporting) == "Cell Kidney Nephron Structure"
    assert carved.counts.individuals == 0
    stated = {each.manchester for each in carved.axioms()}
    assert {"Podocyte SubClassOf KidneyCell", "kidney SubClassOf Structure"} <= stated
    assert "Podocyte SubClassOf Cell" not in stated
    roles = {
        (axiom.subject.partition("#")[2], axiom.value.text)
        for axiom in functional.parse(carved.text()).axioms
        if isinstance(axiom, ax.AnnotationAssertion) and axiom.property.iri == "urn:ontocarve:role"
    }
    assert {("Podocyte", "focus"), ("Nephron", "supporting")} < roles
    assert carved.why(term="Nephron").requested.iri.endswith("Podocyte")
    assert carved.rerun(ontology=body).changes().total == 0
    assert carved.verify().verdict == "proved"
    assert body.carve(terms=["sample"]).counts.individuals == 1


def test_an_interpolant_keeps_the_properties_that_relate_distant_terms(written):
    ontology = written("""
        TransitiveObjectProperty(:partOf) SubObjectPropertyOf(:partOf :overlaps)
        SubClassOf(:Retina ObjectSomeValuesFrom(:partOf :Eyeball))
        SubClassOf(:Eyeball ObjectSomeValuesFrom(:partOf :LeftEye)) SubClassOf(:LeftEye :Eye)
        SubClassOf(:Retina :Sensor) SubClassOf(:Sensor ObjectSomeValuesFrom(:detects :Light))
        SubClassOf(:Retina ObjectSomeValuesFrom(:developsFrom :Cup))
    """)
    terms = ["Retina", "Eye", "Light"]
    interpolant = ontology.interpolant(terms=terms)
    assert {term.curie for term in interpolant.signature if term.kind != "class"} == {":partOf", ":detects"}
    assert "Retina SubClassOf detects some Light" in {axiom.manchester for axiom in interpolant.axioms()}
    assert ontology.sizes(terms=terms).interpolant == interpolant.counts
    assert ontology.interpolant(terms=terms, properties="none").counts.object_properties == 0


def test_an_explanation_prefers_superclasses_to_a_detour(written):
    ontology = written("""
        SubClassOf(:Liver ObjectSomeValuesFrom(:produces :Bile)) ObjectPropertyDomain(:produces :Matter)
        SubClassOf(:Liver :Gland) SubClassOf(:Gland :Organ) SubClassOf(:Organ :Matter)
    """)
    found = [axiom.manchester for axiom in ontology.explain("Liver", "Matter").axioms]
    assert found == ["Liver SubClassOf Gland", "Gland SubClassOf Organ", "Organ SubClassOf Matter"]


@pytest.mark.slow
def test_an_interpolant_to_a_depth_has_the_hierarchy_that_hermit_completed(corpus, cache):
    pizza = ontocarve.load(corpus / "classic/pizza.owl.gz", ignore_missing_imports=True)
    names = ["Margherita", "VegetarianPizza", "American", "CheeseTopping", "MeatTopping", "hasTopping"]
    interpolant = pizza.interpolant(terms=[f"<{pizza.search(name)[0].iri}>" for name in names])
    axioms = functional.parse(interpolant.text()).axioms
    margherita, vegetarian = (ex.Class(pizza.search(name)[0].iri) for name in names[:2])
    assert interpolant.guarantee == "depth-exact"
    assert entailed([ax.SubClassOf(margherita, vegetarian)], filter(is_plain_el, axioms)) == [True]


def test_a_subontology_of_a_subontology_gives_each_class_one_role(tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOCARVE_CACHE_DIR", str(tmp_path))
    ontocarve.load(EXAMPLE).carve(seeds=["Football"]).save(tmp_path / "first.ofn")
    lines = ontocarve.load(tmp_path / "first.ofn").carve(terms=["Futsal"]).text().splitlines()
    roles = [
        line.split(" ", 1)[1] for line in lines if line.startswith("AnnotationAssertion(<urn:ontocarve:role>")
    ]
    assert roles == [':Football "supporting")', ':Futsal "focus")']
