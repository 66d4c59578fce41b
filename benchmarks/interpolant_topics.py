"""Interpolants for a topic of a few hundred classes, from GO, GALEN and a release of SNOMED CT's shape.

python -m benchmarks.interpolant_topics [--only go galen snomed] [--work FOLDER]
"""

import argparse
import tempfile
from itertools import product
from pathlib import Path
from random import Random
from zipfile import ZipFile

from benchmarks.interpolants import MODES, compute, in_new_process, label, parsed, remembered
from benchmarks.reporting import print_table
from benchmarks.snomed_like import write_release
from ontocarve.formats.functional import parse
from ontocarve.owl.expressions import Class
from ontocarve.owl.hierarchy import Hierarchy
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.storing import store_ontology
from ontocarve.owl.vocabulary import SNOMED

FILES = {"galen": "classic/galen.owl.gz", "go": "large/go-2019.obo.gz", "snomed": "snomed-like.zip"}
TERMS, BRANCHES = 300, 5


def store_snomed_like(work):
    """Only the axioms: the descriptions play no part in forgetting."""
    release, target = work / FILES["snomed"], work / f"{FILES['snomed']}.bin"
    if target.exists():
        return
    if not release.exists():
        write_release(release)
    with ZipFile(release) as archive:
        (table,) = (name for name in archive.namelist() if "OWLExpression" in name)
        rows = [line.rpartition("\t")[2] for line in archive.read(table).decode().splitlines()[1:]]
    axioms = "\n".join(row for row in rows if not row.startswith(("Prefix", "Ontology")))
    store_ontology(target, [parse(f"Prefix(:=<{SNOMED}>) Ontology({axioms})")])


def topic(stored):
    """The tops of a few random branches, as a reference set has them."""
    tree, random, classes, found = Hierarchy.of(stored), Random(0), stored.ids_of(Class).tolist(), {}
    while len(found) < TERMS:
        branch = [random.choice(classes)]
        for current in branch:
            if len(branch) < TERMS // BRANCHES:
                branch += tree.children[current].tolist()
        if len(branch) >= TERMS // BRANCHES:
            found |= dict.fromkeys(branch[: TERMS // BRANCHES])
    return [stored.iris[entity_id] for entity_id in list(found)[:TERMS]]


def rows(name, work, time_limit):
    if name == "snomed":
        store_snomed_like(work)
    path = parsed(FILES[name], work)
    terms = topic(StoredOntology(path))
    for properties, mode in product(("all", "none"), MODES):
        folder = work / f"{name}-topic-{properties}-{mode}"
        arguments = (path, folder, terms, mode, time_limit, properties)
        cell = remembered(folder / "cell.json", in_new_process, compute, *arguments)
        module = StoredOntology(folder / "module.bin").counts()
        yield (
            *(name, properties, mode, f"{cell['cpu']:.1f}", cell["mb"], label(cell), cell["helpers"]),
            *(cell["counts"]["logical_axioms"], module["logical_axioms"], module["classes"]),
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=FILES, default=list(FILES))
    parser.add_argument("--time-limit", type=float, default=60)
    parser.add_argument("--work", type=Path)
    options = parser.parse_args()
    header = "ontology|properties|helpers|CPU s|MB|label|helper names|axioms|module's axioms|module's classes"
    with tempfile.TemporaryDirectory() as temporary:
        work = options.work or Path(temporary)
        work.mkdir(exist_ok=True)
        print_table(
            header.split("|"), (row for name in options.only for row in rows(name, work, options.time_limit))
        )


if __name__ == "__main__":
    main()
