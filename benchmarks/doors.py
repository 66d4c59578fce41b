"""Each operation through HTTP, the library and the command: `python -m benchmarks.doors [FILE...]`.

The peer is `robot extract` on the same file, from ONTOCARVE_ROBOT_JAR. A file with imports is refused, since
ROBOT would fetch them.
"""

import gzip
import os
import random
import statistics
import subprocess
import sys
import time
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import ontocarve
from benchmarks.reporting import corpus, print_table
from ontocarve.library.methods import Method
from tests.running import Service

FILES = ("abox/family-benchmark_rich_background.owl.gz", "large/hp-2025.obo.gz")
RUNS = 3
TOPIC = 30


def seconds(call, runs=RUNS):
    """The first call's, which may derive something, and the median of later ones."""
    times = []
    for _ in range(1 + runs):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return times[0], statistics.median(times[1:] or times)


def topic_of(ontology):
    """A random class that has a parent and children, and the terms that rank nearest to it."""
    classes = [term for term in ontology.search(kind=["class"], limit=10**7) if not term.deprecated]
    random.Random(0).shuffle(classes)
    seed = next(term for term in classes if 4 <= ontology.query(f"<{term.iri}>").total <= 4 * TOPIC)
    return seed, [term.iri for term in ontology.rank(seeds=[seed], limit=TOPIC)]


def calls(ontology, seed, terms):
    """By method: a call, and the same as a command's arguments if there is one."""
    seeds, word, (a, b) = {"seeds": [seed.iri]}, str(seed).split()[0], terms[:2]
    listed = [flag for term in terms for flag in ("--term", term)]
    written = [*listed, "--output", "out.owl"]
    module, interpolant = ontology.module(terms=terms), ontology.interpolant(terms=terms)
    below = ontology.query(f"<{seed.iri}>")[-1]
    kept = ontology.create_term_set(name="topic", terms=terms)
    found = {
        "search": (lambda: ontology.search(word), ["search", word]),
        "resolve": (lambda: ontology.resolve(terms=terms), None),
        "get_term": (lambda: ontology.get_term(seed.iri), None),
        "roots": (ontology.roots, None),
        "query": (lambda: ontology.query(f"<{seed.iri}>"), ["query", f"<{seed.iri}>"]),
        "rank": (lambda: ontology.rank(**seeds), ["rank", "--seed", seed.iri]),
        "signature": (lambda: ontology.signature(**seeds), None),
        "next_seeds": (lambda: ontology.next_seeds(**seeds), None),
        "map": (lambda: ontology.map(**seeds), None),
        "carve": (lambda: ontology.carve(terms=terms).text("owl"), ["carve", *written]),
        "module": (lambda: ontology.module(terms=terms).text("owl"), ["extract", *written]),
        "module_size": (lambda: ontology.module_size(terms=terms), None),
        "interpolant": (lambda: ontology.interpolant(terms=terms).text("owl"), ["interpolate", *written]),
        "difference": (lambda: ontology.difference(other=ontology, terms=terms), None),
        "similarity": (lambda: ontology.similarity(a, b), ["similarity", a, b]),
        "subsets": (ontology.subsets, None),
        "create_term_set": (lambda: ontology.create_term_set(name="more", terms=terms), None),
        "term_sets": (ontology.term_sets, None),
        "term_set": (lambda: ontology.term_set(kept), None),
        "edit_term_set": (lambda: ontology.edit_term_set(kept, add=[a]), None),
        "export_term_set": (lambda: ontology.export_term_set(kept), None),
        "review_sheet": (lambda: ontology.review_sheet(kept), None),
        "search_term_sets": (lambda: ontology.search_term_sets(terms=terms), None),
        "evaluate": (lambda: ontology.evaluate(term_sets=[kept], methods=["blend"], draws=2), None),
        "sizes": (lambda: ontology.sizes(terms=terms), None),
        "explain": (lambda: ontology.explain(f"<{below.iri}>", f"<{seed.iri}>"), None),
        "create_term_sets": (
            lambda: ontology.create_term_sets(sets=[{"name": "many", "terms": terms}] * 10),
            None,
        ),
        "delete_term_set": (
            lambda: ontology.delete_term_set(ontology.create_term_set(name="x", terms=[a])),
            None,
        ),
        "import_subsets": (ontology.import_subsets, None),
        "why": (lambda: module.why(a), None),
        "sources": (lambda: interpolant.sources(0), None),
        "changes": (lambda: module.changes(since=interpolant), None),
        "rerun": (lambda: module.rerun(ontology=ontology), None),
    }
    for name in ("axioms", "hierarchy", "contributions", "measure", "verify", "quiz"):
        found[name] = getattr(module, name), None
    if ontology.counts.individuals > 2:
        first, second = (term.iri for term in ontology.search(kind=["individual"], limit=2))
        found["distance"] = lambda: ontology.distance(first, second), ["distance", first, second]
        found["neighbors"] = lambda: ontology.neighbors(first), ["distance", first]
        found["memberships"] = lambda: ontology.memberships(ontology.committee()), None
        found["matchmaking"] = lambda: ontology.matchmaking(concept="owl:Thing"), None
        found["suggestions"] = lambda: ontology.suggestions(concept=f"<{seed.iri}>"), None
        found["drift"] = lambda: ontology.drift(since=ontology), None
        found["matches"] = lambda: ontology.matches(other=ontology), None
        for name in ("committee", "medoid", "distance_matrix", "clusters", "novelty"):
            found[name] = getattr(ontology, name), None
    return found


def process(*command, folder):
    environment = os.environ.copy()
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    return lambda: subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)


def measure(file, service):
    """Prints a file's table, the slowest first, and returns the methods that it timed."""
    folder, client = file.parent, ontocarve.connect(service.url)
    parsing, loading = seconds(lambda: ontocarve.load(file))
    here = ontocarve.load(file)
    if here.imported:
        sys.exit(f"{file.name} has imports.")
    seed, terms = topic_of(here)
    uploading, _ = seconds(lambda: client.upload(file, file.name), runs=0)
    (folder / "terms.txt").write_text("\n".join(terms))
    flags = ("--method", "STAR", "--input", file, "-T", "terms.txt", "-O", "urn:robot", "-o", "robot.owl")
    jar = os.environ.get("ONTOCARVE_ROBOT_JAR") or sys.exit("Set ONTOCARVE_ROBOT_JAR.")
    robot = min(seconds(process("java", "-jar", jar, "extract", *flags, folder=folder), runs=1))
    remote, rows = calls(client.ontology(file.name), seed, terms), []
    for name, (call, arguments) in calls(here, seed, terms).items():
        command = [
            sys.executable,
            "-m",
            "ontocarve",
            *(arguments or ()),
            "-i",
            file,
        ]
        whole = arguments and seconds(process(*command, folder=folder))[1]
        rows.append((name, seconds(remote[name][0])[1], seconds(call)[1], whole))
    print(
        f"{file.name}, {here.counts.classes:,} classes: `robot extract` takes {robot:.2f} s, a first `load` "
        f"{parsing:.2f} s, a later one {1000 * loading:.0f} ms, "
        f"and an upload with its embedding {uploading:.2f} s.\n"
    )
    print_table(
        ("Method", "HTTP, ms", "Library, ms", "Command, ms", "ROBOT's time over the command's"),
        (
            (
                f"`{name}`",
                *(round(1000 * each) if each else "" for each in times),
                f"{robot / times[2]:.1f}×" if times[2] else "",
            )
            for name, *times in sorted(rows, key=lambda row: -row[1])
        ),
    )
    return {row[0] for row in rows}


def main():
    warnings.simplefilter("ignore", ontocarve.OntocarveWarning)
    attributes = vars(ontocarve.Ontology) | vars(ontocarve.Fragment)
    untimed = {name for name, each in attributes.items() if isinstance(each, Method)}
    with TemporaryDirectory() as scratch, Service(scratch) as service:
        os.environ["ONTOCARVE_CACHE_DIR"] = f"{scratch}/cache"
        for packed in map(Path, sys.argv[1:] or [corpus() / name for name in FILES]):
            file, content = Path(scratch, packed.name.removesuffix(".gz")), packed.read_bytes()
            file.write_bytes(gzip.decompress(content) if packed.suffix == ".gz" else content)
            untimed -= measure(file, service)
    print(f"Not timed: {', '.join(f'`{name}`' for name in sorted(untimed))}.")


if __name__ == "__main__":
    main()
