"""`ontocarve refresh` beside the Ontology Development Kit's ROBOT chain: `python -m benchmarks.refresh`."""

import gzip
import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.reporting import corpus, print_table
from ontocarve.formats.reading import read_upload
from ontocarve.owl.axioms import LogicalAxiom, bare
from ontocarve.owl.vocabulary import OBO

TERMS_PER_MIRROR = 25
PROPERTIES = ("rdfs:label", "IAO:0000115", "oboInOwl:hasExactSynonym", "oboInOwl:inSubset")
OUTPUT = "imports/merged_import.owl"
# Every IRI that is said something about or is a value, as the kit gathers them.
SEED_QUERY = """SELECT DISTINCT ?term WHERE {
    { ?s ?p ?term . FILTER(?p != <http://www.w3.org/1999/02/22-rdf-syntax-ns#type>) }
    UNION { ?term ?q ?o . FILTER(?o != <http://www.w3.org/2002/07/owl#Class>) }
    FILTER(isIRI(?term)) }"""


class Project(NamedTuple):
    mirrors: dict
    """By file of the corpus, the id space whose terms the edit file uses."""
    exclude: tuple = ()
    bases: tuple = ()
    """The mirrors that give only their own axioms."""
    individuals: str = "include"


PROJECTS = {
    "GO, HPO, DOID": Project(
        {"large/go-2019.obo": "GO", "large/hp-2025.obo": "HP", "large/doid-2024.obo": "DOID"}
    ),
    "Uberon's base, GO, RO, without taxa": Project(
        {"large/uberon.obo": "UBERON", "large/go-2019.obo": "GO", "syntaxes/ro.obo": "RO"},
        exclude=(f"<{OBO}NCBITaxon_*>",),
        bases=("large/uberon.obo",),
    ),
    "ENVO, DOID, RO, without BFO": Project(
        {"large/envo-2025.obo": "ENVO", "large/doid-2024.obo": "DOID", "syntaxes/ro.owl": "RO"},
        exclude=(f"<{OBO}BFO_00000??>",),
        individuals="exclude",
    ),
}


def mirror(name):
    return f"mirror/{Path(name).name}"


def set_up(folder, project, corpus_folder):
    for part in ("mirror", "imports", "tmp"):
        (folder / part).mkdir()
    for name in project.mirrors:
        (folder / mirror(name)).write_bytes(gzip.decompress((corpus_folder / f"{name}.gz").read_bytes()))
    (folder / "seed.rq").write_text(SEED_QUERY)
    bases = ", ".join(f'"{mirror(name)}" = ["{OBO}{project.mirrors[name]}_"]' for name in project.bases)
    (folder / "imports.toml").write_text(f"""
        [[imports]]
        output = "{OUTPUT}"
        iri = "{OBO}edit/{{output}}"
        mirrors = {json.dumps(list(map(mirror, project.mirrors)))}
        terms_from = ["edit.ofn"]
        exclude = {json.dumps(project.exclude)}
        base_iris = {{ {bases} }}
        individuals = "{project.individuals}"
        annotation_properties = {json.dumps(PROPERTIES)}
    """)


def write_edit_file(folder, project, seed):
    """Own terms under random live classes of each mirror."""
    draws, lines = random.Random(seed), []
    for name, space in project.mirrors.items():
        stanzas = (folder / mirror(name)).read_text("utf-8").split("\n[Term]\nid: ")[1:]
        ids = [
            each.split()[0] for each in stanzas if each.startswith(f"{space}:") and "is_obsolete" not in each
        ]
        for id in draws.sample(ids, min(len(ids), TERMS_PER_MIRROR)):
            part = f"ObjectSomeValuesFrom(:BFO_0000050 :{id.replace(':', '_')})"
            lines.append(f"SubClassOf(:EDIT_{len(lines)} {part})")
    (folder / "edit.ofn").write_text("\n".join([f"Prefix(:=<{OBO}>) Ontology(<{OBO}edit.owl>", *lines, ")"]))


def chain(project, first, after_extract=()):
    """ROBOT's commands. The kit keeps the merged mirrors, so only the first refresh makes them."""
    own = ["--axioms", "external", "--preserve-structure", "false", "--trim", "false"]
    based = {name: f"tmp/{Path(name).stem}-base.owl" for name in project.bases}
    merging = [
        *(
            ["remove", "-i", mirror(n), "--base-iri", f"{OBO}{project.mirrors[n]}_", *own, "-o", based[n]]
            for n in based
        ),
        [
            "merge",
            *(f"--input={based.get(name, mirror(name))}" for name in project.mirrors),
            "-o",
            "tmp/merged.owl",
        ],
    ]
    seed = ["query", "-f", "csv", "-i", "edit.ofn", "--query", "seed.rq", "tmp/seed.txt"]
    extraction = [
        *("merge", "-i", "tmp/merged.owl"),
        *(word for pattern in project.exclude for word in ("remove", "--select", pattern)),
        *(
            "extract",
            "-T",
            "tmp/seed.txt",
            "--force",
            "true",
            "--individuals",
            project.individuals,
            "-m",
            "BOT",
        ),
        *after_extract,
        *("remove", *(f"--term={name}" for name in PROPERTIES), "-T", "tmp/seed.txt"),
        *("--select", "complement", "--select", "annotation-properties"),
        *("annotate", "--ontology-iri", f"{OBO}edit/{OUTPUT}", "-o", "tmp/robot.owl"),
    ]
    return [*(merging if first else ()), seed, extraction]


def timed(folder, *commands):
    environment = os.environ | {"ONTOCARVE_CACHE_DIR": str(folder / "cache")}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    start, cpu = time.perf_counter(), processor_seconds()
    for command in commands:
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, (done.stdout + done.stderr)[:2000]
    return time.perf_counter() - start, processor_seconds() - cpu


def processor_seconds():
    return sum(os.times()[2:4])


def run_robot(folder, project, first):
    java = ["java", "-XX:MaxRAMPercentage=50", "-jar", os.environ["ONTOCARVE_ROBOT_JAR"]]
    return timed(folder, *([*java, *command] for command in chain(project, first)))


def run_ours(folder):
    return timed(folder, [sys.executable, "-m", "ontocarve", "refresh"])


def results(folder):
    """Our axioms and ROBOT's."""
    return [set(read_upload(folder / name).documents[0].axioms) for name in (OUTPUT, "tmp/robot.owl")]


def logic(axioms):
    return {bare(axiom) for axiom in axioms if isinstance(axiom, LogicalAxiom)}


def rows(names):
    for name in names:
        with TemporaryDirectory() as scratch:
            folder, project = Path(scratch), PROJECTS[name]
            set_up(folder, project, corpus())
            for seed, step in enumerate(("first", "after an edit")):
                write_edit_file(folder, project, seed)
                ours, robots = run_ours(folder), run_robot(folder, project, first=not seed)
                mine, theirs = map(logic, results(folder))
                times = (f"{a:.1f} / {b:.2f} = {a / b:.1f}" for a, b in zip(robots, ours, strict=True))
                yield name, step, len(mine), len(theirs - mine), len(mine - theirs), *times


def main():
    names = [list(PROJECTS)[int(number)] for number in sys.argv[1:]] or PROJECTS
    header = (
        "Mirrors",
        "Refresh",
        "Logical axioms",
        "Only ROBOT's",
        "Only ours",
        "Seconds, ROBOT / ours",
        "Processor seconds",
    )
    print_table(header, rows(names))


if __name__ == "__main__":
    main()
