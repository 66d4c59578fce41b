"""What a user does on the page."""

from contextlib import contextmanager

import pytest

from tests.running import until

expect = pytest.importorskip("playwright.sync_api").expect

API = "/v1/ontologies/example"
FOOTBALL = "/#ontology=example&seed=:Football"
BODY = """format-version: 1.2
[Term]\nid: B:1\nname: organ
[Term]\nid: B:2\nname: kidney\nalt_id: B:7\nis_a: B:1\ndef: "It filters blood." []\nsynonym: "ren" EXACT []
[Term]\nid: B:3\nname: left kidney\nis_a: B:2
[Term]\nid: B:4\nname: nephron\nrelationship: part_of B:2
[Term]\nid: B:5\nname: glomerulus\nrelationship: part_of B:4
[Term]\nid: B:6\nname: renal organ\nis_obsolete: true\nreplaced_by: B:2
[Typedef]\nid: part_of\nname: part of\nxref: BFO:0000050\nis_transitive: true
"""


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).first.click()


def go(page, view):
    page.get_by_role("navigation").get_by_role("link", name=view).click()


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def card(page, name):
    return page.get_by_role("article", name=name, exact=True)


def seeds_of(page):
    return page.locator(".chip.seed a")


@contextmanager
def held(page, url):
    """Keeps requests from the service until the block ends. It gives a function that waits for the first."""
    routes = []

    def wait():
        # Playwright hands over a request only while it is being called.
        until(lambda: page.evaluate("true") and routes)

    page.route(url, lambda route: routes.append(route) if is_holding else route.fallback())
    is_holding = True
    yield wait
    is_holding = False
    for route in routes:
        route.fallback()


def choose(page, box, text):
    page.get_by_role("combobox", name=box, exact=True).fill(text)
    page.keyboard.press("Enter")


def enter_token(page, token):
    page.get_by_label("Token", exact=True).fill(token)
    page.keyboard.press("Enter")


def paste(page, box, text, html=""):
    script = """(input, [text, html]) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", text);
        clipboardData.setData("text/html", html);
        input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    }"""
    page.get_by_role("combobox", name=box, exact=True).evaluate(script, [text, html])


def drop(page, **files):
    """Drops a file of functional syntax for each keyword."""
    script = """(files) => {
        const transfer = new DataTransfer();
        for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], `${name}.ofn`));
        return transfer;
    }"""
    page.locator(".drop-zone").dispatch_event("drop", {"dataTransfer": page.evaluate_handle(script, files)})


def expect_ranking(page, service, **request):
    least = len(request["seeds"]) + len(request.get("accepted", ()))
    items = service.ask(f"{API}/rank", offset=least, limit=30, **request)["items"]
    expect(page.locator(".ranking h2 bdi")).to_have_text([term["label"] for term in items])
    return items


def expect_topic(page, size):
    expect(region(page, "The topic").get_by_role("heading")).to_have_text(f"{size:,} terms in the topic")
