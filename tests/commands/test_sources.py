"""Where a command finds its ontology: several files, a folder's catalog, a zip."""

from pathlib import Path

import pytest

from tests.formats.round_trip import zipped
from tests.service.test_imports import source

FOLDER_CATALOG = """<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">
    <group id="Folder Repository, directory=, recursive=true, Auto-Update=true, version=2" xml:base=""/>
    </catalog>"""
FILES = {
    "main.ofn": source("main", "SubClassOf(:Hen :Bird)", "base"),
    "spare.ofn": source("spare", "SubClassOf(:Hen :Spare)", "base"),
    "deep/renamed.ofn": source("base", "SubClassOf(:Bird :Animal)"),
    "broken.owl": "Ontology(<urn:base>",
}


def inclusions(outcome):
    assert outcome.code == 0, outcome.err
    return [line for line in outcome.out.splitlines() if line.startswith("SubClassOf")]


@pytest.fixture
def hen(ontocarve):
    Path("deep").mkdir()
    for name, text in FILES.items():
        Path(name).write_text(text)
    return lambda *arguments: ontocarve("extract", "-m", "BOT", "-t", "Hen", *arguments)


def test_several_inputs_are_read_as_one_here_and_on_a_service(hen, service):
    for door in ((), ("--url", service.url)):
        both = ("-i", "main.ofn", "-i", "deep/renamed.ofn", *door)
        assert inclusions(hen(*both)) == ["SubClassOf(:Bird :Animal)", "SubClassOf(:Hen :Bird)"]
        assert inclusions(hen(*both, "--exclude", "Bird")) == ["SubClassOf(:Hen :Animal)"]
    assert "urn:base" in hen("-i", "main.ofn", "-i", "spare.ofn").err
    assert "broken.owl: Line 1" in hen("-i", "main.ofn", "-i", "broken.owl").err


def test_a_new_release_of_one_input_parses_only_that_one(hen):
    hen("-i", "main.ofn", "-i", "deep/renamed.ofn")
    before = set(Path("cache").glob("*/*/parsed"))
    Path("deep/renamed.ofn").write_text(source("base", "SubClassOf(:Bird :Dinosaur)"))
    assert "SubClassOf(:Bird :Dinosaur)" in inclusions(hen("-i", "main.ofn", "-i", "deep/renamed.ofn"))
    assert (len(before), len(set(Path("cache").glob("*/*/parsed")) - before)) == (3, 2)


def test_an_import_is_found_in_the_folder_that_the_catalog_names(hen):
    assert "--ignore-missing-imports" in hen("-i", "main.ofn").err
    Path("catalog-v001.xml").write_text(FOLDER_CATALOG)
    assert inclusions(hen("-i", "main.ofn")) == ["SubClassOf(:Bird :Animal)", "SubClassOf(:Hen :Bird)"]


def test_the_root_of_a_zip_can_be_named(hen):
    Path("all.zip").write_bytes(zipped({name: text for name, text in FILES.items() if "broken" not in name}))
    assert "--root" in hen("-i", "all.zip").err
    assert "SubClassOf(:Hen :Spare)" in inclusions(hen("-i", "all.zip", "--root", "spare.ofn"))
    assert "SubClassOf(:Hen :Bird)" in inclusions(hen("-i", "all.zip", "--root", "main.ofn"))


def test_names_are_indexed_when_one_is_first_used(ontocarve, hen):
    def is_deferred():
        [names] = Path("cache").glob("*/*/parsed/names.bin")
        return b"deferred" in names.read_bytes()

    line = ("extract", "-i", "deep/renamed.ofn", "-m", "BOT", "-t")
    assert (inclusions(ontocarve(*line, "urn:t#Bird")), is_deferred()) == (
        ["SubClassOf(:Bird :Animal)"],
        True,
    )
    assert (inclusions(ontocarve(*line, "bird")), is_deferred()) == (["SubClassOf(:Bird :Animal)"], False)


@pytest.mark.parametrize("former", ["ZOO:8", "ZOO:9"])
def test_a_merged_id_gets_one_warning(ontocarve, tmp_path, former):
    (tmp_path / "zoo.obo").write_text(
        "ontology: zoo\n\n[Term]\nid: ZOO:2\nname: cat\nalt_id: ZOO:8\nalt_id: ZOO:9\n\n"
        "[Term]\nid: ZOO:9\nname: puss\nis_obsolete: true\n"
    )
    errors = ontocarve("extract", "-i", "zoo.obo", "-t", former).err
    assert (errors.count("Warning"), "was merged into cat (ZOO:2)" in errors) == (1, True)
