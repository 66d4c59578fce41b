"""Classification beside ELK's: `python -m benchmarks.reasoner [PART OF A FILE'S NAME]...`.

With the word `questions`, it times some on Uberon over HTTP instead.
"""

import os
import random
import resource
import statistics
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.reporting import corpus, print_table
from benchmarks.snomed_like import CLASSES, write_release
from benchmarks.stages import timed
from ontocarve.extraction.index import LocalityIndex
from ontocarve.formats.reading import read_upload
from ontocarve.owl import expressions as ex
from ontocarve.owl.axioms import SubClassOf
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.storing import store_ontology
from ontocarve.reasoning.el.classifying import classify
from ontocarve.reasoning.hermit import Reasoner, Verdict
from ontocarve.verification.explanation import explain
from tests.oracles.elk import classify_with_elk
from tests.running import Service

ROUNDS = 4
SAMPLE = 10
NEW_PROCESS = """
import sys, time
start = time.perf_counter()
from benchmarks.reasoner import classify_alone
classify_alone(sys.argv[1], start)
"""


def classify_alone(path, start):
    from time import perf_counter

    classify(StoredOntology(Path(path)))
    print(perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10)


def in_new_process(path, **environment):
    """The seconds with imports, and the peak MB."""
    command = ["sh", "-c", '"$@"; true', "sh", sys.executable, "-c", NEW_PROCESS, path]
    printed = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True).stdout
    return map(float, printed.split())


def differences(ours, theirs):
    """ELK's direct subsumptions that we lack, and ours that ELK lacks, as pairs of IRIs."""
    iris, missing, beyond = ours.stored.iris, [], []
    for each in ours.stored.ids_of(ex.Class).tolist():
        iri = iris[each]
        if not ours.is_class[each]:
            beyond += [] if theirs.is_empty(iri) else [(iri, ex.NOTHING.iri)]
            continue
        near = {iris[other] for other in (*ours.parents(each), *ours.equivalents([each]))}
        elks = {iri, *theirs.above.get(iri, ())} - {ex.THING.iri}
        if near != elks:
            missing += [(iri, other) for other in elks - {iris[above] for above in ours.ancestors([each])}]
            beyond += [(iri, other) for other in near - theirs.superclasses(iri)]
    return missing, beyond


def confirmed(stored, pairs):
    """How many of them HermiT proves from the source's axioms that we give as the reason."""
    index, count = LocalityIndex.build(stored), 0
    with Reasoner() as reasoner:
        for pair in pairs:
            question = SubClassOf(*map(ex.Class, pair))
            reasons = stored.axioms(explain(index, question, reasoner).axiom_ids)
            count += reasoner.load(reasons).entails(question) is Verdict.PROVED
    return count


def row(file, folder):
    path = folder / "axioms.bin"
    store_ontology(path, read_upload(file, ignore_missing_imports=True).documents)
    stored = StoredOntology(path)
    (theirs,) = classify_with_elk(stored.axioms(), rounds=ROUNDS)
    runs = [timed(lambda: classify(stored)) for _ in range(ROUNDS)]
    ours, warm = (statistics.median(each[1:]) for each in ([seconds for _, seconds in runs], theirs.seconds))
    whole, peak = in_new_process(path)
    missing, beyond = differences(runs[0][0], theirs)
    sample = random.Random(0).sample(sorted(beyond), min(len(beyond), SAMPLE))
    return (
        file.name,
        stored.axiom_count,
        *(f"{seconds:.3f}" for seconds in (theirs.seconds[0], warm, ours, whole)),
        f"{warm / ours:.1f}×",
        f"{ours / stored.axiom_count * 1e6:.1f}",
        int(peak),
        len(missing),
        f"{len(beyond):,}" + f" ({confirmed(stored, sample)} of {len(sample)} confirmed)" * bool(sample),
    )


def questions():
    kidney = (corpus() / "signatures/uberon-kidney.txt").read_text().split()
    with TemporaryDirectory() as folder, Service(folder) as service:
        path = f"/v1/ontologies/{service.upload(corpus() / 'large/uberon.obo.gz')['id']}"
        subset = service.create(f"{path}/modules", terms=kidney, type="subset")["id"]
        asked = {
            "`'part of' some kidney`": lambda: service.ask(
                f"{path}/query", expression="'part of' some kidney"
            ),
            "The term *kidney*": lambda: service.get(f"{path}/term?term=kidney").raise_for_status(),
            "Verifying the kidney's `subset`": lambda: service.create(f"/v1/fragments/{subset}/verify"),
        }
        runs = {name: [timed(ask)[1] * 1000 for _ in range(6)] for name, ask in asked.items()}
    rows = ((name, round(first), round(statistics.median(later))) for name, (first, *later) in runs.items())
    print_table(("Question", "First, ms", "Median of five more, ms"), rows)


def main():
    files = [
        *sorted(corpus().glob("large/*")),
        corpus() / "classic/galen.owl.gz",
        *sorted(corpus().glob("bioportal/*")),
    ]
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        generated = {folder / "snomed-like-tenth.zip": CLASSES // 10, folder / "snomed-like.zip": CLASSES}
        chosen = [
            file for file in (*files, *generated) if any(part in file.name for part in sys.argv[1:] or [""])
        ]
        for file in generated.keys() & chosen:
            write_release(file, generated[file])
        times = ("ELK, cold", "ELK, warm", "Ours", "Ours, as a new process", "Warm ELK ÷ ours", "µs an axiom")
        header = ("File", "Axioms", *times, "Peak MB", "Missing", "Beyond ELK")
        print_table(header, (row(file, folder) for file in chosen))
        first, _ = in_new_process(folder / "axioms.bin", NUMBA_CACHE_DIR=str(folder / "compiled"))
        print(f"With nothing compiled yet, a new process took {first:.1f} s on the last file.")


if __name__ == "__main__":
    (questions if sys.argv[1:] == ["questions"] else main)()
