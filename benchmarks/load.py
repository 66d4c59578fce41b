"""Fifty clients on loopback during an embedding: `python -m benchmarks.load [SECONDS]`."""

import random
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import httpx

from benchmarks.reporting import corpus, print_table
from benchmarks.stages import api_memory
from tests.running import Service

CLIENTS = 50
PATH = "/v1/ontologies/go"
_MEMORY_SAMPLES = 10


def requests(terms, chance):
    """One of each kind, as (kind, method, path, options)."""
    some = [term["iri"] for term in chance.sample(terms, 5)]
    yield "search", "GET", f"{PATH}/terms", {"params": {"q": chance.choice(terms)["label"][:8], "limit": 20}}
    yield "rank", "POST", f"{PATH}/rank", {"json": {"seeds": some, "limit": 100}}
    yield "extract", "POST", f"{PATH}/modules", {"json": {"terms": some, "type": "bot"}}


def client(url, terms, seed, deadline):
    """Asks without pause. Returns (kind, status, seconds) for each request."""
    chance, results = random.Random(seed), []
    with httpx.Client(base_url=url, timeout=120, trust_env=False) as http:
        while time.monotonic() < deadline:
            for kind, method, path, options in requests(terms, chance):
                started = time.perf_counter()
                status = http.request(method, path, **options).status_code
                results.append((kind, status, time.perf_counter() - started))
    return results


def main(seconds="300"):
    with TemporaryDirectory() as folder, Service(folder) as service:
        service.upload(corpus() / "large/go-2019.obo.gz", name="go", embed="true")
        listed = service.get(f"{PATH}/terms", params={"kind": "class", "limit": 10**6}).json()["items"]
        terms = [term for term in listed if not term["deprecated"]]
        alone = _by_kind(client(service.url, terms, -1, time.monotonic() + 5))

        embedding = service.post(f"{PATH}/embeddings", json={"model": "owl2vec", "epochs": 50}).headers[
            "location"
        ]
        deadline, memory = time.monotonic() + float(seconds), []
        with ThreadPoolExecutor(CLIENTS) as pool:
            running = [pool.submit(client, service.url, terms, seed, deadline) for seed in range(CLIENTS)]
            for _ in range(_MEMORY_SAMPLES):
                time.sleep(float(seconds) / _MEMORY_SAMPLES)
                memory.append(api_memory(service)[1])
            results = [result for future in running for result in future.result()]
        training = service.get(embedding).json()
        assert training["status"] == "running"
        locked = service.log_file.read_text().count("database is locked")

    print_table(
        ["Request", "Count", "Median", "99th percentile", "Median of one client, idle service"],
        [
            (kind, len(times), *map(_ms, (median(times), quantiles(times, n=100)[-1], median(alone[kind]))))
            for kind, times in _by_kind(results).items()
        ],
    )
    print(f"Statuses: {dict(Counter(status for _, status, _ in results))}.")
    print(f"The embedding got to {training['progress']:.0%} meanwhile.")
    print(f'"database is locked" is in the log {locked} times.')
    print(
        f"The API's memory beyond mapped files, at each tenth of the run: {', '.join(map(str, memory))} MB."
    )


def _by_kind(results):
    times = defaultdict(list)
    for kind, _, seconds in results:
        times[kind].append(seconds)
    return times


def _ms(seconds):
    return f"{seconds * 1000:,.0f} ms"


if __name__ == "__main__":
    main(*sys.argv[1:])
