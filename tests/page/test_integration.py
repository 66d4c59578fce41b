"""The page with other programs: OWL API, nginx and Firefox."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.oracles.owlapi import CLASS_PATH, LIGHT_JVM, is_available
from tests.page.firefox import firefox
from tests.page.steps import (
    API,
    FOOTBALL,
    card,
    drop,
    enter_token,
    expect,
    go,
    press,
)
from tests.proxy import reverse_proxy
from tests.running import Service

OPEN_FROM_URL = Path(__file__).with_name("OpenFromUrl.java")
SYNTAXES = {"owl": "RDF/XML Syntax", "ttl": "Turtle", "ofn": "OWL Functional Syntax"}


def offered_link(page, syntax):
    page.get_by_label("Syntax").select_option(syntax)
    link = page.get_by_role("textbox", name="Link for Protégé")
    expect(link).to_have_value(re.compile(rf"format={syntax}|\.{syntax}"))
    return link.input_value()


@pytest.mark.skipif(not is_available(), reason="OWL API or a JDK is not installed")
def test_owl_api_opens_the_link_for_protege_without_the_token(visit, tmp_path):
    with Service(tmp_path, token="open sesame", example=True) as guarded:
        guarded.get(API, params={"wait": 120}).raise_for_status()
        made = guarded.create(f"{API}/subontologies", seeds=["Football"])
        page = visit(guarded, f"{FOOTBALL}&carved={made['id']}", refusals=[401])
        enter_token(page, "open sesame")
        press(page, "Link for Protégé")
        links = [offered_link(page, syntax) for syntax in SYNTAXES]
        command = ["java", *LIGHT_JVM, "-cp", os.pathsep.join(map(str, CLASS_PATH)), OPEN_FROM_URL, *links]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    axioms = made["counts"]["logical_axioms"]
    assert done.stdout.splitlines() == [f"{name}\t{axioms}" for name in SYNTAXES.values()], done.stderr


def test_the_page_works_behind_tls_under_a_sub_path(visit, service):
    with reverse_proxy(service, "/tools/carve", tls=True) as url:
        page = visit(url, FOOTBALL)
        press(page, "Carve")
        press(page, "Link for Protégé")
        link = offered_link(page, "ofn")
        assert link.startswith(f"{url}/v1/fragments/")
        assert page.request.get(link).body() == service.get(link.removeprefix(url)).content
        go(page, "Map")
        expect(page.locator(".mark.seed")).to_have_count(1)
        page.get_by_role("link", name="API").click()
        expect(page.locator("#operations-ontologies-list_ontologies")).to_be_visible()
        page.get_by_role("link", name="Workbench").click()
        drop(page, proxied="Ontology(<urn:proxied> SubClassOf(<urn:a> <urn:b>))")
        expect(card(page, "proxied")).to_contain_text("2 classes")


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
