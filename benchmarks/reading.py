"""Reading beside ROBOT, py-horned-owl and fastobo: `python -m benchmarks.reading [FILE ...]`.

With the argument `obo` or `rdfxml`, it measures an upload of GO and of ten times GO in that syntax.
py-horned-owl is no dependency, so install it first.
"""

import gzip
import os
import random
import re
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.reporting import corpus, print_table
from benchmarks.stages import MB, follow
from ontocarve.formats.reading import read_upload
from ontocarve.formats.writing import write
from ontocarve.owl.axioms import Declaration
from ontocarve.owl.expressions import Class
from tests.running import Service

GO = "large/go-2019.obo.gz"
FILES = ("go-2019.obo", "go-2019.owl", "uberon.obo", "hp-2025.obo", "chebi-2026-isa.obo", "foodon-merged.owl")
COPIES = 10
TERMS = 50
OUR_READER = "from ontocarve.formats.reading import read_upload; read = lambda path: read_upload(Path(path))"
PEERS = {
    ".obo": ("fastobo", "from fastobo import load as read"),
    ".owl": (
        "py-horned-owl",
        "import pyhornedowl as h; read = lambda path: h.open_ontology_from_file(path, 'rdf')",
    ),
}
# Ontocarve reads with the collector off, so every reader may. No reader's time includes freeing its result.
TIMING = """import gc, os, sys, time; from pathlib import Path; {}
gc.disable(); start = time.perf_counter(); kept = read(sys.argv[1])
print(time.perf_counter() - start, flush=True); os._exit(0)"""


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


def robot(*arguments):
    return ["java", "-jar", os.environ["ONTOCARVE_ROBOT_JAR"], *arguments]


def run(command, folder):
    """The seconds and the peak megabytes of a whole process."""
    environment = os.environ | {"ONTOCARVE_CACHE_DIR": str(folder / "cache")}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - start, usage.ru_maxrss >> 10


def reading_seconds(reader, path):
    """None if the reader refuses the file."""
    done = subprocess.run([sys.executable, "-c", TIMING.format(reader), path], capture_output=True, text=True)
    assert "ModuleNotFoundError" not in done.stderr, done.stderr
    return float(done.stdout) if done.returncode == 0 else None


def unpacked(name, folder):
    """A path, or a file of the corpus. ROBOT makes the RDF/XML of an OBO file that has none there."""
    packed, path = corpus() / "large" / f"{name}.gz", folder / name
    if Path(name).is_file():
        return Path(name).resolve()
    if packed.exists():
        path.write_bytes(gzip.decompress(packed.read_bytes()))
    else:
        run(robot("convert", "--input", unpacked(f"{path.stem}.obo", folder), "--output", path), folder)
    return path


def write_terms(source, path):
    (document,) = read_upload(source).documents
    declared = (axiom.entity for axiom in document.axioms if isinstance(axiom, Declaration))
    classes = sorted({entity.iri for entity in declared if isinstance(entity, Class)})
    path.write_text("\n".join(random.Random(0).sample(classes, TERMS)))


def beside_peers(name):
    """The file must have no imports, which ROBOT would fetch."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        source = unpacked(name, folder)
        # In another process, since a child's peak memory starts at its parent's.
        with ProcessPoolExecutor(1) as other:
            other.submit(write_terms, source, folder / "terms.txt").result()
        extract = ["extract", "--input", source, "--term-file", "terms.txt", "--method", "BOT", "--output"]
        ours, our_memory = run([Path(sys.executable).with_name("ontocarve"), *extract, "ours.owl"], folder)
        theirs, their_memory = run(robot(*extract, "robot.owl"), folder)
        peer, reader = PEERS[source.suffix]
        read, peer_read = reading_seconds(OUR_READER, source), reading_seconds(reader, source)
    return (
        *(
            source.name,
            f"{ours:.1f} s, {our_memory:,} MB",
            f"{theirs:.1f} s, {their_memory:,} MB",
            f"{theirs / ours:.1f}",
        ),
        f"{read:.2f} s",
        *(
            (f"{peer} {peer_read:.2f} s", f"{peer_read / read:.1f}")
            if peer_read
            else (f"{peer} refuses it", "")
        ),
    )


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
            reading = upload(path, "synapse")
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
        write(read_upload(corpus() / GO).documents[0], "owl", out)
        print_growth(rdfxml_copies, out.getvalue())
    elif sys.argv[1:] == ["obo"]:
        print_growth(obo_copies, gzip.decompress((corpus() / GO).read_bytes()))
    else:
        header = ["File", "First `extract`", "ROBOT's", "Ratio", "Reading", "The peer's", "Ratio"]
        print_table(header, map(beside_peers, sys.argv[1:] or FILES))


if __name__ == "__main__":
    main()
