"""The workbench in a real browser, against what the API says."""

import re

import pytest

from ontocarve.example import EXAMPLE
from tests.running import Service

expect = pytest.importorskip("playwright.sync_api").expect

API = "/v1/ontologies/example"
MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
MARKED_UP = f"""Prefix(:=<http://example.org/marked#>) Ontology(
    SubClassOf(:A :B) SubClassOf(:B :C) SubClassOf(:D :C)
    AnnotationAssertion(rdfs:label :A "first {MARKUP}") AnnotationAssertion(rdfs:label :B "second {MARKUP}")
    AnnotationAssertion(<http://purl.obolibrary.org/obo/IAO_0000115> :B "defined {MARKUP}"))"""


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).first.click()


def go(page, view):
    page.get_by_role("navigation").get_by_role("link", name=view).click()


def choose(page, box, text):
    page.get_by_role("combobox", name=box, exact=True).fill(text)
    page.keyboard.press("Enter")


def drop(page, name, text):
    script = (
        "([name, text]) => { const d = new DataTransfer(); d.items.add(new File([text], name)); return d }"
    )
    page.locator(".drop-zone").dispatch_event(
        "drop", {"dataTransfer": page.evaluate_handle(script, [name, text])}
    )


def expect_ranking(page, service, **request):
    least = len(request["seeds"]) + len(request.get("accepted", ()))
    items = service.ask(f"{API}/rank", offset=least, limit=50, **request)["items"]
    expect(page.locator(".ranking h2 bdi")).to_have_text([term["label"] for term in items])
    return items


def test_from_an_upload_to_a_module_an_interpolant_and_a_term_set(visit, service):
    page = visit(service)
    page.get_by_label("Upload an ontology").set_input_files(EXAMPLE)
    page.get_by_role("link", name="leisure", exact=True).click()
    choose(page, "Add a seed", "football")
    expect_ranking(page, service, seeds=["Football"])

    terms = page.get_by_label("Terms in Σ′")
    terms.fill("11")
    terms.press("Enter")
    expect(page.locator(".ranking .inside")).to_have_count(10)
    page.get_by_role("slider", name="Threshold").press("ArrowRight")
    expect(page.locator(".ranking .inside")).to_have_count(11)
    sigma = float(page.get_by_label("Relevance σ").input_value())
    assert service.ask(f"{API}/signature", seeds=["Football"], threshold=sigma)["size"] == 12
    axioms = service.ask(f"{API}/module-size", seeds=["Football"], size=12)["counts"]["logical_axioms"]
    expect(page.locator(".module-size")).to_contain_text(f" {axioms} axioms")

    page.get_by_label("Name of the term set").fill("kick-off")
    press(page, "Save Σ′")
    expect(page.locator(".term-sets")).to_contain_text("kick-off")
    assert service.get("/v1/ontologies/leisure/term-sets").json()["items"][0]["size"] == 12

    go(page, "Fragments")
    for title, action in (("Module", "Extract module"), ("Interpolant", "Compute interpolant")):
        column = page.get_by_role("region", name=title)
        press(column, action)
        expect(column.locator(".guarantee .badge")).to_contain_text("exact")
        expect(column.locator(".requested bdi").get_by_text("football", exact=True).first).to_be_visible()
        press(column, "Axioms")
        press(column, "Why is this here?")
        expect(page.get_by_role("dialog").locator(".manchester").first).to_be_visible()
        page.keyboard.press("Escape")
        with page.expect_download() as download:
            press(column, "Download")
        press(column, "Link for Protégé")
        link = column.get_by_role("textbox", name="Link for Protégé").input_value()
        assert download.value.path().read_bytes() == service.get(link).content
        assert re.search(f"{title.lower()}=(\\w+)", page.url)[1] in link

    page.reload()
    expect(page.get_by_role("region", name="Module").locator(".figures dd").first).to_have_text(str(axioms))
    page.get_by_role("link", name="Ontocarve").click()
    press(page.get_by_role("article", name="leisure"), "Delete")
    press(page.get_by_role("dialog"), "Delete")
    expect(page.get_by_role("article", name="leisure")).to_have_count(0)


def test_judgements_adapt_the_ranking_by_keyboard_and_back_undoes_them(visit, service):
    page = visit(service, "/#ontology=example&seed=:Football")
    first, *_ = expect_ranking(page, service, seeds=["Football"])
    page.get_by_role("button", name=f"Reject {first['label']}", exact=True).press("Enter")
    second, *_ = expect_ranking(page, service, seeds=["Football"], rejected=[first["iri"]])
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect_ranking(page, service, seeds=["Football"], rejected=[first["iri"]], accepted=[second["iri"]])
    page.go_back()
    expect_ranking(page, service, seeds=["Football"], rejected=[first["iri"]])


def test_distances_neighbours_and_clusters(visit, service):
    page = visit(service, "/#ontology=example&view=distances")
    choose(page, "Compare", "lentil curry")
    expect(page.get_by_role("region", name="Neighbours").locator("tbody tr")).to_have_count(12)
    choose(page, "With", "chicken curry")
    distance = service.ask(f"{API}/distance", a="LentilCurry", b="ChickenCurry")["distance"]
    expect(page.locator(".figures dd")).to_have_text(f"{distance:.4f}")
    expect(page.get_by_role("row", name="vegetarian dish").locator(".badge")).to_have_text(["yes", "no"])
    press(page, "Find clusters")
    medoids = [cluster["medoid"]["label"] for cluster in service.ask(f"{API}/clusters")["clusters"]]
    expect(page.locator(".clusters h3 bdi")).to_have_text(medoids)


def test_markup_in_an_ontology_is_text_in_every_view(visit, service):
    page = visit(service)

    def expect_text(selector):
        expect(page.locator(selector, has_text=MARKUP).first).to_be_visible()
        expect(page.locator("main img, main b, dialog img, dialog b")).to_have_count(0)

    drop(page, "marked.ofn", MARKED_UP)
    page.get_by_role("link", name="marked").click()
    page.get_by_role("combobox", name="Add a seed").fill("first")
    expect_text(".choices li")
    page.keyboard.press("Enter")
    for selector in (".chip", ".ranking h2", ".definition", ".reason"):
        expect_text(selector)
    go(page, "Map")
    expect(page.locator(".mark")).to_have_count(4)
    expect(page.locator(".mark.seed")).to_have_count(1)
    page.get_by_role("application").press("ArrowRight")
    expect_text(".picked")
    go(page, "Fragments")
    page.get_by_label("Type of module").select_option("bot")
    press(page, "Extract module")
    expect_text(".tree")
    press(page, f"Why is second {MARKUP} here?")
    expect_text("dialog .manchester")
    page.keyboard.press("Escape")
    go(page, "Distances")
    choose(page, "Compare", "first")
    expect(page).to_have_url(re.compile("&a="))
    choose(page, "With", "second")
    expect_text(".distances .term")


def test_a_failed_upload_says_why_and_offers_a_way_on(visit, service):
    page = visit(service)
    drop(page, "lonely.ofn", "Ontology(Import(<urn:absent>) SubClassOf(<urn:a> <urn:b>))")
    card = page.get_by_role("article", name="lonely", exact=True)
    expect(card.get_by_role("alert")).to_contain_text("urn:absent")
    press(card, "Go on without them")
    card.get_by_text("1 warning").click()
    expect(card.locator(".warnings")).to_contain_text("An import was not found")


def test_the_theme_follows_the_system_until_it_is_chosen(visit, service):
    page = visit(service)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 24, 26)")
    press(page, "Light")
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(246, 246, 243)")


def test_both_pages_and_the_commands_send_the_token(visit, tmp_path):
    with Service(tmp_path, token="open sesame", workers=0) as guarded:
        page = visit(guarded, refusals=[401])
        for token in ("wrong", "open sesame"):
            page.get_by_label("Token", exact=True).fill(token)
            page.keyboard.press("Enter")
            expect(
                page.get_by_text(re.compile("refused that token|Nothing has been uploaded"))
            ).to_be_visible()
        drop(page, "queued.ofn", MARKED_UP)
        expect(page.get_by_role("progressbar", name="waiting for a worker")).to_be_visible()
        assert "sesame" not in page.url

        page.get_by_role("link", name="API").click()
        operation = page.locator("#operations-ontologies-list_ontologies")
        operation.get_by_role("button").first.click()
        press(operation, "Execute")
        expect(operation.locator(".live-responses-table")).to_contain_text('"name": "queued"')

        search = ("search", "x", "--ontology", "absent", "--url", guarded.url)
        assert (guarded.run(*search).returncode, guarded.run(*search, "--token", "no").returncode) == (1, 4)


@pytest.mark.parametrize("path", ["/static/%2e%2e/settings.py", "/static/", "/static/nothing.js"])
def test_only_the_page_s_files_are_served(service, path):
    assert service.get(path).status_code == 404
