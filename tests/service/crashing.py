"""Kills a service's processes at random moments under mixed work, then checks that nothing was lost."""

import random
import threading
import time
from collections import Counter
from contextlib import suppress

import httpx
import psutil

from ontocarve.settings import Settings
from ontocarve.store.files import sha256_of
from ontocarve.store.store import Store
from tests.running import until
from tests.service.samples import descendants, is_gone, tree

VICTIMS = ("api", "worker", "child", "all")
_MOST_UNFINISHED = 4


class Work(threading.Thread):
    """A user who notes what the service acknowledged: each location, with a check of its result."""

    def __init__(self, service, seed):
        super().__init__()
        self.service, self.chance = service, random.Random(seed)
        self.stopping = threading.Event()
        self.acknowledged = {}
        self.deleted = set()
        self.refusals = []

    def run(self):
        actions = [self.upload, self.module, self.module, self.interpolant, self.term_set, self.delete]
        while not self.stopping.wait(0.1):
            with suppress(httpx.TransportError):
                self.chance.choice(actions)()

    def upload(self):
        if self._has_room():
            classes, tag = self.chance.randrange(50, 3000), f"t{self.chance.getrandbits(40)}"
            embed = self.chance.choice(["true", "false"])
            reply = self.service.post("/v1/ontologies", content=tree(classes, tag), params={"embed": embed})
            self._note(
                reply,
                lambda ready: (
                    ready["counts"]["logical_axioms"] == classes - 1
                    and (embed == "false" or self._ranked(ready) == classes)
                ),
            )

    def module(self):
        depth = self.chance.randrange(1, 6)
        reply = self.service.post(
            "/v1/ontologies/base/modules", json={"terms": [f"T:{3**depth}"], "type": "bot"}
        )
        self._note(reply, lambda ready: self._content(ready).count("SubClassOf(") == depth + 1)

    def interpolant(self):
        if self._has_room():
            terms = ["T:1", f"T:{self.chance.randrange(9, 500)}"]
            reply = self.service.post("/v1/ontologies/base/interpolants", json={"terms": terms})
            self._note(
                reply,
                lambda ready: self._content(ready).count("SubClassOf(") == ready["counts"]["logical_axioms"],
            )

    def term_set(self):
        name = f"set {self.chance.random()}"
        reply = self.service.post(
            "/v1/ontologies/base/term-sets", json={"name": name, "terms": ["T:1", "T:2"]}
        )
        self._note(reply, lambda stored: stored["name"] == name)

    def delete(self):
        if self.acknowledged and self.chance.random() < 0.5:
            location = self.chance.choice(sorted(self.acknowledged))
            # Until the reply has come, either outcome is right.
            check = self.acknowledged.pop(location)
            try:
                if self._note(self.service.delete(location), None).is_success:
                    self.deleted.add(location)
            except httpx.ConnectError:
                self.acknowledged[location] = check

    def _has_room(self):
        queued = (
            self.service.get(f"/v1/{plural}?status=queued&limit=0") for plural in ("ontologies", "fragments")
        )
        running = self.service.get("/v1/ontologies?status=running&limit=0")
        return (
            sum(self._note(reply, None).json().get("total", 0) for reply in (*queued, running))
            < _MOST_UNFINISHED
        )

    def _ranked(self, ontology):
        return (
            self.service.post(f"/v1/ontologies/{ontology['id']}/rank", json={"seeds": ["T:9"]})
            .json()
            .get("total")
        )

    def _content(self, fragment):
        return self.service.get(f"/v1/fragments/{fragment['id']}/content").raise_for_status().text

    def _note(self, reply, check):
        if not reply.is_success:
            self.refusals.append(reply.text)
        elif check:
            self.acknowledged[reply.headers["location"]] = check
        return reply


def crash_test(service, kills, longest_pause=2, seed=0):
    """Returns counts of what was done, and of each kind of fault."""
    service.upload(tree(500, "base"), name="base")
    chance, work, report = random.Random(seed), Work(service, seed), Counter()
    work.start()
    try:
        for kill in range(kills):
            time.sleep(chance.uniform(0, longest_pause))
            report["processes that outlived their parent"] += _kill(
                service, VICTIMS[kill % len(VICTIMS)], chance
            )
            assert work.is_alive()
    finally:
        work.stopping.set()
        work.join()
    faults = Counter(_fault(service, location, check) for location, check in work.acknowledged.items())
    files = list(_hash_matches(service))
    return {
        "kills": kills,
        "jobs started again": _restarts(service),
        "acknowledged and kept": len(work.acknowledged),
        "acknowledged deletions": len(work.deleted),
        "stored files": len(files),
    }, {
        **{fault: faults[fault] for fault in ("lost", "stuck", "failed", "wrong")},
        "deleted but back": sum(service.get(location).status_code != 404 for location in work.deleted),
        "files unlike their hash": files.count(False),
        "replies with a 4xx or 5xx": len(work.refusals),
        **report,
    }


def _kill(service, victim, chance):
    """Returns how many processes were left running that should have died with it."""
    if victim in ("worker", "child"):
        word = {"worker": "worker", "child": "ontocarve.workers.child"}[victim]
        targets = [chance.choice(until(lambda: descendants(service.process, word)))]
    else:
        targets = [service.process, *(service.process.children(recursive=True) if victim == "all" else ())]
    doomed = []
    for target in targets:
        with suppress(psutil.NoSuchProcess):
            doomed += [target, *target.children(recursive=True)]
            target.kill()
    with suppress(TimeoutError):
        until(lambda: all(map(is_gone, doomed)), seconds=10)
    if service.process in targets:
        service.process.wait()
        service.start()
    return sum(not is_gone(process) for process in doomed)


def _fault(service, location, check):
    reply = service.get(location, params={"wait": 120})
    if reply.status_code != 200:
        return "lost"
    status = reply.json().get("status", "ready")
    if status != "ready":
        return "stuck" if status in ("queued", "running") else "failed"
    return None if check(reply.json()) else "wrong"


def _resources(service):
    store = Store(Settings(data_dir=service.data_dir, database_url=service.settings.get("database_url")))
    try:
        return [
            each for kind in ("ontology", "embedding", "fragment") for each in store.catalogue.matching(kind)
        ]
    finally:
        store.database.engine.dispose()


def _restarts(service):
    return sum(max(resource.attempts - 1, 0) for resource in _resources(service))


def _hash_matches(service):
    for resource in _resources(service):
        for folder, hashes in resource.folders.items():
            for name, sha256 in hashes.items():
                path = service.data_dir / "files" / folder / name
                yield path.exists() and sha256_of(path) == sha256
