"""Committees, medoids, optimisation and nearest-neighbour membership on the corpus's abox/ files.

python -m benchmarks.distances [committees] [cells] [learning] [optimisation] [medoid] [FILE...]
"""

import json
import sys
import tempfile
import time
import tracemalloc
from collections import Counter, defaultdict
from functools import cache

import numpy as np
from scipy.spatial.distance import pdist

import ontocarve
from benchmarks.reporting import corpus, print_table
from ontocarve.distance.measures import Measure
from ontocarve.distance.space import Space
from ontocarve.distance.table import Feature, Table
from ontocarve.formats.concepts import read_concept
from ontocarve.formats.functional import parse, render
from ontocarve.owl import axioms as ax
from ontocarve.owl.expressions import NamedIndividual, ObjectComplementOf, inverse
from ontocarve.reasoning.hermit import Reasoner
from tests.running import Service

WORDS = ["out", "unknown", "in", "undetermined"]
SAMPLED_CELLS = 300
"""In equal parts from each value that occurs."""


def files():
    found = {path.name.split(".")[0].split("-")[0]: path for path in sorted(corpus().glob("abox/*.owl.gz"))}
    return {name: path for name, path in found.items() if name in sys.argv} or found


class Corpus:
    def __init__(self, service):
        self.service = service
        self.path, self.default, self.named = cache(self._path), cache(self._default), cache(self._named)

    def _path(self, name):
        return f"/v1/ontologies/{self.service.upload(files()[name])['id']}"

    def _default(self, name):
        """The default committee, and the seconds from the first question to its reply."""
        path, start = self.path(name), time.perf_counter()
        committee = self.service.ask(f"{path}/medoid")["committee"]
        seconds = time.perf_counter() - start
        return self.service.get(f"/v1/committees/{committee}").json(), seconds

    def _named(self, name):
        return self.service.create(f"{self.path(name)}/committees")

    def axioms(self, name):
        return parse(self.service.get(f"{self.path(name)}/content").text).axioms

    def table(self, committee):
        """The individuals, and features × individuals."""
        path = f"/v1/committees/{committee['id']}/memberships"
        rows = self.service.get(path, params={"limit": 10**6}).json()["items"]
        cells = np.array([[WORDS.index(word) for word in row["memberships"]] for row in rows], np.int8)
        return [NamedIndividual(row["iri"]) for row in rows], np.ascontiguousarray(cells.T)


def assertions_within_two_steps(axioms, individuals):
    """Each one's classes, values and links either way. Whom it links to fixes the second step."""
    stated = defaultdict(set)
    for axiom in axioms:
        match axiom:
            case ax.ClassAssertion(expression, a):
                stated[a].add(expression)
            case ax.DataPropertyAssertion(p, a, value):
                stated[a].add((p, value))
            case ax.ObjectPropertyAssertion(r, a, b):
                stated[a].add((r, b))
                stated[b].add((inverse(r), a))
    return [frozenset(stated[a]) for a in individuals]


def separated(assertions, cells):
    """The share of the pairs with different assertions that have different cells."""

    def alike(*keys):
        return sum(size * (size - 1) for size in Counter(zip(*keys, strict=True)).values())

    rows, pairs = [row.tobytes() for row in cells.T], len(assertions) * (len(assertions) - 1)
    return 1 - (alike(rows) - alike(rows, assertions)) / (pairs - alike(assertions))


def committees(data):
    def row(name):
        committee, seconds = data.default(name)
        individuals, cells = data.table(committee)
        share = separated(assertions_within_two_steps(data.axioms(name), individuals), cells)
        return [
            name,
            len(individuals),
            len(cells),
            committee["undetermined"],
            f"{share:.2%}",
            f"{seconds:.1f}",
        ]

    print_table(["file", "individuals", "features", "undetermined", "separated", "s"], map(row, files()))


def cells(data):
    def row(name):
        committee = data.default(name)[0]
        (individuals, table), terms = data.table(committee), ontocarve.load(files()[name])._backend.terms
        pools = [pool for value in range(4) if len(pool := np.flatnonzero(table == value))]
        random = np.random.default_rng(0)
        sample = np.concatenate([random.choice(pool, SAMPLED_CELLS // len(pools)) for pool in pools])
        with Reasoner(time_limit=600) as reasoner:
            theory = reasoner.load(data.axioms(name))

            def agrees(cell):
                """By two calls of HermiT's own `isEntailed`, on the feature as the reply shows it."""
                place, individual = divmod(int(cell), len(individuals))
                feature = read_concept(terms, committee["features"][place]["expression"])
                inside, outside = (
                    theory.ask("entailed", render(ax.ClassAssertion(side, individuals[individual])))
                    for side in (feature, ObjectComplementOf(feature))
                )
                return 1 + inside - outside == table[place, individual]

            return [name, f"{sum(map(agrees, sample))} of {len(sample)}"]

    print_table(["file", "cells that agree"], map(row, files()))


def medoid(data):
    _, all_cells = data.table(data.named("carcinogenesis"))
    features = [Feature(str(place), "") for place in range(len(all_cells))]

    def ours(cells):
        return Space(Table.of(features, cells), Measure()).medoid(np.arange(cells.shape[1]))

    def row(share):
        cells = np.ascontiguousarray(all_cells[:, ::share])
        size, times = cells.shape[1], []
        for _ in range(3):
            start = time.process_time()
            found = ours(cells)
            times.append(time.process_time() - start)
        tracemalloc.start()
        ours(cells)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()

        start = time.process_time()
        pairs, sums, offset = pdist(np.ascontiguousarray(cells.T) / 2, "cityblock"), np.zeros(size), 0
        for a in range(size - 1):
            to_later = pairs[offset : offset + size - a - 1]
            sums[a] += to_later.sum()
            sums[a + 1 :] += to_later
            offset += len(to_later)
        theirs, seconds = time.process_time() - start, sorted(times)[1]
        memory = [f"{peak / 1e6:.1f}", f"{pairs.nbytes / 1e6:,.0f}"]
        same = "yes" if found == sums.argmin() else "NO"
        return [
            size,
            same,
            f"{seconds * 1000:.0f}",
            f"{theirs * 1000:,.0f}",
            f"{theirs / seconds:,.0f}×",
            *memory,
        ]

    header = ["individuals", "same medoid", "ours, ms", "`pdist`, ms", "ratio", "ours, MB", "`pdist`, MB"]
    print_table(header, map(row, (4, 2, 1)))


def optimisation(data):
    def row(name):
        named = data.named(name)
        cells = [name, named["feature_count"], f"{named['separation']:.2%}"]
        for method in ("annealing", "genetic"):
            found = data.service.create(f"{data.path(name)}/committees", optimize=method)
            cells += [found["feature_count"], f"{found['retention']:.2%}", f"{found['separation']:.2%}"]
        return cells

    header = ["file", "classes", "separation"]
    header += [
        column
        for method in ("annealing", "genetic")
        for column in (f"{method}: features", "retention", "separation")
    ]
    print_table(header, map(row, files()))


def learning(data):
    problems = json.loads((corpus() / "abox/learning-problems.json").read_text())

    def accuracies(problem):
        name, examples = problem.split("/")[0], problems[problem]
        drawn, named = (
            data.service.ask(f"{data.path(name)}/suggestions", **examples, committee=committee["id"], limit=0)
            for committee in (data.default(name)[0], data.named(name))
        )
        return [
            each["match"]
            for each in (drawn["cross_validation"], named["cross_validation"], named["baseline"])
        ]

    found = {problem: accuracies(problem) for problem in problems if problem.split("/")[0] in files()}
    found["mean"] = np.mean(list(found.values()), axis=0)
    rows = ([problem, *(f"{each:.1%}" for each in rates)] for problem, rates in found.items())
    print_table(["problem", "default", "named classes", "always the commoner"], rows)


def main():
    parts = {part.__name__: part for part in (committees, cells, learning, optimisation, medoid)}
    with tempfile.TemporaryDirectory() as folder, Service(folder) as service:
        data = Corpus(service)
        for name in [name for name in sys.argv[1:] if name in parts] or parts:
            parts[name](data)


if __name__ == "__main__":
    main()
