"""Each operation through HTTP, the library and the command: `python -m benchmarks.doors [FILE...]`.

The peer is `robot extract` on the same file, from ONTOCARVE_ROBOT_JAR. A file with imports is refused, since
ROBOT would fetch them.
"""

import argparse
import gzip
import os
import random
import shlex
import statistics
import subprocess
import sys
import time
import warnings
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import ontocarve
from benchmarks.reporting import corpus, print_table
from ontocarve.library.methods import Method
from tests.running import Service

FILES = ("abox/family-benchmark_rich_background.owl.gz", "large/hp-2025.obo.gz")
OURS = (sys.executable, "-m", "ontocarve")
RUNS = 3
TOPIC = 30
FEWEST_INDIVIDUALS = 20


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
    """A call of each method."""
    seeds, word, (a, b) = {"seeds": [seed.iri]}, str(seed).split()[0], terms[:2]
    module, interpolant = ontology.module(terms=terms), ontology.interpolant(terms=terms)
    below = ontology.query(f"<{seed.iri}>")[-1]
    kept, small = ontology.create_term_set(name="topic", terms=terms), ontology.embed(dimensions=8)
    evaluation = ontology.evaluate(term_sets=[kept], methods=["blend"], draws=2)
    refset = "id effectiveTime active moduleId refsetId referencedComponentId\n1 20260101 1 2 900009 100001\n"
    sizes = count(9)
    found = {
        "search": lambda: ontology.search(word),
        "resolve": lambda: ontology.resolve(terms=terms),
        "get_term": lambda: ontology.get_term(seed.iri),
        "query": lambda: ontology.query(f"<{seed.iri}>"),
        "explain": lambda: ontology.explain(f"<{below.iri}>", f"<{seed.iri}>"),
        "carve": lambda: ontology.carve(terms=terms).text("owl"),
        "module": lambda: ontology.module(terms=terms).text("owl"),
        "interpolant": lambda: ontology.interpolant(terms=terms).text("owl"),
        "difference": lambda: ontology.difference(other=ontology, terms=terms),
        "similarity": lambda: ontology.similarity(a, b),
        # An equal request would only find the earlier embedding.
        "embed": lambda: ontology.embed(dimensions=next(sizes)),
        "export_embedding": lambda: ontology.export_embedding(small, format="npz"),
        "create_term_set": lambda: ontology.create_term_set(name="more", terms=terms),
        "create_term_sets": lambda: ontology.create_term_sets(sets=[{"name": "many", "terms": terms}] * 10),
        "delete_term_set": lambda: ontology.delete_term_set(ontology.create_term_set(name="x", terms=[a])),
        "edit_term_set": lambda: ontology.edit_term_set(kept, add=[a]),
        "apply_review": lambda: ontology.apply_review(kept, f"id,verdict\n{b},accept\n".encode()),
        "carry_term_set": lambda: ontology.carry_term_set(kept, ontology),
        "accept_carry": lambda: ontology.accept_carry(kept, ontology),
        "import_refsets": lambda: ontology.import_refsets(refset.replace(" ", "\t").encode(), force=True),
        "import_annotations": lambda: ontology.import_annotations(annotations(terms).encode()),
        "evaluate": lambda: ontology.evaluate(term_sets=[kept], methods=["blend"], draws=2),
        "evaluated_sets": lambda: ontology.evaluated_sets(evaluation),
        "why": lambda: module.why(a),
        "sources": lambda: interpolant.sources(0),
        "changes": lambda: module.changes(since=interpolant),
        "rerun": lambda: module.rerun(ontology=ontology),
    }

    def add(names, owner, *arguments, **fields):
        found.update({name: partial(getattr(owner, name), *arguments, **fields) for name in names.split()})

    add("roots subsets term_sets import_subsets", ontology)
    add("rank signature next_seeds map", ontology, **seeds)
    add("module_size sizes search_term_sets", ontology, terms=terms)
    add("term_set export_term_set review_sheet", ontology, kept)
    add("axioms hierarchy contributions measure verify quiz", module)
    if pair := two_individuals(ontology):
        add("committee medoid distance_matrix clusters novelty", ontology)
        add("distance", ontology, *pair)
        add("neighbors", ontology, pair[0])
        add("memberships", ontology, ontology.committee())
        add("matchmaking", ontology, concept="owl:Thing")
        add("suggestions", ontology, concept=f"<{seed.iri}>")
        add("drift", ontology, since=ontology)
        add("matches", ontology, other=ontology)
    return found


def annotations(terms):
    return "".join(f"set {place % 5},{term}\n" for place, term in enumerate(terms))


def two_individuals(ontology):
    found = ontology.search(kind=["individual"], limit=2)
    return [term.iri for term in found] if found.total >= FEWEST_INDIVIDUALS else []


def commands(ontology, seed, terms, file):
    """The arguments of each command that works on a file."""
    (file.parent / "sets.csv").write_text(annotations(terms))
    word, named, pair = str(seed).split()[0], f"<{seed.iri}>", two_individuals(ontology)
    listed, out = ["-T", "terms.txt"], ["-o", "out.owl"]
    return {
        "search": ["search", word],
        "term": ["term", seed.iri],
        "query": ["query", named],
        "explain": ["explain", f"<{ontology.query(named)[-1].iri}>", named],
        "rank": ["rank", "--seed", seed.iri],
        "distance": pair and ["distance", *pair],
        "similarity": ["similarity", *terms[:2]],
        "search-sets": ["search-sets", terms[0], "--sets", "sets.csv"],
        "sizes": ["sizes", *listed],
        "extract": ["extract", *listed, *out],
        "carve": ["carve", *listed, *out],
        "carve --seed": ["carve", "--seed", seed.iri, *out],
        "interpolate": ["interpolate", *listed, *out],
        "sets create": ["sets", "create", "topic", *listed, "-o", "set.json"],
        "sets edit": ["sets", "edit", "set.json", "--add", terms[0]],
        "sets export": ["sets", "export", "set.json", "-o", "set.txt"],
        "sets review": ["sets", "review", "set.json", "-o", "review.xlsx"],
        "sets carry": ["sets", "carry", "set.json", "--to", file],
    }


def process(*command, folder):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}

    def run():
        # A review sheet is never overwritten.
        (folder / "review.xlsx").unlink(missing_ok=True)
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        assert not done.returncode, (command, done.stderr)

    return run


def time_commands(file, here, seed, terms, other):
    """A column of seconds and of ROBOT's time over them."""
    run = partial(process, folder=file.parent)
    (file.parent / "terms.txt").write_text("\n".join(terms))
    flags = ("--method", "STAR", "--input", file, "-T", "terms.txt", "-O", "urn:robot", "-o", "robot.owl")
    jar = os.environ.get("ONTOCARVE_ROBOT_JAR") or sys.exit("Set ONTOCARVE_ROBOT_JAR.")
    robot = min(seconds(run("java", "-jar", jar, "extract", *flags), runs=1))
    column = {"robot extract": f"{robot:.1f} s"}
    for name, arguments in commands(here, seed, terms, file).items():
        own = arguments and seconds(run(*OURS, *arguments, "-i", file))[1]
        column[name] = f"{own:.2f} s, {robot / own:.0f}×" if own else ""
        if other and name == "extract":
            both = [run(*command, *arguments, "-i", file) for command in (OURS, other)]
            ratios = [seconds(both[0], runs=0)[0] / seconds(both[1], runs=0)[0] for _ in range(9)]
            column["its time over the other release's"] = f"{statistics.median(ratios):.2f}"
    return column


def time_methods(file, here, seed, terms):
    """Prints a table, the slowest first, and returns the methods that it timed."""
    with TemporaryDirectory() as folder, Service(folder) as service:
        remote = calls(ontocarve.connect(service.url).upload(file, file.name), seed, terms)
        local = calls(here, seed, terms)
        rows = [(name, *(round(1000 * seconds(each[name])[1]) for each in (remote, local))) for name in local]
    print_table((file.name, "HTTP, ms", "Library, ms"), sorted(rows, key=lambda row: -row[1]))
    return local.keys()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--only", choices=("methods", "commands"))
    parser.add_argument("--other", type=shlex.split, help="the `ontocarve` command of another release")
    options = parser.parse_args()
    warnings.simplefilter("ignore", ontocarve.OntocarveWarning)
    attributes = vars(ontocarve.Ontology) | vars(ontocarve.Fragment)
    untimed, columns = {name for name, each in attributes.items() if isinstance(each, Method)}, {}
    with TemporaryDirectory() as scratch:
        os.environ.setdefault("ONTOCARVE_CACHE_DIR", f"{scratch}/cache")
        for packed in options.files or [corpus() / name for name in FILES]:
            file, content = Path(scratch, packed.name.removesuffix(".gz")), packed.read_bytes()
            file.write_bytes(gzip.decompress(content) if packed.suffix == ".gz" else content)
            if file.suffix == ".json":
                # ROBOT would take it for JSON-LD, and fetch its context.
                ontocarve.load(file).save(file := file.with_suffix(".ofn"))
            here = ontocarve.load(file)
            if here.imported:
                sys.exit(f"{file.name} has imports.")
            topic = topic_of(here)
            if options.only != "commands":
                untimed -= time_methods(file, here, *topic)
            if options.only != "methods":
                columns[file.stem] = time_commands(file, here, *topic, options.other)
    if columns:
        names = next(iter(columns.values()))
        print_table(("", *columns), ((name, *(each[name] for each in columns.values())) for name in names))
    if options.only != "commands":
        print(f"Not timed: {', '.join(sorted(untimed)) or 'none'}.")


if __name__ == "__main__":
    main()
