"""What a user does on the page."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect

API = "/v1/ontologies/example"
FOOTBALL = "/#ontology=example&seed=:Football"


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).first.click()


def go(page, view):
    page.get_by_role("navigation").get_by_role("link", name=view).click()


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def choose(page, box, text):
    page.get_by_role("combobox", name=box, exact=True).fill(text)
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
