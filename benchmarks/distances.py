"""Committees, medoids, optimisation and nearest-neighbour membership on the corpus's abox/ files.

python -m benchmarks.distances [committees] [medoid] [optimisation] [voting] [learning]
"""

import json
import sys
import tempfile
import time
import tracemalloc
from functools import cache

import numpy as np
from scipy.spatial.distance import pdist

from benchmarks.reporting import corpus, print_table
from ontocarve.distance.measures import Measure
from ontocarve.distance.space import Space
from ontocarve.distance.table import Feature, Table
from ontocarve.formats.functional import parse, render
from ontocarve.owl.axioms import ClassAssertion
from ontocarve.owl.expressions import Class, NamedIndividual, ObjectComplementOf
from ontocarve.reasoning.hermit import Reasoner
from tests.running import Service

WORDS = ["out", "unknown", "in", "undetermined"]
SAMPLED_CELLS = 12
"""Of each kind: drawn from the whole table for the time, and from each of its three values."""


def files():
    return {path.name.split(".")[0].split("-")[0]: path for path in sorted(corpus().glob("abox/*.owl.gz"))}


class Corpus:
    def __init__(self, service):
        self.service = service
        self.path = cache(self._path)
        self.default = cache(self._default)
        self.optimised = cache(self._optimised)

    def _path(self, name):
        return f"/v1/ontologies/{self.service.upload(files()[name])['id']}"

    def _default(self, name):
        """The default committee, and the seconds from its request to its reply."""
        path, start = self.path(name), time.perf_counter()
        return self.service.create(f"{path}/committees"), time.perf_counter() - start

    def _optimised(self, name, method):
        return self.service.create(f"{self.path(name)}/committees", optimize=method)

    def table(self, name):
        """The individuals' IRIs, and features × individuals."""
        path = f"/v1/committees/{self.default(name)[0]['id']}/memberships"
        rows = self.service.get(path, params={"limit": 10**6}).json()["items"]
        cells = np.array([[WORDS.index(word) for word in row["memberships"]] for row in rows], np.int8)
        return [row["iri"] for row in rows], np.ascontiguousarray(cells.T)


def plain_cell(theory, class_iri, individual_iri):
    """Two calls of HermiT's own `isEntailed`."""
    named, individual = Class(class_iri), NamedIndividual(individual_iri)
    inside, outside = (
        theory.ask("entailed", render(ClassAssertion(side, individual)))
        for side in (named, ObjectComplementOf(named))
    )
    return 1 + inside - outside


def committees(data):
    def row(name):
        (committee, seconds), (individuals, cells) = data.default(name), data.table(name)
        classes = [feature["term"]["iri"] for feature in committee["features"]]
        random = np.random.default_rng(0)
        pools = [np.arange(cells.size), *(np.flatnonzero(cells == value) for value in range(3))]
        samples = [random.choice(pool, SAMPLED_CELLS) for pool in pools if len(pool)]
        with Reasoner(time_limit=600) as reasoner:
            theory = reasoner.load(parse(data.service.get(f"{data.path(name)}/content").text).axioms)

            def agrees(cell):
                feature, place = divmod(int(cell), len(individuals))
                return plain_cell(theory, classes[feature], individuals[place]) == cells[feature, place]

            # The timed sample goes last, so that HermiT's loading and warming up are left out.
            checked = [agrees(cell) for cell in np.concatenate(samples[1:])]
            start = time.perf_counter()
            checked += [agrees(cell) for cell in samples[0]]
            plain = (time.perf_counter() - start) / SAMPLED_CELLS * cells.size
        outside, _, inside, undetermined = np.bincount(cells.ravel(), minlength=4).tolist()
        counts = [len(individuals), len(classes), inside, outside, undetermined]
        times = [f"{seconds:.1f}", f"{plain:,.0f}", f"{plain / seconds:,.0f}×"]
        return [name, *counts, f"{sum(checked)} of {len(checked)}", *times]

    header = ["file", "individuals", "classes", "in", "out", "undetermined", "cells that agree"]
    print_table([*header, "ours, s", "two checks a cell, s", "ratio"], map(row, files()))


def medoid(data):
    _, all_cells = data.table("carcinogenesis")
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
        named = data.default(name)[0]
        cells = [name, named["feature_count"], f"{named['separation']:.2%}"]
        for method in ("annealing", "genetic"):
            found = data.optimised(name, method)
            cells += [found["feature_count"], f"{found['retention']:.2%}", f"{found['separation']:.2%}"]
        return cells

    header = ["file", "classes", "separation"]
    header += [
        column
        for method in ("annealing", "genetic")
        for column in (f"{method}: features", "retention", "separation")
    ]
    print_table(header, map(row, files()))


def voting(data):
    def row(name):
        classes = [feature["term"]["iri"] for feature in data.default(name)[0]["features"]]
        replies = [data.service.ask(f"{data.path(name)}/suggestions", concept=c, limit=0) for c in classes]
        columns = [("cross_validation", rate) for rate in ("match", "commission", "omission", "induction")]
        columns += [("baseline", "match"), ("baseline", "omission")]
        return [name, *(f"{np.mean([reply[part][rate] for reply in replies]):.2%}" for part, rate in columns)]

    header = ["file", "match", "commission", "omission", "induction", "always unknown: match", "omission"]
    print_table(header, map(row, files()))


def learning(data):
    problems = json.loads((corpus() / "abox/learning-problems.json").read_text())

    def row(problem):
        name, examples = problem.split("/")[0], problems[problem]
        named, optimised = (
            data.service.ask(f"{data.path(name)}/suggestions", **examples, committee=committee["id"], limit=0)
            for committee in (data.default(name)[0], data.optimised(name, "annealing"))
        )
        rates = (named["cross_validation"], optimised["cross_validation"], named["baseline"])
        return [problem, sum(map(len, examples.values())), *(f"{each['match']:.1%}" for each in rates)]

    header = ["problem", "examples", "named classes", "optimised", "always the commoner"]
    print_table(header, map(row, problems))


def main():
    parts = {part.__name__: part for part in (committees, medoid, optimisation, voting, learning)}
    with tempfile.TemporaryDirectory() as folder, Service(folder) as service:
        data = Corpus(service)
        for name in sys.argv[1:] or parts:
            parts[name](data)


if __name__ == "__main__":
    main()
