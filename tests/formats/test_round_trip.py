"""Every writer against our reader and against OWL API's. benchmarks/round_trip.py does the whole corpus."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from ontocarve.formats import functional
from ontocarve.formats.reading import read_upload
from ontocarve.formats.writing import FORMATS
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.vocabulary import LABEL, OBO_IN_OWL, XSD
from tests.formats.round_trip import (
    OWL_API_NAMES,
    RDF_SYNTAXES,
    UNCHANGED,
    changes_in_owl_api,
    changes_on_rereading,
    written,
)
from tests.oracles.owlapi import owlapi
from tests.random_ontologies import random_ontology

WHOLE = ("ofn", "owx", "obo", *RDF_SYNTAXES)
PIECES = (
    *"\"'\\<>&#@^()[]{},;:.=!?%/ \t\n\r\0\x0b\x7f\x85\xa0\u2028\ufeff\ufffe",
    *("\r\n", '"""', "]]>", "-->", "&amp;", "\\u0041", "_:", "Class:", " and ", "é", "猫", "🦴", "a", "1"),
)
TEXTS = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
# What RFC 3987 allows, and what a prefixed name, an XML name or an OBO id does not.
IRIS = st.builds(
    lambda stem, pieces: stem + "".join(pieces),
    st.sampled_from(("http://x/", "http://x/o#", "urn:x:", "http://purl.obolibrary.org/obo/T_")),
    st.lists(st.sampled_from((*"a1_-.~!$&'()*+,;=:@/?é猫", "%20", "Class:", "and")), max_size=4),
)
LITERALS = st.one_of(
    st.builds(ex.Literal, TEXTS),
    st.builds(ex.literal, TEXTS, language=st.sampled_from(("en", "de-CH", "zh-Hant"))),
    st.builds(ex.Literal, TEXTS, st.sampled_from((XSD + "integer", XSD + "boolean", "http://y/type"))),
)


@st.composite
def hostile_ontologies(draw):
    first, second, role, note, attribute, named = draw(st.lists(IRIS, min_size=6, max_size=6, unique=True))
    concept, individual = ex.Class(first), ex.NamedIndividual(named)
    annotation = ax.Annotation(ex.AnnotationProperty(note), draw(LITERALS | IRIS))
    restriction = ex.ObjectSomeValuesFrom(ex.ObjectProperty(role), ex.Class(second))
    axioms = [
        ax.SubClassOf(concept, restriction, annotations=(annotation,)),
        ax.AnnotationAssertion(ex.AnnotationProperty(LABEL), first, draw(LITERALS)),
        ax.AnnotationAssertion(annotation.property, second, draw(LITERALS | IRIS)),
        ax.DataPropertyAssertion(ex.DataProperty(attribute), individual, draw(LITERALS)),
        ax.ObjectPropertyAssertion(restriction.property, individual, ex.AnonymousIndividual(draw(TEXTS))),
    ]
    prefixes = draw(
        st.dictionaries(TEXTS | st.sampled_from(("", "x", "owl", "xml", "http", "Class")), IRIS, max_size=3)
    )
    return Ontology(iri="http://x.org/ontology", axioms=axioms, prefixes=prefixes)


@pytest.mark.parametrize("syntax", FORMATS)
def test_generated_ontologies_come_back(syntax):
    for seed in range(15):
        ontology = random_ontology(seed, size=25, annotated=True)
        content, left_out = written(ontology, syntax)
        assert changes_on_rereading(ontology, syntax, content, left_out) == UNCHANGED, seed
        assert not (left_out and syntax in WHOLE), seed


@pytest.mark.parametrize("syntax", FORMATS)
@settings(max_examples=60)
@given(ontology=hostile_ontologies())
def test_hostile_text_stays_text(syntax, ontology):
    content, left_out = written(ontology, syntax)
    assert changes_on_rereading(ontology, syntax, content, left_out) == UNCHANGED
    assert not left_out or syntax in ("owl", "owx", "json")


@pytest.mark.parametrize("syntax", FORMATS)
@pytest.mark.parametrize(
    "axioms",
    [
        "DifferentIndividuals(<urn:x:i>)",
        f"Declaration(AnnotationProperty(<{OBO_IN_OWL}hasOBOFormatVersion>))"
        f'AnnotationAssertion(rdfs:label <{OBO_IN_OWL}hasOBOFormatVersion> "has_obo_format_version")',
    ],
    ids=["one individual", "a label that OBO implies"],
)
def test_an_oddity_of_real_files_is_kept_or_reported(syntax, axioms):
    ontology = functional.parse(f"Ontology(<http://x.org/ontology> {axioms})")
    assert changes_on_rereading(ontology, syntax, *written(ontology, syntax)) == UNCHANGED


@pytest.mark.parametrize("syntax", FORMATS)
def test_the_order_of_axioms_does_not_change_the_file(syntax):
    ontology = random_ontology(1, size=40, annotated=True)
    assert written(replace(ontology, axioms=ontology.axioms[::-1]), syntax)[0] == written(ontology, syntax)[0]


@pytest.mark.parametrize("syntax", OWL_API_NAMES)
def test_owl_api_reads_generated_ontologies_to_the_same_logic(syntax):
    # OWL API's RDF parser misreads some keys and data ranges; the RDF tests show which.
    profile = "SROIQ" if syntax in RDF_SYNTAXES else "everything"
    for seed in range(8):
        ontology = random_ontology(seed, profile, size=25, annotated=True)
        assert changes_in_owl_api(owlapi(), ontology, syntax, *written(ontology, syntax)) == UNCHANGED, seed


@pytest.mark.parametrize("syntax", FORMATS)
def test_the_comparison_notices_a_lost_axiom(syntax):
    ontology = random_ontology(0, "EL")
    lost = ax.SubClassOf(ex.Class("http://x/A"), ex.Class("http://x/B"))
    changes = changes_on_rereading(
        replace(ontology, axioms=[*ontology.axioms, lost]), syntax, *written(ontology, syntax)
    )
    assert changes == (["SubClassOf(<http://x/A> <http://x/B>)"], [])


@pytest.mark.parametrize("name", ["syntaxes/primer.ofn.gz", "classic/pizza.owl.gz", "bioportal/opl.owl.gz"])
def test_real_ontologies_come_back_here_and_in_owl_api(corpus, name):
    (ontology,) = read_upload(corpus / name, ignore_missing_imports=True).documents
    for syntax in FORMATS:
        output = written(ontology, syntax)
        assert changes_on_rereading(ontology, syntax, *output) == UNCHANGED, syntax
        if syntax in OWL_API_NAMES:
            assert changes_in_owl_api(owlapi(), ontology, syntax, *output) == UNCHANGED, syntax
