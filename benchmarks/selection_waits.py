"""What a user of ranking waits for over HTTP, beside another release if its command is given."""

import argparse
import json
import random
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.reporting import corpus, print_table
from benchmarks.selection_speed import PAPER_CLASSES, generated_ontology
from tests.running import Service

CLIENTS = 50
RANKINGS = 300


def seconds(service, path, runs, **body):
    def once():
        start = perf_counter()
        service.ask(f"/v1/ontologies/{path}", **body)
        return perf_counter() - start

    return median(once() for _ in range(runs))


def waits(service):
    service.upload(corpus() / "large/go-2019.obo.gz", name="go", embed="true")
    service.upload(generated_ontology(PAPER_CLASSES), name="large", embed="true")
    [topic] = json.loads((corpus() / "topics/go.json").read_bytes())["topics"].values()
    seeds, members = topic["seeds"]["5"][0], set(topic["members"])
    top = [term["iri"] for term in service.ask("/v1/ontologies/go/rank", seeds=seeds, limit=405)["items"][5:]]
    for count in (1, 400):
        accepted, rejected = ([t for t in top[:count] if (t in members) == right] for right in (True, False))
        verdicts = {"seeds": seeds, "accepted": accepted, "rejected": rejected}
        yield f"GO, reranked on {count} verdicts", seconds(service, "go/rank", 9, **verdicts)

    largest = {"top": 1000, "background": 2000}
    seconds(service, "go/map", 1, seeds=seeds[:1], top=1, background=1)
    yield "GO, a map of 3,005 points", seconds(service, "go/map", 1, seeds=seeds, **largest)
    yield "the same after a verdict", seconds(service, "go/map", 1, seeds=seeds, rejected=top[:1], **largest)

    draw, start = random.Random(0), perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        draws = [draw.sample(topic["members"], 5) for _ in range(RANKINGS)]
        list(pool.map(lambda own: seconds(service, "go/rank", 1, seeds=own), draws))
    yield f"GO, {RANKINGS} rankings for {CLIENTS} clients", perf_counter() - start

    many = [f"T:{n}" for n in draw.sample(range(1, PAPER_CLASSES), 2000)]
    seconds(service, "large/rank", 1, seeds=many[:5], accepted=many[5:6])
    for method in ("blend", "nn-rank"):
        found = seconds(service, "large/rank", 1, seeds=many, method=method)
        yield f"{PAPER_CLASSES:,} classes, 2,000 seeds, {method}", found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", nargs="?", type=shlex.split, help="the other release's `ontocarve` command")
    parser.add_argument("--cache", type=Path, help="keep the services' data here between runs")
    arguments = parser.parse_args()
    commands = {"ours": (sys.executable, "-m", "ontocarve"), "other": arguments.other}
    columns = {}
    with TemporaryDirectory() as folder:
        for name, command in commands.items():
            if command:
                with Service((arguments.cache or Path(folder)) / name, command=command) as service:
                    columns[name] = dict(waits(service))
    rows = ((work, *(f"{column[work]:.3f} s" for column in columns.values())) for work in columns["ours"])
    print_table(("work", *columns), rows)


if __name__ == "__main__":
    main()
