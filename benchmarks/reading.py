"""Upload to searchable, against OWL API's load and at ten times GO's size: `python -m benchmarks.reading`.

With the argument `rdfxml`, it measures only the growth, on GO as RDF/XML.
"""

import gzip
import re
import sys
import time
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.reporting import corpus, print_table
from benchmarks.stages import MB, follow
from ontocarve.formats.rdf import rdfxml
from ontocarve.formats.reading import read_upload
from tests.oracles.owlapi import OwlApi
from tests.running import Service

GO = "large/go-2019.obo.gz"
SEARCHES = {GO: "synapse", "large/foodon-merged.owl.gz": "cheese"}
COPIES = 10


class Reading(NamedTuple):
    seconds: float
    megabytes: int
    """The workers' peak, less what they hold when idle."""
    axioms: int


def upload(path, word):
    """From the first byte sent to the first search answered, on a new service."""
    with TemporaryDirectory() as folder, Service(folder) as service, path.open("rb") as file:
        service.upload("Ontology()")  # Its answer shows that the worker has started.
        idle = sum(child.memory_info().rss for child in service.process.children(recursive=True)) // MB
        started = time.perf_counter()
        reply = service.post("/v1/ontologies", content=file, params={"embed": "false", "imports": "ignore"})
        ontology, stages = follow(service, reply)
        assert service.get(f"/v1/ontologies/{ontology['id']}/terms", params={"q": word}).json()["items"]
        seconds = time.perf_counter() - started
    peak = max(stage.peak_mb for stage in stages.values())
    return Reading(seconds, peak - idle, ontology["counts"]["logical_axioms"])


def beside_owl_api(file, ours):
    with OwlApi() as peer:
        loaded = peer.load(corpus() / file)
        seconds, megabytes = peer.seconds, peer.process.memory_info().rss // MB
        assert loaded.counts()["logical_axioms"] == ours.axioms
    times = (f"{ours.seconds:.1f} s", f"{seconds:.1f} s", f"{seconds / ours.seconds:.1f}")
    return (Path(file).stem, *times, f"{ours.megabytes:,} MB", f"{megabytes:,} MB")


def obo_copies(content, count):
    """Copies of the terms. Their texts differ too, or the copies would share their strings."""
    terms = content[content.index(b"[Term]") : content.index(b"[Typedef]")]
    yield content
    for copy in range(1, count):
        renamed = terms.replace(b"GO:", b"GO%d:" % copy)
        yield b"\n" + re.sub(rb'(?m)^(?:name: |comment: |def: "|synonym: ")', rb"\g<0>%d " % copy, renamed)


def rdfxml_copies(content, count):
    end = content.rindex(b"</rdf:RDF>")
    terms = content[content.index(b"<!-- Classes -->") : end]
    yield content[:end]
    for copy in range(1, count):
        renamed = terms.replace(b"/GO_", b"/GO%d_" % copy).replace(b'"genid', b'"copy%d_' % copy)
        yield re.sub(rb">(?!true<)(?=[^<\s])", b">%d " % copy, renamed)
    yield content[end:]


def print_growth(copies, content):
    rows, costs = [], []
    for count in (1, COPIES):
        with TemporaryDirectory() as folder:
            path = Path(folder, "copies")
            with path.open("wb") as file:
                file.writelines(copies(content, count))
            reading = upload(path, SEARCHES[GO])
            sizes = (f"GO × {count}", f"{path.stat().st_size // MB:,} MB", reading.axioms)
        micros, kilobytes = reading.seconds / reading.axioms * 1e6, reading.megabytes / reading.axioms * 1024
        costs.append((micros, kilobytes))
        totals = (f"{reading.seconds:.1f} s", f"{reading.megabytes:,} MB")
        rows.append((*sizes, *totals, f"{micros:.0f} µs", f"{kilobytes:.2f} kB"))
    ratios = (f"{large / small:.2f}" for small, large in zip(*costs, strict=True))
    header = ["File", "Size", "Logical axioms", "Time", "Memory", "Time per axiom", "Memory per axiom"]
    print_table(header, [*rows, ("Ratio", "", "", "", "", *ratios)])


def main():
    if sys.argv[1:] == ["rdfxml"]:
        out = BytesIO()
        rdfxml.write(read_upload(corpus() / GO).documents[0], out)
        print_growth(rdfxml_copies, out.getvalue())
        return
    print_table(
        ["File", "Upload to searchable", "OWL API's load", "Times as fast", "Our memory", "OWL API's memory"],
        (beside_owl_api(file, upload(corpus() / file, word)) for file, word in SEARCHES.items()),
    )
    print_growth(obo_copies, gzip.decompress((corpus() / GO).read_bytes()))


if __name__ == "__main__":
    main()
