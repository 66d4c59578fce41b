import os
import shutil

import pytest

# Without these, Chromium itself calls its maker's servers.
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE_MS = int(os.environ.get("ONTOCARVE_TEST_PATIENCE_MS", 120_000))


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or pytest.skip("Chromium is not on PATH")
    playwright.expect.set_options(timeout=PATIENCE_MS)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def visit(browser):
    """Opens the page of a service or a URL. The test fails on a console error or a request to another host.

    The browser logs every refusal as an error, so a test names the statuses that it provokes.
    """
    faults = []

    def open_page(service, path="/", refusals=()):
        base = getattr(service, "url", service)

        def block(route):
            faults.append(f"request to {route.request.url}")
            route.abort()

        def log(message):
            if message.type == "error" and not any(str(code) in message.text for code in refusals):
                faults.append(message.text)

        page = context.new_page()
        page.route(lambda url: not url.startswith(f"{base}/"), block)
        page.on("console", log)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(base + path)
        return page

    with browser.new_context(ignore_https_errors=True) as context:
        context.set_default_timeout(PATIENCE_MS)
        yield open_page
    assert not faults
