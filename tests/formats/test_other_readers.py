"""Fragments, as users download them, in readers that share no code with ours."""

import pytest

from ontocarve.extraction.fragment import with_provenance
from ontocarve.formats.losses import GUARANTEE_NOTE, LOSS_NOTE, WITHDRAWAL
from ontocarve.formats.reading import read_upload
from ontocarve.formats.writing import FORMATS
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.vocabulary import COMMENT, LABEL, OBO, OWL, RDFS, XSD_STRING
from tests.formats.obo.documents import assert_strict_readers_accept
from tests.formats.round_trip import OWL_API_NAMES, UNCHANGED, changes_in_owl_api, read_bytes, written
from tests.modules.documents import fragment_of, indexed, ontology
from tests.oracles.owlapi import owlapi

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")

RDFLIB_NAMES = {"owl": "xml", "ttl": "turtle", "nt": "nt", "jsonld": "json-ld"}
SOURCES = [
    *("large/doid-2024.obo", "large/envo-2025.obo", "robot/subset.obo", "syntaxes/ro.obo", "syntaxes/ro.owl"),
    *(
        "classic/pizza.owl",
        "classic/galen.owl",
        "classic/obi_core.owl",
        "classic/sio.owl",
        "classic/wine.owl",
    ),
]
ZOO = """format-version: 1.2
subsetdef: pets "Kept at home"
synonymtypedef: kid "Children's word" EXACT
ontology: zoo

[Term]
id: ZOO:1
name: animal
subset: pets
synonym: "beast" EXACT kid []

[Term]
id: ZOO:2
name: cat
alt_id: ZOO:9
is_a: ZOO:1

[Term]
id: ZOO:3
is_obsolete: true
replaced_by: ZOO:2
"""


def download(index, folder, terms, **options):
    return with_provenance(
        fragment_of(index, folder / "fragment", terms, **options).load(), "0", terms, options
    )


def assert_others_read(fragment):
    rdflib = pytest.importorskip("rdflib")
    classes = {a.entity.iri for a in fragment.axioms if type(getattr(a, "entity", None)) is ex.Class}
    triples = set()
    for syntax in OWL_API_NAMES:
        content, left_out = written(fragment, syntax)
        assert WITHDRAWAL.encode() not in content, syntax
        assert changes_in_owl_api(owlapi(), fragment, syntax, content, left_out) == UNCHANGED, syntax
        if syntax in RDFLIB_NAMES:
            graph = rdflib.Graph().parse(data=content, format=RDFLIB_NAMES[syntax])
            assert classes <= set(map(str, graph.subjects(rdflib.RDF.type, rdflib.OWL.Class))), syntax
            triples.add(len(graph))
    assert len(triples) == 1
    labelled = {
        a.subject
        for a in fragment.axioms
        if isinstance(a, ax.AnnotationAssertion) and a.property.iri == LABEL
    }
    terms = assert_strict_readers_accept(written(fragment, "obo")[0]).terms()
    assert sum(bool(term.name) for term in terms) == len(classes & labelled)
    assert all(synonym.description is not None for term in terms for synonym in term.synonyms)


@pytest.mark.slow
@pytest.mark.parametrize("name", SOURCES)
def test_fragments_of_public_ontologies(corpus, tmp_path, name):
    documents = read_upload(corpus / f"{name}.gz", ignore_missing_imports=True).documents
    index = indexed(tmp_path / "source", *documents)
    classes = index.stored.ids_of(ex.Class)
    terms = [index.stored.iris[entity_id] for entity_id in classes[:: len(classes) // 3]]
    for type in ("bot", "mireot"):
        assert_others_read(download(index, tmp_path, terms, type=type, copy_ontology_annotations=True))


@pytest.mark.parametrize("type", ["bot", "mireot"])
def test_pronto_finds_subsets_synonym_types_and_successors(tmp_path, type):
    index = indexed(tmp_path / "source", *read_bytes(ZOO).documents)
    fragment = download(index, tmp_path, [OBO + "ZOO_2", OBO + "ZOO_3"], type=type)
    zoo = assert_strict_readers_accept(written(fragment, "obo")[0])
    assert [(each.name, each.description) for each in zoo.metadata.subsetdefs] == [("pets", "Kept at home")]
    assert [synonym.type.description for synonym in zoo["ZOO:1"].synonyms] == ["Children's word"]
    assert [term.id for term in zoo["ZOO:2"].superclasses()] == ["ZOO:2", "ZOO:1"]
    assert zoo["ZOO:3"].replaced_by.ids == {"ZOO:2"}
    assert f'IAO_0100001 rdf:resource="{OBO}ZOO_2"'.encode() in written(fragment, "owl")[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "range", "value"), [("Object", ":Format", ":Xml"), ("Datatype", f"<{XSD_STRING}>", '"x"')]
)
def test_a_property_in_the_header_stays_logical(tmp_path, kind, range, value):
    source = f"""@prefix : <http://x/> . @prefix owl: <{OWL}> . @prefix rdfs: <{RDFS}> .
        <http://x/> a owl:Ontology ; :in {value} . :Document a owl:Class . :Format a owl:Class .
        :in a owl:{kind}Property ; rdfs:domain :Document ; rdfs:range {range} ."""
    index = indexed(tmp_path / "source", *read_bytes(source).documents)
    fragment = download(index, tmp_path, ["http://x/in"], type="bot", copy_ontology_annotations=True)
    for syntax, name in OWL_API_NAMES.items():
        content, _ = written(fragment, syntax)
        with owlapi().load(content, name) as loaded:
            assert any("PropertyRange(" in axiom for axiom in loaded.axioms(logical=True)), syntax
        assert set(read_bytes(content).documents[0].annotations) == set(fragment.annotations), syntax


def header_of(content):
    return [note.value.text for note in read_bytes(content).documents[0].annotations]


@pytest.mark.parametrize("syntax", FORMATS)
def test_a_file_says_what_it_left_out_and_withdraws_its_guarantee(syntax):
    promise = GUARANTEE_NOTE + "consequence-exact"
    source = ontology(f"""Annotation(<{COMMENT}> "{promise}")
        HasKey(ObjectComplementOf(:A) (:r) ()) DataPropertyAssertion(:d :i "\x01")""")
    content, left_out = written(source, syntax)
    assert bool(left_out) == (syntax in ("owl", "owx", "omn", "json"))
    if left_out:
        withdrawal, loss = sorted(header_of(content))
        assert withdrawal == WITHDRAWAL
        assert loss.startswith(LOSS_NOTE)
        assert all(f"\n{type(axiom).__name__}(" in loss for axiom in left_out)
    else:
        assert header_of(content) == [promise]


@pytest.mark.parametrize("syntax", ["owl", "owx"])
def test_a_lost_annotation_leaves_the_guarantee(syntax):
    source = ontology('SubClassOf(Annotation(rdfs:comment "\x01") :A :B)')
    [loss] = header_of(written(source, syntax)[0])
    assert loss.endswith("1 SubClassOf.\nThe logic is complete.")
