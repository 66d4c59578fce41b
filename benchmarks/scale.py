"""SNOMED CT's size, a tenth of it, and ChEBI, from upload to interpolant: `python -m benchmarks.scale`."""

import random
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.reporting import corpus, print_table
from benchmarks.snomed_like import write_release
from benchmarks.stages import follow, timed, watching_api
from tests.running import Service

CLASSES = 354_000
SIGNATURE_SIZE = 500
PER_CLASS = "microseconds per class, first four steps"


def measure(file):
    with TemporaryDirectory() as folder, Service(folder) as service, watching_api(service) as held:
        seconds, peaks = {}, []

        def slow(name, path, **request):
            (resource, stages), seconds[name] = timed(lambda: follow(service, service.post(path, **request)))
            peaks.extend(stage.peak_mb for stage in stages.values())
            return resource

        def quick(name, method, path, **request):
            _, seconds[name] = timed(lambda: service.request(method, path, **request).raise_for_status())

        ontology = slow("upload to ready", "/v1/ontologies", content=file.read_bytes())
        path, classes = f"/v1/ontologies/{ontology['id']}", ontology["counts"]["classes"]
        seeds = {"seeds": _seeds(service, path, classes)}
        quick("first ranking", "POST", f"{path}/rank", json=seeds)
        signature = seeds | {"size": SIGNATURE_SIZE}
        fragments = {
            kind: slow(kind, f"{path}/{kind}s", json=signature) for kind in ("module", "interpolant")
        }
        per_class = round(sum(seconds.values()) / classes * 1e6)

        # The largest of ordinary requests. The time limit would flatter the ratio, so they are not in it.
        quick("every term", "GET", f"{path}/terms", params={"limit": classes})
        quick("whole ranking", "POST", f"{path}/rank", json=seeds | {"limit": classes})
        for kind in ("module", "interpolant"):
            name = f"{kind} at the default cut"
            fragments[name] = slow(name, f"{path}/{kind}s", json=seeds)
    return {
        "classes": classes,
        **{name: f"{each:.2f} s{_outcome(fragments.get(name))}" for name, each in seconds.items()},
        PER_CLASS: per_class,
        "worker's peak, MB": max(peaks),
        "API's peak beyond mapped files, MB": max(held),
    }


def _outcome(fragment):
    if fragment is None:
        return ""
    helpers = f", {len(fragment['helpers']):,} helpers" if fragment["method"] == "interpolant" else ""
    cut_short = ", at its time limit" if fragment["timed_out"] else ""
    return f"; {fragment['counts']['logical_axioms']:,} axioms{helpers}{cut_short}"


def _seeds(service, path, classes):
    offset = random.Random(0).randrange(classes - 1000)
    terms = service.get(f"{path}/terms", params={"kind": "class", "offset": offset, "limit": 1000}).json()[
        "items"
    ]
    return random.Random(0).sample([term["iri"] for term in terms if not term["deprecated"]], 5)


def main():
    columns = {}
    with TemporaryDirectory() as folder:
        for name, classes in (("SNOMED-like, a tenth", CLASSES // 10), ("SNOMED-like", CLASSES)):
            write_release(Path(folder, "release.zip"), classes)
            columns[name] = measure(Path(folder, "release.zip"))
    columns["chebi-2026-isa"] = measure(corpus() / "large/chebi-2026-isa.obo.gz")
    tenth, whole, _ = columns.values()
    print_table(["", *columns], [(name, *(column[name] for column in columns.values())) for name in whole])
    print(f"Time per class at full size is {whole[PER_CLASS] / tenth[PER_CLASS]:.2f} times that at a tenth.")


if __name__ == "__main__":
    main()
