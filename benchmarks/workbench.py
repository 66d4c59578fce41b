"""How long the page takes to show what a keystroke, a verdict and a tree node bring, and how it scrolls.

python -m benchmarks.workbench [FOLDER]     # FOLDER keeps the uploads for the next run
"""

import shutil
import sys
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.reporting import corpus, print_table
from benchmarks.snomed_like import CLASSES, write_release
from tests.page.conftest import FLAGS
from tests.running import Service

TOPICS = 3
LETTERS = 10
VERDICTS = "aararaarar"
NODES = 20
SET_SIZE = 5000
BUSY = ".working, [aria-busy=true], [data-loading]"
SETTLED = f"!document.querySelector('{BUSY}')"
# From the next key or click to the end of the first frame in which each condition holds.
STOPWATCH = """(conditions) => {
    const painted = (condition, start) => new Promise((stop) => {
        const end = () => stop(performance.now() - start);
        const look = () => requestAnimationFrame(() => (condition() ? setTimeout(end) : look()));
        look();
    });
    window.laps = new Promise((resolve) => {
        const waiting = new AbortController();
        const start = ({ timeStamp }) => {
            waiting.abort();
            resolve(Promise.all(conditions.map((condition) => painted(condition, timeStamp))));
        };
        const options = { capture: true, signal: waiting.signal };
        for (const type of ["keydown", "click"]) addEventListener(type, start, options);
    });
}"""
# Each frame jumps a hundredth of the list, so that none of its rows was there before.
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
WIDEST_CLOSED = """() => [...document.querySelectorAll('.twisty[aria-expanded=false]')]
    .map((twisty) => [twisty, Number(twisty.parentNode.querySelector('.badge').textContent.replace(',', ''))])
    .reduce((best, each) => (each[1] > best[1] ? each : best))[0]"""


def timed(page, act, argument, *conditions):
    """The milliseconds from the act until each condition holds."""
    tests = ", ".join(f"() => {condition}" for condition in conditions)
    page.evaluate(f"({STOPWATCH})([{tests}])")
    act(argument)
    return page.evaluate("laps")


def settle(page, shown):
    page.wait_for_selector(shown)
    page.wait_for_selector(BUSY, state="detached")


def keystrokes(page, label):
    box = page.get_by_role("combobox", name="Add a seed")
    box.focus()
    for length, letter in enumerate(label[:LETTERS], 1):
        is_typed = f"document.activeElement.value.length === {length}"
        is_listed = "document.querySelector('[role=option]')"
        yield from timed(page, page.keyboard.type, letter, f"{is_typed} && {is_listed} && {SETTLED}")
    box.clear()
    box.blur()


def verdicts(page):
    """For each, the time until the next term is up, and until the new ranking and size are."""
    active = "document.querySelector('.ranking .active .term').title"
    for key in VERDICTS:
        page.evaluate(f"window.judged = {active}")
        yield timed(
            page, page.keyboard.press, key, f"{active} !== judged", f"{active} !== judged && {SETTLED}"
        )


def nodes(page):
    """Always the closed one with the most children."""
    for _ in range(NODES):
        page.evaluate(f"window.twisty = ({WIDEST_CLOSED})()")
        twisty = page.evaluate_handle("twisty").as_element()
        is_open = "twisty.closest('li').querySelector('.tree')"
        yield from timed(page, type(twisty).click, twisty, f"{is_open} && {SETTLED}")


def measure(page, service, name):
    path, start = f"/v1/ontologies/{name}", f"{service.url}/#ontology={name}"
    classes = service.get(f"{path}/terms", params={"kind": "class", "limit": 6 * SET_SIZE}).json()["items"]
    terms = Random(0).sample([term for term in classes if term["label"] and not term["deprecated"]], SET_SIZE)
    typed, judged = [], []
    for seed, sought in zip(terms[:TOPICS], terms[-TOPICS:], strict=True):
        page.goto("about:blank")
        page.goto(f"{start}&seed={seed['curie']}&view=terms")
        settle(page, ".ranking .active")
        typed += keystrokes(page, sought["label"])
        judged += verdicts(page)

    page.goto(f"{start}&view=browse")
    settle(page, ".twisty")
    opened = list(nodes(page))

    large = service.create(f"{path}/term-sets", name="large", terms=[term["iri"] for term in terms])["id"]
    page.goto(f"{start}&view=sets&open={large}")
    frames = page.locator(".scroller").evaluate(SCROLLING)
    service.delete(f"/v1/term-sets/{large}")
    times = {
        "A keystroke, to its matches": typed,
        "A verdict, to the next term": [first for first, _ in judged],
        "A verdict, to the new ranking and size": [last for _, last in judged],
        "Opening a tree node": opened,
        f"A frame, scrolling {SET_SIZE:,} terms": frames,
    }
    return {step: f"{median(each):.0f} / {max(each):.0f}" for step, each in times.items()}


def main(folder):
    if not (folder / "release.zip").exists():
        folder.mkdir(exist_ok=True)
        write_release(folder / "release.zip", CLASSES)
    files = {"uberon": corpus() / "large/uberon.obo.gz", "snomed-like": folder / "release.zip"}
    with Service(folder) as service, sync_playwright() as driver:
        for name, file in files.items():
            embedding = service.upload(file, name=name, embed="true", imports="ignore")["embedding"]
            for job in (f"/v1/embeddings/{embedding}", f"/v1/ontologies/{name}/roots"):
                service.get(job, params={"wait": 3600}).raise_for_status()
        page = driver.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS).new_page()
        columns = {name: measure(page, service, name) for name in files}
    rows = [(step, *(column[step] for column in columns.values())) for step in columns["uberon"]]
    print_table(["Median / longest, ms", *columns], rows)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch).resolve())
