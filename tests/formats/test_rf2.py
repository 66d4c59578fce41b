"""On a release written for these tests. Only its metadata ids are SNOMED CT's."""

from io import BytesIO
from zipfile import ZipFile

import pytest

import ontocarve
from benchmarks.snomed_like import ACCEPTABLE, write_release
from ontocarve.formats import functional, rf2
from ontocarve.formats.context import Context
from ontocarve.formats.imports import EarlierUpload
from ontocarve.formats.rf2.descriptions import (
    FULLY_SPECIFIED_NAME,
    GB_ENGLISH,
    PREFERRED,
    SYNONYM,
    TEXT_DEFINITION,
    US_ENGLISH,
)
from ontocarve.formats.rf2.reader import AXIOM_REFSET, INTERNATIONAL_EDITION, ONTOLOGY_REFSET, ROOT
from ontocarve.owl.axioms import Declaration, EquivalentClasses, LogicalAxiom
from ontocarve.owl.errors import InputError
from ontocarve.owl.vocabulary import SKOS, SNOMED
from tests.counting import counts
from tests.formats.round_trip import read_bytes, written
from tests.oracles.owlapi import owlapi

CONCEPTS = "Terminology/sct2_Concept_{}_{}.txt", "definitionStatusId"
DESCRIPTION_COLUMNS = "conceptId languageCode typeId term caseSignificanceId"
DESCRIPTIONS = "Terminology/sct2_Description_{}-en_{}.txt", DESCRIPTION_COLUMNS
DEFINITIONS = "Terminology/sct2_TextDefinition_{}-en_{}.txt", DESCRIPTION_COLUMNS
OWL = "Terminology/sct2_sRefset_OWLExpression{}_{}.txt", "refsetId referencedComponentId owlExpression"
LANGUAGES = (
    "Refset/Language/der2_cRefset_Language{}-en_{}.txt",
    "refsetId referencedComponentId acceptabilityId",
)
SIMPLE = "Refset/Content/der2_Refset_Simple{}_{}.txt", "refsetId referencedComponentId"
RELATIONSHIPS = "Terminology/sct2_Relationship_{}_{}.txt", "sourceId destinationId"

SWELLING, ANKLE, SWOLLEN_ANKLE, SITE, SIZE, RETIRED, LOCAL = (f"{n}00000" for n in range(1, 8))
LOGIC = {
    SWELLING: f"SubClassOf(:{SWELLING} :{ROOT})",
    ANKLE: f"SubClassOf(:{ANKLE} :{ROOT})",
    SWOLLEN_ANKLE: f"EquivalentClasses(:{SWOLLEN_ANKLE} ObjectIntersectionOf(:{SWELLING}"
    f' ObjectSomeValuesFrom(:{SITE} :{ANKLE}) DataHasValue(:{SIZE} "2"^^xsd:integer)))',
    SITE: f"TransitiveObjectProperty(:{SITE})",
    SIZE: f"FunctionalDataProperty(:{SIZE})",
}
# Each row is an id, whether it is active, and the columns after moduleId.
EDITION = {
    CONCEPTS: [*((id, 1, "0") for id in (ROOT, *LOGIC)), (RETIRED, 0, "0")],
    OWL: [
        ("p", 1, ONTOLOGY_REFSET, "734146004", f"Prefix(:=<{SNOMED}>)"),
        ("h", 1, ONTOLOGY_REFSET, "734147008", f"Ontology(<{INTERNATIONAL_EDITION}>)"),
        *((f"a{id}", 1, AXIOM_REFSET, id, text) for id, text in LOGIC.items()),
        ("old", 0, AXIOM_REFSET, ANKLE, f"SubClassOf(:{ANKLE} :{SWELLING})"),
    ],
    DESCRIPTIONS: [
        ("1010", 1, SWELLING, "en", FULLY_SPECIFIED_NAME, "Edema (finding)", "0"),
        ("2010", 1, SWELLING, "en", SYNONYM, "Edema", "0"),
        ("3010", 1, SWELLING, "en", SYNONYM, "Oedema", "0"),
        ("4010", 1, SWELLING, "en", SYNONYM, '"Dropsy', "0"),
        ("5010", 0, SWELLING, "en", SYNONYM, "Withdrawn", "0"),
        ("6010", 1, RETIRED, "en", FULLY_SPECIFIED_NAME, "Retired (finding)", "0"),
    ],
    DEFINITIONS: [("7010", 1, SWELLING, "en", TEXT_DEFINITION, "Fluid in a tissue.", "0")],
    LANGUAGES: [
        ("l1", 1, US_ENGLISH, "1010", PREFERRED),
        ("l2", 1, GB_ENGLISH, "1010", PREFERRED),
        ("l3", 1, US_ENGLISH, "2010", PREFERRED),
        ("l4", 1, GB_ENGLISH, "3010", PREFERRED),
        ("l5", 1, US_ENGLISH, "4010", ACCEPTABLE),
        ("l6", 0, GB_ENGLISH, "4010", PREFERRED),
    ],
    SIMPLE: [
        (f"s{id}", active, "900000", id) for id, active in ((ANKLE, 1), (SITE, 0), (RETIRED, 1), ("1010", 1))
    ],
}
EXTENSION = {
    CONCEPTS: [(LOCAL, 1, "0")],
    OWL: [
        ("x", 1, ONTOLOGY_REFSET, "734147008", "Ontology(<http://snomed.info/sct/800000>)"),
        ("y", 1, AXIOM_REFSET, LOCAL, f"SubClassOf(:{LOCAL} :{SWELLING})"),
        (f"a{ANKLE}", 0, AXIOM_REFSET, ANKLE, LOGIC[ANKLE]),
        ("old", 1, AXIOM_REFSET, ANKLE, f"SubClassOf(:{ANKLE} :{SWELLING})"),
    ],
    DESCRIPTIONS: [("8010", 1, SWELLING, "sv", SYNONYM, "ödem", "0")],
    LANGUAGES: [("l7", 1, "810000", "8010", PREFERRED)],
}


def package(tables, kind="Snapshot", origin="INT", date="20260101"):
    return {
        f"{origin}/{kind}/{name.format(kind, f'{origin}_{date}')}": "".join(
            "\t".join(cells) + "\r\n"
            for cells in (
                f"id effectiveTime active moduleId {columns}".split(),
                *((id, date, str(active), "0", *rest) for id, active, *rest in rows),
            )
        )
        for (name, columns), rows in tables.items()
    }


def zipped(files):
    out = BytesIO()
    with ZipFile(out, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text if isinstance(text, bytes) else text.encode(errors="surrogateescape"))
    return out.getvalue()


def read(files, context=None):
    return rf2.read([ZipFile(BytesIO(zipped(files)))], context or Context())


def axioms(*texts):
    return set(
        functional.parse(f"Prefix(:=<{SNOMED}>) Prefix(skos:=<{SKOS}>) Ontology({' '.join(texts)})").axioms
    )


def replaced(files, old, new):
    assert any(old in text for text in files.values())
    return {name: text.replace(old, new) for name, text in files.items()}


def test_a_snapshot_gives_its_active_axioms_descriptions_and_refsets():
    context = Context()
    ontology = read(package(EDITION | {RELATIONSHIPS: []}), context)
    assert {axiom for axiom in ontology.axioms if not isinstance(axiom, Declaration)} == axioms(
        *LOGIC.values(),
        f'AnnotationAssertion(rdfs:label :{SWELLING} "Edema (finding)"@en)',
        f'AnnotationAssertion(skos:prefLabel :{SWELLING} "Edema"@en-US)',
        f'AnnotationAssertion(skos:prefLabel :{SWELLING} "Oedema"@en-GB)',
        f'AnnotationAssertion(skos:altLabel :{SWELLING} "\\"Dropsy"@en)',
        f'AnnotationAssertion(skos:definition :{SWELLING} "Fluid in a tissue."@en)',
    )
    assert list(counts(ontology.axioms).values()) == [4, 0, 1, 1, 5]
    assert ontology.version_iri == f"{INTERNATIONAL_EDITION}/version/20260101"
    assert context.term_sets == {"900000": [SNOMED + ANKLE]}
    assert [w.samples for w in context.warnings.values()] == [["sct2_Relationship_Snapshot_INT_20260101.txt"]]


HISTORY = {OWL: [(f"a{ANKLE}", 1, AXIOM_REFSET, ANKLE, f"SubClassOf(:{ANKLE} :{RETIRED})")]}


@pytest.mark.parametrize(
    "files",
    [
        package(EDITION) | package(EXTENSION, "Full") | package(EXTENSION, "Delta"),
        package(EDITION, "Full") | package(HISTORY, "Full", date="20250101"),
        package(EDITION) | package(EDITION, origin="COPY"),
        {name: "\ufeff" + text.replace("\r", "") + "\n" for name, text in package(EDITION).items()},
        {"x" + name.rpartition("/")[2].lower(): text for name, text in package(EDITION).items()},
        {name.replace("Snapshot_", "MONOSnapshot_"): text for name, text in package(EDITION).items()},
        package(EDITION) | {"__MACOSX/._sct2_Concept_Snapshot_INT_20260101.txt": "\0", "Readme.txt": "hello"},
    ],
    ids=["full and delta beside", "full alone", "twice", "resaved", "flat pre-release", "summary", "litter"],
)
def test_packaging_changes_nothing(files):
    assert read_bytes(zipped(files)).syntax == "rf2"
    assert set(read(files).axioms) == set(read(package(EDITION)).axioms)


def test_an_extension_overrides_the_edition_that_it_is_zipped_with():
    ontology = read(package(EDITION) | package(EXTENSION, origin="AA", date="20260501"))
    assert (ontology.iri, ontology.imports) == ("http://snomed.info/sct/800000", ())
    before, after = set(read(package(EDITION)).axioms), set(ontology.axioms)
    assert before - after == axioms(LOGIC[ANKLE])
    assert after - before == axioms(
        f"Declaration(Class(:{LOCAL})) SubClassOf(:{LOCAL} :{SWELLING}) SubClassOf(:{ANKLE} :{SWELLING})",
        f'AnnotationAssertion(skos:prefLabel :{SWELLING} "ödem"@sv)',
    )


def extension(kind="Snapshot", date="20260501"):
    return package(EXTENSION, kind, "AA", date)


@pytest.mark.parametrize(
    ("files", "warnings"),
    [
        (package(EDITION) | extension("Delta"), ["delta_file"]),
        (package(EDITION) | extension("Full"), []),
        (package(EDITION) | {"extension.zip": zipped(extension())}, []),
        ({"b.zip": zipped(package(EDITION)), "a.zip": zipped(extension())}, []),
        (package(EDITION) | extension(date="20260101"), ["conflicting_rows"]),
    ],
    ids=["delta", "full", "one inner zip", "two inner zips", "same date"],
)
def test_an_extension_counts_however_it_is_packed(files, warnings):
    upload = read_bytes(zipped(files))
    assert set(upload.documents[0].axioms) == set(read(package(EDITION) | extension()).axioms)
    assert [warning.code for warning in upload.warnings] == warnings


def test_an_extension_alone_overrides_the_edition_that_it_imports(tmp_path):
    with pytest.raises(InputError, match=INTERNATIONAL_EDITION):
        read_bytes(zipped(extension()))
    (tmp_path / "edition").write_bytes(zipped(package(EDITION)))
    edition = EarlierUpload("e", 0, INTERNATIONAL_EDITION, None, list, [tmp_path / "edition"])
    own, imported = read_bytes(
        zipped(extension()), find_import={INTERNATIONAL_EDITION: edition}.get
    ).documents
    assert (own.iri, imported.iri) == ("http://snomed.info/sct/800000", INTERNATIONAL_EDITION)
    assert {*own.axioms, *imported.axioms} == set(read(package(EDITION) | extension()).axioms)


def test_gaps_between_concepts_and_axioms_are_reported():
    context = Context()
    stale = [("r", 1, AXIOM_REFSET, RETIRED, f"SubClassOf(:{RETIRED} :{ROOT})"), *HISTORY[OWL]]
    read(package(EDITION) | package({CONCEPTS: EXTENSION[CONCEPTS], OWL: stale}, date="20270101"), context)
    assert {code: warning.samples for code, warning in context.warnings.items()} == {
        "inactive_concept": [RETIRED],
        "concept_without_axiom": [LOCAL],
        "unlisted_concept": [SNOMED + RETIRED],
    }


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (package(EDITION, "Delta"), "only Delta"),
        (package(EDITION | {OWL: []}), "July 2019"),
        (package({OWL: EDITION[OWL]}), "no RF2 concept file"),
        (replaced(package(EDITION), LOGIC[ANKLE], LOGIC[ANKLE][:-1]), "OWLExpression.*line 5: in its OWL"),
        (replaced(package(EDITION), LOGIC[ANKLE], ""), "line 5: the row holds 0 axioms"),
        (replaced(package(EDITION), "Oedema\t0", "Oed"), "Description.*line 4: the row has 8 cells"),
        (replaced(package(EDITION), "Oedema", "\udcd6dem"), "line 4: the text is not UTF-8"),
        (replaced(package(EDITION), "l2\t20260101", "l2\t1/1/2026"), "Language.*line 3: .*YYYYMMDD"),
        (replaced(package(EDITION), "\t", ","), "line 1: the header row"),
    ],
)
def test_a_refusal_names_the_file_line_and_cause(files, cause):
    with pytest.raises(InputError, match=cause):
        read(files)


def test_a_release_goes_from_upload_to_module(service):
    ontology = service.upload(zipped(package(EDITION)))
    reply = service.post(
        f"/v1/ontologies/{ontology['id']}/modules?wait=60", json={"terms": ["Oedema"], "type": "bot"}
    )
    assert reply.json()["counts"]["logical_axioms"] == 1


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    path = tmp_path_factory.mktemp("rf2") / "release.zip"
    write_release(path, 2000, seed=1)
    return path


def test_the_generated_release_has_the_stated_shape(generated):
    upload = read_bytes(generated.read_bytes())
    stated = upload.documents[0].axioms
    assert counts(stated)["classes"] == pytest.approx(2000, rel=0.01)
    assert sum(isinstance(axiom, EquivalentClasses) for axiom in stated) == pytest.approx(2000 / 3, rel=0.1)
    texts = [axiom for axiom in stated if not isinstance(axiom, LogicalAxiom | Declaration)]
    assert len(texts) / 2000 == pytest.approx(1_500_000 / 354_000, rel=0.1)
    assert (len(upload.term_sets), upload.warnings) == (5, [])


def test_the_generated_release_is_repeatable_and_in_owl_2_dl(generated, tmp_path):
    write_release(tmp_path / "again.zip", 2000, seed=1)
    assert (tmp_path / "again.zip").read_bytes() == generated.read_bytes()
    content, _ = written(read_bytes(generated.read_bytes()).documents[0], "ofn")
    assert owlapi().load(content, "functional").violations() == []


def test_a_carried_set_follows_historical_associations(tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOCARVE_CACHE_DIR", str(tmp_path))
    duplicate, vague, moved = gone = "1100000", "1200000", "1300000"
    associations = (
        "Refset/der2_cRefset_Association{}_{}.txt",
        "refsetId referencedComponentId targetComponentId",
    )
    earlier = {
        CONCEPTS: [*EDITION[CONCEPTS], *((id, 1, "0") for id in gone)],
        OWL: [*EDITION[OWL], *((id, 1, AXIOM_REFSET, id, f"SubClassOf(:{id} :{ROOT})") for id in gone)],
    }
    later = {
        CONCEPTS: [*EDITION[CONCEPTS], *((id, 0, "0") for id in gone)],
        associations: [
            ("same", 1, "900000000000527005", duplicate, SWELLING),
            ("withdrawn", 0, "900000000000526001", duplicate, ANKLE),
            ("possibly", 1, "900000000000523009", vague, SWOLLEN_ANKLE),
            ("namespace", 1, "900000000000524003", moved, ROOT),
        ],
    }
    for name, tables in (("old", earlier), ("new", later)):
        (tmp_path / name).write_bytes(zipped(package(EDITION | tables)))
    old, new = ontocarve.load(tmp_path / "old"), ontocarve.load(tmp_path / "new")
    assert new.counts.classes == 4
    members = old.create_term_set(name="a", terms=list(gone))
    carry = old.carry_term_set(members, new)
    successors = [[[t.iri for t in terms] for terms in (o.replaced_by, o.consider)] for o in carry.obsoleted]
    assert successors == [[[SNOMED + SWELLING], []], [[], [SNOMED + SWOLLEN_ANKLE]]]
    assert [term.iri for term in carry.missing] == [SNOMED + moved]
    assert [term.iri for term in old.accept_carry(members, new).terms] == [SNOMED + SWELLING]
