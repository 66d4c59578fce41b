"""Size, facts kept and time for the corpus's topics, beside ROBOT: `python -m benchmarks.carving [PART]...`.

`topics` takes parts of the topics' names after it. `snomed` carves 5,000 concepts of a generated release.
"""

import gzip
import os
import statistics
import subprocess
import sys
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.reporting import corpus, print_table
from benchmarks.snomed_like import write_release
from benchmarks.stages import api_memory, follow, timed
from ontocarve.formats import functional
from ontocarve.owl.expressions import Class, ObjectProperty
from ontocarve.reasoning.el.profile import is_plain_el
from tests.oracles.elk import robot_jar
from tests.oracles.facts import depth_of, facts, paths, unproved
from tests.running import Service
from tests.subontologies.judging import broken_rules, logical, named, source_of, with_existentials

OURS = {"subontologies": "carve", "interpolants": "interpolate"}
ROBOTS = ("BOT", "STAR", "MIREOT", "subset")
FOCUS_CONCEPTS = 5000
MOST_SECONDS = 100


def axioms_of(service, fragment):
    return logical(functional.parse(service.get(f"/v1/fragments/{fragment['id']}/content").text).axioms)


def seconds_of(command, folder):
    environment = os.environ | {"ONTOCARVE_CACHE_DIR": str(folder / "cache")}
    return timed(
        lambda: subprocess.run(
            command, cwd=folder, env=environment, check=True, capture_output=True, timeout=MOST_SECONDS
        )
    )[1]


def carved(service, folder, topic):
    """By method: its axioms, and its seconds over HTTP, as a first command and as a later one."""
    terms, packed = topic.read_text().split(), source_of(topic)
    source = folder / packed.stem
    source.write_bytes(gzip.decompress(packed.read_bytes()))
    path, results = f"/v1/ontologies/{service.upload(source)['id']}", {}
    if source.suffix == ".json":
        # ROBOT refuses this file of OBO Graphs, so both programs get it as RDF/XML.
        source = source.with_suffix(".owl")
        source.write_bytes(service.get(f"{path}/content", params={"format": "owl"}).content)
    for route, command in OURS.items():
        runs = [timed(lambda: service.create(f"{path}/{route}", terms=terms)) for _ in range(4)]  # noqa: B023
        assert not runs[0][0]["helpers"]
        with TemporaryDirectory() as own:
            words = [sys.executable, "-m", "ontocarve", command, "-i", source, "-T", topic, "-o", "ours.ofn"]
            first, again = (seconds_of(words, Path(own)) for _ in range(2))
        http = statistics.median(seconds for _, seconds in runs[1:])
        results[f"`{command}`"] = axioms_of(service, runs[0][0]), (http, first, again)
    for method in ROBOTS:
        chosen = ["--lower-terms" if method == "MIREOT" else "--term-file", topic]
        words = [
            "java",
            "-jar",
            robot_jar(),
            "extract",
            "-i",
            source,
            "-m",
            method,
            *chosen,
            "-o",
            "robot.ofn",
        ]
        try:
            seconds = seconds_of(words, folder)
        except subprocess.TimeoutExpired:
            print(f"{topic.stem}: ROBOT {method} did not end within {MOST_SECONDS} s", file=sys.stderr)
            continue
        axioms = logical(functional.parse((folder / "robot.ofn").read_text()).axioms)
        results[f"ROBOT {method}"] = axioms, (None, seconds, seconds)
    # This module entails all that the source does about every name in the subontology.
    names = [each.iri for each in named(results["`carve`"][0], Class | ObjectProperty)]
    return results, axioms_of(service, service.create(f"{path}/modules", terms=terms + names, type="bot"))


def topic_rows(service, folder, topic):
    results, source = carved(service, folder, topic)
    iris = set(topic.read_text().split())
    roles = {each for each in named(source, ObjectProperty) if each.iri in iris}
    focus = set(map(Class, iris - {each.iri for each in roles}))
    (expected,) = facts([source], focus, paths(focus, roles, 2))
    kept = facts([axioms for axioms, _ in results.values()], focus, (fact for _, fact in expected))
    totals = Counter(depth_of(fact) for _, fact in expected)
    broken = broken_rules(source, results["`carve`"][0], focus)
    in_el = [axiom for axiom in results["`interpolate`"][0] if is_plain_el(axiom)]
    broken["invented by the interpolant"] = unproved(in_el, with_existentials(source))
    faults = {rule: found for rule, found in broken.items() if found}
    print(f"{topic.stem}: {faults or 'ELK finds no broken rule and nothing invented'}", file=sys.stderr)
    for (method, (axioms, seconds)), found in zip(results.items(), kept, strict=True):
        counts = Counter(depth_of(fact) for _, fact in expected & found)
        yield (
            f"{topic.stem} ({len(focus)})",
            method,
            len(named(axioms, Class) | focus),
            len(axioms),
            *(f"{counts[depth]:,} of {totals[depth]:,}" for depth in range(3)),
            *("" if each is None else f"{each:.2f}" for each in seconds),
        )


def topics(service, folder, parts):
    chosen = [
        each for each in sorted(corpus().glob("signatures/*")) if any(p in each.name for p in parts or [""])
    ]
    header = ("Topic (classes)", "Method", "Classes", "Axioms", "A ⊑ B", "A ⊑ ∃r.B", "A ⊑ ∃r.∃s.B")
    rows = (row for topic in chosen for row in topic_rows(service, folder, topic))
    print_table((*header, "HTTP, s", "First command, s", "Again, s"), rows)


def snomed(service, folder, parts):
    write_release(folder / "release.zip")
    path = f"/v1/ontologies/{service.upload(folder / 'release.zip')['id']}"
    everything = service.ask(f"{path}/query", expression="owl:Thing", limit=10**6)["items"]
    terms = [each["iri"] for each in Random(0).sample(everything, FOCUS_CONCEPTS)]

    def row(route):
        (result, stages), seconds = timed(
            lambda: follow(service, service.post(f"{path}/{route}", json={"terms": terms}))
        )
        peak = max([api_memory(service)[0], *(stage.peak_mb for stage in stages.values())])
        return route, result["counts"]["classes"], result["counts"]["logical_axioms"], f"{seconds:.1f}", peak

    print_table(("Route", "Classes", "Axioms", "Seconds", "Peak MB"), map(row, OURS))


def main():
    with TemporaryDirectory() as folder, Service(folder) as service:
        for part in [globals()[sys.argv[1]]] if sys.argv[1:] else (topics, snomed):
            part(service, Path(folder), sys.argv[2:])


if __name__ == "__main__":
    main()
