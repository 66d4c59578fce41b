"""Tokens, outages, and what holds for every view."""

import pytest

from tests.page.steps import (
    API,
    FOOTBALL,
    card,
    drop,
    enter_token,
    expect,
    expect_ranking,
    go,
    press,
)
from tests.running import Service
from tests.service.samples import PETS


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
        page.get_by_label("Token", exact=True).press("Escape")
        enter_token(page, "wrong")
        expect(page.get_by_text("refused that token")).to_be_visible()
        enter_token(page, "look")
        expect(page.get_by_text("read-only")).to_be_visible()
        expect(page.get_by_role("button", name="Save")).to_be_disabled()
        go(page, "Carve")
        for action in ("Carve", "Interpolate", "Extract"):
            expect(page.get_by_role("button", name=action)).to_be_disabled()
        page.get_by_role("link", name="Ontocarve").click()
        expect(card(page, "example").get_by_role("button", name="Delete")).to_be_disabled()
        expect(page.locator(".drop-zone")).to_have_count(0)
        page.goto(f"{guarded.url}{FOOTBALL}&view=terms")
        first, *_ = expect_ranking(page, guarded, seeds=["Football"])

        guarded.stop()
        press(page, f"Accept {first['label']}")
        expect(page.get_by_role("alert")).to_contain_text("not answering")
        guarded.settings |= {"read_token": "changed", "workers": 0}
        guarded.start()
        enter_token(page, "open sesame")
        expect_ranking(page, guarded, seeds=["Football"], accepted=[first["iri"]])
        expect(page.get_by_role("slider", name="Size")).to_be_visible()
        expect(page.get_by_role("button", name="Save")).to_be_enabled()

        page.get_by_role("link", name="Ontocarve").click()
        drop(page, queued=PETS)
        expect(page.get_by_role("progressbar", name="waiting for a worker")).to_be_visible()
        guarded.stop()
        drop(page, unsent="Ontology(SubClassOf(<urn:a> <urn:b>))")
        expect(card(page, "unsent.ofn").get_by_role("button")).to_have_text(["Send again", "Dismiss"])
        guarded.settings |= {"workers": 1, "token": "sesame again"}
        guarded.start()
        enter_token(page, "sesame again")
        expect(page.get_by_role("link", name="queued")).to_be_visible()

        guarded.stop()
        guarded.settings["token"] = "open sesame"
        guarded.start()
        press(page, "Send again")
        enter_token(page, "open sesame")
        expect(page.get_by_role("link", name="unsent")).to_be_visible()
        assert "sesame" not in page.url

        page.get_by_role("link", name="API").click()
        operation = page.locator("#operations-ontologies-list_ontologies")
        operation.get_by_role("button").first.click()
        expect(operation).to_contain_text(f"curl -X GET {guarded.url}/v1/ontologies")
        press(operation, "Execute")
        expect(operation.locator(".live-responses-table")).to_contain_text('"name": "queued"')

        search = ("search", "x", "--ontology", "absent", "--url", guarded.url)
        assert (guarded.run(*search).returncode, guarded.run(*search, "--token", "no").returncode) == (1, 4)


def test_nothing_is_asked_while_the_prompt_waits_for_a_token(visit, tmp_path):
    with Service(tmp_path, token="open sesame", workers=0) as guarded:
        page = visit(guarded, "/#ontology=absent", refusals=[401, 404])
        expect(page.get_by_label("Token", exact=True)).to_be_focused()
        # A request that was to be repeated would have left by the time that these have come back.
        page.evaluate("async () => { for (let i = 0; i < 10; i++) await fetch('healthz') }")
        asked = page.evaluate("performance.getEntriesByType('resource').map(({ name }) => name)")
        assert sum("/v1/" in url for url in asked) <= 2
        enter_token(page, "open sesame")
        expect(page.get_by_role("alert")).to_contain_text("absent")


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


@pytest.mark.parametrize("path", ["/static/%2e%2e/settings.py", "/static/", "/static/nothing.js"])
def test_only_the_page_s_files_are_served(service, path):
    assert service.get(path).status_code == 404
