"""`ontocarve extract` beside a Java process that does the same: `python -m benchmarks.command [FILE]`."""

import gzip
import os
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.reporting import corpus, print_table
from ontocarve.formats.reading import read_upload
from ontocarve.owl.axioms import LogicalAxiom, bare
from ontocarve.owl.expressions import Class
from ontocarve.owl.stored import StoredOntology
from tests.oracles.owlapi import extract_in_new_process

TERMS = 50
ROUNDS = 3
CALLS_PER_ROUND = 3


def extract(source, terms, folder):
    """The seconds of one whole process."""
    (folder / "terms.txt").write_text("\n".join(terms))
    flags = "--term-file terms.txt --method BOT --output ours.owl --force"
    command = [Path(sys.executable).with_name("ontocarve"), "extract", "--input", source, *flags.split()]
    environment = os.environ | {"ONTOCARVE_CACHE_DIR": str(folder / "cache")}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
    return time.perf_counter() - start


def logical_axioms(path):
    return {bare(axiom) for axiom in read_upload(path).documents[0].axioms if isinstance(axiom, LogicalAxiom)}


def main():
    packed = Path(sys.argv[1]) if sys.argv[1:] else corpus() / "large/go-2019.obo.gz"
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        source = folder / packed.stem
        source.write_bytes(gzip.decompress(packed.read_bytes()))
        first = extract(source, [], folder)
        stored = StoredOntology(next(folder.glob("cache/*/*/parsed/axioms.bin")))
        classes = [stored.iris[i] for i in stored.ids_of(Class).tolist() if not stored.deprecated[i]]
        draws, ours, java, agreed = random.Random(0), [], [], 0
        for _ in range(ROUNDS):
            for _ in range(CALLS_PER_ROUND):
                terms = draws.sample(classes, TERMS)
                ours.append(extract(source, terms, folder))
            java.append(extract_in_new_process(source, terms, folder / "java.owl", "bot"))
            agreed += logical_axioms(folder / "ours.owl") == logical_axioms(folder / "java.owl")
    peer = statistics.median(java)
    timings = {
        "Java with OWL API": java,
        "`ontocarve extract`, first": [first],
        "`ontocarve extract`, again": ours,
    }
    rows = (
        (name, len(seconds), f"{(median := statistics.median(seconds)):.2f}", f"{peer / median:.1f}×")
        for name, seconds in timings.items()
    )
    print_table(("Process", "Runs", "Median seconds", "Java's time over this"), rows)
    print(f"{agreed} of {ROUNDS} modules have the same logical axioms as OWL API's.")


if __name__ == "__main__":
    main()
