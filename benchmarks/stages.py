"""The time and peak memory of a running service's work, as seen from outside."""

import argparse
import re
import shlex
import sys
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from tests.running import Service

MB = 1 << 20
_SAMPLE_SECONDS = 0.05


@dataclass
class Stage:
    seconds: float = 0.0
    peak_mb: int = 0


def follow(service, reply):
    """Waits for what a POST created. Returns it, and its stages by name.

    A stage's memory is the resident size of the workers with all their children, mapped files included.
    """
    assert reply.status_code in (201, 202), reply.text
    resource, stages = reply.json(), {}
    while resource["status"] in ("queued", "running"):
        stage, started = stages.setdefault(resource["stage"] or "queued", Stage()), time.perf_counter()
        time.sleep(_SAMPLE_SECONDS)
        stage.peak_mb = max(stage.peak_mb, _resident(service.process.children(recursive=True)) // MB)
        resource = service.get(reply.headers["location"]).json()
        stage.seconds += time.perf_counter() - started
    assert resource["status"] == "ready", resource
    return resource, stages


def api_memory(service):
    """In MB: the API's resident size at its peak, and what it holds now beyond mapped files."""
    status = Path(f"/proc/{service.process.pid}/status").read_text()
    return tuple(int(re.search(rf"{name}:\s+(\d+) kB", status)[1]) // 1024 for name in ("VmHWM", "RssAnon"))


def measured(service, call):
    """Seconds, and the most MB that the service's processes took beyond what they held before."""
    samples, done = [held([service.process, *service.process.children(recursive=True)])], threading.Event()

    def watch():
        while not done.wait(0.02):
            samples.append(held([service.process, *service.process.children(recursive=True)]))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        _, seconds = timed(call)
    finally:
        done.set()
        watcher.join()
    return seconds, max(max(samples) - samples[0], 1)


def held(processes):
    """Their memory in MB. Mapped files are left out, since the system can drop them."""
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            memory = process.memory_info()
            total += memory.rss - memory.shared
    return total // MB


def timed(call):
    started = time.perf_counter()
    return call(), time.perf_counter() - started


def _resident(processes):
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total


def release_options(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--other", type=shlex.split, help="the `ontocarve` command of a release to compare with"
    )
    parser.add_argument("--data", type=Path, help="keep the services' data here between runs")
    return parser


def side_by_side(options, measure):
    """Rows of a name and each release's figure. They take turns at each, so that both meet the same noise."""
    commands = {"ours": (sys.executable, "-m", "ontocarve"), "other": options.other}
    with TemporaryDirectory() as folder, ExitStack() as stack:
        services = [
            stack.enter_context(Service((options.data or Path(folder)) / name, command=command))
            for name, command in commands.items()
            if command
        ]
        for rows in zip(*map(measure, services), strict=True):
            yield rows[0][0], *(figure for _, figure in rows)


def uploaded(service, name, content):
    """The path of an embedded ontology. `content` gives its file, if an earlier run has not left it."""
    if service.get(f"/v1/ontologies/{name}").status_code == 404:
        service.upload(content(), name=name, embed="true")
    return f"/v1/ontologies/{name}"
