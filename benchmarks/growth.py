"""Time and memory on ontologies of awkward shapes, at one size and at ten times that.

    python -m benchmarks.growth [CASE...]

It fails if either grows more than 15-fold. Each run has a service of its own.
"""

import sys
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.reporting import print_table
from benchmarks.stages import measured
from tests.running import Service

MOST_GROWTH = 15


def document(shape, size):
    numbers = range(1, 1 if shape in ("labelled", "few") else size)
    classes, individuals = (" ".join(f":{letter}{n}" for n in numbers) for letter in "Ci")
    axioms = {
        "chain": [f"SubClassOf(:C{n} :C{n - 1})" for n in numbers],
        "labelled": [
            *(f"SubClassOf(:C{n} :C0)" for n in range(1, 20)),
            f'AnnotationAssertion(rdfs:label :C0 "{"word " * (size // 5)}")',
        ],
        "few": ["SubClassOf(:C1 :C0)"],
        "equivalent": ["SubClassOf(:C1 :C0)", f"EquivalentClasses({classes})"],
        "disjoint": [*(f"SubClassOf(:C{n} :C0)" for n in numbers), f"DisjointClasses({classes})"],
        "different": [
            *(f"ClassAssertion(:C1 :i{n})" for n in numbers),
            f"DifferentIndividuals({individuals})",
        ],
    }[shape]
    return "\n".join(["Prefix(:=<urn:t#>)", f"Ontology(<urn:{shape}>", *axioms, ")"])


def fragment(route, terms, axioms=None, verified=False, **options):
    def run(service, path, size):
        made = service.create(f"{path}/{route}", terms=[f"C{n % size}" for n in terms(size)], **options)
        assert axioms in (None, made["counts"]["logical_axioms"]), made["counts"]
        if verified:
            assert service.create(f"/v1/fragments/{made['id']}/verify")["verdict"] == "proved"

    return run


def committee(service, path, size):
    made = service.create(f"{path}/committees")
    assert (made["individuals"], made["undetermined"]) == (size - 1, 0)


def term_file(row, status, **query):
    def run(service, path, size):
        content = "id,label\n" + "".join(row.format(number) for number in range(size))
        reply = service.post(f"{path}/module-size", content=content, params=query)
        assert reply.status_code == status, reply.text
        assert query or len(reply.content) < 100_000

    return run


def ranking(service, path, size):
    service.create(f"{path}/embeddings")
    reply = service.post(f"{path}/rank", json={"seeds": ["C0"]})
    assert reply.status_code == 200 and len(reply.content) < 200_000


class Case(NamedTuple):
    shape: str
    size: int
    run: object


def pair(size):
    return 1, 2


CASES = {
    "chain-interpolant": Case("chain", 20_000, fragment("interpolants", lambda _: (0, -1), axioms=1)),
    "chain-subset": Case("chain", 4_000, fragment("modules", lambda n: range(0, n, 10), type="subset")),
    "equivalent-module": Case("equivalent", 5_000, fragment("modules", pair, axioms=1, verified=True)),
    "equivalent-interpolant": Case("equivalent", 5_000, fragment("interpolants", pair, 1, verified=True)),
    "disjoint-interpolant": Case("disjoint", 5_000, fragment("interpolants", pair, 1, verified=True)),
    "different-committee": Case("different", 5_000, committee),
    "repeated-id": Case("few", 700_000, term_file(":C1,a label\n", 200)),
    "unknown-ids": Case("few", 700_000, term_file("X:{},a label\n", 422)),
    "unknown-ids-forced": Case("few", 700_000, term_file("X:{},a label\n", 200, force=True)),
    "too-many-terms": Case("few", 8_000_000, term_file(":C1,\n", 422)),
    "long-label": Case("labelled", 10_000_000, ranking),
}


def measure(case, size):
    with TemporaryDirectory() as folder, Service(folder) as service:
        path = f"/v1/ontologies/{service.upload(document(case.shape, size))['id']}"
        return measured(service, lambda: case.run(service, path, size))


def main(names):
    growths = []

    def row(name):
        case = CASES[name]
        (seconds, memory), (longer, larger) = (measure(case, size) for size in (case.size // 10, case.size))
        growths.extend((longer / seconds, larger / memory))
        times, memories = f"{seconds:.2f} → {longer:.2f}", f"{memory} → {larger}"
        return name, case.size, times, f"{longer / seconds:.1f}", memories, f"{larger / memory:.1f}"

    print_table(["case", "larger size", "seconds", "×", "MB", "×"], map(row, names or CASES))
    return max(growths) > MOST_GROWTH


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
