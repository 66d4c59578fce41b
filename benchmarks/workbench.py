"""How long the page takes to show what a keystroke, a verdict and a tree node bring, and how it scrolls.

python -m benchmarks.workbench [FOLDER]     # FOLDER keeps the uploads for the next run
"""

import shutil
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.reporting import corpus, print_table
from benchmarks.snomed_like import CLASSES, write_release
from tests.page.conftest import FLAGS
from tests.running import Service

TRIALS = 10
SET_SIZE = 5000
# From the next key or click to the frame after the one in which the condition first holds.
STOPWATCH = """(condition) => {
    window.lap = new Promise((stop) => {
        const waiting = new AbortController();
        const start = ({ timeStamp }) => {
            waiting.abort();
            const end = () => stop(performance.now() - timeStamp);
            const look = () => requestAnimationFrame(condition() ? end : look);
            setTimeout(look);
        };
        const options = { capture: true, signal: waiting.signal };
        for (const type of ["keydown", "click"]) addEventListener(type, start, options);
    });
}"""
SCROLLING = """async (list) => {
    const frames = [];
    for (let before = performance.now(); frames.length < 100; ) {
        list.scrollTop += list.scrollHeight / 100;
        await new Promise(requestAnimationFrame);
        frames.push(performance.now() - before);
        before = performance.now();
    }
    return frames;
}"""
SETTLED = "!document.querySelector('.working, [aria-busy=true], [data-loading]')"


def timed(page, act, condition=SETTLED):
    page.evaluate(f"({STOPWATCH})(() => {condition})")
    act()
    milliseconds = page.evaluate("lap")
    page.wait_for_selector(".working, [aria-busy=true], [data-loading]", state="detached")
    return milliseconds


def measure(page, service, name):
    path = f"/v1/ontologies/{name}"
    classes = service.get(f"{path}/terms", params={"kind": "class", "limit": 2 * SET_SIZE}).json()["items"]
    live = [term for term in classes if term["label"] and not term["deprecated"]][:SET_SIZE]
    seed = "kidney" if name == "uberon" else live[-1]["iri"]
    page.goto(f"{service.url}/#ontology={name}&seed={seed}&view=terms")
    page.locator(".ranking .active").focus()
    box = page.get_by_role("combobox", name="Add a seed")
    times = {
        "a keystroke": [],
        "a verdict: the next term": [],
        "a verdict: the new ranking": [],
        "a tree node": [],
    }

    for trial in range(TRIALS):
        row = page.locator(".ranking .active bdi").first.text_content()
        page.evaluate("(row) => (window.judged = row)", row)
        is_next = "document.querySelector('.ranking .active bdi').textContent !== judged"
        times["a verdict: the next term"].append(timed(page, lambda: page.keyboard.press("a"), is_next))
        times["a verdict: the new ranking"].append(
            timed(page, lambda key="ar"[trial % 2]: page.keyboard.press(key))
        )
    box.focus()
    for letter in live[len(live) // 2]["label"][:TRIALS]:
        times["a keystroke"].append(timed(page, lambda key=letter: page.keyboard.type(key)))

    box.clear()
    page.goto(f"{service.url}/#ontology={name}&view=browse")
    closed = page.locator(".twisty[aria-expanded=false]").first
    closed.wait_for()
    times["a tree node"] = [timed(page, closed.click) for _ in range(TRIALS)]

    large = service.create(f"{path}/term-sets", name="large", terms=[term["iri"] for term in live])["id"]
    page.goto(f"{service.url}/#ontology={name}&view=sets&open={large}")
    times[f"a frame, scrolling {len(live):,} terms"] = page.locator(".scroller").evaluate(SCROLLING)
    service.delete(f"/v1/term-sets/{large}")
    return {step: f"{median(each):.0f} / {max(each):.0f}" for step, each in times.items()}


def main(folder):
    if not (folder / "release.zip").exists():
        folder.mkdir(exist_ok=True)
        write_release(folder / "release.zip", CLASSES)
    files = {"uberon": corpus() / "large/uberon.obo.gz", "snomed-like": folder / "release.zip"}
    with Service(folder) as service, sync_playwright() as driver:
        for name, file in files.items():
            service.upload(file, name=name, embed="true", imports="ignore")
            service.get(f"/v1/ontologies/{name}/roots").raise_for_status()
        page = driver.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS).new_page()
        columns = {name: measure(page, service, name) for name in files}
    rows = [(step, *(column[step] for column in columns.values())) for step in columns["uberon"]]
    print_table(["median / longest, ms", *columns], rows)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))
