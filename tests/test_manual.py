"""The manual's commands work and print what it shows, and its links lead somewhere.

A page's `sh` blocks run in one shell. An `output` block shows all that the `sh` block before it prints, on
either stream. Spacing does not count, and `…` stands for any text.
"""

import os
import re
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
DOCUMENTED_URL = "http://127.0.0.1:8000"
BETWEEN_BLOCKS = "--- the next block ---"

FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\(([^)\s]+)\)")

# A failure is also noted in a file, since the shell overlooks one inside `$(…)` or before `&&`.
STRICT_CURL = """
curl() {
    command curl --fail --silent --show-error "$@" || {
        echo "curl $*" >> "$FAILED_REQUESTS"
        return 22
    }
}
"""


def name(page):
    return str(page.relative_to(ROOT))


def examples(text):
    """Each `sh` block, with the output that is shown for it or None."""
    return [
        (code, shown if following == "output" else None)
        for (language, code), (following, shown) in pairwise([*FENCED.findall(text), ("", "")])
        if language == "sh"
    ]


def is_shown_as(printed, shown):
    pattern = ".*".join(map(re.escape, "".join(shown.split()).split("…")))
    return re.fullmatch(pattern, "".join(printed.split()))


def run(blocks, service, folder):
    """What went wrong, or None."""
    script = f"\nprintf %s '{BETWEEN_BLOCKS}'\n".join(code for code, _ in blocks)
    failed = folder / ".failed-requests"
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("ONTOCARVE_")}
    environment = inherited | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "ONTOCARVE_URL": service.url,
        "ONTOCARVE_CACHE_DIR": str(folder / ".cache"),
        "FAILED_REQUESTS": str(failed),
        "no_proxy": "127.0.0.1",
    }
    script = f"{STRICT_CURL}\ntrap 'echo \"failed: $BASH_COMMAND\"' ERR\n{script}"
    result = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script.replace(DOCUMENTED_URL, service.url)],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        timeout=900,
    )
    if result.returncode or failed.exists():
        return result.stdout[-2000:].decode(errors="replace") + (
            failed.read_text() if failed.exists() else ""
        )
    outputs = (
        result.stdout.decode(errors="replace").replace(service.url, DOCUMENTED_URL).split(BETWEEN_BLOCKS)
    )
    wrong = [
        f"{code}printed:\n{printed[:3000]}\nwhere the manual shows:\n{shown}"
        for (code, shown), printed in zip(blocks, outputs, strict=True)
        if shown and not is_shown_as(printed, shown)
    ]
    return "\n".join(wrong) or None


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


needs_curl = pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")


@pytest.fixture
def example_kept(service):
    """Term sets change a ranking's reasons and an evaluation, so a page's own must not stay."""

    def term_sets():
        page = service.get("/v1/ontologies/example/term-sets", params={"limit": 10_000}).json()
        return {each["id"] for each in page["items"]}

    before = term_sets()
    yield
    for added in term_sets() - before:
        service.delete(f"/v1/term-sets/{added}").raise_for_status()


@needs_curl
@pytest.mark.usefixtures("example_kept")
@pytest.mark.parametrize("page", [page for page in PAGES if examples(page.read_text())], ids=name)
@pytest.mark.slow
def test_every_command_works(service, tmp_path, page):
    failure = run(examples(page.read_text()), service, tmp_path)
    assert failure is None, failure


@needs_curl
@pytest.mark.parametrize("line", ["curl {}", 'echo "$(curl -s {})"', "curl --fail {} && true"])
def test_an_http_error_counts_wherever_it_hides(service, tmp_path, line):
    script = line.format(f"{DOCUMENTED_URL}/v1/ontologies/nothing") + "\ntrue"
    assert "/v1/ontologies/nothing" in run([(script, None)], service, tmp_path)


@pytest.mark.parametrize(
    ("shown", "agrees"), [("one\n  two", True), ("one …", True), ("one", False), ("… six", False)]
)
def test_shown_output_is_compared(service, tmp_path, shown, agrees):
    page = f"```sh\necho hidden\n```\n```sh\necho one two\n```\n```output\n{shown}\n```\n"
    assert (run(examples(page), service, tmp_path) is None) == agrees


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_every_link_resolves(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCED.sub("", page.read_text()))
    broken = []
    for link in LINK.findall(prose):
        if "://" not in link:
            path, _, anchor = unquote(link).partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(link)
    assert not broken


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_the_examples_need_no_curl_newer_than_7_68(page):
    newer = r"--fail-with-body|--url-query|%header\{|%\{(?:json|header_json)|curl [^|\n]*--json"
    assert not re.findall(newer, page.read_text())
