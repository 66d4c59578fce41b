"""From a topic to a result, in a real browser and against what the API says."""

import re

from ontocarve.example import EXAMPLE
from tests.page.steps import (
    API,
    BODY,
    FOOTBALL,
    choose,
    drop,
    expect,
    expect_topic,
    go,
    held,
    press,
    region,
    seeds_of,
)

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
MARKED_UP = f"""Prefix(:=<http://example.org/marked#>) Ontology(
    SubClassOf(:A :B) SubClassOf(:B :C) SubClassOf(:D :C)
    AnnotationAssertion(rdfs:label :A "first {MARKUP}") AnnotationAssertion(rdfs:label :B "second's {MARKUP}")
    AnnotationAssertion(<http://purl.obolibrary.org/obo/IAO_0000115> :B "defined {MARKUP}"))"""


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


def test_show_more_gives_each_axiom_once(visit, service):
    made = service.create(f"{API}/modules", seeds=["Football"], size=100, name="wide")
    axioms = service.get(f"/v1/fragments/{made['id']}/axioms", params={"limit": 1000}).json()["items"]
    assert len(axioms) > 100
    page = visit(service, f"{FOOTBALL}&view=fragments&shows=axioms")
    expect(page.get_by_role("row", name="wide")).to_contain_text("from football")
    page.get_by_role("link", name="wide").click()
    with held(page, re.compile("/axioms.*limit=100")):
        page.get_by_role("button", name="Show more").dblclick()
    written = [re.sub("'([^']+)'", r"‘\1’", axiom["manchester"]) for axiom in axioms[:100]]
    expect(page.locator(".axioms .manchester")).to_have_text(written)


def test_a_result_that_is_too_large_to_draw_says_so(visit, service):
    classes = " ".join(f"SubClassOf(<urn:c{number}> <urn:c{number // 2}>)" for number in range(1, 100))
    path = f"/v1/ontologies/{service.upload(f'Ontology({classes})', name='broad')['id']}"
    service.create(f"{path}/modules", terms=["urn:c0"], type="top", name="all of it")
    page = visit(service, "/#ontology=broad&view=fragments&shows=graph")
    page.get_by_role("link", name="all of it").click()
    expect(page.get_by_text("A graph shows up to 80 classes, and this result has 100.")).to_be_visible()


def test_results_are_paged_newest_first_and_closed(visit, service):
    path = f"/v1/ontologies/{service.upload(BODY, name='paged')['id']}"
    for number in range(1, 32):
        service.post(f"{path}/modules", json={"terms": ["B:2"], "name": f"try {number}"}).raise_for_status()
    page = visit(service, "/#ontology=paged&view=fragments")
    names = page.locator("tbody bdi")
    expect(names).to_have_text([f"try {number}" for number in range(31, 11, -1)])
    press(page, "Older")
    older = [f"try {number}" for number in range(11, 0, -1)]
    expect(names).to_have_text(older)
    expect(page.get_by_role("button", name="Older")).to_be_disabled()
    page.get_by_role("link", name="try 1", exact=True).click()
    expect(region(page, "Result").get_by_role("heading", level=1)).to_have_text("try 1 star module")
    press(page, "Close")
    expect(names).to_have_text(older)
    press(page, "Newer")
    expect(names.first).to_have_text("try 31")


def test_a_result_shows_what_made_it_whatever_the_topic_has_become(visit, service):
    page = visit(service, "/#ontology=example&seed=:Tennis&accept=:Rugby&size=6")
    with held(page, re.compile("/interpolants")) as wait:
        press(page, "Interpolate")
        wait()
        choose(page, "Add a seed", "football")
        expect(seeds_of(page)).to_have_text(["tennis", "football"])
        go(page, "Results")
    page.get_by_role("link", name="tennis", exact=True).click()
    result = region(page, "Result")
    expect(result).to_contain_text("From tennis · 1 accepted")
    press(result, "Why is rugby here?")
    expect(page.get_by_role("dialog")).to_contain_text("It was accepted in review.")
    page.keyboard.press("Escape")

    go(page, "Carve")
    press(page, "Extract")
    expect(result.get_by_role("heading", level=1)).to_have_text("tennis, football star module")
    page.get_by_label("Type of module").select_option("bot")
    expect(result.get_by_role("heading", level=1)).to_have_text("tennis, football star module")


def test_figures_are_explained_and_what_a_syntax_leaves_out_is_counted(visit, service):
    text = "Prefix(:=<urn:x#>) Ontology(SubClassOf(:A :B) SubClassOf(:A ObjectHasValue(:r :i)))"
    made = service.create(
        f"/v1/ontologies/{service.upload(text, name='rich')['id']}/modules", terms=[":A"], type="bot"
    )
    page = visit(service, f"/#ontology=rich&view=fragments&open={made['id']}")
    expect(page.locator(".guarantee summary")).to_have_text(re.compile(rf"{made['guarantee']} [A-Z].+\.\s*$"))
    page.locator(".guarantee summary").click()
    for figure in ("Richness", "Intra-distance", "Cohesion"):
        expect(page.locator(".guarantee .figures div", has_text=figure).locator(".hint")).to_have_text(
            re.compile(r"\w\.$")
        )
    page.get_by_label("Syntax").select_option("json")
    press(page, "Download")
    lost = service.get(f"/v1/fragments/{made['id']}/content", params={"format": "json"}).headers[
        "X-Left-Out-Axioms"
    ]
    expect(region(page, "Result").locator(".notice")).to_contain_text(f"no way to write {lost} statement")


def test_a_helper_is_marked_and_explained(visit, service):
    cycle = "SubClassOf(:A ObjectSomeValuesFrom(:r :B)) SubClassOf(:B ObjectSomeValuesFrom(:r :B))"
    source = service.upload(f"Prefix(:=<urn:cycle#>) Ontology({cycle})", name="cycle")["id"]
    made = service.create(f"/v1/ontologies/{source}/interpolants", terms=[":A", ":r"], helpers="allow")
    page = visit(service, f"/#ontology=cycle&view=fragments&open={made['id']}")
    expect(page.locator(".figures div", has_text="Helpers")).to_contain_text("New names for terms")
    page.locator(".line", has=page.get_by_text("helper", exact=True)).get_by_role("button").click()
    expect(page.get_by_role("dialog")).to_contain_text("It stands in for :B")


def test_copy_puts_the_link_of_the_chosen_syntax_on_the_clipboard_and_says_so(visit, service):
    made = service.create(f"{API}/subontologies", seeds=["Rugby"])["id"]
    page = visit(service, f"{FOOTBALL}&carved={made}")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(page, "Link for Protégé")
    page.get_by_label("Syntax").select_option("ttl")
    expect(page.get_by_role("textbox", name="Link for Protégé")).to_have_value(re.compile("ttl"))
    press(page, "Copy")
    expect(page.get_by_role("status").filter(has_text="Copied")).to_be_visible()
    assert "turtle" in service.get(page.evaluate("navigator.clipboard.readText()")).headers["Content-Type"]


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
    expect(page.get_by_role("dialog")).not_to_contain_text("\\")
    page.keyboard.press("Escape")
    go(page, "Compare")
    choose(page, "Compare", "first")
    expect(page).to_have_url(re.compile("&a="))
    choose(page, "With", "second")
    expect_text(".compare .term")


def test_the_same_request_twice_is_one_result_with_a_readable_name(visit, service):
    text = """Prefix(:=<urn:twice#>) Ontology(
        SubClassOf(:A :B) AnnotationAssertion(rdfs:label :B "filler's lung"))"""
    service.upload(text, name="twice")
    page = visit(service, "/#ontology=twice&term=:B")
    press(page, "Take its branch")
    for action, kind in (("Carve", "subontology"), ("Extract", "star module"), ("Carve", "subontology")):
        press(page, action)
        expect(region(page, "Result").get_by_role("heading", level=1)).to_have_text(f"‘filler's lung’ {kind}")
    go(page, "Results")
    expect(page.locator("tbody td:nth-child(2)")).to_have_text(["star module", "subontology"])
    unnamed = {service.create("/v1/ontologies/twice/modules", terms=[":A"])["id"] for _ in range(2)}
    assert len(unnamed) == 2


def test_a_seed_is_typed_at_once_and_the_offers_stay_in_a_row_beside_a_term(visit, service):
    page = visit(service, "/#ontology=example")
    page.set_viewport_size({"width": 1366, "height": 768})
    expect(page.get_by_role("combobox", name="Add a seed")).to_be_focused()
    page.keyboard.type("football\n")
    expect(region(page, "Module")).to_be_visible()
    seeds_of(page).click()
    expect(page.get_by_label("Term", exact=True)).to_be_visible()
    assert region(page, "Module").bounding_box()["y"] == region(page, "Subontology").bounding_box()["y"]
