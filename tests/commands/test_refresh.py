"""Refreshing a project's imports."""

import json
import re
import shutil
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest

import ontocarve as library
from benchmarks import refresh as kit
from ontocarve.formats.reading import read_upload
from ontocarve.owl import axioms as ax
from ontocarve.owl.vocabulary import COMMENT, DC, LABEL, OBO
from tests.formats.obo.documents import axioms
from tests.oracles.robot import robot

FILES = {
    "mirror/ani.obo": """ontology: ani\ndata-version: 2026-01-01\nsubsetdef: pets "Kept at home"
        [Term]\nid: ANI:1\nname: animal\nis_a: TOP:1\n
        [Term]\nid: ANI:2\nname: cat\ndef: "A pet." [BOOK:1]\ncomment: Purrs.\nsubset: pets\nalt_id: ANI:9
        is_a: ANI:1 {source="book"}\nrelationship: R:1 ORG:2\n
        [Term]\nid: ANI:3\nname: dog\nis_a: ANI:1\n
        [Term]\nid: ANI:4\nname: obsolete puss\nis_obsolete: true\nreplaced_by: ANI:2\n
        [Term]\nid: ORG:2\nname: old tail\nis_a: ANI:3\n[Typedef]\nid: R:1\n""",
    "mirror/org.obo": "ontology: org\n[Term]\nid: ORG:1\nname: organ\n"
    "[Term]\nid: ORG:2\nname: tail\nis_a: ORG:1\n",
    "zoo-edit.obo": "ontology: zoo\nimport: http://x/nowhere.owl\n"
    "[Term]\nid: ZOO:1\nis_a: ANI:2\nis_a: TOP:1\n",
    "imports/terms.txt": "# Asked for by hand\n",
    "imports.toml": """
        terms_from = ["zoo-edit.obo"]
        iri = "http://x/zoo/{output}"
        version_iri = "http://x/zoo/{date}/{output}"
        annotation_properties = ["rdfs:label", "IAO:0000115", "oboInOwl:inSubset", "skos:altLabel"]

        [[imports]]
        output = "imports/merged.owl"
        mirrors = ["mirror/ani.obo", "mirror/org.obo"]
        term_files = ["imports/terms.txt"]
        base_iris = ["ANI:"]
        exclude = ["TOP:*"]

        [[imports]]
        output = "imports/small.ofn"
        mirrors = ["mirror/ani.obo"]
        method = "subontology"
    """,
}
OUTPUTS = ("imports/merged.owl", "imports/small.ofn")


@pytest.fixture
def refresh(ontocarve):
    for name, text in FILES.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(re.sub(r"\n +", "\n", text))
    return lambda *options: ontocarve("refresh", *options)


def edit(name, old, new):
    Path(name).write_text(Path(name).read_text().replace(old, new))


def written():
    return {path: path.read_bytes() for path in Path("imports").iterdir() if path.suffix != ".txt"}


def test_an_import_has_the_edit_files_terms_and_the_kits_header(refresh):
    outcome = refresh()
    assert outcome.code == 0, outcome.err
    merged, small = (read_upload(Path(name)).documents[0] for name in OUTPUTS)
    assert kit.logic(merged.axioms) == axioms("""SubClassOf(:ANI_2 :ANI_1) SubClassOf(:ORG_2 :ORG_1)
        SubClassOf(:ANI_2 ObjectSomeValuesFrom(:R_1 :ORG_2))""")
    assert {a for a in merged.axioms if a.annotations} == set()
    texts = {a.value.text for a in merged.axioms if hasattr(getattr(a, "value", None), "text")}
    assert texts >= {"cat", "A pet.", "tail", "Kept at home"}
    assert texts.isdisjoint({"Purrs.", "old tail"})
    assert merged.iri == "http://x/zoo/imports/merged.owl"
    assert merged.version_iri == f"http://x/zoo/{date.today()}/imports/merged.owl"
    sources = {note.value for note in merged.annotations if note.property.iri == DC + "source"}
    assert sources == {OBO + "ani/2026-01-01/ani.owl", OBO + "org.owl"}
    assert kit.logic(small.axioms) >= axioms("SubClassOf(:ANI_2 ObjectSomeValuesFrom(:R_1 :ORG_2))")
    assert "imports/merged.owl: written, approximate" in outcome.out
    assert "excluding 1 term" in outcome.out


@pytest.mark.parametrize("cached", [True, False])
def test_unchanged_inputs_change_no_byte_even_on_another_day(refresh, cached):
    assert (refresh("--check").code, written()) == (6, {})
    refresh()
    if not cached:
        for name in OUTPUTS:
            edit(name, str(date.today()), "2020-02-02")
        shutil.rmtree("cache")
    before = written()
    assert (refresh("--check").code, refresh().out.count("up to date"), written()) == (0, 2, before)
    edit("zoo-edit.obo", "ANI:2", "ANI:3")
    assert (refresh("--check").code, written()) == (6, before)


def test_it_reports_what_is_new_gone_obsolete_and_merged(refresh):
    refresh()
    edit("zoo-edit.obo", "ANI:2", "ANI:3\nis_a: ANI:4\nis_a: ANI:9")
    report = library.refresh(check=True).imports[0]
    assert [term.curie for term in report.new] == ["ANI:3", "ANI:4", "ANI:9"]
    assert {"ANI:2", "ORG:2"} <= {term.curie for term in report.gone}
    assert json.loads(refresh("--check", "--json").out)["imports"][0]["merged"][0]["term"]["curie"] == "ANI:9"
    lines = refresh().out.splitlines()
    assert {"  obsolete ANI:4 obsolete puss; use ANI:2 cat", "  merged ANI:9; use ANI:2 cat"} <= set(lines)


@pytest.mark.parametrize(
    ("name", "old", "new", "named"),
    [
        ("imports.toml", "mirror/org.obo", "mirror/lost.obo", "mirror/lost.obo"),
        ("imports.toml", "TOP:*", "BFO:*", "BFO:*"),
        ("imports.toml", 'method = "subontology"', 'terms = ["unicorn"]', "unicorn"),
        ("imports.toml", "method =", "methd =", "methd"),
        ("imports.toml", "{date}", "{today}", "placeholder {today}. It takes {output} and {date}"),
        ("imports.toml", "{date}", "to day", "Should be an absolute IRI"),
        ("imports.toml", "imports/small.ofn", "mirror/ani.obo", "also an input"),
        ("zoo-edit.obo", "TOP:1", "ANI:77", "ANI_77"),
        ("mirror/org.obo", "is_a: ORG:1\n", "is_a", "mirror/org.obo: Line 8"),
    ],
)
def test_a_fault_is_named_and_every_old_file_stays(refresh, name, old, new, named):
    refresh()
    before = written()
    edit("imports/terms.txt", "\n", "\nANI:3 # dog\n")
    edit(name, old, new)
    outcome = refresh()
    assert (outcome.code != 0, named in outcome.err, written()) == (True, True, before)


def test_force_goes_on_without_a_term_that_no_mirror_has(refresh):
    edit("zoo-edit.obo", "TOP:1", "ANI:77")
    outcome = refresh("--force")
    assert (outcome.code, f"went on without {OBO}ANI_77" in outcome.err) == (0, True)


def test_extract_takes_an_edit_files_terms_here_and_on_a_service(refresh, ontocarve, service):
    line = (
        "extract -i mirror/ani.obo -i mirror/org.obo --base-iri ANI: -m BOT --terms-from zoo-edit.obo -t dog"
    )
    for door in ((), ("--url", service.url)):
        outcome = ontocarve(*line.split(), *door, "-o", "m.ofn")
        assert "Signature: 3," in outcome.err
        assert len(kit.logic(read_upload(Path("m.ofn")).documents[0].axioms)) == 5


@pytest.mark.slow
def test_the_manuals_lines_work_in_a_kits_makefile(refresh, monkeypatch):
    if not shutil.which("make"):
        pytest.skip("make is not installed")
    page = (Path(__file__).parents[2] / "docs/robot.md").read_text()
    rule = re.search(r"```make\n(.*?)```", page, re.DOTALL)[1]
    Path("Makefile").write_text(
        f"IMP = true\nSRC = zoo-edit.obo\nIMPORTDIR = imports\nMIRRORDIR = mirror\n{rule}"
    )
    Path("imports.toml").write_text(FILES["imports.toml"].replace("merged.owl", "merged_import.owl"))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")

    def make(target):
        return subprocess.run(["make", target, "IMPORTS="], capture_output=True).returncode

    assert [make(target) for target in ("check-imports", "imports/merged_import.owl", "check-imports")] == [
        2,
        0,
        0,
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    "project",
    [
        kit.Project({"large/doid-2024.obo": "DOID", "syntaxes/ro.obo": "RO"}),
        kit.Project({"large/envo-2025.obo": "ENVO", "syntaxes/ro.obo": "RO"}, bases=("large/envo-2025.obo",)),
        kit.PROJECTS["ENVO, DOID, RO, without BFO"],
    ],
    ids=["plain", "base", "exclusions"],
)
def test_the_robot_chain_gives_the_same_logic_and_texts(corpus, ontocarve, project):
    kit.set_up(Path(), project, corpus)
    kit.write_edit_file(Path(), project, 0)
    for command in kit.chain(project, first=True, after_extract=("-o", "tmp/module.owl")):
        robot(Path(), *command)
    assert ontocarve("refresh").code == 0
    ours, robots = kit.results(Path())
    assert len(kit.logic(ours)) > 100
    module = read_upload(Path("tmp/module.owl")).documents[0].axioms
    assert kit.logic(ours) == kit.logic(module)
    # The step that removes annotation properties also deletes each axiom that one of them annotates.
    assert kit.logic(ours) ^ kit.logic(robots) <= kit.logic(axiom for axiom in module if axiom.annotations)

    mine, theirs = (
        {ax.bare(a) for a in each if isinstance(a, ax.AnnotationAssertion)} for each in (ours, robots)
    )
    assert theirs <= mine
    stripped = {ax.bare(axiom) for axiom in module if axiom.annotations}
    assert {axiom.property.iri for axiom in mine - theirs - stripped} <= {LABEL, COMMENT}


def test_a_mirror_that_may_be_cut_short_is_named_every_time(refresh):
    edit("mirror/org.obo", "[Term]\nid: ORG:1\nname: organ\n", "")
    for _ in range(2):
        assert re.search(r"mirror/org\.obo: .*cut short", refresh().err)


def test_a_subontology_has_only_the_chosen_annotation_properties(refresh):
    assert refresh().code == 0
    assert "urn:ontocarve:role" not in Path("imports/small.ofn").read_text()
