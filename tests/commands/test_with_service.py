"""The commands as clients of a running service."""

import gzip
import json
import socket
import sys
from pathlib import Path

import pytest

from ontocarve.cli import terminal

EXAMPLE = ("--ontology", "example")
LEISURE = "https://example.org/leisure#"
HOSTILE = """Prefix(:=<http://example.org/hostile#>) Ontology(
    SubClassOf(:A :B) SubClassOf(ObjectComplementOf(:A) :B)
    AnnotationAssertion(rdfs:label :A "odd [bold]x[/bold] \x1b]0;title\x07 \u202e\ttab")
    AnnotationAssertion(rdfs:label :B "=odd()"))"""


def parameters(ontocarve, *arguments):
    outcome = ontocarve("extract", *EXAMPLE, "-o", "module.ofn", "--json", *arguments)
    assert outcome.code == 0, outcome.err
    return json.loads(outcome.out)["parameters"]


def test_an_upload_is_named_after_its_file_and_its_labels_stay_text(ontocarve, monkeypatch):
    Path("odd-1.2.ofn.gz").write_bytes(gzip.compress(HOSTILE.encode()))
    assert ontocarve("upload", "odd-1.2.ofn.gz", "--embed", "false").out.startswith("odd-1.2 (")
    search = ("search", "odd", "--ontology", "odd-1.2")
    labels = {row[1] for row in ontocarve(*search).rows}
    assert labels == {r"odd [bold]x[/bold] \u001b]0;title\u0007 \u202e tab", "'=odd()"}
    assert "\x1b" not in ontocarve(*search, "--json").out

    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "200")
    table = ontocarve(*search).out
    assert "[bold]x[/bold]" in table
    assert "\x1b]" not in table


def test_what_a_format_cannot_hold_is_kept_beside_it(ontocarve):
    outcome = ontocarve("extract", *EXAMPLE, "-t", "Football", "-m", "bot", "-o", "module.json")
    assert outcome.code == 0 and "Guarantee: approximate." in outcome.err
    assert "Ontology(" in Path("module.json.left-out.ofn").read_text()
    assert ontocarve("extract", *EXAMPLE, "-t", "Football", "-m", "bot", "--format", "json").code == 5


def test_rank_prints_the_service_s_ranking(ontocarve, service):
    expected = service.ask("/v1/ontologies/example/rank", seeds=["Football"], rejected=["Futsal"], limit=5)
    command = ("rank", *EXAMPLE, "--seed", "Football", "--reject", "Futsal", "--limit", 5)
    assert [row[0] for row in ontocarve(*command).rows] == [term["curie"] for term in expected["items"]]
    assert json.loads(ontocarve(*command, "--json").out) == expected


def test_distance_compares_two_or_lists_neighbours(ontocarve, service):
    expected = service.ask("/v1/ontologies/example/distance", a="LentilCurry", b="ChickenCurry")
    lines = ontocarve("distance", "LentilCurry", "ChickenCurry", *EXAMPLE).out.splitlines()
    assert float(lines[0]) == pytest.approx(expected["distance"], rel=1e-5)
    assert "'vegetarian dish'\tin\tout\t1.0000" in lines
    assert len(ontocarve("distance", "LentilCurry", *EXAMPLE, "--limit", 3).rows) == 3


def test_similarity_and_the_search_of_sets(ontocarve, tmp_path):
    ontology, sets = tmp_path / "o.ofn", tmp_path / "sets.csv"
    ontology.write_text("Prefix(:=<urn:o#>) Ontology(SubClassOf(:A :B) SubClassOf(:C :B) SubClassOf(:E :D))")
    sets.write_text("one,A\ntwo,E\n")
    lines = ontocarve(
        "similarity", "A", "C", "-a", "E", "-i", ontology, "--measure", "jaccard"
    ).out.splitlines()
    assert (lines[0], lines[2]) == ("0.2", ":A\t:C\t0.3333\t:B")
    found = ontocarve("search-sets", "C", "-i", ontology, "--sets", sets).rows
    assert [(row[0], row[3]) for row in found] == [("one", "1.0000"), ("two", "0.0000")]


def test_a_seed_extends_the_signature(ontocarve, service):
    extended = service.ask("/v1/ontologies/example/signature", seeds=["Football"], size=8)["terms"]
    terms = parameters(ontocarve, "--seed", "Football", "--size", 8, "--term", "MentholSpray")["terms"]
    assert set(terms) == {term["iri"] for term in extended} | {f"{LEISURE}MentholSpray"}


def test_robot_s_flags_reach_their_fields(ontocarve):
    Path("lower.txt").write_bytes(b"\xef\xbb\xbfex:Football # a game\r\n\r\n")
    Path("sources.tsv").write_text("Term\tSource\nex:Football\thttp://example.org/games.owl\n")
    flags = (
        "-m MIREOT -L lower.txt -u Sport -b Dish -N Minimal -c true -a=TRUE -f false -s sources.tsv -O urn:x"
    )
    sent = parameters(ontocarve, *flags.split(), "--prefix", f"ex: {LEISURE}")
    expected = {
        "type": "mireot",
        "terms": [f"{LEISURE}Football"],
        "upper": [f"{LEISURE}Sport"],
        "branch_from": [f"{LEISURE}Dish"],
        "intermediates": "minimal",
        "copy_ontology_annotations": True,
        "annotate_with_source": True,
        "sources": {f"{LEISURE}Football": "http://example.org/games.owl"},
        "output_iri": "urn:x",
    }
    assert {name: sent[name] for name in expected} == expected
    assert not parameters(ontocarve, "-t", "Football", "-c", "false")["copy_ontology_annotations"]


def test_outputs_take_their_format_from_their_suffix(ontocarve):
    shown = ontocarve("extract", *EXAMPLE, "-t", "Football", "-o", "a.OWL", "-o", "b.ofn.gz", "-o", "-").out
    assert Path("a.OWL").read_text().startswith("<?xml")
    assert gzip.decompress(Path("b.ofn.gz").read_bytes()).decode() == shown


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        ("extract --ontology example -t Footbal -o kept.owl", 3, "near matches: football"),
        ("extract --ontology example -t Footbal -f false -o kept.owl", 3, "add --force"),
        ("extract --ontology nothing -t Football -o kept.owl", 1, 'no ontology "nothing"'),
        ("extract --ontology example -o kept.owl", 2, "No term was named"),
        ("extract --ontology example -t Football -o kept.txt", 2, "names no format"),
        ("extract --ontology example -t Football -o missing/kept.owl", 2, "no folder missing"),
        ("extract --ontology example -t Football --size 5", 2, "need a --seed"),
        ("extract --ontology example -l Football", 2, "--method MIREOT"),
        ("extract -t Football", 2, "--input FILE or --ontology NAME"),
        ("search foot --ontology example --kind planet", 2, "kind"),
        ("search foot --ontology example --url ftp://127.0.0.1", 2, "--url"),
        ("upload kept.owl", 1, "syntax"),
    ],
)
def test_a_failure_has_its_exit_code_and_leaves_the_output_alone(ontocarve, arguments, code, cause):
    Path("kept.owl").write_text("as it was")
    outcome = ontocarve(*arguments.split())
    assert (outcome.code, outcome.out) == (code, "")
    assert cause in outcome.err
    assert Path("kept.owl").read_text() == "as it was"


def test_a_service_that_is_not_running_is_exit_code_4(ontocarve):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        outcome = ontocarve("search", "foot", *EXAMPLE, "--url", "{}:{}".format(*unanswered.getsockname()))
    assert outcome.code == 4
    assert "ontocarve serve" in outcome.err


def test_exact_refuses_an_approximate_interpolant(ontocarve):
    Path("cycle.ofn").write_text(
        """Prefix(:=<http://example.org/cycle#>) Ontology(
        SubClassOf(:A :B) SubClassOf(:B ObjectSomeValuesFrom(:r :B)) SubClassOf(:B :C))"""
    )
    assert ontocarve("upload", "cycle.ofn", "--embed", "false").code == 0
    arguments = "interpolate --ontology cycle --forget B --helpers forbid --exact -o cycle.owl"
    assert ontocarve(*arguments.split()).code == 5
    assert not Path("cycle.owl").exists()


def test_the_progress_bar_shows_its_stage_as_text(monkeypatch, capfd):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    with terminal.progress_bar("[red]go.obo") as progress:
        progress(0.5, "parsing")
    assert "[red]go.obo: parsing" in capfd.readouterr().err


def test_the_url_may_end_in_the_apis_prefix(ontocarve, service):
    assert ontocarve("search", "futsal", *EXAMPLE, "--url", f"{service.url}/v1/").rows[0][1] == "futsal"


@pytest.mark.parametrize(
    ("options", "cause"),
    [("--helpers allow", "helper"), ("--time-limit 0.000001", "time limit")],
)
def test_exact_means_no_helper_and_no_time_out(ontocarve, options, cause):
    arguments = f"interpolate --ontology example -t Football -t Sport -o out.ofn {options}".split()
    refused = ontocarve(*arguments, "--exact")
    assert (refused.code, Path("out.ofn").exists()) == (5, False)
    assert cause in refused.err
    written = ontocarve(*arguments)
    assert written.code == 0
    assert cause in written.err


def test_a_rejected_term_stays_out_of_an_extracted_signature(ontocarve):
    seeded = ("--seed", "Football", "--size", 8)
    assert f"{LEISURE}Futsal" in parameters(ontocarve, *seeded)["terms"]
    assert f"{LEISURE}Futsal" not in parameters(ontocarve, *seeded, "--reject", "Futsal")["terms"]
