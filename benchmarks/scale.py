"""Each kind of work at SNOMED CT's size and at a tenth of it: `python -m benchmarks.scale`."""

import random
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.reporting import print_table
from benchmarks.snomed_like import CLASSES, write_release
from benchmarks.stages import measured
from tests.running import Service, until

PATH = "/v1/ontologies/release"
SIGNATURE_SIZE = 500
LEAST_MB = 10
"""Less than this may come from what the allocator had free, and so gives no ratio."""


def work(service, file):
    """Each kind's name and a call. A call is made before the next is asked for."""

    def get(route, **query):
        return service.get(route, params=query).raise_for_status()

    def post(route, **body):
        return service.post(f"{PATH}/{route}", json=body, params={"wait": 3600}).raise_for_status()

    def upload():
        service.upload(file, name="release", embed="true")
        until(lambda: get(f"{PATH}/classifications", status="ready").json()["total"])

    yield "upload, embedding and classification", upload
    yield "every term", lambda: get(f"{PATH}/terms", limit=10**6)
    terms = get(f"{PATH}/terms", kind="class", limit=10**6).json()["items"]
    some = [term["iri"] for term in random.Random(1).sample(terms, 2000)]
    seeds, word = some[:5], terms[len(terms) // 2]["label"][:6]
    del terms
    # The first requests of a process also map files and load compiled loops.
    post("rank", seeds=seeds[:2], rejected=some[-1:])
    yield "search", lambda: get(f"{PATH}/terms", q=word, limit=20)
    yield "ranking from 5 seeds", lambda: post("rank", seeds=seeds)
    yield "from 2,000", lambda: post("rank", seeds=some)
    yield "whole ranking", lambda: post("rank", seeds=seeds, limit=10**6)
    yield "map", lambda: post("map", seeds=seeds)
    yield "first similarity", lambda: post("similarity", a=seeds[0], b=seeds[1])
    for kind, route in (
        ("subontology", "subontologies"),
        ("module", "modules"),
        ("interpolant", "interpolants"),
    ):
        yield f"{kind} of {SIGNATURE_SIZE} terms", lambda r=route: post(r, seeds=seeds, size=SIGNATURE_SIZE)
    yield "forgetting 5 names", lambda: post("interpolants", forget=seeds)
    yield "download of it all", lambda: get(f"{PATH}/content", format="ofn")


def measure(classes):
    with TemporaryDirectory() as folder, Service(folder) as service:
        write_release(file := Path(folder, "release.zip"), classes)
        return {name: measured(service, call) for name, call in work(service, file)}


def main():
    tenth, whole = map(measure, (CLASSES // 10, CLASSES))

    def row(name):
        (seconds, memory), (longer, larger) = tenth[name], whole[name]
        times, memories = f"{seconds:.3g} → {longer:.3g}", f"{memory:,} → {larger:,}"
        return (
            name,
            times,
            f"{longer / seconds:.1f}",
            memories,
            f"{larger / memory:.1f}" if memory >= LEAST_MB else "",
        )

    print_table(["", "seconds", "×", "MB", "×"], map(row, whole))


if __name__ == "__main__":
    main()
