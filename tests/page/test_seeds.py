"""Seeds that are typed, pasted or named by a link."""

import re
from urllib.parse import quote

import pytest

from tests.page import calc
from tests.page.steps import (
    API,
    BODY,
    expect,
    paste,
    press,
    region,
    seeds_of,
)

EMPTY = "/#ontology=example"
CELLS = [
    ["id", "label", "note"],
    [":Football", "football", "played\non grass"],
    [":Futsall", "futsal", '"indoor" football'],
    ["=NA()", "rugby", ""],
    ["", "striker", '"up front'],
    ["", "", ""],
    [":Tennis", "tennis", 'a "racket"\nsport'],
]
LABELS = [["football"], [""], ["soccer\nball"], ['"best'], ["tennis"]]
# Excel cannot be run here, so this follows what is published of its clipboard: CRLF after each row, a bare LF
# in a cell, and quotes around only the cells that hold one. See github.com/warpech/sheetclip/issues/3.
EXCEL_TEXTS = [
    'id\tlabel\tnote\r\n:Football\tfootball\t"played\non grass"\r\n:Futsall\tfutsal\t"indoor" football\r\n'
    '#N/A\trugby\t\r\n\tstriker\t"up front\r\n\t\t\r\n:Tennis\ttennis\t"a ""racket""\nsport"\r\n',
    'football\r\n\r\n"soccer\nball"\r\n"best\r\ntennis\r\n',
]
EXCEL_HTML = "<html><head><meta name=ProgId content=Excel.Sheet></head><body><table></table></body></html>"


@pytest.fixture(params=["LibreOffice", "Excel"])
def clipboards(request, tmp_path):
    if request.param == "Excel":
        return [{"text": text, "html": EXCEL_HTML} for text in EXCEL_TEXTS]
    if not calc.is_installed():
        pytest.skip("LibreOffice Calc and python3-uno are not installed")
    return calc.copied([CELLS, LABELS], tmp_path)


def test_each_row_that_is_copied_from_a_spreadsheet_is_accounted_for(visit, service, clipboards):
    table, column = clipboards
    page = visit(service, EMPTY)
    report = page.locator(".panel .notice")
    paste(page, "Add a seed", **table)
    expect(report).to_contain_text("Added 2 terms")
    for named in (
        "Row 3: “:Futsall” is no term here. Did you mean: futsal :Futsal",
        "Row 4, “#N/A, rugby”, has no id",
        'Row 5, “striker, "up front”',
    ):
        expect(report).to_contain_text(named)
    press(report, "rugby :Rugby")
    expect(seeds_of(page)).to_have_text(["football", "tennis", "rugby"])

    press(page, "Clear all")
    paste(page, "Add a seed", **column)
    expect(seeds_of(page)).to_have_text(["football", "soccer ball", "tennis"])
    expect(report.locator("li")).to_contain_text(['“"best” is no term'])


def test_csv_numbered_rows_and_a_row_of_cells_are_read(visit, service):
    classes = service.get(f"{API}/terms", params={"kind": "class", "limit": 30}).json()["items"]
    lists = {
        'id,label\n:Football,football\n:Tennis,"tennis"': 2,
        "1\tfootball\n2\ttennis\n3\trugby": 3,
        "\t".join(term["curie"] for term in classes): 30,
    }
    page = visit(service, EMPTY)
    for text, size in lists.items():
        paste(page, "Add a seed", text)
        expect(page.locator(".panel .notice")).to_contain_text(f"Added {size} terms")
        assert page.url.count("seed=") == size
        press(page, "Clear all")


def test_a_table_with_terms_in_two_columns_asks_which(visit, service):
    page = visit(service, EMPTY, refusals=[422])
    paste(page, "Add a seed", "home\taway\n:Football\t:Rugby\n:Tennis\t:Futsal")
    press(page.get_by_role("alert"), "Take away")
    expect(seeds_of(page)).to_have_text(["rugby", "futsal"])


def test_every_wrong_line_stays_listed_with_its_near_matches(visit, service):
    found = service.get(f"{API}/terms", params={"kind": "class", "limit": 100}).json()["items"]
    labels = [term["label"] for term in found if len(term["label"] or "") > 6][:12]
    page = visit(service, EMPTY)
    paste(page, "Add a seed", "\n".join(f"{label}q" for label in labels))
    rows = page.get_by_role("list", name="Rows that need a look").get_by_role("listitem")
    expect(rows).to_have_count(12)
    page.get_by_role("combobox", name="Add a seed").press("x")
    expect(page.get_by_role("option").first).to_be_visible()
    for place, label in enumerate(labels):
        expect(rows.nth(place).locator("button bdi").get_by_text(label, exact=True)).to_have_count(1)


def test_an_obsolete_or_merged_id_leads_to_its_replacement(visit, service):
    service.upload(BODY, name="body", embed="true")
    page = visit(service, "/#ontology=body")
    report = page.locator(".panel .notice")
    paste(page, "Add a seed", "B:6\nB:1")
    expect(report).to_contain_text("“renal organ” is obsolete")
    expect(seeds_of(page)).to_have_text(["organ"])
    press(report, "kidney B:2")
    expect(seeds_of(page)).to_have_text(["organ", "kidney"])

    press(page, "Clear all")
    paste(page, "Add a seed", "B:7\nB:4")
    expect(seeds_of(page)).to_have_text(["kidney", "nephron"])
    expect(report).to_contain_text(re.compile("B:7.*kidney"))


def test_a_link_may_name_a_seed_by_its_label_or_its_iri(visit, service):
    tennis = service.get(f"{API}/term", params={"term": "tennis"}).json()["iri"]
    page = visit(service, f"{EMPTY}&seed=football&seed={quote(tennis)}")
    expect(page).to_have_url(re.compile("seed=:Football&seed=:Tennis"))
    press(page.locator(".panel"), "Remove tennis")
    expect(seeds_of(page)).to_have_text(["football"])


def test_a_link_with_an_unknown_seed_offers_its_near_matches(visit, service):
    page = visit(service, "/#ontology=example&seed=futsall", refusals=[422])
    expect(page.get_by_role("alert")).to_contain_text("“futsall” is no term here")
    expect(page.get_by_role("alert")).not_to_contain_text("force")
    press(page.get_by_role("alert"), "futsal :Futsal")
    expect(region(page, "The topic")).to_be_visible()
