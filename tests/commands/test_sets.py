import json
from pathlib import Path

import pytest

from tests.library.test_term_sets import NEW, OLD, release


@pytest.fixture(params=["file", "service"])
def places(request, ontocarve):
    """The options for the old release, the set's name there, and the new release."""
    for name, terms in {"old": OLD, "new": NEW}.items():
        Path(f"{name}.obo").write_text(release(terms))
        if request.param == "service":
            assert ontocarve("upload", f"{name}.obo", "--embed", "false").code == 0
    if request.param == "file":
        return ["-i", "old.obo"], "cats.json", "new.obo"
    return ["--ontology", "old"], "cats", "new"


def test_a_set_is_made_reviewed_carried_and_used(ontocarve, places):
    old, cats, new = places

    def sets(*arguments):
        outcome = ontocarve("sets", *arguments, *old)
        assert outcome.code == 0, outcome.err
        return outcome

    assert (
        "7 terms, and 1 rejected"
        in sets(
            "create", "cats", "--rule", "<< cat MINUS << big cat", "--reject", "toy cat", "-o", "cats.json"
        ).err
    )
    sets("review", cats, "-o", "review.csv")
    assert ontocarve("sets", "review", cats, "-o", "review.csv", *old).code == 2
    sheet = Path("review.csv")
    sheet.write_bytes(sheet.read_bytes().replace(b"civet cat,,", b"civet cat,reject,"))
    assert "6 terms, and 2 rejected" in sets("edit", cats, "--verdicts", sheet).err
    assert json.loads(sets("export", cats, "--format", "fhir").out)["resourceType"] == "ValueSet"

    changes = sets("carry", cats, "--to", new, "--accept", "-o", "next.json").rows
    assert [row[:2] for row in changes[:5]] == [
        ["merged", "ZOO:4"],
        ["obsoleted", "ZOO:5"],
        ["missing", "ZOO:11"],
        ["relabelled", "ZOO:6"],
        ["entered", "ZOO:31"],
    ]
    module = ontocarve("extract", "-i", "new.obo", "--term-set", "next.json")
    assert "Signature: 5," in module.err
    assert len(ontocarve("rank", "-i", "new.obo", "--term-set", "next.json", "--limit", 5).rows) == 5
