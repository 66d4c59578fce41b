"""Term sets as documents."""

import pytest

from ontocarve.formats.tables import read_sheets
from tests.page.steps import API, FOOTBALL, choose, expect, expect_topic, go, press, region


def labels(service, id):
    return sorted(term["label"] for term in service.get(f"/v1/term-sets/{id}").json()["terms"])


@pytest.fixture
def games(service):
    made = service.create(f"{API}/term-sets", name="games", terms=["Football", "Rugby", "Tennis"])
    yield made["id"]
    service.delete(f"/v1/term-sets/{made['id']}")


def test_a_topic_is_saved_once_and_updated_with_nothing_that_nobody_chose(visit, service):
    def saved():
        return [(each["name"], each["size"]) for each in service.get(f"{API}/term-sets").json()["items"]]

    page = visit(service, f"{FOOTBALL}&size=100")
    expect_topic(page, 100)
    for name in ("   ", "wide"):
        page.get_by_label("Name of the term set").fill(name)
        page.get_by_role("button", name="Save").dblclick()
    expect(page.locator(".saving")).to_contain_text("Saved 100 terms")
    assert saved() == [("wide", 100)]

    go(page, "Term sets")
    press(page, "Carve wide")
    for size in (99, 98, 97):
        region(page, "The topic").get_by_role("button", name="Remove").first.click()
        expect_topic(page, size)
    press(page, "Save")
    expect(page.locator(".saving")).to_contain_text("Saved 97 terms")
    assert saved() == [("wide", 97)]
    press(page, "Clear all")
    expect(page.get_by_role("heading", name="Start with a seed")).to_be_visible()


def test_a_long_set_is_opened_whole_and_searched(visit, service):
    chain = "".join(f"SubClassOf(:C{number} :C1) " for number in range(2, 201))
    path = f"/v1/ontologies/{service.upload(f'Prefix(:=<urn:long#>) Ontology({chain})', name='long')['id']}"
    made = service.create(f"{path}/term-sets", name="all", terms=[f":C{number}" for number in range(1, 201)])
    page = visit(service, f"/#ontology=long&view=sets&open={made['id']}")
    members = page.get_by_role("list", name="Members").locator("bdi")
    page.locator(".scroller").evaluate("(list) => list.scrollTo(0, list.scrollHeight)")
    expect(members.last).to_have_text(":C200")
    page.get_by_label("Filter Members").fill("c15")
    expect(members).to_have_text([":C15", *(f":C{number}" for number in range(150, 160))])
    press(page, "Remove these")
    expect(page.get_by_role("heading", level=1)).to_have_text("all 189 terms")


def test_a_set_is_edited_with_undo_renamed_and_deleted(visit, service, games):
    page = visit(service, f"/#ontology=example&view=sets&open={games}")
    members = page.get_by_role("list", name="Members").locator("bdi")
    press(page, "Remove rugby")
    choose(page, "Add a term", "futsal")
    expect(members).to_have_text(["football", "futsal", "tennis"])
    for before in (["football", "tennis"], ["football", "rugby", "tennis"]):
        press(page, "Undo")
        expect(members).to_have_text(before)
        assert labels(service, games) == before
    page.get_by_label("New name").fill("sports")
    press(page, "Rename")
    press(page, "Delete the set “sports”")
    press(page.get_by_role("dialog"), "Delete")
    expect(page.get_by_role("heading", name="Term sets")).to_be_visible()
    assert service.get(f"/v1/term-sets/{games}").status_code == 404


def test_anothers_edit_is_shown_and_not_overwritten(visit, service, games):
    page = visit(service, f"/#ontology=example&view=sets&open={games}", refusals=[409])
    expect(page.get_by_role("button", name="Remove rugby")).to_be_visible()
    service.patch(f"/v1/term-sets/{games}", json={"add": ["Futsal"]}).raise_for_status()
    press(page, "Remove rugby")
    expect(page.get_by_role("alert")).to_contain_text("Someone else has added futsal")
    assert labels(service, games) == ["football", "futsal", "rugby", "tennis"]
    press(page, "Make mine too")
    expect(page.get_by_role("alert")).to_have_count(0)
    assert labels(service, games) == ["football", "futsal", "tennis"]


def test_anothers_edit_is_shown_before_a_topic_is_saved_over_it_or_the_set_is_deleted(visit, service, games):
    page = visit(service, f"/#ontology=example&set={games}", refusals=[409])
    press(page, "Remove rugby")
    expect_topic(page, 2)
    service.patch(f"/v1/term-sets/{games}", json={"add": ["Futsal"]}).raise_for_status()
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("Someone else has added futsal")
    press(page, "Take in their changes, keeping mine")
    expect_topic(page, 3)
    press(page, "Save")
    page.locator(".saving").get_by_role("link", name="games").click()
    assert labels(service, games) == ["football", "futsal", "tennis"]

    press(page, "Delete the set “games”")
    service.patch(f"/v1/term-sets/{games}", json={"remove": ["Tennis"]}).raise_for_status()
    press(page.get_by_role("dialog"), "Delete")
    expect(page.get_by_role("alert")).to_contain_text("Someone else has removed tennis")
    press(page, "Keep it")
    press(page, "Carve it")
    expect_topic(page, 2)


def test_a_review_sheet_goes_out_and_is_read_back_whole_or_not_at_all(visit, service, games):
    page = visit(service, f"/#ontology=example&view=sets&open={games}", refusals=[422])
    with page.expect_download() as download:
        press(page, "Review sheet")
    _, rows = next(read_sheets(download.value.path().read_bytes()))
    assert ":Rugby" in str(list(rows))

    def read_back(verdict):
        content = f"id,verdict\r\n:Rugby,{verdict}\r\n:Futsal,accept\r\n".encode()
        page.get_by_label("Read a review sheet back").set_input_files(
            {"name": "a.csv", "mimeType": "text/csv", "buffer": content}
        )

    read_back("perhaps")
    expect(page.get_by_role("alert")).to_contain_text("Row 2")
    read_back("reject")
    expect(page.locator(".notice")).to_have_text("The sheet added futsal; rejected rugby.")
    press(page, "Undo")
    expect(page.get_by_text("Rejected (1)")).to_have_count(0)
    assert labels(service, games) == ["football", "rugby", "tennis"]


def test_a_branch_is_saved_as_a_rule_and_carried_to_a_new_release(visit, service):
    first = "format-version: 1.2\n[Term]\nid: Z:1\nname: big cat\n[Term]\nid: Z:2\nname: lion\nis_a: Z:1\n"
    old = service.upload(first, name="zoo", embed="true")["id"]
    service.upload(
        first.replace("lion", "African lion") + "[Term]\nid: Z:3\nname: tiger\nis_a: Z:1\n", name="zoo"
    )
    page = visit(service, f"/#ontology={old}&query='big cat'")
    expect_topic(page, 2)
    page.get_by_label("Name of the term set").fill("cats")
    press(page, "Save")
    page.get_by_role("link", name="cats").click()
    press(page, "See what would change")
    changes = region(page, "Another release")
    expect(changes.locator("tbody tr")).to_contain_text(["Newly under its rule", "was “lion”"])
    press(page, "Make the set there")
    expect(page.get_by_role("list", name="Members").locator("bdi")).to_have_text(
        ["African lion", "big cat", "tiger"]
    )
