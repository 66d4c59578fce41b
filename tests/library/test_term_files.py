"""What a reply says of term files and merged ids, through every door."""

import pytest

from ontocarve import InputError, OntocarveWarning, TermFile

TABLE = "Games;\n\nItem;Shelf\nfootball;A\n# later\nrugby;B\n"
SKIPPED = [(1, "title"), (3, "header"), (5, "comment")]
MERGED = """format-version: 1.2
ontology: zoo

[Term]
id: ZOO:1
name: animal

[Term]
id: ZOO:2
name: cat
alt_id: ZOO:9
is_a: ZOO:1

[Term]
id: ZOO:3
name: dog
is_a: ZOO:1
"""


@pytest.fixture
def table(tmp_path):
    (tmp_path / "games.csv").write_text(TABLE)
    return tmp_path / "games.csv"


def test_a_path_is_a_term_file_and_its_skipped_lines_are_reported(leisure, table):
    with pytest.warns(OntocarveWarning) as warned:
        module = leisure.module(terms=["tennis", table])
        ranked = leisure.rank(seeds=TermFile.of(table, column="item"), limit=2)
        created = leisure.create_term_set(name="games", terms=table)
    assert f'{table}: skipped line 3, "Item, Shelf" (header).' in [str(each.message) for each in warned]
    assert {term.label for term in module.signature} == {"tennis", "football", "rugby"}
    assert {term.label for term in ranked} == {term.label for term in created.terms} == {"football", "rugby"}
    for result in (module, ranked, created):
        assert [(each.line, each.reason) for each in result.skipped] == SKIPPED
    assert "skipped" not in module.text()


def test_a_list_that_is_required_still_is(leisure):
    with pytest.raises(InputError, match="give `terms`, `seeds` or a `rule`"):
        leisure.create_term_set(name="games")


def test_a_term_set_stands_for_its_members(leisure):
    games = leisure.create_term_set(name="games", terms=["football", "rugby"])
    assert leisure.similarity(a=["football", "rugby"], term_set=games, measure="lin").similarity == 1
    assert leisure.module(term_set=games).signature == games.terms
    assert {term.iri for term in leisure.rank(term_set=games, limit=2)} == {term.iri for term in games.terms}


def test_a_body_and_a_form_are_term_files(service):
    path = "/v1/ontologies/example/modules?wait=60"
    for reply in (service.post(path, content=TABLE), service.post(path, files={"terms": ("a.csv", TABLE)})):
        stored = service.get(f"/v1/fragments/{reply.json()['id']}").json()
        assert [term["label"] for term in stored["signature"]] == ["football", "rugby"]
        assert [(each["line"], each["reason"]) for each in stored["skipped"]] == SKIPPED
    assert service.post(path, files={"type": ("a.csv", TABLE)}).status_code == 422


def test_a_merged_id_means_its_successor(opened, tmp_path):
    (tmp_path / "zoo.obo").write_text(MERGED)
    zoo = opened(tmp_path / "zoo.obo")
    with pytest.warns(OntocarveWarning, match=r"ZOO:9 was merged into cat \(ZOO:2\)"):
        alike = zoo.similarity(a="ZOO:9", b="ZOO:2", measure="lin")
        ranked = zoo.rank(seeds=["ZOO:9"])
        members = zoo.create_term_set(name="pets", terms=["ZOO:9"])
        module = zoo.module(terms=["ZOO:9"])
    assert alike.similarity == 1
    assert ranked[0].curie == members.terms[0].curie == "ZOO:2"
    assert [term.curie for term in module.signature] == ["ZOO:9"]
    assert all(len(result.warnings) == 1 for result in (alike, ranked, members, module))
