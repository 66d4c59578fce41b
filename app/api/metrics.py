"""The Prometheus gauges that are read from the store at each scrape."""

import shutil
import time
from collections.abc import Iterator
from contextlib import suppress

from prometheus_client import CollectorRegistry, ProcessCollector
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from ontocarve.store.errors import OUTAGES
from ontocarve.store.store import Store


class _StoreCollector(Collector):
    def __init__(self, store: Store) -> None:
        self._store = store

    def collect(self) -> Iterator[GaugeMetricFamily]:
        store = self._store
        yield GaugeMetricFamily(
            "ontocarve_open_resources", "Resources mapped by this process.", len(store.open_folders)
        )
        # An outage is when the process's own metrics are wanted most.
        with suppress(OSError):
            free = shutil.disk_usage(store.files.root).free
            yield GaugeMetricFamily("ontocarve_disk_free_bytes", "Free space for the data directory.", free)
        with suppress(*OUTAGES):
            resources = GaugeMetricFamily("ontocarve_resources", "Slow resources.", labels=["kind", "status"])
            for kind, status, count in store.catalogue.tally():
                resources.add_metric([kind, status], count)
            yield resources
            horizon = time.time() - store.settings.worker_timeout_seconds
            alive = sum(at > horizon for at in store.catalogue.heartbeats().values())
            yield GaugeMetricFamily("ontocarve_workers", "Workers with a recent heartbeat.", alive)


def new_registry(store: Store) -> CollectorRegistry:
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    registry.register(_StoreCollector(store))
    return registry
