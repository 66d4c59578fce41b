"""The list of ontologies, and files on their way to it."""

import re

from tests.page.steps import (
    card,
    drop,
    expect,
    held,
    press,
)

LONELY = "Ontology(Import(<urn:absent>) SubClassOf(<urn:a> <urn:b>))"
OUTER, INNER = (
    "Ontology(<urn:outer> Import(<urn:inner>))",
    "Ontology(<urn:inner> SubClassOf(<urn:a> <urn:b>))",
)


def test_a_failed_upload_says_why_and_offers_only_what_could_help(visit, service):
    page = visit(service, refusals=[400, 422, "ERR_FAILED"])
    drop(page, empty="", lonely=LONELY, web="<!doctype html><html><body>Not found</body></html>")
    for name in ("web", "empty"):
        failed = page.get_by_role("article", name=name)
        expect(failed.get_by_role("alert")).to_be_visible()
        expect(failed.get_by_role("button", name="again")).to_have_count(0)
    expect(card(page, "lonely").get_by_role("alert")).to_contain_text("urn:absent")
    page.reload()
    expect(card(page, "lonely")).not_to_contain_text("imports=")
    page.route(re.compile("/reread"), lambda route: route.abort(), times=1)
    press(page, "Go on without them")
    expect(card(page, "lonely").get_by_role("alert")).to_contain_text("did not answer")
    press(page, "Go on without them")
    page.get_by_text("1 warning").click()
    expect(card(page, "lonely").locator(".warnings")).to_contain_text("An import was not found")


def test_a_file_loads_with_its_import_or_as_a_folder(visit, service, tmp_path):
    page = visit(service)
    drop(page, outer=OUTER, inner=INNER)
    expect(card(page, "outer")).to_contain_text("2 classes")

    (tmp_path / "checkout" / "imports").mkdir(parents=True)
    (tmp_path / "checkout" / "main.ofn").write_text(OUTER.replace("urn:", "urn:own-"))
    (tmp_path / "checkout" / "imports" / "inner.ofn").write_text(INNER.replace("urn:", "urn:own-"))
    browser = page.context.new_cdp_session(page)
    dragged = {"items": [], "files": [str(tmp_path / "checkout")], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        browser.send("Input.dispatchDragEvent", {"type": step, "x": 600, "y": 200, "data": dragged})
    expect(card(page, "checkout")).to_contain_text("2 classes")


def test_a_repeat_is_called_one_and_releases_are_told_apart(visit, service):
    releases = [
        f"Ontology(<urn:zoo> <urn:zoo/900000000000207008/{date}>)" for date in ("2024-01-01", "2025-06-30")
    ]
    for release in releases:
        service.upload(release.replace(">)", "> SubClassOf(<urn:a> <urn:b>))"), name="zoo", embed="true")
    page = visit(service)
    expect(card(page, "zoo").first).to_contain_text(re.compile("2025-06-30.*the name means this one"))
    drop(page, zoo=releases[0].replace(">)", "> SubClassOf(<urn:a> <urn:b>))"))
    expect(card(page, "zoo").last).to_contain_text(re.compile("the name means this one.*Already uploaded"))
    press(page, "Delete zoo (2024-01-01)")
    press(page.get_by_role("dialog"), "Delete")
    card(page, "zoo").filter(has_not_text="2024").get_by_role("link").click()
    expect(page).to_have_title("zoo, 2025-06-30 · Ontocarve")


def test_a_file_that_is_being_sent_keeps_its_card_while_another_view_is_open(visit, service):
    page = visit(service)
    with held(page, re.compile("name=slow")) as wait:
        drop(page, slow="Ontology(<urn:slow> SubClassOf(<urn:a> <urn:b>))")
        wait()
        page.get_by_role("link", name="example", exact=True).click()
        expect(page.get_by_role("heading", name="Start with a seed")).to_be_visible()
        page.get_by_role("link", name="Ontocarve").click()
        expect(card(page, "slow.ofn").get_by_role("progressbar", name="sending")).to_be_visible()
    expect(card(page, "slow")).to_contain_text("2 classes")
    expect(card(page, "slow.ofn")).to_have_count(0)


def test_a_refused_delete_is_said_in_view_and_stays_while_the_list_changes(visit, service):
    kept = service.upload("Ontology(<urn:kept> SubClassOf(<urn:a> <urn:b>))", name="kept")["id"]
    page = visit(service, refusals=[507])
    refusal = {"code": "disk_full", "detail": "The disk is full."}
    page.route(re.compile(f"/{kept}.cascade"), lambda route: route.fulfill(status=507, json=refusal), times=1)
    card(page, "kept").get_by_role("button", name="Delete").click()
    dialog = page.get_by_role("dialog", name="Delete kept")
    press(dialog, "Delete")
    expect(dialog.get_by_role("alert")).to_have_text("The disk is full.")
    drop(page, later="Ontology(<urn:later> SubClassOf(<urn:a> <urn:b>))")
    expect(page.locator("article[aria-label=later]")).to_contain_text("2 classes")
    expect(dialog.get_by_role("alert")).to_be_in_viewport()
    press(dialog, "Delete")
    expect(page.locator("article[aria-label=kept]")).to_have_count(0)
