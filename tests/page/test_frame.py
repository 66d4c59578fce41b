"""Uploads, tokens, outages, and what holds for every view."""

import re

import pytest

from tests.page.firefox import firefox
from tests.page.steps import API, FOOTBALL, drop, expect, expect_ranking, press
from tests.running import Service
from tests.service.samples import PETS

LONELY = "Ontology(Import(<urn:absent>) SubClassOf(<urn:a> <urn:b>))"
OUTER, INNER = (
    "Ontology(<urn:outer> Import(<urn:inner>))",
    "Ontology(<urn:inner> SubClassOf(<urn:a> <urn:b>))",
)


def card(page, name):
    return page.get_by_role("article", name=name, exact=True)


def test_a_failed_upload_says_why_and_offers_only_what_could_help(visit, service):
    page = visit(service)
    drop(page, lonely=LONELY, web="<!doctype html><html><body>Not found</body></html>")
    expect(card(page, "web").get_by_role("alert")).to_be_visible()
    expect(card(page, "web").get_by_role("button", name="Try again")).to_have_count(0)
    expect(card(page, "lonely").get_by_role("alert")).to_contain_text("urn:absent")
    page.reload()
    expect(card(page, "lonely")).not_to_contain_text("imports=")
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
    releases = [f"Ontology(<urn:zoo> <urn:zoo/{date}/zoo.owl>)" for date in ("2024-01-01", "2025-06-30")]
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


def test_the_theme_follows_the_system_until_it_is_chosen(visit, service):
    page = visit(service)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 24, 26)")
    press(page, "Light")
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(246, 246, 243)")


def test_tokens_and_a_restart_in_mid_work(visit, tmp_path):
    with Service(tmp_path, token="open sesame", read_token="look", example=True) as guarded:
        page = visit(guarded, f"{FOOTBALL}&view=terms", refusals=[401, "ERR_CONNECTION"])

        def enter(token):
            page.get_by_label("Token", exact=True).fill(token)
            page.keyboard.press("Escape")
            page.keyboard.press("Enter")

        enter("wrong")
        expect(page.get_by_text("refused that token")).to_be_visible()
        enter("look")
        expect(page.get_by_text("read-only")).to_be_visible()
        expect(page.get_by_role("button", name="Save")).to_be_disabled()
        first, *_ = expect_ranking(page, guarded, seeds=["Football"])

        guarded.stop()
        press(page, f"Accept {first['label']}")
        expect(page.get_by_role("alert")).to_contain_text("not answering")
        guarded.settings |= {"read_token": "changed", "workers": 0}
        guarded.start()
        enter("open sesame")
        expect_ranking(page, guarded, seeds=["Football"], accepted=[first["iri"]])
        expect(page.get_by_role("slider", name="Size")).to_be_visible()
        expect(page.get_by_role("button", name="Save")).to_be_enabled()

        page.get_by_role("link", name="Ontocarve").click()
        drop(page, queued=PETS)
        expect(page.get_by_role("progressbar", name="waiting for a worker")).to_be_visible()
        guarded.stop()
        drop(page, unsent=LONELY)
        expect(card(page, "unsent.ofn").get_by_role("button")).to_have_text(["Send again", "Dismiss"])
        guarded.settings["workers"] = 1
        guarded.start()
        expect(page.get_by_role("link", name="queued")).to_be_visible()
        assert "sesame" not in page.url

        page.get_by_role("link", name="API").click()
        operation = page.locator("#operations-ontologies-list_ontologies")
        operation.get_by_role("button").first.click()
        expect(operation).to_contain_text(f"curl -X GET {guarded.url}/v1/ontologies")
        press(operation, "Execute")
        expect(operation.locator(".live-responses-table")).to_contain_text('"name": "queued"')

        search = ("search", "x", "--ontology", "absent", "--url", guarded.url)
        assert (guarded.run(*search).returncode, guarded.run(*search, "--token", "no").returncode) == (1, 4)


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (375, "dark")])
def test_every_view_fits_and_has_no_serious_accessibility_fault(visit, service, width, scheme):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    carved = service.create(f"{API}/subontologies", seeds=["Football"])["id"]
    games = service.create(f"{API}/term-sets", name=f"games {width}", terms=["Football", "Rugby"])["id"]
    page = visit(service)
    page.set_viewport_size({"width": width, "height": 720})
    page.emulate_media(color_scheme=scheme)
    views = {
        "/#": "article",
        FOOTBALL: ".size strong",
        f"{FOOTBALL}&carved={carved}": ".tree .focus",
        f"{FOOTBALL}&carved={carved}&shows=graph": ".graph",
        f"{FOOTBALL}&view=terms&reject=:Rugby": ".reason",
        f"{FOOTBALL}&view=map": ".mark",
        f"{FOOTBALL}&view=browse&term=:Football": ".path li",
        f"{FOOTBALL}&view=sets&open={games}": ".scroller li",
        f"{FOOTBALL}&view=fragments": "tbody tr",
        f"{FOOTBALL}&view=distances&a=:Football&b=:Rugby": ".figures",
        f"{FOOTBALL}&view=distances&among=individuals&a=:LentilCurry&b=:ChickenCurry&clusters=2": ".clusters",
    }
    for path, last_shown in views.items():
        page.goto(service.url + path)
        expect(page.locator(last_shown).first).to_be_visible()
        expect(page.locator(".working, [aria-busy=true]")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        found = axe.run(page).response["violations"]
        assert [
            (each["id"], each["nodes"][0]["html"])
            for each in found
            if each["impact"] in ("serious", "critical")
        ] == [], path
        if "terms" in path:
            expect(page.get_by_role("button", name="Save")).to_be_in_viewport()


@pytest.mark.slow
def test_firefox_goes_from_a_seed_to_a_carved_topic(service, tmp_path):
    with firefox(tmp_path) as browser:
        browser.open(f"{service.url}/#ontology=example")
        browser.click("[aria-label='Add a seed']")
        browser.type("football\ue007")
        browser.click(".kinds .primary")
        assert "football" in browser.text(".result .tree:has(.focus [href$=Football])")
        browser.click(".result .focus a")
        assert "Take" in browser.text(".term-panel:has(.path li)")


@pytest.mark.parametrize("path", ["/static/%2e%2e/settings.py", "/static/", "/static/nothing.js"])
def test_only_the_page_s_files_are_served(service, path):
    assert service.get(path).status_code == 404
