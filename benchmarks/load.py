"""Fifty clients on loopback, beside another release: `python -m benchmarks.load [--other COMMAND]`."""

import json
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from statistics import median, quantiles
from urllib.parse import urlencode

from benchmarks.reporting import corpus, print_table
from benchmarks.stages import held, release_options, side_by_side, uploaded

CLIENTS = 50
PATH = "/v1/ontologies/go"
WARMING_SECONDS = 4


def requests(terms, chance):
    """By kind, a method, a path and a body."""
    some = [term["iri"] for term in chance.sample(terms, 5)]
    query = urlencode({"q": chance.choice(terms)["label"][:8], "limit": 20})
    return {
        "search": ("GET", f"{PATH}/terms?{query}", None),
        "rank": ("POST", f"{PATH}/rank", json.dumps({"seeds": some, "limit": 100})),
        "extract": ("POST", f"{PATH}/modules", json.dumps({"terms": some, "type": "bot"})),
    }


def client(port, terms, kinds, seed, deadline):
    """Asks without pause. httpx would take a quarter of the cores that the service is measured on."""
    chance, results = random.Random(seed), []
    with closing(HTTPConnection("127.0.0.1", port)) as http:
        while time.monotonic() < deadline:
            for kind, request in requests(terms, chance).items():
                if kind in kinds:
                    started = time.monotonic()
                    http.request(*request, {"Content-Type": "application/json"})
                    reply = http.getresponse()
                    content = reply.read()
                    assert reply.status in (200, 201), content
                    results.append((kind, started, time.monotonic()))
    return results


def crowd(service, terms, kinds, seconds):
    start = time.monotonic() + WARMING_SECONDS
    with ThreadPoolExecutor(CLIENTS) as pool:
        running = [
            pool.submit(client, service.settings["port"], terms, kinds, f"{start}{n}", start + seconds)
            for n in range(CLIENTS)
        ]
        results = [each for done in running for each in done.result() if start < each[2] < start + seconds]
    waits = {kind: [end - begun for own, begun, end in results if own == kind] for kind in kinds}
    yield "rankings a second", f"{len(waits['rank']) / seconds:.0f}"
    for kind, times in waits.items():
        yield f"{kind}: median; 99th percentile", f"{_ms(median(times))}; {_ms(quantiles(times, n=100)[-1])}"


def measure(service, seconds):
    uploaded(service, "go", lambda: corpus() / "large/go-2019.obo.gz")
    listed = service.get(f"{PATH}/terms", params={"kind": "class", "limit": 10**6}).json()["items"]
    terms = [term for term in listed if not term["deprecated"]]
    for name, value in crowd(service, terms, ["rank"], seconds):
        yield f"Only ranking, {name}", value

    embedding = service.post(f"{PATH}/embeddings", json={"model": "owl2vec", "epochs": 50}).headers[
        "location"
    ]
    for name, value in crowd(service, terms, ["search", "rank", "extract"], seconds):
        yield f"In turn, {name}", value
    assert service.get(embedding).json()["status"] == "running"
    service.delete(embedding).raise_for_status()
    assert "database is locked" not in service.log_file.read_text()
    serving = [
        service.process,
        *(each for each in service.process.children() if "worker" not in each.cmdline()),
    ]
    yield "Memory of the API and its replicas, mapped files apart", f"{held(serving)} MB"


def _ms(seconds):
    return f"{seconds * 1000:,.0f} ms"


def main():
    parser = release_options(__doc__)
    parser.add_argument("--seconds", type=float, default=20, help="of each of the two crowds")
    options = parser.parse_args()
    # One release's training must have ended before the other's crowd comes.
    rows = side_by_side(options, lambda service: list(measure(service, options.seconds)))
    print_table(("", "ours", *["other"] * bool(options.other)), rows)


if __name__ == "__main__":
    main()
