"""Downloads in each syntax, beside OWL API's writers and another release.

python -m benchmarks.writing [FILE ...] [--other COMMAND]
"""

import random
import warnings
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory

import ontocarve
from benchmarks.reporting import corpus, print_table
from benchmarks.stages import release_options, side_by_side, timed
from ontocarve.formats.writing import FORMATS
from tests.formats.round_trip import OWL_API_NAMES
from tests.oracles.owlapi import OwlApi

TERMS = 500
RUNS = 2


def downloads(source, terms, target, service):
    """Each part and syntax with its seconds. A service keeps a large file, so each run has its own upload."""

    def download(path):
        with closing(HTTPConnection("127.0.0.1", service.settings["port"])) as connection:
            connection.request("GET", path)
            reply = connection.getresponse()
            assert reply.status == 200, reply.read()
            with target.open("wb") as out:
                copyfileobj(reply, out, 1 << 20)

    ids = [service.upload(source, name=f"run-{run}", imports="ignore")["id"] for run in range(RUNS)]
    modules = [service.create(f"/v1/ontologies/{id}/modules", terms=terms, type="bot")["id"] for id in ids]
    for part, kind, runs in (("module", "fragments", modules), ("whole", "ontologies", ids)):
        for syntax in FORMATS:
            paths = (f"/v1/{kind}/{id}/content?format={syntax}" for id in runs)
            yield (part, syntax), min(timed(partial(download, path))[1] for path in paths)


def saves(parts, target, peer):
    """The library's seconds and OWL API's, each the best of some runs. The first part warms the JVM up."""
    for part, ours in parts.items():
        ours.save(target, format="ofn")
        with peer.load(target, "functional") as theirs:
            for syntax in FORMATS:
                own = min(timed(partial(ours.save, target, syntax))[1] for _ in range(RUNS))
                others = []
                for _ in range(RUNS + (part == "module")) if syntax in OWL_API_NAMES else ():
                    theirs.save(target, OWL_API_NAMES[syntax])
                    others.append(peer.seconds)
                yield (part, syntax), own, min(others, default=None)


def main():
    warnings.simplefilter("ignore", ontocarve.OntocarveWarning)
    parser = release_options(__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    options = parser.parse_args()
    for source in options.files or [corpus() / "large/go-2019.obo.gz"]:
        with TemporaryDirectory() as scratch:
            target = Path(scratch, "file")
            whole = ontocarve.load(source, ignore_missing_imports=True)
            live = [term.iri for term in whole.search(kind=["class"], limit=10**7) if not term.deprecated]
            terms = random.Random(0).sample(sorted(live), TERMS)
            module = whole.module(terms=terms, type="bot")
            served = {
                key: times for key, *times in side_by_side(options, partial(downloads, source, terms, target))
            }
            print(f"{source.name}. The module of {TERMS} terms has {module.counts.classes:,} classes.\n")
            with OwlApi() as peer:
                rows = [
                    (part, FORMATS[syntax].title, *_beside(*served[key]), *_beside(own, theirs))
                    for key, own, theirs in saves({"module": module, "whole": whole}, target, peer)
                    for part, syntax in [key]
                ]
            print_table(
                ("", "Syntax", "Download", "Other release", "Ratio", "`save`", "OWL API", "Ratio"), rows
            )


def _beside(ours, theirs=None):
    return f"{ours:.2f} s", *((f"{theirs:.2f} s", f"{theirs / ours:.1f}") if theirs else ("", ""))


if __name__ == "__main__":
    main()
