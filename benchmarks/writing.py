"""Downloads in each syntax, beside OWL API's writers and another release.

python -m benchmarks.writing [FILE ...] [--other COMMAND]
"""

import random
from http.client import HTTPConnection
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory

import ontocarve
from benchmarks.reporting import corpus, print_table
from benchmarks.stages import release_options, releases, timed
from ontocarve.formats.writing import FORMATS
from tests.formats.round_trip import OWL_API_NAMES
from tests.oracles.owlapi import OwlApi

TERMS = 500
RUNS = 2


def downloads(service, source, terms, target):
    """By what is downloaded and by syntax. A service keeps a large file, so each run has its own upload."""
    connection, times = HTTPConnection("127.0.0.1", service.settings["port"]), {}

    def download(path):
        connection.request("GET", path)
        reply = connection.getresponse()
        assert reply.status == 200, reply.read()
        with target.open("wb") as out:
            copyfileobj(reply, out, 1 << 20)

    for run in range(RUNS):
        whole = (
            f"/v1/ontologies/{service.upload(source, name=f'{source.name}-{run}', imports='ignore')['id']}"
        )
        module = f"/v1/fragments/{service.create(f'{whole}/modules', terms=terms, type='bot')['id']}"
        connection.close()
        for part, path in (("module", module), ("whole", whole)):
            for syntax in FORMATS:
                _, seconds = timed(lambda: download(f"{path}/content?format={syntax}"))  # noqa: B023
                times[part, syntax] = min(seconds, times.get((part, syntax), seconds))
    return times


def saves(parts, target, peer):
    """The best of some runs, after one for warming up: the library's seconds, and OWL API's."""
    for part, ours in parts.items():
        ours.save(target, format="ofn")
        with peer.load(target, "functional") as theirs:
            for syntax in FORMATS:
                own = min(timed(lambda: ours.save(target, format=syntax))[1] for _ in range(RUNS))  # noqa: B023
                others = []
                for _ in range(RUNS + (part == "module")) if syntax in OWL_API_NAMES else ():
                    theirs.save(target, OWL_API_NAMES[syntax])
                    others.append(peer.seconds)
                yield (part, syntax), own, min(others, default=None)


def main():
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
            served = {name: downloads(service, source, terms, target) for name, service in releases(options)}
            print(f"{source.name}. The module of {TERMS} terms has {module.counts.classes:,} classes.\n")
            ours, other = served["ours"], served.get("other", {})
            with OwlApi() as peer:
                rows = [
                    (part, FORMATS[syntax].title, *_beside(ours[key], other.get(key)), *_beside(own, theirs))
                    for key, own, theirs in saves({"module": module, "whole": whole}, target, peer)
                    for part, syntax in [key]
                ]
            print_table(
                ("", "Syntax", "Download", "Other release", "Ratio", "`save`", "OWL API", "Ratio"), rows
            )


def _beside(ours, theirs):
    return f"{ours:.2f} s", *((f"{theirs:.2f} s", f"{theirs / ours:.1f}") if theirs else ("", ""))


if __name__ == "__main__":
    main()
