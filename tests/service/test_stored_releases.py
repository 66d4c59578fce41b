"""Each archive in stored/ is a data directory that a release wrote. Never regenerate one: add another."""

import tarfile
from pathlib import Path

import pytest

from ontocarve.formats.functional import parse
from tests.running import Service
from tests.service.samples import PETS, settled

ARCHIVES = sorted(Path(__file__).with_name("stored").glob("*.tar.gz"))
PATH = "/v1/ontologies/pets"
OWNED = "SubClassOf(:Cat ObjectSomeValuesFrom(:ownedBy :Owner))"


def curies(page):
    return [term["curie"] for term in page["items"]]


def test_there_is_an_archive():
    assert ARCHIVES


@pytest.mark.parametrize("archive", ARCHIVES, ids=lambda path: path.name)
def test_what_a_release_stored_opens_whole(tmp_path, archive):
    with tarfile.open(archive) as packed:
        packed.extractall(tmp_path, filter="data")
    with Service(tmp_path) as service:
        assert set(parse(service.get(f"{PATH}/content").text).axioms) == set(parse(PETS).axioms)
        assert curies(service.get(f"{PATH}/terms?q=house").json()) == [":Cat"]
        assert curies(service.ask(f"{PATH}/rank", seeds=["Cat"]))[:1] == [":Cat"]

        module, interpolant = service.get(f"{PATH}/fragments").json()["items"]
        assert "SubClassOf(:Cat :Pet)" in service.get(f"/v1/fragments/{module['id']}/content").text
        assert OWNED in service.get(f"/v1/fragments/{interpolant['id']}/content").text

        (term_set,) = service.get(f"{PATH}/term-sets").json()["items"]
        assert (term_set["name"], term_set["size"]) == ("pets", 2)

        (committee,) = service.get(f"{PATH}/committees").json()["items"]
        features = service.get(f"/v1/committees/{committee['id']}").json()["features"]
        assert [feature["members"] for feature in features] == [1, 0]
        assert service.ask(f"{PATH}/distance", a="tabby", b="Pet", committee=committee["id"])["distance"] == 0

        assert settled(service, "/v1/ontologies/queued")["counts"]["logical_axioms"] == 4
