"""What a user waits for over HTTP, beside another release: `python -m benchmarks.waits [--other COMMAND]`."""

import json
import random
from io import BytesIO
from itertools import chain, starmap
from statistics import median

import numpy as np

from benchmarks.reporting import corpus, print_table
from benchmarks.snomed_like import write_release
from benchmarks.stages import release_options, side_by_side, timed, uploaded


def seconds(runs, call, *arguments, **body):
    return median(timed(lambda: call(*arguments, **body))[1] for _ in range(runs))


def live_classes(service, path):
    listed = service.get(f"{path}/terms", params={"kind": "class", "limit": 10**6}).json()["items"]
    return sorted(term["iri"] for term in listed if not term["deprecated"])


def on_go(service):
    path, ask, create = (
        uploaded(service, "go", lambda: corpus() / "large/go-2019.obo.gz"),
        service.ask,
        service.create,
    )
    [topic] = json.loads((corpus() / "topics/go.json").read_bytes())["topics"].values()
    seeds, members = topic["seeds"]["5"][0], set(topic["members"])
    top = [term["iri"] for term in ask(f"{path}/rank", seeds=seeds, limit=405)["items"][5:]]
    yield "GO, a ranking from five seeds", seconds(41, ask, f"{path}/rank", seeds=seeds)
    for count in (1, 400):
        accepted, rejected = ([t for t in top[:count] if (t in members) == right] for right in (True, False))
        verdicts = {"seeds": seeds, "accepted": accepted, "rejected": rejected}
        yield f"again after {count} verdict{'s' * (count > 1)}", seconds(21, ask, f"{path}/rank", **verdicts)
    yield "all of that ranking", seconds(5, post, service, f"{path}/rank", seeds=seeds, limit=10**6)
    yield "every term", seconds(5, service.get, f"{path}/terms", params={"limit": 10**6})
    yield "a search", seconds(201, service.get, f"{path}/terms", params={"q": "synap", "limit": 20})
    yield "the ⊥-module of five terms", seconds(41, create, f"{path}/modules", terms=seeds, type="bot")
    yield "the ⋆-module of 400 terms", seconds(21, create, f"{path}/modules", terms=sorted(members)[:400])

    ask(f"{path}/map", seeds=seeds[:1], top=1, background=1)
    yield "a map of 405 points", seconds(3, ask, f"{path}/map", seeds=seeds)
    largest = {"seeds": seeds, "top": 1000, "background": 2000}
    before, taken = timed(lambda: ask(f"{path}/map", **largest))
    yield "a map of 3,005 points", taken
    after, taken = timed(lambda: ask(f"{path}/map", rejected=top[:1], **largest))
    yield "the same after a verdict", taken
    yield "its points' mean move, of its width", f"{movement(before, after):.1%}"

    tiny = service.upload("Ontology(<urn:o> SubClassOf(<urn:a> <urn:b>) SubClassOf(<urn:b> <urn:c>))")["id"]
    yield (
        "A job that does almost nothing",
        seconds(15, create, f"/v1/ontologies/{tiny}/interpolants", forget=["urn:b"]),
    )


def post(service, path, **body):
    """Without the client's time to parse the reply."""
    service.post(path, json=body).raise_for_status()


def movement(*maps):
    before, after = ({point["iri"]: (point["x"], point["y"]) for point in each["points"]} for each in maps)
    moves = [np.subtract(before[iri], after[iri]) for iri in before.keys() & after.keys()]
    return np.linalg.norm(moves, axis=1).mean() / np.ptp(list(before.values()), axis=0).max()


def snomed_release():
    write_release(content := BytesIO())
    return content.getvalue()


def ranking(service):
    path = uploaded(service, "snomed", snomed_release)
    many = random.Random(0).sample(live_classes(service, path), 2000)
    yield "SNOMED's size, a ranking from five seeds", seconds(5, service.ask, f"{path}/rank", seeds=many[:5])
    for method in ("blend", "nn-rank"):
        yield (
            f"from 2,000 seeds, `{method}`",
            seconds(3, service.ask, f"{path}/rank", seeds=many, method=method),
        )


def forgetting(service):
    path = uploaded(service, "snomed", snomed_release)
    names = random.Random(1).sample(live_classes(service, path), 5)
    made, taken = timed(lambda: service.create(f"{path}/interpolants", forget=names))
    assert made["guarantee"] == "model-exact"
    service.delete(f"/v1/fragments/{made['id']}").raise_for_status()
    yield "SNOMED's size, forgetting five names", taken


def main():
    parts, parser = {part.__name__: part for part in (on_go, ranking, forgetting)}, release_options(__doc__)
    parser.add_argument("--only", choices=parts, action="append")
    options = parser.parse_args()

    def row(work, *values):
        if isinstance(values[0], str):
            return work, *values, ""
        times = (f"{1000 * each:,.{int(each < 0.01)}f} ms" for each in values)
        return work, *times, f"{values[-1] / values[0]:.1f}×"

    rows = side_by_side(
        options, lambda service: chain(*(parts[each](service) for each in options.only or parts))
    )
    print_table(("", "ours", *["other"] * bool(options.other), "ratio"), starmap(row, rows))


if __name__ == "__main__":
    main()
