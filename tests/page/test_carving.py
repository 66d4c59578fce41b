"""From seeds to a result, in a real browser and against what the API says."""

import re

import pytest

from ontocarve.example import EXAMPLE
from tests.oracles.owlapi import owlapi
from tests.page.steps import (
    API,
    FOOTBALL,
    choose,
    drop,
    expect,
    expect_ranking,
    expect_topic,
    go,
    paste,
    press,
    region,
)
from tests.proxy import reverse_proxy

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
MARKED_UP = f"""Prefix(:=<http://example.org/marked#>) Ontology(
    SubClassOf(:A :B) SubClassOf(:B :C) SubClassOf(:D :C)
    AnnotationAssertion(rdfs:label :A "first {MARKUP}") AnnotationAssertion(rdfs:label :B "second's {MARKUP}")
    AnnotationAssertion(<http://purl.obolibrary.org/obo/IAO_0000115> :B "defined {MARKUP}"))"""
BODY = """format-version: 1.2
[Term]\nid: B:1\nname: organ
[Term]\nid: B:2\nname: kidney\nis_a: B:1\ndef: "It filters blood." []\nsynonym: "ren" EXACT []
[Term]\nid: B:3\nname: left kidney\nis_a: B:2
[Term]\nid: B:4\nname: nephron\nrelationship: part_of B:2
[Term]\nid: B:5\nname: glomerulus\nrelationship: part_of B:4
[Term]\nid: B:6\nname: renal organ\nis_obsolete: true\nreplaced_by: B:2
[Typedef]\nid: part_of\nname: part of\nxref: BFO:0000050\nis_transitive: true
"""


def test_from_an_upload_to_each_kind_of_result(visit, service):
    page = visit(service)
    page.get_by_label("Upload an ontology").set_input_files(EXAMPLE)
    page.get_by_role("link", name="leisure", exact=True).click()
    choose(page, "Add a seed", "football")
    page.get_by_label("Terms taken").fill("11")
    page.keyboard.press("Enter")
    expect_topic(page, 11)
    page.get_by_role("slider", name="Size").press("ArrowRight")
    expect_topic(page, 12)
    sigma = float(page.get_by_label("Least relevance").input_value())
    assert service.ask(f"{API}/signature", seeds=["Football"], threshold=sigma)["size"] == 12

    result, names = region(page, "Result"), set()
    for title, action in (("Subontology", "Carve"), ("Interpolant", "Interpolate"), ("Module", "Extract")):
        region(page, title).get_by_role("button", name=action).dblclick()
        expect(result.get_by_role("heading", level=1)).to_contain_text(title.lower())
        made = service.get(f"/v1/fragments/{re.search('carved=(.{20})', page.url)[1]}").json()
        expect(region(page, title).locator(".size")).to_contain_text(f"{made['counts']['classes']} classes")
        expect(result.locator(".guarantee .badge")).to_have_text(made["guarantee"])
        press(result, "Tree")
        expect(result.locator(".focus bdi").get_by_text("football", exact=True).first).to_be_visible()
        press(result, "Axioms")
        press(result, "Why is this here?")
        expect(page.get_by_role("dialog").locator(".manchester").first).to_be_visible()
        page.keyboard.press("Escape")
        result.get_by_label("Syntax").select_option("ttl")
        with page.expect_download() as download:
            press(result, "Download")
        press(result, "Link for Protégé")
        link = result.get_by_role("textbox", name="Link for Protégé").input_value()
        assert download.value.path().read_bytes() == service.get(link).content
        names.add(download.value.suggested_filename)
    assert len(names) == 3

    result.get_by_role("button", name="Show more").dblclick()
    expect(result.locator(".axioms li")).not_to_have_count(50)
    shown = result.locator(".axioms .manchester").all_text_contents()
    assert len(shown) == len(set(shown))

    page.reload()
    expect(result.get_by_text("From football")).to_be_visible()
    go(page, "Results")
    expect(page.locator("tbody tr")).to_have_count(3)
    press(page, "Delete the interpolant “football”")
    press(page.get_by_role("dialog"), "Delete")
    expect(page.locator("tbody td:nth-child(2)")).to_have_text(["star module", "subontology"])
    page.get_by_role("link", name="football").last.click()
    press(result, "Tree")
    press(result, "Why is football here?")
    expect(page.get_by_role("dialog")).to_contain_text("It was a seed.")
    page.keyboard.press("Escape")
    press(result, "Why is futsal here?")
    expect(page.get_by_role("dialog")).to_contain_text(re.compile("in place .*kind of"))
    page.keyboard.press("Escape")
    press(result, "Graph")
    expect(result.locator(".graph .focus")).to_have_count(12)


def test_the_keyboard_alone_reviews_and_carves(visit, service):
    page = visit(service, f"{FOOTBALL}&view=terms")

    def tab_to(selector):
        while not page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
            page.keyboard.press("Tab")

    first, *_ = expect_ranking(page, service, seeds=["Football"])
    tab_to(".ranking li")
    page.keyboard.press("r")
    second, *_ = expect_ranking(page, service, seeds=["Football"], rejected=[first["iri"]])
    page.keyboard.press("a")
    expect_ranking(page, service, seeds=["Football"], rejected=[first["iri"]], accepted=[second["iri"]])
    expect(page.locator(".stage .progress")).to_contain_text("1 accepted, 1 rejected")
    page.keyboard.press("u")
    expect_ranking(page, service, seeds=["Football"], rejected=[first["iri"]])
    page.keyboard.press("Enter")
    expect(page.get_by_label("Term", exact=True).get_by_role("heading")).to_contain_text(second["label"])
    page.keyboard.press("Escape")
    tab_to("nav a:first-child")
    page.keyboard.press("Enter")
    expect(region(page, "The topic")).to_be_visible()
    tab_to(".kinds .primary")
    page.keyboard.press("Enter")
    expect(region(page, "Result").locator(".guarantee .badge")).to_have_text("definitions")


def test_two_clicks_are_one_verdict_and_an_acceptance_never_shrinks_the_topic(visit, service):
    page = visit(service, f"{FOOTBALL}&view=terms")
    box = page.locator(".ranking .reject").first.bounding_box()
    steps = page.evaluate("history.length")
    for _ in range(2):
        page.mouse.click(box["x"] + 5, box["y"] + 5)
        page.wait_for_timeout(150)
    assert (page.url.count("reject="), page.evaluate("history.length")) == (1, steps + 1)

    page.goto(f"{service.url}{FOOTBALL}&least=40")
    expect_topic(page, 40)
    go(page, "Review")
    page.locator(".ranking .accept").first.press("Enter")
    go(page, "Carve")
    expect_topic(page, 40)


def test_a_name_on_the_map_picks_its_term_and_a_verdict_moves_nothing(visit, service):
    page = visit(service, f"{FOOTBALL}&view=map")
    press(page, "Zoom in")
    labels = page.locator(".plot text")
    for name in [name for name in labels.all_text_contents() if name != "football"][:6]:
        box = labels.get_by_text(name, exact=True).bounding_box()
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        expect(page.locator(".picked bdi")).to_have_text(name)
    layout = "(marks) => marks.map((mark) => mark.getAttribute('transform'))"
    before = page.locator(".mark").evaluate_all(layout)
    press(page, f"Accept {name}")
    expect(page.locator(".mark.accepted")).to_have_count(1)
    expect(page.get_by_role("button", name=f"Accept {name}")).to_be_focused()
    assert page.locator(".mark").evaluate_all(layout) == before


def test_a_branch_or_a_query_becomes_the_topic(visit, service):
    service.upload(BODY, name="body", embed="true")
    page = visit(service, "/#ontology=body&view=browse", refusals=[422])
    press(page, "Below organ")
    page.get_by_role("link", name="kidney B:2", exact=True).click()
    term = page.get_by_label("Term", exact=True)
    expect(term).to_contain_text(re.compile(r"It filters blood\..*ren.*organ.*left kidney"))
    press(term, "By parts")
    press(term, "Below nephron")
    expect(term.locator(".tree bdi")).to_have_text(["nephron", "glomerulus"])
    press(term, "Take its branch")
    go(page, "Carve")
    expect_topic(page, 4)
    term.get_by_role("link", name="nephron").first.click()
    expect(term.get_by_role("heading")).to_contain_text("nephron")
    press(term, "Exclude its branch")
    expect_topic(page, 2)

    go(page, "Browse")
    query = page.get_by_role("combobox", name="Query")
    for typed, offered in (("part", "part of"), ("some kid", "kidney")):
        query.press_sequentially(typed)
        page.get_by_role("option", name=offered).first.click()
    expect(query).to_have_value("'part of' some kidney ")
    query.press("Enter")
    expect(region(page, "Answer").locator("bdi")).to_have_text(["glomerulus", "nephron"])
    choose(page, "Query", "kidney adn organ")
    expect(page.get_by_role("alert")).to_have_text("“adn” is no keyword. Did you mean “and”?")

    paste(page, "Add a seed", "B:6\nB:1")
    expect(page.locator(".notice")).to_contain_text("“renal organ” is obsolete")
    press(page.locator(".notice"), "kidney B:2")
    expect(page.locator(".chip.seed a")).to_have_text(["organ", "kidney"])


# A spreadsheet puts tabs between cells and a line end after each row, beside the same table as HTML.
@pytest.mark.parametrize("line_end", ["\r\n", "\n"], ids=["Excel", "LibreOffice"])
def test_each_pasted_row_is_accounted_for(visit, service, line_end):
    page = visit(service, "/#ontology=example")
    rows = [
        "id\tlabel",
        ':Football\t"foot\nball"',
        ":Futsall\tfutsal",
        "#N/A\trugby",
        "\tstriker",
        ":Tennis\ttennis",
    ]
    paste(page, "Add a seed", "".join(row + line_end for row in rows), "<table><tr><td>id</td></tr></table>")
    report = page.locator(".notice")
    expect(report).to_contain_text("Added 2 terms")
    page.get_by_role("combobox", name="Add a seed").fill("x")
    for named in ("“:Futsall” is no term here", "“#N/A, rugby”, has no id", "“striker”, has no id"):
        expect(report).to_contain_text(named)
    page.keyboard.press("Escape")
    press(report, "rugby :Rugby")
    expect(page.locator(".chip.seed a")).to_have_text(["football", "tennis", "rugby"])


def test_a_link_with_an_unknown_seed_offers_its_near_matches(visit, service):
    page = visit(service, "/#ontology=example&seed=futsall", refusals=[422])
    expect(page.get_by_role("alert")).to_contain_text("“futsall” is no term here")
    expect(page.get_by_role("alert")).not_to_contain_text("force")
    press(page.get_by_role("alert"), "futsal :Futsal")
    expect(region(page, "The topic")).to_be_visible()


def test_behind_tls_and_a_sub_path_owl_api_loads_the_offered_link(visit, service, tmp_path):
    with reverse_proxy(service, "/tools/carve", tls=True) as url:
        page = visit(url, FOOTBALL)
        press(page, "Carve")
        press(page, "Link for Protégé")
        link = page.get_by_role("textbox", name="Link for Protégé").input_value()
        assert link.startswith(f"{url}/v1/fragments/")
        (tmp_path / "linked.owl").write_bytes(page.request.get(link).body())
        page.get_by_role("link", name="API").click()
        expect(page.locator("#operations-ontologies-list_ontologies")).to_be_visible()
        page.get_by_role("link", name="Workbench").click()
        expect(page.get_by_role("link", name="example", exact=True)).to_be_visible()
    made = service.get(link.removeprefix(url).partition("/content")[0]).json()
    assert (
        owlapi().load(tmp_path / "linked.owl").counts()["logical_axioms"] == made["counts"]["logical_axioms"]
    )


def test_markup_in_an_ontology_is_text_in_every_view(visit, service):
    page = visit(service)

    def expect_text(selector):
        expect(page.locator(selector, has_text=MARKUP).first).to_be_visible()
        expect(page.locator("main img, main b")).to_have_count(0)

    drop(page, marked=MARKED_UP)
    page.get_by_role("link", name="marked").click()
    page.get_by_role("combobox", name="Add a seed").fill("first")
    expect_text(".choices li")
    page.keyboard.press("Enter")
    go(page, "Review")
    for selector in (".chip", ".ranking h2", ".definition", ".reason"):
        expect_text(selector)
    expect(page.locator(".ranking")).not_to_contain_text("\\")
    go(page, "Map")
    expect(page.locator(".mark")).to_have_count(4)
    expect(page.locator(".mark.seed")).to_have_count(1)
    page.get_by_role("application").press("ArrowRight")
    expect_text(".picked")
    page.locator(".picked a").click()
    expect_text(".term-panel h2")
    press(page, "Close the term")
    go(page, "Carve")
    page.get_by_label("Type of module").select_option("bot")
    press(page, "Extract")
    expect_text(".tree")
    press(page, f"Why is second's {MARKUP} here?")
    expect_text("dialog .manchester")
    page.keyboard.press("Escape")
    go(page, "Compare")
    choose(page, "Compare", "first")
    expect(page).to_have_url(re.compile("&a="))
    choose(page, "With", "second")
    expect_text(".compare .term")
