"""Imports from earlier uploads, and ontologies that are made from several."""

import pytest

from ontocarve.formats.functional import parse
from tests.formats.round_trip import zipped
from tests.formats.test_rf2 import ANKLE, EDITION, EXTENSION, SWELLING, package


def source(name, body, *imports):
    return (
        f"Prefix(:=<urn:t#>) Ontology(<urn:{name}> {''.join(f'Import(<urn:{i}>)' for i in imports)} {body})"
    )


def content(service, ontology):
    return service.get(f"/v1/ontologies/{ontology['id']}/content").text


def refused(service, text, **options):
    reply = service.post("/v1/ontologies", content=text, params={"embed": "false", "wait": 600} | options)
    assert reply.status_code == 422, reply.text
    return reply.json()


def test_the_newest_upload_counts_whatever_imports_it_and_is_named(service):
    old = service.upload(source("c", "SubClassOf(:X :Old)"))
    b = service.upload(source("b", "SubClassOf(:B :X)", "c"))
    new = service.upload(source("c", "SubClassOf(:X :New)"), name="new c")
    for order in ("bc", "cb"):
        a = service.upload(source("a", "", *order))
        assert (":New" in content(service, a), ":Old" in content(service, a)) == (True, False)
        assert [(each["iri"], each["upload"], each["name"]) for each in a["imported"]] == [
            ("urn:c", new["id"], "new c"),
            ("urn:b", b["id"], None),
        ]
    assert ":Old" in content(service, service.upload(source("a", "", "b"), pin=old["id"]))
    assert refused(service, source("a", ""), pin="new c")["code"] == "unused_pin"

    again = service.upload(source("b", "SubClassOf(:B :X)", "c"))
    assert (":New" in content(service, again), ":Old" in content(service, b)) == (True, True)
    assert service.upload(source("b", "SubClassOf(:B :X)", "c"))["id"] == again["id"]


def test_a_fragment_stands_in_only_if_it_is_pinned_or_has_an_iri_of_its_own(service):
    whole = service.upload(source("whole", "SubClassOf(:A :B) SubClassOf(:C :D)"))
    for name, options in (("part", {}), ("named part", {"output_iri": "urn:part"})):
        module = service.create(f"/v1/ontologies/{whole['id']}/modules", terms=["A", "B"], **options)
        service.upload(service.get(f"/v1/fragments/{module['id']}/content").text, name=name)
    service.delete(f"/v1/ontologies/{whole['id']}", params={"cascade": True})
    error = refused(service, source("user", "", "whole"))
    assert (error["code"], "as part. `pin`" in error["detail"]) == ("missing_import", True)
    assert service.upload(source("user", "", "whole"), pin="part")["counts"]["logical_axioms"] == 1
    assert service.upload(source("user", "", "part"))["imported"][0]["name"] == "named part"


def test_the_root_of_a_zip_can_be_named(service):
    files = zipped({name: source(name, f"SubClassOf(:{name} :Z)") for name in ("one", "two")})
    assert refused(service, files)["code"] == "ambiguous_root"
    assert service.upload(files, root="two")["iri"] == "urn:two"


@pytest.mark.slow
def test_an_extension_inactivates_an_axiom_of_the_uploaded_edition(service):
    service.upload(zipped(package(EDITION)))
    extension = service.upload(zipped(package(EXTENSION, origin="AA", date="20260501")))
    lines = content(service, extension).splitlines()
    assert [line for line in lines if line.startswith(f"SubClassOf(:{ANKLE}")] == [
        f"SubClassOf(:{ANKLE} :{SWELLING})"
    ]


def test_uploads_are_merged_into_an_ontology_that_outlives_them(service):
    first = service.upload(source("first", "SubClassOf(:A :B)", "second"), imports="ignore")
    second = service.upload(source("second", "SubClassOf(:B :C) SubClassOf(:C :D)"))
    request = {"sources": [first["id"], second["id"]], "exclude": ["C"], "embed": False}
    merged = service.create("/v1/ontologies/merge", **request)
    assert service.create("/v1/ontologies/merge", **request)["id"] == merged["id"]
    assert ([each["upload"] for each in merged["imported"]], merged["missing_imports"]) == (
        request["sources"],
        [],
    )
    unmatched = service.post("/v1/ontologies/merge?wait=600", json=request | {"exclude": ["GO:*"]})
    assert (unmatched.status_code, unmatched.json()["patterns"]) == (422, ["GO:*"])
    for each in (first, second):
        service.delete(f"/v1/ontologies/{each['id']}")
    assert (
        parse(content(service, merged)).axioms
        == parse(source("x", "SubClassOf(:A :B) SubClassOf(:B :D)")).axioms
    )
    module = service.create(f"/v1/ontologies/{merged['id']}/modules", terms=["A"], type="bot")
    assert (module["guarantee"], "excluding 1 term" in module["preserves"]) == ("approximate", True)
