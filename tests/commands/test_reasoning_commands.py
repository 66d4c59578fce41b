"""`query`, `term`, `explain` and `carve`."""

import json

EXAMPLE = ("--ontology", "example")


def test_query_term_and_explain(ontocarve):
    assert "futsal" in ontocarve("query", "football", *EXAMPLE).out
    parents = json.loads(ontocarve("term", "futsal", "--json", *EXAMPLE).out)["parents"]
    assert "football" in [each["label"] for each in parents]
    assert "parent\t:Football\tfootball" in ontocarve("term", "futsal", *EXAMPLE).out
    assert ontocarve("explain", "futsal", "football", *EXAMPLE).out == "futsal SubClassOf football\n"
    refused = ontocarve("query", "plays some footbal", *EXAMPLE)
    assert refused.code and "near matches: football" in refused.err


def test_term_leaves_out_what_links_to_it_on_request(ontocarve):
    [link, *_] = json.loads(ontocarve("term", "football", "--json", *EXAMPLE).out)["relations"]
    shown = ("term", link["term"]["iri"], *EXAMPLE)
    assert "←" in ontocarve(*shown).out
    assert "←" not in ontocarve(*shown, "--no-inverse").out


def test_carve(ontocarve, tmp_path):
    outcome = ontocarve("carve", "--term", "futsal", "--output", "futsal.ofn", *EXAMPLE)
    assert "Guarantee: definitions." in outcome.err
    assert '"supporting"' in (tmp_path / "futsal.ofn").read_text()


def test_show_prints_axioms_with_labels(ontocarve):
    shown = ontocarve("interpolate", "--term", "futsal", "--term", "team sport", "--show", *EXAMPLE).out
    assert "futsal SubClassOf 'team sport'\n" in shown
